//! How long the first sum, scan and sort of a process take, most of which is compiling.
//!
//! Usage: first [ROUNDS]

use std::time::Instant;
use std::{env, fs, process};

use ocl::{Buffer, Queue, algo};
use peers::{Children, Result, median};

/// Prints the milliseconds of each call.
fn sample(len: usize) -> Result<()> {
    let queue = Queue::builder().device(peers::device()?).build()?;
    let mut host: Vec<u32> = (0..len).map(|_| fastrand::u32(..)).collect();
    let (keys, x) =
        (Buffer::from_slice(&queue, &host)?, Buffer::from_slice(&queue, &vec![1.0f32; len])?);
    let time = |work: &dyn Fn() -> ocl::Result<()>| -> Result<()> {
        let start = Instant::now();
        work().and_then(|()| queue.finish())?;
        println!("{}", start.elapsed().as_secs_f64() * 1e3);
        Ok(())
    };
    time(&|| algo::sum(&x).map(|sum| assert_eq!(sum, len as f32)))?;
    time(&|| algo::inclusive_scan_into(&x, &x))?;
    time(&|| algo::sort(&keys))?;
    host.sort_unstable();
    assert!(keys.to_vec()? == host && x.to_vec()?[len - 1] == len as f32);
    Ok(())
}

fn main() -> Result<()> {
    let args: Vec<_> = env::args().collect();
    if let [_, _, len] = &args[..] {
        return sample(len.parse()?);
    }
    let rounds = args.get(1).map_or(Ok(3), |text| text.parse::<usize>())?.max(1);
    let children = Children::new()?;
    let cache = env::temp_dir().join(format!("ocl-first-bench-{}", process::id()));
    let ours = ("OCL_CACHE_DIR", cache.to_str().ok_or("the temporary folder has an odd name")?);
    let none = [("OCL_CACHE_DIR", ""), ("CUDA_CACHE_DISABLE", "1"), ("POCL_KERNEL_CACHE", "0")];

    println!("medians of {rounds} processes each, all on {}", children.device());
    for log2 in [10, 20] {
        for (title, variables) in [("no cache", &none[..]), ("OCL_CACHE_DIR", &[ours])] {
            let len = (1 << log2).to_string();
            let in_new_process = |_| children.run(variables, &["sample".as_ref(), len.as_ref()]);
            if variables == [ours] {
                in_new_process(0)?;
            }
            let samples = (0..rounds).map(in_new_process).collect::<Result<Vec<_>>>()?;
            let [sum, scan, sort] =
                [0, 1, 2].map(|call| median(samples.iter().map(|ms| ms[call]).collect()));
            let all = sum + scan + sort;
            println!(
                "2^{log2}, {title:<14} | sum {sum:.1} | scan {scan:.1} | sort {sort:.1} | all {all:.1} ms"
            );
        }
    }
    Ok(fs::remove_dir_all(cache)?)
}
