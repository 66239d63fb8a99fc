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

mod table;
mod trace;

use std::time::{Duration, Instant};

use crate::internal::Total;
use ocl_core::{CommandQueue, CommandQueueProperties, CommandType, DeviceId};
pub use table::Row;

use crate::error::ensure;
use crate::error::{Error, Result};
use crate::objects::{Event, EventList};

/// Named events of commands on [profiling](crate::builders::QueueBuilder::profiling) queues.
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
    /// Also if a command's queue has been dropped, since Intel's driver forgets it at once.
    #[inline]
    pub fn report(&self) -> Result<Report> {
        let mut timeline = Timeline::default();
        for record in &self.records {
            for event in record.more.iter().chain([&record.event]).filter(|event| !event.is_empty())
            {
                timeline.add(record, event, record.noted - self.records[0].noted)?;
            }
        }
        let Timeline { devices, queues, mut spans } = timeline;
        spans.sort_by_key(|span| span.start_ns);
        let totals = table::totals(&spans);
        Ok(Report {
            rows: totals.iter().map(table::row).collect(),
            totals,
            spans,
            devices: devices.iter().map(|clock| clock.device.name()).collect::<Result<_, _>>()?,
            queue_devices: queues.into_iter().map(|(_, device)| device).collect(),
        })
    }
}

/// The times of a [`Profile`]'s commands. It displays as a table.
#[derive(Clone, Debug)]
pub struct Report {
    rows: Vec<Row>,
    /// What the rows were made from.
    totals: Vec<Total>,
    /// In the order they started.
    spans: Vec<Span>,
    devices: Vec<String>,
    /// For each queue, an index into `devices`.
    queue_devices: Vec<usize>,
}

/// One command's time on its device.
#[derive(Clone, Debug)]
struct Span {
    name: String,
    size_bytes: Option<u64>,
    queue: usize,
    /// On a clock that all devices share.
    start_ns: i128,
    duration: Duration,
}

#[derive(Default)]
struct Timeline {
    devices: Vec<Clock>,
    /// Each with an index into `devices`.
    queues: Vec<(CommandQueue, usize)>,
    spans: Vec<Span>,
}

/// Each device has its own clock. It is set by the host's time of its first command.
struct Clock {
    device: DeviceId,
    ahead_ns: i128,
}

impl Timeline {
    #[inline]
    fn add(&mut self, record: &Record, event: &Event, noted: Duration) -> Result<()> {
        let Record { name, size_bytes, .. } = record;
        let what = &format!("the profile of `{name}`");
        ensure!(event.command_type()? != CommandType::User, what, "a user event has no times");
        let queue = event.queue_core().map_err(|error| {
            Error::invalid(what, format_args!("its queue must outlive the report ({error})"))
        })?;
        let queue = match self.queues.iter().position(|(known, _)| *known == queue) {
            Some(index) => index,
            None => self.add_queue(queue, &record.name, event, noted)?,
        };
        event.wait()?;
        let start_ns = i128::from(event.start_ns()?) - self.devices[self.queues[queue].1].ahead_ns;
        let (name, size_bytes, duration) = (name.clone(), *size_bytes, event.duration()?);
        self.spans.push(Span { name, size_bytes, queue, start_ns, duration });
        Ok(())
    }

    #[inline]
    fn add_queue(
        &mut self,
        queue: CommandQueue,
        name: &str,
        first: &Event,
        noted: Duration,
    ) -> Result<usize> {
        ensure!(
            queue.properties()?.contains(CommandQueueProperties::PROFILING_ENABLE),
            format_args!("the profile of `{name}`"),
            "its queue keeps no times; create it with `profiling()` or PROFILING_ENABLE"
        );
        let device = queue.device()?;
        let known = self.devices.iter().position(|clock| clock.device == device);
        if known.is_none() {
            first.wait()?;
            let ahead_ns = i128::from(first.queued_ns()?) - noted.as_nanos() as i128;
            self.devices.push(Clock { device, ahead_ns });
        }
        self.queues.push((queue, known.unwrap_or(self.devices.len() - 1)));
        Ok(self.queues.len() - 1)
    }
}
