//! Messages for the program's logger.
//!
//! A logger is the user's code: it may block, panic, or call this library. So while a thread holds
//! one of the library's locks, or runs in a driver's callback, its messages are kept for later.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::{DefaultHasher, Hasher};
use std::marker::PhantomData;
use std::sync::Mutex;

pub use log::Level;

use super::{Map, contain, lock};

/// What a message is about. It gives the `log` crate's target.
#[derive(Clone, Copy)]
pub enum Topic {
    /// Choosing a device.
    Device,
    /// Compiling and linking.
    Build,
    /// The program cache.
    Cache,
    /// What a driver gets wrong.
    Quirks,
    /// The order of commands.
    Order,
    /// `OCL_CHECK`.
    Check,
}

/// A message that the logger has yet to get.
pub(crate) struct Message {
    topic: Topic,
    level: Level,
    text: String,
}

thread_local! {
    /// How many [`Quiet`]s the thread has.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    /// Whether `KEPT` has any. Unlike that, it costs a thread nothing to look at.
    static HAS_KEPT: Cell<bool> = const { Cell::new(false) };
    static KEPT: RefCell<Vec<Message>> = const { RefCell::new(Vec::new()) };
    static IS_IN_LOGGER: Cell<bool> = const { Cell::new(false) };
}

impl Topic {
    /// Whether a message may be wanted. The logger isn't asked, since that too runs its code.
    ///
    /// What the logger's own calls of this library would say is dropped: it may hold a lock.
    pub fn wants(self, level: Level) -> bool {
        level <= log::STATIC_MAX_LEVEL && level <= log::max_level() && !IS_IN_LOGGER.get()
    }

    /// Logs a message, now or as soon as that is harmless.
    pub fn log(self, level: Level, text: fmt::Arguments<'_>) {
        if !self.wants(level) {
            return;
        }
        let message = Message { topic: self, level, text: text.to_string() };
        if DEPTH.get() == 0 {
            return message.deliver();
        }
        HAS_KEPT.set(KEPT.try_with(|kept| kept.borrow_mut().push(message)).is_ok());
    }

    /// As [`log`](Self::log), unless the same was said before.
    pub fn log_once(self, level: Level, text: fmt::Arguments<'_>) {
        /// After this many messages, all are forgotten.
        const MOST: usize = 4096;
        static SAID: Mutex<Map<()>> = Mutex::new(Map::new());
        if !self.wants(level) {
            return;
        }
        let (text, mut hasher) = (text.to_string(), DefaultHasher::new());
        hasher.write(text.as_bytes());
        let mut said = lock(&SAID);
        if said.entries().len() == MOST {
            *said = Map::new();
        }
        said.get_or_insert_with(hasher.finish() as usize, || {
            self.log(level, format_args!("{text}"))
        });
    }
}

impl Message {
    pub fn deliver(self) {
        let target = match self.topic {
            Topic::Device => "ocl::device",
            Topic::Build => "ocl::build",
            Topic::Cache => "ocl::cache",
            Topic::Quirks => "ocl::quirks",
            Topic::Order => "ocl::order",
            Topic::Check => "ocl::check",
        };
        IS_IN_LOGGER.set(true);
        contain(|| log::log!(target: target, self.level, "{}", self.text));
        IS_IN_LOGGER.set(false);
    }
}

/// While one lives, this thread's messages are kept. The last to be dropped delivers them.
pub(crate) struct Quiet(PhantomData<*const ()>);

impl Quiet {
    pub fn new() -> Quiet {
        DEPTH.set(DEPTH.get() + 1);
        Quiet(PhantomData)
    }

    /// The messages so far, for another thread to deliver.
    pub fn take(&self) -> Vec<Message> {
        match HAS_KEPT.replace(false) {
            true => KEPT.try_with(RefCell::take).unwrap_or_default(),
            false => Vec::new(),
        }
    }
}

impl Drop for Quiet {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
        if HAS_KEPT.get() && DEPTH.get() == 0 {
            self.take().into_iter().for_each(Message::deliver);
        }
    }
}
