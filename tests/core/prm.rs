//! Vector types: their layout and arithmetic are the device's.

use std::collections::HashSet;
use std::ffi::CString;

use ocl::core::__private::PrmType;
use ocl::core::prm::*;
use ocl::core::*;

use crate::common;

/// Runs `kernel void run(global const T *input, global T *output)` as one work-item.
fn run<T: OclPrm>(source: String, input: &[T], output_len: usize) -> Vec<T> {
    let device = common::device_id();
    let context = create_context(None, &[device], None, None).unwrap();
    let queue = create_command_queue(&context, device, None).unwrap();
    let source = [CString::new(source).unwrap()];
    let program =
        create_build_program(&context, &source, Some(&[device]), &CString::default()).unwrap();
    let kernel = create_kernel(&program, "run").unwrap();
    let mut output = vec![T::default(); output_len];
    // SAFETY: the contents are copied, the kernels here stay in bounds, and the read blocks.
    unsafe {
        let buffers = [input, &output].map(|data| {
            create_buffer(&context, MEM_COPY_HOST_PTR, data.len(), Some(data)).unwrap()
        });
        for (index, buffer) in (0..).zip(&buffers) {
            set_kernel_arg(&kernel, index, ArgVal::mem(buffer)).unwrap();
        }
        enqueue_kernel(&queue, &kernel, 1, None, &[1; 3], None, None::<()>, None::<()>).unwrap();
        enqueue_read_buffer(&queue, &buffers[1], true, 0, &mut output, None::<()>, None::<()>)
            .unwrap();
    }
    output
}

macro_rules! layouts {
    ($($vector:ty)*) => {
        [$((<$vector>::OCL_TYPE.unwrap(), [size_of::<$vector>(), align_of::<$vector>()])),*]
    };
}

fn assert_layouts(pragma: &str, layouts: &[(PrmType, [usize; 2])]) {
    let measures = layouts
        .iter()
        .map(|(name, _)| format!("*out++ = sizeof({name}); *out++ = __alignof__({name});"));
    let source = format!(
        "{pragma}\nkernel void run(global const uint *in, global uint *out) {{ {} }}",
        measures.collect::<String>()
    );
    for ((name, host), device) in
        layouts.iter().zip(run(source, &[0_u32], 2 * layouts.len()).chunks(2))
    {
        let [size, mut alignment] = host.map(|bytes| bytes as u32);
        // Against the specification, that driver aligns no vector to more than 16 bytes.
        if cfg!(target_arch = "aarch64") && crate::common::platform_is("pocl") {
            alignment = alignment.min(16);
        }
        assert_eq!([size, alignment], device, "size and alignment of {name}");
    }
}

#[test]
fn sizes_and_alignments_are_the_devices() {
    let layouts = layouts! {
        Char Char2 Char3 Char4 Char8 Char16 Uchar Uchar2 Uchar3 Uchar4 Uchar8 Uchar16
        Short Short2 Short3 Short4 Short8 Short16 Ushort Ushort2 Ushort3 Ushort4 Ushort8 Ushort16
        Int Int2 Int3 Int4 Int8 Int16 Uint Uint2 Uint3 Uint4 Uint8 Uint16
        Long Long2 Long3 Long4 Long8 Long16 Ulong Ulong2 Ulong3 Ulong4 Ulong8 Ulong16
        Float Float2 Float3 Float4 Float8 Float16
    };
    assert_layouts("", &layouts);
}

#[test]
fn double_vectors_are_laid_out_as_the_devices() {
    need!(common::device_id().has_extension("cl_khr_fp64").unwrap(), "cl_khr_fp64");
    let layouts = layouts!(Double Double2 Double3 Double4 Double8 Double16);
    assert_layouts("#pragma OPENCL EXTENSION cl_khr_fp64 : enable", &layouts);
}

#[test]
fn half_vectors_are_laid_out_as_the_devices() {
    need!(common::device_id().has_extension("cl_khr_fp16").unwrap(), "cl_khr_fp16");
    let layouts = layouts!(Half Half2 Half3 Half4 Half8 Half16);
    assert_layouts("#pragma OPENCL EXTENSION cl_khr_fp16 : enable", &layouts);
}

#[test]
fn integer_operators_agree_with_a_kernels() {
    const PAIRS: usize = 64;
    let mut rng = fastrand::Rng::with_seed(5);
    // Odd numbers, so that no divisor is 0.
    let input: Vec<_> =
        (0..2 * PAIRS).map(|_| Ushort3::from([(); 3].map(|()| rng.u16(..) | 1))).collect();
    let operate = |pair: &[Ushort3]| {
        let (a, b) = (pair[0], pair[1]);
        [a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, a << b, a >> b, a << 19, -a, !a]
    };
    let expected: Vec<_> = input.chunks(2).flat_map(operate).collect();
    let body = [
        "a + b", "a - b", "a * b", "a / b", "a % b", "a & b", "a | b", "a ^ b", "a << b", "a >> b",
        "a << (ushort3)19", "-a", "~a",
    ];
    let source = format!(
        "kernel void run(global const ushort3 *in, global ushort3 *out) {{
            for (int i = 0; i < {PAIRS}; i++) {{ ushort3 a = *in++, b = *in++; {} }}
        }}",
        body.map(|value| format!("*out++ = {value};")).concat(),
    );
    assert_eq!(run(source, &input, expected.len()), expected);
}

#[test]
fn integer_operators_wrap_but_do_not_divide_by_zero() {
    let (extreme, divisor) = (Int2::new(i32::MIN, 7), Int2::new(-1, 7));
    assert_eq!(extreme / divisor, Int2::new(i32::MIN, 1));
    assert_eq!(extreme % divisor, Int2::zero());
    assert!(std::panic::catch_unwind(|| extreme / Int2::new(1, 0)).is_err());
    assert!(std::panic::catch_unwind(|| extreme % Int2::new(1, 0)).is_err());
    assert_eq!(Uint3::splat(6) / Uint3::new(1, 2, 3), Uint3::new(6, 3, 2));
    assert_eq!(-extreme, Int2::new(i32::MIN, -7));
    assert_eq!(extreme >> 33, Int2::new(i32::MIN / 2, 3));
}

#[test]
fn the_fourth_element_of_a_three_is_ignored() {
    // SAFETY: both are sixteen bytes of plain data.
    let dirty = unsafe { std::mem::transmute::<Uint4, Uint3>(Uint4::new(1, 2, 3, 99)) };
    assert_eq!(HashSet::from([dirty, Uint3::new(1, 2, 3)]).len(), 1);
    assert_eq!((dirty.len(), <[u32; 3]>::from(dirty)), (3, [1, 2, 3]));
    assert_eq!(format!("{dirty} {dirty:?}"), "(1, 2, 3) Uint3(1, 2, 3)");
}

#[test]
fn vectors_sum_multiply_and_print() {
    let terms = [Float2::new(1.5, 2.0), Float2::new(4.0, -0.25)];
    assert_eq!(terms.into_iter().sum::<Float2>(), Float2::new(5.5, 1.75));
    assert_eq!(format!("{:.2}", terms.into_iter().product::<Float2>()), "(6.00, -0.50)");
    assert_eq!(Half2::one() + Half2::one(), Half2::splat(f16::from_f32(2.0)));
    assert_eq!(<[Float2; 4]>::OCL_TYPE.unwrap().to_string(), "float8");
}

#[test]
fn a_packed_struct_may_hold_a_vector() {
    #[repr(C, packed)]
    struct Packed(u8, Float4);
    let packed = Packed(1, Float4::splat(2.0));
    assert_eq!((size_of::<Packed>(), packed.0, { packed.1 }[3]), (17, 1, 2.0));
}
