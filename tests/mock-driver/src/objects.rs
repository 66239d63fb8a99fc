//! Handles and reference counts.

use crate::context::Context;
use crate::habits::Habits;
use crate::platform::{Platform, Version};
use crate::prelude::*;
use std::any::Any;

const FIRST_HANDLE: usize = 0x0c1_0000;
const HANDLE_STEP: usize = 16;

/// What a handle stands for.
pub(crate) trait Object: Any + Send {
    const KIND: &'static str;
    /// The error for a handle that is not one of these.
    const INVALID: Code;
}

/// Implements [`Object`].
macro_rules! object {
    ($ty:ty, $kind:literal, $invalid:expr) => {
        impl Object for $ty {
            const KIND: &'static str = $kind;
            const INVALID: Code = $invalid;
        }
    };
}
pub(crate) use object;

pub(crate) struct Slot {
    pub kind: &'static str,
    pub platform: Handle,
    /// References that the caller owns.
    pub references: u32,
    /// References that other objects and unfinished commands own.
    holds: u32,
    parents: Vec<Handle>,
    destructors: Vec<(extern "system" fn(Handle, Address), Address)>,
    /// `None` once destroyed.
    pub data: Option<Box<dyn Any + Send>>,
}

fn index(handle: Handle) -> Option<usize> {
    let offset = handle.0.checked_sub(FIRST_HANDLE)?;
    (offset % HANDLE_STEP == 0).then_some(offset / HANDLE_STEP)
}

impl State {
    pub fn slot(&self, handle: Handle) -> Option<&Slot> {
        self.objects.get(index(handle)?)
    }

    /// The slot of a handle that is known to be good.
    pub fn slot_mut(&mut self, handle: Handle) -> &mut Slot {
        &mut self.objects[index(handle).unwrap()]
    }

    pub fn peek<T: Object>(&self, handle: Handle) -> Option<&T> {
        self.slot(handle)?.data.as_ref()?.downcast_ref()
    }

    /// Makes an object with one reference. It keeps `parents` alive, and shares their platform.
    pub fn create<T: Object>(&mut self, data: T, parents: &[Handle]) -> Handle {
        let handle = Handle(FIRST_HANDLE + self.objects.len() * HANDLE_STEP);
        parents.iter().for_each(|&parent| self.hold(parent));
        let platform = parents.first().map_or(handle, |&parent| self.slot_mut(parent).platform);
        self.objects.push(Slot {
            kind: T::KIND,
            platform,
            references: 1,
            holds: 0,
            parents: parents.into(),
            destructors: Vec::new(),
            data: Some(Box::new(data)),
        });
        handle
    }

    /// Makes an object that the caller has no reference to, and that lives until `let_go`.
    pub fn create_held<T: Object>(&mut self, data: T, parents: &[Handle]) -> Handle {
        let handle = self.create(data, parents);
        self.slot_mut(handle).references = 0;
        self.hold(handle);
        handle
    }

    pub fn hold(&mut self, handle: Handle) {
        self.slot_mut(handle).holds += 1;
    }

    pub fn let_go(&mut self, handle: Handle) {
        self.slot_mut(handle).holds -= 1;
        self.collect(handle);
    }

    fn collect(&mut self, handle: Handle) {
        let slot = self.slot_mut(handle);
        if slot.references + slot.holds > 0 {
            return;
        }
        slot.data = None;
        let parents = std::mem::take(&mut slot.parents);
        for (notify, user_data) in std::mem::take(&mut slot.destructors).into_iter().rev() {
            self.call_back(move || notify(handle, user_data));
        }
        parents.into_iter().for_each(|parent| self.let_go(parent));
    }

    pub fn references(&self, handle: Handle) -> Info {
        self.slot(handle).map_or(0, |slot| slot.references).into()
    }

    /// The context that an object descends from.
    pub fn context_of(&self, handle: Handle) -> Handle {
        match self.slot(handle) {
            Some(slot) if slot.kind == Context::KIND => handle,
            slot => slot
                .and_then(|slot| slot.parents.first())
                .map_or(Handle::NULL, |&parent| self.context_of(parent)),
        }
    }

    fn platform_of(&self, handle: Handle) -> Option<&Platform> {
        self.peek(self.slot(handle)?.platform)
    }

    /// The version of an object's platform.
    pub fn version_of(&self, handle: Handle) -> Version {
        self.platform_of(handle).map_or((1, 0), |platform| platform.version)
    }

    /// The habits of an object's platform.
    pub fn habits_of(&self, handle: Handle) -> Habits {
        self.platform_of(handle).map(|platform| platform.habits).unwrap_or_default()
    }

    /// Whether an object's platform has an extension.
    pub fn has_extension(&self, handle: Handle, name: &str) -> bool {
        self.platform_of(handle).is_some_and(|platform| platform.has(name))
    }

    /// Whether an object of this kind descends directly from `parent`.
    pub fn has_child<T: Object>(&self, parent: Handle) -> bool {
        self.objects.iter().any(|slot| slot.kind == T::KIND && slot.parents.contains(&parent))
    }
}

impl Locked {
    /// A live object. Any other handle but null is a violation.
    pub fn get<T: Object>(&mut self, handle: Handle) -> Result<&mut T> {
        if self.peek::<T>(handle).is_some() {
            return Ok(self.slot_mut(handle).data.as_mut().unwrap().downcast_mut().unwrap());
        }
        require(handle != Handle::NULL, T::INVALID)?;
        let message = match self.slot(handle) {
            Some(slot) if slot.kind == T::KIND => format!("{} used after its release", T::KIND),
            _ => format!("{:#x} is no {}", handle.0, T::KIND),
        };
        Err(self.violation(message, T::INVALID))
    }

    pub fn retain<T: Object>(&mut self, handle: Handle) -> Result {
        self.get::<T>(handle)?;
        self.slot_mut(handle).references += 1;
        Ok(())
    }

    pub fn release<T: Object>(&mut self, handle: Handle) -> Result {
        if self.slot(handle).is_some_and(|slot| slot.references == 0) {
            return Err(self.violation(format!("{} released twice", T::KIND), T::INVALID));
        }
        self.get::<T>(handle)?;
        self.slot_mut(handle).references -= 1;
        self.collect(handle);
        Ok(())
    }

    pub fn on_destruction<T: Object>(
        &mut self,
        of: Handle,
        notify: Notify,
        data: Address,
    ) -> Result {
        self.get::<T>(of)?;
        self.slot_mut(of).destructors.push((notify.ok_or(INVALID_VALUE)?, data));
        Ok(())
    }
}
