//! A stable sort of each row of a matrix in one launch, if a GPU's work-group can hold a row.

use std::sync::Arc;

use super::{DIGITS_CL, define_order};
use crate::array::element::unsigned;
use crate::array::expr::Operand;
use crate::error::Result;
use crate::exec::{Arg, Grid, Launcher, Path, Program, ProgramKey, Template, Variant, cl_file};
use crate::internal::Scalar;

static GPU: Template = Template::new(Path::Gpu, &cl_file!("network.cl", DIGITS_CL), &["sort_rows"]);

/// The keys that a work-item holds. Twice as many fit local memory, but take so many registers that a sort with
/// places is then no faster than NVIDIA's radix sort.
const HAND_BYTES: usize = 64;

/// The kernel for one type of key.
pub(in crate::array) struct Network {
    program: Arc<Program>,
    /// The keys of a work-group.
    tile: usize,
}

/// What to sort, and where to write the first `kept` of each row.
pub(in crate::array) struct RowSort<'a> {
    /// A contiguous matrix of 1 to `u32::MAX` elements.
    pub rows: Operand<'a>,
    pub descends: bool,
    pub kept: usize,
    pub sorted: Option<Operand<'a>>,
    pub places: Option<Operand<'a>>,
}

impl Network {
    /// For rows of `len` keys, if they suit the device. `has_places` says whether those will be wanted.
    #[inline]
    pub fn of(
        launcher: &Launcher,
        ty: Scalar,
        len: usize,
        has_places: bool,
    ) -> Result<Option<Network>> {
        let (word_bytes, on) = (ty.size_bytes().max(4), launcher.capabilities());
        let few = HAND_BYTES / word_bytes;
        let has_rival = has_places && on.variant.path == Path::Nvidia;
        let items = if has_rival || len <= few * on.variant.group { few } else { 2 * few };
        let tile = items * on.variant.group;
        if len > tile || on.needs_short_kernels {
            return Ok(None);
        }
        // Keys are moved as bits, so a device needs no doubles to sort them.
        launcher.check_type(unsigned(word_bytes))?;
        let program = launcher.gpu_program(&|Variant { group, .. }| {
            define_order(ty, ProgramKey::new(&GPU, group))
                .define("WORD", unsigned(word_bytes))
                .define("ITEMS", items)
                .define("ITEM_BITS", items.ilog2() as usize)
                .define("GROUP_BITS", group.ilog2() as usize)
        })?;
        Ok(program.map(|program| Network { program, tile }))
    }

    /// # Safety
    /// The rows are of the type and the length that it was made for, and `kept` is at most that. There is at
    /// least one output, and each is the start of a buffer with room for `kept` of each row.
    #[inline]
    pub unsafe fn sort(&self, launcher: &mut Launcher, sort: &RowSort) -> Result<()> {
        let RowSort { rows, descends, kept, sorted, places } = *sort;
        let (count, len) = (rows.shape()[0], rows.shape()[1]);
        let levels = len.next_power_of_two().ilog2() as usize;
        let groups = count.div_ceil(self.tile >> levels);
        let steps = groups as u64 * (self.tile * 4 * (levels + 1).pow(2)) as u64;
        let outputs = [sorted.or(places), places.or(sorted)].map(|out| out.expect("one is wanted"));
        let args = [
            &outputs.map(|out| Arg::Mem(out.mem))[..],
            &[sorted, places].map(|out| Arg::uint(out.is_some().into())),
            &[Arg::Mem(rows.mem), Arg::Len(rows.span().start)],
            &[count, len, kept, levels, if descends { usize::MAX } else { 0 }].map(Arg::uint),
        ];
        // SAFETY: it checks each slot against the sizes. A place that it reads at is one of its row's, since
        // the keys are read once, and padding comes last.
        unsafe { launcher.launch(&self.program, "sort_rows", Grid { groups, steps }, &args) }
    }
}
