//! The builders and futures, on platforms that act like drivers that no test here can reach.

use futures::executor::block_on;
use futures::{StreamExt, future};
use mock_driver::{Platform, cl, profiles};
use ocl::builders::ImageBuilder;
use ocl::enums::{ImageChannelDataType, ImageChannelOrder};
use ocl::svm::SvmVec;
use ocl::{
    Buffer, Context, Device, Event, EventList, Image, Kernel, MemFlags, Program, Queue, Result,
    Sampler, core,
};

use crate::common::assert_err;
use crate::harness::Machine;
use crate::rig::{self, ALL_DEVICES, Rig};

const SOURCE: &str = "kernel void blend(
    global int* data, local int* scratch, read_only image2d_t image, sampler_t how, int amount
) {}";

/// Apple's framework is the library too, and so has no entry point beyond OpenCL 1.2.
pub fn apple() -> Machine {
    let newer =
        core::__private::audit::CORE_FUNCTIONS.iter().filter(|row| row.1 > (1, 2)).map(|row| row.0);
    Machine::new([profiles::apple()]).without_symbols(&Vec::from_iter(newer))
}

pub fn machine(profile: fn() -> Platform) -> Machine {
    Machine::new([profile()])
}

/// A machine for each profile.
pub fn all() -> [Machine; 5] {
    use profiles::{intel_gpu, phone, rocm, strict};
    [apple(), machine(rocm), machine(intel_gpu), machine(phone), machine(strict)]
}

type Job = fn(&Queue) -> Result<()>;

const JOBS: &[(&str, Job)] = &[
    ("buffers", buffers),
    ("images", images),
    ("kernels", kernels),
    ("futures", futures),
    ("optional features", optional_features),
];

#[test]
fn builders_and_futures_work_on_every_device_of_every_profile() {
    for machine in all() {
        machine.run(|_| {
            let context = Context::builder().build()?;
            for device in context.devices() {
                let queue = Queue::builder().context(&context).device(device).build()?;
                for (name, job) in JOBS {
                    // It is shown only if the job fails or hangs.
                    println!("{name} on {}", device.name()?);
                    job(&queue)?;
                }
            }
            Ok(())
        });
    }
}

fn buffers(queue: &Queue) -> Result<()> {
    let hidden = Buffer::<i32>::builder().queue(queue.clone()).len(64);
    let hidden =
        hidden.flags(MemFlags::READ_ONLY | MemFlags::HOST_NO_ACCESS).fill_val(7).build()?;
    let buffer = Buffer::from_slice(queue, &[1, 2, 3, 4, 5, 6])?;
    hidden.create_sub_buffer(None, 32, 1)?.copy(&buffer, Some(5), None).enq()?;
    buffer.cmd().fill(0, Some(1)).enq()?;
    buffer.write(&[8, 9]).rect([1, 0, 0], [0; 3], [1, 2, 1], 12, 0, 0, 0).enq()?;
    // SAFETY: nothing else uses the buffer meanwhile.
    unsafe { buffer.map().enq() }?.swap(2, 3);
    assert_eq!(buffer.to_vec()?, [0, 8, 4, 3, 9, 7]);
    Ok(())
}

/// A format that every device with images has.
pub fn rgba<'a>(queue: &Queue) -> ImageBuilder<'a, u32> {
    let builder = Image::builder().queue(queue.clone()).channel_order(ImageChannelOrder::Rgba);
    builder.channel_data_type(ImageChannelDataType::UnsignedInt8)
}

fn images(queue: &Queue) -> Result<()> {
    let image = rgba(queue).dims((2, 2)).copy_host_slice(&[1, 2, 3, 4]).build()?;
    image.cmd().fill(5).origin((1, 1)).enq()?;
    image.cmd().fill_color([6u32; 4]).region((1, 1)).enq()?;
    assert_eq!(image.to_vec()?, [0x0606_0606, 2, 3, 5]);

    let hidden = MemFlags::READ_ONLY | MemFlags::HOST_NO_ACCESS;
    let layers = rgba(queue).dims(2).array_size(2).flags(hidden).build()?;
    let buffer =
        Buffer::<u32>::builder().queue(queue.clone()).flags(MemFlags::READ_ONLY).len(4).build()?;
    let view = rgba(queue).dims(4).buffer_sync(buffer.as_core().clone()).build()?;
    layers.cmd().fill(7).enq()?;
    layers.cmd().copy_to_buffer(&buffer, 0).enq()?;
    assert_eq!(view.to_vec()?, [7; 4]);
    Ok(())
}

/// Launches the kernel of [`SOURCE`] in groups of this size.
fn launch(queue: &Queue, program: &Program, group: usize) -> Result<Event> {
    let kernel = Kernel::builder()
        .program(program)
        .name("blend")
        .queue(queue.clone())
        .global_work_size(256)
        .local_work_size(group)
        .arg(Buffer::from_slice(queue, &[0; 256])?)
        .arg_local::<i32>(group)
        .arg(rgba(queue).dims((2, 2)).build()?)
        .arg_sampler(&Sampler::with_defaults(&queue.context())?)
        .arg_named("step", 1)
        .build()?;
    kernel.set_arg("step", 2)?;
    // SAFETY: the mock runs no kernel code.
    unsafe { kernel.cmd().enq_async() }
}

fn kernels(queue: &Queue) -> Result<()> {
    let program = Program::builder().src(SOURCE).build(&queue.context())?;
    launch(queue, &program, 64)?.wait()?;
    // Of a binary, a driver may give no argument info, or make some up.
    let binaries = program.binaries()?;
    let binaries = Vec::from_iter(binaries.iter().map(Vec::as_slice));
    launch(queue, &Program::builder().binaries(&binaries).build(&queue.context())?, 64)?.wait()
}

fn futures(queue: &Queue) -> Result<()> {
    let other = Queue::builder().context(&queue.context()).device(queue.device()).build()?;
    let buffer = Buffer::from_slice(queue, &[0; 4])?;
    block_on(async {
        let mut written = Event::empty();
        let write = buffer.write_owned(vec![1, 2, 3, 4]).enew(&mut written).enq()?;
        let read = buffer.read_owned(vec![0; 4]).queue(&other).ewait(&written).enq()?;
        assert_eq!(
            future::try_join(read.into_future(), write.into_future()).await?.0,
            [1, 2, 3, 4]
        );

        // Nothing has flushed these.
        let mut fills = EventList::new();
        buffer.cmd().fill(5, Some(1)).enew(&mut fills).enq()?;
        buffer.cmd().fill(6, Some(1)).offset(3).queue(&other).enew(&mut fills).enq()?;
        assert_eq!(
            fills.completions().filter(|ended| future::ready(ended.1.is_ok())).count().await,
            2
        );
        // SAFETY: nothing else uses the buffer meanwhile.
        assert_eq!(*unsafe { buffer.map().enq_async() }?.await?, [5, 2, 3, 6]);
        Ok(())
    })
}

/// Each works, or is refused by name.
fn optional_features(queue: &Queue) -> Result<()> {
    match SvmVec::from_slice(queue, &[1, 2]) {
        Ok(shared) => assert_eq!(shared.to_vec()?, [1, 2]),
        refused => assert_err(refused, &["SVM"]),
    }
    let (context, device) = (queue.context(), queue.device());
    let from_il = Program::builder().il(SOURCE.as_bytes()).build(&context);
    match from_il {
        Ok(program) => launch(queue, &program, 64)?.wait()?,
        refused => assert_err(refused, &["SPIR-V"]),
    }
    match core::create_pipe::<_, i32>(&context, MemFlags::READ_WRITE, 8) {
        Ok(pipe) => assert_eq!(pipe.pipe_max_packets()?, 8),
        refused => assert_err(refused, &["pipes"]),
    }
    match Queue::builder().context(&context).device(device).out_of_order().build() {
        Ok(unordered) => unordered.enqueue_marker(None::<()>)?.wait()?,
        refused => assert_err(refused, &["OUT_OF_ORDER"]),
    }
    Ok(())
}

#[test]
fn a_phone_has_no_64_bit_integers_and_small_groups() {
    machine(profiles::phone).run(|_| {
        let queue = Queue::builder().build()?;
        let build = |source| Program::builder().src(source).build(&queue.context());
        assert_eq!(Device::best()?.profile()?, "EMBEDDED_PROFILE");
        assert_err(build("kernel void k(ulong2 pair) {}"), &["cles_khr_int64"]);
        build("kernel void belong(int a) {} // long\n/* ulong */")?;
        assert_err(launch(&queue, &build(SOURCE)?, 128), &["128", "64"]);
        Ok(())
    });
}

#[test]
fn made_up_argument_info_counts_as_none() {
    machine(profiles::intel_gpu).run(|_| {
        let rig = Rig::new()?;
        assert_eq!(rig.kernel()?.params()?.unwrap()[0].type_name, "int*");
        // The first has made-up types, and the second only a qualifier of 0.
        for source in [rig::SOURCE, "kernel void add(sampler_t how) {}"] {
            let program = core::create_program_with_il(&rig.context, source.as_bytes())?;
            core::build_program(&program, ALL_DEVICES, &c"".into(), None, None)?;
            assert_eq!(core::create_kernel(&program, "add")?.params()?, None);
        }
        Ok(())
    });
}

#[test]
fn an_empty_svm_set_frees_the_old_one_unless_the_driver_keeps_it() {
    for (profile, kept) in [(profiles::intel_gpu as fn() -> _, false), (profiles::rocm, true)] {
        machine(profile).run(|mock| {
            let rig = Rig::new()?;
            let (kernel, has_svm) =
                (rig.kernel()?, || mock.unreleased().contains_key("SVM allocation"));
            let svm = core::svm_alloc::<_, i32>(&rig.context, MemFlags::READ_WRITE, 4)?;
            core::set_kernel_exec_info_svm_ptrs(&kernel, &[svm])?;
            assert!(has_svm());
            core::set_kernel_exec_info_svm_ptrs::<i32>(&kernel, &[])?;
            assert_eq!(has_svm(), kept);
            mock.fail_once("clSetKernelExecInfo", cl::OUT_OF_RESOURCES);
            assert_err(core::set_kernel_exec_info_svm_ptrs::<i32>(&kernel, &[]), &["RESOURCES"]);
            Ok(())
        });
    }
}

#[test]
fn rocm_clones_kernels_for_devices_that_say_2_0_or_1_2() {
    for device in ["gfx1030", "gfx803"] {
        machine(profiles::rocm).env("OCL_DEVICE", device).run(|mock| {
            Rig::new()?.kernel()?.try_clone()?;
            assert_eq!(mock.count("clCloneKernel"), 1);
            Ok(())
        });
    }
}
