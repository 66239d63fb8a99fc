//! What `OCL_TRACE` and `ocl::profile` share: it puts commands on the host's clock, and each span
//! into a timeline and a table.

use std::time::{Duration, Instant};

use super::chrome::{Chrome, Group, Lanes, Notes, Span};
use super::clock::{Clock, Times};
use super::table::Totals;
use crate::driver::DeviceId;

pub(super) struct Profiler {
    pub chrome: Chrome,
    /// The totals of the spans that were on a queue.
    pub totals: Totals,
    /// Where the host's clock starts.
    origin: Instant,
    devices: Vec<Device>,
    /// How many there have been.
    queues: usize,
}

struct Device {
    id: DeviceId,
    group: Group,
    clock: Clock,
}

/// A queue's place in a profiler.
pub(super) struct Place {
    device: usize,
    lanes: Lanes,
}

/// A command, apart from its times.
pub(super) struct Label {
    pub name: String,
    pub bytes: Option<u64>,
    pub notes: Notes,
    /// Just before the call that enqueued it.
    pub enqueued: Instant,
}

impl Profiler {
    pub fn new(origin: Instant) -> Profiler {
        let (chrome, totals) = (Chrome::begin(), Totals::default());
        Profiler { chrome, totals, origin, devices: Vec::new(), queues: 0 }
    }

    pub fn device_count(&self) -> usize {
        self.devices.len()
    }

    /// Makes room for one more queue of the device.
    pub fn add_queue(&mut self, id: DeviceId, device_name: &str) -> Place {
        let mut device = 0;
        while device < self.devices.len() && self.devices[device].id != id {
            device += 1;
        }
        if device == self.devices.len() {
            let group = self.chrome.group(device_name);
            self.devices.push(Device { id, group, clock: Clock::UNKNOWN });
        }
        self.queues += 1;
        Place { device, lanes: Lanes::new(self.devices[device].group, self.queues - 1) }
    }

    /// Sets the device's clock by a command that has ended.
    pub fn align(&mut self, place: &Place, command: &Label, times: Times) {
        let between = [self.ns(command.enqueued), self.ns(Instant::now())];
        self.devices[place.device].clock.align(times, between);
    }

    /// When a command started, by the host's clock. One without times counts from its call.
    pub fn start_ns(&self, place: &Place, command: &Label, times: Option<Times>) -> i128 {
        match times {
            Some(times) => self.devices[place.device].clock.start_ns(times),
            None => self.ns(command.enqueued).into(),
        }
    }

    /// Adds a command that starts at this point of the timeline.
    pub fn add_command(
        &mut self,
        place: &mut Place,
        command: &Label,
        times: Option<Times>,
        start_ns: i128,
    ) {
        let Label { name, bytes, notes, .. } = command;
        let (start_ns, duration_ns) = (start_ns as u64, times.map_or(0, |it| it.duration_ns()));
        self.add(
            place,
            &Span { name, category: "command", start_ns, duration_ns, bytes: *bytes, notes },
        );
    }

    pub fn add(&mut self, place: &mut Place, span: &Span<'_>) {
        self.chrome.add(&mut place.lanes, span);
        self.totals.add(span.name, Duration::from_nanos(span.duration_ns), span.bytes);
    }

    /// A span from `began` until now, by the host's clock.
    pub fn since<'a>(
        &self,
        began: Instant,
        category: &'static str,
        name: &'a str,
        notes: &'a Notes,
    ) -> Span<'a> {
        let (start_ns, duration_ns) = (self.ns(began), began.elapsed().as_nanos() as u64);
        Span { name, category, start_ns, duration_ns, bytes: None, notes }
    }

    fn ns(&self, time: Instant) -> u64 {
        time.saturating_duration_since(self.origin).as_nanos() as u64
    }
}
