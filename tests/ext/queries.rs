//! Extensions' queries and functions, against what other programs report.

use ocl::core::__private::audit::EXTENSION_FUNCTIONS;
use ocl::core::__private::table_index::row;
use ocl::core::{self, DeviceInfo, DeviceInfoResult, MemFlags, OpenclVersion};
use ocl::ext::{ExtensionFunctions, QueuePriority, QueueThrottle};
use ocl::{Buffer, Context, Queue, Result, ffi};

use crate::common::{assert_err, device_id, output_of, supported};
use crate::{queue, step_kernel};

#[test]
fn a_query_is_answered_or_names_its_extension() {
    let device = device_id();
    for &query in DeviceInfo::ALL.iter().filter(|query| row(query.c_name()).version().is_none()) {
        let extension = row(query.c_name()).extensions().next().unwrap();
        match (core::get_device_info(device, query), device.has_extension(extension).unwrap()) {
            (result, false) => assert_err(result, &[query.c_name(), extension]),
            (Ok(answer), true) => {
                println!("{}: {answer}", query.c_name());
                assert!(!matches!(answer, DeviceInfoResult::Unknown { .. }), "{answer:?}");
            }
            // A query may be newer than the driver's revision of the extension.
            (Err(error), true) => {
                println!("{error}");
                assert_eq!(error.api_code(), Some(ffi::CL_INVALID_VALUE), "{error}");
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU with semaphores and external memory"]
fn a_platform_imports_only_what_its_device_does() -> Result<()> {
    need_extensions!("cl_khr_external_memory", "cl_khr_external_semaphore");
    let (device, platform) = (device_id(), device_id().platform()?);
    let (memory, semaphores) =
        (device.external_memory_import_types()?, device.semaphore_import_types()?);
    assert!(!memory.is_empty());
    assert!(platform.external_memory_import_types()?.iter().all(|kind| memory.contains(kind)));
    assert!(platform.semaphore_import_types()?.iter().all(|kind| semaphores.contains(kind)));
    Ok(())
}

#[test]
fn a_function_is_found_or_names_its_extension() -> Result<()> {
    let (device, mut found) = (device_id(), Vec::new());
    let functions = ExtensionFunctions::of_device(device)?;
    for row in
        EXTENSION_FUNCTIONS.iter().copied().flatten().filter(|row| !row.extensions.is_empty())
    {
        let is_listed = row.extensions.iter().any(|name| device.has_extension(name).unwrap());
        match (row.address)(&functions) {
            Ok(address) => {
                assert!(is_listed, "{}", row.name);
                assert_eq!((row.address)(&functions)?, address);
                found.push(row.name);
            }
            Err(error) => assert_err(Err::<(), _>(error), &[row.name, row.extensions[0]]),
        }
    }
    println!("{found:?}");
    let has_command_buffers = device.has_extension("cl_khr_command_buffer")?;
    assert_eq!(found.contains(&"clCreateCommandBufferKHR"), has_command_buffers);
    Ok(())
}

#[test]
fn a_function_without_a_wrapper_can_be_called() -> Result<()> {
    let ask = ExtensionFunctions::of_device(device_id())?.clGetICDLoaderInfoOCLICD();
    let ask = supported(ask);
    need!(ask.is_some(), "a loader that describes itself");
    const OPENCL_VERSION: u32 = 1;
    let (mut text, mut size) = ([0u8; 64], 0);
    // SAFETY: the room has the size given.
    let status =
        unsafe { ask.unwrap()(OPENCL_VERSION, text.len(), text.as_mut_ptr().cast(), &mut size) };
    assert_eq!(status, ffi::CL_SUCCESS);
    OpenclVersion::from_info_str(&String::from_utf8_lossy(&text[..size]))?;
    Ok(())
}

#[test]
fn the_opengl_functions_of_ffi_need_no_linking() {
    let mut status = 0;
    // SAFETY: the loader refuses a null context.
    let buffer = unsafe { ffi::clCreateFromGLBuffer(std::ptr::null_mut(), 0, 1, &mut status) };
    assert_eq!((buffer.is_null(), status), (true, ffi::CL_INVALID_CONTEXT));
}

#[test]
fn spir_versions_are_a_list() -> Result<()> {
    need_extensions!("cl_khr_spir");
    let (text, list) = (device_id().spir_versions()?, device_id().spir_version_list()?);
    assert!(list.iter().eq(text.split_whitespace()));
    assert!(list.iter().all(|version| ["1.2", "2.0"].contains(&version.as_str())), "{list:?}");
    Ok(())
}

#[test]
fn an_icd_has_a_suffix_and_extensions_have_revisions() -> Result<()> {
    let (device, platform) = (device_id(), device_id().platform()?);
    need!(platform.has_extension("cl_khr_icd")?, "cl_khr_icd");
    let suffix = platform.icd_suffix()?;
    assert!(!suffix.is_empty() && suffix.chars().all(|c| c.is_ascii_alphanumeric()), "{suffix}");
    need!(device.version()? >= OpenclVersion::new(3, 0), "OpenCL 3.0");
    let stores = device.extension_version("cl_khr_byte_addressable_store")?;
    assert_eq!(stores, Some(OpenclVersion::new(1, 0)));
    assert_eq!(device.extension_version("cl_khr_byte")?, None);
    Ok(())
}

#[test]
fn precisions_have_what_the_specification_demands() -> Result<()> {
    need_extensions!("cl_khr_fp16", "cl_khr_fp64");
    assert!(device_id().half_fp_config()?.contains(core::DeviceFpConfig::INF_NAN));
    assert!(device_id().double_fp_config()?.contains(core::DeviceFpConfig::FMA));
    Ok(())
}

#[test]
fn an_intel_device_describes_itself() -> Result<()> {
    need_extensions!("cl_intel_device_attribute_query", "cl_khr_integer_dot_product");
    let device = device_id();
    let raw = core::get_device_info_raw(device, 0x4255)?;
    assert_eq!(device.num_threads_per_eu_intel()?.to_ne_bytes(), *raw);
    assert!(device.num_slices_intel()? > 0);
    assert!(!device.integer_dot_product_capabilities()?.is_empty());
    Ok(())
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn an_nvidia_device_agrees_with_nvidia_smi() -> Result<()> {
    need_extensions!("cl_nv_device_attribute_query", "cl_khr_device_uuid", "cl_khr_pci_bus_info");
    let theirs =
        output_of("nvidia-smi", &["--query-gpu=uuid,pci.bus_id,compute_cap", "--format=csv"]);
    need!(theirs.is_some(), "nvidia-smi");
    let (device, theirs) = (device_id(), theirs.unwrap().to_lowercase().replace('-', ""));
    let (uuid, pci) = (core::get_device_info(device, DeviceInfo::Uuid)?, device.pci_bus_info()?);
    let (major, minor) =
        (device.compute_capability_major_nv()?, device.compute_capability_minor_nv()?);
    let ours = format!("gpu{uuid}, 0000{pci}, {major}.{minor}");
    assert!(theirs.contains(&ours), "{ours} is not in {theirs}");
    assert_eq!((device.pci_bus_id_nv()?, device.warp_size_nv()?), (pci.bus, 32));
    assert!([pci.device, pci.device << 3 | pci.function].contains(&device.pci_slot_id_nv()?));
    assert!(device.async_engine_count_nv()? > 0 && device.gpu_overlap_nv()?);
    Ok(())
}

#[test]
fn a_suggested_local_size_divides_the_global_one() -> Result<()> {
    need_extensions!("cl_khr_suggested_local_work_size");
    let queue = queue();
    let kernel = step_kernel(&queue, 600)?;
    kernel.set_arg(0, Buffer::from_slice(&queue, &[0; 600])?)?;
    let local = core::get_kernel_suggested_local_work_size(&queue, &kernel, 1, None, &[600, 1, 1])?;
    assert!(600 % local[0] == 0, "{local:?}");
    Ok(())
}

#[test]
fn the_extensions_sub_group_query_agrees_with_the_core() -> Result<()> {
    need_extensions!("cl_khr_subgroups");
    let (device, query) = (device_id(), core::KernelSubGroupInfo::SubGroupCountForNdrange);
    let kernel = step_kernel(&queue(), 8)?;
    let ask = supported(ExtensionFunctions::of_device(device)?.clGetKernelSubGroupInfoKHR());
    need!(ask.is_some(), "clGetKernelSubGroupInfoKHR");
    let (local, mut count, word) = (8usize, 0usize, size_of::<usize>());
    let (input, room) = ((&raw const local).cast(), (&raw mut count).cast());
    // SAFETY: the input and the room are one `usize` each.
    let status = unsafe {
        ask.unwrap()(
            kernel.as_ptr(),
            device.as_raw(),
            query as u32,
            word,
            input,
            word,
            room,
            std::ptr::null_mut(),
        )
    };
    assert_eq!(status, ffi::CL_SUCCESS);
    assert_eq!(core::get_kernel_sub_group_info(&kernel, device, query, &[8])?, [count]);
    Ok(())
}

#[test]
fn queue_hints_are_queried_back_or_name_their_extension() -> Result<()> {
    let low = Queue::builder().priority(QueuePriority::Low).build();
    match device_id().has_extension("cl_khr_priority_hints")? {
        true => assert_eq!(low?.priority()?, Some(QueuePriority::Low)),
        false => assert_err(low, &["cl_khr_priority_hints"]),
    }
    let high = Queue::builder().throttle(QueueThrottle::High).build();
    match device_id().has_extension("cl_khr_throttle_hints")? {
        true => assert_eq!(high?.throttle()?, Some(QueueThrottle::High)),
        false => assert_err(high, &["cl_khr_throttle_hints"]),
    }
    Ok(())
}

/// These drivers crash or exit if such a call reaches them.
#[test]
fn sharing_that_the_device_lacks_never_reaches_the_driver() -> Result<()> {
    need!(!device_id().has_extension("cl_khr_gl_sharing")?, "a device without OpenGL sharing");
    let queue = queue();
    let buffer = Buffer::from_slice(&queue, &[1])?;
    let flags = Some(MemFlags::READ_WRITE);
    assert_err(Buffer::<i32>::from_gl_buffer(&queue, flags, 1), &["cl_khr_gl_sharing"]);
    assert_err(buffer.cmd().gl_acquire().enq(), &["cl_khr_gl_sharing"]);
    assert_err(buffer.gl_mipmap_level(), &["cl_khr_gl_sharing"]);
    assert_err(buffer.cmd().egl_release().enq(), &["cl_khr_egl_image"]);
    assert_err(buffer.cmd().d3d11_acquire().enq(), &["cl_khr_d3d11_sharing"]);
    assert_err(Context::builder().on_printf(|_| ()).build(), &["cl_arm_printf"]);
    Ok(())
}
