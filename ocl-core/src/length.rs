//! From elements to bytes, with every step checked.

use std::any::type_name;

use std::alloc::{Layout, alloc_zeroed};
use std::io;
use std::ptr::NonNull;

use crate::error::{Error, Result, ensure};
use crate::prm::OclPrm;

/// The size of `len` elements.
#[inline]
pub(crate) fn bytes<T>(call: &'static str, len: usize) -> Result<usize> {
    ensure!(size_of::<T>() > 0, call, "`{}` has no size", type_name::<T>());
    match len.checked_mul(size_of::<T>()) {
        Some(bytes) if bytes <= isize::MAX as usize => Ok(bytes),
        _ => Err(too_long(call, len, size_of::<T>())),
    }
}

#[cold]
fn too_long(call: &str, len: usize, size: usize) -> Error {
    Error::invalid(call, format_args!("{len} elements of {size} bytes overflow the address space"))
}

/// A vector as long as a device's memory, of all-zero bytes. Unlike `vec!`, it doesn't end the process if
/// the host has no room.
pub fn zeroed_vec<T: OclPrm>(call: &'static str, len: usize) -> Result<Vec<T>> {
    #[cold]
    fn no_room(call: &str, len: usize, element_bytes: usize) -> Error {
        let size_bytes = len as u128 * element_bytes as u128;
        let text = format!("{call}: out of memory: the host has no room for {size_bytes} bytes");
        Error::Io(io::Error::new(io::ErrorKind::OutOfMemory, text))
    }
    let layout = Layout::array::<T>(len).map_err(|_| no_room(call, len, size_of::<T>()))?;
    if layout.size() == 0 {
        return Ok(vec![T::default(); len]);
    }
    // SAFETY: the size is not 0, the layout is a vector's of this length, and any bytes are a `T`.
    unsafe {
        let start =
            NonNull::new(alloc_zeroed(layout)).ok_or_else(|| no_room(call, len, size_of::<T>()))?;
        Ok(Vec::from_raw_parts(start.as_ptr().cast(), len, len))
    }
}

/// As [`zeroed_vec`], with every element `value`.
pub fn filled_vec<T: OclPrm>(call: &'static str, value: T, len: usize) -> Result<Vec<T>> {
    let mut vec = zeroed_vec(call, len)?;
    vec.fill(value);
    Ok(vec)
}

/// The offset and size, in bytes, of `len` elements at `offset` in memory of `limit_bytes`.
#[inline]
pub(crate) fn range<T>(
    call: &'static str,
    offset: usize,
    len: usize,
    limit_bytes: usize,
) -> Result<(usize, usize)> {
    let (start, size) = (bytes::<T>(call, offset)?, bytes::<T>(call, len)?);
    // Both are at most `isize::MAX`.
    ensure!(
        start + size <= limit_bytes,
        call,
        "{len} elements at offset {offset} don't fit in a length of {}",
        limit_bytes / size_of::<T>()
    );
    Ok((start, size))
}

/// A box in linear memory, with x in bytes and both pitches resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub origin: [usize; 3],
    pub region: [usize; 3],
    pub row_pitch: usize,
    pub slice_pitch: usize,
    /// One past the last byte of the box.
    pub end: usize,
    unit_bytes: usize,
}

impl Rect {
    /// `origin[0]` and `region[0]` count units of `unit_bytes`. A pitch of 0 means tightly packed.
    pub fn new(
        call: &'static str,
        unit_bytes: usize,
        origin: [usize; 3],
        region: [usize; 3],
        [row_pitch, slice_pitch]: [usize; 2],
    ) -> Result<Rect> {
        ensure!(unit_bytes > 0, call, "the elements have no size");
        ensure!(!region.contains(&0), call, "region {region:?} is empty");
        let overflow = || {
            Error::invalid(
                call,
                format_args!("region {region:?} at {origin:?} overflows the address space"),
            )
        };
        let mul = |a: usize, b: usize| a.checked_mul(b).ok_or_else(overflow);
        let add = |a: usize, b: usize| a.checked_add(b).ok_or_else(overflow);
        let pitch = |name, given, least| {
            ensure!(
                given == 0 || given >= least,
                call,
                "a {name} pitch of {given} bytes is less than the {least} of one {name}"
            );
            Ok::<_, Error>(usize::max(given, least))
        };

        let ([x, y, z], [width, height, depth]) = (origin, region);
        let (x, width) = (mul(x, unit_bytes)?, mul(width, unit_bytes)?);
        let row_pitch = pitch("row", row_pitch, width)?;
        let slice_pitch = pitch("slice", slice_pitch, mul(row_pitch, height)?)?;
        let last_slice = mul(add(z, depth - 1)?, slice_pitch)?;
        let last_row = mul(add(y, height - 1)?, row_pitch)?;
        let end = add(add(last_slice, last_row)?, add(x, width)?)?;
        Ok(Rect {
            origin: [x, y, z],
            region: [width, height, depth],
            row_pitch,
            slice_pitch,
            end,
            unit_bytes,
        })
    }

    /// Fails unless the box lies within `limit_bytes` of the memory called `what`.
    ///
    /// A pitch beyond that limit is one that the box never steps by. It is cut down, since
    /// drivers calculate with it all the same, and rusticl aborts if that overflows.
    pub fn within(mut self, call: &'static str, what: &str, limit_bytes: usize) -> Result<Rect> {
        let end = self.end;
        ensure!(
            end <= limit_bytes,
            call,
            "the region needs {end} bytes, but {what} has {limit_bytes}"
        );
        if self.row_pitch > limit_bytes {
            self.row_pitch = limit_bytes - limit_bytes % self.unit_bytes;
        }
        if self.slice_pitch > limit_bytes {
            self.slice_pitch = self.row_pitch * self.region[1];
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Mostly small, sometimes near a power of two where arithmetic wraps.
    fn awkward(rng: &mut fastrand::Rng) -> usize {
        match rng.u8(..8) {
            0 => (1usize << rng.u32(..usize::BITS)).wrapping_sub(rng.usize(..3)),
            1 => usize::MAX - rng.usize(..3),
            _ => rng.usize(..6),
        }
    }

    #[test]
    fn a_range_is_accepted_exactly_when_wide_arithmetic_fits_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let [offset, len] = [(); 2].map(|()| awkward(&mut rng));
            let limit = rng.usize(..200);
            let fits = (offset as u128 + len as u128) * 12 <= limit as u128;
            let expected = fits.then(|| (offset * 12, len * 12));
            assert_eq!(range::<[u32; 3]>("test", offset, len, limit).ok(), expected);
        }
    }

    #[test]
    fn sizeless_elements_are_refused() {
        assert!(bytes::<[u8; 0]>("test", 1).is_err());
        assert!(Rect::new("test", 0, [0; 3], [1; 3], [0; 2]).is_err());
    }

    #[test]
    fn a_rect_ends_after_the_last_byte_that_a_copy_touches() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..5_000 {
            let unit = rng.usize(1..5);
            let origin = [(); 3].map(|()| rng.usize(..4));
            let region = [(); 3].map(|()| rng.usize(1..4));
            let row = region[0] * unit + rng.usize(..3);
            let slice = row * region[1] + rng.usize(..3);
            let given = |pitch, tight| if pitch == tight { 0 } else { pitch };
            let pitches = [given(row, region[0] * unit), given(slice, row * region[1])];
            let span = |axis: usize| origin[axis]..origin[axis] + region[axis];
            let touched = span(2).flat_map(|z| {
                span(1)
                    .flat_map(move |y| span(0).map(move |x| z * slice + y * row + (x + 1) * unit))
            });
            let rect = Rect::new("test", unit, origin, region, pitches).unwrap();
            assert_eq!(Some(rect.end), touched.max());
        }
    }

    #[test]
    fn a_rect_never_wraps() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..50_000 {
            let [origin, region] = [(); 2].map(|()| [(); 3].map(|()| awkward(&mut rng)));
            let pitches = [(); 2].map(|()| awkward(&mut rng));
            let Ok(rect) = Rect::new("test", 4, origin, region, pitches) else { continue };
            let last = |axis: usize| origin[axis] as u128 + region[axis] as u128 - 1;
            let end = last(2) * rect.slice_pitch as u128
                + last(1) * rect.row_pitch as u128
                + (last(0) + 1) * 4;
            assert_eq!(rect.end as u128, end);
        }
    }
}
