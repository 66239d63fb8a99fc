//! Steps on programs in every state, and on their kernels. Launching is unsafe, so none is launched.

use std::ffi::CString;

use ocl::{Kernel, Program, core};

use crate::world::{Step, World, number, one_in, one_of};

pub const STEPS: &[Step] =
    &[create, build, rebuild, recompile, link, reload, create_kernel, set_arg, show];

/// Few, so that the driver's own cache serves most builds.
fn source() -> &'static str {
    const WHOLE: &str = "kernel void k(global uint* b, local uint* l) { *l = 1; *b = *l; }";
    one_of(&[
        WHOLE,
        WHOLE,
        "kernel void k(read_only image2d_t i, uint n) {}",
        "uint f(void); kernel void k(global uint* b, uint n) { *b = f(); }",
        "uint f(void) { return 1; }",
        "#include \"h.h\"",
        "kernel void broken( {",
        "",
    ])
}

fn options() -> CString {
    one_of(&[c"", c"", c"", c"-cl-kernel-arg-info", c"-no-such-option"]).into()
}

/// A program that is neither compiled nor built.
fn create(w: &mut World) -> Option<()> {
    let (context, source) = (w.contexts.pick()?, CString::new(source()).unwrap());
    let sources = [source];
    let program = call!(context, sources => core::create_program_with_source(&*context, &sources))?;
    w.programs.keep(&context, program.into())
}

fn build(w: &mut World) -> Option<()> {
    let (context, source) = (w.contexts.pick()?, source());
    let (device, header) = (w.devices.pick().filter(|_| one_in(3)), one_in(4));
    let mut builder = Program::builder();
    builder.src(source).cache_dir("");
    if let Some(device) = &device {
        builder.devices(**device);
    }
    if header {
        builder.header("h.h", "kernel void k(global uint* b, uint n) {}");
    }
    let program = match fastrand::bool() {
        true => call!(context, source, device, header => builder.build(&context)),
        false => call!(context, source, device, header => builder.compile(&context)),
    };
    w.programs.keep(&context, program?)
}

fn rebuild(w: &mut World) -> Option<()> {
    let (program, device, options) = (w.programs.pick()?, w.devices.pick()?, options());
    let (one, all) = ([*device], fastrand::bool());
    let devices = (!all).then_some(&one[..]);
    call!(program, device, all, options => core::build_program(&program, devices, &options, None, None))
}

fn recompile(w: &mut World) -> Option<()> {
    let (program, header, options) = (w.programs.pick()?, w.programs.pick(), options());
    let header = header.filter(|_| fastrand::bool());
    let (headers, names): (Vec<_>, Vec<_>) =
        header.iter().map(|header| (header.as_core(), CString::from(c"h.h"))).unzip();
    let all = None::<&[()]>;
    call!(program, header, options =>
        core::compile_program(&program, all, &options, &headers, &names, None, None, None))
}

fn link(w: &mut World) -> Option<()> {
    let (context, options) = (w.contexts.pick()?, one_of(&["", "", "-create-library"]));
    let parts = Vec::from_iter((0..one_of(&[1, 1, 2, 3])).filter_map(|_| w.programs.pick()));
    let inputs = Vec::from_iter(parts.iter().map(|part| &**part));
    let program = call!(context, parts, options => Program::link(&context, &inputs, options))?;
    w.programs.keep(&context, program)
}

/// A binary is code that is trusted, so it goes back unchanged, to the device that it is for.
fn reload(w: &mut World) -> Option<()> {
    let (program, context) = (w.programs.pick()?, w.contexts.pick()?);
    let binaries = call!(program => program.binaries())?;
    let devices = call!(program => program.devices())?;
    let binaries = Vec::from_iter(binaries.iter().map(Vec::as_slice));
    let loaded =
        call!(context => core::create_program_with_binary(&*context, &devices, &binaries))?;
    w.programs.keep(&context, loaded.into())
}

fn create_kernel(w: &mut World) -> Option<()> {
    let program = w.programs.pick()?;
    let kernel = match fastrand::bool() {
        true => call!(program => core::create_kernel(&program, "k"))?,
        false => call!(program => core::create_kernels_in_program(&program))?.pop()?,
    };
    w.kernels.keep(&program, call!(=> Kernel::try_from(kernel))?)
}

fn set_arg(w: &mut World) -> Option<()> {
    let (kernel, index, len) = (w.kernels.pick()?, fastrand::u32(..3), number(&[1, 64]));
    let (buffer, image) = (w.buffers.pick()?, w.images.pick()?);
    match fastrand::u32(..5) {
        0 => call!(kernel, index, buffer => kernel.set_arg(index, &*buffer)),
        1 => call!(kernel, index, image => kernel.set_arg(index, &*image)),
        2 => call!(kernel, index, len => kernel.set_arg_local::<u32>(index, len)),
        3 => call!(kernel, index => kernel.set_arg(index, 8_u64)),
        _ => w.kernels.keep(&kernel, call!(kernel => kernel.try_clone())?),
    }
}

/// Formatting asks the driver every query.
fn show(w: &mut World) -> Option<()> {
    let (program, device) = (w.programs.pick()?, w.devices.pick()?);
    call!(program => Ok::<_, ocl::Error>(program.to_string()));
    let query = one_of(core::ProgramBuildInfo::ALL);
    call!(program, device, query => program.build_info(*device, query));
    let (kernel, query) = (w.kernels.pick()?, one_of(core::KernelWorkGroupInfo::ALL));
    call!(kernel => Ok::<_, ocl::Error>(kernel.to_string()));
    call!(kernel, device, query => kernel.wg_info(*device, query)).map(drop)
}
