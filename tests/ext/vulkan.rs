//! Just enough Vulkan to export memory and semaphores. Its objects are left to the process's end.

use std::os::fd::{FromRawFd, OwnedFd};

use ash::khr::{external_memory_fd, external_semaphore_fd};
use ash::vk;

pub struct Vulkan {
    instance: ash::Instance,
    device: ash::Device,
    local_memory_type: u32,
}

impl Vulkan {
    /// The device with this UUID, if Vulkan has it.
    pub fn of(uuid: [u8; 16]) -> Option<Vulkan> {
        // SAFETY: every structure outlives its call, and the library is never closed.
        unsafe {
            let entry = Box::leak(Box::new(ash::Entry::load().ok()?));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None).ok()?;
            let physical =
                instance.enumerate_physical_devices().ok()?.into_iter().find(|&device| {
                    let mut id = vk::PhysicalDeviceIDProperties::default();
                    let mut properties =
                        vk::PhysicalDeviceProperties2::default().push_next(&mut id);
                    instance.get_physical_device_properties2(device, &mut properties);
                    id.device_uuid == uuid
                })?;
            let memory = instance.get_physical_device_memory_properties(physical);
            let is_local = |kind: &vk::MemoryType| {
                kind.property_flags == vk::MemoryPropertyFlags::DEVICE_LOCAL
            };
            let local_memory_type =
                memory.memory_types_as_slice().iter().position(is_local)? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let names = [external_memory_fd::NAME.as_ptr(), external_semaphore_fd::NAME.as_ptr()];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&names);
            let device = instance.create_device(physical, &info, None).unwrap();
            Some(Vulkan { instance, device, local_memory_type })
        }
    }

    /// Two descriptors of one new allocation.
    pub fn memory(&self, size_bytes: usize) -> [OwnedFd; 2] {
        let kind = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;
        let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(kind);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(size_bytes as u64)
            .memory_type_index(self.local_memory_type)
            .push_next(&mut export);
        let exporter = external_memory_fd::Device::new(&self.instance, &self.device);
        // SAFETY: every structure outlives its call, and each export is a new descriptor.
        unsafe {
            let memory = self.device.allocate_memory(&info, None).unwrap();
            let info = vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(kind);
            [(); 2].map(|()| OwnedFd::from_raw_fd(exporter.get_memory_fd(&info).unwrap()))
        }
    }

    /// Two descriptors of one new semaphore.
    pub fn semaphore(&self) -> [OwnedFd; 2] {
        let kind = vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;
        let mut export = vk::ExportSemaphoreCreateInfo::default().handle_types(kind);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut export);
        let exporter = external_semaphore_fd::Device::new(&self.instance, &self.device);
        // SAFETY: every structure outlives its call, and each export is a new descriptor.
        unsafe {
            let semaphore = self.device.create_semaphore(&info, None).unwrap();
            let info = vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore).handle_type(kind);
            [(); 2].map(|()| OwnedFd::from_raw_fd(exporter.get_semaphore_fd(&info).unwrap()))
        }
    }
}
