//! Heat spreading over a plate, with one MPI rank for each device.
//!
//! Each rank holds a band of rows between two halo rows, which are copies of its neighbours' edges.
//! The plate's border stays at room temperature.
//!
//! `mpirun -n RANKS cluster [OUTPUT]`
//!
//! On Debian it needs libopenmpi-dev, openmpi-bin, libclang-dev and pkg-config. `check` runs it on one machine, which
//! is all that has been tested. On a cluster, each node needs a driver, the same MPI, and the program at the same path:
//!
//! ```sh
//! mpirun --host node1:4,node2:4 -x OCL_DEVICE=gpu /mnt/nfs/cluster /mnt/nfs/heat.f32
//! OCL_DEVICE=gpu srun --mpi=pmix --nodes 2 --ntasks-per-node 4 --gpus-per-node 4 /mnt/nfs/cluster /mnt/nfs/heat.f32
//! ```
//!
//! Start as many ranks on a node as it has devices. Without `OCL_DEVICE=gpu`, a node whose GPU is missing would use its
//! CPU, and hold up all the others. If the ranks share an `OCL_CACHE_DIR`, later ones skip the compiler.
//!
//! Intel's CPU driver from conda-forge needs a newer libstdc++ than Debian 12's. Give `mpirun` the option
//! `-x LD_PRELOAD=$PREFIX/lib/libstdc++.so.6`, where `$PREFIX` is the conda environment.

use std::ops::Range;
use std::path::PathBuf;
use std::{env, fs};

use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::*;
use ocl::memory::PinnedVec;
use ocl::{Buffer, Device, ProQue};

const WIDTH: usize = 256;
/// Not counting the border rows, 0 and `HEIGHT + 1`.
const HEIGHT: usize = 190;
const STEPS: usize = 200;

const SOURCE: &str = "
    // Unfused arithmetic rounds alike on every device.
    #pragma OPENCL FP_CONTRACT OFF

    kernel void diffuse(global const float* old, global float* next, int width) {
        int i = get_global_id(1) * width + get_global_id(0);
        next[i] = 0.2f * (old[i] + old[i - 1] + old[i + 1] + old[i - width] + old[i + width]);
    }";

/// These rows at the start: a hot, slanted bar that crosses every band.
fn initial(rows: Range<usize>) -> Vec<f32> {
    let is_hot = |x: usize, y| (1..=HEIGHT).contains(&y) && x.abs_diff(30 + y) < 12;
    rows.flat_map(|y| (0..WIDTH).map(move |x| if is_hot(x, y) { 500.0 } else { 20.0 })).collect()
}

/// The ranks on one machine take its devices of the default kind in turn.
fn device(world: &SimpleCommunicator) -> ocl::Result<Device> {
    let (turn, best) = (world.split_shared(0).rank() as usize, Device::best()?);
    let devices = Device::list(best.platform()?, Some(best.device_type()?))?;
    Ok(devices[turn % devices.len()])
}

/// This rank's band after the last step.
fn simulate(world: &SimpleCommunicator) -> ocl::Result<Vec<f32>> {
    let (rank, ranks) = (world.rank() as usize, world.size() as usize);
    if ranks > HEIGHT {
        return Err(format!("{ranks} ranks are too many for {HEIGHT} rows").into());
    }
    let top = HEIGHT * rank / ranks;
    let rows = HEIGHT * (rank + 1) / ranks - top;

    let pq =
        ProQue::builder().device(device(world)?).src(SOURCE).dims((WIDTH - 2, rows)).build()?;
    println!("rank {rank}: rows {} to {} on {}", top + 1, top + rows, pq.device().name()?);
    let start = initial(top..top + rows + 2);
    let mut old = Buffer::from_slice(pq.queue(), &start)?;
    let mut next = Buffer::from_slice(pq.queue(), &start)?;
    let kernel = pq
        .kernel_builder("diffuse")
        .global_work_offset((1, 1))
        .arg(&old)
        .arg(&next)
        .arg(WIDTH as i32)
        .build()?;

    // A neighbour, the row that it needs, and the row that it fills. Even ranks look down first and
    // odd ones up, so that all pairs exchange at once rather than one after another.
    let mut sides = [(world.rank() + 1, rows, rows + 1), (world.rank() - 1, 1, 0)];
    sides.rotate_left(rank % 2);
    let mut edge = PinnedVec::<f32>::new(pq.queue(), WIDTH)?;
    let mut halo = PinnedVec::<f32>::new(pq.queue(), WIDTH)?;

    for _ in 0..STEPS {
        kernel.set_arg(0, &old)?;
        kernel.set_arg(1, &next)?;
        // SAFETY: work-items cover the inside of the band, so their neighbours lie in the buffer.
        unsafe { kernel.enq()? };
        for (neighbour, edge_row, halo_row) in sides {
            if (0..world.size()).contains(&neighbour) {
                let neighbour = world.process_at_rank(neighbour);
                next.read(&mut edge[..]).offset(edge_row * WIDTH).enq()?;
                send_receive_into(&edge[..], &neighbour, &mut halo[..], &neighbour);
                next.write(&halo[..]).offset(halo_row * WIDTH).enq()?;
            }
        }
        (old, next) = (next, old);
    }
    Ok(old.to_vec()?[WIDTH..][..rows * WIDTH].to_vec())
}

fn simulate_on_host() -> Vec<f32> {
    let (mut old, mut next) = (initial(0..HEIGHT + 2), initial(0..HEIGHT + 2));
    for _ in 0..STEPS {
        for i in (1..=HEIGHT).flat_map(|y| y * WIDTH + 1..(y + 1) * WIDTH - 1) {
            next[i] = 0.2 * (old[i] + old[i - 1] + old[i + 1] + old[i - WIDTH] + old[i + WIDTH]);
        }
        (old, next) = (next, old);
    }
    old[WIDTH..][..HEIGHT * WIDTH].to_vec()
}

fn run(world: &SimpleCommunicator) -> ocl::Result<()> {
    let mut field = simulate(world)?;
    if world.rank() > 0 {
        world.process_at_rank(0).send(&field[..]);
        return Ok(());
    }
    for rank in 1..world.size() {
        field.extend(world.process_at_rank(rank).receive_vec::<f32>().0);
    }
    if field != simulate_on_host() {
        return Err("the field differs from the host's".into());
    }

    let path = env::args_os().nth(1).map_or(env::temp_dir().join("heat.f32"), PathBuf::from);
    fs::write(&path, field.iter().flat_map(|cell| cell.to_le_bytes()).collect::<Vec<_>>())
        .map_err(|error| format!("can't write {}: {error}", path.display()))?;
    println!("checked {WIDTH} x {HEIGHT} cells against the host, and wrote {}", path.display());
    Ok(())
}

fn main() {
    let universe = mpi::initialize().expect("nothing else initialises MPI");
    let world = universe.world();
    if let Err(error) = run(&world) {
        eprintln!("rank {}: {error}", world.rank());
        // Returning would leave the other ranks waiting for this one.
        world.abort(1);
    }
}
