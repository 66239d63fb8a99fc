//! A stable sort of a few keys on a GPU, where comparing all pairs is quicker than several launches.

use crate::internal::MapToVec;
use ocl_core::Mem;

use super::{DIGITS_CL, Sort};
use crate::error::Result;
use crate::exec::{Arg, Launcher, Path, ProgramKey, Template, Variant, cl_file};

static GPU: Template =
    Template::new(Path::Gpu, &cl_file!("rank.cl", DIGITS_CL), &["rank_keys", "copy_keys"]);

/// The pairs that a compute unit compares in less time than the radix sort's launches take.
const PAIRS_PER_UNIT: usize = 1 << 19;
/// The keys that a work-group places.
const OWN: usize = 16;
/// The keys of a tile for each work-item.
const ITEMS: usize = 8;

/// Sorts, unless it returns `false` because the radix sort would be better.
#[inline]
pub(super) fn sort(launcher: &mut Launcher, sort: &Sort) -> Result<bool> {
    let len = sort.len();
    if len.saturating_mul(len) / PAIRS_PER_UNIT > launcher.compute_units() {
        return Ok(false);
    }
    let key = |Variant { group, .. }| {
        sort.define(ProgramKey::new(&GPU, group).define("ITEMS", ITEMS).define("OWN", OWN))
    };
    let Some(program) = launcher.gpu_program(&key)? else { return Ok(false) };
    let launch = |launcher: &mut Launcher, name, per_group, to: &[&Mem], from: &[&Mem]| {
        let mut args = vec![Arg::uint(len)];
        args.extend(to.iter().zip(from).flat_map(|(to, from)| [Arg::Mem(to), Arg::Mem(from)]));
        // SAFETY: both kernels read below `len`, and check each store against that.
        unsafe { launcher.launch(&program, name, len.div_ceil(per_group), &[&args]) }
    };
    let [inputs, outputs] = [sort.inputs, sort.outputs].map(|all| all.map_to_vec(|one| one.mem));
    // Every group reads all the keys, so none may write where they are.
    if sort.overlaps()? {
        let spares = sort.spares(launcher)?;
        let spares = Vec::from_iter(&spares);
        launch(launcher, "rank_keys", OWN, &spares, &inputs)?;
        launch(launcher, "copy_keys", program.group, &outputs, &spares)?;
    } else {
        launch(launcher, "rank_keys", OWN, &outputs, &inputs)?;
    }
    Ok(true)
}
