//! The type `Array`, and its methods.

mod assign;
#[cfg(feature = "num-complex")]
mod complex;
mod convolve;
mod create;
mod evaluate;
mod field;
mod filter;
mod fold;
mod grids;
mod join;
mod matmul;
#[cfg(feature = "ndarray")]
mod ndarray;
mod normalize;
#[cfg(feature = "npy")]
mod npy;
mod numeric;
mod order;
mod pad;
mod print;
mod product;
mod quantile;
mod rearrange;
mod reduce;
mod series;
mod sets;
mod shuffle;
mod slice;
mod take;
mod variance;
mod view;

use std::ops::Deref;
use std::sync::OnceLock;

pub use convolve::Overlap;
pub use fold::Operator;
pub use grids::{broadcast_shapes, meshgrid};
pub use join::{concatenate, stack};
#[cfg(feature = "npy")]
pub use npy::NpyElement;
pub use numeric::{Inexact, Linear, Numeric};
use ocl_core::{BufferRegion, Mem, MemFlags, OclPrm};
pub use pad::Padding;
pub use sets::Unique;
pub use slice::Slice;

use super::expr::Operand;
use super::layout::{Layout, checked_len};
use super::{Expr, Number, Storable};
use crate::error::{Result, ensure};
use crate::exec::Launcher;
use crate::objects::kernel::ArgValConverter;
use crate::objects::{Buffer, Queue};

/// An array of up to 16 axes in a device's memory.
///
/// It is a buffer, with a shape, strides and an offset that say where the elements are. A *view*, such
/// as a slice or a transpose, is another `Array` of the same buffer: what is written through one
/// shows in the others. There is no `clone`, which could mean either: [`view`](Self::view) shares the
/// elements, and [`to_array`](Expr::to_array) copies them.
///
/// An array may be empty. One with no axes has one element: it is a scalar on the device.
///
/// An array is the simplest [`Expr`], and has all its methods. Operators build another. The functions of
/// [`algo`](crate::algo) take both too, and that page tells which queue a call uses and when it can fail.
/// A call blocks only to read, to compile a formula that is new, or where its docs say so.
///
/// ```
/// use ocl::array::Array;
///
/// let queue = ocl::Queue::builder().build()?;
/// let x = Array::from_slice(&queue, &[1.0f32, 2.0, 3.0, 5.0, 8.0, 11.0], [2, 3])?;
/// let centred = (&x - x.mean_axis(0)?).to_array()?;
/// assert_eq!(centred.to_string(), "[[-2, -3, -4],\n [2, 3, 4]]");
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Broadcasting
///
/// The arrays of an expression may differ in shape, as in NumPy. Shapes are lined up at their last
/// axis. An axis that is missing or has length 1 is *stretched* to match the other, by repeating its
/// elements: `[4, 1, 3]` and `[5, 3]` give `[4, 5, 3]`. Nothing is copied. Any other difference is an
/// error. A [`Buffer`] counts as one axis, but two buffers must have the same length.
pub struct Array<T> {
    /// It holds every place of the layout.
    mem: Mem,
    queue: Queue,
    layout: Layout,
    /// Made when it is first needed, which for many views is never.
    expr: OnceLock<Expr<T>>,
}

impl<T: Storable> Deref for Array<T> {
    type Target = Expr<T>;

    fn deref(&self) -> &Expr<T> {
        self.expr.get_or_init(|| Expr::load(self.operand()))
    }
}

#[diagnostic::on_unimplemented(
    message = "an `Array` has no `clone` or `to_owned`",
    note = "`view()` shares the elements, and `to_array()` copies them"
)]
pub trait HasClone {}

impl<T: Storable> Array<T> {
    /// Hides the expression's, whose result would follow later changes to the array.
    #[doc(hidden)]
    #[expect(clippy::should_implement_trait)]
    pub fn clone(&self) -> Array<T>
    where
        Self: HasClone,
    {
        self.view()
    }

    /// As `clone`.
    #[doc(hidden)]
    pub fn to_owned(&self) -> Array<T>
    where
        Self: HasClone,
    {
        self.view()
    }

    /// The length of each axis. See [an example](Self::strides).
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// For each axis, how many elements of the [`storage`](Self::storage) one step along it moves.
    ///
    /// ```
    /// # let queue = ocl::Queue::builder().build()?;
    /// let x = ocl::array::Array::<f32>::zeros(&queue, [4, 6])?.slice_axis(0, 1..)?.t();
    /// assert_eq!((x.shape(), x.strides(), x.offset()), (&[6, 3][..], &[1, 6][..], 6));
    /// assert!(!x.is_standard_layout());
    /// assert_eq!((x.storage()?.len(), x.queue()), (24, &queue));
    /// # Ok::<(), ocl::Error>(())
    /// ```
    pub fn strides(&self) -> &[isize] {
        self.layout.strides()
    }

    /// Where in the [`storage`](Self::storage) the first element is. See [an example](Self::strides).
    pub fn offset(&self) -> usize {
        self.layout.offset()
    }

    /// Whether the elements lie side by side in row-major order: the last index changes fastest.
    /// See [an example](Self::strides).
    pub fn is_standard_layout(&self) -> bool {
        self.layout.is_contiguous()
    }

    /// The queue that its calls use. See [an example](Self::strides).
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    pub(super) fn operand(&self) -> Operand<'_> {
        let (queue, layout) = (Some(&self.queue), Some(&self.layout));
        Operand { queue, layout, ..Self::elements(&self.mem, self.layout.len()) }
    }

    /// The first elements of `mem`.
    fn elements(mem: &Mem, len: usize) -> Operand<'_> {
        Operand { width: T::WIDTH, ..Operand::new(mem, T::STORED_C_TYPE, len) }
    }

    /// A new contiguous array. `write` must set every element, and is called only if there is one.
    pub(super) fn written(
        launcher: &mut Launcher,
        shape: &[usize],
        write: impl FnOnce(&mut Launcher, Operand) -> Result<()>,
    ) -> Result<Array<T>> {
        let len = checked_len(launcher.call, shape)?;
        let mem = launcher.allocate(T::STORED_C_TYPE, len.max(1).saturating_mul(T::WIDTH))?;
        if len > 0 {
            write(launcher, Self::elements(&mem, len))?;
        }
        Ok(Array::of(mem, launcher.queue, Layout::contiguous(shape)))
    }

    /// A new contiguous array with arbitrary contents, on the queue that a call of `source` uses. The
    /// caller must set every element.
    #[track_caller]
    pub(super) fn unwritten<S: Storable>(
        call: &'static str,
        source: &Array<S>,
        shape: &[usize],
    ) -> Result<Array<T>> {
        Launcher::start(call, Some(&source.queue), |launcher| {
            Array::written(launcher, shape, |_, _| Ok(()))
        })
    }

    /// `mem` holds every place of the layout.
    pub(super) fn of(mem: Mem, queue: &Queue, layout: Layout) -> Array<T> {
        Array { mem, queue: queue.clone(), layout, expr: OnceLock::new() }
    }

    /// `layout` was made from this array's.
    pub(super) fn with_layout(&self, layout: Layout) -> Array<T> {
        Array::of(self.mem.clone(), &self.queue, layout)
    }
}

impl<T: Storable + OclPrm> Array<T> {
    /// A buffer of just the elements, in row-major order. Nothing is copied, so it is another view. An
    /// array that has one can also be a kernel's argument itself. One of `bool` must be cast to `u8` first.
    ///
    /// # Errors
    /// If the array is empty or not contiguous, or it starts where a
    /// [sub-buffer](Buffer::create_sub_buffer) can't. The result of [`to_array`](Expr::to_array) is
    /// contiguous and starts at 0.
    pub fn buffer(&self) -> Result<Buffer<T>> {
        const CALL: &str = "Array::buffer";
        let (shape, strides, offset) = (self.shape(), self.strides(), self.offset());
        ensure!(!self.is_empty(), CALL, "the shape {shape:?} is empty, and a buffer can't be");
        ensure!(
            self.is_standard_layout(),
            CALL,
            "the shape {shape:?} with strides {strides:?} is not contiguous; use a copy from `to_array`"
        );
        if self.len() == self.mem.buffer_len::<T>()? {
            return self.storage();
        }
        let start_bytes = self.mem.offset_bytes()? + offset * size_of::<T>();
        let step_bytes = self.queue.device().mem_base_addr_align()? as usize / 8;
        ensure!(
            start_bytes % step_bytes.max(1) == 0,
            CALL,
            "the view starts at byte {start_bytes}, but a buffer only at a multiple of {step_bytes}; \
             use a copy from `to_array`, or `storage` and `offset`"
        );
        let root = self.mem.associated_memobject()?.unwrap_or_else(|| self.mem.clone());
        let region = BufferRegion::<u8>::new(start_bytes, self.len() * size_of::<T>());
        let access = self.mem.flags()? & (MemFlags::READ_ONLY | MemFlags::WRITE_ONLY);
        Buffer::from_core(
            ocl_core::create_sub_buffer(&root, access, &region)?,
            Some(self.queue.clone()),
        )
    }

    /// The whole buffer that this is a view of, for code that takes the [`offset`](Self::offset) and
    /// the [`strides`](Self::strides) too. See [an example](Self::strides).
    ///
    /// # Errors
    /// Only if the driver fails.
    pub fn storage(&self) -> Result<Buffer<T>> {
        Buffer::from_core(self.mem.clone(), Some(self.queue.clone()))
    }
}

impl<T: Number> From<&Array<T>> for ArgValConverter<'_, T> {
    fn from(array: &Array<T>) -> Self {
        array.buffer().map_or_else(ArgValConverter::refused, ArgValConverter::from)
    }
}

crate::typed::arg::kernel_args! {
    Object [T: Number] &Array<T> => Pointer of T, |array| array;
}
