//! Printing arrays as `ndarray` does. Only the elements that are shown are read.

use std::fmt::{self, Debug, Display, Formatter};

use super::Array;
use crate::array::layout::Layout;
use crate::array::{Expr, Storable};

/// Smaller arrays are printed whole.
const MANY: usize = 500;

/// It reads the array, and so blocks. A long axis shows only its ends, unless the format is `{:#}`. If
/// the read fails, the error is printed in place of the elements.
impl<T: Storable + Display> Display for Array<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.print(f, Display::fmt)
    }
}

/// It computes the expression, and prints it as an [`Array`].
impl<T: Storable + Display> Display for Expr<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.evaluated("Array::to_string") {
            Ok(array) => Display::fmt(&array, f),
            Err(error) => write!(f, "<{error}>"),
        }
    }
}

/// As `Display`, followed by the shape and the strides.
impl<T: Storable + Debug> Debug for Array<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.print(f, Debug::fmt)?;
        write!(f, ", shape={:?}, strides={:?}", self.shape(), self.strides())
    }
}

impl<T: Storable> Array<T> {
    fn print(
        &self,
        f: &mut Formatter,
        element: fn(&T, &mut Formatter) -> fmt::Result,
    ) -> fmt::Result {
        if self.is_empty() {
            return write!(f, "{}{}", "[".repeat(self.ndim()), "]".repeat(self.ndim()));
        }
        let (layout, axes) = shorten(&self.layout, self.len() >= MANY && !f.alternate());
        match self.with_layout(layout).to_vec() {
            Ok(values) => {
                let mut values = values.iter();
                print_axes(f, &axes, 0, &mut |f| {
                    values.next().map_or(Ok(()), |value| element(value, f))
                })
            }
            Err(error) => write!(f, "<{error}>"),
        }
    }
}

/// What is shown of an axis.
#[derive(Clone, Copy)]
struct PrintedAxis {
    len: usize,
    /// Whether some indices are left out in the middle.
    has_gap: bool,
}

/// A view of the elements to show.
#[inline]
fn shorten(whole: &Layout, may_shorten: bool) -> (Layout, Vec<PrintedAxis>) {
    let (mut layout, mut axes) = (whole.clone(), Vec::new());
    for (axis, &len) in whole.shape().iter().enumerate().rev() {
        let most = if axes.len() < 2 { 11 } else { 6 };
        let has_gap = may_shorten && len > most;
        if has_gap {
            layout = layout.ends(axis, most / 2);
        }
        axes.insert(0, PrintedAxis { len: if has_gap { most / 2 * 2 } else { len }, has_gap });
    }
    (layout, axes)
}

#[inline]
fn print_axes(
    f: &mut Formatter,
    axes: &[PrintedAxis],
    depth: usize,
    next: &mut dyn FnMut(&mut Formatter) -> fmt::Result,
) -> fmt::Result {
    let [PrintedAxis { len, has_gap }, inner @ ..] = axes else { return next(f) };
    let separator = match inner.len() {
        0 => ", ".to_owned(),
        lines => format!(",{}{}", "\n".repeat(lines), " ".repeat(depth + 1)),
    };
    for index in 0..*len {
        f.write_str(if index == 0 { "[" } else { &separator })?;
        if *has_gap && index == len / 2 {
            write!(f, "...{separator}")?;
        }
        print_axes(f, inner, depth + 1, next)?;
    }
    f.write_str("]")
}
