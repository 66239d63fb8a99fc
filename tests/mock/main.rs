//! Tests against `tests/mock-driver`: faults, and features that no real driver at hand has.

mod driver;
mod harness;
