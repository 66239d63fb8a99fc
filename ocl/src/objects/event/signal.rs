//! User events that stand for the host's work.

use std::pin::Pin;
use std::task::{self, Poll, ready};

use ocl_core as core;

use crate::error::Result;
use crate::internal::Promise;

/// The future of [`Event::from_future`](crate::Event::from_future), which completes the event when it
/// resolves.
#[derive(Debug)]
#[must_use = "dropping it fails the event"]
pub struct Signalling<F> {
    future: Pin<Box<F>>,
    signal: Signal,
}

impl<F> Signalling<F> {
    pub(super) fn new(future: F, signal: Signal) -> Self {
        Signalling { future: Box::pin(future), signal }
    }
}

impl<F: Future> Future for Signalling<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<F::Output> {
        let output = ready!(self.future.as_mut().poll(cx));
        self.signal.settle(None);
        Poll::Ready(output)
    }
}

/// A user event that is completed however its owner ends, and tells whether the work was done.
#[derive(Debug)]
pub(super) struct Signal {
    event: core::Event,
    /// `None` once it is completed.
    promise: Option<Promise>,
}

impl Signal {
    #[inline]
    pub fn new(event: core::Event) -> Result<Signal> {
        let promise = Promise::behind(&event).inspect_err(|_| _ = event.set_complete())?;
        Ok(Signal { event, promise: Some(promise) })
    }

    #[inline]
    pub fn settle(&mut self, why_not: Option<String>) {
        if let Some(promise) = self.promise.take() {
            promise.settle(why_not);
            let _ = self.event.set_complete();
        }
    }
}

impl Drop for Signal {
    #[inline]
    fn drop(&mut self) {
        let why = || "it waited for a future that was dropped unfinished".to_owned();
        self.settle(self.promise.is_some().then(why));
    }
}
