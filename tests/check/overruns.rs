//! Kernels that write outside their memory.

use std::ffi::CString;

use ocl::core::{self, ArgVal};
use ocl::memory::Pool;
use ocl::prm::Float4;
use ocl::svm::SvmVec;
use ocl::{Buffer, MemFlags, Result, algo};

use crate::{blank, build, launch, twins};

const POKE: &str = "kernel void poke(global int* out, int at) { out[at] = 7; }";

/// Has the kernel write one element of a buffer of 1001, which `make` makes.
fn poke_around(make: impl Fn(&ocl::ProQue) -> Result<Buffer<i32>>) -> Result<()> {
    let pq = build(POKE)?;
    for (outside, inside) in [(1003, 1000), (-1, 0), (1001, 1), (-4096, 2), (1000 + 4096, 3)] {
        let words = format!("kernel `poke` wrote element {outside} of `out`, which has 1001 (");
        twins([outside, inside], &[&words], |at| {
            let out = make(&pq)?;
            launch(pq.kernel_builder("poke").arg(&out).arg(at), 1)?;
            assert_eq!(out.to_vec()?[at as usize], 7);
            Ok(())
        });
    }
    Ok(())
}

#[test]
fn a_buffer() -> Result<()> {
    poke_around(|pq| blank(pq, 1001))
}

#[test]
fn a_pools_buffer() -> Result<()> {
    poke_around(|pq| Pool::new(pq.queue())?.buffer(1001))
}

#[test]
fn an_algorithms_result() -> Result<()> {
    poke_around(|pq| (&Buffer::from_slice(pq.queue(), &[1; 1001])? + 1).eval())
}

#[test]
fn a_sub_buffer_whose_neighbours_stay_as_they_were() -> Result<()> {
    need!(build("")?.device().version()? >= [1, 1].into(), "OpenCL 1.1");
    poke_around(|pq| {
        Buffer::from_slice(pq.queue(), &[0; 4096])?.create_sub_buffer(None, 1024, 1001)
    })?;

    let pq = build(POKE)?;
    let whole = Buffer::from_slice(pq.queue(), &[0; 4096])?;
    launch(pq.kernel_builder("poke").arg(&whole.create_sub_buffer(None, 1024, 8)?).arg(8), 1)?;
    assert!(pq.finish().is_err());
    assert_eq!(whole.to_vec()?, [0; 4096]);
    Ok(())
}

#[test]
fn the_hosts_own_memory() -> Result<()> {
    poke_around(|pq| {
        let memory = vec![0; 1001].leak();
        // SAFETY: the memory is leaked, and used by nothing else.
        unsafe { pq.buffer_builder().len(1001).use_host_slice(memory) }.build()
    })
}

#[test]
fn shared_virtual_memory() -> Result<()> {
    let pq = build(POKE)?;
    need!(crate::common::has(pq.device().svm_capabilities(), |svm| !svm.is_empty()), "SVM");
    for at in [[10, 9], [-1, 0]] {
        twins(at, &[&format!("wrote element {} of `out`, which has 10", at[0])], |at| {
            let out = SvmVec::<i32>::new(pq.queue(), 10)?;
            launch(pq.kernel_builder("poke").arg(&out).arg(at), 1)?;
            assert_eq!(out.to_vec()?[at as usize], 7);
            Ok(())
        });
    }
    Ok(())
}

#[test]
fn a_global_size_that_was_rounded_up() -> Result<()> {
    let pq = build(
        "kernel void scale(global float* x, int len) { int i = get_global_id(0); if (i < len) x[i] *= 2; }",
    )?;
    twins([1024, 1001], &["element 1001 to element 1023 of `x`"], |len| {
        let x = Buffer::from_slice(pq.queue(), &[1.5f32; 1001])?;
        launch(pq.kernel_builder("scale").arg(&x).arg(len), 1024)?;
        assert_eq!(x.to_vec()?, [3.0; 1001]);
        Ok(())
    });
    Ok(())
}

#[test]
fn a_copy_from_one_overrun_to_another() -> Result<()> {
    let pq = build(
        "kernel void copy(global int* from, global int* to) { to[get_global_id(0)] = from[get_global_id(0)]; }",
    )?;
    twins([9, 8], &["element 8 of `to`"], |items| {
        let (from, to) = (Buffer::from_slice(pq.queue(), &[3; 8])?, blank::<i32>(&pq, 8)?);
        launch(pq.kernel_builder("copy").arg(&from).arg(&to), items)?;
        assert_eq!(to.to_vec()?, [3; 8]);
        Ok(())
    });
    Ok(())
}

#[test]
fn one_buffer_passed_twice() -> Result<()> {
    let pq = build(
        "kernel void both(global const int* a, global int* b, int at) { b[0] = 5; b[at] = a[0] + 1; }",
    )?;
    twins([4, 3], &["element 4 of `b`, which has 4"], |at| {
        let x = Buffer::from_slice(pq.queue(), &[0; 4])?;
        launch(pq.kernel_builder("both").arg(&x).arg(&x).arg(at), 1)?;
        assert_eq!(x.to_vec()?, [5, 0, 0, 6]);
        Ok(())
    });
    Ok(())
}

#[test]
fn a_byte_past_a_ragged_end() -> Result<()> {
    let pq = build("kernel void bump(global uchar* text) { text[get_global_id(0)] += 1; }")?;
    for len in 1..=9 {
        twins([len + 1, len], &[&format!("element {len} of `text`, which has {len}")], |items| {
            let text = Buffer::from_slice(pq.queue(), &vec![b'a'; len])?;
            launch(pq.kernel_builder("bump").arg(&text), items)?;
            assert_eq!(text.to_vec()?, vec![b'b'; len]);
            Ok(())
        });
    }
    Ok(())
}

#[test]
fn vectors_count_as_elements() -> Result<()> {
    let pq = build("kernel void lane(global float4* v, int at) { v[at].z = 1; }")?;
    twins([6, 4], &["element 6 of `v`, which has 5"], |at| {
        launch(pq.kernel_builder("lane").arg(&blank::<Float4>(&pq, 5)?).arg(at), 1)?;
        pq.finish()
    });
    Ok(())
}

#[test]
fn a_histogram_with_too_few_bins() -> Result<()> {
    let pq = build(
        "kernel void count(global const int* keys, global int* bins) { atomic_inc(bins + keys[get_global_id(0)]); }",
    )?;
    twins([3, 4], &["element 3 of `bins`, which has 3"], |len| {
        let keys = Buffer::from_slice(pq.queue(), &[0, 3, 1, 3])?;
        let bins = Buffer::from_slice(pq.queue(), &vec![0; len])?;
        launch(pq.kernel_builder("count").arg(&keys).arg(&bins), 4)?;
        assert_eq!(bins.to_vec()?, [1, 1, 0, 2]);
        Ok(())
    });
    Ok(())
}

#[test]
fn a_read_only_buffer() -> Result<()> {
    let pq = build(&format!(
        "{POKE} kernel void cast(global const int* out, int at) {{ ((global int*)out)[at] = 7; }}"
    ))?;
    for name in ["poke", "cast"] {
        let words = "wrote element 2 of `out`, which is READ_ONLY";
        twins([MemFlags::READ_ONLY, MemFlags::READ_WRITE], &[name, words], |flags| {
            let out = pq.buffer_builder().len(4).flags(flags).copy_host_slice(&[0; 4]).build()?;
            launch(pq.kernel_builder(name).arg(&out).arg(2), 1)?;
            assert_eq!(out.to_vec()?, [0, 0, 7, 0]);
            Ok(())
        });
    }
    Ok(())
}

#[test]
fn the_core_layer() -> Result<()> {
    let pq = build("")?;
    let source = [CString::new(POKE)?];
    let program = core::create_build_program(
        pq.context(),
        &source,
        Some(&[pq.device()]),
        &CString::default(),
    )?;
    twins([12, 9], &["element 12 of `out`, which has 10", "overruns.rs:"], |at| {
        let (kernel, none) = (core::create_kernel(&program, "poke")?, None::<()>);
        // SAFETY: there is no host data, and the kernel stays within the guard zones.
        unsafe {
            let out = core::create_buffer::<_, i32>(pq.context(), MemFlags::READ_WRITE, 10, None)?;
            core::set_kernel_arg(&kernel, 0, ArgVal::mem(&out))?;
            core::set_kernel_arg(&kernel, 1, ArgVal::scalar(&at))?;
            core::enqueue_kernel(pq.queue(), &kernel, 1, None, &[1, 1, 1], None, none, none)?;
        }
        Ok(core::finish(pq.queue())?)
    });
    Ok(())
}

#[test]
fn random_places_are_named_exactly() -> Result<()> {
    let (pq, mut random) = (build(POKE)?, fastrand::Rng::with_seed(1));
    for _ in 0..100 {
        let len = random.i32(1..20_000);
        let at = [random.i32(-50..50), len + random.i32(-50..50)][random.usize(..2)];
        let out = Buffer::from_slice(pq.queue(), &vec![0; len as usize])?;
        launch(pq.kernel_builder("poke").arg(&out).arg(at), 1)?;
        match algo::sum(&out) {
            Ok(sum) => assert!((0..len).contains(&at) && sum == 7, "{at} of {len}"),
            Err(found) => {
                let words = format!("element {at} of `out`, which has {len}");
                assert!(!(0..len).contains(&at) && found.to_string().contains(&words), "{found}");
            }
        }
    }
    Ok(())
}
