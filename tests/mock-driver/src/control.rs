//! The handle through which a test steers and inspects the driver.

use crate::context::Context;
use crate::log::Call;
use crate::platform::Platform;
use crate::prelude::*;
use crate::state::{DRIVER, Driver};
use std::collections::BTreeMap;
use std::path::Path;

/// When build, event and destructor callbacks run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Callbacks {
    /// Before the call that caused them returns.
    #[default]
    Inline,
    /// At [`Mock::fire_late_callbacks`].
    Late,
    /// Inline, and again late.
    Twice,
    /// Not at all.
    Never,
}

/// How a failed event is reported. `clWaitForEvents` always tells the truth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FailedEvents {
    /// Callbacks get the error, as the specification says.
    #[default]
    CallBackWithError,
    /// Callbacks get `CL_COMPLETE`, as on NVIDIA and PoCL 7.
    CallBackWithSuccess,
    /// Callbacks never run, as on PoCL 3 and rusticl.
    NeverCallBack,
    /// Callbacks get the error, but a command's status reads `CL_COMPLETE`, as on Intel.
    ReadAsComplete,
}

/// An answer to an info query.
#[derive(Clone, Debug)]
pub enum Reply {
    /// These bytes. Too little room for them is `CL_INVALID_VALUE`.
    Bytes(Vec<u8>),
    /// Success, whatever the room.
    Claiming {
        /// Written as far as they fit.
        bytes: Vec<u8>,
        /// Reported as their size.
        size: usize,
    },
    /// This error.
    Error(i32),
}

/// Steers and inspects the driver that this process has loaded.
#[derive(Clone, Copy)]
pub struct Mock(&'static Driver);

#[unsafe(no_mangle)]
fn mock_driver() -> Mock {
    Mock(&DRIVER)
}

impl Mock {
    /// Loads the driver for good, with these platforms.
    ///
    /// # Safety
    ///
    /// `library` must be the cdylib that was built together with this rlib, or a copy of it.
    pub unsafe fn load(library: &Path, platforms: &[Platform]) -> Mock {
        // SAFETY: one run of the compiler made both copies of the crate, so their types agree.
        let mock = unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(library).unwrap()));
            library.get::<fn() -> Mock>(b"mock_driver").unwrap()()
        };
        platforms.iter().for_each(|platform| platform.install(&mut mock.lock()));
        mock
    }

    pub(crate) fn lock(self) -> Locked {
        self.0.lock("the test")
    }

    /// Lets `n` more calls succeed, and fails the one after them.
    pub fn fail_nth(self, n: usize, code: i32) {
        self.lock().countdown = Some((n, code));
    }

    /// Fails every call of an entry point. A release that fails still takes effect.
    pub fn fail(self, name: &str, code: i32) {
        self.lock().failures.insert(name.into(), (code, usize::MAX));
    }

    /// Fails the next call of an entry point.
    pub fn fail_once(self, name: &str, code: i32) {
        self.lock().failures.insert(name.into(), (code, 1));
    }

    /// Replaces the answer to query `param` of the entry point `name`, for every object.
    pub fn reply(self, name: &str, param: u32, reply: Reply) {
        self.lock().replies.insert((name.into(), param), reply);
    }

    /// Undoes `fail_nth`, `fail`, `fail_once` and `reply`.
    pub fn behave(self) {
        let mut cl = self.lock();
        cl.countdown = None;
        cl.failures.clear();
        cl.replies.clear();
    }

    /// Stops reporting kernel argument info.
    pub fn hide_arg_info(self) {
        self.lock().hides_arg_info = true;
    }

    /// Chooses when callbacks run.
    pub fn callbacks(self, when: Callbacks) {
        self.lock().callbacks = when;
    }

    /// Runs the callbacks that were kept for later, on this thread, and counts them.
    pub fn fire_late_callbacks(self) -> usize {
        let late = std::mem::take(&mut self.lock().late);
        late.iter().for_each(|callback| callback());
        late.len()
    }

    /// Sends an error report to the callback of every live context.
    pub fn report_context_error(self, message: &[u8], private_info: &[u8]) {
        let reporters: Vec<_> = (self.lock().objects.iter())
            .filter_map(|slot| slot.data.as_ref()?.downcast_ref::<Context>()?.reporter)
            .collect();
        reporters.iter().for_each(|reporter| reporter.report(message, private_info));
    }

    /// Chooses how failed events are reported.
    pub fn failed_events(self, how: FailedEvents) {
        self.lock().failed_events = how;
    }

    /// From now on, runs a command only once its own queue has been flushed.
    pub fn need_flush(self) {
        self.lock().needs_flush = true;
    }

    /// Holds commands back: they touch no memory until [`step`](Self::step) or
    /// [`resume`](Self::resume).
    pub fn hold(self) {
        self.lock().allowance = Some(0);
    }

    /// Runs up to `commands` of those held back, on this thread, and holds the rest.
    pub fn step(self, commands: usize) {
        let mut cl = self.lock();
        cl.allowance = Some(commands);
        cl.advance();
        cl.allowance = Some(0);
    }

    /// Stops holding commands back, and runs those that can run on this thread.
    pub fn resume(self) {
        let mut cl = self.lock();
        cl.allowance = None;
        cl.advance();
    }

    /// Ends every unfinished command with the error `code`, without running it.
    pub fn fail_commands(self, code: i32) {
        self.lock().fail_commands(code);
    }

    /// How many commands are unfinished.
    pub fn pending(self) -> usize {
        self.lock().pending.values().map(|commands| commands.len()).sum()
    }

    /// How often an entry point has been called.
    pub fn count(self, name: &str) -> usize {
        self.lock().counts.get(name).copied().unwrap_or(0)
    }

    /// The calls that have returned, oldest first.
    pub fn log(self) -> Vec<Call> {
        self.lock().log.clone()
    }

    /// The latest call of an entry point. Panics if there was none.
    pub fn last(self, name: &str) -> Call {
        let call = self.lock().log.iter().rfind(|call| call.name == name).cloned();
        call.unwrap_or_else(|| panic!("{name} was not called"))
    }

    /// The calls that return while `work` runs.
    pub fn calls_during(self, work: impl FnOnce()) -> Vec<Call> {
        let before = self.lock().log.len();
        work();
        self.lock().log[before..].into()
    }

    /// Stops logging, for a test that makes millions of calls. They are still counted.
    pub fn stop_logging(self) {
        self.lock().log_is_off = true;
    }

    /// How many references to an object its users own.
    pub fn references<T>(self, handle: *mut T) -> u32 {
        self.lock().slot(Handle(handle.addr())).map_or(0, |slot| slot.references)
    }

    /// How many objects of each kind still await a release.
    pub fn unreleased(self) -> BTreeMap<&'static str, usize> {
        let mut kinds = BTreeMap::new();
        for slot in self.lock().objects.iter().filter(|slot| slot.references > 0) {
            *kinds.entry(slot.kind).or_default() += 1;
        }
        kinds
    }

    /// Takes the record of what a real driver need not have survived: a call that the platform
    /// lacks, a double release, a use after release, a number in place of a handle.
    pub fn take_violations(self) -> Vec<String> {
        std::mem::take(&mut self.lock().violations)
    }
}
