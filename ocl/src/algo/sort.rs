//! Radix sorts.

use ocl_core::Mem;
use ocl_core::prm::Scalar;

use super::element::unsigned;
use super::expr::{Graph, Input};
use super::job::{Arg, Job};
use super::operand::Operand;
use super::program::{File, Source, files};
use super::reduce::Combine;
use super::target::{GROUP, Path};
use super::{Number, scan};
use crate::{Buffer, Result};

/// The values of a byte.
const DIGITS: usize = 256;

/// Sorts a buffer of up to `u32::MAX` elements in ascending order, floats as by
/// [`total_cmp`](f32::total_cmp).
pub fn sort<K: Number>(keys: &Buffer<K>) -> Result<()> {
    run("sort", &[keys.into()], &[keys.into()])
}

/// As [`sort`], but leaves `keys` alone and writes to `out`.
pub fn sort_into<K: Number>(keys: &Buffer<K>, out: &Buffer<K>) -> Result<()> {
    run("sort_into", &[keys.into()], &[out.into()])
}

/// Sorts `keys` as [`sort`] does, and moves each value with its key. Equal keys keep their order.
///
/// ```
/// use ocl::{Buffer, Context, Queue, algo};
///
/// # fn main() -> ocl::Result<()> {
/// # let context = Context::builder().build()?;
/// # let queue = Queue::new(&context, context.devices()[0], None)?;
/// let keys = Buffer::from_slice(&queue, &[0.5f32, -1.0, 0.5, 0.0])?;
/// let order = Buffer::from_slice(&queue, &[0u32, 1, 2, 3])?;
/// algo::sort_by_key(&keys, &order)?;
/// assert_eq!(order.to_vec()?, [1, 3, 0, 2]);
/// # Ok(())
/// # }
/// ```
pub fn sort_by_key<K: Number, V: Number>(keys: &Buffer<K>, values: &Buffer<V>) -> Result<()> {
    let both = [keys.into(), values.into()];
    run("sort_by_key", &both, &both)
}

/// As [`sort_by_key`], but leaves the inputs alone and writes to `keys_out` and `values_out`.
pub fn sort_by_key_into<K: Number, V: Number>(
    keys: &Buffer<K>,
    values: &Buffer<V>,
    keys_out: &Buffer<K>,
    values_out: &Buffer<V>,
) -> Result<()> {
    run("sort_by_key_into", &[keys.into(), values.into()], &[keys_out.into(), values_out.into()])
}

/// Each slice has the keys, then any values.
fn run(call: &'static str, inputs: &[Operand], outputs: &[Operand]) -> Result<()> {
    let mut job = Job::over(call, outputs, inputs)?;
    let keys = inputs[0];
    job.check_len(keys.len, u32::MAX.into())?;
    for (input, out) in inputs.iter().zip(outputs) {
        keys.check_same_len(call, input)?;
        keys.check_same_len(call, out)?;
        out.check_readable(call)?;
    }
    // Only the first pass reads the inputs, and it writes elsewhere, so they may overlap anything.
    if let [keys_out, values_out] = outputs {
        keys_out.check_disjoint(call, values_out)?;
    }

    let spares = inputs.iter().map(|input| job.scratch(input.size_bytes()));
    let sort = Sort { inputs, outputs, spares: spares.collect::<Result<_>>()? };
    // A status word of the look-back has 30 bits for a position.
    if job.target.path == Path::Nvidia && keys.len < 1 << 30 {
        sort.by_looking_back(&mut job)?;
    } else {
        sort.by_counting(&mut job)?;
    }
    if sort.passes() % 2 == 1 {
        for (spare, out) in sort.spares.iter().zip(outputs) {
            job.copy(spare, out.mem, out.size_bytes())?;
        }
    }
    job.finish()
}

/// The buffers of a sort, all of one length. Passes write to the spares and the outputs in turn.
struct Sort<'a> {
    inputs: &'a [Operand<'a>],
    outputs: &'a [Operand<'a>],
    spares: Vec<Mem>,
}

impl Sort<'_> {
    fn passes(&self) -> usize {
        self.inputs[0].ty.size_bytes()
    }

    /// The size of sort.cl's `WORD`.
    fn word_bytes(&self) -> usize {
        self.inputs.iter().map(|input| input.ty.size_bytes()).fold(4, usize::max)
    }

    /// Where a pass writes the keys and where it reads them, then the same for any values.
    fn route(&self, pass: usize) -> Vec<Arg<'_>> {
        let buffers = self.inputs.iter().zip(self.outputs).zip(&self.spares);
        let pairs = buffers.flat_map(|((input, out), spare)| match pass {
            0 => [spare, input.mem],
            _ if pass % 2 == 1 => [out.mem, spare],
            _ => [spare, out.mem],
        });
        pairs.map(Arg::Mem).collect()
    }

    /// Keys and values are moved as bits, so a device needs no doubles to sort them.
    fn source(&self, files: &'static [File], group: usize, chunk: usize) -> Source {
        let key = self.inputs[0].ty;
        let (ordered, last) = match key {
            Scalar::Float | Scalar::Double => ("FLOAT_ORDER", "~SIGN"),
            Scalar::Char | Scalar::Short | Scalar::Int | Scalar::Long => ("SIGNED_ORDER", "~SIGN"),
            _ => ("UNSIGNED_ORDER", "-1"),
        };
        let mut source = Source::new(files, group);
        source
            .define("KEY", unsigned(key.size_bytes()))
            .define("WORD", unsigned(self.word_bytes()))
            .define("ORDERED", ordered)
            .define("LAST_KEY", format_args!("(KEY){last}"))
            .define("CHUNK", chunk)
            .define("ITEMS", chunk / group);
        if let Some(values) = self.inputs.get(1) {
            source.define("VAL", unsigned(values.ty.size_bytes()));
        }
        source
    }

    /// Each pass counts every chunk's digits, scans the counts, and moves the keys.
    fn by_counting(&self, job: &mut Job) -> Result<()> {
        let (source, chunk) = if job.target.path == Path::Cpu {
            let chunk = 1 << 15;
            (self.source(files![sort, sort_cpu], 1, chunk), chunk)
        } else {
            let chunk = (16 << 10) / self.word_bytes();
            let mut source = self.source(files![ops, group, sort, sort_gpu], GROUP, chunk);
            Combine::Add.define(Scalar::Uint, source.define("T", "uint"));
            (source, chunk)
        };
        let (program, len) = (job.program(&source)?, self.inputs[0].len);
        let groups = len.div_ceil(chunk);
        let mem = job.scratch(groups * DIGITS * 4)?;
        let table = Operand { mem: &mem, queue: None, len: groups * DIGITS, ty: Scalar::Uint };
        let counts = Input::new(job.call, Graph::buffer(table), None)?;

        for pass in 0..self.passes() {
            let route = self.route(pass);
            let args = [Arg::Mem(&mem), Arg::uint(pass * 8), Arg::ulong(len)];
            // SAFETY: it reads keys below `len`, and writes `DIGITS` counts for each group.
            unsafe { job.launch(&program, "count_digits", groups, &[&args, &route[1..2]]) }?;
            scan::exclusive(job, &counts, table)?;
            // SAFETY: it reads as much, and checks each store against `len`.
            unsafe { job.launch(&program, "move_keys", groups, &[&args, &route]) }?;
        }
        Ok(())
    }

    /// One launch counts all digits, and each pass is one more.
    fn by_looking_back(&self, job: &mut Job) -> Result<()> {
        // As much as local memory and registers hold: longer runs of each digit write faster.
        let tile_bytes = if self.inputs.len() == 1 { 36 << 10 } else { 32 << 10 };
        let chunk = tile_bytes / self.word_bytes();
        let program = job.program(&self.source(files![warp, sort, sort_nvidia], GROUP, chunk))?;
        let len = self.inputs[0].len;
        let tiles = len.div_ceil(chunk);
        let tables = job.scratch(2 * tiles * DIGITS * 4)?;
        let passes = job.zeroed(self.passes() * (DIGITS + 1))?;
        let args = [Arg::Mem(&passes), Arg::Mem(&tables), Arg::uint(len)];

        let groups = tiles.min(4 * job.target.compute_units);
        let keys = [Arg::Mem(self.inputs[0].mem)];
        // SAFETY: it reads keys below `len`, and clears the first table.
        unsafe { job.launch(&program, "count_all_digits", groups, &[&args, &keys]) }?;
        for pass in 0..self.passes() {
            let args = [&args[..], &[Arg::uint(pass)], &self.route(pass)];
            // SAFETY: the tickets and this pass's table start as zeros and are this job's alone.
            // A group waits only for statuses that running groups publish whatever the keys are,
            // ranks the keys that it counted, and checks each store against `len`.
            unsafe { job.launch(&program, "sweep", tiles, &args) }?;
        }
        Ok(())
    }
}
