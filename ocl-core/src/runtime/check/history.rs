//! What has been done with each buffer, and what that says about its next use.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use super::Culprit;
use super::order::{Stamp, Ticket};
use crate::error::{Error, Result};
use crate::handle::Mem;
use crate::handle::layer::Span;
use crate::sys::lock;

/// How many of a buffer's last uses are remembered.
const MAX_USES: usize = 16;

/// Whether a launch has changed a buffer. It is set once the launch has run, to `None` if it failed.
pub(super) type Changed = Arc<OnceLock<Option<bool>>>;

#[derive(Clone)]
pub(super) enum Access {
    Read,
    Write,
    /// A kernel has a pointer through which it can write.
    MayWrite(Changed),
    /// The same, but nobody will know whether it did.
    Unknown,
}

/// A command's use of a buffer.
pub(super) struct Use {
    /// The history of the buffer, or of the one that it is a part of.
    pub history: Arc<Mutex<History>>,
    /// If other code has the buffer too, its history is incomplete.
    pub is_shared: bool,
    pub touch: Touch,
}

#[derive(Clone)]
pub(super) struct Touch {
    pub culprit: Culprit,
    /// "`out`", or "elements 3 to 5 of a buffer".
    pub object: String,
    pub access: Access,
    /// Within the whole buffer. It is empty for a box with gaps, which may or may not meet another.
    pub bytes: Range<usize>,
}

#[derive(Default)]
pub(super) struct History {
    contents: Contents,
    /// The oldest comes first.
    uses: Vec<(Stamp, Touch)>,
}

#[derive(Default)]
enum Contents {
    #[default]
    Blank,
    /// Blank, unless this launch has changed it.
    BlankUnless(Stamp, Changed),
    Written,
}

/// A finding that stands if a launch turns out to have changed a buffer, or not to have.
pub(super) struct Suspicion {
    pub launch: Stamp,
    pub changed: Changed,
    pub stands_if: bool,
    pub text: String,
}

impl Use {
    /// `touch.bytes` count from the start of `buffer`.
    pub fn new(buffer: &Mem, mut touch: Touch) -> Result<Use> {
        let (whole, start) = buffer.whole()?;
        touch.bytes = start + touch.bytes.start..start + touch.bytes.end;
        let history = whole.attachments().get::<Mutex<History>>();
        if whole.has_outside_contents() {
            lock(&history).contents = Contents::Written;
        }
        Ok(Use { history, is_shared: whole.is_exposed(), touch })
    }

    /// Whether a launch may be the first to write the buffer. Unless the caller `can_tell` afterwards,
    /// it counts as written from now on.
    pub fn may_be_first_write(&self, ticket: &Ticket, can_tell: bool) -> bool {
        let contents = &mut lock(&self.history).contents;
        let is_first =
            matches!((&self.touch.access, &*contents), (Access::MayWrite(_), Contents::Blank));
        if is_first && !(can_tell && ticket.is_certain) {
            *contents = Contents::Written;
            return false;
        }
        is_first
    }
}

pub(super) fn of_transfer(
    culprit: &Culprit,
    from: &Option<Span<'_>>,
    to: &Option<Span<'_>>,
) -> Result<Vec<Use>> {
    let mut uses = Vec::new();
    for (span, access) in [(from, Access::Read), (to, Access::Write)] {
        let Some(Span { buffer, bytes, element_bytes, has_gaps }) = span else { continue };
        let [first, last] = [bytes.start, bytes.end - 1].map(|byte| byte / element_bytes);
        let object = format!("elements {first} to {last} of a buffer");
        let bytes = if *has_gaps { 0..0 } else { bytes.clone() };
        uses.push(Use::new(buffer, Touch { culprit: culprit.clone(), object, access, bytes })?);
    }
    Ok(uses)
}

/// Fails if one command's uses are at fault for certain, and returns what depends on a launch.
pub(super) fn judge(uses: &[Use], ticket: &Ticket) -> Result<Vec<Suspicion>> {
    let mut suspicions = Vec::new();
    for Use { history, touch, .. } in uses.iter().filter(|it| ticket.is_certain && !it.is_shared) {
        let writes_it_too = uses.iter().any(|it| {
            Arc::ptr_eq(&it.history, history) && !matches!(it.touch.access, Access::Read)
        });
        let history = lock(history);
        for (stamp, earlier) in &history.uses {
            let (a, b) = (&touch.bytes, &earlier.bytes);
            let overlap = a.start.max(b.start) < a.end.min(b.end);
            if overlap && !ticket.is_ordered && !ticket.clock.covers(stamp) {
                race([(stamp, earlier), (&ticket.stamp, touch)], &mut suspicions)?;
            }
        }
        let object = &touch.object;
        let text = || touch.culprit.did(format_args!("reads {object}, which nothing has written"));
        match &history.contents {
            _ if writes_it_too => {}
            Contents::Blank => return Err(Error::finding(text())),
            Contents::BlankUnless(launch, changed) => {
                let (launch, changed) = (launch.clone(), changed.clone());
                suspicions.push(Suspicion { launch, changed, stands_if: false, text: text() });
            }
            Contents::Written => {}
        }
    }
    Ok(suspicions)
}

/// Two queues use the same bytes in no order. That is a fault if either writes them.
fn race(both: [(&Stamp, &Touch); 2], suspicions: &mut Vec<Suspicion>) -> Result<()> {
    for ((launch, writer), (_, other)) in [(both[0], both[1]), (both[1], both[0])] {
        let text = || {
            let writes = writer.culprit.did(format_args!("writes {}", writer.object));
            let uses = other.culprit.did(format_args!("uses {}", other.object));
            format!("{writes}, and on another queue {uses}, with no order between them")
        };
        match &writer.access {
            Access::Write => return Err(Error::finding(text())),
            Access::MayWrite(changed) => {
                let (launch, changed) = (launch.clone(), changed.clone());
                suspicions.push(Suspicion { launch, changed, stands_if: true, text: text() });
            }
            Access::Read | Access::Unknown => {}
        }
    }
    Ok(())
}

/// Notes the uses of a command that has been enqueued.
pub(super) fn record(uses: Vec<Use>, ticket: &Ticket) {
    for Use { history, touch, .. } in uses {
        let mut history = lock(&history);
        match (&touch.access, &history.contents) {
            (Access::Read, _) => {}
            (Access::MayWrite(changed), Contents::Blank) => {
                history.contents = Contents::BlankUnless(ticket.stamp.clone(), changed.clone());
            }
            _ => history.contents = Contents::Written,
        }
        if ticket.is_certain {
            if history.uses.len() == MAX_USES {
                history.uses.remove(0);
            }
            history.uses.push((ticket.stamp.clone(), touch));
        }
    }
}
