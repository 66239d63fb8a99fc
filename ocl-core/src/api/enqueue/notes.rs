//! The host's side of kernels' failures: giving a launch its slot, and reading the notes back.

use std::mem::{self, ManuallyDrop};
use std::panic::Location;
use std::sync::{Arc, Mutex};

use crate::api::create_buffer;
use crate::driver::cl;
use crate::error::{Error, Result};
use crate::handle::layer::{self, Enqueuing, Work};
use crate::handle::{
    Access, CommandQueue, Event, Explain, Mem, NOTE_WORDS, Page, SLOTS, Site, Slots, Suspects,
    Verdict,
};
use crate::reactor::watch;
use crate::sys::lock;
use crate::tables::MemFlags;

/// Some slots of a page, on their way to the host.
struct Reading {
    page: Arc<Page>,
    slots: Slots,
    words: Vec<u32>,
    event: Event,
}

impl Reading {
    /// `None` if the host has seen them all.
    fn start(
        queue: &CommandQueue,
        page: &Arc<Page>,
        slots: Slots,
        waits: &[Event],
        blocks: bool,
    ) -> Result<Option<Reading>> {
        let slots = page.unseen(slots);
        let (Some(span), Some(mem)) = (slots.span(), &page.mem) else { return Ok(None) };
        let mut words = ManuallyDrop::new(vec![0u32; span.len() * NOTE_WORDS]);
        let (mem, host) = (mem.raw(), words.as_mut_ptr().cast());
        let (start, size) = (4 * span.start * NOTE_WORDS, 4 * words.len());
        let read = Enqueuing::own("clEnqueueReadBuffer", queue, Work::moving(size));
        // SAFETY: the slots lie within the page. `words` is freed only once the command has ended.
        let (_, event) = Enqueuing { blocks, ..read }.issue(waits, true, &mut |raw| unsafe {
            cl!(clEnqueueReadBuffer(
                raw.queue, mem, raw.block, start, size, host, raw.count, raw.list, raw.event
            ))
        })?;
        Ok(Some(Reading {
            page: page.clone(),
            slots,
            words: ManuallyDrop::into_inner(words),
            event,
        }))
    }

    fn finish(&mut self, launches_have_ended: bool) -> Result<()> {
        self.event.wait_unshown()?;
        self.page.see(self.slots, &mem::take(&mut self.words), launches_have_ended);
        Ok(())
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        if !self.words.is_empty() && !matches!(self.event.outcome(), Some(Ok(()))) {
            // If the closure is dropped unrun, the words must leak.
            let words = ManuallyDrop::new(mem::take(&mut self.words));
            let _ = watch::after(mem::take(&mut self.event), move |event, outcome| {
                if outcome.is_ok() || event.has_ended() {
                    drop(ManuallyDrop::into_inner(words));
                }
            });
        }
    }
}

/// Enqueues reads of the suspects' notes, just before a command that reads their results and waits
/// for `waits`. Only if that command `is_ordered` are the launches sure to have ended by then.
pub(super) fn judge(
    queue: &CommandQueue,
    suspects: &Suspects,
    is_ordered: bool,
    waits: &mut Vec<Event>,
) -> Result<Verdict> {
    let (mut readings, suspects) = (Vec::new(), suspects.clone());
    for (page, slots) in suspects.entries() {
        readings.extend(Reading::start(queue, page, *slots, waits, false)?);
    }
    // So that the verdict never blocks.
    for reading in readings.iter().filter(|_| !queue.timeline().is_in_order()) {
        waits.push(reading.event.try_clone()?);
    }
    Ok(Verdict::new(move || {
        readings.iter_mut().try_for_each(|reading| reading.finish(is_ordered))?;
        suspects.error().map_or(Ok(()), Err)
    }))
}

/// Reads the notes of those suspects that an in-order queue has launched itself. NVIDIA takes 75 µs
/// longer over a read that doesn't block than over one that does.
#[cold]
pub(super) fn hear_own(queue: &CommandQueue, suspects: &Suspects) -> Result<()> {
    let timeline = queue.timeline();
    let is_own = |page: &Page| page.queue == timeline.id && timeline.is_in_order();
    for (page, slots) in suspects.entries().filter(|(page, _)| is_own(page)) {
        Reading::start(queue, page, *slots, &[], true)?.map_or(Ok(()), |mut it| it.finish(true))?;
    }
    Ok(())
}

/// Waits for all commands that use some memory, so that the host can reach it directly. If the host
/// will read it, fails as a read on `queue` would.
#[inline]
pub fn await_memory(queue: &CommandQueue, access: &Access<'_>) -> Result<()> {
    access.record().wait()?;
    let Some(suspects) = access.suspects() else { return Ok(()) };
    hear_own(queue, &suspects)?;
    judge(queue, &suspects, true, &mut Vec::new())?.check()
}

/// A queue's pages.
#[derive(Default)]
struct Notebook {
    /// The page that has free slots, and the queue's last command before its first launch.
    current: Option<(Arc<Page>, u64)>,
    /// Full pages. They are read in the background, so that a long loop doesn't pile up suspects.
    full: Vec<Reading>,
}

impl Notebook {
    #[inline]
    fn page(&mut self, queue: &CommandQueue) -> Result<&Arc<Page>> {
        let timeline = queue.timeline();
        if let Some((page, before)) = self.current.take_if(|(page, _)| page.is_full()) {
            self.full
                .retain_mut(|reading| reading.event.peek().map(|_| reading.finish(true)).is_none());
            let mut waits = Vec::new();
            for event in timeline.kept_since(before).iter().filter(|_| !timeline.is_in_order()) {
                waits.push(event.0.try_clone()?);
            }
            self.full.extend(Reading::start(queue, &page, Slots::ALL, &waits, false)?);
        }
        let current = match self.current.take() {
            Some(current) => current,
            None => {
                let (zeros, flags) = (vec![0u32; SLOTS * NOTE_WORDS], MemFlags::COPY_HOST_PTR);
                // SAFETY: the host data is copied.
                let mem = unsafe { create_buffer(queue, flags, zeros.len(), Some(&zeros)) }?;
                (Page::new(Some(mem), timeline.id), timeline.last())
            }
        };
        Ok(&self.current.insert(current).0)
    }
}

/// Calls `launch`, which enqueues on `queue` a kernel that can fail. It gets the memory for the
/// kernel's note, the note's first word in that, and the launch's [`Terms::suspect`](crate::handle::Terms).
#[inline]
#[track_caller]
pub fn with_note<R, E: From<Error>>(
    queue: &CommandQueue,
    call: &'static str,
    explain: &Explain,
    launch: impl FnOnce(&Mem, u32, &Suspects) -> Result<R, E>,
) -> Result<R, E> {
    let notebook = queue.attachments().get::<Mutex<Notebook>>();
    // Held until the launch is in the queue, so that no reading of the full page gets in before it.
    let mut notebook = lock(&notebook);
    let (page, caller) = (notebook.page(queue)?, layer::caller(Location::caller()));
    let (slot, suspect) = page.take_slot(Site { call, caller, explain: explain.clone() });
    launch(
        page.mem.as_ref().expect("a queue's pages have memory"),
        (slot * NOTE_WORDS) as u32,
        &suspect,
    )
}
