//! Replies that make no sense: unknown codes and values, wrong sizes, bad text.

use mock_driver::{Mock, Reply, cl};
use ocl::core::{self, DeviceInfo, DeviceType, Error, MemObjectType, Result};

use crate::common::assert_err;
use crate::harness::{Machine, run};
use crate::rig::{Rig, SOURCE, marker};

fn device_says(mock: Mock, param: u32, bytes: impl Into<Vec<u8>>) {
    mock.reply("clGetDeviceInfo", param, Reply::Bytes(bytes.into()));
}

#[test]
fn unknown_status_codes_are_kept() {
    run(|mock| {
        let rig = Rig::new()?;
        for code in [-7777, 1, i32::MIN, i32::MAX] {
            mock.fail_once("clCreateBuffer", code);
            let error = rig.buffer(&[0]).unwrap_err();
            assert_eq!((error.api_code(), error.api_status()), (Some(code), None));
            assert_err(Err::<(), _>(error), &["clCreateBuffer", &code.to_string()]);
        }
        Ok(())
    });
}

#[test]
fn unknown_values_are_kept() {
    run(|mock| {
        let device = core::default_device()?;
        device_says(mock, cl::DEVICE_TYPE, (1u64 << 40 | cl::DEVICE_TYPE_GPU).to_ne_bytes());
        assert_eq!(device.device_type()?.bits(), 1 << 40 | DeviceType::GPU.bits());

        device_says(mock, cl::DEVICE_LOCAL_MEM_TYPE, 0xbeefu32.to_ne_bytes());
        let shown = core::get_device_info(device, DeviceInfo::LocalMemType)?.to_string();
        assert!(shown.contains("0xbeef"), "{shown}");
        assert_err(device.local_mem_type(), &["CL_DEVICE_LOCAL_MEM_TYPE", "0xbeef"]);
        Ok(())
    });
}

#[test]
fn wrong_sizes_are_errors() {
    run(|mock| {
        let device = core::default_device()?;
        for size in [0, 2, 5, usize::MAX] {
            let reply = Reply::Claiming { bytes: vec![1; 8], size };
            mock.reply("clGetDeviceInfo", cl::DEVICE_MAX_COMPUTE_UNITS, reply.clone());
            assert_err(device.max_compute_units(), &["CL_DEVICE_MAX_COMPUTE_UNITS"]);
        }
        device_says(mock, cl::DEVICE_MAX_WORK_ITEM_SIZES, [1; 23]);
        assert!(matches!(device.max_work_item_sizes(), Err(Error::InvalidReply(_))));
        Ok(())
    });
}

#[test]
fn bad_text_is_decoded_lossily() {
    run(|mock| {
        let rig = Rig::new()?;
        for (bytes, text) in [
            (&b"caf\xe9\0"[..], "caf\u{fffd}"),
            (b"unterminated", "unterminated"),
            (b"early\0end\0", "early"),
            (b"", ""),
        ] {
            device_says(mock, cl::DEVICE_NAME, bytes);
            assert_eq!(rig.device.name()?, text);
        }
        let log = Reply::Bytes(b"line 1: \xff\0".into());
        mock.reply("clGetProgramBuildInfo", cl::PROGRAM_BUILD_LOG, log);
        let Err(Error::ProgramBuild(error)) = rig.program("#error") else { panic!() };
        assert_eq!((error.log(), error.log_bytes()), ("line 1: \u{fffd}", &b"line 1: \xff"[..]));
        Ok(())
    });
}

#[test]
fn an_unreadable_version_is_an_error_that_quotes_it() {
    run(|mock| {
        mock.reply("clGetPlatformInfo", cl::PLATFORM_VERSION, Reply::Bytes(b"Vulkan 1.3\0".into()));
        assert_err(Rig::new(), &["Vulkan 1.3"]);
        Ok(())
    });
}

/// Makes the library ask its own questions, on the paths of success and of failure.
fn curious_workflow() -> Result<()> {
    let rig = Rig::new()?;
    let _ = rig.program("#error").map_err(|error| error.to_string());
    let program = rig.program(SOURCE)?;
    let _ = program.binaries();
    let _ = core::create_kernel(&program, "absent");
    let _ = rig.launch(&core::create_kernel(&program, "add")?);
    let region = core::BufferRegion::<i32>::new(32, 8);
    core::create_sub_buffer(&rig.buffer(&[0; 64])?, core::MemFlags::READ_WRITE, &region)?;
    let image = rig.image(MemObjectType::Image3d, [2; 3], &[0; 8])?;
    rig.read_image::<8>(&image, [0; 3], [2; 3])?;
    marker(&rig.queue, None)?.is_complete().map(drop)
}

/// Whatever the library asks, no size that the driver claims makes it panic, abort or leak.
#[test]
fn no_claimed_size_crashes_a_workflow() {
    for size in [0, 3, usize::MAX / 4, usize::MAX] {
        Machine::version((3, 0)).run(|mock| {
            curious_workflow()?;
            let mut queries = Vec::new();
            for call in mock.log().iter().filter(|call| call.name.ends_with("Info")) {
                let mock_driver::Value::Number(param) = call["param"] else { panic!() };
                queries.push((call.name, param as u32));
            }
            queries.sort();
            queries.dedup();
            let mut errors = 0;
            for &(name, param) in &queries {
                mock.reply(name, param, Reply::Claiming { bytes: Vec::new(), size });
                errors += usize::from(curious_workflow().is_err());
                mock.behave();
            }
            assert!(errors >= 10, "{errors} of {} queries", queries.len());
            Ok(())
        });
    }
}

#[test]
fn an_absurd_number_of_parameters_is_an_error() {
    run(|mock| {
        mock.hide_arg_info();
        let count = Reply::Bytes(u32::MAX.to_ne_bytes().into());
        mock.reply("clGetKernelInfo", cl::KERNEL_NUM_ARGS, count);
        assert_err(Rig::new()?.kernel(), &["CL_KERNEL_NUM_ARGS", &u32::MAX.to_string()]);
        Ok(())
    });
}
