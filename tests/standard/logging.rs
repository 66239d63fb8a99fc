//! What is logged of a real compiler's types. `routes` covers its warnings.

use ocl::core::{self, ArgVal};
use ocl::prm::{Float3, Float4};
use ocl::{Buffer, OclPrm, Result};

use crate::common::logger::{assert_logged, logged};

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
    z: f32,
}

#[test]
fn elements_that_the_type_name_rules_out_get_a_warning() -> Result<()> {
    let source = "typedef struct { float x, y, z; } Point;
        kernel void suspect(global float3* v, global bool* flags, global size_t* sizes,
            local float3* tile, global Point* points, global float* plain) {}";
    let pq = crate::pro_que(source, 1);
    let kernel = core::create_kernel(pq.program(), "suspect")?;
    let memory = Buffer::<u8>::builder().queue(pq.queue().clone()).len(48).build()?;
    let said = |index, arg| logged(|| core::set_kernel_arg(&kernel, index, arg)).1;
    let is_wide = pq.device().address_bits()? == 64;
    let (narrow, wide) = (ArgVal::mem_of::<u32>(&memory), ArgVal::mem_of::<u64>(&memory));
    let (address, other) = if is_wide { (wide, narrow) } else { (narrow, wide) };

    for (index, arg, parts) in [
        (0, ArgVal::mem_of::<[f32; 3]>(&memory), ["float3* v", "`[f32; 3]`", "12 bytes", "has 16"]),
        (1, ArgVal::mem_of::<u32>(&memory), ["bool* flags", "`u32`", "4 bytes", "has 1"]),
        (2, other, ["size_t* sizes", "a buffer", "bytes", "`size_t` has"]),
        (3, ArgVal::local::<Point>(&2), ["float3* tile", "Point`", "12 bytes", "has 16"]),
    ] {
        let start = ["WARN ocl::args: kernel `suspect`"];
        assert_logged(&said(index, arg), &[&start[..], &parts].concat());
    }
    for (index, arg) in [
        (0, ArgVal::mem_of::<Float3>(&memory)),
        (0, ArgVal::mem_of::<f32>(&memory)),
        (0, ArgVal::mem_of::<Float4>(&memory)),
        (0, ArgVal::mem(&memory)),
        (1, ArgVal::mem_of::<u8>(&memory)),
        (1, ArgVal::mem_of::<[u8; 4]>(&memory)),
        (2, address),
        (3, ArgVal::local::<[f32; 4]>(&2)),
        (4, ArgVal::mem_of::<Point>(&memory)),
        (5, ArgVal::mem_of::<[f32; 3]>(&memory)),
    ] {
        assert_eq!(said(index, arg.clone()), [""; 0], "{arg} for parameter {index}");
    }
    Ok(())
}
