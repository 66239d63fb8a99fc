//! Safe calls whose input some driver would crash on, misread or refuse.

use std::ffi::CString;

use ocl::prm::Float3;
use ocl::{Context, Event, ProQue, Program, Queue, Result};

use crate::common::assert_err;

#[test]
fn an_event_does_not_hand_out_a_released_queue_or_context() -> Result<()> {
    let queue = Queue::builder().build()?;
    let context = queue.context();
    let (marker, user) = (queue.enqueue_marker(None::<()>)?, Event::user(&context)?);
    user.set_complete()?;
    marker.wait()?;
    assert_eq!(&marker.queue_core()?, queue.as_core());
    drop(queue);
    assert!(marker.queue_core().is_err());
    assert!(!marker.to_string().contains("CommandQueue"));
    drop(marker);
    assert_eq!(&user.context()?, context.as_core());
    drop(context);
    assert!(user.context().is_err());
    Ok(())
}

#[test]
fn source_that_is_not_compiled_is_not_linked() -> Result<()> {
    let context = Context::builder().build()?;
    let source = [CString::from(c"kernel void broken( {")];
    let program = Program::from(ocl::core::create_program_with_source(&context, &source)?);
    assert_err(Program::link(&context, &[&program], ""), &["program 0 has not been compiled"]);
    let (all, options) = (None::<&[()]>, CString::default());
    ocl::core::compile_program(&program, all, &options, &[], &[], None, None, None).unwrap_err();
    assert_err(Program::link(&context, &[&program], ""), &["program 0 has not been compiled"]);
    Ok(())
}

#[test]
fn a_value_must_fill_its_parameter() -> Result<()> {
    let pq = ProQue::builder().src("kernel void k(float3 three, float4 four) {}").build()?;
    let kernel = pq.kernel_builder("k").arg(Float3::one()).arg([1f32; 4]).build()?;
    for name in ["three", "four"] {
        assert_err(kernel.set_arg(name, [1f32; 3]), &[name, "has 12 bytes", "has 16"]);
    }
    Ok(())
}

#[test]
fn an_empty_include_directory_is_the_current_one() -> Result<()> {
    assert_eq!(Program::builder().include_dir("").get_compiler_options()?.as_c_str(), c"-I.");
    Ok(())
}
