//! The helper thread: it runs users' closures, and polls for callbacks that never come.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::exit::{stop_threads_at_exit, unless_exiting};
use super::watch;
use crate::error::Result;
use crate::sys::{lock, remember};

/// The time between two sweeps over all pending events, when callbacks are expected.
const USUAL_REST: Duration = Duration::from_millis(20);
/// A rest grows with the cost of a sweep, up to this.
const LONGEST_REST: Duration = Duration::from_millis(400);

enum Task {
    Check(usize),
    Hurry,
    Run(Box<dyn FnOnce() + Send>),
}

pub(crate) struct Helper(Sender<Task>);

impl Helper {
    pub fn run(&self, closure: impl FnOnce() + Send + 'static) {
        let _ = self.0.send(Task::Run(Box::new(closure)));
    }

    /// Says that an event will get no callback. The sweeps then come at once and slow down again, so
    /// that its end is seen after a thirty-second of the wait at most.
    pub(super) fn hurry(&self) {
        let _ = self.0.send(Task::Hurry);
    }

    pub(super) fn check(&self, key: usize) {
        let _ = self.0.send(Task::Check(key));
    }
}

/// The helper thread, started on first use.
pub(crate) fn start() -> Result<&'static Helper> {
    static HELPER: OnceLock<Helper> = OnceLock::new();
    static STARTING: Mutex<()> = Mutex::new(());
    if let Some(helper) = HELPER.get() {
        return Ok(helper);
    }
    let _alone = lock(&STARTING);
    remember(&HELPER, || {
        let (sender, tasks) = mpsc::channel();
        super::thread::spawn("ocl-helper", move || serve(&tasks))?;
        stop_threads_at_exit();
        Ok(Helper(sender))
    })
}

fn serve(tasks: &Receiver<Task>) {
    let (mut swept, mut cost, mut hurried) = (Instant::now(), Duration::ZERO, None::<Instant>);
    loop {
        let wanted = hurried.map_or(USUAL_REST, |since| (since.elapsed() / 32).min(USUAL_REST));
        let rest = wanted.max(cost * 20).min(LONGEST_REST).saturating_sub(swept.elapsed());
        if rest.is_zero() && !watch::is_idle() {
            let start = Instant::now();
            for key in watch::keys() {
                unless_exiting(|| watch::check(key));
            }
            (swept, cost) = (Instant::now(), start.elapsed());
        }
        let task = if watch::is_idle() {
            cost = Duration::ZERO;
            tasks.recv().ok()
        } else {
            super::thread::rest(tasks, rest)
        };
        match task {
            Some(Task::Check(key)) => unless_exiting(|| watch::check(key)),
            Some(Task::Hurry) => hurried = Some(Instant::now()),
            Some(Task::Run(closure)) => unless_exiting(closure),
            None => {}
        }
    }
}
