//! Sizes of one to three dimensions.

use std::ops::Index;

use num_traits::ToPrimitive;

use crate::error::{Error, Result, UnspecifiedDimensionsError};

/// A size or offset of one to three dimensions.
///
/// Numbers, tuples and arrays convert to it. A number that is negative or too big becomes
/// `usize::MAX`, which every use refuses.
///
/// ```
/// use ocl::SpatialDims;
///
/// let global = SpatialDims::from((1000, 600));
/// assert_eq!(global.round_up_to([16, 16]), SpatialDims::Two(1008, 608));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SpatialDims {
    /// None given.
    #[default]
    Unspecified,
    /// One dimension.
    One(usize),
    /// Two dimensions.
    Two(usize, usize),
    /// Three dimensions.
    Three(usize, usize, usize),
}

/// `len`, rounded up to a multiple of `incr`. An `incr` of 0 leaves it as it is, and a result
/// that overflows is `usize::MAX`, which every length check refuses.
pub fn padded_len(len: usize, incr: usize) -> usize {
    len.checked_next_multiple_of(incr.max(1)).unwrap_or(usize::MAX)
}

impl SpatialDims {
    /// Dimensions from the leading sizes that are given.
    ///
    /// # Errors
    /// If a size follows a `None`.
    pub fn new(d0: Option<usize>, d1: Option<usize>, d2: Option<usize>) -> Result<SpatialDims> {
        match (d0, d1, d2) {
            (None, None, None) => Ok(SpatialDims::Unspecified),
            (Some(x), None, None) => Ok(SpatialDims::One(x)),
            (Some(x), Some(y), None) => Ok(SpatialDims::Two(x, y)),
            (Some(x), Some(y), Some(z)) => Ok(SpatialDims::Three(x, y, z)),
            gap => Err(Error::invalid("SpatialDims", format_args!("{gap:?} has a gap"))),
        }
    }

    /// The first `count` of the sizes.
    pub(crate) fn truncated([x, y, z]: [usize; 3], count: u32) -> SpatialDims {
        match count {
            0 => SpatialDims::Unspecified,
            1 => SpatialDims::One(x),
            2 => SpatialDims::Two(x, y),
            _ => SpatialDims::Three(x, y, z),
        }
    }

    /// The number of dimensions.
    #[inline]
    pub fn dim_count(&self) -> u32 {
        match self {
            SpatialDims::Unspecified => 0,
            SpatialDims::One(..) => 1,
            SpatialDims::Two(..) => 2,
            SpatialDims::Three(..) => 3,
        }
    }

    #[inline]
    fn padded_with(&self, rest: usize) -> Result<[usize; 3], UnspecifiedDimensionsError> {
        match *self {
            SpatialDims::Unspecified => Err(UnspecifiedDimensionsError),
            SpatialDims::One(x) => Ok([x, rest, rest]),
            SpatialDims::Two(x, y) => Ok([x, y, rest]),
            SpatialDims::Three(x, y, z) => Ok([x, y, z]),
        }
    }

    /// Three sizes; missing dimensions are 1.
    ///
    /// # Errors
    /// If the dimensions are unspecified.
    #[inline]
    pub fn to_lens(&self) -> Result<[usize; 3], UnspecifiedDimensionsError> {
        self.padded_with(1)
    }

    /// Three offsets; missing dimensions are 0.
    ///
    /// # Errors
    /// If the dimensions are unspecified.
    #[inline]
    pub fn to_offset(&self) -> Result<[usize; 3], UnspecifiedDimensionsError> {
        self.padded_with(0)
    }

    /// The product of the sizes, saturating; 0 if unspecified.
    pub fn to_len(&self) -> usize {
        self.to_lens().map_or(0, |lens| lens.into_iter().fold(1, usize::saturating_mul))
    }

    /// [`to_len`](Self::to_len), rounded up to a multiple of `incr`.
    ///
    /// # Errors
    /// If the dimensions are unspecified, `incr` is 0, or the result overflows.
    pub fn try_to_padded_len(&self, incr: usize) -> Result<usize> {
        self.to_lens()?;
        let len = self.to_len();
        len.checked_next_multiple_of(incr).ok_or_else(|| {
            Error::invalid("SpatialDims", format_args!("{len} has no next multiple of {incr}"))
        })
    }

    /// Each size rounded up to a multiple of the local size, as a launch requires. The kernel must
    /// then ignore the work-items beyond the original size.
    pub fn round_up_to(&self, local: impl Into<SpatialDims>) -> SpatialDims {
        let (Ok(global), Ok(local)) = (self.to_lens(), local.into().to_lens()) else {
            return *self;
        };
        SpatialDims::truncated([0, 1, 2].map(|i| padded_len(global[i], local[i])), self.dim_count())
    }

    /// Whether no size is given.
    pub fn is_unspecified(&self) -> bool {
        *self == SpatialDims::Unspecified
    }
}

impl Index<usize> for SpatialDims {
    type Output = usize;

    /// # Panics
    /// If there is no such dimension.
    fn index(&self, index: usize) -> &usize {
        match (self, index) {
            (Self::One(x) | Self::Two(x, _) | Self::Three(x, ..), 0) => x,
            (Self::Two(_, y) | Self::Three(_, y, _), 1) => y,
            (Self::Three(.., z), 2) => z,
            _ => panic!("{self:?} has no dimension {index}"),
        }
    }
}

/// Something that gives memory its length. See [an example](SpatialDims).
pub trait MemLen {
    /// The number of elements.
    fn to_len(&self) -> usize;
    /// The number of elements, rounded up to a multiple of `incr`.
    fn to_len_padded(&self, incr: usize) -> usize;
    /// The size along each of three axes.
    fn to_lens(&self) -> [usize; 3];
}

/// Something that gives a launch its size or offset. See [an example](SpatialDims).
pub trait WorkDims {
    /// The number of dimensions.
    fn dim_count(&self) -> u32;
    /// Three sizes, if any are given.
    fn to_work_size(&self) -> Option<[usize; 3]>;
    /// Three offsets, if any are given.
    fn to_work_offset(&self) -> Option<[usize; 3]>;
}

/// Implements [`MemLen`] and [`WorkDims`] through the [`SpatialDims`] that `$dims` gives.
macro_rules! sized_by {
    ([$($generics:tt)*] $source:ty, $this:ident => $dims:expr) => {
        impl<$($generics)*> $crate::objects::dims::MemLen for $source {
            fn to_len(&$this) -> usize {
                SpatialDims::to_len(&$dims)
            }

            fn to_len_padded(&$this, incr: usize) -> usize {
                $crate::objects::dims::padded_len(SpatialDims::to_len(&$dims), incr)
            }

            fn to_lens(&$this) -> [usize; 3] {
                SpatialDims::to_lens(&$dims).unwrap_or_default()
            }
        }

        impl<$($generics)*> $crate::objects::dims::WorkDims for $source {
            fn dim_count(&$this) -> u32 {
                SpatialDims::dim_count(&$dims)
            }

            fn to_work_size(&$this) -> Option<[usize; 3]> {
                SpatialDims::to_lens(&$dims).ok()
            }

            fn to_work_offset(&$this) -> Option<[usize; 3]> {
                SpatialDims::to_offset(&$dims).ok()
            }
        }
    };
}
pub(crate) use sized_by;

sized_by!([] SpatialDims, self => *self);

impl From<&SpatialDims> for SpatialDims {
    fn from(dims: &SpatialDims) -> SpatialDims {
        *dims
    }
}

#[inline]
fn size(number: impl ToPrimitive) -> usize {
    number.to_usize().unwrap_or(usize::MAX)
}

macro_rules! conversions {
    ($([$($generics:tt)*] $source:ty: $pattern:pat => $variant:ident($($size:ident),+);)*) => {$(
        impl<$($generics)*> From<$source> for SpatialDims {
            #[inline]
            fn from($pattern: $source) -> SpatialDims {
                SpatialDims::$variant($(size($size)),+)
            }
        }

        impl<$($generics)*> From<&$source> for SpatialDims {
            #[inline]
            fn from(source: &$source) -> SpatialDims {
                SpatialDims::from(*source)
            }
        }

        sized_by!([$($generics)*] $source, self => SpatialDims::from(*self));
    )*};
}
conversions! {
    [] usize: x => One(x);
    [] isize: x => One(x);
    [] u32: x => One(x);
    [] i32: x => One(x);
    [T: ToPrimitive + Copy] (T,): (x,) => One(x);
    [T: ToPrimitive + Copy] (T, T): (x, y) => Two(x, y);
    [T: ToPrimitive + Copy] (T, T, T): (x, y, z) => Three(x, y, z);
    [T: ToPrimitive + Copy] [T; 1]: [x] => One(x);
    [T: ToPrimitive + Copy] [T; 2]: [x, y] => Two(x, y);
    [T: ToPrimitive + Copy] [T; 3]: [x, y, z] => Three(x, y, z);
}
