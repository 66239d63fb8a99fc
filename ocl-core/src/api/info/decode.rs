//! How each type of answer is read from a reply, and shown.

use crate::api::{ImageFormat, ImageFormatParseResult, ProgramInfo};
use crate::driver::{Decoded, NameVersion, OpenclVersion, Plain, Reply, Undecoded, text};
use crate::error::Error;
use crate::sys;
use crate::tables::constants::CL_NAME_VERSION_MAX_NAME_SIZE;
use crate::tables::{CommandExecutionStatus, DevicePartitionProperty, DotProductAcceleration};
use crate::tables::{Encoded, Encoding};
use num_traits::AsPrimitive;
use std::ffi::{CStr, c_void};
use std::fmt::{self, Debug, Display, Formatter};
use std::ptr;

/// Reads a `T` from a reply. A table's row uses its type's own impl, or the one named after `as`.
pub(crate) trait Decode<T: Debug = Self> {
    fn decode(reply: &Reply<'_>) -> Decoded<T>;

    /// The result's `Display`.
    fn show(value: &T, f: &mut Formatter<'_>) -> fmt::Result {
        Debug::fmt(value, f)
    }
}

/// The items of a list in text.
#[inline]
pub(crate) fn split(list: &str, separator: char) -> Vec<String> {
    list.split(separator).map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect()
}

fn show_list<T: Display>(items: impl IntoIterator<Item = T>, f: &mut Formatter<'_>) -> fmt::Result {
    f.pad(&items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

fn variant<E: Encoded>(value: i64) -> Decoded<E> {
    E::from_value(value).ok_or_else(|| Undecoded::Unknown(vec![value]))
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Decode for $number {
            #[inline]
            fn decode(reply: &Reply<'_>) -> Decoded<Self> {
                Ok(reply.value()?)
            }
        }

        impl Decode for Vec<$number> {
            #[inline]
            fn decode(reply: &Reply<'_>) -> Decoded<Self> {
                Ok(reply.list()?)
            }
        }
    )*};
}
numbers!(u8, i32, u32, u64, isize, usize, f32);

impl Decode for [usize; 3] {
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        Ok(reply.value()?)
    }
}

/// An identifier, shown in hexadecimal.
impl<const N: usize> Decode for [u8; N] {
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        Ok(reply.value()?)
    }

    fn show(value: &Self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&value.map(|byte| format!("{byte:02x}")).concat())
    }
}

impl Decode for bool {
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        Ok(reply.value::<sys::cl_bool>()? != 0)
    }
}

impl Decode for String {
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        Ok(reply.text()?)
    }

    fn show(value: &Self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(value)
    }
}

impl<E: Encoded> Decode for E {
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        variant(number(reply, E::ENCODING)?)
    }

    fn show(value: &Self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(value, f)
    }
}

fn number(reply: &Reply<'_>, encoding: Encoding) -> Result<i64, Error> {
    Ok(match encoding {
        Encoding::I32 => reply.value::<i32>()?.into(),
        Encoding::U32 => reply.value::<u32>()?.into(),
        Encoding::U64 => reply.value::<u64>()? as i64,
        Encoding::ISIZE => reply.value::<isize>()? as i64,
        Encoding::Bits => reply.bits()? as i64,
    })
}

/// A list in which 0 stands for no item.
impl<E: Encoded> Decode for Vec<E> {
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        let (values, mut variants) = (nonzero_numbers(reply, E::ENCODING)?, Vec::new());
        for &value in &values {
            match E::from_value(value) {
                Some(variant) => variants.push(variant),
                None if reply.skips_unknown => {}
                None => return Err(Undecoded::Unknown(values)),
            }
        }
        Ok(variants)
    }
}

#[inline]
fn nonzero_numbers(reply: &Reply<'_>, encoding: Encoding) -> Result<Vec<i64>, Error> {
    fn widen<T: Plain + AsPrimitive<i64>>(reply: &Reply<'_>) -> Result<Vec<i64>, Error> {
        let mut values = Vec::new();
        for raw in reply.list::<T>()? {
            values.extend(Some(raw.as_()).filter(|&value| value != 0));
        }
        Ok(values)
    }
    match encoding {
        Encoding::I32 => widen::<i32>(reply),
        Encoding::U32 => widen::<u32>(reply),
        Encoding::U64 | Encoding::Bits => widen::<u64>(reply),
        Encoding::ISIZE => widen::<isize>(reply),
    }
}

impl Decode for OpenclVersion {
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        Ok(OpenclVersion::from_packed(reply.value()?))
    }

    fn show(value: &Self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(value, f)
    }
}

/// A `cl_name_version`.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(dead_code, reason = "it is made from bytes, which Rust 1.85 doesn't see")]
struct RawNameVersion {
    version: u32,
    name: [u8; CL_NAME_VERSION_MAX_NAME_SIZE],
}

// SAFETY: its fields are numbers.
unsafe impl Plain for RawNameVersion {}

impl Decode for Vec<NameVersion> {
    #[inline]
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        let decode = |RawNameVersion { version, name }| NameVersion {
            name: text(&name),
            version: OpenclVersion::from_packed(version),
        };
        Ok(reply.list()?.into_iter().map(decode).collect())
    }

    #[inline]
    fn show(value: &Self, f: &mut Formatter<'_>) -> fmt::Result {
        show_list(value, f)
    }
}

impl Decode for DotProductAcceleration {
    #[inline]
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        let fields = reply.value::<[sys::cl_bool; 6]>()?.map(|field| field != 0);
        Ok(DotProductAcceleration {
            signed: fields[0],
            unsigned: fields[1],
            mixed_signedness: fields[2],
            accumulating_saturating_signed: fields[3],
            accumulating_saturating_unsigned: fields[4],
            accumulating_saturating_mixed_signedness: fields[5],
        })
    }
}

impl Decode for ImageFormatParseResult {
    #[inline]
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        let [image_channel_order, image_channel_data_type] = reply.value()?;
        Ok(ImageFormat::from_raw(sys::cl_image_format {
            image_channel_order,
            image_channel_data_type,
        }))
    }

    #[inline]
    fn show(value: &Self, f: &mut Formatter<'_>) -> fmt::Result {
        match value {
            Ok(format) => f.pad(&format!("{} {}", format.channel_order, format.channel_data_type)),
            Err(unknown) => Display::fmt(unknown, f),
        }
    }
}

/// A memory object's host pointer.
impl Decode for Option<(*mut c_void, Option<usize>)> {
    fn decode(reply: &Reply<'_>) -> Decoded<Self> {
        let pointer = reply.optional::<*mut c_void>()?;
        Ok(pointer.filter(|pointer| !pointer.is_null()).map(|pointer| (pointer, None)))
    }
}

/// A version given as `OpenCL 3.0 ...`.
pub(crate) struct VersionText;

impl Decode<OpenclVersion> for VersionText {
    fn decode(reply: &Reply<'_>) -> Decoded<OpenclVersion> {
        Ok(OpenclVersion::from_info_str(&String::decode(reply)?)?)
    }

    fn show(value: &OpenclVersion, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(value, f)
    }
}

/// The first word of the list that made a sub-device. The rest are counts, not properties.
pub(crate) struct PartitionScheme;

impl Decode<Vec<DevicePartitionProperty>> for PartitionScheme {
    #[inline]
    fn decode(reply: &Reply<'_>) -> Decoded<Vec<DevicePartitionProperty>> {
        let scheme = reply.list::<isize>()?.into_iter().take(1).filter(|&word| word != 0);
        scheme.map(|word| variant(word as i64)).collect()
    }
}

/// An event's status, which is an error code if its command failed.
pub(crate) struct Outcome;

impl Decode<CommandExecutionStatus> for Outcome {
    #[inline]
    fn decode(reply: &Reply<'_>) -> Decoded<CommandExecutionStatus> {
        match reply.value::<i32>()? {
            code @ ..0 => Err(Error::command_failed(code).into()),
            status => variant(status.into()),
        }
    }
}

/// Pointers to strings that the driver owns.
pub(crate) struct StaticStrings;

impl Decode<Vec<String>> for StaticStrings {
    #[inline]
    fn decode(reply: &Reply<'_>) -> Decoded<Vec<String>> {
        let pointers = reply.trusted()?.list::<*mut c_void>()?.into_iter().filter(|p| !p.is_null());
        // SAFETY: the driver gave these as C strings, which last as long as the device.
        Ok(pointers.map(|p| unsafe { CStr::from_ptr(p.cast()) }.to_string_lossy().into()).collect())
    }

    #[inline]
    fn show(value: &Vec<String>, f: &mut Formatter<'_>) -> fmt::Result {
        show_list(value, f)
    }
}

/// A program's binaries, which the driver writes into room that the caller has sized.
pub(crate) struct Binaries;

impl Decode<Vec<Vec<u8>>> for Binaries {
    fn decode(reply: &Reply<'_>) -> Decoded<Vec<Vec<u8>>> {
        let sizes = reply.trusted()?.sibling(ProgramInfo::BinarySizes.row()).list::<usize>()?;
        let mut binaries =
            sizes.into_iter().map(|size| reply.zeros(size)).collect::<Result<Vec<Vec<u8>>, _>>()?;
        if binaries.iter().any(|binary| !binary.is_empty()) {
            let room = |binary: &mut Vec<u8>| match binary.len() {
                0 => ptr::null_mut(),
                _ => binary.as_mut_ptr().cast(),
            };
            // SAFETY: each has the size that the driver asked for, and `ProgramInfo::ask` holds the
            // lock that keeps a build from changing it.
            unsafe { reply.fill_through(&mut binaries.iter_mut().map(room).collect::<Vec<_>>())? };
        }
        Ok(binaries)
    }

    #[inline]
    fn show(value: &Vec<Vec<u8>>, f: &mut Formatter<'_>) -> fmt::Result {
        show_list(value.iter().map(|binary| format!("{} bytes", binary.len())), f)
    }
}
