//! Keeps launches until they have run, and findings until the program waits.

use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{mem, thread};

use super::Culprit;
use super::guard::GUARD_BYTES;
use super::history::{Changed, Suspicion};
use super::order::{Clock, Stamp};
use super::shadow::Shadow;
use super::tools::Tools;
use crate::error::{Error, Result};
use crate::handle::{Event, Mem};
use crate::reactor::callback;
use crate::sys::{Level, Map, Topic, lock};

/// The words that guard.cl notes for each piece of memory.
pub(super) const NOTES: usize = 5;
/// With this many launches pending, those that have run are looked at without a wait.
const BACKLOG: usize = 256;
/// A loop repeats its fault, so few findings are worth keeping.
const MAX_FINDINGS: usize = 8;

pub(super) struct Launched {
    pub culprit: Culprit,
    pub stamp: Stamp,
    /// After it, the notes are complete.
    pub done: Event,
    pub may_be_awaited: bool,
    pub is_in_order: bool,
    pub tools: Arc<Tools>,
    pub notes: Mem,
    pub watched: Vec<Watched>,
    /// They must outlive their commands.
    pub _shadows: Vec<Arc<Shadow>>,
}

/// Memory that has guard zones during a launch.
pub(super) struct Watched {
    /// Its parameters.
    pub name: String,
    pub size_bytes: usize,
    /// `None` if nothing tells.
    pub element_bytes: Option<usize>,
    pub is_read_only: bool,
    pub changed: Changed,
}

#[derive(Default)]
pub(super) struct Reports {
    state: Mutex<State>,
    /// Held while launches are out of the list, so that no wait overlooks them.
    examiner: Mutex<()>,
    stand_ins: Mutex<StandIns>,
}

#[derive(Default)]
struct State {
    launches: Vec<Launched>,
    /// How many there were after the last look.
    running: usize,
    /// Each with the command whose wait reports it.
    suspicions: Vec<(Stamp, Suspicion)>,
    findings: Vec<(Stamp, String)>,
}

/// The event that the program was given for a launch, by its address, and the kernel's own.
#[derive(Default)]
struct StandIns {
    events: Map<[Event; 2]>,
    /// How many were left after the last sweep.
    in_use: usize,
}

impl Reports {
    pub fn expect(&self, launched: Launched) {
        lock(&self.state).launches.push(launched);
    }

    pub fn suspect(&self, stamp: &Stamp, suspicions: Vec<Suspicion>) {
        for suspicion in suspicions {
            lock(&self.state).suspicions.push((stamp.clone(), suspicion));
        }
    }

    /// Keeps the list short in a program that seldom waits.
    pub fn catch_up(&self) -> Result<()> {
        let state = lock(&self.state);
        let is_due = state.launches.len() + state.suspicions.len() >= 2 * state.running + BACKLOG;
        drop(state);
        if is_due { self.examine(&Clock::default()) } else { Ok(()) }
    }

    /// Fails with the findings about these commands, which the program has waited for.
    pub fn deliver(&self, awaited: &Clock) -> Result<()> {
        self.examine(awaited)?;
        let mut texts = Vec::new();
        lock(&self.state).findings.retain(|(stamp, text)| {
            let is_due = awaited.covers(stamp);
            texts.extend(is_due.then(|| text.clone()));
            !is_due
        });
        if texts.is_empty() { Ok(()) } else { Err(Error::finding(texts.join("\n"))) }
    }

    /// The findings that no wait has taken. It waits for the launches as long as it is `patient`.
    pub fn leftovers(&self, patient: &dyn Fn() -> bool) -> Vec<String> {
        let is_running = |launch: &Launched| {
            launch.may_be_awaited && matches!(launch.done.polled_status(), Ok(1..))
        };
        while !callback::is_running()
            && lock(&self.state).launches.iter().any(is_running)
            && patient()
        {
            thread::sleep(Duration::from_millis(1));
        }
        let _ = self.examine(&Clock::default());
        Vec::from_iter(lock(&self.state).findings.drain(..).map(|(_, text)| text))
    }

    /// Looks at the launches that have run, and at those that a finding about `awaited` depends on.
    fn examine(&self, awaited: &Clock) -> Result<()> {
        // Reading the notes blocks, which a driver's thread must not.
        if callback::is_running() {
            return Ok(());
        }
        let (_examiner, mut state) = (lock(&self.examiner), lock(&self.state));
        let mut needed = Vec::new();
        for (stamp, suspicion) in &state.suspicions {
            needed.extend(awaited.covers(stamp).then(|| suspicion.launch.clone()));
        }
        let launches = mem::take(&mut state.launches);
        drop(state);

        let (mut running, mut outcome) = (Vec::new(), Ok(()));
        for launch in launches {
            // A status can lag behind that of a later command.
            let is_due = launch.is_in_order && awaited.covers(&launch.stamp);
            if launch.may_be_awaited && (is_due || needed.contains(&launch.stamp)) {
                let _ = launch.done.wait_unseen();
            }
            match launch.done.status_code() {
                Ok(1..) => running.push(launch),
                Ok(0) => outcome = outcome.and(self.read_notes(&launch)),
                // The program hears of a command's failure from the driver.
                _ => {}
            }
        }

        let mut state = lock(&self.state);
        running.append(&mut state.launches);
        state.launches = running;
        for (stamp, suspicion) in mem::take(&mut state.suspicions) {
            match suspicion.changed.get() {
                Some(&changed) if changed == Some(suspicion.stands_if) => {
                    state.find(stamp, suspicion.text)
                }
                None => state.suspicions.push((stamp, suspicion)),
                _ => {}
            }
        }
        state.running = state.launches.len() + state.suspicions.len();
        outcome
    }

    fn read_notes(&self, launch: &Launched) -> Result<()> {
        let notes = launch.tools.read(&launch.notes)?;
        for (watched, notes) in launch.watched.iter().zip(notes.chunks(NOTES)) {
            watched.changed.get_or_init(|| Some(notes[4] != u32::MAX));
            if let Some(text) = watched.fault(notes) {
                lock(&self.state)
                    .find(launch.stamp.clone(), launch.culprit.did(format_args!("{text}")));
            }
        }
        Ok(())
    }

    /// Remembers the kernel's own event, whose times the program will want.
    pub fn stand_in(&self, given: &Event, own: Event) -> Result<()> {
        let (pair, mut stand_ins) = ([given.try_clone()?, own], lock(&self.stand_ins));
        if stand_ins.events.entries().len() >= 2 * stand_ins.in_use + BACKLOG {
            let entries = stand_ins.events.entries().iter();
            let unused = entries.filter(|(_, [given, _])| matches!(given.reference_count(), Ok(1)));
            for address in Vec::from_iter(unused.map(|(address, _)| *address)) {
                stand_ins.events.remove(address);
            }
            stand_ins.in_use = stand_ins.events.entries().len();
        }
        stand_ins.events.get_or_insert_with(given.as_ptr().addr(), || pair);
        Ok(())
    }

    pub fn launch_behind(&self, given: &Event) -> Option<Event> {
        lock(&self.stand_ins).events.get(given.as_ptr().addr())?[1].try_clone().ok()
    }
}

impl State {
    fn find(&mut self, stamp: Stamp, text: String) {
        if self.findings.len() < MAX_FINDINGS && self.findings.iter().all(|known| known.1 != text) {
            Topic::Check.log(Level::Error, format_args!("{text}"));
            self.findings.push((stamp, text));
        }
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.changed.get_or_init(|| None);
    }
}

impl Watched {
    /// What the kernel did wrong, by the notes of guard.cl.
    fn fault(&self, notes: &[u32]) -> Option<String> {
        let note = |index: usize| (notes[index] != u32::MAX).then_some(i64::from(notes[index]));
        let (size, last) = (self.size_bytes as i64, GUARD_BYTES as i64 - 1);
        let has = |unit| format!("has {}", size / unit);
        let unit = self.element_bytes.unwrap_or(1) as i64;
        let (bytes, what) = match (note(0).zip(note(1)), note(2).zip(note(3)), note(4)) {
            (Some((near, far)), ..) => ([far - last - 1, -1 - near], has(unit)),
            (_, Some((near, far)), _) => ([size + near, size + last - far], has(unit)),
            (.., Some(first)) if self.is_read_only => ([first; 2], "is READ_ONLY".to_owned()),
            _ => return None,
        };
        let noun = if self.element_bytes.is_some() { "element" } else { "byte" };
        let which = match bytes.map(|byte| byte.div_euclid(unit)) {
            [first, last] if first == last => format!("{noun} {first}"),
            [first, last] => format!("{noun} {first} to {noun} {last}"),
        };
        Some(format!("wrote {which} of {}, which {what}", self.name))
    }
}
