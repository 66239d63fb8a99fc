//! A command's times by its device's clock, and how that clock lies against the host's.

use crate::driver::ask;
use crate::error::Result;
use crate::handle::Event;

/// By the device's clock.
#[derive(Clone, Copy)]
pub(super) struct Times {
    queued_ns: u64,
    start_ns: u64,
    end_ns: u64,
}

impl Times {
    /// Asks the driver about a command that has completed. `None` if it has kept no time.
    pub fn of(event: &Event) -> Result<Option<Times>> {
        let handle = event.checked_ptr()?;
        let queued_ns =
            ask!(clGetEventProfilingInfo(handle), CL_PROFILING_COMMAND_QUEUED).value()?;
        let start_ns = ask!(clGetEventProfilingInfo(handle), CL_PROFILING_COMMAND_START).value()?;
        let end_ns = ask!(clGetEventProfilingInfo(handle), CL_PROFILING_COMMAND_END).value()?;
        event.ensure_real_time(end_ns)?;
        Ok(Times::new(queued_ns, start_ns, end_ns))
    }

    /// A time of 0 is one that the driver didn't take, as Intel's CPU runtime does for a marker. The
    /// next one stands in for it.
    fn new(queued_ns: u64, start_ns: u64, end_ns: u64) -> Option<Times> {
        let or = |time, next| if time == 0 { next } else { time };
        let start_ns = or(start_ns, end_ns);
        let queued_ns = or(queued_ns, start_ns);
        let end_ns = end_ns.max(start_ns);
        if end_ns == 0 { None } else { Some(Times { queued_ns, start_ns, end_ns }) }
    }

    pub fn duration_ns(&self) -> u64 {
        self.end_ns - self.start_ns
    }
}

/// A device's clock.
pub(super) struct Clock {
    /// How far it is ahead of the host's, as far as the commands so far tell.
    ahead_ns: i128,
}

impl Clock {
    pub const UNKNOWN: Clock = Clock { ahead_ns: i128::MAX };

    /// Learns from a command, which was queued and ended between these two times of the host. The
    /// clock moves only as far as that demands, so that commands keep their distances.
    pub fn align(&mut self, times: Times, [before_ns, after_ns]: [u64; 2]) {
        let most = i128::from(times.queued_ns) - i128::from(before_ns);
        let least = i128::from(times.end_ns) - i128::from(after_ns);
        self.ahead_ns = self.ahead_ns.max(least).min(most);
    }

    /// When the command started, by the host's clock.
    pub fn start_ns(&self, times: Times) -> i128 {
        i128::from(times.start_ns.max(times.queued_ns)) - self.ahead_ns
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_of_zero_moves_no_clock() {
        const AHEAD: u64 = 2_890_000_000_000;
        for (queued, start) in [(0, 0), (0, AHEAD + 50), (AHEAD + 50, 0)] {
            let marker = Times::new(queued, start, AHEAD + 50).unwrap();
            let launch = Times::new(AHEAD + 100, AHEAD + 120, AHEAD + 200).unwrap();
            let mut clock = Clock::UNKNOWN;
            clock.align(marker, [50, 60]);
            assert_eq!((clock.start_ns(marker), marker.duration_ns()), (50, 0));
            clock.align(launch, [100, 300]);
            assert_eq!((clock.start_ns(launch), launch.duration_ns()), (120, 80));
        }
        assert!(Times::new(0, 0, 0).is_none());
    }
}
