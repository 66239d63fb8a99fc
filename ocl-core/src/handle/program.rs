//! The handle of a program.

use std::ffi::CString;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::thread::{self, ThreadId};

use super::{Attachments, Context, ContextFacts, NamedType, belongs_to_context, counted_handle};
use crate::driver::DeviceId;
use crate::error::Result;
use crate::sys::{Locked, Quiet, cl_program, lock};

counted_handle! {
    /// A program. Clones share it. See [an example](crate).
    pub struct Program(cl_program, ProgramState);
    retain_program = clRetainProgram;
    release_program = clReleaseProgram;
}
belongs_to_context!(Program: clGetProgramInfo, CL_PROGRAM_CONTEXT);

#[derive(Default)]
pub(crate) struct ProgramState {
    facts: OnceLock<Arc<ContextFacts>>,
    pub origin: Origin,
    /// The thread that has the program [locked](Program::lock).
    user: Mutex<Option<ThreadId>>,
    unlocked: Condvar,
    pub is_building: AtomicBool,
    last_build: Mutex<LastBuild>,
    /// Each kernel holds a clone.
    pub kernels: Arc<()>,
    pub attachments: Attachments,
}

/// What a program was made from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Other code made it.
    #[default]
    Unknown,
    Source,
    Binary,
    Il,
    BuiltIn,
    Link,
}

/// What drivers forget or misreport about a program's last build, compilation or link.
#[derive(Default)]
pub(crate) struct LastBuild {
    /// Empty if there was none.
    pub devices: Vec<DeviceId>,
    /// Whether it made an object or a library, which has no kernels yet.
    pub is_partial: bool,
    pub options: String,
    /// These stand in for the driver's, each for the device at that index.
    pub logs: Vec<(usize, String)>,
    /// What a compilation or a link was made of, as far as that was source. A build has none, since the
    /// driver keeps its source.
    pub units: Vec<Unit>,
    /// `None` until they are needed.
    pub types: Option<Vec<NamedType>>,
}

/// All that the compiler needs to compile a program again.
#[derive(Clone)]
pub(crate) struct Unit {
    pub source: CString,
    pub options: CString,
    /// The name and the text of each header in memory.
    pub headers: Vec<[CString; 2]>,
}

/// Unlocks a program when dropped, unless the thread had it locked already.
pub(crate) struct ProgramLock<'p> {
    state: Option<&'p ProgramState>,
    _quiet: Quiet,
}

impl Drop for ProgramLock<'_> {
    fn drop(&mut self) {
        if let Some(state) = self.state {
            *lock(&state.user) = None;
            state.unlocked.notify_one();
        }
    }
}

impl Program {
    /// Keeps other threads out. A build frees what the last one made, and drivers don't protect the
    /// calls that read it. The same thread may lock again, so it can query the program meanwhile.
    pub(crate) fn lock(&self) -> ProgramLock<'_> {
        let (state, me) = (&self.0.state, Some(thread::current().id()));
        let mut user = lock(&state.user);
        if *user == me {
            return ProgramLock { state: None, _quiet: Quiet::new() };
        }
        while user.is_some() {
            user = user.wait(&state.unlocked);
        }
        *user = me;
        ProgramLock { state: Some(state), _quiet: Quiet::new() }
    }

    /// Locks in the order of addresses, so that two threads never wait for each other.
    pub(crate) fn lock_all<'p>(programs: &[&'p Program]) -> Vec<ProgramLock<'p>> {
        let mut sorted = Vec::<&Program>::new();
        for program in programs {
            sorted
                .insert(sorted.partition_point(|other| other.as_ptr() < program.as_ptr()), program);
        }
        sorted.iter().map(|program| program.lock()).collect()
    }

    pub(crate) fn last_build(&self) -> Locked<'_, LastBuild> {
        lock(&self.0.state.last_build)
    }

    /// # Safety
    /// `create` returns a new reference to a program of `context`.
    pub(crate) unsafe fn create(
        context: &Context,
        origin: Origin,
        create: impl FnOnce() -> Result<cl_program>,
    ) -> Result<Program> {
        let facts = context.facts()?.clone().into();
        let state = ProgramState { facts, origin, ..Default::default() };
        // SAFETY: the caller's contract.
        create().map(|ptr| unsafe { Program::adopt(ptr, state) })
    }
}
