//! Checks a kernel's parameters against a declaration, before there are any arguments.

use std::fmt::{self, Display};

use super::arg::Element;
use super::param::Kind;
use crate::api::Kernel;
use crate::error::{Result, ensure};
use crate::handle::Meaning;
use crate::prm::OclPrm;

/// What a declared parameter will be given.
#[derive(Clone, Copy, Debug)]
pub enum ArgKind {
    /// A scalar, vector or struct.
    Value,
    /// A buffer or shared memory.
    Pointer,
    /// Local memory.
    Local,
    /// An image.
    Image,
    /// A pipe.
    Pipe,
    /// A sampler.
    Sampler,
}

/// A parameter as a Rust signature declares it.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredParam {
    name: &'static str,
    kind: ArgKind,
    element: &'static Element,
}

impl DeclaredParam {
    /// A parameter whose value, or whose memory's elements, are `T`.
    pub fn new<T: OclPrm>(name: &'static str, kind: ArgKind) -> DeclaredParam {
        DeclaredParam { name, kind, element: Element::of::<T>() }
    }

    /// The rules of `Kind::judge`, for a type rather than a value.
    fn is_of(&self, kind: Kind, meaning: Meaning) -> bool {
        match (self.kind, kind) {
            (ArgKind::Value, Kind::Value) | (ArgKind::Pointer, Kind::Pointer) => true,
            (ArgKind::Local, Kind::Local) | (ArgKind::Pipe, Kind::Pipe) => true,
            (ArgKind::Image, Kind::Image(_)) => true,
            (ArgKind::Sampler, _) => kind == Kind::Sampler || kind.may_be_handle(meaning),
            _ => false,
        }
    }
}

impl Display for DeclaredParam {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = (self.element.rust_name)();
        match self.kind {
            ArgKind::Value => write!(f, "a value of type `{element}`"),
            ArgKind::Pointer => write!(f, "memory of `{element}`"),
            ArgKind::Local => write!(f, "local memory of `{element}`"),
            ArgKind::Pipe => write!(f, "a pipe of `{element}`"),
            ArgKind::Image => f.write_str("an image"),
            ArgKind::Sampler => f.write_str("a sampler"),
        }
    }
}

/// Fails unless the parameters are the declared ones, as far as the driver describes them.
#[inline]
pub fn check_declaration(kernel: &Kernel, declared: &[DeclaredParam]) -> Result<()> {
    let (count, given) = (kernel.num_args()? as usize, declared.len());
    ensure!(
        count == given,
        kernel.label(),
        "it has {count} parameters, but is declared with {given}"
    );
    let params = kernel.params()?.unwrap_or_default();
    for (index, (param, ours)) in (0..).zip(params.iter().zip(declared)) {
        let place = || format!("{}: parameter {index} (`{param} {}`)", kernel.label(), param.name);
        // Names may differ, but two of one type that are swapped would pass every other check.
        let is_misplaced = param.name != ours.name && params.iter().any(|p| p.name == ours.name);
        ensure!(
            !is_misplaced,
            place(),
            "it is declared as `{}`, which is another parameter",
            ours.name
        );
        let (kind, meaning) = (param.kind(), kernel.meaning(index)?);
        ensure!(ours.is_of(kind, meaning), place(), "it is declared as {ours}");
        ensure!(
            matches!(ours.kind, ArgKind::Sampler) || ours.element.fits(kind, meaning),
            place(),
            "it is declared as {ours}{}",
            kernel.why_not(index, ours.element, meaning)
        );
    }
    Ok(())
}
