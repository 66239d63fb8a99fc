//! Multiplies matrices in tiles of local memory, and profiles that beside the plain way.
//!
//! `cargo run --example matmul -- [TRACE]`

use std::path::PathBuf;
use std::{env, fs};

use indicatif::ProgressIterator;
use ocl::error::ErrorKind;
use ocl::profile::Profile;
use ocl::{CommandQueueProperties, ProQue, Program};

const N: usize = 256;
const TILE: usize = 16;
const BYTES: usize = N * N * size_of::<f32>();

const SOURCE: &str = "
    kernel void plain(global const float* a, global const float* b, global float* c) {
        int col = get_global_id(0), row = get_global_id(1);
        float sum = 0;
        for (int k = 0; k < N; k++) sum += a[row * N + k] * b[k * N + col];
        c[row * N + col] = sum;
    }

    // A work-group loads each tile once, and all of its work-items share it.
    kernel void tiled(global const float* a, global const float* b, global float* c) {
        local float a_tile[TILE][TILE], b_tile[TILE][TILE];
        int col = get_global_id(0), row = get_global_id(1);
        int x = get_local_id(0), y = get_local_id(1);
        float sum = 0;
        for (int start = 0; start < N; start += TILE) {
            a_tile[y][x] = a[row * N + start + x];
            b_tile[y][x] = b[(start + y) * N + col];
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        c[row * N + col] = sum;
    }";

fn main() -> ocl::Result<()> {
    let path = env::args_os().nth(1).map_or(env::temp_dir().join("matmul.json"), PathBuf::from);
    // Small whole numbers, so that every sum is exact.
    let matrix = || (0..N * N).map(|_| fastrand::i8(-8..8).into()).collect::<Vec<f32>>();
    let (host_a, host_b) = (matrix(), matrix());
    let element = |i: usize| (0..N).map(|k| host_a[i / N * N + k] * host_b[k * N + i % N]).sum();
    let expected: Vec<f32> = (0..N * N).map(element).collect();

    let mut program = Program::builder();
    program.define("N", N).define("TILE", TILE).src(SOURCE);
    let pq = ProQue::builder()
        .prog_bldr(program)
        .queue_properties(CommandQueueProperties::PROFILING_ENABLE)
        .dims((N, N))
        .build()?;

    let mut profile = Profile::new();
    let (a, b) = (pq.create_buffer::<f32>()?, pq.create_buffer::<f32>()?);
    a.write(&host_a).enew(profile.transfer("upload", BYTES)).enq()?;
    b.write(&host_b).enew(profile.transfer("upload", BYTES)).enq()?;

    for name in ["plain", "tiled"].into_iter().progress() {
        let c = pq.create_buffer::<f32>()?;
        let kernel = pq
            .kernel_builder(name)
            .local_work_size((TILE, TILE))
            .arg(&a)
            .arg(&b)
            .arg(&c)
            .build()?;
        for _ in 0..5 {
            // SAFETY: the matrices are N by N, and N is a multiple of TILE.
            unsafe { kernel.cmd().enew(profile.event(name)).enq()? };
        }
        let mut product = vec![0.0; N * N];
        c.read(&mut product).enew(profile.transfer("download", BYTES)).enq()?;
        assert!(product == expected, "`{name}` differs from the host");
    }

    println!("checked both {N} x {N} products on {}\n", pq.device().name()?);
    let report = match profile.report() {
        Err(error) if error.kind() == ErrorKind::Unsupported => {
            println!("there is no profile: {error}");
            return Ok(());
        }
        report => report?,
    };
    println!("{report}\n");
    fs::write(&path, report.chrome_trace())
        .map_err(|error| format!("can't write {}: {error}", path.display()))?;
    println!("open {} at https://ui.perfetto.dev", path.display());
    Ok(())
}
