//! Chrome's trace event format. It calls a group of lanes a process, and a lane a thread.

use std::fmt::{self, Display, Write};

/// Writes a timeline as JSON, a span at a time.
pub(super) struct Chrome {
    /// What has been written, less whatever the owner has taken away.
    pub text: String,
    groups: u32,
    lanes: u32,
}

/// A device, or the host.
#[derive(Clone, Copy)]
pub(super) struct Group(u32);

/// A row of the timeline.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    group: Group,
    number: u32,
}

/// The lanes of one queue. Viewers can't show overlapping spans in one lane, so it may need several.
pub(super) struct Lanes {
    group: Group,
    queue: usize,
    /// Each with the end of its last span.
    lanes: Vec<(Lane, u64)>,
}

/// Something that took time.
pub(super) struct Span<'a> {
    /// What it is called.
    pub name: &'a str,
    /// Its kind, such as `command`.
    pub category: &'static str,
    /// From the start of the timeline.
    pub start_ns: u64,
    /// How long it took.
    pub duration_ns: u64,
    /// How much it moved.
    pub bytes: Option<u64>,
    /// What else a viewer shows of it.
    pub notes: &'a Notes,
}

/// Members of a JSON object, each after a comma.
#[derive(Default)]
pub(super) struct Notes(String);

impl Notes {
    pub fn text(&mut self, key: &'static str, text: &str) {
        let _ = write!(self.0, r#","{key}":{}"#, Json(text));
    }

    pub fn sizes(&mut self, key: &'static str, sizes: &[usize]) {
        let _ = write!(self.0, r#","{key}":{sizes:?}"#);
    }
}

impl Lanes {
    /// None yet, for the queue of this number.
    pub fn new(group: Group, queue: usize) -> Lanes {
        Lanes { group, queue, lanes: Vec::new() }
    }
}

impl Chrome {
    /// What completes the text, after any span.
    pub const END: &str = "\n]}\n";

    /// Begins a timeline.
    pub fn begin() -> Chrome {
        Chrome { text: r#"{"displayTimeUnit":"ns","traceEvents":["#.into(), groups: 0, lanes: 0 }
    }

    /// Adds a group.
    pub fn group(&mut self, name: &str) -> Group {
        // All else belongs to a group, so the first group is the first event.
        let comma = if self.groups == 0 { "" } else { "," };
        // Viewers take process and thread 0 for the kernel's idle task.
        self.groups += 1;
        let (pid, name) = (self.groups, Json(name));
        let _ = write!(
            self.text,
            "{comma}\n{{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":{pid},\
             \"args\":{{\"name\":{name}}}}}"
        );
        Group(pid)
    }

    pub fn lane(&mut self, group: Group, name: &str) -> Lane {
        self.lanes += 1;
        let (lane, name) = (Lane { group, number: self.lanes }, Json(name));
        let _ = write!(
            self.text,
            ",\n{{\"ph\":\"M\",\"name\":\"thread_name\",{lane},\"args\":{{\"name\":{name}}}}}"
        );
        lane
    }

    /// Adds a span to the first of a queue's lanes that has room for it.
    pub fn add(&mut self, queue: &mut Lanes, span: &Span<'_>) {
        let end_ns = span.start_ns.saturating_add(span.duration_ns);
        for (lane, busy_until_ns) in &mut queue.lanes {
            if *busy_until_ns <= span.start_ns || span.duration_ns == 0 {
                *busy_until_ns = end_ns.max(*busy_until_ns);
                return self.add_to(*lane, span);
            }
        }
        let lane = self.lane(queue.group, &format!("queue {}", queue.queue));
        queue.lanes.push((lane, end_ns));
        self.add_to(lane, span);
    }

    pub fn add_to(&mut self, lane: Lane, span: &Span<'_>) {
        let (name, category, notes) = (Json(span.name), span.category, &span.notes.0);
        let (ts, dur) = (Microseconds(span.start_ns), Microseconds(span.duration_ns));
        let _ = write!(
            self.text,
            ",\n{{\"ph\":\"X\",\"name\":{name},\"cat\":\"{category}\",{lane},\
             \"ts\":{ts},\"dur\":{dur},\"args\":"
        );
        let _ = match span.bytes {
            Some(bytes) => write!(self.text, "{{\"bytes\":{bytes}{notes}}}}}"),
            None => write!(self.text, "{{{}}}}}", notes.get(1..).unwrap_or_default()),
        };
    }
}

impl Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#""pid":{},"tid":{}"#, self.group.0, self.number)
    }
}

/// Displays nanoseconds in the format's unit.
struct Microseconds(u64);

impl Display for Microseconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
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
