//! How long a second process takes to get a kernel: from source with the driver's own cache warm,
//! and from this library's cache. Each sample is a new process, and checks what the kernel computes.

use std::ffi::CString;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::time::Instant;
use std::{env, fs, process};

use ocl::enums::CacheOutcome;
use peers::{Children, Result, median};

const SOURCE: &str = "
    kernel void wave(global float* out) {
        float x = get_global_id(0) / 1024.0f;
        out[get_global_id(0)] = sin(x) * exp(-x) + sqrt(x);
    }";
const LEN: usize = 1024;
/// A file with nothing but the binary that the cache has.
const BINARY: &str = "binary";
const CONTENDERS: [&str; 6] = ["hit", "C, from a binary", "C", "ocl 0.19.7", "opencl3", "no cache"];

/// Rounds stop after this long, but there are at least three, or as many as the argument says.
const BUDGET_SECONDS: u64 = 7;

/// Milliseconds on the wall and of the process's CPU, since some moment.
fn clocks() -> [f64; 2] {
    [libc::CLOCK_MONOTONIC, libc::CLOCK_PROCESS_CPUTIME_ID].map(|clock| {
        let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `now` is a place for the answer.
        assert_eq!(unsafe { libc::clock_gettime(clock, &mut now) }, 0);
        now.tv_sec as f64 * 1e3 + now.tv_nsec as f64 / 1e6
    })
}

/// Builds the program one way, and prints the times to the program and to the kernel's result.
fn sample(contender: &str, cache: &Path) -> Result<()> {
    let device = peers::device()?;
    let c_device = device.as_raw();
    let context_3 =
        opencl3::context::Context::from_device(&opencl3::device::Device::new(c_device))?;
    let c_context = context_3.get();
    // SAFETY: all libraries talk to the same loader, whose handle this is.
    let (context, context_019) = unsafe {
        (
            ocl::core::Context::from_raw_copied_ptr(c_context).into(),
            ocl019::core::Context::from_raw_copied_ptr(c_context),
        )
    };
    let queue = ocl::Queue::new(&context, device, None)?;
    let out = ocl::Buffer::from_slice(&queue, &[0.0f32; LEN])?;
    // SAFETY: as above, and the program is live.
    let share = |program| unsafe { ocl::core::Program::from_raw_copied_ptr(program).into() };
    let source = CString::new(SOURCE)?;

    let start = clocks();
    let program: ocl::Program = match contender {
        // SAFETY: the source ends in NUL, and the handles are live.
        "C" => unsafe {
            let program = cl_sys::clCreateProgramWithSource(
                c_context,
                1,
                &source.as_ptr(),
                null(),
                null_mut(),
            );
            assert_eq!(cl_sys::clBuildProgram(program, 1, &c_device, null(), None, null_mut()), 0);
            share(program)
        },
        // SAFETY: the binary is this device's, and the handles are live.
        "C, from a binary" => unsafe {
            let binary = fs::read(cache.join(BINARY))?;
            let (size, mut start) = (binary.len(), binary.as_ptr());
            let program = cl_sys::clCreateProgramWithBinary(
                c_context,
                1,
                &c_device,
                &size,
                &raw mut start,
                null_mut(),
                null_mut(),
            );
            assert_eq!(cl_sys::clBuildProgram(program, 1, &c_device, null(), None, null_mut()), 0);
            share(program)
        },
        "ocl 0.19.7" => {
            let program =
                ocl019::Program::with_source(&context_019, &[source], None, &CString::default())?;
            share(program.as_core().as_ptr())
        }
        "opencl3" => {
            let program =
                opencl3::program::Program::create_and_build_from_source(&context_3, SOURCE, "")?;
            share(program.get())
        }
        "no cache" => ocl::Program::builder().src(SOURCE).cache_dir("").build(&context)?,
        _ => ocl::Program::builder().src(SOURCE).cache_dir(cache).build(&context)?,
    };
    let built = clocks();
    let kernel = ocl::Kernel::builder().program(&program).name("wave").arg(&out).build()?;
    // SAFETY: the buffer has an element for each work-item.
    unsafe { kernel.cmd().queue(&queue).global_work_size(LEN).enq()? };
    let values = out.to_vec()?;
    let ran = clocks();

    assert_eq!(program.cache_outcome() == CacheOutcome::Hit, contender == "hit");
    if contender == "store" {
        fs::write(cache.join(BINARY), &program.binaries()?[0])?;
    }
    for (i, value) in values.into_iter().enumerate() {
        let x = i as f32 / 1024.0;
        assert!((value - (x.sin() * (-x).exp() + x.sqrt())).abs() < 1e-5, "element {i}");
    }
    for [wall, cpu] in [built, ran] {
        println!("{} {}", wall - start[0], cpu - start[1]);
    }
    Ok(())
}

fn main() -> Result<()> {
    if let [_, contender, cache] = &env::args().collect::<Vec<_>>()[..] {
        return sample(contender, cache.as_ref());
    }
    let min_rounds = env::args().nth(1).map_or(Ok(3), |text| text.parse::<usize>())?.max(1);
    let children = Children::new()?;
    let cache = env::temp_dir().join(format!("ocl-cache-bench-{}", process::id()));
    let in_new_process = |contender: &str| children.run(&[], &[contender.as_ref(), cache.as_ref()]);
    let start = Instant::now();
    println!("the build that fills the cache: {:.2} ms", in_new_process("store")?[0]);
    for contender in CONTENDERS {
        in_new_process(contender)?;
    }

    let (mut samples, mut rounds) = (CONTENDERS.map(|_| Vec::new()), 0);
    while rounds < min_rounds || start.elapsed().as_secs() < BUDGET_SECONDS {
        for turn in 0..CONTENDERS.len() {
            let index = (rounds + turn) % CONTENDERS.len();
            samples[index].push(in_new_process(CONTENDERS[index])?);
        }
        rounds += 1;
    }
    fs::remove_dir_all(cache)?;

    println!("medians of {rounds} processes each, all on {}", children.device());
    let titles = ["build, ms", "build, CPU ms", "first result, ms", "first result, CPU ms"];
    for (column, title) in titles.into_iter().enumerate() {
        let medians = samples.each_ref().map(|all| median(all.iter().map(|s| s[column]).collect()));
        print!("{title:<22}");
        for (name, median) in CONTENDERS.iter().zip(medians) {
            print!(" | {name} {median:.2} ({:.2}x)", median / medians[0]);
        }
        println!();
    }
    Ok(())
}
