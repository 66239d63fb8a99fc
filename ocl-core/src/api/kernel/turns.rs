//! Keeps apart the launches that would abort a driver with the quirk `aborts_on_wider_grids`.
//!
//! That driver loads a kernel's code anew for each wider grid, and miscounts the users of the old code
//! if any is still running. It shares code between contexts. So launches of kernels of one name run side
//! by side only if their grids are equally wide; otherwise the later one waits.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::driver::cl;
use crate::error::Result;
use crate::handle::layer::{Enqueuing, Work};
use crate::handle::{CommandQueue, Event, InContext, Pending, Timeline};
use crate::sys::{Map, lock};

/// The [`width_of`] launches that have several.
const MIXED: u64 = 0;

/// The launches of all kernels of one name.
#[derive(Default)]
pub(super) struct Turns {
    /// The timeline of an in-order queue whose launches follow all others anyway, or 0. They take no lock.
    home: AtomicU64,
    /// How many launches are on their way into the queue of the last lane.
    entering: AtomicUsize,
    /// The `number` and the `width` of the last lane, as those launches leave them.
    number: AtomicU64,
    width: AtomicU64,
    lanes: Mutex<Vec<Lane>>,
}

/// A queue whose launches may not have ended.
struct Lane {
    timeline: Arc<Timeline>,
    context: usize,
    /// That of the last launch.
    number: u64,
    width: u64,
    /// Out of order, the width of the launches since the last barrier.
    open_width: u64,
}

/// The right to enqueue a launch.
pub(crate) struct Turn<'q>(&'static Turns, &'q Timeline);

impl Drop for Turn<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.number.fetch_max(self.1.last(), SeqCst);
        self.0.entering.fetch_sub(1, SeqCst);
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Equal for launches that use the same code. Without a local size, the driver picks it by all sizes.
fn width_of(global: &[usize], local: Option<&[usize]>) -> u64 {
    match local {
        Some(local) => hash((local, global.iter().max())),
        None => hash(global),
    }
}

impl Turns {
    /// They are never freed, since launches outlive their kernels.
    #[inline]
    pub fn of(name: &str) -> &'static Turns {
        static ALL: Mutex<Map<&'static Turns>> = Mutex::new(Map::new());
        lock(&ALL).get_or_insert_with(hash(name) as usize, || Box::leak(Box::default()))
    }

    pub fn take<'q>(
        &'static self,
        queue: &'q CommandQueue,
        global: &[usize],
        local: Option<&[usize]>,
    ) -> Result<Turn<'q>> {
        let (timeline, width) = (queue.timeline(), width_of(global, local));
        self.entering.fetch_add(1, SeqCst);
        if self.home.load(SeqCst) != timeline.id {
            self.entering.fetch_sub(1, SeqCst);
            self.change_lanes(queue, width)?;
        } else if self.width.load(SeqCst) != width {
            self.width.store(MIXED, SeqCst);
        }
        Ok(Turn(self, timeline))
    }

    /// Has the queue wait for the launches of other widths, and makes its lane the last.
    #[cold]
    fn change_lanes(&self, queue: &CommandQueue, width: u64) -> Result<()> {
        let (own, context) = (queue.timeline(), queue.context_id()?.addr());
        let mut lanes = lock(&self.lanes);
        self.home.store(0, SeqCst);
        while self.entering.load(SeqCst) > 0 {
            thread::yield_now();
        }
        if let Some(last) = lanes.last_mut() {
            (last.number, last.width) = (self.number.load(SeqCst), self.width.load(SeqCst));
        }
        let mut new = Lane { timeline: own.clone(), context, number: 0, width, open_width: width };
        let (mut waits, mut follows_all) = (Vec::new(), own.is_in_order());
        for lane in lanes.iter().filter(|lane| !lane.timeline.has_passed(lane.number)) {
            let is_own = lane.timeline.id == own.id;
            if is_own && lane.width != width {
                new.width = MIXED;
            }
            let its_width = if is_own { lane.open_width } else { lane.width };
            if its_width == width || is_own && own.is_in_order() {
                follows_all &= is_own;
            } else if lane.timeline.may_be_stalled() {
                // To wait for a launch that waits for the host could be to wait for ever.
                follows_all = false;
                new.open_width = if is_own { MIXED } else { new.open_width };
            } else if let Some(end) = lane.end()? {
                match lane.context == context {
                    true => waits.push(end),
                    // If it has failed, it no longer runs either.
                    false => _ = end.wait_unshown(),
                }
            }
        }
        if !waits.is_empty() {
            barrier(queue, &waits)?;
        }
        lanes.retain(|lane| lane.timeline.id != own.id && !lane.timeline.has_passed(lane.number));
        self.number.store(own.last(), SeqCst);
        self.width.store(new.width, SeqCst);
        lanes.push(new);
        self.entering.fetch_add(1, SeqCst);
        self.home.store(if follows_all { own.id } else { 0 }, SeqCst);
        Ok(())
    }
}

impl Lane {
    /// An event that follows its launches, unless they have ended.
    fn end(&self) -> Result<Option<Event>> {
        let end = match (self.timeline.is_in_order(), self.timeline.pending()) {
            (_, None) => None,
            (true, _) => match self.timeline.fence(self.number) {
                Ok(Some(fence)) => Some(fence.0.try_clone()?),
                _ => None,
            },
            (false, Some(Pending::Queue(queue))) => Some(queue.counted_marker(&[])?.1),
            (false, Some(Pending::Tail(tail))) => {
                tail.marker.as_ref().map(Event::try_clone).transpose()?
            }
        };
        self.timeline.nudge().map(|()| end)
    }
}

fn barrier(queue: &CommandQueue, waits: &[Event]) -> Result<()> {
    let barrier = Enqueuing::own("clEnqueueBarrierWithWaitList", queue, Work::Barrier);
    // SAFETY: `issue` passes a live queue and events.
    let issued = barrier.issue(waits, false, &mut |raw| unsafe {
        cl!(clEnqueueBarrierWithWaitList(raw.queue, raw.count, raw.list, raw.event) if queue)
    });
    issued.map(drop)
}
