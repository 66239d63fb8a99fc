//! Totals by name, and the table that shows them.

use std::fmt::{self, Display};
use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

use crate::sys::{Map, MapToVec};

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

/// By the hash of the name, or by the next number that was free.
#[derive(Default)]
pub(super) struct Totals(Map<Total>);

struct Total {
    row: Row,
    /// The bytes and the seconds of the spans that have a size.
    moved: (f64, f64),
}

impl Totals {
    pub fn add(&mut self, name: &str, time: Duration, bytes: Option<u64>) {
        let mut hasher = DefaultHasher::new();
        hasher.write(name.as_bytes());
        let mut key = hasher.finish() as usize;
        while matches!(self.0.get(key), Some(other) if other.row.name != name) {
            key = key.wrapping_add(1);
        }
        let Total { row, moved } = self.0.get_or_insert_with(key, || {
            let (name, total) = (name.to_owned(), Duration::ZERO);
            let row = Row { name, count: 0, total, min: time, max: time, bytes_per_second: None };
            Total { row, moved: (0.0, 0.0) }
        });
        row.count = row.count.saturating_add(1);
        row.total = row.total.saturating_add(time);
        (row.min, row.max) = (row.min.min(time), row.max.max(time));
        if let Some(bytes) = bytes {
            *moved = (moved.0 + bytes as f64, moved.1 + time.as_secs_f64());
            row.bytes_per_second = if moved.1 > 0.0 { Some(moved.0 / moved.1) } else { None };
        }
    }

    /// The costliest comes first. It is Shell's sort, since the standard one would add to every
    /// user's build.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = self.0.entries().map_to_vec(|(_, total)| total.row.clone());
        let goes_before =
            |a: &Row, b: &Row| a.total > b.total || a.total == b.total && a.name < b.name;
        let mut gap = rows.len();
        while gap > 1 {
            gap = gap / 3 + 1;
            for mut index in gap..rows.len() {
                while index >= gap && goes_before(&rows[index], &rows[index - gap]) {
                    rows.swap(index, index - gap);
                    index -= gap;
                }
            }
        }
        rows
    }
}

/// Displays the rows in the order given, with this heading over their names.
pub(super) struct Table<'a>(pub &'static str, pub &'a [Row]);

impl Display for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Table(heading, rows) = *self;
        let (mut all, mut width) = (0.0, heading.len());
        for row in rows {
            all += row.total.as_secs_f64();
            // Formatting panics on a width above `u16::MAX`.
            width = width.max(row.name.chars().count()).min(80);
        }
        write!(
            f,
            "{heading:width$}   count   share      total       mean        min        max      GB/s"
        )?;
        for row @ Row { count, total: time, min, max, .. } in rows {
            let mut name = String::new();
            for c in row.name.chars() {
                name.push(if c.is_control() { ' ' } else { c });
            }
            let share = 100.0 * time.as_secs_f64() / f64::max(all, 1e-9);
            let mean = Duration::from_nanos((time.as_nanos() / *count as u128) as u64);
            write!(
                f,
                "\n{name:width$} {count:7} {share:6.1}% \
                 {time:>10.2?} {mean:>10.2?} {min:>10.2?} {max:>10.2?}"
            )?;
            if let Some(rate) = row.bytes_per_second {
                write!(f, " {:9.2}", rate / 1e9)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_names_are_added_up_and_ordered() {
        let mut rng = fastrand::Rng::with_seed(1);
        for names in (0..40).chain([5000]) {
            let (mut totals, mut expected) = (Totals::default(), Vec::new());
            for name in (0..names).map(|number| format!("step {number}")) {
                let times = [rng.u64(..20), rng.u64(..20)].map(Duration::from_nanos);
                times.iter().for_each(|&time| totals.add(&name, time, None));
                expected.push((std::cmp::Reverse(times[0] + times[1]), name));
            }
            expected.sort();
            let rows =
                totals.rows().into_iter().map(|row| (std::cmp::Reverse(row.total), row.name));
            assert_eq!(Vec::from_iter(rows), expected);
        }
    }
}
