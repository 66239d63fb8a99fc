//! User events that stand for work of the host's, which may be given up.
//!
//! Failing such an event would crash some drivers, so it always completes, and the commands behind it
//! run. Instead it is a [suspect](Suspects) of all that they write, and of their events.

use std::fmt;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use super::{Page, Suspects};
use crate::driver::ask;
use crate::error::Result;
use crate::handle::Event;
use crate::handle::waiters::Watched;
use crate::sys::{Map, MapToVec, lock};

/// Whether the work behind a user event was done. It must be settled before the event is completed.
pub struct Promise(Arc<Page>);

impl fmt::Debug for Promise {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Promise").finish_non_exhaustive()
    }
}

/// The events that have suspects, by address.
struct Doubted {
    events: Map<(Arc<Watched>, Suspects)>,
    /// The insertions and settlements since the last sweep.
    changes: usize,
}

/// A table of this size is swept at each settlement.
const FEW: usize = 32;

static DOUBTED: Mutex<Doubted> = Mutex::new(Doubted { events: Map::new(), changes: 0 });
/// Their number, so that most programs take no lock.
static COUNT: AtomicUsize = AtomicUsize::new(0);

impl Promise {
    /// From now on, the user event and the commands that wait for it depend on the promise.
    #[inline]
    pub fn behind(event: &Event) -> Result<Promise> {
        let (page, suspect) = Page::of_promise();
        doubt(event, suspect).map(|()| Promise(page))
    }

    /// Says that the work was done, or else why not.
    #[inline]
    pub fn settle(&self, why_not: Option<String>) {
        self.0.settle(why_not);
        sweep();
    }
}

/// Gives an event suspects.
pub(crate) fn doubt(event: &Event, suspects: Suspects) -> Result<()> {
    let own = Arc::new(Watched(ManuallyDrop::new(event.try_clone()?)));
    let mut doubted = lock(&DOUBTED);
    doubted.events.get_or_insert_with(event.as_ptr().addr(), || (own, suspects));
    COUNT.store(doubted.events.entries().len(), SeqCst);
    drop(doubted);
    if COUNT.load(SeqCst) > FEW {
        sweep();
    }
    Ok(())
}

/// The suspects of all of the events, or the error of one that is known to be guilty.
#[inline]
pub(crate) fn suspects_of(events: &[Event]) -> Result<Option<Suspects>> {
    #[cold]
    fn look_up(events: &[Event]) -> Result<Option<Suspects>> {
        let (doubted, mut all) = (lock(&DOUBTED), None);
        for event in events {
            all = Suspects::join(all, doubted.events.get(event.as_ptr().addr()).map(|it| &it.1));
        }
        all.as_ref().and_then(Suspects::error).map_or(Ok(all), Err)
    }
    if events.is_empty() || COUNT.load(SeqCst) == 0 { Ok(None) } else { look_up(events) }
}

/// A handle of the event is about to be released.
#[inline]
pub(crate) fn event_dropped(event: &Event) {
    if COUNT.load(SeqCst) > 0 {
        forget(&[event.as_ptr().addr()], 2);
    }
}

/// Keeps the table small, in constant time for each change. An event keeps its context alive.
fn sweep() {
    let mut doubted = lock(&DOUBTED);
    doubted.changes += 1;
    if doubted.events.entries().len() <= FEW + 2 * doubted.changes {
        doubted.changes = 0;
        let keys = doubted.events.entries().map_to_vec(|entry| entry.0);
        drop(doubted);
        forget(&keys, 1);
    }
}

/// Removes those of the events that are cleared, or that nobody can ask about, since they have no
/// more than `own_references`.
#[cold]
fn forget(keys: &[usize], own_references: u32) {
    for &key in keys {
        let Some((event, suspects)) = lock(&DOUBTED).events.get(key).cloned() else { continue };
        let count =
            || ask!(clGetEventInfo(event.0.as_ptr()), CL_EVENT_REFERENCE_COUNT).value::<u32>();
        if suspects.are_cleared() || count().is_ok_and(|count| count <= own_references) {
            let mut doubted = lock(&DOUBTED);
            doubted.events.remove(key);
            COUNT.store(doubted.events.entries().len(), SeqCst);
        }
    }
}
