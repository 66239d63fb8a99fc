//! The stream of a list's events as they end.
//!
//! `FuturesUnordered` does this for any futures, but it needs a feature that doubles the time to build
//! `futures`.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};

use crate::internal::lock;
use futures::Stream;
use futures::task::AtomicWaker;

use crate::error::Result;
use crate::objects::Event;

pub(super) struct Completions {
    /// By index, each event that has yet to be yielded, with the waker that reports it.
    pending: Vec<Option<(Event, Waker)>>,
    left: usize,
    woken: Arc<Woken>,
}

/// The indices of the events that are worth polling, so that the others aren't, and the task to tell.
#[derive(Default)]
struct Woken {
    indices: Mutex<VecDeque<usize>>,
    task: AtomicWaker,
}

struct Reporter(usize, Arc<Woken>);

impl Wake for Reporter {
    #[inline]
    fn wake(self: Arc<Self>) {
        let Reporter(index, woken) = &*self;
        lock(&woken.indices).push_back(*index);
        woken.task.wake();
    }
}

impl Completions {
    pub fn new(events: impl Iterator<Item = Event>) -> Completions {
        let mut stream = Completions { pending: Vec::new(), left: 0, woken: Arc::default() };
        for event in events {
            let waker = Waker::from(Arc::new(Reporter(stream.pending.len(), stream.woken.clone())));
            if event.is_empty() {
                stream.pending.push(None);
            } else {
                // Each event needs a first poll.
                waker.wake_by_ref();
                stream.pending.push(Some((event, waker)));
                stream.left += 1;
            }
        }
        stream
    }
}

impl Stream for Completions {
    type Item = (usize, Result<()>);

    #[inline]
    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if self.left == 0 {
            return Poll::Ready(None);
        }
        self.woken.task.register(cx.waker());
        // An event that is woken from now on wakes the task too, and so can wait for the next poll.
        let count = lock(&self.woken.indices).len();
        for _ in 0..count {
            let Some(index) = lock(&self.woken.indices).pop_front() else { break };
            let Some((event, waker)) = &mut self.pending[index] else { continue };
            if let Poll::Ready(outcome) = Pin::new(event).poll(&mut Context::from_waker(waker)) {
                self.pending[index] = None;
                self.left -= 1;
                return Poll::Ready(Some((index, outcome)));
            }
        }
        Poll::Pending
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

/// A driver may hold the wakers for a while yet, and must not keep the task alive through them.
impl Drop for Completions {
    fn drop(&mut self) {
        self.woken.task.take();
    }
}
