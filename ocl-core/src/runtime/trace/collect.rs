//! Finds the commands that have ended, and keeps the number of the others bounded.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::chrome::Notes;
use super::recorder::{BACKLOG, Pending};
use super::{RECORDER, waited};
use crate::handle::UNSET_USER_EVENTS;
use crate::reactor::callback;
use crate::sys::lock;

/// The longest that the trace holds the program up, since a command may be waiting for the program.
const PATIENCE: Duration = Duration::from_secs(1);

/// The right to collect. One thread has it at a time, so that commands are recorded in order.
struct Turn;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Which of a queue's commands to ask about.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Up to the first that hasn't ended.
    Oldest,
    /// Out of order, later ones may have overtaken that. This also flushes the queue.
    All,
    /// All, and their events are kept. Releasing one could destroy a context during the exit.
    AtExit,
}

impl Turn {
    /// It never waits. Nor has a driver's callback a turn: rusticl would deadlock on the questions.
    fn take() -> Option<Turn> {
        if callback::is_running() || IS_TAKEN.swap(true, SeqCst) { None } else { Some(Turn) }
    }

    fn busy_tracks(&self) -> Vec<usize> {
        match &mut *lock(&RECORDER) {
            Some(recorder) => recorder.busy_tracks(),
            None => Vec::new(),
        }
    }

    fn collect(&self, key: usize, reach: Reach) {
        let mut running = Vec::new();
        for _ in 0..backlog(key) {
            let Some(Some(mut command)) = lock(&RECORDER).as_mut().map(|it| it.take_oldest(key))
            else {
                break;
            };
            let Some(fate) = command.fate() else {
                running.push(command);
                if reach == Reach::Oldest { break } else { continue }
            };
            if let Some(recorder) = &mut *lock(&RECORDER) {
                recorder.record(key, &mut command.label, fate);
            }
            if reach == Reach::AtExit {
                mem::forget(command);
            }
        }
        if let (Reach::All | Reach::AtExit, Some(newest)) = (reach, running.last()) {
            let _ = newest.event.0.polled_status();
        }
        if let Some(track) = lock(&RECORDER).as_mut().and_then(|it| it.tracks.get_mut(key)) {
            while let Some(command) = running.pop() {
                track.pending.push_front(command);
            }
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        IS_TAKEN.store(false, SeqCst);
    }
}

fn backlog(key: usize) -> usize {
    lock(&RECORDER).as_ref().and_then(|it| it.tracks.get(key)).map_or(0, |it| it.pending.len())
}

/// Keeps a command until it has ended. Drivers let the host run ahead without limit, and this doesn't.
pub(super) fn later(key: usize, command: Pending) {
    let mut recorder = lock(&RECORDER);
    let Some(track) = recorder.as_mut().and_then(|it| it.tracks.get_mut(key)) else { return };
    track.pending.push_back(command);
    if track.pending.len() < BACKLOG / 2 {
        track.limit = BACKLOG;
    }
    let (limit, is_full) = (track.limit, track.pending.len() >= track.limit);
    drop(recorder);
    if !is_full {
        return Turn::take().map_or((), |turn| turn.collect(key, Reach::Oldest));
    }
    let began = Instant::now();
    let left = catch_up(key, limit / 2, began, Reach::All);
    waited(began, "wait for the backlog", &Notes::default());
    if left < limit && began.elapsed() > PATIENCE {
        // The device is only slow.
        return;
    }
    // If it has stalled, this keeps each further command from waiting too.
    if let Some(track) = lock(&RECORDER).as_mut().and_then(|it| it.tracks.get_mut(key)) {
        track.limit = limit.max(2 * left);
    }
}

/// Waits until at most `most` of the queue's commands are left, and says how many are.
fn catch_up(key: usize, most: usize, began: Instant, mut reach: Reach) -> usize {
    loop {
        if let Some(turn) = Turn::take() {
            turn.collect(key, reach);
            if reach == Reach::All {
                reach = Reach::Oldest;
            }
            if backlog(key) <= most {
                return backlog(key);
            }
        }
        // Commands may be waiting for a user event, or for this callback to return.
        let is_futile = UNSET_USER_EVENTS.load(SeqCst) > 0 || callback::is_running();
        if is_futile || began.elapsed() > PATIENCE {
            return backlog(key);
        }
        thread::sleep(Duration::from_micros(200));
    }
}

/// Records what has ended, in all queues.
pub(super) fn all() {
    if let Some(turn) = Turn::take() {
        for &key in &turn.busy_tracks() {
            turn.collect(key, Reach::Oldest);
        }
    }
}

/// Gives running commands a moment to end, and records all that have.
#[cfg(unix)]
pub(super) fn last_time() {
    let began = Instant::now();
    let keys = loop {
        match Turn::take() {
            Some(turn) => break turn.busy_tracks(),
            None if began.elapsed() > PATIENCE => return,
            None => thread::yield_now(),
        }
    };
    for &key in &keys {
        catch_up(key, 0, began, Reach::AtExit);
    }
}
