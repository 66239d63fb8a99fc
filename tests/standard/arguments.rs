//! The checks on kernel arguments.

use ocl::builders::{KernelBuilder, ProgramBuilder};
use ocl::prm::{Float3, Float4};
use ocl::{Buffer, OclPrm, ProQue, Result};

use crate::common::assert_err;
use crate::pro_que;

const SOURCE: &str = "
    typedef uchar uint8_t;
    typedef uint uint32_t;
    typedef ulong uint64_t;
    typedef struct { int x, y; } Point;
    kernel void typed(global ulong* big, global float* real, int count, local float* scratch, float3 v) {
        real[0] = count + v.z;
    }
    kernel void named(global Point* points, global uint8_t* bytes, uint32_t add, uint64_t wide, Point by) {
        points[0].x = bytes[0] + add + wide + by.y;
    }";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Point {
    x: i32,
    y: i32,
}

// SAFETY: two integers, with no padding.
unsafe impl OclPrm for Point {}

fn typed(pq: &ProQue) -> KernelBuilder<'_> {
    let mut builder = pq.kernel_builder("typed");
    builder
        .arg(None::<&Buffer<u64>>)
        .arg_named("out", None::<&Buffer<f32>>)
        .arg(1)
        .arg_local::<f32>(4);
    builder
}

#[test]
fn a_wrong_argument_names_kernel_parameter_and_both_types() -> Result<()> {
    let mut own_options = ProgramBuilder::new();
    own_options.src(SOURCE).cmplr_opt("-cl-mad-enable");
    for pq in [pro_que(SOURCE, 1), ProQue::builder().prog_bldr(own_options).dims(1).build()?] {
        let kernel = typed(&pq).arg(Float3::zero()).build()?;
        let ints = pq.create_buffer::<i32>()?;
        assert_err(kernel.set_arg(0, 22u64), &["`typed`", "global ulong* big", "u64"]);
        assert_err(kernel.set_arg(1, &ints), &["`typed`", "global float* real", "buffer of `i32`"]);
        assert_err(kernel.set_arg(2, &ints), &["`typed`", "int count", "a buffer"]);
        assert_err(kernel.set_arg(2, 2f32), &["`typed`", "int count", "f32"]);
        assert_err(kernel.set_arg(2, 2i64), &["int count", "i64"]);
        assert_err(kernel.set_arg(3, &ints), &["local float* scratch"]);
        assert_err(kernel.set_arg_local::<f32>(1, 4), &["real", "local memory"]);
        assert_err(kernel.set_arg_local::<f32>(3, 1 << 28), &["scratch", "1073741824"]);
        assert_err(kernel.set_arg_local::<f32>(3, 0), &["scratch", "not 0"]);
        assert_err(kernel.set_arg(4, [0f32; 3]).and(kernel.set_arg(4, 0f32)), &["float3 v"]);
        assert_err(kernel.set_arg(5, 0), &["5 parameters"]);
        assert_err(kernel.set_arg(-1, 0), &["5 parameters"]);
        assert_err(kernel.set_arg("cuont", 0), &["`cuont`", "count"]);
    }
    Ok(())
}

#[test]
fn working_programs_get_no_false_alarm() -> Result<()> {
    let pq = pro_que(SOURCE, 4);
    let kernel = typed(&pq).arg(Float4::splat(0.5)).build()?;
    let out = pq.create_buffer::<Float4>()?;
    kernel.set_arg("big", &pq.create_buffer::<i64>()?)?;
    kernel.set_arg("real", &pq.create_buffer::<u8>()?)?;
    kernel.set_arg("out", &out)?;
    kernel.set_arg("count", 7u32)?;

    let (points, bytes) = (pq.create_buffer::<Point>()?, Buffer::from_slice(&pq, &[1u8])?);
    let by = Point { x: 0, y: 4000 };
    let named = pq
        .kernel_builder("named")
        .arg(&points)
        .arg(bytes)
        .arg(20u32)
        .arg(300u64)
        .arg(by)
        .build()?;
    // SAFETY: each touches the first element of its buffers.
    unsafe {
        kernel.cmd().global_work_size(1).enq()?;
        named.cmd().global_work_size(1).enq()?;
    }
    assert_eq!((out.to_vec()?[0][0], points.to_vec()?[0].x), (7.5, 4321));
    Ok(())
}

#[test]
fn unsigned_words_feed_narrower_unsigned_pointers() -> Result<()> {
    let source =
        "kernel void parts(global uint* words, global ushort2* pairs, global uchar* bytes) {
        words[1] = pairs[0].y + bytes[2];
    }";
    let pq = pro_que(source, 1);
    let wide = Buffer::from_slice(&pq, &[7u64])?;
    let narrower = Buffer::from_slice(&pq, &[0x0102_0304u32])?;
    let kernel = pq.kernel_builder("parts").arg(&wide).arg(&narrower).arg(&narrower).build()?;
    // SAFETY: it stays within the first element of each buffer.
    unsafe { kernel.enq() }?;
    assert_eq!(wide.to_vec()?, [(0x0102 + 0x02) << 32 | 7]);
    assert_err(kernel.set_arg(0, pq.create_buffer::<u16>()?), &["global uint* words", "u16"]);
    assert_err(kernel.set_arg(0, pq.create_buffer::<f64>()?), &["global uint* words", "f64"]);
    Ok(())
}

#[test]
fn a_missing_argument_or_kernel_is_named() {
    let pq = pro_que(SOURCE, 1);
    assert_err(typed(&pq).build(), &["`typed`", "`float3 v` is missing"]);
    assert_err(typed(&pq).arg(Float3::zero()).arg(1).build(), &["5 parameters", "6 arguments"]);
    assert_err(typed(&pq).arg_named("out", Float3::zero()).build(), &["two arguments", "`out`"]);
    assert_err(pq.kernel_builder("tpyed").build(), &["`tpyed`", "`typed`", "`named`"]);
    assert_err(ocl::Kernel::builder().name("typed").build(), &["`program`"]);
}

#[test]
fn the_checks_can_be_turned_off() -> Result<()> {
    let pq = pro_que(SOURCE, 1);
    let mut builder = typed(&pq);
    // SAFETY: the arguments have the sizes of their parameters, and it touches one element.
    unsafe {
        let (kernel, bits) = (
            builder.arg(Float3::zero()).disable_arg_type_check().build()?,
            pq.create_buffer::<u32>()?,
        );
        kernel.set_arg(1, &bits)?;
        kernel.enq()?;
        assert_eq!(bits.to_vec()?, [1f32.to_bits()]);
    }
    Ok(())
}

#[test]
fn a_kernel_keeps_its_buffers_until_they_are_replaced() -> Result<()> {
    let pq = pro_que(SOURCE, 1);
    let (kernel, buffer) = (typed(&pq).arg(Float3::zero()).build()?, pq.create_buffer::<f32>()?);
    let (destroyed, notice) = std::sync::mpsc::channel();
    ocl::core::set_mem_object_destructor_callback(&buffer, move || destroyed.send(()).unwrap())?;
    kernel.set_arg(1, buffer)?;
    // SAFETY: it touches one element.
    unsafe { kernel.enq_async() }?.wait()?;
    assert!(notice.recv_timeout(std::time::Duration::from_millis(50)).is_err());
    drop((kernel, pq));
    notice.recv_timeout(std::time::Duration::from_secs(10)).unwrap();
    Ok(())
}

#[test]
fn local_memory_must_fit_as_a_whole() -> Result<()> {
    let limit = crate::common::device_id().local_mem_size_bytes()? as usize;
    let (own, half) = (limit / 4, limit / 2);
    let source = format!(
        "kernel void share(global uchar* out, local uchar* a, local uchar* b, uint i) {{
            local uchar own[{own}];
            own[i] = 1, a[i] = 2, b[i] = 3;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[0] = own[i / 2] + a[i / 2] + b[i / 2];
        }}"
    );
    let pq = pro_que(&source, 1);
    let out = pq.create_buffer::<u8>()?;
    let mut builder = pq.kernel_builder("share");
    let kernel =
        builder.arg(&out).arg_local::<u8>(limit).arg_local::<u8>(limit).arg(0u32).build()?;
    let launch = |a: usize, b: usize| {
        kernel.set_arg_local::<u8>(1, a)?;
        kernel.set_arg_local::<u8>(2, b)?;
        // SAFETY: it touches the first element of each array.
        unsafe { kernel.enq() }
    };
    let sizes = [limit - 1, limit - 2, limit].map(|size| size.to_string());
    assert_err(launch(limit - 1, limit - 2), &["`share`", &sizes[0], &sizes[1], &sizes[2]]);
    launch(half, own / 2)?;
    assert_eq!(out.to_vec()?, [6]);
    assert_err(launch(half, half), &["`share`", "its own arrays"]);
    Ok(())
}

#[test]
fn a_kernels_own_local_arrays_must_fit() -> Result<()> {
    need!(crate::common::platform_is("pocl"), "a driver that builds such a kernel");
    let len = 2 * crate::common::device_id().local_mem_size_bytes()?;
    let source = format!(
        "kernel void greedy(global uchar* out, uint i) {{
            local uchar own[{len}];
            own[i] = 1;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[0] = own[i / 2];
        }}"
    );
    let pq = pro_que(&source, 1);
    let kernel = pq.kernel_builder("greedy").arg(pq.create_buffer::<u8>()?).arg(0u32).build()?;
    // SAFETY: it touches the first element of each array.
    assert_err(unsafe { kernel.enq() }, &["`greedy`", &len.to_string()]);
    Ok(())
}

/// A buffer like the last one takes a shortcut past the checks.
#[test]
fn each_buffer_in_a_row_is_judged_and_reaches_the_kernel() -> Result<()> {
    let (pq, other) = (pro_que(SOURCE, 1), pro_que(SOURCE, 1));
    let kernel = typed(&pq).arg(Float3::zero()).build()?;
    let (reals, foreign) =
        ([pq.create_buffer::<f32>()?, pq.create_buffer()?], other.create_buffer::<f32>()?);
    let (mut rng, mut bound) = (fastrand::Rng::with_seed(1), 0);
    kernel.set_arg(1, &reals[bound])?;
    for count in 1..200 {
        match rng.usize(..6) {
            2 => assert_err(kernel.set_arg(1, &foreign), &["different contexts"]),
            3 => {
                assert_err(kernel.set_arg(1, &reals[bound].view_as::<i32>()?), &["buffer of `i32`"])
            }
            4 => kernel
                .set_arg(1, None::<&Buffer<f32>>)
                .and_then(|()| kernel.set_arg(1, &reals[bound]))?,
            turn => {
                bound = turn % 2;
                kernel.set_arg(1, &reals[bound])?;
            }
        }
        kernel.set_arg(2, count)?;
        // SAFETY: it writes one element of `real`, and ignores `big`.
        unsafe { kernel.enq()? };
        assert_eq!(reals[bound].to_vec()?, [count as f32]);
    }
    Ok(())
}
