//! Work-groups: items that work together, through fast memory that they share.
//!
//! A kernel with a [`Group`] parameter is written for a whole group. Its own code runs once, and each
//! `group.each(|item| ..)` in it is a *phase*, which runs for every item. A phase ends for all items
//! before the code goes on, so there is no barrier to write, or to miss.
//!
//! ```
//! use ocl::lang::group::{Group, Own};
//!
//! /// Reverses each run of four.
//! #[ocl::kernel]
//! fn reverse(group: Group<1, 4>, #[each] x: &mut Own<i32>) {
//!     let mut run: [i32; 4] = group.shared();
//!     group.each(|item| run[item.local[1]] = x[item]);
//!     group.each(|item| x[item] = run[3 - item.local[1]]);
//! }
//!
//! # let queue = ocl::Queue::builder().build()?;
//! let x = ocl::Buffer::from_slice(&queue, &[1, 2, 3, 4, 5, 6, 7, 8])?;
//! # if queue.device().platform()?.version()?.contains("PoCL 7") { return Ok(()); }
//! reverse::launch(&x)?;
//! assert_eq!(x.to_vec()?, [4, 3, 2, 1, 8, 7, 6, 5]);
//! # Ok::<(), ocl::Error>(())
//! ```
//!
//! There are three kinds of variable:
//!
//! | Made by | There is one for | A phase can | The group's own code can |
//! |---|---|---|---|
//! | `let` | The group | Read it | Read and write it |
//! | [`Group::shared`] | The group | Read and write it | Read it, unless it is an [`Atomic`] |
//! | [`Group::own`], `#[each]` | Each item | Read and write the item's | Pass it on |
//!
//! A launch fails if the kernel breaks those rules, or uses an `Atomic` outside a phase. If one item
//! writes a shared element that another uses in the same phase, they may get any value, but stay
//! inside their memory. A group has at most 256 items, and 32 KiB of shared memory.
//!
//! PoCL 7 compiles such kernels wrongly unless `POCL_PREGION_VALUE_REMAT=0` is in the environment, so
//! without that a launch there fails.

use std::ops::{Index, IndexMut};

use ocl_core::OclPrm;
use ocl_macros::function;

use super::describe::{Data, Form, Indexable, Position, Target};
use super::ir::{Expr, ExprKind, Type};
use super::{Atomic, AtomicNumber, Number};
use crate::objects::program::Derived;

/// `ROWS` by `COLUMNS` items. The groups of a launch tile its shape: the columns go along the last
/// axis, and the rows along the others. See [an example](self).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Group<const ROWS: usize, const COLUMNS: usize> {
    /// The row and the column of its first item, in the launch.
    pub origin: [usize; 2],
    /// The rows and the columns of the launch.
    pub shape: [usize; 2],
}

/// One item of a group. See [an example](self).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Item {
    /// Its row and its column in the group.
    pub local: [usize; 2],
    /// Its row and its column in the launch.
    pub index: [usize; 2],
    /// Whether those are within the launch's shape. The other items run too. Their `#[each]` elements
    /// are zeros, and aren't stored.
    pub is_inside: bool,
    /// Its place in the group, in row-major order.
    lane: usize,
}

/// A value for each item of a group, which only that item can reach: `own[item]`. See [an example](self).
#[derive(Debug)]
pub struct Own<T>(
    /// On the host, the values in the row-major order of their items.
    pub Vec<T>,
);

impl<const ROWS: usize, const COLUMNS: usize> Group<ROWS, COLUMNS> {
    /// One for calling a kernel on the host.
    pub fn new(origin: [usize; 2], shape: [usize; 2]) -> Self {
        Group { origin, shape }
    }

    /// Runs a phase: the closure, for each item.
    pub fn each(&self, mut phase: impl FnMut(Item)) {
        for lane in 0..ROWS * COLUMNS {
            let local = [lane / COLUMNS, lane % COLUMNS];
            let index = [self.origin[0] + local[0], self.origin[1] + local[1]];
            let is_inside = index[0] < self.shape[0] && index[1] < self.shape[1];
            phase(Item { local, index, is_inside, lane });
        }
    }

    /// Zeros, which all the items can read and write. Bind it at once: `let mut name: T = group.shared();`.
    pub fn shared<T: SharedMemory>(&self) -> T {
        T::cleared()
    }

    /// A copy of the value for each item, which lasts from one phase to the next.
    pub fn own<T: Data>(&self, value: T) -> Own<T> {
        Own(vec![value; ROWS * COLUMNS])
    }
}

/// What [`Group::shared`] can hold: [`Shared`] data, an [`Atomic`], or an array of `Atomic`s.
///
/// ```
/// use ocl::lang::Atomic;
/// use ocl::lang::group::{Group, Own};
///
/// /// A group counts in its own fast memory, and then adds to each total once.
/// #[ocl::kernel]
/// fn histogram(group: Group<1, 256>, #[each] bytes: &Own<u8>, totals: &[Atomic<u32>]) {
///     let counts: [Atomic<u32>; 256] = group.shared();
///     group.each(|item| {
///         if item.is_inside {
///             counts[bytes[item] as usize].fetch_add(1);
///         }
///     });
///     group.each(|item| {
///         totals[item.local[1]].fetch_add(counts[item.local[1]].load());
///     });
/// }
/// ```
pub trait SharedMemory {
    #[doc(hidden)]
    fn cleared() -> Self;
}

impl<T: Shared> SharedMemory for T {
    fn cleared() -> T {
        T::zeros()
    }
}

impl<T: AtomicNumber> SharedMemory for Atomic<T> {
    fn cleared() -> Self {
        Atomic::new(T::ZERO)
    }
}

impl<T: AtomicNumber, const N: usize> SharedMemory for [Atomic<T>; N] {
    fn cleared() -> Self {
        std::array::from_fn(|_| Atomic::cleared())
    }
}

/// Data that a group can share: a number, a complex one, a struct with `derive(OclPrm)`, or an array of those.
/// See [an example](self).
pub trait Shared: Data {
    #[doc(hidden)]
    fn zeros() -> Self;
}

macro_rules! shared {
    ($([$($generics:tt)*] $t:ty),*) => {$(
        impl<$($generics)*> Shared for $t {
            fn zeros() -> Self {
                zeros()
            }
        }
    )*};
}
shared!([T: Derived + OclPrm] T, [] f32, [] f64);
shared!([] i8, [] i16, [] i32, [] i64, [] isize, [] u8, [] u16, [] u32, [] u64, [] usize);

fn zeros<T: OclPrm>() -> T {
    // SAFETY: any bits are a valid `OclPrm`.
    unsafe { std::mem::zeroed() }
}

impl<T: Shared, const N: usize> Shared for [T; N] {
    fn zeros() -> Self {
        [T::zeros(); N]
    }
}

impl<T> Index<Item> for Own<T> {
    type Output = T;

    fn index(&self, item: Item) -> &T {
        &self.0[item.lane]
    }
}

impl<T> IndexMut<Item> for Own<T> {
    fn index_mut(&mut self, item: Item) -> &mut T {
        &mut self.0[item.lane]
    }
}

impl<const ROWS: usize, const COLUMNS: usize> Data for Group<ROWS, COLUMNS> {
    fn device_type() -> Type {
        const { assert!(ROWS * COLUMNS > 0 && ROWS * COLUMNS <= 256, "a group has from 1 to 256 items") };
        Type::group([ROWS, COLUMNS])
    }

    fn to_constant(&self) -> Expr {
        let parts = vec![self.origin.to_constant(), self.shape.to_constant()];
        Expr { ty: Self::device_type(), kind: ExprKind::Compose(parts) }
    }
}

impl Data for Item {
    fn device_type() -> Type {
        Type::item()
    }

    fn to_constant(&self) -> Expr {
        let parts =
            vec![self.local.to_constant(), self.index.to_constant(), self.is_inside.to_constant()];
        Expr { ty: Type::item(), kind: ExprKind::Compose(parts) }
    }
}

impl<T: Data> Target for Own<T> {
    fn form() -> Form {
        Form { element: Type::Own(T::device_type().into()), ..T::form() }
    }
}

impl<T> Indexable for Own<T> {}
impl Position for Item {}

/// The sum of the items' values. Every item of the group takes part.
#[function]
pub fn sum<T: Number, const ROWS: usize, const COLUMNS: usize>(
    group: Group<ROWS, COLUMNS>,
    values: &Own<T>,
) -> T {
    let mut sums: [[T; COLUMNS]; ROWS] = group.shared();
    group.each(|item| sums[item.local[0]][item.local[1]] = values[item]);
    let mut left = ROWS * COLUMNS;
    while left > 1 {
        let half = left.div_ceil(2);
        group.each(|item| {
            let [row, column] = item.local;
            let other = row * COLUMNS + column + half;
            // With the `min`, the indices need no check.
            if other < left.min(ROWS * COLUMNS) {
                sums[row][column] += sums[other / COLUMNS][other % COLUMNS];
            }
        });
        left = half;
    }
    sums[0][0]
}

/// Adds to each item's value those of the items before it, in row-major order.
#[function]
pub fn cumsum<T: Number, const ROWS: usize, const COLUMNS: usize>(
    group: Group<ROWS, COLUMNS>,
    values: &mut Own<T>,
) {
    let mut sums: [[T; COLUMNS]; ROWS] = group.shared();
    let mut reach = 1;
    while reach < ROWS * COLUMNS {
        group.each(|item| sums[item.local[0]][item.local[1]] = values[item]);
        group.each(|item| {
            let lane = item.local[0] * COLUMNS + item.local[1];
            if lane >= reach {
                values[item] += sums[(lane - reach) / COLUMNS][(lane - reach) % COLUMNS];
            }
        });
        reach *= 2;
    }
}
