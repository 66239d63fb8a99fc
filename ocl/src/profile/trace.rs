//! Chrome's trace event format, in which a device is a process and a queue is a thread.

use std::fmt::{self, Display, Write};

use super::Report;

/// A row of the timeline.
struct Lane {
    queue: usize,
    busy_until_ns: i128,
}

impl Report {
    /// The timeline as JSON, for Perfetto or `chrome://tracing`, with a lane for each queue.
    ///
    /// Viewers can't show overlapping commands in one lane, so an out-of-order queue may get more.
    #[inline]
    pub fn chrome_trace(&self) -> String {
        let mut events = Vec::new();
        for (pid, name) in (1..).zip(&self.devices) {
            let name = Json(name);
            events.push(format!(
                r#"{{"ph":"M","name":"process_name","pid":{pid},"args":{{"name":{name}}}}}"#
            ));
        }
        let mut lanes: Vec<Lane> = Vec::new();
        for span in &self.spans {
            let (queue, start_ns) = (span.queue, span.start_ns - self.spans[0].start_ns);
            let is_free = |lane: &Lane| lane.queue == queue && lane.busy_until_ns <= start_ns;
            let index = lanes.iter().position(is_free).unwrap_or(lanes.len());
            // Viewers take process and thread 0 for the kernel's idle task.
            let place = format!(r#""pid":{},"tid":{}"#, self.queue_devices[queue] + 1, index + 1);
            if index == lanes.len() {
                lanes.push(Lane { queue, busy_until_ns: 0 });
                events.push(format!(
                    r#"{{"ph":"M","name":"thread_name",{place},"args":{{"name":"queue {queue}"}}}}"#
                ));
            }
            let duration_ns = span.duration.as_nanos() as i128;
            lanes[index].busy_until_ns = start_ns + duration_ns;

            let (name, [ts, dur]) = (Json(&span.name), [start_ns, duration_ns].map(microseconds));
            let args =
                span.size_bytes.map(|bytes| format!(r#""bytes":{bytes}"#)).unwrap_or_default();
            events.push(format!(
                r#"{{"ph":"X","name":{name},{place},"ts":{ts},"dur":{dur},"args":{{{args}}}}}"#
            ));
        }
        format!("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n", events.join(",\n"))
    }
}

fn microseconds(ns: i128) -> String {
    format!("{}.{:03}", ns / 1000, ns % 1000)
}

/// Displays as a JSON string.
struct Json<'a>(&'a str);

impl Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '"' | '\\' | ..' ' => write!(f, "\\u{:04x}", u32::from(c))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}
