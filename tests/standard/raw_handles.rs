//! Handles that pass through their C form.

use ocl::core::{self, ClNullEventPtr};
use ocl::{Event, Result, Sampler, ffi};

use crate::pro_que;

#[test]
fn a_copied_pointer_is_retained_and_a_created_one_is_taken_over() -> Result<()> {
    let pq = pro_que("kernel void idle(global int* b) {}", 1);
    let (buffer, sampler) = (pq.create_buffer::<i32>()?, Sampler::with_defaults(pq.context())?);
    let kernel = pq.kernel_builder("idle").arg(&buffer).build()?;
    macro_rules! check {
        ($($kind:ident $retain:ident: $object:expr;)*) => {$({
            let object: &core::$kind = $object.as_core();
            let before = object.reference_count()?;
            // SAFETY: the object is live, and the reference that is taken over was just added.
            let handles = unsafe {
                assert_eq!(ffi::$retain(object.as_ptr()), ffi::CL_SUCCESS);
                [core::$kind::from_raw_create_ptr, core::$kind::from_raw_copied_ptr]
                    .map(|adopt| adopt(object.as_ptr()))
            };
            assert!(handles.iter().all(|handle| handle.as_ptr() == object.as_ptr()));
            drop(handles);
            assert_eq!(object.reference_count()?, before, stringify!($kind));
        })*};
    }
    pq.finish()?;
    check! {
        Context clRetainContext: pq.context();
        Program clRetainProgram: pq.program();
        Kernel clRetainKernel: kernel;
        Mem clRetainMemObject: buffer;
        Sampler clRetainSampler: sampler;
    }
    Ok(())
}

#[test]
fn an_event_keeps_its_count() -> Result<()> {
    let event = Event::user(&crate::queue().context())?;
    event.set_complete()?;
    let (before, mut filled, mut cloned) =
        (event.reference_count()?, core::Event::null(), core::Event::null());
    // SAFETY: both places are empty, and `into_raw` gives up a reference.
    unsafe {
        *filled.as_ptr_mut() = event.clone().into_raw();
        ClNullEventPtr::clone_from(&mut &mut cloned, &event);
    }
    assert_eq!([filled.as_ptr(), cloned.as_ptr()], [event.as_ptr(); 2]);
    assert_eq!(event.reference_count()?, before + 2);
    drop((filled, cloned));
    assert_eq!(event.reference_count()?, before);
    Ok(())
}

#[test]
fn null_ids_are_null() {
    // SAFETY: neither reaches a driver.
    let (platform, device) = unsafe { (core::PlatformId::null(), core::DeviceId::null()) };
    assert!(platform.as_ptr().is_null() && device.as_raw().is_null());
}
