//! A thread with one kind of task, so that it neither waits behind others nor holds them up.

use std::mem;
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};

use super::thread;
use crate::error::Result;
use crate::sys::{contain, lock};

pub(super) type Task = Box<dyn FnOnce() + Send>;

/// Runs tasks in order, on a thread that starts on first use. It goes on during the exit, whose
/// handlers may await.
pub(crate) struct Worker {
    name: &'static str,
    tasks: Mutex<Option<Sender<Task>>>,
}

impl Worker {
    pub const fn new(name: &'static str) -> Worker {
        Worker { name, tasks: Mutex::new(None) }
    }

    pub fn start(&self) -> Result<()> {
        let mut tasks = lock(&self.tasks);
        if tasks.is_none() {
            let (sender, received) = mpsc::channel::<Task>();
            thread::spawn(self.name, move || received.into_iter().for_each(contain))?;
            *tasks = Some(sender);
        }
        Ok(())
    }

    /// Waits for the tasks that it has been given.
    pub fn catch_up(&self) {
        let (sender, ended) = mpsc::channel::<Task>();
        if lock(&self.tasks).is_some() {
            self.run(move || drop(sender));
            let _ = ended.recv();
        }
    }

    /// Hands the task over. It is never run or dropped here: unless the worker has started, it leaks.
    pub fn run(&self, task: impl FnOnce() + Send + 'static) {
        match &*lock(&self.tasks) {
            Some(tasks) => mem::forget(tasks.send(Box::new(task))),
            None => mem::forget(task),
        }
    }
}
