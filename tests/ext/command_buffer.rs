//! Recording and replaying.

use std::sync::mpsc;
use std::time::Duration;

use ocl::core::ext::khr_command_buffer::{
    CommandBufferInfo, CommandBufferInfoResult, CommandBufferState, get_command_buffer_info,
};
use ocl::ext::CommandBuffer;
use ocl::{Buffer, CommandQueueProperties, Event, Queue, Result, core};

use crate::common::{assert_err, device_id};
use crate::{queue, step, step_kernel};

#[test]
fn replays_match_the_host() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    const LEN: usize = 24;
    type OnHost = dyn Fn(&mut [[i32; LEN]; 2]);
    let (queue, mut rng) = (queue(), fastrand::Rng::with_seed(6));
    let kernel = step_kernel(&queue, LEN)?;
    for _ in 0..10 {
        let mut host = [(); 2].map(|()| [(); LEN].map(|()| rng.i32(-99..99)));
        let buffers = host.map(|data| Buffer::from_slice(&queue, &data).unwrap());
        let mut recorder = CommandBuffer::record(&queue)?;
        let mut script: Vec<Box<OnHost>> = Vec::new();
        for _ in 0..rng.usize(1..8) {
            let (which, value, len) = (rng.usize(..2), rng.i32(-99..99), rng.usize(..LEN / 2));
            let [from, to] = [(); 2].map(|()| rng.usize(..=LEN - len));
            match rng.u8(..3) {
                0 => {
                    recorder.fill_buffer(&buffers[which], value, to, len)?;
                    script.push(Box::new(move |host| host[which][to..][..len].fill(value)));
                }
                1 => {
                    recorder.copy_buffer::<i32>(
                        &buffers[which],
                        &buffers[1 - which],
                        from,
                        to,
                        len,
                    )?;
                    script.push(Box::new(move |host| {
                        let source = host[which];
                        host[1 - which][to..][..len].copy_from_slice(&source[from..][..len]);
                    }));
                }
                _ => {
                    kernel.set_arg(0, &buffers[which])?;
                    kernel.set_arg(1, value)?;
                    // SAFETY: each work-item touches its own element.
                    unsafe { recorder.launch(&kernel) }?;
                    script.push(Box::new(move |host| {
                        host[which] = host[which].map(|x| step(x, value))
                    }));
                }
            }
        }
        let commands = recorder.finalize()?;
        for _ in 0..rng.usize(..5) {
            commands.enq()?;
            script.iter().for_each(|command| command(&mut host));
        }
        assert_eq!([buffers[0].to_vec()?, buffers[1].to_vec()?], host);
    }
    Ok(())
}

#[test]
fn pending_replays_keep_what_they_use_and_then_let_it_go() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let queue = queue();
    let (scratch, result) =
        (Buffer::from_slice(&queue, &[1; 64])?, Buffer::from_slice(&queue, &[0; 64])?);
    let (destroyed, destruction) = mpsc::channel();
    core::set_mem_object_destructor_callback(&scratch, move || destroyed.send(()).unwrap())?;
    let kernel = step_kernel(&queue, 64)?;
    kernel.set_arg(0, &scratch)?;
    let mut recorder = CommandBuffer::record(&queue)?;
    // SAFETY: each work-item touches its own element.
    unsafe { recorder.launch(&kernel) }?;
    recorder.copy(&scratch, &result)?;
    drop((kernel, scratch));

    let (commands, gate) = (recorder.finalize()?, Event::user(&queue.context())?);
    commands.cmd().ewait(&gate).enq()?;
    commands.enq()?;
    drop(commands);
    assert!(destruction.recv_timeout(Duration::from_millis(50)).is_err());
    gate.set_complete()?;
    assert_eq!(result.to_vec()?, [step(step(1, 1), 1); 64]);
    destruction.recv_timeout(Duration::from_secs(20)).unwrap();
    Ok(())
}

#[test]
fn sync_points_and_replays_keep_their_order_on_an_out_of_order_queue() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let flags = || device_id().command_buffer_supported_queue_properties().unwrap();
    let out_of_order = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
    // PoCL 3 has an older revision, which has a capability in place of the query, and sets it.
    let is_old = crate::common::expected::Driver::Pocl3.is_in_use();
    need!(is_old || flags().contains(out_of_order), "out-of-order recording");
    let queue = Queue::builder().out_of_order().build()?;
    let (a, b) = (Buffer::from_slice(&queue, &[0; 4096])?, Buffer::from_slice(&queue, &[2; 4096])?);
    let kernel = step_kernel(&queue, 4096)?;
    kernel.set_arg(0, &a)?;
    let mut recorder = CommandBuffer::record(&queue)?;
    let copied = recorder.copy(&b, &a)?;
    // SAFETY: each work-item touches its own element.
    let stepped = unsafe { recorder.after(&[copied]).launch(&kernel) }?;
    recorder.after(&[stepped]).copy(&a, &b)?;
    let commands = recorder.finalize()?;
    (0..9).try_for_each(|_| commands.enq())?;
    futures::executor::block_on(commands.enq_async()?)?;
    assert_eq!(b.to_vec()?, [(0..10).fold(2, |x, _| step(x, 1)); 4096]);
    Ok(())
}

#[test]
fn a_command_buffer_describes_itself() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let queue = queue();
    let mut recorder = CommandBuffer::record(&queue)?;
    recorder.fill(&Buffer::from_slice(&queue, &[0])?, 1)?;
    let commands = recorder.finalize()?;
    assert_eq!(commands.state()?, CommandBufferState::Executable);
    assert_eq!(get_command_buffer_info(&commands, CommandBufferInfo::NumQueues)?.to_string(), "1");
    let own = get_command_buffer_info(&commands, CommandBufferInfo::Queues)?;
    assert!(matches!(own, CommandBufferInfoResult::Queues(own) if own == *queue.as_core()));
    commands.enq_async()?.wait()
}

#[test]
fn bad_recordings_are_refused_and_empty_ones_do_nothing() -> Result<()> {
    need_extensions!("cl_khr_command_buffer");
    let queue = queue();
    let (short, long) =
        (Buffer::from_slice(&queue, &[1; 2])?, Buffer::from_slice(&queue, &[2; 3])?);
    let foreign = CommandBuffer::record(&queue)?.fill(&short, 0)?;
    let mut recorder = CommandBuffer::record(&queue)?;
    assert_err(recorder.copy(&long, &short), &["3 elements", "length of 2"]);
    assert_err(recorder.after(&[foreign]).fill(&short, 0), &["another recording"]);
    assert_err(recorder.fill_buffer(&long, [0; 3], 0, 1), &["not 12"]);
    recorder.finalize()?.enq_async()?.wait()?;
    assert_eq!((short.to_vec()?, long.to_vec()?), (vec![1; 2], vec![2; 3]));
    Ok(())
}
