//! What tells one program from another. Its text is written only if it must be built.

use std::any::Any;
use std::fmt::{self, Display, Formatter, Write};
use std::hash::{BuildHasher, Hash, Hasher};
use std::ptr;
use std::sync::Arc;

use crate::internal::Scalar;
use rustc_hash::FxBuildHasher;

use super::capabilities::Capabilities;
use super::template::ProgramText;
use super::{ClFile, Path, Template};

/// The value of a macro that the host defines.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Definition {
    Number(usize),
    Type(Scalar),
    /// A name from the program's files, or a constant of C.
    Name(&'static str),
}

impl From<usize> for Definition {
    fn from(number: usize) -> Self {
        Definition::Number(number)
    }
}

impl From<bool> for Definition {
    fn from(is_true: bool) -> Self {
        Definition::Number(is_true.into())
    }
}

impl From<Scalar> for Definition {
    fn from(ty: Scalar) -> Self {
        Definition::Type(ty)
    }
}

impl From<&'static str> for Definition {
    fn from(name: &'static str) -> Self {
        Definition::Name(name)
    }
}

impl Display for Definition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Definition::Number(number) => number.fmt(f),
            Definition::Type(ty) => ty.c_name().fmt(f),
            Definition::Name(name) => name.fmt(f),
        }
    }
}

/// The part of a program that a higher floor generates, such as an expression. Equal values must
/// write the same text. The cache keeps them, so they must hold no buffer, queue or context.
pub(crate) trait Generated: Compared + Send + Sync {
    /// The files that its text uses.
    fn needs(&self) -> Vec<&'static ClFile> {
        Vec::new()
    }

    /// Appends its OpenCL C, which follows prelude.cl and precedes the template's files.
    fn write(&self, text: &mut String);
}

/// `Eq` and `Hash`, for a trait object. Every type that has those has this.
pub(crate) trait Compared {
    fn as_any(&self) -> &dyn Any;
    fn equals(&self, other: &dyn Any) -> bool;
    fn digest(&self) -> u64;
}

impl<T: Any + Eq + Hash> Compared for T {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(self)
    }
}

/// A template, and all that makes a program of it.
#[derive(Clone)]
pub(crate) struct ProgramKey {
    pub(super) template: &'static Template,
    pub(super) group: usize,
    pub(super) ptx_target: Option<&'static str>,
    definitions: Vec<(&'static str, Definition)>,
    generated: Option<Arc<dyn Generated>>,
}

impl ProgramKey {
    /// A program whose kernels all run in work-groups of `group`.
    pub fn new(template: &'static Template, group: usize) -> ProgramKey {
        ProgramKey { template, group, ptx_target: None, definitions: Vec::new(), generated: None }
    }

    /// Has it [built again](super::ptx) for one of NVIDIA's GPUs. All keys of a template must agree on that.
    pub fn for_target(self, name: &'static str) -> ProgramKey {
        ProgramKey { ptx_target: Some(name), ..self }
    }

    pub fn define(mut self, name: &'static str, value: impl Into<Definition>) -> ProgramKey {
        if self.definitions.is_empty() {
            self.definitions.reserve(12);
        }
        self.definitions.push((name, value.into()));
        self
    }

    /// Leaves the macro undefined if there is no value.
    pub fn define_some(self, name: &'static str, value: Option<impl Into<Definition>>) -> Self {
        value.into_iter().fold(self, |key, value| key.define(name, value))
    }

    pub fn with(self, generated: Arc<dyn Generated>) -> ProgramKey {
        ProgramKey { generated: Some(generated), ..self }
    }

    pub(super) fn is_folded(&self, on: &Capabilities) -> bool {
        on.folds && self.template.path == Path::Cpu
    }

    pub(super) fn text(&self, on: &Capabilities) -> String {
        let mut program = ProgramText::default();
        let text = &mut program.text;
        // Writing to a `String` can't fail.
        let _ =
            writeln!(text, "// {}\n#define GROUP {}", self.template.kernels.join(" "), self.group);
        for (name, value) in &self.definitions {
            let _ = writeln!(text, "#define {name} {value}");
        }
        text.extend(self.is_folded(on).then_some("#define FOLDED\n"));
        text.extend(on.has_longs.then_some("#define U64 ulong\n#define I64 long\n"));
        text.push_str(match on.drops_stores_before_copies {
            true => "#define FIELD volatile\n",
            false => "#define FIELD\n",
        });
        text.push_str(match on.widens_negated_shorts {
            true => {
                "#define IN_32_BITS(x) ({ uint _all = x; __asm__(\"\" : \"+r\"(_all)); _all; })\n"
            }
            false => "#define IN_32_BITS(x) (x)\n",
        });
        text.push_str(include_str!("prelude.cl"));
        text.push_str(include_str!("failure.cl"));
        if let Some(generated) = &self.generated {
            generated.needs().into_iter().for_each(|file| program.include(file));
            generated.write(&mut program.text);
        }
        self.template.file.into_iter().for_each(|file| program.include(file));
        program.text
    }
}

impl PartialEq for ProgramKey {
    fn eq(&self, other: &ProgramKey) -> bool {
        ptr::eq(self.template, other.template)
            && (self.group, &self.definitions) == (other.group, &other.definitions)
            && match (self.generated.as_deref(), other.generated.as_deref()) {
                (Some(own), Some(other)) => own.equals(other.as_any()),
                (own, other) => own.is_none() && other.is_none(),
            }
    }
}

impl Eq for ProgramKey {}

impl Hash for ProgramKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        ptr::hash(self.template, hasher);
        // The macros' names hardly differ between the keys of one template.
        self.definitions.iter().for_each(|(_, value)| value.hash(hasher));
        self.generated.as_deref().into_iter().for_each(|generated| generated.digest().hash(hasher));
    }
}
