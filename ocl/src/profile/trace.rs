//! The timeline.

use crate::internal::{Chrome, Lanes, Notes, Span};

use super::Report;

impl Report {
    /// The timeline as JSON, for Perfetto or `chrome://tracing`, with a lane for each queue.
    ///
    /// Viewers can't show overlapping commands in one lane, so an out-of-order queue may get more.
    #[inline]
    pub fn chrome_trace(&self) -> String {
        let mut chrome = Chrome::begin();
        let groups: Vec<_> = self.devices.iter().map(|name| chrome.group(name)).collect();
        let lanes = |(queue, &device): (usize, &usize)| Lanes::new(groups[device], queue);
        let mut queues: Vec<_> = self.queue_devices.iter().enumerate().map(lanes).collect();
        for command in &self.spans {
            let span = Span {
                name: &command.name,
                category: "command",
                start_ns: (command.start_ns - self.spans[0].start_ns) as u64,
                duration_ns: command.duration.as_nanos() as u64,
                bytes: command.size_bytes,
                notes: &Notes::default(),
            };
            chrome.add(&mut queues[command.queue], &span);
        }
        chrome.text + Chrome::END
    }
}
