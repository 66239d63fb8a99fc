//! Choosing the queue of some calls, ordering them by events, and awaiting them.

use std::cell::RefCell;
use std::future::poll_fn;
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::task::Poll;

use crate::internal::{Terms, is_in_order, lock, peek, run_in_lane};
use futures::task::AtomicWaker;
use ocl_core::{self as core};

use crate::error::Result;
use crate::objects::command::At;
use crate::objects::event::{ClNullEventPtrEnum, ClWaitListPtrEnum};
use crate::objects::{Event, Queue};

/// Runs calls of [`algo`](crate::algo) and of [arrays](crate::array) on a queue of your choice, with
/// a wait list and events, or in the background for an async task.
///
/// The calls are those that a closure makes on its own thread. They go to the job's queue
/// instead of their buffers', and their results have that queue as their default. A call that is given
/// a queue, such as [`Array::zeros`](crate::array::Array::zeros), still uses that one. Other commands that the
/// closure enqueues are not affected.
///
/// ```
/// use ocl::algo::{self, Job};
/// use ocl::array::Array;
///
/// # futures::executor::block_on(async {
/// let queue = ocl::Queue::builder().build()?;
/// let x = Array::from_slice(&queue, &[3.0f32, 4.0], [2])?;
/// let square = Job::on(&queue).run_async(move || algo::sum(&x * &x)).await?;
/// assert_eq!(square, 25.0);
/// # Ok::<(), ocl::Error>(()) }).unwrap();
/// ```
#[derive(Debug)]
#[must_use = "a job does nothing until it is run"]
pub struct Job<'c> {
    queue: Queue,
    ewait: ClWaitListPtrEnum<'c>,
    enew: ClNullEventPtrEnum<'c>,
}

impl<'c> Job<'c> {
    /// A job on `queue`, which must be of the same context as the buffers and arrays.
    #[inline]
    pub fn on(queue: &Queue) -> Job<'c> {
        Job { queue: queue.clone(), ewait: ClWaitListPtrEnum::Null, enew: ClNullEventPtrEnum::Null }
    }

    /// Makes the job's commands wait on an event, a list or slice of them, or an `Option` of either.
    pub fn ewait<'e: 'c>(self, ewait: impl Into<ClWaitListPtrEnum<'e>>) -> Job<'c> {
        Job { ewait: ewait.into(), ..self }
    }

    /// Asks for events. An [`Event`] gets one that ends after all of the job's commands. An
    /// [`EventList`](crate::EventList), such as that of
    /// [`Profile::events`](crate::profile::Profile::events), gets each command's. They are there once the job
    /// has ended well: for [`run_async`](Self::run_async), when its future has.
    pub fn enew<'e: 'c>(self, enew: impl Into<ClNullEventPtrEnum<'e>>) -> Job<'c> {
        Job { enew: enew.into(), ..self }
    }

    /// Calls `work` on this thread. It blocks only if those calls do. Inside another job, it also has
    /// that job's wait list, and that job gets its events too.
    ///
    /// # Errors
    /// If `work` fails.
    pub fn run<R>(mut self, work: impl FnOnce() -> Result<R>) -> Result<R> {
        let (result, events) = self.settings()?.run(work)?;
        events.into_iter().for_each(|event| self.enew.put(event));
        Ok(result)
    }

    /// Calls `work` on a thread of the library, so that neither compiling nor reading blocks the
    /// executor. The future ends once `work` has returned and its commands have ended.
    ///
    /// The job starts now, and dropping the future doesn't cancel it. The jobs of one queue run one
    /// after another, in the order of these calls; so `work` must not wait for a later one.
    ///
    /// # Errors
    /// If `work` or its last command fails, or no thread can be started.
    ///
    /// # Panics
    /// The future does, if `work` did.
    pub fn run_async<R, F>(self, work: F) -> impl Future<Output = Result<R>> + Send + use<'c, R, F>
    where
        R: Send + 'static,
        F: FnOnce() -> Result<R> + Send + 'static,
    {
        let shared = Arc::new((Mutex::new(None), AtomicWaker::new()));
        let started = self.settings().and_then(|settings| {
            let (shared, settings) = (shared.clone(), Settings { wants_last: true, ..settings });
            Ok(run_in_lane(&self.queue, move || {
                let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
                    let queue = settings.queue.clone();
                    let done = settings.run(work)?;
                    queue.flush().map(|()| done)
                }));
                *lock(&shared.0) = Some(outcome);
                shared.1.wake();
            })?)
        });
        let mut enew = self.enew;
        async move {
            started?;
            let outcome = poll_fn(|cx| {
                shared.1.register(cx.waker());
                lock(&shared.0).take().map_or(Poll::Pending, Poll::Ready)
            });
            let (result, events) =
                outcome.await.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
            if let Some(last) = events.last() {
                last.await?;
            }
            events.into_iter().for_each(|event| enew.put(event));
            Ok(result)
        }
    }

    #[inline]
    fn settings(&self) -> Result<Settings> {
        let (outer, mut waits) = (Settings::current(), Vec::new());
        let inherited = outer.iter().flat_map(|outer| &outer.waits);
        for event in inherited.chain(self.ewait.events()).filter(|event| event.is_valid()) {
            waits.push(event.try_clone()?);
        }
        let wants_all = matches!(self.enew, ClNullEventPtrEnum::EventList(_))
            || outer.as_ref().is_some_and(|outer| outer.wants_all);
        let wants_last = !matches!(self.enew, ClNullEventPtrEnum::Null)
            || outer.as_ref().is_some_and(|outer| outer.wants_last);
        Ok(Settings {
            queue: self.queue.clone(),
            waits,
            wants_last,
            wants_all,
            events: RefCell::default(),
            ends: RefCell::default(),
        })
    }
}

/// What a running job asks of each command.
pub(super) struct Settings {
    pub queue: Queue,
    waits: Vec<core::Event>,
    /// Whether an event is wanted that ends after all commands, and whether each one's is too.
    wants_last: bool,
    wants_all: bool,
    events: RefCell<Vec<Event>>,
    /// Once these have ended, so have all of the job's commands. An in-order queue needs only its last.
    ends: RefCell<Vec<(Queue, Event)>>,
}

thread_local! {
    /// It has no destructor, so another thread-local's can still run a job.
    static CURRENT: ManuallyDrop<RefCell<Option<Rc<Settings>>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

/// Makes the outer job the current one again, also after a panic.
struct Outer(Option<Rc<Settings>>);

impl Drop for Outer {
    #[inline]
    fn drop(&mut self) {
        drop(CURRENT.with(|current| current.replace(self.0.take())));
    }
}

impl Settings {
    /// Those of the job that this thread is running.
    #[inline]
    pub fn current() -> Option<Rc<Settings>> {
        CURRENT.with(|current| current.borrow().clone())
    }

    fn run<R>(self, work: impl FnOnce() -> Result<R>) -> Result<(R, Vec<Event>)> {
        let settings = Rc::new(self);
        let outer = Outer(CURRENT.with(|current| current.replace(Some(settings.clone()))));
        let result = work();
        // Even if this job has failed, its commands are part of the outer one.
        if let Some(outer) = outer.0.as_ref().filter(|outer| outer.wants_last) {
            outer.events.borrow_mut().extend(settings.events.borrow().iter().cloned());
            for (queue, event) in settings.ends.borrow().iter() {
                outer.add_end(queue, event.clone())?;
            }
        }
        Ok((result?, settings.finish()?))
    }

    /// The events that were asked for. The last ends after all of the job's commands.
    #[inline]
    fn finish(&self) -> Result<Vec<Event>> {
        let (mut events, ends) = (self.events.take(), self.ends.take());
        match &ends[..] {
            _ if !self.wants_last => {}
            [(queue, last)] if *queue == self.queue => {
                events.extend((events.last() != Some(last)).then(|| last.clone()));
            }
            _ => {
                let mut waits = self.checked_waits(&self.queue)?.to_vec();
                for (queue, event) in ends {
                    match queue.context_ptr()? == self.queue.context_ptr()? {
                        true => waits.push(event.into()),
                        false => event.wait()?,
                    }
                }
                events.push(self.queue.enqueue_marker(Some(&waits[..]))?);
            }
        }
        Ok(events)
    }

    /// The wait list for a command on `queue`. A queue of another context can't have it.
    #[inline]
    fn checked_waits(&self, queue: &Queue) -> Result<&[core::Event]> {
        // Behind an event that has already failed, a command may never end, or may run after all.
        self.waits.iter().try_for_each(|event| peek(event).map(drop))?;
        Ok(if queue.context_ptr()? == self.queue.context_ptr()? { &self.waits } else { &[] })
    }

    /// Enqueues one of the job's commands.
    #[inline]
    pub fn enqueue(&self, queue: &Queue, command: &mut dyn FnMut(At) -> Result<()>) -> Result<()> {
        let (wait, mut event) =
            (Some(Terms::new(self.checked_waits(queue)?, true)), core::Event::null());
        command(At { queue, wait, event: self.wants_last.then_some(&mut event) })?;
        if self.wants_all {
            self.events.borrow_mut().push(event.try_clone()?.into());
        }
        if self.wants_last { self.add_end(queue, event.into()) } else { Ok(()) }
    }

    #[inline]
    fn add_end(&self, queue: &Queue, event: Event) -> Result<()> {
        let mut ends = self.ends.borrow_mut();
        if is_in_order(queue)? {
            ends.retain(|(its, _)| its != queue);
        } else if ends.len() >= 64 && ends.len() == ends.capacity() {
            ends.retain(|(_, event)| !matches!(peek(event), Ok(true)));
            let running = ends.len();
            ends.reserve(running);
        }
        ends.push((queue.clone(), event));
        Ok(())
    }
}
