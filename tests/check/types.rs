//! Arguments that the compiler lays out otherwise than Rust does.

use ocl::enums::CacheOutcome;
use ocl::prm::{Float2, Float3, Int2};
use ocl::{Buffer, Kernel, OclPrm, ProQue, Program, Result};

use crate::{blank, build, launch, twins};

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Body {
    place: [f32; 3],
    mass: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct PaddedBody {
    place: Float3,
    mass: f32,
    rest: [f32; 3],
}

const BODY: &str = "typedef struct { float3 place; float mass; } Body;";

fn give_memory<T: OclPrm>(pq: &ProQue) -> Result<()> {
    launch(pq.kernel_builder("take").arg(&blank::<T>(pq, 4)?), 1)?;
    pq.finish()
}

/// Memory of `Wrong` must be found at fault for the parameter, and memory of `Right` pass.
fn memory<Wrong: OclPrm, Right: OclPrm>(declarations: &str, ty: &str, words: &str) -> Result<()> {
    let pq = build(&format!("{declarations} kernel void take(global {ty}* x) {{}}"))?;
    let parts = ["kernel `take`: parameter 0", words];
    twins::<fn(&ProQue) -> _>([give_memory::<Wrong>, give_memory::<Right>], &parts, |give| {
        give(&pq)
    });
    Ok(())
}

#[test]
fn a_typedef_of_another_size() -> Result<()> {
    memory::<u16, f32>("typedef float real;", "real", "`u16`, but a `real` is a `float`")
}

#[test]
fn a_typedef_of_another_type() -> Result<()> {
    memory::<Int2, Float2>("typedef float2 point;", "point", "but a `point` is a `float2`")
}

#[test]
fn a_struct_with_a_vector_of_three() -> Result<()> {
    memory::<Body, PaddedBody>(BODY, "Body", "have 16 bytes, but a `Body` has 32")
}

#[test]
fn a_struct_without_a_typedef() -> Result<()> {
    memory::<Body, [u32; 3]>("struct Edge { int from, to, cost; };", "struct Edge", "has 12")
}

#[test]
fn a_vector_of_three() -> Result<()> {
    memory::<[f32; 3], Float3>("", "float3", "have 12 bytes, but a `float3` has 16")
}

#[test]
fn a_bool() -> Result<()> {
    memory::<u32, u8>("", "bool", "have 4 bytes, but a `bool` has 1")
}

#[test]
fn a_size_t() -> Result<()> {
    match build("")?.device().address_bits()? {
        64 => memory::<u32, u64>("", "size_t", "have 4 bytes, but a `size_t` has 8"),
        _ => memory::<u64, u32>("", "size_t", "have 8 bytes, but a `size_t` has 4"),
    }
}

#[test]
fn a_value_for_a_typedef() -> Result<()> {
    let pq = build("typedef float real; kernel void set(global real* out, real x) { *out = x; }")?;
    twins(
        [true, false],
        &["parameter 1", "value of type `i32`, but a `real` is a `float`"],
        |is_integer| {
            let (out, mut builder) = (blank::<f32>(&pq, 1)?, pq.kernel_builder("set"));
            builder.arg(&out);
            launch(if is_integer { builder.arg(2) } else { builder.arg(2f32) }, 1)?;
            assert_eq!(out.to_vec()?, [2.0]);
            Ok(())
        },
    );
    Ok(())
}

#[test]
fn a_type_from_a_define_a_header_and_the_cache() -> Result<()> {
    let (pq, cache) = (build("")?, tempfile::tempdir()?);
    let mut builder = Program::builder();
    builder.header("real.h", "typedef REAL real;").define("REAL", "float").cache_dir(cache.path());
    builder.src("#include \"real.h\"\nkernel void take(global real* x) {}");
    for outcome in [CacheOutcome::Stored, CacheOutcome::Hit] {
        let program = builder.build(pq.context())?;
        assert_eq!(program.cache_outcome(), outcome);
        twins([true, false], &["a `real` is a `float`"], |is_integer| {
            let (mut kernel, floats) =
                (Kernel::builder(), Buffer::from_slice(pq.queue(), &[0f32])?);
            let integers = floats.view_as::<i32>()?;
            kernel.program(&program).name("take").queue(pq.queue().clone());
            launch(if is_integer { kernel.arg(&integers) } else { kernel.arg(&floats) }, 1)
                .map(drop)
        });
    }
    Ok(())
}
