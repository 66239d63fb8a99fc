//! The less used calls of extensions pass on what they are given.

use ocl::builders::ContextProperties;
use ocl::core::ext::khr_gl_sharing::{GlTextureInfo, GlTextureInfoResult, get_gl_texture_info};
use ocl::core::ext::khr_semaphore::{SemaphoreInfo, SemaphoreInfoResult, get_semaphore_info};
use ocl::core::{self, SamplerProperties};
use ocl::enums::{AddressingMode, CommandType, ContextPropertyValue, FilterMode};
use ocl::ext::{CommandBuffer, Semaphore};
use ocl::{Context, Event, MemFlags, ffi};

use super::{foreign, list, machine, numbers, property, queue};
use crate::common::assert_err;

#[test]
fn a_context_gets_its_opengl_properties() {
    machine((3, 0), "cl_khr_gl_sharing").run(|mock| {
        let mut builders = [Context::builder(), Context::builder()];
        // SAFETY: the mock follows no foreign pointer.
        unsafe {
            builders[0].glx_display(foreign(8)).gl_context(foreign(16));
            builders[0].property(ContextPropertyValue::InteropUserSync(true));
            let mut properties = ContextProperties::new().interop_user_sync(false);
            properties.set_interop_user_sync(true);
            builders[1].properties(properties.glx_display(foreign(8)).gl_context(foreign(16)));
        }
        for builder in builders {
            builder.build()?;
            let call = mock.last("clCreateContext");
            let keys = [0x200A, 0x2008, 0x1085];
            assert_eq!(keys.map(|key| property(&call, key)), [8, 16, 1].map(Some));
        }
        Ok(())
    });
}

#[test]
fn the_texture_calls_of_opencl_1_1() {
    machine((1, 1), "cl_khr_gl_sharing").run(|mock| {
        let (queue, flags) = (queue(), MemFlags::READ_ONLY);
        // SAFETY: the mock has no OpenGL objects to misuse.
        let flat = unsafe {
            core::create_from_gl_texture_3d(&queue, 0x806F, 1, 2, flags)?;
            core::create_from_gl_texture_2d(&queue, 0x0DE1, 3, 4, flags)?
        };
        let given = |function| numbers(&mock.last(function), ["target", "level", "name"]);
        assert_eq!(given("clCreateFromGLTexture3D"), [0x806F, 1, 2]);
        assert_eq!(given("clCreateFromGLTexture2D"), [0x0DE1, 3, 4]);
        // The mock answers with the query's number.
        let level = get_gl_texture_info(&flat, GlTextureInfo::MipmapLevel)?;
        assert!(matches!(level, GlTextureInfoResult::MipmapLevel(0x2005)));
        Ok(())
    });
}

#[test]
fn a_sampler_takes_a_raw_property() {
    machine((3, 0), "cl_khr_mipmap_image").run(|_| {
        let pair = [0x1155, ffi::CL_FILTER_LINEAR.into()];
        let properties = SamplerProperties::new(true, AddressingMode::Clamp, FilterMode::Nearest);
        // SAFETY: it is a filter, as `CL_SAMPLER_MIP_FILTER_MODE` takes.
        let properties = unsafe { properties.raw(pair[0], pair[1]) };
        let sampler = core::create_sampler_with_properties(&queue(), &properties)?;
        assert!(sampler.properties()?.chunks(2).any(|given| given == pair));
        Ok(())
    });
}

#[test]
fn a_semaphores_events_and_queries() {
    machine((3, 0), "cl_khr_semaphore").run(|mock| {
        let (queue, mut signalled) = (queue(), Event::empty());
        let (semaphore, before) = (Semaphore::new(&queue)?, queue.enqueue_marker(None::<()>)?);
        assert_eq!(semaphore.default_queue().as_core(), queue.as_core());
        semaphore.signal().ewait(&before).enew(&mut signalled).enq()?;
        let waits = list(&mock.last("clEnqueueSignalSemaphoresKHR"), "wait_list");
        assert_eq!(waits, [before.as_ptr() as u64]);
        assert_eq!(signalled.command_type()?, CommandType::SemaphoreSignalKhr);

        let given = list(&mock.last("clCreateSemaphoreWithPropertiesKHR"), "properties");
        let answer = get_semaphore_info(&semaphore, SemaphoreInfo::Properties)?;
        assert!(matches!(answer, SemaphoreInfoResult::Properties(words) if words == given));
        assert_eq!(semaphore.properties()?, given);
        // The mock answers no other query.
        assert_err(semaphore.context(), &["CL_SEMAPHORE_CONTEXT_KHR"]);
        assert_err(semaphore.payload(), &["CL_SEMAPHORE_PAYLOAD_KHR"]);
        Ok(())
    });
}

#[test]
fn a_command_buffers_event_and_core() {
    machine((3, 0), "cl_khr_command_buffer@1.0.0").run(|mock| {
        let (queue, mut replayed) = (queue(), Event::empty());
        let recorder = CommandBuffer::record(&queue)?;
        assert!(std::ptr::eq(recorder.as_core(), &*recorder));
        let commands = recorder.finalize()?;
        assert_eq!(commands.as_core().queue(), queue.as_core());
        commands.cmd().enew(&mut replayed).enq()?;
        // Nothing was recorded, so a marker takes the replay's place.
        assert_eq!(replayed.command_type()?, CommandType::Marker);
        mock.fail_once("clGetCommandBufferInfoKHR", ffi::CL_OUT_OF_RESOURCES);
        assert_err(commands.context(), &["CL_COMMAND_BUFFER_CONTEXT_KHR"]);
        Ok(())
    });
}
