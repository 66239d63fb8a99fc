//! When commands run. The driver has no thread: whoever makes a command ready runs it.

use crate::event::Event;
use crate::habits::Flushing;
use crate::prelude::*;
use crate::queue::Queue;

/// What an `enqueue` entry point asks for.
pub(crate) struct Command {
    kind: u32,
    blocking: bool,
    uses: Vec<Handle>,
    work: Option<Box<dyn FnOnce() + Send>>,
}

impl Command {
    /// A command of this `cl_command_type` that does nothing.
    pub fn new(kind: u32) -> Command {
        Command { kind, blocking: false, uses: Vec::new(), work: None }
    }

    pub fn blocking(self, blocking: u32) -> Command {
        Command { blocking: blocking != 0, ..self }
    }

    /// Keeps these objects alive until the command ends.
    pub fn using(self, objects: &[Handle]) -> Command {
        Command { uses: objects.into(), ..self }
    }

    pub fn doing(self, work: impl FnOnce() + Send + 'static) -> Command {
        Command { work: Some(Box::new(work)), ..self }
    }
}

/// A command in a queue.
pub(crate) struct Pending {
    command: Command,
    event: Handle,
    waits_for: Vec<Handle>,
    flushed: bool,
    running: bool,
}

impl State {
    pub fn tick(&mut self) -> u64 {
        self.clock += 1000;
        self.clock
    }

    /// The events of a queue's unfinished commands.
    pub fn unfinished(&self, queue: Handle) -> Vec<Handle> {
        self.pending.get(&queue).into_iter().flatten().map(|pending| pending.event).collect()
    }

    fn status(&self, event: Handle) -> Code {
        self.peek::<Event>(event).map_or(COMPLETE, |event| event.status)
    }

    /// What starts the commands of a queue.
    pub fn flushing(&self, queue: Handle) -> Flushing {
        if self.needs_flush { Flushing::WhenTold } else { self.habits_of(queue).flushing }
    }

    /// The queue and position of a command that has nothing left to wait for.
    fn next_ready(&self) -> Option<(Handle, usize)> {
        self.pending.iter().find_map(|(&queue, commands)| {
            let flags = self.peek::<Queue>(queue)?.flags;
            for (position, pending) in commands.iter().enumerate() {
                if !pending.running
                    && (pending.flushed || self.flushing(queue) == Flushing::Needless)
                    && pending.waits_for.iter().all(|&event| self.status(event) <= COMPLETE)
                {
                    return Some((queue, position));
                }
                if flags & QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0
                    || pending.command.kind == COMMAND_BARRIER
                {
                    break;
                }
            }
            None
        })
    }
}

impl Locked {
    pub fn enqueue(
        &mut self,
        queue: Handle,
        command: Command,
        num_events: u32,
        wait_list: In<Handle>,
        event: Out<Handle>,
    ) -> Result {
        let waits_for = self.list::<Event>("wait_list", wait_list, num_events);
        self.submit(queue, command, waits_for.or(Err(INVALID_EVENT_WAIT_LIST))?, event)
    }

    pub fn submit(
        &mut self,
        queue: Handle,
        command: Command,
        mut waits_for: Vec<Handle>,
        event_ret: Out<Handle>,
    ) -> Result {
        let flags = self.get::<Queue>(queue)?.flags;
        require(flags & QUEUE_ON_DEVICE == 0, INVALID_COMMAND_QUEUE)?;
        if waits_for.is_empty()
            && flags & QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0
            && matches!(command.kind, COMMAND_MARKER | COMMAND_BARRIER)
        {
            waits_for = self.unfinished(queue);
        }
        let needed = [&command.uses[..], &waits_for].concat();
        let context = self.context_of(queue);
        require(needed.iter().all(|&it| self.context_of(it) == context), INVALID_CONTEXT)?;
        needed.into_iter().for_each(|object| self.hold(object));
        if self.flushing(queue) == Flushing::WhenAskedOrAwaited {
            for &event in &waits_for {
                let other = self.get::<Event>(event)?.queue;
                if other != queue {
                    self.flush(other);
                }
            }
        }

        let event = Event::new(command.kind, queue, QUEUED, self.tick());
        let event = self.create_held(event, &[queue]);
        if !event_ret.is_null() {
            self.retain::<Event>(event)?;
            event_ret.set(event);
        }
        let blocking = command.blocking;
        let pending = Pending { command, event, waits_for, flushed: false, running: false };
        self.pending.entry(queue).or_default().push_back(pending);
        // Like every real driver, a blocking call succeeds even if its command failed.
        if blocking {
            self.wait(&[event])
        } else {
            self.advance()
        }
        Ok(())
    }

    pub fn flush(&mut self, queue: Handle) {
        let newest_first = self.pending.get_mut(&queue).into_iter().flatten().rev();
        let submitted = Vec::from_iter(newest_first.take_while(|it| !it.flushed).map(|it| {
            it.flushed = true;
            it.event
        }));
        if self.flushing(queue) != Flushing::Needless {
            for event in submitted {
                self.get::<Event>(event).unwrap().status = SUBMITTED;
            }
        }
        self.advance();
    }

    /// Flushes the queues of these events, and no other, and blocks until they have ended.
    pub fn wait(&mut self, events: &[Handle]) {
        for &event in events {
            self.flush(self.peek::<Event>(event).map_or(Handle::NULL, |event| event.queue));
        }
        self.block_until(|state| events.iter().all(|&event| state.status(event) <= COMPLETE));
    }

    /// Runs every command that may run.
    pub fn advance(&mut self) {
        while self.allowance != Some(0) {
            let Some((queue, position)) = self.next_ready() else { break };
            self.allowance = self.allowance.map(|commands| commands - 1);
            let pending = &mut self.pending.get_mut(&queue).unwrap()[position];
            pending.running = true;
            let (event, work) = (pending.event, pending.command.work.take());
            if pending.waits_for.clone().iter().any(|&event| self.status(event) < COMPLETE) {
                self.end(queue, event, EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
            } else {
                self.unlocked(|| work.into_iter().for_each(|work| work()));
                self.end(queue, event, COMPLETE);
            }
        }
    }

    pub fn fail_commands(&mut self, code: Code) {
        let doomed = self.pending.iter().flat_map(|(&queue, commands)| {
            commands.iter().filter(|it| !it.running).map(move |it| (queue, it.event))
        });
        for (queue, event) in doomed.collect::<Vec<_>>() {
            self.end(queue, event, code);
        }
    }

    fn end(&mut self, queue: Handle, event: Handle, status: Code) {
        let commands = self.pending.get_mut(&queue).unwrap();
        let position = commands.iter().position(|pending| pending.event == event).unwrap();
        let Pending { command, waits_for, .. } = commands.remove(position).unwrap();
        if commands.is_empty() {
            self.pending.remove(&queue);
        }
        self.settle(event, status);
        for object in [command.uses, waits_for, vec![event]].concat() {
            self.let_go(object);
        }
    }
}
