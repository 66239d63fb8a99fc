//! A profile of the commands that a program has picked, for `ocl::profile`.

use std::fmt::{self, Display};
use std::time::Instant;

use super::chrome::{Chrome, Notes};
use super::clock::Times;
use super::profiler::{Label, Profiler};
use super::table::{Row, Table};
use crate::error::{Error, Result, ensure};
use crate::handle::{CommandQueue, Event, layer};
use crate::tables::{CommandQueueProperties, CommandType};

/// The times of a profile's commands. It displays as a table.
#[derive(Clone, Debug)]
pub struct Report {
    rows: Vec<Row>,
    timeline: String,
}

impl Report {
    /// A row for each name, starting with the one that took the most time.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The timeline as JSON, for Perfetto or `chrome://tracing`, with a lane for each queue.
    ///
    /// Viewers can't show overlapping commands in one lane, so an out-of-order queue may get more.
    #[inline]
    pub fn chrome_trace(&self) -> String {
        self.timeline.clone()
    }
}

impl Display for Report {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Table("name", &self.rows).fmt(f)
    }
}

/// Waits for the commands, and reads their times. Each has a name, the bytes that it moves, and the
/// time just before it was enqueued.
pub fn report<'a>(
    picked: impl IntoIterator<Item = (&'a Event, &'a str, Option<u64>, Instant)>,
) -> Result<Report> {
    let mut picked = picked.into_iter().peekable();
    let mut profiler = Profiler::new(picked.peek().map_or_else(Instant::now, |first| first.3));
    let (mut queues, mut places, mut commands) = (Vec::new(), Vec::new(), Vec::new());
    for (event, name, bytes, enqueued) in picked {
        let queue = timed_queue(event, name)?;
        let index = queues.iter().position(|known| *known == queue).unwrap_or(queues.len());
        if index == queues.len() {
            let device = queue.device()?;
            places.push(profiler.add_queue(device, &device.name()?));
            queues.push(queue);
        }
        event.wait()?;
        let label = Label { name: name.into(), bytes, notes: Notes::default(), enqueued };
        // Under `OCL_CHECK`, a launch's event is that of the check that follows it.
        let times = Times::of(layer::timed_by(event).as_ref().unwrap_or(event))?;
        if let Some(times) = times {
            profiler.align(&places[index], &label, times);
        }
        commands.push((0, index, label, times));
    }

    // With the clocks settled first, all distances on a device are exact.
    for (start_ns, index, label, times) in &mut commands {
        *start_ns = profiler.start_ns(&places[*index], label, *times);
    }
    commands.sort_by_key(|(start_ns, ..)| *start_ns);
    for (start_ns, index, label, times) in &commands {
        profiler.add_command(&mut places[*index], label, *times, start_ns - commands[0].0);
    }
    Ok(Report { rows: profiler.totals.rows(), timeline: profiler.chrome.text + Chrome::END })
}

/// The event's queue, if that keeps times.
#[inline]
fn timed_queue(event: &Event, name: &str) -> Result<CommandQueue> {
    let what = &format!("the profile of `{name}`");
    ensure!(event.command_type()? != CommandType::User, what, "a user event has no times");
    let queue = event.command_queue().map_err(|error| {
        Error::invalid(what, format_args!("its queue must outlive the report ({error})"))
    })?;
    ensure!(
        queue.properties()?.contains(CommandQueueProperties::PROFILING_ENABLE),
        what,
        "its queue keeps no times; create it with `profiling()` or PROFILING_ENABLE"
    );
    Ok(queue)
}
