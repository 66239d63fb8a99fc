//! An array that a kernel reads at any index.

use std::ops::Index;

/// An array of `N` axes, which every item of a kernel can read at any index.
///
/// A launch takes an [`Array`] of as many axes for it, with any strides. To call the function on the
/// host, make one with [`View::new`].
///
/// ```
/// use ocl::lang::View;
///
/// let view = View::new(&[1, 2, 3, 4, 5, 6], [2, 3]);
/// assert_eq!((view.shape(), view[[1, 0]]), ([2, 3], 4));
/// ```
///
/// [`Array`]: ../array/struct.Array.html
#[derive(Debug)]
pub struct View<'a, T, const N: usize> {
    elements: &'a [T],
    shape: [usize; N],
}

impl<'a, T, const N: usize> View<'a, T, N> {
    /// Takes the elements in row-major order: the last index changes fastest.
    ///
    /// # Panics
    /// If the shape has another number of elements.
    #[track_caller]
    pub fn new(elements: &'a [T], shape: [usize; N]) -> Self {
        let (len, needed) = (elements.len(), shape.iter().copied().try_fold(1, usize::checked_mul));
        assert!(needed == Some(len), "the shape {shape:?} doesn't have {len} elements");
        View { elements, shape }
    }

    /// The length of each axis.
    pub fn shape(&self) -> [usize; N] {
        self.shape
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    /// Whether an axis has length 0.
    pub fn is_empty(&self) -> bool {
        self.elements.is_empty()
    }
}

impl<T, const N: usize> Clone for View<'_, T, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const N: usize> Copy for View<'_, T, N> {}

impl<T, const N: usize> Index<[usize; N]> for View<'_, T, N> {
    type Output = T;

    #[track_caller]
    fn index(&self, indices: [usize; N]) -> &T {
        let mut place = 0;
        for (index, len) in indices.into_iter().zip(self.shape) {
            assert!(index < len, "index {index} is out of range for a length of {len}");
            place = place * len + index;
        }
        &self.elements[place]
    }
}
