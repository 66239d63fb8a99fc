//! Where the device's time goes: a table by name, and a timeline.
//!
//! This module times the commands that you pick. To time all of a program, with no change to it, set
//! the environment variable `OCL_TRACE` to `table` or to the path of a file for the timeline.
//!
//! ```
//! let queue = ocl::Queue::builder().profiling().build()?;
//! let buffer = ocl::Buffer::<f32>::builder().queue(queue).len(1 << 20).build()?;
//! let data = vec![1.0f32; 1 << 20];
//!
//! let mut profile = ocl::profile::Profile::new();
//! buffer.write(&data).enew(profile.transfer("upload", size_of_val(&data[..]))).enq()?;
//! buffer.cmd().fill(0.0, None).enew(profile.event("clear")).enq()?;
//!
//! let report = profile.report()?;
//! assert_eq!(report.rows().len(), 2);
//! println!("{report}");
//! # let dir = tempfile::tempdir()?;
//! # let path = dir.path().join("trace.json");
//! std::fs::write(path, report.chrome_trace())?;
//! # Ok::<(), ocl::Error>(())
//! ```
//!
//! # Limits
//! - Each device has its own clock, so in a timeline, positions on different devices are only roughly comparable.
//! - A timed transfer is not [staged](crate::memory::Staging), so a large one may be slower than without the profile.
//! - A profile holds every event until it is dropped. In a long run, start a new one now and then.
//! - Under `OCL_TRACE`, memory stays bounded: with 4,096 commands pending in a queue, the host waits for the device,
//!   unless a user event is unset. The queues are made with profiling, but the program isn't told.

use std::time::Instant;

use crate::error::Result;
#[doc(inline)]
pub use crate::internal::{Report, Row};
use crate::objects::{Event, EventList};

/// Named events of commands on [profiling](crate::builders::QueueBuilder::profiling) queues.
/// See [an example](self).
#[derive(Clone, Debug, Default)]
pub struct Profile {
    records: Vec<Record>,
}

#[derive(Clone, Debug)]
struct Record {
    name: String,
    size_bytes: Option<u64>,
    event: Event,
    /// Further commands under the same name.
    more: EventList,
    noted: Instant,
}

impl Profile {
    /// An empty profile.
    pub fn new() -> Profile {
        Profile::default()
    }

    /// A place for one command's event: pass it to `enew`, or assign an event to it. A place that
    /// stays empty is left out of the report.
    pub fn event(&mut self, name: impl Into<String>) -> &mut Event {
        &mut self.record(name.into(), None).event
    }

    /// As [`event`](Self::event), for any number of commands, such as those of a
    /// [`Job`](crate::algo::Job).
    pub fn events(&mut self, name: impl Into<String>) -> &mut EventList {
        &mut self.record(name.into(), None).more
    }

    /// As [`event`](Self::event), for a command that moves this much. The report gives its bandwidth.
    pub fn transfer(&mut self, name: impl Into<String>, size_bytes: usize) -> &mut Event {
        &mut self.record(name.into(), Some(size_bytes as u64)).event
    }

    #[inline]
    fn record(&mut self, name: String, size_bytes: Option<u64>) -> &mut Record {
        let index = self.records.len();
        self.records.push(Record {
            name,
            size_bytes,
            event: Event::empty(),
            more: EventList::new(),
            noted: Instant::now(),
        });
        &mut self.records[index]
    }

    /// Waits for the commands, and reads their times.
    ///
    /// # Errors
    /// If a command failed, its queue was created without profiling, or an event is a user event.
    /// Also if a command's queue has been dropped, since Intel's driver forgets it at once, and on
    /// Mesa 22, which takes no times.
    #[inline]
    pub fn report(&self) -> Result<Report> {
        let picked = self.records.iter().flat_map(|record| {
            let events =
                record.more.iter().chain([&record.event]).filter(|event| !event.is_empty());
            events.map(|event| (&**event, &*record.name, record.size_bytes, record.noted))
        });
        Ok(crate::internal::report(picked)?)
    }
}
