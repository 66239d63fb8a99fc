//! Vendors' queries, and functions on several platforms.

use mock_driver::{Device, Platform, Reply};
use ocl::core::ext::intel_device_attribute_query::IntelFeatures;
use ocl::core::{self, DeviceInfo, OpenclVersion};
use ocl::ext::{ExtensionFunctions, Semaphore};
use ocl::{Context, Queue, flags};

use super::{machine, numbers, queue};
use crate::common::assert_err;
use crate::harness::Machine;
use crate::rig::{Rig, SOURCE};

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_ne_bytes()).collect()
}

#[test]
fn vendors_answers_are_decoded() {
    let topology = [&words(&[1])[..], &[0; 17], &[0xc3, 2, 1]].concat();
    let device = Device::gpu("GPU")
        .extensions(
            "cl_amd_device_attribute_query cl_nv_device_attribute_query cl_khr_pci_bus_info \
             cl_qcom_ext_host_ptr cl_intel_device_attribute_query cl_khr_extended_versioning",
        )
        .info(0x4037, topology)
        .info(0x4038, *b"Board\0")
        .info(0x4039, [9usize, 5].map(usize::to_ne_bytes).concat())
        .info(0x4043, words(&[64]))
        .info(0x4007, words(&[3]))
        .info(0x4008, words(&[4]))
        .info(0x4009, words(&[5]))
        .info(0x410F, words(&[1, 0x65, 2, 3]))
        .info(0x40A1, 4096usize.to_ne_bytes())
        .info(0x4256, 2u64.to_ne_bytes())
        .info(0x105F, words(&[1 << 22 | 2 << 12]));
    Machine::new([Platform::new("Mock", [device]).version((1, 2))]).run(|mock| {
        let device = core::default_device()?;
        assert_eq!(
            core::get_device_info(device, DeviceInfo::TopologyAmd)?.to_string(),
            "0000:c3:02.1"
        );
        assert_eq!((device.board_name_amd()?, device.wavefront_width_amd()?), ("Board".into(), 64));
        assert_eq!(device.global_free_memory_kib_amd()?, [9, 5]);
        let nvidia =
            [device.async_engine_count_nv()?, device.pci_bus_id_nv()?, device.pci_slot_id_nv()?];
        assert_eq!(nvidia, [3, 4, 5]);
        assert_eq!(device.pci_bus_info()?.to_string(), "0001:65:02.3");
        assert_eq!(device.page_size_bytes_qcom()?, 4096);
        assert_eq!(device.feature_capabilities_intel()?, IntelFeatures::DPAS);
        assert_eq!(device.opencl_c_numeric_version()?, OpenclVersion::new(1, 2));

        mock.reply("clGetDeviceInfo", 0x4037, Reply::Bytes(vec![0; 24]));
        assert_eq!(device.topology_amd()?, None);
        mock.reply("clGetDeviceInfo", 0x410F, Reply::Bytes(vec![0; 12]));
        assert_err(device.pci_bus_info(), &["12 bytes", "16"]);
        Ok(())
    });
}

#[test]
fn a_getter_of_a_list_skips_what_it_has_no_name_for_and_the_query_keeps_it() {
    use ocl::ext::{ExternalMemoryType as Memory, ExternalSemaphoreType as Signal};
    let extensions = "cl_khr_external_memory cl_khr_external_semaphore";
    machine((3, 0), extensions).run(|mock| {
        let device = core::default_device()?;
        mock.reply("clGetDeviceInfo", 0x204F, Reply::Bytes(words(&[0x2070, 0x7777, 0x2060])));
        mock.reply("clGetDeviceInfo", 0x204D, Reply::Bytes(words(&[0x7777, 0x2059])));
        let known = [Memory::AndroidHardwareBuffer, Memory::OpaqueFd];
        assert_eq!(device.external_memory_import_types()?, known);
        assert_eq!(device.semaphore_import_types()?, [Signal::D3d12Fence]);
        let whole = core::get_device_info(device, DeviceInfo::SemaphoreImportHandleTypesKhr)?;
        assert_eq!(whole.to_string(), "unknown value 0x7777, 0x2059");
        Ok(())
    });
}

#[test]
fn spir_has_a_binary_type_of_its_own() {
    machine((1, 2), "cl_khr_spir").run(|mock| {
        let rig = Rig::new()?;
        mock.reply("clGetDeviceInfo", 0x40E0, Reply::Bytes(b"1.2 2.0\0".into()));
        mock.reply("clGetProgramBuildInfo", 0x1184, Reply::Bytes(words(&[0x40E1])));
        assert_eq!(rig.device.spir_version_list()?, ["1.2", "2.0"]);
        let kind = rig.unbuilt(SOURCE)?.binary_type(rig.device)?;
        assert_eq!(kind, flags::PROGRAM_BINARY_TYPE_INTERMEDIATE);
        Ok(())
    });
}

#[test]
fn functions_are_found_once_for_each_platform_and_gated_for_each_device() {
    let gpu = |name, extensions| Device::gpu(name).extensions(extensions);
    Machine::new([
        Platform::new("A", [gpu("a", "cl_khr_semaphore cl_qcom_perf_hint"), gpu("plain", "")]),
        Platform::new("B", [gpu("b", "cl_qcom_perf_hint")]),
    ])
    .run(|mock| {
        let devices =
            ocl::Platform::list().into_iter().flat_map(|p| ocl::Device::list_all(p).unwrap());
        let [a, plain, b] = Vec::from_iter(devices)[..] else { panic!() };
        let queue = |device| Queue::builder().device(device).build().unwrap();
        Semaphore::new(&queue(a))?;
        assert_err(Semaphore::new(&queue(plain)), &["cl_khr_semaphore", "`plain`"]);
        assert_err(Semaphore::new(&queue(b)), &["cl_khr_semaphore", "`b`"]);

        let before = mock.count("clGetExtensionFunctionAddressForPlatform");
        for (hint, device) in (1..).zip([a, b, a, b]) {
            let set_hint =
                ExtensionFunctions::of_platform(device.platform()?)?.clSetPerfHintQCOM()?;
            let context = Context::builder().devices(device).build()?;
            // SAFETY: the context is of that platform.
            assert_eq!(unsafe { set_hint(context.as_ptr(), hint) }, 0);
            assert_eq!(numbers(&mock.last("clSetPerfHintQCOM"), ["hint"]), [hint.into()]);
        }
        assert_eq!(mock.count("clGetExtensionFunctionAddressForPlatform"), before + 2);
        Ok(())
    });
}

#[test]
fn a_listed_extension_without_its_function_is_an_error() {
    machine((3, 0), "cl_img_cancel_command").run(|_| {
        let missing = ExtensionFunctions::of_device(queue().device())?.clCancelCommandsIMG();
        assert_err(missing, &["no function clCancelCommandsIMG", "cl_img_cancel_command"]);
        Ok(())
    });
}
