//! The one background thread: it runs users' closures, and polls for callbacks that never come.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::watch;
use crate::Result;
use crate::callback::contain;
use crate::sync::{lock, remember};

/// The time between two sweeps over all pending events. It grows with their cost.
const SHORTEST_REST: Duration = Duration::from_millis(20);
const LONGEST_REST: Duration = Duration::from_millis(400);

enum Task {
    Check(usize),
    Run(Box<dyn FnOnce() + Send>),
}

pub(crate) struct Helper(Sender<Task>);

impl Helper {
    pub fn run(&self, closure: impl FnOnce() + Send + 'static) {
        let _ = self.0.send(Task::Run(Box::new(closure)));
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
        thread::Builder::new().name("ocl-helper".to_owned()).spawn(move || serve(&tasks))?;
        // SAFETY: the function neither unwinds nor exits.
        unsafe { crate::ffi::libc::atexit(stop) };
        Ok(Helper(sender))
    })
}

fn serve(tasks: &Receiver<Task>) {
    let mut next_sweep = Instant::now();
    loop {
        let task = if watch::is_idle() {
            tasks.recv().ok()
        } else {
            tasks.recv_timeout(next_sweep.saturating_duration_since(Instant::now())).ok()
        };
        match task {
            Some(Task::Check(key)) => unless_exiting(|| watch::check(key)),
            Some(Task::Run(closure)) => unless_exiting(closure),
            None => {}
        }
        let start = Instant::now();
        if start >= next_sweep {
            watch::keys().for_each(|key| unless_exiting(|| watch::check(key)));
            next_sweep = Instant::now() + (start.elapsed() * 50).clamp(SHORTEST_REST, LONGEST_REST);
        }
    }
}

static BUSY: AtomicBool = AtomicBool::new(false);
static EXITING: AtomicBool = AtomicBool::new(false);

fn unless_exiting(work: impl FnOnce()) {
    BUSY.store(true, SeqCst);
    while EXITING.load(SeqCst) {
        BUSY.store(false, SeqCst);
        thread::park();
    }
    contain(work);
    BUSY.store(false, SeqCst);
}

/// Keeps the thread out of drivers that are being torn down. They were loaded before this was
/// registered, so their exit handlers run after it.
extern "C" fn stop() {
    EXITING.store(true, SeqCst);
    let start = Instant::now();
    while BUSY.load(SeqCst) && start.elapsed() < LONGEST_REST {
        thread::sleep(Duration::from_micros(100));
    }
}
