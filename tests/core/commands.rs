//! Commands that the standard layer's tests don't reach.

use ocl::core::*;

use crate::common::assert_err;
use crate::{NONE, Rig};

#[test]
fn markers_and_barriers_old_and_new_hold_commands_back() -> Result<()> {
    let rig = Rig::new();
    let (queue, buffer) = (&rig.queue, rig.buffer(&[0]));
    type Hold<'a> = &'a dyn Fn(&Event) -> Result<()>;
    let holds: [Hold<'_>; 3] = [
        &|gate| enqueue_wait_for_events(queue, gate).and_then(|()| enqueue_barrier(queue)),
        &|gate| enqueue_barrier_with_wait_list(queue, Some(gate), NONE, None),
        &|gate| enqueue_marker_with_wait_list(queue, Some(gate), NONE, None),
    ];
    for (value, hold) in (1..).zip(holds) {
        let gate = create_user_event(&rig.context)?;
        hold(&gate)?;
        enqueue_fill_buffer(queue, &buffer, value, 0, 1, NONE, NONE, None)?;
        let marker = enqueue_marker(queue)?;
        flush(queue)?;
        assert_ne!(event_status(&marker)?, CommandExecutionStatus::Complete);
        assert_err(marker.set_complete(), &["no user event"]);
        set_user_event_status(&gate, CommandExecutionStatus::Complete)?;
        wait_for_event(&marker)?;
        assert!(event_is_complete(&marker)?);
        assert_eq!(rig.read::<i32>(&buffer), [value]);
    }
    assert_err(wait_for_events(2, &enqueue_marker(queue)?), &["2 events", "list of 1"]);
    Ok(())
}

#[test]
fn migration_keeps_the_contents() -> Result<()> {
    let rig = Rig::new();
    let (buffers, mut moved) = ([rig.buffer(&[1]), rig.buffer(&[2])], Event::null());
    let flags = MemMigrationFlags::OBJECT_HOST;
    enqueue_migrate_mem_objects(&rig.queue, &buffers, flags, NONE, Some(&mut moved), None)?;
    assert_eq!(moved.command_type()?, CommandType::MigrateMemObjects);
    assert_eq!(buffers.map(|buffer| rig.read::<i32>(&buffer)[0]), [1, 2]);
    Ok(())
}

#[test]
fn a_mapping_is_given_back_once_and_to_its_own_buffer() -> Result<()> {
    let rig = Rig::new();
    let (buffer, other) = (rig.buffer(&[1u16, 2, 3]), rig.buffer(&[0u16; 3]));
    // SAFETY: nothing else uses the buffer meanwhile, and two elements are mapped.
    let map = unsafe {
        let mut map = enqueue_map_buffer::<u16, _, _, _>(
            &rig.queue, &buffer, true, MAP_WRITE, 1, 2, NONE, NONE,
        )?;
        map.as_slice_mut(2).copy_from_slice(&[8, 9]);
        map
    };
    assert_err(enqueue_unmap_mem_object(&rig.queue, &other, &map, NONE, NONE), &["another object"]);
    enqueue_unmap_mem_object(&rig.queue, &buffer, &map, NONE, NONE)?;
    assert_err(
        enqueue_unmap_mem_object(&rig.queue, &buffer, &map, NONE, NONE),
        &["already unmapped"],
    );
    assert_eq!(rig.read::<u16>(&buffer), [1, 8, 9]);
    Ok(())
}

#[test]
fn short_slices_wrong_objects_and_wrapping_lengths_are_refused() -> Result<()> {
    let rig = Rig::new();
    let (Rig { context, queue, .. }, buffer) = (&rig, rig.buffer(&[0u32; 4]));
    let format = ImageFormat::new(ImageChannelOrder::Rgba, ImageChannelDataType::Float);
    let desc = ImageDescriptor::new(MemObjectType::Image2d, 2, 2, 1, 0, 0, 0, None);
    // SAFETY: host data is only copied.
    let image = unsafe {
        assert_err(
            create_buffer(context, MEM_COPY_HOST_PTR, 3, Some(&[0u8; 2])),
            &["3 bytes", "has 2"],
        );
        assert_err(create_buffer(context, MEM_READ_WRITE, 2, Some(&[0u8; 2])), &["COPY_HOST_PTR"]);
        assert_err(
            create_buffer::<_, u32>(context, MEM_READ_WRITE, usize::MAX / 4 + 2, None),
            &["overflow"],
        );
        create_image::<_, f32>(context, MEM_READ_WRITE, &format, &desc, None, None)?
    };
    assert_err(
        enqueue_fill_image(queue, &image, &[1f32], [0; 3], [1; 3], NONE, NONE, None),
        &["16 bytes", "has 4"],
    );
    assert_err(
        enqueue_fill_image(queue, &buffer, &[1f32; 4], [0; 3], [1; 3], NONE, NONE, None),
        &["not a buffer"],
    );
    assert_err(enqueue_fill_buffer(queue, &image, 0u8, 0, 1, NONE, NONE, None), &["not an image"]);
    assert_err(enqueue_fill_buffer(queue, &buffer, [0u8; 3], 0, 1, NONE, NONE, None), &["not 3"]);
    assert_err(
        enqueue_fill_buffer(queue, &buffer, 0u32, usize::MAX / 4 + 1, 1, NONE, NONE, None),
        &["overflow"],
    );
    let too_many = enqueue_copy_image_to_buffer::<u32, _, _, _>(
        queue,
        &image,
        &buffer,
        [0; 3],
        [2, 1, 1],
        0,
        NONE,
        NONE,
    );
    assert_err(too_many, &["32", "16"]);
    Ok(())
}

#[test]
fn shared_memory_migrates_and_is_reached_through_stored_pointers() -> Result<()> {
    let rig = Rig::new();
    let inner = svm_alloc::<_, i32>(&rig.context, MEM_READ_WRITE, 4);
    need!(!matches!(inner, Err(Error::Unsupported(_))), "SVM");
    let inner = [inner?];
    enqueue_svm_mem_fill(&rig.queue, &inner[0], 6, 0, 4, NONE, NONE)?;
    let mut moved = Event::null();
    enqueue_svm_migrate_mem(
        &rig.queue,
        &inner,
        MemMigrationFlags::empty(),
        NONE,
        Some(&mut moved),
    )?;
    moved.wait_for()?;

    let source = "kernel void follow(global ulong* b) { b[0] = ((global int*) b[0])[3]; }";
    let (kernel, buffer) =
        (create_kernel(&rig.build(source), "follow")?, rig.buffer(&[inner[0].as_ptr() as u64]));
    set_kernel_arg(&kernel, 0, ArgVal::mem(&buffer))?;
    set_kernel_exec_info_svm_ptrs(&kernel, &inner)?;
    drop(inner);
    let has_system =
        rig.device.svm_capabilities()?.contains(DeviceSvmCapabilities::FINE_GRAIN_SYSTEM);
    assert_eq!(set_kernel_exec_info_fine_grain_system(&kernel, true).is_ok(), has_system);
    // SAFETY: the kernel keeps the allocation alive, and reads its last element.
    unsafe { enqueue_task(&rig.queue, &kernel, NONE, NONE, None) }?;
    assert_eq!(rig.read::<u64>(&buffer), [6]);
    Ok(())
}
