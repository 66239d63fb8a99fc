//! Totals by name.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::time::Duration;

use super::{Report, Span};

/// The commands of one name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The name.
    pub name: String,
    /// How many there were.
    pub count: usize,
    /// Their time on the device, added up.
    pub total: Duration,
    /// The time of the shortest.
    pub min: Duration,
    /// The time of the longest.
    pub max: Duration,
    /// The bandwidth of those that were given a size, if they took any time.
    pub bytes_per_second: Option<f64>,
}

#[inline]
pub(super) fn rows(spans: &[Span]) -> Vec<Row> {
    let mut by_name = BTreeMap::<&str, Vec<&Span>>::new();
    for span in spans {
        by_name.entry(&span.name).or_default().push(span);
    }
    let mut rows: Vec<_> = by_name.into_iter().map(|(name, spans)| row(name, &spans)).collect();
    rows.sort_by_key(|row| Reverse(row.total));
    rows
}

#[inline]
fn row(name: &str, spans: &[&Span]) -> Row {
    let durations = || spans.iter().map(|span| span.duration);
    let transfers = || spans.iter().filter_map(|span| Some((span.size_bytes?, span.duration)));
    let bytes: f64 = transfers().map(|(bytes, _)| bytes as f64).sum();
    let seconds: f64 = transfers().map(|(_, duration)| duration.as_secs_f64()).sum();
    Row {
        name: name.to_owned(),
        count: spans.len(),
        total: durations().sum(),
        min: durations().min().unwrap_or_default(),
        max: durations().max().unwrap_or_default(),
        bytes_per_second: (seconds > 0.0).then(|| bytes / seconds),
    }
}

impl Report {
    /// A row for each name, starting with the one that took the most time.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }
}

impl Display for Report {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all: Duration = self.rows.iter().map(|row| row.total).sum();
        let width = self.rows.iter().map(|row| row.name.chars().count()).fold(4, usize::max);
        // Formatting panics on a width above `u16::MAX`.
        let width = width.min(80);
        write!(
            f,
            "{:width$}   count   share      total       mean        min        max      GB/s",
            "name"
        )?;
        for Row { name, count, total, min, max, bytes_per_second } in &self.rows {
            let name = name.replace(char::is_control, " ");
            let share = 100.0 * total.div_duration_f64(all.max(Duration::from_nanos(1)));
            write!(f, "\n{name:width$} {count:7} {share:6.1}%")?;
            for time in [total, &total.div_f64(*count as f64), min, max] {
                write!(f, " {time:>10.2?}")?;
            }
            if let Some(rate) = bytes_per_second {
                write!(f, " {:9.2}", rate / 1e9)?;
            }
        }
        Ok(())
    }
}
