//! The driver's state, and what happens before and after every entry point.

use crate::command::Pending;
use crate::control::{Callbacks, FailedEvents, Reply};
use crate::log::{Call, Value};
use crate::objects::Slot;
use crate::platform::{Platform, Version};
use crate::prelude::*;
use std::collections::{BTreeMap, VecDeque};
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard};

/// Only entry points may name this: a test links a second copy of the crate, whose one is unused.
pub(crate) static DRIVER: LazyLock<Driver> = LazyLock::new(Driver::default);

#[derive(Default)]
pub(crate) struct Driver {
    state: Mutex<State>,
    progress: Condvar,
}

pub(crate) type Callback = Arc<dyn Fn() + Send + Sync>;

#[derive(Default)]
pub(crate) struct State {
    pub objects: Vec<Slot>,
    pub platforms: Vec<Handle>,
    /// Unfinished commands by queue, oldest first.
    pub pending: BTreeMap<Handle, VecDeque<Pending>>,
    pub svm: BTreeMap<Address, Handle>,
    pub clock: u64,

    pub callbacks: Callbacks,
    pub failed_events: FailedEvents,
    pub needs_flush: bool,
    pub hides_arg_info: bool,
    /// How many more commands may run, if they are being held back.
    pub allowance: Option<usize>,
    /// How many calls succeed before one fails with the code.
    pub countdown: Option<(usize, Code)>,
    /// The code with which an entry point fails, and how many more times.
    pub failures: BTreeMap<String, (Code, usize)>,
    pub replies: BTreeMap<(String, u32), Reply>,

    /// Callbacks to run as soon as the lock is free.
    pub due: Vec<Callback>,
    pub late: Vec<Callback>,

    pub counts: BTreeMap<&'static str, usize>,
    pub log: Vec<Call>,
    pub log_is_off: bool,
    pub violations: Vec<String>,
}

impl State {
    /// Schedules a user's callback in the way that the test chose.
    pub fn call_back(&mut self, callback: impl Fn() + Send + Sync + 'static) {
        let callback: Callback = Arc::new(callback);
        if matches!(self.callbacks, Callbacks::Inline | Callbacks::Twice) {
            self.due.push(callback.clone());
        }
        if matches!(self.callbacks, Callbacks::Late | Callbacks::Twice) {
            self.late.push(callback);
        }
    }

    fn sabotage(&mut self, name: &str) -> Option<Code> {
        match self.countdown.take() {
            Some((0, code)) => return Some(code),
            later => self.countdown = later.map(|(calls, code)| (calls - 1, code)),
        }
        let (code, times) = self.failures.get_mut(name)?;
        *times = times.checked_sub(1)?;
        Some(*code)
    }
}

/// What a platform must have for an entry point to be called on it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gate {
    Since(Version),
    /// Any of these, which are separated by spaces.
    Extension(&'static str),
}

impl Driver {
    pub fn lock(&'static self, name: &'static str) -> Locked {
        let call = Call { name, args: Vec::new(), sabotaged: false };
        Locked { driver: self, state: Some(self.state.lock().unwrap()), call }
    }

    /// Counts, checks, perhaps sabotages, runs and logs an entry point.
    pub fn call<T>(
        &'static self,
        name: &'static str,
        gate: Gate,
        args: Vec<(&'static str, Value)>,
        body: impl FnOnce(&mut Locked) -> Result<T>,
    ) -> Result<T> {
        let mut cl = self.lock(name);
        cl.call.args = args;
        *cl.counts.entry(name).or_default() += 1;
        let sabotage = cl.sabotage(name);
        cl.call.sabotaged = sabotage.is_some();
        let result = cl.check(gate).and_then(|()| match sabotage {
            None => body(&mut cl),
            // The caller has done its part, so the object must not count as its leak.
            Some(code) if name.starts_with("clRelease") || name == "clSVMFree" => {
                body(&mut cl).and(Err(code))
            }
            Some(code) => Err(code),
        });
        if !cl.log_is_off {
            let call = cl.call.clone();
            cl.log.push(call);
        }
        result
    }
}

/// The driver's state, locked for one call. Due callbacks run when it is dropped.
pub(crate) struct Locked {
    driver: &'static Driver,
    state: Option<MutexGuard<'static, State>>,
    call: Call,
}

impl Locked {
    fn check(&mut self, gate: Gate) -> Result {
        let first = self.call.args.iter().find_map(|(_, value)| match value {
            Value::Handle(handle) => self.slot(Handle(*handle)),
            _ => None,
        });
        let Some(platform) = first.map(|slot| slot.platform) else { return Ok(()) };
        let call = self.call.name;
        let platform = self.get::<Platform>(platform)?;
        let allowed = match gate {
            Gate::Since(version) => platform.version >= version,
            Gate::Extension(name) => platform.has(name),
        };
        let devices = &platform.devices;
        let message = if !allowed {
            format!("needs {gate:?}, which platform `{}` lacks", platform.name)
        } else if !devices.is_empty() && devices.iter().all(|device| device.lacks(call)) {
            format!("needs a feature that no device of platform `{}` has", platform.name)
        } else {
            return Ok(());
        };
        Err(self.violation(message, INVALID_OPERATION))
    }

    /// Records something that a real driver need not survive, and passes `code` on.
    pub fn violation(&mut self, message: impl std::fmt::Display, code: Code) -> Code {
        let message = format!("{}: {message}", self.call.name);
        self.violations.push(message);
        code
    }

    /// Logs what a pointer argument points to, in place of its address.
    pub fn note(&mut self, name: &'static str, value: impl Into<Value>) {
        self.call.args.push((name, value.into()));
    }

    /// Reads and logs an array of objects, all of which must be live.
    pub fn list<T: Object>(
        &mut self,
        name: &'static str,
        array: In<Handle>,
        len: u32,
    ) -> Result<Vec<Handle>> {
        require(array.is_null() == (len == 0), INVALID_VALUE)?;
        let handles = array.list(len as usize);
        self.note(name, Value::List(handles.iter().map(|handle| handle.0 as u64).collect()));
        handles.iter().try_for_each(|&handle| self.get::<T>(handle).map(drop))?;
        Ok(handles)
    }

    /// Gives a macro's body its own scope for `?` and `return`.
    pub fn attempt<T>(&mut self, body: impl FnOnce(&mut Locked) -> Result<T>) -> Result<T> {
        body(self)
    }

    /// Answers an info query with `honest`, unless the test has chosen another reply.
    pub fn answer(
        &mut self,
        honest: Result<Info>,
        size: usize,
        value: Address,
        size_ret: Out<usize>,
    ) -> Result {
        let Value::Number(param) = self.call["param"] else { unreachable!() };
        let bytes = match self.replies.get(&(self.call.name.into(), param as u32)) {
            None => honest?.0,
            Some(Reply::Bytes(bytes)) => bytes.clone(),
            Some(Reply::Error(code)) => return Err(*code),
            Some(Reply::Claiming { bytes, size: claimed }) => {
                value.write(&bytes[..size.min(bytes.len())]);
                size_ret.set(*claimed);
                return Ok(());
            }
        };
        require(value == Address::NULL || size >= bytes.len(), INVALID_VALUE)?;
        value.write(&bytes);
        size_ret.set(bytes.len());
        Ok(())
    }

    /// Runs the due callbacks and then `work`, any of which may call the driver.
    pub fn unlocked(&mut self, work: impl FnOnce()) {
        self.unlock();
        work();
        self.state = Some(self.driver.state.lock().unwrap());
    }

    fn unlock(&mut self) {
        let due = std::mem::take(&mut self.due);
        self.state = None;
        due.iter().for_each(|callback| callback());
    }

    pub fn announce_progress(&self) {
        self.driver.progress.notify_all();
    }

    pub fn block_until(&mut self, done: impl Fn(&State) -> bool) {
        self.unlocked(|| ());
        let state = self.state.take().unwrap();
        self.state = Some(self.driver.progress.wait_while(state, |state| !done(state)).unwrap());
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        self.unlock();
    }
}

impl Deref for Locked {
    type Target = State;

    fn deref(&self) -> &State {
        self.state.as_ref().unwrap()
    }
}

impl DerefMut for Locked {
    fn deref_mut(&mut self) -> &mut State {
        self.state.as_mut().unwrap()
    }
}
