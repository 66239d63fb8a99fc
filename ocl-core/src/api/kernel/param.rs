//! A kernel's parameters, and which arguments suit them.

use std::fmt::{self, Display};

use super::arg::{ArgVal, HANDLE_BYTES, Value};
use crate::api::Kernel;
use crate::error::{Error, Result};
use crate::handle::{Layout, Meaning};
use crate::sys::CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
use crate::tables::{
    KernelArgAccessQualifier, KernelArgAddressQualifier, KernelArgTypeQualifier, MemObjectType,
};

/// A kernel parameter, as the driver describes it. See [an example](crate::Kernel).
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

    pub(super) fn kind(&self) -> Kind {
        let name = self.type_name.trim();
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
            _ if self.qualifiers.contains(KernelArgTypeQualifier::PIPE) => Kind::Pipe,
            KernelArgAddressQualifier::Local => Kind::Local,
            KernelArgAddressQualifier::Private if image_type.is_none() => Kind::Value,
            _ if name.ends_with('*') => Kind::Pointer,
            _ if image_type.is_some() || self.access != KernelArgAccessQualifier::None => {
                Kind::Image(image_type)
            }
            // A typedef of a pointer.
            _ => Kind::Pointer,
        }
    }
}

impl Display for KernelParam {
    /// The parameter's type.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = match (self.kind(), self.address) {
            (Kind::Pipe, _) => "pipe ",
            (Kind::Local, _) => "local ",
            (Kind::Pointer, KernelArgAddressQualifier::Constant) => "constant ",
            (Kind::Pointer, _) => "global ",
            _ => "",
        };
        write!(f, "{space}{}", self.type_name)
    }
}

/// What a parameter takes. `fit.rs` deals with the types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The driver gave no argument info.
    Unknown,
    /// The user has turned the checks off.
    Unchecked,
    Value,
    Pointer,
    Local,
    Image(Option<MemObjectType>),
    Pipe,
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
    /// Whether the argument is of this kind.
    #[inline(always)]
    pub fn judge(self, arg: &ArgVal<'_>, meaning: Meaning) -> Result<Verdict> {
        let set_if = |suits| if suits { Verdict::Set } else { Verdict::Refuse };
        let opaque = self.may_be_handle(meaning);
        Ok(match (&arg.value, self) {
            (Value::NullSampler, Kind::Unchecked) => Verdict::Placeholder,
            (Value::Raw { .. }, _) | (_, Kind::Unchecked) => Verdict::Set,
            (Value::Bytes(_) | Value::Word(_), _) if opaque => match arg.as_raw().0 {
                HANDLE_BYTES => Verdict::HoldBack,
                _ => Verdict::Set,
            },
            (Value::Bytes(_) | Value::Word(_), Kind::Value) => Verdict::Set,
            (Value::Mem(_) | Value::Pointer(_) | Value::NullMem, Kind::Unknown) => {
                Verdict::HoldBack
            }
            (Value::Mem(mem), _) => set_if(match (mem.layout()?, self) {
                (Layout::Buffer { .. }, Kind::Pointer) | (Layout::Pipe, Kind::Pipe) => true,
                (Layout::Image(image), Kind::Image(wanted)) => {
                    wanted.is_none_or(|wanted| wanted == image.image_type)
                }
                _ => false,
            }),
            (Value::Pointer(_) | Value::NullMem, Kind::Pointer) => Verdict::Set,
            (Value::NullMem, Kind::Image(_) | Kind::Pipe) => Verdict::Placeholder,
            (Value::NullSampler, _) if opaque || self == Kind::Sampler => Verdict::Placeholder,
            (Value::Sampler(_), Kind::Sampler) | (Value::Queue(_), Kind::Queue) => Verdict::Set,
            (Value::Sampler(_) | Value::Queue(_), _) if opaque => Verdict::HoldBack,
            (Value::Local { .. }, Kind::Local | Kind::Unknown) => Verdict::Set,
            _ => Verdict::Refuse,
        })
    }

    pub fn may_be_buffer_image(self) -> bool {
        matches!(self, Kind::Unknown | Kind::Image(None | Some(MemObjectType::Image1dBuffer)))
    }

    /// A value that is no number may be a typedef of `sampler_t` or `queue_t`.
    #[inline]
    pub fn may_be_handle(self, meaning: Meaning) -> bool {
        self == Kind::Unknown || self == Kind::Value && !matches!(meaning, Meaning::BuiltIn(_))
    }
}
