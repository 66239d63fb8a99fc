//! The type `Array`, and its methods.

mod assign;
mod create;
mod matmul;
#[cfg(feature = "ndarray")]
mod ndarray;
mod print;
mod reduce;
mod series;
mod slice;
mod view;

use std::marker::PhantomData;

pub use assign::concatenate;
use ocl_core::{BufferRegion, Mem, MemFlags};
pub use slice::Slice;

use super::expr::{Input, Operand};
use super::layout::{Layout, checked_len};
use super::ops::map::map;
use super::ops::parts::Stored;
use super::{Element, Expr, Number, expr};
use crate::error::Result;
use crate::error::ensure;
use crate::exec::Launcher;
use crate::objects::kernel::ArgValConverter;
use crate::objects::{Buffer, Queue};

/// An array of up to 16 axes in a device's memory.
///
/// It is a buffer, with a shape, strides and an offset that say where the elements are. A *view*, such
/// as a slice or a transpose, is another `Array` of the same buffer: what is written through one
/// shows in the others. There is no `clone`, which could mean either: [`view`](Self::view) shares the
/// elements, and [`to_array`](Self::to_array) copies them.
///
/// An array may be empty. One with no axes has one element: it is a scalar on the device.
///
/// Operators on `&Array` build an [`Expr`], and the functions of [`algo`](crate::algo) take arrays
/// wherever they take an expression. That page also tells which queue a call uses and when it can
/// fail. Only reading an array blocks.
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
    element: PhantomData<T>,
}

impl<T: Element> Array<T> {
    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// The number of axes.
    pub fn ndim(&self) -> usize {
        self.shape().len()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.layout.len()
    }

    /// Whether an axis has length 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// For each axis, how many elements of the [`storage`](Self::storage) one step along it moves.
    pub fn strides(&self) -> &[isize] {
        self.layout.strides()
    }

    /// Where in the [`storage`](Self::storage) the first element is.
    pub fn offset(&self) -> usize {
        self.layout.offset()
    }

    /// Whether the elements lie side by side in row-major order: the last index changes fastest.
    pub fn is_standard_layout(&self) -> bool {
        self.layout.is_contiguous()
    }

    /// The queue that its calls use.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// A contiguous copy.
    ///
    /// # Errors
    /// As [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn to_array(&self) -> Result<Array<T>> {
        expr(self).evaluate("Array::to_array")
    }

    /// Reads the elements in row-major order, and blocks until they are there.
    ///
    /// # Errors
    /// As [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        const CALL: &str = "Array::to_vec";
        let graph = expr(self).stored();
        let input = Input::new(CALL, &graph, None)?;
        let is_in_place = self.is_standard_layout();
        let inputs = if is_in_place { &[][..] } else { &input.buffers };
        Launcher::start(CALL, Some(&self.queue), |launcher| {
            launcher.take_buffers(&[], inputs)?;
            let (mem, offset) = match is_in_place {
                true => (self.mem.clone(), if self.is_empty() { 0 } else { self.offset() }),
                false => (Stored::new(launcher, &input, T::STORED_C_TYPE)?.mem, 0),
            };
            let mut data = crate::internal::zeroed_vec::<T::Stored>("to_vec", self.len())?;
            launcher.read_into(&mem, offset, &mut data)?;
            Ok(T::from_stored(data))
        })
    }

    /// Reads the only element, and blocks until it is there.
    ///
    /// # Errors
    /// If there is not exactly one.
    #[track_caller]
    pub fn to_scalar(&self) -> Result<T> {
        let shape = self.shape();
        ensure!(
            self.len() == 1,
            "Array::to_scalar",
            "the shape {shape:?} has not just one element"
        );
        Ok(self.to_vec()?[0])
    }

    pub(super) fn operand(&self) -> Operand<'_> {
        let (queue, layout) = (Some(&self.queue), Some(&self.layout));
        Operand { mem: &self.mem, queue, len: self.len(), ty: T::STORED_C_TYPE, layout }
    }

    /// A new contiguous array. `write` must set every element, and is called only if there is one.
    fn written(
        launcher: &mut Launcher,
        shape: &[usize],
        write: impl FnOnce(&mut Launcher, Operand) -> Result<()>,
    ) -> Result<Array<T>> {
        let (len, ty) = (checked_len(launcher.call, shape)?, T::STORED_C_TYPE);
        let mem = launcher.allocate(ty, len.max(1))?;
        if len > 0 {
            write(launcher, Operand::new(&mem, ty, len))?;
        }
        Ok(Array::whole(mem, launcher.queue, shape))
    }

    /// `mem` has room for the shape, which has passed [`checked_len`].
    fn whole(mem: Mem, queue: &Queue, shape: &[usize]) -> Array<T> {
        Array { mem, queue: queue.clone(), layout: Layout::contiguous(shape), element: PhantomData }
    }

    /// `layout` was made from this array's.
    fn with_layout(&self, layout: Layout) -> Array<T> {
        Array { mem: self.mem.clone(), queue: self.queue.clone(), layout, element: PhantomData }
    }
}

impl<T: Number> Array<T> {
    /// A buffer of just the elements, in row-major order. Nothing is copied, so it is another view. An
    /// array that has one can also be a kernel's argument itself.
    ///
    /// # Errors
    /// If the array is empty or not contiguous, or it starts where a
    /// [sub-buffer](Buffer::create_sub_buffer) can't. The result of [`to_array`](Self::to_array) is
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
    /// the [`strides`](Self::strides) too.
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

impl<T: Element> Expr<'_, T> {
    /// Computes the expression into a new, contiguous array.
    ///
    /// # Errors
    /// If its shapes don't [fit together](Array#broadcasting), if it has no array or buffer, and as
    /// [any algorithm](crate::algo#errors).
    #[track_caller]
    pub fn to_array(self) -> Result<Array<T>> {
        self.evaluate("algo::Expr::to_array")
    }

    #[track_caller]
    fn evaluate(self, call: &'static str) -> Result<Array<T>> {
        let graph = self.stored();
        let input = Input::new(call, &graph, None)?;
        Launcher::run(call, &[], &input.buffers, |launcher| {
            Array::written(launcher, &input.shape, |launcher, out| map(launcher, &input, out))
        })
    }
}
