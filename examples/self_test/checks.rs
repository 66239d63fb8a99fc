//! The checks. Each compares a device's results with the host's.

use std::fmt::Debug;
use std::sync::mpsc;
use std::thread;

use futures::executor::block_on;
use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
use ocl::memory::{PinnedVec, Pool, Staging, set_staging};
use ocl::svm::SvmVec;
use ocl::{Buffer, Event, Image, Kernel, Program, Queue, Result, core};

use super::algorithms::{self, at_each_size};

type Check = fn(&Queue) -> Result<()>;

/// The simplest come first, since their faults explain the later ones.
pub const CHECKS: &[(&str, Check)] = &[
    ("transfers: write and read", write_and_read),
    ("transfers: fill and copy", fill_and_copy),
    ("transfers: a box", read_a_box),
    ("transfers: a mapping", mapping),
    ("transfers: pinned, staged and pooled memory", special_memory),
    ("transfers: shared virtual memory", shared_memory),
    ("events: a user event", user_event),
    ("events: polling", polling),
    ("events: two queues", two_queues),
    ("events: a callback", callback),
    ("futures: owned transfers", owned_transfers),
    ("futures: a command that ends late", late_command),
    ("images: write, fill and read", image_transfers),
    ("images: in a kernel", image_kernel),
    ("kernels: a launch", launch),
    ("kernels: a binary", binary),
    ("algorithms: an expression", |queue| at_each_size(queue, algorithms::expression)),
    ("algorithms: sum and dot", |queue| at_each_size(queue, algorithms::sums)),
    ("algorithms: min and max", |queue| at_each_size(queue, algorithms::extremes)),
    ("algorithms: scans", |queue| at_each_size(queue, algorithms::scans)),
    ("algorithms: exact sums and scans", |queue| at_each_size(queue, algorithms::exact_sums)),
    ("algorithms: compact", |queue| at_each_size(queue, algorithms::compact)),
    ("algorithms: sort", |queue| at_each_size(queue, algorithms::sort)),
    ("algorithms: sort_by_key", |queue| at_each_size(queue, algorithms::sort_by_key)),
    ("algorithms: uniform and normal", |queue| at_each_size(queue, algorithms::random)),
    ("algorithms: gather and histogram", |queue| at_each_size(queue, algorithms::by_index)),
    ("algorithms: an index out of range", |queue| at_each_size(queue, algorithms::failure)),
    ("algorithms: scatter", |queue| at_each_size(queue, algorithms::scatter)),
    ("algorithms: scatter_add and searchsorted", |queue| {
        at_each_size(queue, algorithms::by_position)
    }),
    ("algorithms: unique and sum_by_key", |queue| at_each_size(queue, algorithms::by_key)),
    ("arrays: a view, summed along an axis", |queue| at_each_size(queue, algorithms::axis_sum)),
    ("arrays: sums and running sums along rows", |queue| {
        at_each_size(queue, algorithms::along_rows)
    }),
    ("arrays: argmin and argmax", |queue| at_each_size(queue, algorithms::places_of_extremes)),
    ("arrays: matmul", |queue| at_each_size(queue, algorithms::matmul)),
];

/// Enough for several work-groups, and a multiple of none of their sizes.
pub const LEN: usize = 100_003;

pub fn words(len: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..len).map(|_| random.u32(..)).collect()
}

/// Some words, on the host and on the device.
fn sample(queue: &Queue) -> Result<(Vec<u32>, Buffer<u32>)> {
    let host = words(LEN);
    let buffer = Buffer::from_slice(queue, &host)?;
    Ok((host, buffer))
}

pub fn same<T: PartialEq + Debug>(got: &[T], expected: &[T]) -> Result<()> {
    let Some(at) = (0..got.len().max(expected.len())).find(|&i| got.get(i) != expected.get(i))
    else {
        return Ok(());
    };
    let show = |values: &[T]| values.get(at).map_or("absent".into(), |value| format!("{value:?}"));
    Err(format!("element {at} is {}, but the host has {}", show(got), show(expected)).into())
}

pub fn ensure(holds: bool, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(problem.into()) }
}

fn write_and_read(queue: &Queue) -> Result<()> {
    let (mut host, buffer) = sample(queue)?;
    buffer.write(&[1, 2, 3][..]).offset(77).enq()?;
    host[77..80].copy_from_slice(&[1, 2, 3]);
    same(&buffer.to_vec()?, &host)
}

fn fill_and_copy(queue: &Queue) -> Result<()> {
    let ((mut host, to), (_, from)) = (sample(queue)?, sample(queue)?);
    from.cmd().fill(7, Some(1000)).enq()?;
    from.cmd().copy(&to, Some(5), Some(1000)).enq()?;
    host[5..1005].fill(7);
    same(&to.to_vec()?, &host)
}

fn read_a_box(queue: &Queue) -> Result<()> {
    let ((host, buffer), mut corner) = (sample(queue)?, [0; 4]);
    // Rows have 100 elements, which is 400 bytes.
    buffer.read(&mut corner[..]).rect([2, 1, 0], [0; 3], [2, 2, 1], 400, 0, 0, 0).enq()?;
    same(&corner, &[102, 103, 202, 203].map(|at| host[at]))
}

fn mapping(queue: &Queue) -> Result<()> {
    let (mut host, buffer) = sample(queue)?;
    // SAFETY: nothing else uses the buffer meanwhile.
    unsafe { buffer.map().enq()? }.reverse();
    host.reverse();
    same(&buffer.to_vec()?, &host)
}

fn special_memory(queue: &Queue) -> Result<()> {
    // A context of its own, so that the other checks are not staged.
    let queue = Queue::builder().device(queue.device()).build()?;
    set_staging(&queue, Staging::Always)?;
    let host = words(2 << 20);
    let buffer = Pool::new(&queue)?.buffer::<u32>(host.len())?;
    buffer.write(&PinnedVec::from_slice(&queue, &host)?).enq()?;
    same(&buffer.to_vec()?, &host)
}

fn shared_memory(queue: &Queue) -> Result<()> {
    let mut host = words(LEN);
    let mut shared = SvmVec::from_slice(queue, &host)?;
    shared.fill(7).len(10).enq()?;
    host[..10].fill(7);
    same(&shared.to_vec()?, &host)
}

fn user_event(queue: &Queue) -> Result<()> {
    let ((_, buffer), gate) = (sample(queue)?, Event::user(queue)?);
    let filled = buffer.cmd().fill(7, None).ewait(&gate).enq_async()?;
    let early = filled.is_complete();
    gate.set_complete()?;
    filled.wait_for()?;
    ensure(!early?, "a command ended before the event that it waits for")?;
    same(&buffer.to_vec()?, &vec![7; LEN])
}

fn polling(queue: &Queue) -> Result<()> {
    let ((_, buffer), mut filled) = (sample(queue)?, Event::empty());
    buffer.cmd().fill(7, None).enew(&mut filled).enq()?;
    while !filled.is_complete()? {
        thread::yield_now();
    }
    same(&buffer.to_vec()?, &vec![7; LEN])
}

fn two_queues(queue: &Queue) -> Result<()> {
    let other = Queue::new(&queue.context(), queue.device(), None)?;
    let ((mut host, buffer), mut filled) = (sample(queue)?, Event::empty());
    buffer.cmd().queue(&other).fill(7, None).enew(&mut filled).enq()?;
    buffer.cmd().fill(8, Some(1)).ewait(&filled).enq()?;
    queue.finish()?;
    host.fill(7);
    host[0] = 8;
    same(&buffer.to_vec()?, &host)
}

fn callback(queue: &Queue) -> Result<()> {
    let ((_, buffer), (sender, outcome)) = (sample(queue)?, mpsc::channel());
    let filled = buffer.cmd().fill(7, None).enq_async()?;
    filled.on_complete(move |outcome| drop(sender.send(outcome)))?;
    outcome.recv().map_err(|_| "the closure was dropped without being called")??;
    same(&buffer.to_vec()?, &vec![7; LEN])
}

fn owned_transfers(queue: &Queue) -> Result<()> {
    let (host, buffer) = (words(LEN), Buffer::from_slice(queue, &vec![0; LEN])?);
    block_on(async {
        let mut storage = buffer.write_owned(host.clone()).enq()?.await?;
        storage.fill(0);
        same(&buffer.read_owned(storage).enq()?.await?, &host)
    })
}

/// A short wait only polls. This one is long enough for the task to sleep and be woken.
fn late_command(queue: &Queue) -> Result<()> {
    let ((host, buffer), gate) = (sample(queue)?, Event::user(queue)?);
    let read = buffer.read_owned(vec![0; LEN]).ewait(&gate).enq()?;
    let opener = thread::spawn(move || {
        thread::sleep(std::time::Duration::from_millis(50));
        gate.set_complete()
    });
    let got = block_on(read)?;
    opener.join().expect("the thread doesn't panic")?;
    same(&got, &host)
}

const WIDTH: usize = 33;
const HEIGHT: usize = 17;

/// An image whose pixels are one word each, in a format that every device with images has.
fn image(queue: &Queue) -> Result<(Vec<u32>, Image<u32>)> {
    if !queue.device().image_support()? {
        return Err(core::Error::Unsupported("the device has no images".to_owned()).into());
    }
    let image = Image::builder()
        .queue(queue.clone())
        .channel_order(ImageChannelOrder::Rgba)
        .channel_data_type(ImageChannelDataType::UnsignedInt8)
        .dims((WIDTH, HEIGHT))
        .build()?;
    let host = words(WIDTH * HEIGHT);
    image.write(&host).enq()?;
    Ok((host, image))
}

fn image_transfers(queue: &Queue) -> Result<()> {
    let (mut host, image) = image(queue)?;
    image.cmd().fill(0x0102_0304).origin([0, HEIGHT - 1, 0]).enq()?;
    host[WIDTH * (HEIGHT - 1)..].fill(0x0102_0304);
    same(&image.to_vec()?, &host)
}

fn image_kernel(queue: &Queue) -> Result<()> {
    const SOURCE: &str = "
        constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
        kernel void invert(read_only image2d_t from, write_only image2d_t to) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imageui(to, at, 255 - read_imageui(from, exact, at));
        }";
    let ((host, from), (_, to)) = (image(queue)?, image(queue)?);
    let program = Program::builder().src(SOURCE).build(&queue.context())?;
    let kernel = Kernel::builder().program(&program).name("invert").arg(&from).arg(&to).build()?;
    // SAFETY: each work-item writes its own pixel.
    unsafe { kernel.cmd().queue(queue).global_work_size((WIDTH, HEIGHT)).enq()? };
    same(&to.to_vec()?, &host.iter().map(|pixel| !pixel).collect::<Vec<_>>())
}

fn adder(queue: &Queue) -> Result<Program> {
    let source = "kernel void add(global uint* b, uint n) { b[get_global_id(0)] += n * FACTOR; }";
    Program::builder().define("FACTOR", 3).src(source).build(&queue.context())
}

fn check_adder(queue: &Queue, program: &Program) -> Result<()> {
    let (host, buffer) = sample(queue)?;
    let kernel = Kernel::builder().program(program).name("add").arg(&buffer).arg(5u32).build()?;
    block_on(async {
        // SAFETY: the buffer has an element for each work-item.
        unsafe { kernel.cmd().queue(queue).global_work_size(LEN).enq_async()? }.await
    })?;
    same(&buffer.to_vec()?, &host.iter().map(|x| x.wrapping_add(15)).collect::<Vec<_>>())
}

fn launch(queue: &Queue) -> Result<()> {
    check_adder(queue, &adder(queue)?)
}

/// The program cache rests on this.
fn binary(queue: &Queue) -> Result<()> {
    let binaries = adder(queue)?.binaries()?;
    let binaries: Vec<&[u8]> = binaries.iter().map(|binary| &binary[..]).collect();
    check_adder(queue, &Program::builder().binaries(&binaries).build(&queue.context())?)
}
