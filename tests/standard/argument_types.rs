//! An argument that a kernel would misread is an error, whatever its type is called.

use std::sync::LazyLock;

use ocl::core::{self, ArgVal};
use ocl::enums::CacheOutcome;
use ocl::prm::{Float2, Float3, Float4, Int2, Int3, Uint2};
use ocl::typed::Local;
use ocl::{Buffer, Kernel, OclPrm, ProQue, Program, Result};

use crate::common::logger::{assert_logged, logged};
use crate::common::{assert_err, platform_is};

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Short {
    place: [f32; 3],
    mass: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Body {
    place: Float3,
    mass: f32,
    rest: [f32; 3],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Point {
    xyz: [f32; 3],
}

/// Each is pointed to in each address space.
const POINTEES: [&str; 15] = [
    "real", "pair", "byte", "flag", "Body", "struct Edge", "float", "float3", "uchar3", "uint",
    "bool", "size_t", "char", "uchar", "void",
];
const SPACES: [&str; 3] = ["global", "constant", "local"];

static BUILT: LazyLock<ProQue> = LazyLock::new(|| {
    let mut source = "
        typedef float real;
        typedef float2 pair;
        typedef uchar byte;
        typedef bool flag;
        typedef uint count;
        typedef global real* reals;
        typedef struct { float3 place; float mass; } Body;
        struct Edge { int from, to, cost; };
        kernel void values(reals out, real x, Body body, uint n, count m, int i, uint2 v, uint3 w) {
            *out = x + body.mass + n + m + i;
        }
        kernel void tile(local real* reals, global const Body* bodies) {}"
        .to_owned();
    for (index, pointee) in POINTEES.iter().enumerate() {
        let params = SPACES.map(|space| format!("{space} {pointee}* in_{space}")).join(", ");
        source += &format!("kernel void take{index}({params}) {{}}\n");
    }
    crate::pro_que(&source, 1)
});

/// What each address space says to memory of `T`.
fn give<T: OclPrm>(pointee: &str) -> [core::Result<()>; 3] {
    let index = POINTEES.iter().position(|it| *it == pointee).unwrap();
    let kernel = core::create_kernel(BUILT.program(), format!("take{index}")).unwrap();
    let memory = BUILT.create_buffer::<u8>().unwrap();
    let mut args = (0..).zip([ArgVal::mem_of::<T>(&memory), ArgVal::mem_of::<T>(&memory)]);
    [(); 3].map(|()| {
        let (index, arg) = args.next().unwrap_or((2, ArgVal::local::<T>(&2)));
        core::set_kernel_arg(&kernel, index, arg)
    })
}

#[track_caller]
fn refused<T: OclPrm>(pointee: &str, words: &str) {
    for (space, outcome) in SPACES.iter().zip(give::<T>(pointee)) {
        assert_err(outcome, &[&format!("{space} {pointee}* in_{space}"), words]);
    }
}

#[track_caller]
fn passes<T: OclPrm>(pointee: &str) {
    for outcome in give::<T>(pointee) {
        outcome.unwrap();
    }
}

#[test]
fn memory_that_would_be_misread_is_refused_in_every_address_space() -> Result<()> {
    refused::<f64>("real", "a `real` is a `float`");
    refused::<u16>("real", "a `real` is a `float`");
    refused::<f64>("float", "`f64`");
    refused::<Short>("Body", "have 16 bytes, but a `Body` has 32");
    refused::<[Short; 4]>("Body", "a `Body` has 32");
    refused::<Body>("struct Edge", "a `struct Edge` has 12");
    refused::<[f32; 3]>("float3", "have 12 bytes, but a `float3` has 16");
    refused::<f32>("float3", "have 4 bytes, but a `float3` has 16");
    refused::<Float3>("float", "have 16 bytes, but a `float` has 4");
    refused::<Point>("float3", "have 12 bytes, but a `float3` has 16");
    refused::<[u8; 3]>("uchar3", "have 3 bytes, but a `uchar3` has 4");
    refused::<u32>("bool", "have 4 bytes, but a `bool` has 1");
    refused::<u32>("flag", "have 4 bytes, but a `flag` has 1");
    match BUILT.device().address_bits()? {
        64 => refused::<u32>("size_t", "have 4 bytes, but a `size_t` has 8"),
        _ => refused::<u64>("size_t", "have 8 bytes, but a `size_t` has 4"),
    }
    if usize::BITS == 64 {
        refused::<usize>("uint", "have 8 bytes, but a `uint` has 4");
        refused::<[usize; 2]>("uint", "usize");
    }
    // Local memory has no contents, so only the room matters.
    let [global, constant, local] = give::<Int2>("pair");
    assert_err(global, &["a `pair` is a `float2`", "view_as"]);
    assert_err(constant, &["a `pair` is a `float2`"]);
    Ok(local?)
}

#[test]
fn memory_that_real_programs_give_passes() -> Result<()> {
    for pointee in POINTEES {
        passes::<u8>(pointee);
    }
    for pointee in ["char", "uchar", "void", "byte"] {
        passes::<f64>(pointee);
        passes::<usize>(pointee);
        passes::<[f32; 3]>(pointee);
        passes::<Body>(pointee);
    }
    passes::<f32>("real");
    passes::<Float4>("real");
    passes::<Float2>("pair");
    passes::<Body>("Body");
    passes::<[Body; 2]>("Body");
    passes::<Float4>("Body");
    passes::<[u32; 3]>("struct Edge");
    passes::<i32>("struct Edge");
    passes::<Float3>("float3");
    passes::<[f32; 3]>("float");
    passes::<Point>("float");
    passes::<[u8; 4]>("bool");
    passes::<i32>("uint");
    match BUILT.device().address_bits()? {
        64 => passes::<u64>("size_t"),
        _ => passes::<u32>("size_t"),
    }
    let [global, constant, _] = give::<u64>("uint");
    Ok(global.and(constant)?)
}

fn values(out: &Buffer<f32>) -> Result<Kernel> {
    let (mut builder, body) =
        (BUILT.kernel_builder("values"), Body { mass: 20.0, ..Body::default() });
    builder.arg(out).arg(1f32).arg(body).arg(300).arg(4000).arg(50_000u32);
    builder.arg(Int2::new(1, 2)).arg(Int3::new(1, 2, 3)).build()
}

#[test]
fn a_value_that_would_be_misread_is_refused_and_changes_nothing() -> Result<()> {
    let out = BUILT.create_buffer()?;
    let kernel = values(&out)?;
    assert_err(kernel.set_arg("x", 3), &["real x", "`i32`", "a `real` is a `float`"]);
    assert_err(kernel.set_arg("x", 2.5f64), &["real x", "`f64`", "a `real` is a `float`"]);
    assert_err(kernel.set_arg("body", Short::default()), &["has 16 bytes, but a `Body` has 32"]);
    let wide = Buffer::from_slice(BUILT.queue(), &[0u64])?;
    assert_err(kernel.set_arg("out", &wide), &["`u64`", "is a `float`"]);
    assert_err(kernel.set_arg("n", -1), &["uint n", "out of its range"]);
    assert_err(kernel.set_arg("m", i32::MIN), &["count m", "out of its range"]);
    assert_err(kernel.set_arg("i", 1u32 << 31), &["int i", "out of its range"]);
    assert_err(kernel.set_arg("v", Int2::new(1, -2)), &["uint2 v", "out of its range"]);
    kernel.set_arg("v", Uint2::splat(u32::MAX))?;
    // The kernel doesn't read the fourth.
    kernel.set_arg("w", [1, 2, 3, -4])?;
    // SAFETY: it writes one element.
    unsafe { kernel.enq() }?;
    assert_eq!(out.to_vec()?, [54_321.0]);
    Ok(())
}

/// A value like the last one takes a shortcut past the other checks.
#[test]
fn each_integer_in_a_row_is_judged_by_its_sign() -> Result<()> {
    let (kernel, mut rng) = (values(&BUILT.create_buffer()?)?, fastrand::Rng::with_seed(1));
    for _ in 0..500 {
        let (bits, name) = (rng.u32(..), ["n", "m", "i"][rng.usize(..3)]);
        let is_signed = rng.bool();
        let set =
            if is_signed { kernel.set_arg(name, bits as i32) } else { kernel.set_arg(name, bits) };
        assert_eq!(set.is_ok(), bits < 1 << 31 || is_signed == (name == "i"), "{bits} for {name}");
    }
    Ok(())
}

#[test]
#[allow(dead_code, reason = "these declarations are never launched")]
fn a_declaration_is_checked_by_the_same_rules() {
    macro_rules! declare {
        ($($parameters:tt)*) => {{
            ocl::kernels! { struct Declared { fn tile($($parameters)*); } }
            Declared::new(BUILT.program(), BUILT.queue())
        }};
    }
    declare!(reals: Local<f32>, bodies: &Buffer<Body>).unwrap();
    assert_err(declare!(reals: Local<f64>, bodies: &Buffer<Body>), &["a `real` is a `float`"]);
    assert_err(declare!(reals: Local<f32>, bodies: &Buffer<Short>), &["a `Body` has 32"]);
}

/// The program's kernel takes memory of `Right`, and refuses that of `Wrong`.
#[track_caller]
fn takes<Right: OclPrm, Wrong: OclPrm>(program: &Program, name: &str) -> Result<()> {
    let (kernel, bytes) = (core::create_kernel(program, name)?, BUILT.create_buffer::<u8>()?);
    assert_err(core::set_kernel_arg(&kernel, 0, ArgVal::mem_of::<Wrong>(&bytes)), &["`real` is a"]);
    Ok(core::set_kernel_arg(&kernel, 0, ArgVal::mem_of::<Right>(&bytes))?)
}

#[test]
fn a_type_from_a_define_a_header_and_the_cache() -> Result<()> {
    let (mut builder, cache) = (Program::builder(), tempfile::tempdir()?);
    builder.header("real.h", "typedef REAL real;").define("REAL", "float").cache_dir(cache.path());
    builder.src("#include \"real.h\"\nkernel void take(global real* x) {}");
    for outcome in [CacheOutcome::Stored, CacheOutcome::Hit] {
        let program = builder.build(BUILT.context())?;
        assert_eq!(program.cache_outcome(), outcome);
        takes::<f32, i32>(&program, "take")?;
    }
    Ok(())
}

#[test]
fn a_header_may_be_gone_before_the_first_argument() -> Result<()> {
    thorough!();
    let dir = tempfile::tempdir()?;
    std::fs::write(dir.path().join("real.h"), "typedef float real;")?;
    let source = "#include \"real.h\"\nkernel void take(global real* x) {}";
    let program = Program::builder().include_dir(&dir).src(source).build(BUILT.context())?;
    drop(dir);
    takes::<f32, i32>(&program, "take")
}

#[test]
fn linked_sources_each_have_their_own_types() -> Result<()> {
    thorough!();
    let compile = |source| Program::builder().src(source).compile(BUILT.context());
    let parts = [
        compile(
            "typedef float real; int one(void); kernel void a(global real* x) { *x = one(); }",
        )?,
        compile("typedef int real; int one(void) { return 1; } kernel void b(global real* x) {}")?,
    ];
    let program = Program::link(BUILT.context(), &[&parts[0], &parts[1]], "")?;
    takes::<f32, i32>(&program, "a")?;
    takes::<i32, f32>(&program, "b")
}

#[test]
fn a_program_that_is_built_again_has_new_types() -> Result<()> {
    thorough!();
    let source = c"typedef REAL real; kernel void take(global real* x) {}".to_owned();
    let program = Program::from(core::create_program_with_source(BUILT.context(), &[source])?);
    let build = |options: &std::ffi::CStr| {
        core::build_program(&program, None::<&[ocl::Device]>, &options.to_owned(), None, None)
    };
    // NVIDIA would keep that option for the rest of the process.
    build(if platform_is("nvidia") { c"-D REAL=float" } else { c"-Werror -D REAL=float" })?;
    takes::<f32, i32>(&program, "take")?;
    build(c"-D REAL=int")?;
    takes::<i32, f32>(&program, "take")
}

#[test]
fn a_type_that_the_compiler_cannot_describe_spoils_no_other() -> Result<()> {
    thorough!();
    let source = "typedef float real; struct Hidden;
        kernel void take(global real* x, global struct Hidden* hidden) {}";
    let program = Program::builder().src(source).build(BUILT.context())?;
    let (outcome, said) = logged(|| takes::<f32, i32>(&program, "take"));
    assert_logged(&said, &["WARN ocl::build", "`struct Hidden` can't be checked"]);
    let (mut kernel, floats) = (Kernel::builder(), BUILT.create_buffer::<f32>()?);
    outcome.and(kernel.program(&program).name("take").arg(&floats).arg(&floats).build().map(drop))
}
