//! Programs from binaries, IL and separately compiled parts.

use ocl::builders::ProgramBuilder;
use ocl::{Buffer, Context, Kernel, ProQue, Program, Queue, Result};

use crate::common::assert_err;

/// What the kernel `scale` makes of a 5.
fn scaled(context: &Context, program: &Program) -> Result<i32> {
    let queue = Queue::builder().context(context).build()?;
    let buffer = Buffer::from_slice(&queue, &[5])?;
    let kernel = Kernel::builder()
        .program(program)
        .name("scale")
        .queue(queue)
        .global_work_size(1)
        .arg(&buffer)
        .build()?;
    // SAFETY: it touches the one element.
    unsafe { kernel.enq() }?;
    Ok(buffer.to_vec()?[0])
}

#[test]
fn binaries_round_trip_through_a_pro_que() -> Result<()> {
    let binaries =
        crate::pro_que("kernel void scale(global int* b) { *b *= 3; }", 1).program().binaries()?;
    let (binaries, mut builder) = ([&binaries[0][..]], ProgramBuilder::new());
    builder.binaries(&binaries);
    let pq = ProQue::builder().prog_bldr(builder.clone()).build()?;
    assert_eq!(scaled(pq.context(), pq.program())?, 15);
    assert_err(builder.src("").build(pq.context()), &["one of source, binaries"]);
    assert_err(Program::builder().build(pq.context()), &["has 0"]);
    assert_err(Program::builder().binaries(&[]).build(pq.context()), &["one binary each"]);
    Ok(())
}

#[test]
fn il_takes_specialization_constants() -> Result<()> {
    let (context, il) = (Context::builder().build()?, include_bytes!("../fixtures/scale.spv"));
    let plain = Program::builder().il(il).build(&context);
    let supported =
        crate::common::has(context.devices()[0].il_version(), |il| il.contains("SPIR-V"));
    if !supported {
        assert_err(plain.as_ref(), &["needs", "SPIR-V"]);
    }
    need!(supported, "SPIR-V");
    assert_eq!(scaled(&context, &plain?)?, 10);
    assert_eq!(
        scaled(&context, &Program::builder().il(il).spec_constant(7, 9).build(&context)?)?,
        45
    );
    Ok(())
}

#[test]
fn headers_come_from_memory() -> Result<()> {
    let context = Context::builder().build()?;
    let mut builder = Program::builder();
    builder.src("#include \"factor.h\"\nkernel void scale(global int* b) { *b *= FACTOR; }");
    let program = builder.header("factor.h", "#define FACTOR 4").build(&context)?;
    assert_eq!(scaled(&context, &program)?, 20);
    assert_err(Kernel::builder().program(&program).name("scale").arg(8u64).build(), &["int* b"]);
    assert_err(builder.header("../up.h", "").build(&context), &["relative path"]);
    Ok(())
}

#[test]
fn compiled_parts_link_through_a_library() -> Result<()> {
    fails!(compiled_parts_link_through_a_library, Rusticl22 | Rusticl25 => "Conflicting SPIR-V versions");
    let context = Context::builder().build()?;
    let part = |source| Program::builder().src(source).compile(&context);
    let main = part("int times(int); kernel void scale(global int* b) { *b = times(*b); }")?;
    let library = Program::link(
        &context,
        &[&part("int times(int x) { return 6 * x; }")?],
        "-create-library",
    )?;
    assert_eq!(scaled(&context, &Program::link(&context, &[&main, &library], "")?)?, 30);
    assert_err(Program::link(&context, &[], ""), &["nothing to link"]);
    Ok(())
}

#[test]
fn an_unknown_built_in_kernel_is_an_error() -> Result<()> {
    let built = Program::builder().built_in_kernel("no.such").build(&Context::builder().build()?);
    assert_err(built, &["clCreateProgramWithBuiltInKernels"]);
    Ok(())
}

#[test]
fn a_kernel_may_have_no_parameters() -> Result<()> {
    let pq =
        crate::pro_que("kernel void idle() {} kernel void scale(global int* b) { *b *= 7; }", 1);
    // SAFETY: it does nothing.
    unsafe { pq.kernel_builder("idle").build()?.enq() }?;
    assert_eq!(scaled(pq.context(), pq.program())?, 35);
    Ok(())
}
