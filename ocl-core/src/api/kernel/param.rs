//! A kernel's parameters, and which arguments suit them.

use std::fmt::{self, Display};

use super::arg::{ArgVal, HANDLE_BYTES, Value};
use crate::api::Kernel;
use crate::error::{Error, Result};
use crate::handle::Layout;
use crate::prm::{PrmType, Scalar};
use crate::sys::CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
use crate::tables::{
    KernelArgAccessQualifier, KernelArgAddressQualifier, KernelArgTypeQualifier, MemObjectType,
};

/// A kernel parameter, as the driver describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelParam {
    /// Its name in the source.
    pub name: String,
    /// Its type without qualifiers, such as `float4*`. Typedefs are not resolved.
    pub type_name: String,
    /// The address space that a pointer points into.
    pub address: KernelArgAddressQualifier,
    /// How the kernel may use an image or pipe.
    pub access: KernelArgAccessQualifier,
    /// `const`, `restrict`, `volatile` and `pipe`.
    pub qualifiers: KernelArgTypeQualifier,
}

impl KernelParam {
    /// A description for [`Program::assume_kernel_params`](crate::Program::assume_kernel_params).
    pub fn new(
        name: String,
        type_name: String,
        address: KernelArgAddressQualifier,
        access: KernelArgAccessQualifier,
        qualifiers: KernelArgTypeQualifier,
    ) -> KernelParam {
        KernelParam { name, type_name, address, access, qualifiers }
    }

    /// All of a kernel's parameters, if the driver describes them. For a binary or SPIR-V without
    /// that information, Intel's GPU driver makes up types, and gives qualifiers as 0.
    pub(super) fn query_all(kernel: &Kernel, count: u32) -> Result<Option<Box<[KernelParam]>>> {
        let mut params = Vec::new();
        for index in 0..count {
            match KernelParam::query(kernel, index) {
                Ok(param) if !param.type_name.starts_with("__opaque") => params.push(param),
                Ok(_) | Err(Error::InvalidReply(_)) => return Ok(None),
                Err(error) if error.api_code() == Some(CL_KERNEL_ARG_INFO_NOT_AVAILABLE) => {
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Some(params.into()))
    }

    fn query(kernel: &Kernel, index: u32) -> Result<KernelParam> {
        Ok(KernelParam {
            address: kernel.arg_address_qualifier(index)?,
            access: kernel.arg_access_qualifier(index)?,
            qualifiers: kernel.arg_type_qualifier(index)?,
            type_name: kernel.arg_type_name(index)?,
            name: kernel.arg_name(index)?,
        })
    }

    /// The scalar or vector that it is or points to, if its type names one.
    pub(super) fn built_in_type(&self) -> Option<PrmType> {
        let name = self.type_name.trim();
        parse_type(name.strip_suffix('*').unwrap_or(name).trim_end())
    }

    pub(super) fn kind(&self) -> Kind {
        let (name, cl_type) = (self.type_name.trim(), self.built_in_type());
        let image_type = match name {
            "sampler_t" => return Kind::Sampler,
            "queue_t" => return Kind::Queue,
            "image1d_t" => Some(MemObjectType::Image1d),
            "image1d_buffer_t" => Some(MemObjectType::Image1dBuffer),
            "image1d_array_t" => Some(MemObjectType::Image1dArray),
            "image2d_t" | "image2d_depth_t" => Some(MemObjectType::Image2d),
            "image2d_array_t" | "image2d_array_depth_t" => Some(MemObjectType::Image2dArray),
            "image3d_t" => Some(MemObjectType::Image3d),
            _ => None,
        };
        match self.address {
            _ if self.qualifiers.contains(KernelArgTypeQualifier::PIPE) => Kind::Pipe(cl_type),
            KernelArgAddressQualifier::Local => Kind::Local,
            KernelArgAddressQualifier::Private if image_type.is_none() => Kind::Value(cl_type),
            _ if name.ends_with('*') => Kind::Pointer(cl_type),
            _ if image_type.is_some() || self.access != KernelArgAccessQualifier::None => {
                Kind::Image(image_type)
            }
            // A typedef of a pointer.
            _ => Kind::Pointer(None),
        }
    }
}

impl Display for KernelParam {
    /// The parameter's type.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = match (self.kind(), self.address) {
            (Kind::Pipe(_), _) => "pipe ",
            (Kind::Local, _) => "local ",
            (Kind::Pointer(_), KernelArgAddressQualifier::Constant) => "constant ",
            (Kind::Pointer(_), _) => "global ",
            _ => "",
        };
        write!(f, "{space}{}", self.type_name)
    }
}

/// A built-in scalar or vector type, by its whole name.
fn parse_type(name: &str) -> Option<PrmType> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let lanes = match &name[stem.len()..] {
        "" => 1,
        lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse().ok()?,
        _ => return None,
    };
    let scalar = *Scalar::ALL.iter().find(|scalar| scalar.c_name() == stem)?;
    Some(PrmType { scalar, lanes })
}

/// What a parameter takes. A type is `None` if it is a typedef or struct that can't be resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The driver gave no argument info.
    Unknown,
    /// The user has turned the checks off.
    Unchecked,
    Value(Option<PrmType>),
    Pointer(Option<PrmType>),
    Local,
    Image(Option<MemObjectType>),
    Pipe(Option<PrmType>),
    Sampler,
    Queue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The driver can have it.
    Set,
    /// The driver might take it for a handle and follow it, so it waits for the `unsafe` launch.
    HoldBack,
    /// It only reserves the place, and a launch is an error until it is replaced.
    Placeholder,
    Refuse,
}

impl Kind {
    #[inline(always)]
    pub fn judge(self, arg: &ArgVal<'_>) -> Result<Verdict> {
        let given = arg.cl_type();
        let set_if = |suits| if suits { Verdict::Set } else { Verdict::Refuse };
        // An unresolved name may be a typedef of `sampler_t` or `queue_t`.
        let opaque = matches!(self, Kind::Unknown | Kind::Value(None));
        Ok(match (&arg.value, self) {
            (Value::NullSampler, Kind::Unchecked) => Verdict::Placeholder,
            (Value::Raw { .. }, _) | (_, Kind::Unchecked) => Verdict::Set,
            (Value::Bytes(_) | Value::Word(_), Kind::Value(Some(wanted))) => {
                // PoCL takes 12 bytes for a `float3`, of which the kernel reads 16.
                let fills = arg.as_raw().0 == stored_bytes(wanted);
                set_if(fills && given.is_none_or(|given| same_value(given, wanted)))
            }
            (Value::Bytes(_) | Value::Word(_), _) if opaque => match arg.as_raw().0 {
                HANDLE_BYTES => Verdict::HoldBack,
                _ => Verdict::Set,
            },
            (Value::Mem(_) | Value::Pointer(_) | Value::NullMem, Kind::Unknown) => {
                Verdict::HoldBack
            }
            (Value::Mem(mem), _) => set_if(match (mem.layout()?, self) {
                (Layout::Buffer { .. }, Kind::Pointer(wanted)) => may_feed(given, wanted),
                (Layout::Image(image), Kind::Image(wanted)) => {
                    wanted.is_none_or(|wanted| wanted == image.image_type)
                }
                (Layout::Pipe, Kind::Pipe(wanted)) => {
                    given.zip(wanted).is_none_or(|(given, wanted)| same_value(given, wanted))
                }
                _ => false,
            }),
            (Value::Pointer(_), Kind::Pointer(wanted)) => set_if(may_feed(given, wanted)),
            (Value::NullMem, Kind::Pointer(_)) => Verdict::Set,
            (Value::NullMem, Kind::Image(_) | Kind::Pipe(_)) => Verdict::Placeholder,
            (Value::NullSampler, _) if opaque || self == Kind::Sampler => Verdict::Placeholder,
            (Value::Sampler(_), Kind::Sampler) | (Value::Queue(_), Kind::Queue) => Verdict::Set,
            (Value::Sampler(_) | Value::Queue(_), _) if opaque => Verdict::HoldBack,
            (Value::Local { .. }, Kind::Local | Kind::Unknown) => Verdict::Set,
            _ => Verdict::Refuse,
        })
    }
}

/// Integers of one width are interchangeable, and a `half` is commonly held in 16-bit ones.
#[inline]
fn same_scalar(given: Scalar, wanted: Scalar) -> bool {
    given == wanted
        || (given.is_integer() && (wanted.is_integer() || wanted == Scalar::Half))
            && given.size_bytes() == wanted.size_bytes()
}

/// A vector of three is stored as one of four.
#[inline]
fn stored(lanes: usize) -> usize {
    if lanes == 3 { 4 } else { lanes }
}

#[inline]
pub(super) fn stored_bytes(cl_type: PrmType) -> usize {
    cl_type.scalar.size_bytes() * stored(cl_type.lanes)
}

#[inline]
pub(super) fn same_value(given: PrmType, wanted: PrmType) -> bool {
    same_scalar(given.scalar, wanted.scalar) && stored(given.lanes) == stored(wanted.lanes)
}

/// Memory of a scalar and of its vectors is interchangeable, bytes can be anything, and unsigned words
/// can be taken apart into narrower ones.
#[inline]
pub(super) fn may_feed(given: Option<PrmType>, wanted: Option<PrmType>) -> bool {
    given.zip(wanted).is_none_or(|(given, wanted)| {
        use Scalar::{Uchar, Uint, Ulong, Ushort};
        given.scalar.size_bytes() == 1
            || same_scalar(given.scalar, wanted.scalar)
            || matches!(
                (given.scalar, wanted.scalar),
                (Ulong, Uint) | (Ulong | Uint, Ushort) | (Ulong | Uint | Ushort, Uchar)
            )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_type_names_are_resolved() {
        assert_eq!(parse_type("uint8"), Some(PrmType { scalar: Scalar::Uint, lanes: 8 }));
        assert_eq!(parse_type("double"), Some(PrmType { scalar: Scalar::Double, lanes: 1 }));
        for name in ["uint8_t", "uint32", "Point", "float1", "myfloat", "struct int", "int*", ""] {
            assert_eq!(parse_type(name), None, "{name}");
        }
    }
}
