//! The shapes that programs written for ocl 0.19 rely on.

use std::ops::DerefMut;

use ocl::builders::*;
use ocl::enums::*;
use ocl::prm::*;
use ocl::traits::*;
use ocl::*;

#[allow(dead_code, reason = "Rust 1.85 sees no use in an unnamed constant")]
const fn shareable<T: Clone + Send + Sync>() {}
#[allow(dead_code, reason = "as above")]
const fn sendable<T: Send>() {}
const _: () = {
    shareable::<(Platform, Device, Context, Queue, Program, ProQue, Event, EventList, Sampler)>();
    shareable::<(Buffer<f32>, Image<u8>, ContextProperties, ProgramBuilder<'_>)>();
    shareable::<std::sync::Arc<(Error, OclCoreError, FutureMemMap<u8>)>>();
    sendable::<(Kernel, MemMap<u8>, r#async::Transfer<Vec<u8>>, svm::SvmVec<u8>)>();
};

struct Grid;

impl From<Grid> for SpatialDims {
    fn from(_: Grid) -> SpatialDims {
        SpatialDims::Two(2, 2)
    }
}

fn with_generic<'b, T: OclPrm>(
    builder: &mut KernelBuilder<'b>,
    buffer: &'b mut Buffer<T>,
    value: &'b T,
) {
    builder.arg(buffer).arg_named("value", value);
}

#[test]
fn arguments_and_sizes_come_in_every_form() -> Result<()> {
    let source = "kernel void add(global int2* b, int2 v) { b[get_global_id(0)] += v; }";
    let pq = ProQue::builder()
        .platform(Platform::default())
        .device(Device::best()?)
        .src(source)
        .dims(Grid)
        .build()?;
    let (mut buffer, one) = (pq.create_buffer::<Int2>()?, Int2::new(1, 2));
    let (other, mut builder) = (buffer.clone(), pq.kernel_builder("add"));
    with_generic(&mut builder, &mut buffer, &one);
    let kernel = builder.build()?;
    kernel.set_arg(0u32, Some(&other))?;
    kernel.set_arg(0usize, other.clone())?;
    kernel.set_arg(String::from("value"), one)?;
    let sizes: [SpatialDims; 6] = [
        4usize.into(),
        4u32.into(),
        4.into(),
        [4u64].into(),
        (&[4usize, 1, 1]).into(),
        (4, 1).into(),
    ];
    for size in sizes {
        // SAFETY: the buffer has an element for each work-item.
        unsafe {
            kernel
                .cmd()
                .global_work_size(size)
                .local_work_size(kernel.default_local_work_size())
                .enq()
        }?;
    }
    let mut data = vec![Int2::zero(); MemLen::to_len(&pq)];
    other.read(&mut data).ewait(None::<&Event>).enew(None::<&mut EventList>).enq()?;
    assert_eq!(data, [Int2::new(6, 12); 4]);
    Ok(())
}

#[test]
fn devices_flags_and_queries_keep_their_spellings() -> Result<()> {
    let (platform, device) = (Platform::default(), Device::best()?);
    let devices = Device::list_all(platform)?;
    for spec in [
        DeviceSpecifier::from(&devices),
        (&device).into(),
        0usize.into(),
        DeviceType::ALL.into(),
        Device::specifier().first(),
    ] {
        assert!(!Context::builder().platform(platform).devices(spec).build()?.devices().is_empty());
    }
    assert_eq!(Device::list(platform, Some(DeviceType::new().custom()))?, []);
    assert_eq!(
        flags::MEM_READ_WRITE | MemFlags::COPY_HOST_PTR,
        MemFlags::new().read_write().copy_host_ptr()
    );
    let units = device.info(DeviceInfo::MaxComputeUnits)?;
    assert!(
        matches!(units, DeviceInfoResult::MaxComputeUnits(n) if units.to_string().parse() == Ok(n))
    );
    assert_eq!(device.info_raw(ffi::CL_DEVICE_VENDOR_ID)?, device.vendor_id()?.to_ne_bytes());
    assert!(device.to_string().contains(&device.name()?));
    assert_eq!(Error::from("why").to_string(), "why");
    assert_eq!(Error::from(BufferCmdError::MapUnavailable).api_status(), None::<Status>);
    Ok(())
}

#[test]
fn foreign_handles_are_adopted_through_deref_mut() -> Result<()> {
    let (mut queue, foreign) = (crate::queue(), crate::queue());
    let (from, to) =
        (Buffer::from_slice(&foreign, &[1u8, 2])?, Buffer::from_slice(&foreign, &[0u8, 0])?);
    let (raw, null) = (foreign.as_core().as_ptr(), std::ptr::null_mut());
    // SAFETY: the handles are live, and the range lies within both buffers.
    unsafe {
        *queue.deref_mut() = core::CommandQueue::from_raw_copied_ptr(raw);
        assert_eq!(
            ffi::clEnqueueCopyBuffer(raw, from.as_ptr(), to.as_ptr(), 0, 0, 2, 0, null, null),
            0
        );
    }
    assert_eq!(queue.context(), foreign.context());
    assert_eq!(Buffer::<u8>::from_core(to.as_core().clone(), Some(queue))?.to_vec()?, [1, 2]);
    Ok(())
}

#[test]
fn event_lists_are_made_of_any_nesting() -> Result<()> {
    let queue = crate::queue();
    let event = queue.enqueue_marker(None::<&Event>)?;
    let lists: [EventList; 5] = [
        (&event).into(),
        [Some(&event), None].into(),
        (&[&Some(event.clone())][..]).into(),
        ClWaitListPtrEnum::from(&[core::Event::from(event.clone())][..]).into(),
        EventArray::from(&event).into(),
    ];
    assert!(lists.iter().all(|list| list[..] == [event.clone()]));
    assert!(EventList::new().into_marker(&queue)?.is_none());
    let mut array = EventArray::from(&vec![event.clone(); 8]);
    assert!(array.push(event).is_err());
    array.wait_for()
}
