//! The features that make other crates' types elements.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable, cast, cast_slice};
use num_complex::{Complex32, Complex64};
use ocl::interop::Plain;
use ocl::prm::{Double16, Float3, Float4, Half2, Uchar, f16};
use ocl::{Buffer, OclPrm, ProQue, Program, Result};

use crate::common::assert_err;

/// It has none of `Debug`, `Default` and `PartialEq`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Account {
    id: u32,
    sums: [f32; 2],
}

/// The host aligns `gain` to 4 bytes, where a device would align a `float2` to 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Tap {
    delay: u32,
    gain: Complex32,
}

const SOURCE: &str = "
    typedef struct { uint id; float sums[2]; } Account;
    #define TIMES(a, b) a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x

    kernel void credit(global Account* accounts, Account by) {
        accounts[get_global_id(0)].id += by.id;
        accounts[get_global_id(0)].sums[1] += by.sums[1];
    }
    kernel void turn(global float2* z, float2 by, global const Tap* taps) {
        float2 old = z[get_global_id(0)];
        z[get_global_id(0)] = (float2)(TIMES(old, by)) + taps[get_global_id(0)].gain;
    }
    #ifdef cl_khr_fp64
    #pragma OPENCL EXTENSION cl_khr_fp64 : enable
    kernel void turn64(global double2* z, double2 by) { *z = (double2)(TIMES(z[0], by)); }
    #endif";

static BUILT: LazyLock<ProQue> = LazyLock::new(|| {
    let mut program = Program::builder();
    program.declare::<Tap>().src(SOURCE);
    ProQue::builder().prog_bldr(program).dims(2).build().unwrap()
});

#[test]
fn vectors_are_pod() {
    assert_eq!(cast::<_, [f32; 4]>(Float4::new(1.0, 2.0, 3.0, 4.0)), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(cast_slice::<_, f32>(&[Float3::splat(1.0)]), [1.0, 1.0, 1.0, 0.0]);
    assert_eq!(cast::<_, [f16; 2]>(Half2::one()), [f16::ONE; 2]);
    assert_eq!((Double16::zeroed(), cast::<u8, Uchar>(7)), (Double16::zero(), Uchar::new(7)));
}

#[test]
fn a_pod_type_is_an_element_and_an_argument() -> Result<()> {
    let mut accounts = [1, 2].map(|id| Account { id, sums: [0.5, id as f32] });
    let buffer = Buffer::from_pod(BUILT.queue(), &accounts)?;
    let by = Plain(Account { id: 10, sums: [0.0, 0.25] });
    let kernel = BUILT.kernel_builder("credit").arg(&buffer).arg(by).build()?;
    // SAFETY: the buffer has an element for each work-item.
    unsafe { kernel.enq()? };
    let fields = |account: &Account| (account.id, account.sums);
    let found: Vec<_> = buffer.to_pod_vec()?.iter().map(fields).collect();
    assert_eq!(found, [(11, [0.5, 1.25]), (12, [0.5, 2.25])]);

    buffer.write(Plain::slice(&accounts[..1])).offset(1).enq()?;
    buffer.read(Plain::slice_mut(&mut accounts)).enq()?;
    assert_eq!(accounts.map(|account| account.id), [11, 1]);
    Ok(())
}

#[test]
fn the_wrapper_is_its_bytes() {
    let mut plain = Plain::<Account>::default();
    assert_eq!((plain.id, plain.sums), (0, [0.0; 2]));
    plain.id = 1;
    assert!(plain != Plain::default() && Plain(f32::NAN) == Plain(f32::NAN));
    assert_eq!(format!("{:?}", Plain([1u8, 0xab])), "Plain([01, ab])");
}

#[test]
fn a_pod_type_with_nothing_in_it_is_an_error() {
    assert_err(Buffer::from_pod(BUILT.queue(), &[(); 3]), &["size"]);
    assert_err(Buffer::<Plain<Account>>::from_pod(BUILT.queue(), &[]), &["can't be 0"]);
}

#[test]
fn a_complex32_passes_for_a_float2() -> Result<()> {
    let (host, by) =
        ([Complex32::new(1.0, 2.0), Complex32::new(-3.0, 4.0)], Complex32::new(2.0, -1.0));
    let taps = [1.0, 2.0].map(|re| Tap { delay: 9, gain: Complex32::new(re, 0.5) });
    let (z, on_device) =
        (Buffer::from_slice(BUILT.queue(), &host)?, Buffer::from_slice(BUILT.queue(), &taps)?);
    let kernel = BUILT.kernel_builder("turn").arg(&z).arg(by).arg(&on_device).build()?;
    // SAFETY: both buffers have an element for each work-item.
    unsafe { kernel.enq()? };
    assert_eq!(z.to_vec()?, [0, 1].map(|i| host[i] * by + taps[i].gain));

    assert_err(kernel.set_arg(1, Complex64::ONE), &["`float2 by`", "`double2`"]);
    assert_err(
        kernel.set_arg(0, Buffer::from_slice(BUILT.queue(), &[Complex64::ONE])?),
        &["`double2`"],
    );
    Ok(())
}

#[test]
fn a_complex64_passes_for_a_double2() -> Result<()> {
    need!(crate::common::has(BUILT.device().double_fp_config(), |fp| !fp.is_empty()), "doubles");
    let (host, by) = (Complex64::new(1.0, 2f64.powi(40)), Complex64::new(2.0, -1.0));
    let z = Buffer::from_slice(BUILT.queue(), &[host])?;
    let kernel = BUILT.kernel_builder("turn64").global_work_size(1).arg(&z).arg(by).build()?;
    // SAFETY: the one work-item uses the one element.
    unsafe { kernel.enq()? };
    assert_eq!(z.to_vec()?, [host * by]);
    Ok(())
}
