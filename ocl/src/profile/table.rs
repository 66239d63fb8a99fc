//! Totals by name.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::time::Duration;

use crate::internal::{Table, Total};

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

/// The costliest comes first.
#[inline]
pub(super) fn totals(spans: &[Span]) -> Vec<Total> {
    let mut by_name = BTreeMap::<&str, Total>::new();
    for Span { name, duration, size_bytes, .. } in spans {
        by_name.entry(name).or_insert_with(|| Total::new(name)).add(*duration, *size_bytes);
    }
    let mut totals: Vec<_> = by_name.into_values().collect();
    totals.sort_by_key(|total| Reverse(total.time));
    totals
}

#[inline]
pub(super) fn row(total: &Total) -> Row {
    Row {
        name: total.name.clone(),
        count: total.count as usize,
        total: total.time,
        min: total.min,
        max: total.max,
        bytes_per_second: total.bytes_per_second(),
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
        Table("name", &self.totals).fmt(f)
    }
}
