//! Programs and kernels.

use std::ffi::CString;

use ocl::core::*;

use crate::common::assert_err;
use crate::{ALL, NONE, Rig};

const SOURCE: &str = "
    kernel void set(global ulong* b, ulong value) { *b = value; }
    kernel void other(global int* b) { b[get_global_id(0)] = 1; }";

#[test]
fn all_kernels_come_at_once_and_a_launch_names_the_unset_parameter() -> Result<()> {
    let rig = Rig::new();
    let mut kernels = create_kernels_in_program(&rig.build(SOURCE))?;
    kernels.sort_by_key(|kernel| kernel.num_args().unwrap());
    assert_eq!([kernels[0].function_name()?, kernels[1].function_name()?], ["other", "set"]);
    let (kernel, buffer) = (&kernels[1], rig.buffer(&[0u64]));
    assert_err(set_kernel_arg(kernel, 0, ArgVal::scalar(&8u64)), &["global ulong* b"]);
    set_kernel_arg(kernel, 0, ArgVal::mem(&buffer))?;
    // SAFETY: it writes the one element.
    let launch = || unsafe { enqueue_task(&rig.queue, kernel, NONE, NONE, None) };
    assert_err(launch(), &["kernel `set`", "ulong value", "not set"]);
    set_kernel_arg(kernel, 1, ArgVal::scalar(&77u64))?;
    launch()?;
    assert_eq!(rig.read::<u64>(&buffer), [77]);
    Ok(())
}

#[test]
fn without_argument_info_an_integer_for_a_pointer_waits_for_the_launch() -> Result<()> {
    let rig = Rig::new();
    let binary = &rig.build(SOURCE).binaries()?[0];
    let program = create_program_with_binary(&rig.context, &[rig.device], &[binary])?;
    build_program(&program, ALL, &CString::default(), None, None)?;
    let (kernel, buffer) = (create_kernel(&program, "set")?, rig.buffer(&[0u64]));
    need!(kernel.params()?.is_none(), "a driver that forgets argument info in binaries");
    set_kernel_arg(&kernel, 0, ArgVal::scalar(&8u64))?;
    set_kernel_arg(&kernel, 0, ArgVal::mem(&buffer))?;
    set_kernel_arg(&kernel, 1, ArgVal::scalar(&5u64))?;
    // SAFETY: the arguments now suit their parameters.
    unsafe { enqueue_task(&rig.queue, &kernel, NONE, NONE, None) }?;
    assert_eq!(rig.read::<u64>(&buffer), [5]);
    Ok(())
}

#[test]
fn sub_group_sizes_cover_the_work_group() -> Result<()> {
    let rig = Rig::new();
    let kernel = create_kernel(&rig.build(SOURCE), "other")?;
    let ask =
        |request, input: &[usize]| get_kernel_sub_group_info(&kernel, rig.device, request, input);
    let size = ask(KernelSubGroupInfo::MaxSubGroupSizeForNdrange, &[64]);
    need!(!matches!(size, Err(Error::Unsupported(_))), "sub-groups");
    assert_eq!(
        ask(KernelSubGroupInfo::SubGroupCountForNdrange, &[64])?[0],
        64usize.div_ceil(size?[0])
    );
    assert_err(ask(KernelSubGroupInfo::SubGroupCountForNdrange, &[]), &["1..=3"]);
    Ok(())
}

#[test]
fn the_suggested_local_size_divides_the_global_one() -> Result<()> {
    let rig = Rig::new();
    let kernel = create_kernel(&rig.build(SOURCE), "other")?;
    set_kernel_arg(&kernel, 0, ArgVal::mem(&rig.buffer(&[0; 600])))?;
    let local = get_kernel_suggested_local_work_size(&rig.queue, &kernel, 1, None, &[600, 1, 1]);
    need!(!matches!(local, Err(Error::Unsupported(_))), "suggested local sizes");
    assert!(matches!(local?, [x, 1, 1] if 600 % x == 0));
    Ok(())
}

#[test]
fn a_failed_build_compile_or_link_is_an_error_with_what_log_there_is() -> Result<()> {
    let (rig, none) = (Rig::new(), CString::default());
    let broken = rig.source("kernel void k() { oops; }");
    assert_err(build_program(&broken, ALL, &none, None, None), &["oops"]);
    assert_err(program_build_err(&broken, &[rig.device]), &["oops"]);
    assert_err(
        compile_program(&rig.source("oops"), ALL, &none, &[], &[], None, None, None),
        &["oops"],
    );
    assert!(
        build_program(&rig.source(SOURCE), ALL, &c"-no-such-option".into(), None, None).is_err()
    );
    let part = rig.source("int absent(void); kernel void k(global int* b) { *b = absent(); }");
    compile_program(&part, ALL, &none, &[], &[], None, None, None)?;
    assert!(link_program(&rig.context, ALL, &none, &[&part], None, None, None).is_err());
    Ok(())
}

#[test]
fn the_compiler_comes_back_after_it_is_unloaded() -> Result<()> {
    let rig = Rig::new();
    unload_compiler()?;
    unload_platform_compiler(rig.device.platform()?)?;
    assert_eq!(rig.build(SOURCE).num_kernels()?, 2);
    Ok(())
}

#[test]
fn a_program_is_made_of_a_built_in_kernel() -> Result<()> {
    let rig = Rig::new();
    let names = rig.device.built_in_kernel_list()?;
    need!(!names.is_empty(), "built-in kernels");
    let program = create_program_with_built_in_kernels(&rig.context, &[rig.device], &[&names[0]])?;
    assert_eq!(program.devices()?, [rig.device]);
    Ok(())
}
