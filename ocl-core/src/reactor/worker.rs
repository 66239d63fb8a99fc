//! A thread with one kind of task, so that it neither waits behind others nor holds them up.

use std::mem;
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};

use super::exit::{stop_threads_at_exit, unless_exiting};
use super::thread;
use crate::error::Result;
use crate::sys::lock;

type Task = Box<dyn FnOnce() + Send>;

/// Runs tasks in order, on a thread that starts on first use.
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
            thread::spawn(self.name, move || received.into_iter().for_each(unless_exiting))?;
            stop_threads_at_exit();
            *tasks = Some(sender);
        }
        Ok(())
    }

    /// Hands the task over. It is never run or dropped here: unless the worker has started, it leaks.
    pub fn run(&self, task: impl FnOnce() + Send + 'static) {
        match &*lock(&self.tasks) {
            Some(tasks) => mem::forget(tasks.send(Box::new(task))),
            None => mem::forget(task),
        }
    }
}
