//! Totals by name, and the table that shows them.

use std::fmt::{self, Display};
use std::time::Duration;

/// The spans of one name, added up.
#[derive(Clone, Debug)]
pub struct Total {
    /// The name.
    pub name: String,
    /// How many there were.
    pub count: u64,
    /// The time of all.
    pub time: Duration,
    /// The time of the shortest.
    pub min: Duration,
    /// The time of the longest.
    pub max: Duration,
    /// The bytes and the seconds of those that have a size.
    moved: (f64, f64),
}

impl Total {
    /// The total of no spans.
    pub fn new(name: &str) -> Total {
        let (name, zero) = (name.to_owned(), Duration::ZERO);
        Total { name, count: 0, time: zero, min: Duration::MAX, max: zero, moved: (0.0, 0.0) }
    }

    /// Adds a span.
    pub fn add(&mut self, time: Duration, bytes: Option<u64>) {
        self.count += 1;
        self.time = self.time.saturating_add(time);
        (self.min, self.max) = (self.min.min(time), self.max.max(time));
        if let Some(bytes) = bytes {
            self.moved = (self.moved.0 + bytes as f64, self.moved.1 + time.as_secs_f64());
        }
    }

    /// The bandwidth of those that have a size, if they took any time.
    pub fn bytes_per_second(&self) -> Option<f64> {
        let (bytes, seconds) = self.moved;
        if seconds > 0.0 { Some(bytes / seconds) } else { None }
    }
}

/// Displays the totals in the order given, with this heading over their names.
pub struct Table<'a>(pub &'static str, pub &'a [Total]);

impl Display for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Table(heading, totals) = *self;
        let (mut all, mut width) = (0.0, heading.len());
        for total in totals {
            all += total.time.as_secs_f64();
            // Formatting panics on a width above `u16::MAX`.
            width = width.max(total.name.chars().count()).min(80);
        }
        write!(
            f,
            "{heading:width$}   count   share      total       mean        min        max      GB/s"
        )?;
        for total @ Total { count, time, min, max, .. } in totals {
            let mut name = String::new();
            for c in total.name.chars() {
                name.push(if c.is_control() { ' ' } else { c });
            }
            let share = 100.0 * time.as_secs_f64() / f64::max(all, 1e-9);
            let mean = Duration::from_nanos((time.as_nanos() / u128::from(*count)) as u64);
            write!(
                f,
                "\n{name:width$} {count:7} {share:6.1}% \
                 {time:>10.2?} {mean:>10.2?} {min:>10.2?} {max:>10.2?}"
            )?;
            if let Some(rate) = total.bytes_per_second() {
                write!(f, " {:9.2}", rate / 1e9)?;
            }
        }
        Ok(())
    }
}
