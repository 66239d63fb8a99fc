//! `kernels!`: typed launches, and the check against the driver's parameters.

use std::sync::LazyLock;

use ocl::array::Array;
use ocl::builders::KernelCmd;
use ocl::enums::{
    AddressingMode, FilterMode, ImageChannelDataType, ImageChannelOrder, MemObjectType,
};
use ocl::pipe::Pipe;
use ocl::svm::SvmVec;
use ocl::typed::Local;
use ocl::{Buffer, Event, Image, Program, Queue, Sampler};

use crate::common::assert_err;

const SOURCE: &str = "
    kernel void saxpy(float a, global const float *x, global float *y) {
        y[get_global_id(0)] += a * x[get_global_id(0)];
    }
    kernel void reverse(global int *data, local int *scratch, global const int *bias) {
        size_t i = get_local_id(0);
        scratch[i] = data[i] + (bias ? *bias : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        data[i] = scratch[get_local_size(0) - 1 - i];
    }
    kernel void kernels(global uint *sizes) { sizes[get_global_id(0)] = get_local_size(0); }
    kernel void sumRows(global int *Out) { *Out += 1; }
    kernel void uniform(global int *out) { *out += 20; }
    kernel void _Fill(global int *out) { *out += 300; }
    kernel void new(global int *out) { *out += 4000; }
    kernel void move(global int *out) { *out += 50000; }
    kernel void self(global int *out) { *out += 600000; }
    #ifdef __IMAGE_SUPPORT__
    kernel void red(read_only image2d_t image, sampler_t sampler, global uint *out) {
        out[get_global_id(0)] = read_imageui(image, sampler, (int2)(get_global_id(0), 0)).x;
    }
    #endif";

static BUILT: LazyLock<(Program, Queue)> = LazyLock::new(|| {
    let queue = crate::queue().unwrap();
    (Program::builder().src(SOURCE).build(&queue.context()).unwrap(), queue)
});

ocl::kernels! {
    /// The kernels that every device has.
    struct Kernels {
        /// `y += a * x`.
        fn saxpy(a: f32, x: &Buffer<f32>, y: &mut Buffer<f32>);
        fn reverse(kernel: &Buffer<i32>, scratch: Local<i32>, bias: Option<&Buffer<i32>>,);
    }
}

#[test]
fn a_kernel_is_launched_again_with_other_arguments() -> ocl::Result<()> {
    let (program, queue) = &*BUILT;
    let mut kernels = Kernels::new(program, queue)?;
    let (x, mut y) =
        (Buffer::from_slice(queue, &[1.0, 2.0, 3.0])?, Buffer::from_slice(queue, &[0.5; 3])?);
    let mut done = Event::empty();
    // SAFETY: both buffers have an element for each work-item.
    unsafe {
        kernels.saxpy(2.0, &x, &mut y)?.global_work_size(3).enew(&mut done).enq()?;
        kernels.saxpy(10.0, &x, &mut y)?.global_work_size(2).ewait(&done).enq()?;
    }
    assert_eq!(y.to_vec()?, [12.5, 24.5, 6.5]);
    Ok(())
}

#[test]
fn each_kernel_is_a_field_that_other_modules_can_reach() -> ocl::Result<()> {
    #[deny(missing_docs)]
    pub mod elsewhere {
        //! Its kernel has a name that a getter might have had.
        ocl::kernels! {
            /// One kernel.
            pub struct Named {
                fn kernels(sizes: &ocl::Buffer<u32>);
            }
        }
    }
    let (program, queue) = &*BUILT;
    let mut named = elsewhere::Named::new(program, queue)?;
    assert_eq!(named.kernels.name()?, "kernels");
    let group = named.kernels.work_group_size(queue.device())?.min(4);
    named.kernels.set_default_local_work_size(group.into());

    let sizes = Buffer::from_slice(queue, &vec![0; 3 * group])?;
    // SAFETY: the buffer has an element for each work-item.
    unsafe { named.kernels(&sizes)?.global_work_size(sizes.len()).enq()? };
    assert_eq!(sizes.to_vec()?, vec![group as u32; 3 * group]);
    Ok(())
}

#[test]
#[deny(warnings)]
fn a_kernel_may_have_any_name_and_attributes() -> ocl::Result<()> {
    ocl::kernels! {
        struct Odd {
            fn sumRows(Out: &Buffer<i32>);
            #[inline(never)]
            fn uniform(out: &Buffer<i32>);
            fn _Fill(out: &Buffer<i32>);
            fn new(out: &Buffer<i32>);
            #[cfg(not(test))]
            fn r#move(out: &NoSuchType);
            #[cfg(test)]
            #[deprecated]
            fn r#move(out: &Buffer<i32>);
            #[link_name = "self"]
            fn itself(out: &Buffer<i32>);
            #[allow(dead_code)]
            fn kernels(sizes: &Buffer<u32>);
        }
    }
    ocl::kernels! {
        #[cfg(not(test))]
        struct Absent {
            fn new(out: &NoSuchType);
        }
    }
    let (program, queue) = &*BUILT;
    let (mut odd, out) = (Odd::new(program, queue)?, Buffer::from_slice(queue, &[0])?);
    // SAFETY: each touches one element.
    let launch = |command: KernelCmd<'_>| unsafe { command.global_work_size(1).enq() };
    launch(odd.sumRows(&out)?)?;
    launch(odd.uniform(&out)?)?;
    launch(odd._Fill(&out)?)?;
    launch(odd.new(&out)?)?;
    #[expect(deprecated)]
    launch(odd.r#move(&out)?)?;
    launch(odd.itself(&out)?)?;
    assert_eq!((out.to_vec()?, odd.new.name()?), (vec![654_321], "new".to_owned()));
    Ok(())
}

#[test]
fn an_array_is_an_argument_if_it_is_contiguous() -> ocl::Result<()> {
    ocl::kernels! {
        struct OnArrays {
            fn saxpy(a: f32, x: &Array<f32>, y: &Array<f32>);
        }
    }
    let (program, queue) = &*BUILT;
    let mut kernels = OnArrays::new(program, queue)?;
    let array = |data: [f32; 4]| Array::from_buffer(&Buffer::from_slice(queue, &data)?, [2, 2]);
    let (x, y) = (array([1.0, 2.0, 3.0, 4.0])?, array([0.5; 4])?);
    // SAFETY: both have an element for each work-item.
    unsafe { kernels.saxpy(2.0, &x, &y)?.global_work_size(4).enq()? };
    assert_eq!(y.buffer()?.to_vec()?, [2.5, 4.5, 6.5, 8.5]);
    assert_err(kernels.saxpy(2.0, &x.t(), &y).map(drop), &["contiguous"]);
    Ok(())
}

#[test]
fn local_memory_and_optional_buffers() -> ocl::Result<()> {
    let (program, queue) = &*BUILT;
    let mut kernels = Kernels::new(program, queue)?;
    let (data, bias) =
        (Buffer::from_slice(queue, &[1, 2, 3, 4])?, Buffer::from_slice(queue, &[10])?);
    for (bias, expected) in [(None, [4, 3, 2, 1]), (Some(&bias), [11, 12, 13, 14])] {
        let launch = kernels.reverse(&data, Local::new(4), bias)?;
        // SAFETY: one group of four uses four elements.
        unsafe { launch.global_work_size(4).local_work_size(4).enq()? };
        assert_eq!(data.to_vec()?, expected);
    }
    Ok(())
}

#[test]
fn images_and_samplers() -> ocl::Result<()> {
    ocl::kernels! {
        struct Sampling {
            fn red(image: &Image<u8>, sampler: &Sampler, out: &Buffer<u32>);
        }
    }
    need!(crate::common::device_id().image_support()?, "images");
    let (program, queue) = &*BUILT;
    let image = Image::<u8>::builder()
        .channel_order(ImageChannelOrder::Rgba)
        .channel_data_type(ImageChannelDataType::UnsignedInt8)
        .image_type(MemObjectType::Image2d)
        .dims((2, 1))
        .copy_host_slice(&[5, 0, 0, 0, 6, 0, 0, 0])
        .queue(queue.clone())
        .build()?;
    let sampler =
        Sampler::new(&queue.context(), false, AddressingMode::ClampToEdge, FilterMode::Nearest)?;
    let out = Buffer::from_slice(queue, &[0; 3])?;
    // SAFETY: `out` has an element for each work-item, and the sampler clamps.
    unsafe {
        Sampling::new(program, queue)?.red(&image, &sampler, &out)?.global_work_size(3).enq()?
    };
    assert_eq!(out.to_vec()?, [5, 6, 6]);
    Ok(())
}

#[test]
fn shared_virtual_memory() -> ocl::Result<()> {
    ocl::kernels! {
        struct Shared {
            fn saxpy(a: f32, x: &SvmVec<f32>, y: &Buffer<f32>);
        }
    }
    need!(
        crate::common::has(crate::common::device_id().svm_capabilities(), |svm| !svm.is_empty()),
        "SVM"
    );
    let (program, queue) = &*BUILT;
    let (x, y) = (SvmVec::from_slice(queue, &[1.0, 2.0])?, Buffer::from_slice(queue, &[1.0; 2])?);
    // SAFETY: both have an element for each work-item.
    unsafe { Shared::new(program, queue)?.saxpy(3.0, &x, &y)?.global_work_size(2).enq()? };
    assert_eq!(y.to_vec()?, [4.0, 7.0]);
    Ok(())
}

#[test]
fn pipes() -> ocl::Result<()> {
    ocl::kernels! {
        struct Piped {
            fn give(to: &Pipe<i32>, value: i32);
            fn take(from: &Pipe<i32>, out: &Buffer<i32>);
        }
    }
    need!(
        crate::common::has(crate::common::device_id().max_pipe_args(), |count| count > 0),
        "pipes"
    );
    let source = "
        kernel void give(write_only pipe int to, int value) { write_pipe(to, &value); }
        kernel void take(read_only pipe int from, global int *out) { read_pipe(from, out); }";
    let queue = crate::queue()?;
    let program =
        Program::builder().src(source).cmplr_opt("-cl-std=CL2.0").build(&queue.context())?;
    let mut kernels = Piped::new(&program, &queue)?;
    let (pipe, out) = (Pipe::new(&queue.context(), 4)?, Buffer::from_slice(&queue, &[0])?);
    // SAFETY: one work-item moves one value.
    unsafe {
        kernels.give(&pipe, 42)?.global_work_size(1).enq()?;
        kernels.take(&pipe, &out)?.global_work_size(1).enq()?;
    }
    assert_eq!(out.to_vec()?, [42]);
    Ok(())
}

#[test]
#[allow(dead_code, reason = "these declarations are never launched")]
fn a_declaration_that_differs_from_the_program_is_an_error() {
    macro_rules! refused {
        ($name:ident $parameters:tt => $($words:literal),*) => {{
            ocl::kernels! { struct Wrong { fn $name $parameters; } }
            assert_err(Wrong::new(&BUILT.0, &BUILT.1), &[stringify!($name), $($words),*]);
        }};
    }
    refused!(axpy() => "saxpy");
    refused!(saxpy(a: f32, x: &Buffer<f32>) => "has 3 parameters", "with 2");
    refused!(saxpy(a: f64, x: &Buffer<f32>, y: &Buffer<f32>) => "`float a`", "`f64`");
    refused!(saxpy(a: f32, x: &Buffer<i32>, y: &Buffer<f32>) => "`global float* x`", "`i32`");
    refused!(saxpy(a: f32, x: u64, y: &Buffer<f32>) => "parameter 1", "a value");
    refused!(saxpy(a: f32, y: &Buffer<f32>, x: &Buffer<f32>) => "declared as `y`");
    refused!(reverse(a: &Buffer<i32>, b: &Buffer<i32>, c: &Buffer<i32>) => "`local int* scratch`");
}
