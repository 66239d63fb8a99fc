//! Launching a kernel that is written in Rust.
//!
//! Its function stays inside the views and the copies that it is given: `lang` sees to that. Here it
//! is made sure that those lie inside the buffers, and that no two items write one element.

mod argument;
mod bound;
mod entry;
mod plan;

use std::sync::Arc;

pub use argument::{Argument, Elements, Values};
use entry::EntryKey;
use plan::Plan;

use crate::error::{Result, ensure};
use crate::exec::{Arg, Launcher, Path, ProgramKey};
use crate::lang::describe::Callee;
use crate::lang::translation::Translation;

/// The most memory that the variables of a work-group's items may take together.
const GROUP_PRIVATE_BYTES: usize = 512 << 10;
/// A GPU is slow to start a work-item, and to answer a lone load. So one runs several items of a light kernel,
/// if there are so many for each compute unit that it stays full.
const BATCH: usize = 4;
const BATCHED_UNIT_ITEMS: usize = BATCH * 2048;

/// There is an argument for each parameter but `#[index]`.
#[track_caller]
pub fn launch(call: &'static str, callee: Callee, arguments: &[Argument]) -> Result<()> {
    launch_within(usize::MAX, call, callee, arguments)
}

/// As [`launch`], in work-groups of up to `widest` items. Intel's CPU compiler runs the items of a group as the
/// lanes of a vector, which makes long loops that scatter or diverge five times slower than in groups of 1.
#[track_caller]
pub(super) fn launch_within(
    widest: usize,
    call: &'static str,
    callee: Callee,
    arguments: &[Argument],
) -> Result<()> {
    let kernel = Translation::of(call, callee)?;
    ensure!(kernel.is_kernel(), call, "`{}` is not a kernel", kernel.name);
    let plan = Plan::new(call, kernel, arguments)?;
    let (buffers, written) = plan.buffers();
    let (outputs, inputs) = buffers.split_at(written);
    Launcher::run(call, outputs, inputs, |launcher| {
        kernel.needs.check(launcher)?;
        let is_disjoint = plan.check_overlaps(call)?;
        plan.check_size(call, launcher.capabilities().max_parameter_bytes)?;
        launcher.check_len(plan.len(), u64::MAX)?;
        if plan.len() == 0 {
            return Ok(());
        }
        plan.overwritten().for_each(|output| launcher.overwrites(output));
        launcher.bind();
        let is_batched = is_disjoint
            && kernel.needs.is_light
            && kernel.group_size().is_none()
            && plan.len() >= BATCHED_UNIT_ITEMS * launcher.compute_units();
        run(launcher, kernel, &plan, widest, is_batched)
    })
}

fn run(
    launcher: &mut Launcher,
    kernel: &'static Translation,
    plan: &Plan,
    widest: usize,
    is_batched: bool,
) -> Result<()> {
    let batch = |path| if is_batched && path != Path::Cpu { BATCH } else { 1 };
    let checks_loops = kernel.needs.has_loops && launcher.capabilities().cuts_loops_short;
    let widest = (GROUP_PRIVATE_BYTES / kernel.needs.private_bytes.max(1)).clamp(1, widest);
    let items = kernel.group_size().map(|[rows, columns]| rows * columns);
    if items.is_some() {
        launcher.capabilities().check_barriers(launcher.call)?;
    }
    let program = launcher.program(&|variant| {
        let group = if variant.group <= widest { variant.group } else { 1 << widest.ilog2() };
        let group = items.map_or(group, |items| items.min(variant.group).min(widest));
        let geometry = plan.geometry(variant.path, group, batch(variant.path));
        let key = EntryKey { kernel, path: variant.path, checks_loops, geometry };
        ProgramKey::new(kernel.template(variant.path), group).with(Arc::new(key))
    })?;

    if let Some(items) = items.filter(|&items| items != program.group) {
        let (call, most) = (launcher.call, program.group);
        let problem = format!(
            "{call}: a group has {items} items, but this device runs the kernel with at most {most}"
        );
        return Err(ocl_core::Error::Unsupported(problem).into());
    }
    let has_longs = launcher.capabilities().has_longs;
    let (groups, sizes) = plan.sizes(program.path, program.group * batch(program.path), has_longs);
    let report = (kernel.can_fail() || checks_loops).then(|| Arg::Report(kernel.explanation()));
    let args = [&plan.args(has_longs), &[Arg::Bytes(&sizes)][..], report.as_slice()];
    // SAFETY: the entry was written for this plan's arguments. It gives each item only places of their
    // layouts, which lie inside the buffers, and the function is valid. That needn't end, as in any
    // safe Rust.
    unsafe { launcher.launch(&program, kernel.entry_name(), groups, &args) }
}
