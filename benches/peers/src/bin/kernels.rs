//! Kernels in Rust, with all their checks, beside the same algorithms in OpenCL C with none.
//!
//! `kernels [LOG2_LEN [PART_OF_A_NAME...]]`

use ocl::array::Array;
use ocl::lang::group::{self, Group, Own};
use ocl::lang::{Atomic, View};
use ocl::{Buffer, Kernel, OclPrm, Program, SpatialDims, algo};
use peers::Bench;

const SOURCE: &str = "
    // As in Rust, so that both have the same results.
    #pragma OPENCL FP_CONTRACT OFF
    #define I get_global_id(0)
    kernel void copy(global const float *a, global const float *b, global float *c) { c[I] = a[I]; }
    kernel void mul(global const float *a, global const float *b, global float *c) { c[I] = 0.4f * a[I]; }
    kernel void add(global const float *a, global const float *b, global float *c) { c[I] = a[I] + b[I]; }
    kernel void triad(global const float *a, global const float *b, global float *c) { c[I] = a[I] + 0.4f * b[I]; }

    kernel void dot_(global const float *a, global const float *b, global float *c, const ulong n) {
        local float sums[256];
        const uint x = get_local_id(0);
        float sum = 0;
        for (size_t i = I; i < n; i += get_global_size(0)) sum += a[i] * b[i];
        sums[x] = sum;
        for (uint reach = 128; reach > 0; reach /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (x < reach) sums[x] += sums[x + reach];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        c[I] = sums[0];
    }

    kernel void stencil(global const float *a, global const float *b, global float *c) {
        const size_t x = I, y = get_global_id(1), n = get_global_size(0), i = y * n + x;
        const bool is_inner = x > 0 && y > 0 && x + 1 < n && y + 1 < n;
        c[i] = is_inner ? 0.2f * (a[i] + a[i - n] + a[i + n] + a[i - 1] + a[i + 1]) : 0;
    }

    kernel void product(global const float *a, global const float *b, global float *c) {
        local float left[16][16], right[16][16];
        const size_t column = I, row = get_global_id(1), n = get_global_size(0);
        const uint x = get_local_id(0), y = get_local_id(1);
        float sum = 0;
        for (size_t start = 0; start < n; start += 16) {
            left[y][x] = a[row * n + start + x];
            right[y][x] = b[(start + y) * n + column];
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        c[row * n + column] = sum;
    }

    kernel void nbody(global const float *a, global const float *b, global float *c) {
        local float tile[256];
        const float own = a[I];
        float pull = 0;
        for (size_t start = 0; start < get_global_size(0); start += 256) {
            tile[get_local_id(0)] = a[start + get_local_id(0)];
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint k = 0; k < 256; k++) {
                const float gap = tile[k] - own, square = gap * gap + 0.01f;
                pull += gap / (square * sqrt(square));
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        c[I] = pull;
    }

    kernel void histogram(global const uint *a, global const uint *b, global uint *c) { atomic_add(c + (a[I] >> 16), 1); }

    #define R(x, n) rotate(x, 32u - n)
    kernel void sha256(global const uint *in, global const uint *k, global uint *out) {
        uint w[16] = {in[I], 1u << 31}, a = k[0], b = k[1], c = k[2], d = k[3], e = k[4], f = k[5], g = k[6], h = k[7];
        for (uint t = 0; t < 64; t++) {
            if (t >= 16) {
                const uint x = w[(t + 1) % 16], y = w[(t + 14) % 16];
                w[t % 16] += (R(x, 7) ^ R(x, 18) ^ x >> 3) + (R(y, 17) ^ R(y, 19) ^ y >> 10) + w[(t + 9) % 16];
            }
            const uint first = h + (R(e, 6) ^ R(e, 11) ^ R(e, 25)) + (e & f ^ ~e & g) + k[t] + w[t % 16];
            const uint second = (R(a, 2) ^ R(a, 13) ^ R(a, 22)) + (a & b ^ a & c ^ b & c);
            h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
        }
        out[I] = a;
    }";

#[ocl::kernel]
fn copy(#[each] a: f32, #[each] c: &mut f32) {
    *c = a;
}

#[ocl::kernel]
fn mul(#[each] a: f32, #[each] c: &mut f32) {
    *c = 0.4 * a;
}

#[ocl::kernel]
fn add(#[each] a: f32, #[each] b: f32, #[each] c: &mut f32) {
    *c = a + b;
}

#[ocl::kernel]
fn triad(#[each] a: f32, #[each] b: f32, #[each] c: &mut f32) {
    *c = a + 0.4 * b;
}

/// Each item gets the sum of its group's products.
#[ocl::kernel]
fn dot(group: Group<1, 256>, a: &[f32], b: &[f32], #[each] c: &mut Own<f32>) {
    let mut sums = group.own(0.0);
    group.each(|item| {
        for i in (item.index[1]..a.len()).step_by(group.shape[1]) {
            sums[item] += a[i] * b[i];
        }
    });
    let sum = group::sum(group, &sums);
    group.each(|item| c[item] = sum);
}

#[ocl::kernel]
fn stencil(#[index] [y, x]: [usize; 2], a: View<f32, 2>, #[each] c: &mut f32) {
    let [height, width] = a.shape();
    *c = if x > 0 && y > 0 && x + 1 < width && y + 1 < height {
        0.2 * (a[[y, x]] + a[[y - 1, x]] + a[[y + 1, x]] + a[[y, x - 1]] + a[[y, x + 1]])
    } else {
        0.0
    };
}

#[ocl::kernel]
fn product(group: Group<16, 16>, a: View<f32, 2>, b: View<f32, 2>, #[each] c: &mut Own<f32>) {
    let mut left: [[f32; 16]; 16] = group.shared();
    let mut right: [[f32; 16]; 16] = group.shared();
    group.each(|item| c[item] = 0.0);
    for tile in 0..b.shape()[0] / 16 {
        group.each(|item| {
            let ([y, x], [row, column]) = (item.local, item.index);
            left[y][x] = a[[row, 16 * tile + x]];
            right[y][x] = b[[16 * tile + y, column]];
        });
        group.each(|item| {
            for k in 0..16 {
                c[item] += left[item.local[0]][k] * right[k][item.local[1]];
            }
        });
    }
}

/// Bodies on a line.
#[ocl::kernel]
fn nbody(group: Group<1, 256>, all: &[f32], #[each] own: &Own<f32>, #[each] pull: &mut Own<f32>) {
    let mut tile: [f32; 256] = group.shared();
    group.each(|item| pull[item] = 0.0);
    for number in 0..all.len() / 256 {
        group.each(|item| tile[item.local[1]] = all[256 * number + item.local[1]]);
        group.each(|item| {
            for k in 0..256 {
                let gap = tile[k] - own[item];
                let square = gap * gap + 0.01;
                pull[item] += gap / (square * square.sqrt());
            }
        });
    }
}

#[ocl::kernel]
fn histogram(#[each] a: u32, counts: &[Atomic<u32>]) {
    counts[(a >> 16) as usize].fetch_add(1);
}

/// SHA-256's rounds, with whichever constants `k` has.
#[ocl::kernel]
fn sha256(#[each] word: u32, k: &[u32], #[each] out: &mut u32) {
    assert!(k.len() >= 64);
    let mut w = [0; 16];
    (w[0], w[1]) = (word, 1 << 31);
    let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] =
        [k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7]];
    for t in 0..64 {
        if t >= 16 {
            let (x, y) = (w[(t + 1) % 16], w[(t + 14) % 16]);
            w[t % 16] += (x.rotate_right(7) ^ x.rotate_right(18) ^ (x >> 3))
                + (y.rotate_right(17) ^ y.rotate_right(19) ^ (y >> 10))
                + w[(t + 9) % 16];
        }
        let mixed =
            (e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25)) + (e & f ^ !e & g);
        let first = h + mixed + k[t] + w[t % 16];
        let second =
            (a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22)) + (a & b ^ a & c ^ b & c);
        (h, g, f, e, d, c, b, a) = (g, f, e, d + first, c, b, a, first + second);
    }
    *out = a;
}

struct Race {
    bench: Bench,
    program: Program,
}

impl Race {
    fn in_c<T: OclPrm>(
        &self,
        name: &str,
        buffers: [&Buffer<T>; 3],
        size: &[usize],
    ) -> ocl::Result<Kernel> {
        let (global, local): (SpatialDims, SpatialDims) = match *size {
            [side, _] if name == "product" => ((side, side).into(), (16, 16).into()),
            [side, _] => ((side, side).into(), (256, 1).into()),
            _ => (size[0].into(), 256.into()),
        };
        let mut kernel = Kernel::builder();
        kernel.program(&self.program).name(name).queue(self.bench.queue.clone());
        buffers.into_iter().fold(&mut kernel, |kernel, buffer| kernel.arg(buffer));
        if name == "dot" {
            // OpenCL C has a `dot` of its own.
            kernel.name("dot_").arg(buffers[0].len() as u64);
        }
        kernel.global_work_size(global).local_work_size(local).build()
    }

    /// Checks that both write the same to the last buffer, and prints their times in microseconds.
    fn run<T: OclPrm>(
        &self,
        name: &str,
        buffers: [&Buffer<T>; 3],
        size: &[usize],
        rust: peers::Step,
    ) -> ocl::Result<()> {
        if !self.bench.wants(name) {
            return Ok(());
        }
        let (kernel, queue, out) = (self.in_c(name, buffers, size)?, &self.bench.queue, buffers[2]);
        // SAFETY: the buffers cover the size, which is made of whole work-groups.
        let c = || unsafe { kernel.enq() };
        let result = |work: peers::Step| {
            out.cmd().fill(T::default(), None).enq()?;
            work().and_then(|()| out.to_vec())
        };
        assert!(result(&c)? == result(rust)?, "the two `{name}`s differ");
        let timed = |work: peers::Step| work().and_then(|()| queue.finish()).unwrap();
        peers::report(
            name,
            1e6,
            21,
            &mut [("C", &mut || timed(&c)), ("Rust", &mut || timed(rust))],
        );
        Ok(())
    }
}

fn main() -> peers::Result<()> {
    let bench = Bench::from_args()?;
    let (queue, len) = (bench.queue.clone(), bench.len);
    let mut program = Program::builder();
    program.src(SOURCE).cmplr_opt("-w -cl-fp32-correctly-rounded-divide-sqrt");
    let race = Race { bench, program: program.build(&queue.context())? };

    let floats = |len| {
        Ok::<_, ocl::Error>([
            algo::uniform::<f32>(&queue, len, 1)?,
            algo::uniform(&queue, len, 2)?,
            algo::uniform(&queue, len, 3)?,
        ])
    };
    let [a, b, c] = &floats(len)?;
    race.run("copy", [a, b, c], &[len], &|| copy::launch(a, c))?;
    race.run("mul", [a, b, c], &[len], &|| mul::launch(a, c))?;
    race.run("add", [a, b, c], &[len], &|| add::launch(a, b, c))?;
    race.run("triad", [a, b, c], &[len], &|| triad::launch(a, b, c))?;
    let sums = &algo::uniform(&queue, (len / 256).max(256), 3)?;
    race.run("dot", [a, b, sums], &[sums.len()], &|| dot::launch(a, b, sums))?;

    for (name, side) in [("stencil", len.isqrt()), ("product", len.isqrt() / 4)] {
        let buffers = floats(side * side)?;
        let square = |at: usize| Array::from_buffer(&buffers[at], [side, side]);
        let (a, b, c) = (square(0)?, square(1)?, square(2)?);
        let rust = || {
            if name == "stencil" { stencil::launch(&a, &c) } else { product::launch(&a, &b, &c) }
        };
        race.run(name, buffers.each_ref(), &[side, side], &rust)?;
    }
    let [a, b, c] = &floats(len / 512)?;
    race.run("nbody", [a, b, c], &[len / 512], &|| nbody::launch(a, a, c))?;

    let words = |len, seed| algo::uniform::<u32>(&queue, len, seed);
    let (a, counts) = (&words(len, 1)?, &words(1 << 16, 2)?);
    race.run("histogram", [a, a, counts], &[len], &|| histogram::launch(a, counts))?;
    let (a, k, out) = (&words(len / 8, 1)?, &words(64, 2)?, &words(len / 8, 3)?);
    race.run("sha256", [a, k, out], &[len / 8], &|| sha256::launch(a, k, out))?;

    if !race.bench.wants("launch") {
        return Ok(());
    }
    // Microseconds for a launch of 256 items, in a run of 1,000.
    let [a, b, c] = &floats(256)?;
    let kernel = race.in_c("triad", [a, b, c], &[256])?;
    let many = |work: peers::Step| {
        (0..1000).try_for_each(|_| work()).and_then(|()| queue.finish()).unwrap()
    };
    // SAFETY: the buffers have an element for each work-item.
    let mut bare = || many(&|| unsafe { kernel.enq() });
    peers::report(
        "launch",
        1e3,
        21,
        &mut [("C", &mut bare), ("Rust", &mut || many(&|| triad::launch(a, b, c)))],
    );
    Ok(())
}
