//! A thread for each queue that has blocking work to be done for async tasks.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::worker::Task;
use super::{Unfinished, thread};
use crate::error::Result;
use crate::handle::CommandQueue;
use crate::sys::{contain, lock};

/// How long an idle thread waits for more work before it ends.
const LINGER: Duration = Duration::from_secs(1);

/// By the address of the queue. Tasks are sent under this lock, so none can miss its thread.
static LANES: Mutex<Vec<(usize, Sender<Task>)>> = Mutex::new(Vec::new());

/// Runs `task` on another thread, after the tasks that were given for this queue before.
#[inline]
pub fn run_in_lane(queue: &CommandQueue, task: impl FnOnce() + Send + 'static) -> Result<()> {
    let (key, unfinished) = (queue.as_ptr().addr(), Unfinished::new());
    let task: Task = Box::new(move || {
        let _unfinished = unfinished;
        task();
    });
    let mut lanes = lock(&LANES);
    let at = lanes.iter().position(|(its, _)| *its == key).unwrap_or(lanes.len());
    if at == lanes.len() {
        let (sender, tasks) = mpsc::channel();
        thread::spawn("ocl-job", move || serve(key, &tasks))?;
        lanes.push((key, sender));
    }
    lanes[at].1.send(task).expect("a listed thread receives");
    Ok(())
}

#[inline]
fn serve(key: usize, tasks: &Receiver<Task>) {
    let last_look = || {
        let mut lanes = lock(&LANES);
        tasks.try_recv().inspect_err(|_| lanes.retain(|(its, _)| *its != key)).ok()
    };
    while let Some(task) = thread::rest(tasks, LINGER).or_else(last_look) {
        contain(task);
    }
}
