//! Built programs, and the cache that keeps the most recently used ones in memory.

use std::sync::{Arc, Mutex};

use crate::internal::{Level, Topic, lock};
use ocl_core::{Context, Kernel};
use rustc_hash::FxHashMap;

use super::capabilities::Capabilities;
use super::folder::cache_by_default;
use super::ptx::retargeted;
use super::{Launcher, Path, ProgramKey, Variant};
use crate::error::{Error, ErrorKind, Result};

/// The most programs that a context keeps for a device. Each takes up to a few MB in the driver.
const MAX_PROGRAMS: usize = 256;

/// A built program.
pub(crate) struct Program {
    pub path: Path,
    /// The work-group size that it was built for.
    pub group: usize,
    /// The largest work-group that the driver can run all its kernels in. That may be less than
    /// `group`, such as when a kernel needs many registers.
    pub(super) max_group: usize,
    pub(super) is_folded: bool,
    /// A kernel's arguments are shared state, so one thread at a time may use it.
    kernels: Vec<(&'static str, Mutex<Kernel>)>,
}

impl Program {
    #[inline]
    fn build(context: &Context, on: &Capabilities, key: &ProgramKey) -> Result<Program> {
        // Some drivers print warnings, such as of a comparison that one type makes constant.
        let options = match on.rounds_correctly {
            true => "-w -cl-fp32-correctly-rounded-divide-sqrt",
            false => "-w",
        };
        // It is built as a user's would be, so that it goes through the cache on disk.
        let mut builder = crate::objects::Program::builder();
        builder.unchecked().src(key.text(on)).cmplr_opt(options).devices(on.device);
        if on.crashes_on_inlining {
            builder.cmplr_opt("-fno-inline -Dalways_inline=noinline");
        }
        cache_by_default(&mut builder, on);
        let context = context.clone().into();
        let mut built = builder.build(&context)?;
        if let Some(target) = key.ptx_target {
            built = retargeted(&built, &context, on.device, target)?;
        }
        let (mut kernels, mut max_group) = (Vec::new(), usize::MAX);
        for &name in key.template.kernels {
            let kernel = ocl_core::create_kernel(&built, name)?;
            max_group = kernel.work_group_size(on.device)?.clamp(1, max_group);
            kernels.push((name, Mutex::new(kernel)));
        }
        let (path, group) = (key.template.path, key.group);
        Ok(Program { path, group, max_group, is_folded: key.is_folded(on), kernels })
    }

    pub(super) fn kernel(&self, name: &str) -> &Mutex<Kernel> {
        let found = self.kernels.iter().find(|(known, _)| *known == name);
        &found.expect("a template lists the kernels that are launched").1
    }
}

/// Has a lock of its own, so that a slow build holds up only those who want that program.
type Slot = Arc<Mutex<Outcome>>;

#[derive(Default)]
enum Outcome {
    #[default]
    Unbuilt,
    Built(Arc<Program>),
    /// The driver wouldn't build it, and there is another way to do its work.
    Refused,
}

impl Outcome {
    #[inline]
    fn program(
        &mut self,
        context: &Context,
        on: &Capabilities,
        key: &ProgramKey,
    ) -> Result<Arc<Program>> {
        if let Outcome::Built(program) = self {
            return Ok(program.clone());
        }
        let program = Arc::new(Program::build(context, on, key)?);
        *self = Outcome::Built(program.clone());
        Ok(program)
    }
}

/// The programs of one context and device.
#[derive(Default)]
pub(crate) struct Programs(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    /// Each with the number of its last look-up.
    by_key: FxHashMap<ProgramKey, (Slot, u64)>,
    lookups: u64,
}

impl Programs {
    #[inline]
    pub fn get(
        &self,
        context: &Context,
        on: &Capabilities,
        key: &ProgramKey,
    ) -> Result<Arc<Program>> {
        lock(&self.slot(key)).program(context, on, key)
    }

    /// As [`Programs::get`], but a driver that has refused the program is not asked again.
    #[inline]
    fn get_unless_refused(
        &self,
        context: &Context,
        on: &Capabilities,
        key: &ProgramKey,
    ) -> Option<Result<Arc<Program>>> {
        let slot = self.slot(key);
        let mut outcome = lock(&slot);
        if matches!(*outcome, Outcome::Refused) {
            return None;
        }
        let program = outcome.program(context, on, key);
        if program.as_ref().is_err_and(|error| error.kind() != ErrorKind::OutOfMemory) {
            *outcome = Outcome::Refused;
        }
        Some(program)
    }

    #[inline]
    fn slot(&self, key: &ProgramKey) -> Slot {
        let mut slots = lock(&self.0);
        slots.lookups += 1;
        let Slots { by_key, lookups } = &mut *slots;
        if let Some((slot, last_used)) = by_key.get_mut(key) {
            *last_used = *lookups;
            return slot.clone();
        }
        let slot = Slot::default();
        by_key.insert(key.clone(), (slot.clone(), *lookups));
        let oldest = by_key.iter().min_by_key(|(_, (_, last_used))| *last_used);
        let oldest = oldest.filter(|_| by_key.len() > MAX_PROGRAMS).map(|(key, _)| key.clone());
        let evicted = oldest.and_then(|key| by_key.remove(&key));
        // Releasing calls the driver, which keeps a kernel until its pending launches have ended.
        drop(slots);
        drop(evicted);
        slot
    }
}

impl Launcher<'_> {
    /// The program that `key` describes for the best variant that the driver can run. Whether
    /// it can shows only after a build, so the result's `path` and `group` say how to launch it.
    #[inline]
    pub fn program(&self, key: &dyn Fn(Variant) -> ProgramKey) -> Result<Arc<Program>> {
        let mut variant = self.state.capabilities.variant;
        // Each turn asks for a smaller group, and every kernel runs in groups of 1.
        loop {
            let program = self.built(&key(variant))?;
            if program.group <= program.max_group {
                return Ok(program);
            }
            variant = variant.within(program.max_group);
        }
    }

    /// As [`Launcher::program`], for a shortcut that only a GPU takes, and only in its best variant.
    #[inline]
    pub fn gpu_program(&self, key: &dyn Fn(Variant) -> ProgramKey) -> Result<Option<Arc<Program>>> {
        let variant = self.state.capabilities.variant;
        let program = (variant.path != Path::Cpu).then(|| self.built(&key(variant))).transpose()?;
        Ok(program.filter(|program| program.group <= program.max_group))
    }

    /// Does `work` with a program that a driver may refuse to build or to launch, or that needs more memory than
    /// there is. Then it logs why and returns `false`, and the caller must do all the work another way.
    #[inline]
    pub fn attempt(
        &mut self,
        key: &ProgramKey,
        work: &mut dyn FnMut(&mut Launcher, &Program) -> Result<()>,
    ) -> Result<bool> {
        use ErrorKind::{OutOfMemory, OutOfResources};
        let state = self.state;
        let refusal =
            match state.programs.get_unless_refused(self.context, &state.capabilities, key) {
                None => return Ok(false),
                Some(Err(error)) => error,
                Some(Ok(program)) if program.group > program.max_group => Error::from(format!(
                    "the driver runs a kernel only in groups of {}",
                    program.max_group
                )),
                Some(Ok(program)) => match self.apart(|launcher| work(launcher, &program)) {
                    Err(error) if matches!(error.kind(), OutOfMemory | OutOfResources) => error,
                    done => return done.map(|()| true),
                },
            };
        let call = self.call;
        Topic::Quirks.log_once(Level::Warn, format_args!("{call} takes a slower way: {refusal}"));
        Ok(false)
    }

    #[inline]
    fn built(&self, key: &ProgramKey) -> Result<Arc<Program>> {
        self.state.programs.get(self.context, &self.state.capabilities, key)
    }
}
