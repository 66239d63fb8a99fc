//! Timing calls of `ocl::algo` and of arrays. On a CPU, one thread of plain Rust does the work too.

use std::env;
use std::hint::black_box;
use std::time::Instant;

use ocl::flags::DeviceType;
use ocl::{Buffer, Context, OclPrm, Queue};

/// The least wall time and CPU time of seven runs, since other programs may want the cores too.
fn least_ms(work: &mut dyn FnMut()) -> (f64, f64) {
    let cpu_ms = || {
        let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: it only writes to `now`.
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
        now.tv_sec as f64 * 1e3 + now.tv_nsec as f64 / 1e6
    };
    (0..7).fold((f64::MAX, f64::MAX), |(wall, cpu), _| {
        let (start, used) = (Instant::now(), cpu_ms());
        work();
        (wall.min(start.elapsed().as_secs_f64() * 1e3), cpu.min(cpu_ms() - used))
    })
}

pub struct Bench {
    pub queue: Queue,
    /// The number of elements to work on.
    pub len: usize,
    pub is_cpu: bool,
    filters: Vec<String>,
}

impl Bench {
    /// From the arguments `[LOG2_LEN [PART_OF_A_NAME...]]`.
    pub fn from_args() -> crate::Result<Bench> {
        let len = 1 << env::args().nth(1).map_or(Ok(26), |log2| log2.parse::<u32>())?;
        let device = crate::device()?;
        let context = Context::builder().platform(device.platform()?).devices(device).build()?;
        Ok(Bench {
            queue: Queue::new(&context, device, None)?,
            len,
            is_cpu: device.device_type()?.contains(DeviceType::CPU),
            filters: env::args().skip(2).collect(),
        })
    }

    pub fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|part| name.contains(part))
    }

    /// Prints the time from the call until the queue is idle: on a GPU, the median of 21 runs.
    pub fn time<D, H>(
        &self,
        name: &str,
        device: impl Fn() -> ocl::Result<D>,
        host: impl Fn() -> H,
    ) {
        if !self.wants(name) {
            return;
        }
        let mut on_device = || device().and_then(|_result| self.queue.finish()).unwrap();
        if self.is_cpu {
            let [(wall, cpu), (rust, _)] =
                [least_ms(&mut on_device), least_ms(&mut || drop(black_box(host())))];
            println!("{name:<36}{wall:10.2} ms ({cpu:.2} of CPU time) | Rust {rust:.2} ms");
        } else {
            let seconds = crate::race(21, &mut [("algo", &mut on_device)])[0];
            println!("{name:<36}{:10.3} ms", seconds * 1e3);
        }
    }

    /// The elements, if the host is to work on them.
    pub fn host<T: OclPrm>(&self, buffer: &Buffer<T>) -> ocl::Result<Vec<T>> {
        if self.is_cpu { buffer.to_vec() } else { Ok(Vec::new()) }
    }
}
