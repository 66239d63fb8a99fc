//! NumPy's `.npy` files: a header with the type and the shape, and then the elements.

use std::any::type_name;
use std::error::Error;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use ndarray_npy::npy::header::{Header, Layout};

use super::Array;
use crate::array::call::compound;
use crate::array::layout::checked_len;
use crate::array::{Expr, Storable};
use crate::error::{Result, ensure};
use crate::internal::zeroed_vec;
use crate::objects::Queue;

const READ: &str = "Array::read_npy";
/// NumPy has the same limit.
const MAX_HEADER_BYTES: usize = 10_000;
/// The parser's time grows exponentially with their depth. An array of numbers has two.
const MAX_BRACKETS: usize = 8;
const OWN_BYTE_ORDER: char = if cfg!(target_endian = "big") { '>' } else { '<' };

/// What an `.npy` file can hold: a number, a `bool`, or a complex number.
/// See [an example](crate::array::Array::read_npy).
pub trait NpyElement: Storable + sealed::Kind {}

impl<T: Storable + sealed::Kind> NpyElement for T {}

mod sealed {
    pub trait Kind {
        /// NumPy's letter for it.
        const KIND: char;
    }
}

macro_rules! kinds {
    ($kind:literal: $($t:ty),*) => {$(
        impl sealed::Kind for $t {
            const KIND: char = $kind;
        }
    )*};
}
kinds!('b': bool);
kinds!('i': i8, i16, i32, i64, isize);
kinds!('u': u8, u16, u32, u64, usize);
kinds!('f': f32, f64);
#[cfg(feature = "half")]
kinds!('f': ocl_core::prm::f16);
#[cfg(feature = "num-complex")]
kinds!('c': num_complex::Complex32, num_complex::Complex64);

/// NumPy's name for the type, without the byte order, such as `f4`.
fn code<T: NpyElement>() -> String {
    format!("{}{}", T::KIND, size_of::<T>())
}

impl<T: NpyElement> Array<T> {
    /// Reads a file that NumPy's `save` or [`write_npy`](Expr::write_npy) wrote. It may have either byte
    /// order, and C's or Fortran's order of the elements. The result is contiguous.
    ///
    /// ```
    /// # use ocl::array::Array;
    /// # let queue = ocl::Queue::builder().build()?;
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("weights.npy");
    /// Array::from_slice(&queue, &[1.5f32, 2.0], [2, 1])?.write_npy(&path)?;
    /// assert_eq!(Array::<f32>::read_npy(&queue, &path)?.shape(), [2, 1]);
    /// # Ok::<(), ocl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file can't be read, is damaged, or holds another type than `T`: nothing is converted. And as
    /// [`from_slice`](Self::from_slice).
    #[track_caller]
    pub fn read_npy(queue: &Queue, path: impl AsRef<Path>) -> Result<Array<T>> {
        let path = path.as_ref();
        let (what, failed) = (format!("{READ} of {}", path.display()), at_path(READ, path));
        let mut file = File::open(path).map_err(&failed)?;
        let (header, data_bytes) = read_header(&mut file).map_err(&failed)?;
        let Header { type_descriptor, layout, mut shape } = header;

        let (found, wanted) = (type_descriptor.as_string().map_or("", |name| name), code::<T>());
        ensure!(
            found.trim_start_matches(['<', '>', '|', '=']) == wanted,
            what,
            "it holds the type {type_descriptor}, but `{}` is '{wanted}'",
            type_name::<T>()
        );
        let len = checked_len(&what, &shape)?;
        let needed = len as u128 * size_of::<T>() as u128;
        if needed != data_bytes.into() {
            let problem =
                format!("the shape {shape:?} takes {needed} bytes, but it has {data_bytes}");
            return Err(failed(damaged(problem)).into());
        }

        let mut data = zeroed_vec::<T::Stored>(READ, len)?;
        let bytes = bytes_of(&mut data);
        file.read_exact(bytes).map_err(&failed)?;
        if found.starts_with(['<', '>']) && !found.starts_with(OWN_BYTE_ORDER) {
            let numbers = if T::KIND == 'c' { 2 } else { 1 };
            bytes.chunks_exact_mut(size_of::<T>() / numbers).for_each(<[u8]>::reverse);
        }
        let data = T::from_stored(data);
        compound(READ, || match layout {
            Layout::Standard => Array::from_slice(queue, &data, shape),
            Layout::Fortran => {
                shape.reverse();
                Array::from_slice(queue, &data, shape)?.t().contiguous(READ)
            }
        })
    }
}

impl<T: NpyElement> Expr<T> {
    /// Writes a file for NumPy's `load` or [`read_npy`](Array::read_npy), which has an example. It blocks,
    /// and replaces any file at that path.
    ///
    /// # Errors
    /// If the file can't be written. And as [`to_vec`](Self::to_vec), which leaves the file as it was.
    #[track_caller]
    pub fn write_npy(&self, path: impl AsRef<Path>) -> Result<()> {
        const CALL: &str = "Array::write_npy";
        let data = compound(CALL, || self.to_vec())?;
        let write = || {
            let order = if size_of::<T>() == 1 { '|' } else { OWN_BYTE_ORDER };
            let type_descriptor = format!("'{order}{}'", code::<T>()).parse().map_err(damaged)?;
            let header =
                Header { type_descriptor, layout: Layout::Standard, shape: self.shape().into() };
            let mut file = File::create(&path)?;
            file.write_all(&header.to_bytes().map_err(damaged)?)?;
            data.chunks(1 << 16)
                .try_for_each(|part| file.write_all(bytes_of(&mut T::to_stored(part).into_owned())))
        };
        Ok(write().map_err(at_path(CALL, path.as_ref()))?)
    }
}

/// Also returns how many bytes follow it, and leaves the file at the first of those.
fn read_header(file: &mut File) -> io::Result<(Header, u64)> {
    let mut start = Vec::new();
    file.take(12 + MAX_HEADER_BYTES as u64).read_to_end(&mut start)?;
    // The parser would allocate whatever length a header claims for itself.
    let (len, rest) = match start.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, a, b, ref rest @ ..]) => (u32::from_le_bytes([a, b, 0, 0]), rest),
        Some(&[_, _, a, b, c, d, ref rest @ ..]) => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return Err(damaged("it doesn't begin as an .npy file does")),
    };
    let text = rest.get(..len as usize).ok_or_else(|| {
        damaged(format!("its header of {len} bytes is cut short, or exceeds {MAX_HEADER_BYTES}"))
    })?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > MAX_BRACKETS {
        return Err(damaged("its header is not that of an array of numbers"));
    }
    let header = Header::from_reader(&mut &start[..]).map_err(damaged)?;
    let header_end = (start.len() - rest.len() + text.len()) as u64;
    let data_bytes = file.seek(SeekFrom::End(0))?.saturating_sub(header_end);
    file.seek(SeekFrom::Start(header_end)).map(|_| (header, data_bytes))
}

fn damaged(problem: impl Into<Box<dyn Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem)
}

fn at_path(call: &str, path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{call} of {}: {error}", path.display()))
}

fn bytes_of<T: ocl_core::OclPrm>(values: &mut [T]) -> &mut [u8] {
    // SAFETY: an `OclPrm` has no padding, and any bits are a valid one.
    unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}
