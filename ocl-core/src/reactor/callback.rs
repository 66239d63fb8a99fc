//! Closures that a driver calls back.
//!
//! The driver gets a key, never a pointer, so a call that comes late or twice finds nothing and
//! does nothing.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{mem, ptr};

use super::helper;
use crate::error::Result;
use crate::sys::logging::Message;
use crate::sys::{self, Map, Quiet, contain, lock};

enum Closure {
    Once(Box<dyn FnOnce(*mut c_void) + Send>),
    Repeated(Arc<Listener>),
}

pub(crate) type Listener = dyn Fn(&str, &[u8]) + Send + Sync;

static CLOSURES: Mutex<Map<Closure>> = Mutex::new(Map::new());

/// Owns a closure that the driver may call. Dropping it drops the closure, unless that has run.
#[derive(Debug)]
pub(crate) struct Registration(usize);

impl Registration {
    fn new(closure: Closure) -> Registration {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        sys::pin_this_module();
        let key = NEXT.fetch_add(1, Ordering::Relaxed);
        lock(&CLOSURES).get_or_insert_with(key, || closure);
        Registration(key)
    }

    /// A closure for [`run_once`], which runs on the driver's thread.
    pub fn once(closure: impl FnOnce(*mut c_void) + Send + 'static) -> Registration {
        Registration::new(Closure::Once(Box::new(closure)))
    }

    /// A closure for [`run_once`], which runs on the helper thread and so may call OpenCL.
    pub fn deferred(closure: impl FnOnce() + Send + 'static) -> Result<Registration> {
        let helper = helper::start()?;
        Ok(Registration::once(move |_| helper.run(closure)))
    }

    /// A closure for [`report`], which runs on the helper thread.
    pub fn listener(closure: impl Fn(&str, &[u8]) + Send + Sync + 'static) -> Result<Registration> {
        helper::start()?;
        Ok(Registration::new(Closure::Repeated(Arc::new(closure))))
    }

    /// A second listener, for a second callback to which the driver passes this one's key. That
    /// callback finds it with [`twin_of`].
    pub fn twin(&self, closure: Box<Listener>) -> Registration {
        let key = twin_of(self.key()).addr();
        lock(&CLOSURES).get_or_insert_with(key, || Closure::Repeated(closure.into()));
        Registration(key)
    }

    /// What to pass to the driver as `user_data`.
    pub fn key(&self) -> *mut c_void {
        ptr::without_provenance_mut(self.0)
    }
}

/// Keys count up from 1, so their complements are free.
pub(crate) fn twin_of(key: *mut c_void) -> *mut c_void {
    key.map_addr(|key| !key)
}

impl Drop for Registration {
    fn drop(&mut self) {
        let closure = lock(&CLOSURES).remove(self.0);
        contain(|| drop(closure));
    }
}

/// Registers `closure` as an object's destructor through `set(callback, user_data)`.
pub(crate) fn on_destruction(
    closure: impl FnOnce() + Send + 'static,
    set: impl FnOnce(Option<sys::ObjectNotifyFn>, *mut c_void) -> Result<()>,
) -> Result<()> {
    extern "system" fn destroyed(object: *mut c_void, key: *mut c_void) {
        run_once(key, object);
    }
    let registration = Registration::deferred(closure)?;
    set(Some(destroyed), registration.key())?;
    // From here on, the driver's call takes the closure.
    mem::forget(registration);
    Ok(())
}

thread_local!(static IS_RUNNING: Cell<bool> = const { Cell::new(false) });

/// Whether a driver has called this thread back, and is waiting for it to return.
pub(crate) fn is_running() -> bool {
    IS_RUNNING.get()
}

pub(crate) fn run_once(key: *mut c_void, argument: *mut c_void) {
    let closure = lock(&CLOSURES).remove(key.addr());
    if let Some(Closure::Once(closure)) = closure {
        let (was_running, quiet) = (IS_RUNNING.replace(true), Quiet::new());
        contain(|| closure(argument));
        IS_RUNNING.set(was_running);
        // A logger must not run on the driver's thread.
        let messages = quiet.take();
        if let Some(Ok(helper)) = (!messages.is_empty()).then(helper::start) {
            helper.run(move || messages.into_iter().for_each(Message::deliver));
        }
    }
}

/// Passes a copy of a driver's message to a listener.
pub(crate) fn report(key: *mut c_void, text: &[u8], data: &[u8]) {
    let listener = match lock(&CLOSURES).get(key.addr()) {
        Some(Closure::Repeated(listener)) => listener.clone(),
        _ => return,
    };
    let (text, data) = (String::from_utf8_lossy(text).into_owned(), data.to_vec());
    if let Ok(helper) = helper::start() {
        helper.run(move || listener(&text, &data));
    }
}
