//! A logger that keeps what each thread is told.

use std::cell::RefCell;

use log::{LevelFilter, Log, Metadata, Record};

thread_local!(static HEARD: RefCell<Option<Vec<String>>> = const { RefCell::new(None) });

struct Listener;

impl Log for Listener {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        let line = format!("{} {}: {}", record.level(), record.target(), record.args());
        let _ = HEARD.try_with(|heard| heard.borrow_mut().as_mut().map(|heard| heard.push(line)));
    }

    fn flush(&self) {}
}

/// What `work` returns, and what it logs on this thread, each message as "WARN target: text".
pub fn logged<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    // Only the first call succeeds.
    let _ = log::set_logger(&Listener);
    log::set_max_level(LevelFilter::Trace);
    HEARD.set(Some(Vec::new()));
    (work(), HEARD.take().unwrap())
}

/// Asserts that exactly one of the messages has all of the parts.
#[track_caller]
pub fn assert_logged(messages: &[String], parts: &[&str]) {
    let count = messages.iter().filter(|it| parts.iter().all(|part| it.contains(part))).count();
    assert_eq!(count, 1, "messages with {parts:?} among {messages:#?}");
}
