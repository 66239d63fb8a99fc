//! The checks of algorithms and arrays. Each takes a number of elements.

use ocl::algo::{self, expr};
use ocl::array::Array;
use ocl::error::ErrorKind;
use ocl::{Buffer, Queue, Result};

use super::checks::{LEN, ensure, same, words};

/// Some faults of drivers show only at a size that real programs have. This one is a matrix of side 2049.
const LARGE: usize = 4_200_001;

pub fn at_each_size(queue: &Queue, check: fn(&Queue, usize) -> Result<()>) -> Result<()> {
    [LEN, LARGE].into_iter().try_for_each(|len| {
        check(queue, len).map_err(|error| match error.kind() {
            ErrorKind::Unsupported => error,
            _ => format!("with {len} elements: {error}").into(),
        })
    })
}

/// Some words, on the host and on the device.
fn sample(queue: &Queue, len: usize) -> Result<(Vec<u32>, Buffer<u32>)> {
    let host = words(len);
    let buffer = Buffer::from_slice(queue, &host)?;
    Ok((host, buffer))
}

/// Small whole numbers, whose sums are exact in any order.
fn floats(queue: &Queue, len: usize) -> Result<(Vec<f32>, Buffer<f32>)> {
    let host: Vec<f32> = words(len).iter().map(|word| (word % 5) as f32 - 2.0).collect();
    let buffer = Buffer::from_slice(queue, &host)?;
    Ok((host, buffer))
}

pub fn expression(queue: &Queue, len: usize) -> Result<()> {
    let (host, x) = floats(queue, len)?;
    let expected: Vec<f32> = host.iter().map(|x| x * x + x.abs() - 0.5).collect();
    same(&(&x * &x + expr(&x).abs() - 0.5).eval()?.to_vec()?, &expected)
}

pub fn sums(queue: &Queue, len: usize) -> Result<()> {
    let (host, x) = floats(queue, len)?;
    let expected = [host.iter().sum(), host.iter().map(|x| x * x).sum::<f32>()];
    same(&[algo::sum(&x)?, algo::dot(&x, &x)?], &expected)
}

pub fn extremes(queue: &Queue, len: usize) -> Result<()> {
    let (host, x) = sample(queue, len)?;
    let expected = [host.iter().min(), host.iter().max()];
    same(&[Some(&algo::min(&x)?), Some(&algo::max(&x)?)], &expected)
}

pub fn scans(queue: &Queue, len: usize) -> Result<()> {
    let ((host, x), mut sums) = (sample(queue, len)?, vec![0u32]);
    for (i, word) in host.into_iter().enumerate() {
        sums.push(sums[i].wrapping_add(word));
    }
    same(&algo::wrapping_inclusive_scan(&x)?.to_vec()?, &sums[1..])?;
    same(&algo::wrapping_exclusive_scan(&x)?.to_vec()?, &sums[..len])
}

/// Unlike the wrapping ones, these check for overflow.
pub fn exact_sums(queue: &Queue, len: usize) -> Result<()> {
    let ((host, x), mut sums) = (sample(queue, len)?, vec![0u32]);
    for (i, word) in host.into_iter().enumerate() {
        sums.push(sums[i] + word % 1000);
    }
    same(&[algo::sum(&x % 1000)?], &sums[len..])?;
    same(&algo::inclusive_scan(&x % 1000)?.to_vec()?, &sums[1..])
}

pub fn places_of_extremes(queue: &Queue, len: usize) -> Result<()> {
    let (host, x) = sample(queue, len)?;
    let first = |best: Option<&u32>| host.iter().position(|x| Some(x) == best).map(|at| at as u32);
    let places = [expr(&x).argmin()?.to_scalar()?, expr(&x).argmax()?.to_scalar()?];
    same(&places.map(Some), &[first(host.iter().min()), first(host.iter().max())])
}

/// Bytes, since some drivers have to emulate their stores.
pub fn scatter(queue: &Queue, len: usize) -> Result<()> {
    let (host, x) = sample(queue, len)?;
    let backwards = Buffer::from_slice(queue, &Vec::from_iter((0..len as u32).rev()))?;
    let out = Buffer::from_slice(queue, &vec![0u8; len])?;
    algo::scatter(expr(&x).cast::<u8>(), &backwards, &out)?;
    same(&out.to_vec()?, &Vec::from_iter(host.iter().rev().map(|&word| word as u8)))
}

pub fn failure(queue: &Queue, len: usize) -> Result<()> {
    let (_, x) = sample(queue, len)?;
    let one_too_far = Buffer::from_slice(queue, &Vec::from_iter(1..=len as u32))?;
    match algo::gather(&x, &one_too_far)?.to_vec() {
        Err(error) if error.kind() == ErrorKind::KernelFailed => {
            ensure(error.to_string().contains(&format!("index {len} ")), &error.to_string())
        }
        Err(error) => Err(error),
        Ok(_) => Err("an index out of range was no error".into()),
    }
}

pub fn compact(queue: &Queue, len: usize) -> Result<()> {
    let (mut host, x) = sample(queue, len)?;
    host.retain(|&word| word > 1 << 31);
    same(&algo::compact(&x, expr(&x).gt(1u32 << 31))?.ok_or("nothing was kept")?.to_vec()?, &host)
}

pub fn sort(queue: &Queue, len: usize) -> Result<()> {
    let (mut host, x) = sample(queue, len)?;
    algo::sort(&x)?;
    host.sort_unstable();
    same(&x.to_vec()?, &host)
}

/// Most keys are equal, so this also shows whether the sort is stable.
pub fn sort_by_key(queue: &Queue, len: usize) -> Result<()> {
    let ((host_keys, keys), (host_values, values)) = (floats(queue, len)?, sample(queue, len)?);
    algo::sort_by_key(&keys, &values)?;
    let with_key = |key| host_keys.iter().copied().zip(&host_values).filter(move |it| it.0 == key);
    let pairs = [-2.0, -1.0, 0.0, 1.0, 2.0].into_iter().flat_map(with_key);
    let pairs = Vec::from_iter(pairs.map(|(key, &value)| (key, value)));
    same(&keys.to_vec()?.into_iter().zip(values.to_vec()?).collect::<Vec<_>>(), &pairs)
}

/// The block of Philox4x32-10 with this number, for a seed below 2^32.
fn philox(block: u32, seed: u32) -> [u32; 4] {
    let (mut x, mut key) = ([block, 0, 0, 0], [seed, 0]);
    for _ in 0..10 {
        let (a, b) = (0xD251_1F53 * u64::from(x[0]), 0xCD9E_8D57 * u64::from(x[2]));
        x = [
            (b >> 32) as u32 ^ x[1] ^ key[0],
            b as u32,
            (a >> 32) as u32 ^ x[3] ^ key[1],
            a as u32,
        ];
        key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
    }
    x
}

pub fn random(queue: &Queue, len: usize) -> Result<()> {
    let expected: Vec<u32> = (0..).flat_map(|block| philox(block, 7)).take(len).collect();
    same(&algo::uniform::<u32>(queue, len, 7)?.to_vec()?, &expected)?;

    let normal = algo::normal::<f32>(queue, len, 7)?.to_vec()?;
    let moment = |power| normal.iter().map(|&x| f64::from(x).powi(power)).sum::<f64>() / len as f64;
    let (mean, variance) = (moment(1), moment(2));
    let problem = format!("normal numbers have the mean {mean} and the variance {variance}");
    ensure(mean.abs() < 0.02 && (variance - 1.0).abs() < 0.02, &problem)
}

pub fn by_index(queue: &Queue, len: usize) -> Result<()> {
    let (host, x) = sample(queue, len)?;
    let (indices, mut counts) = (Vec::from_iter(host.iter().map(|x| *x as usize % 300)), [0; 300]);
    indices.iter().for_each(|&index| counts[index] += 1);
    same(&algo::histogram(&x % 300, 300)?.to_vec()?, &counts)?;
    same(
        &algo::gather(&x, &x % 300)?.to_vec()?,
        &Vec::from_iter(indices.iter().map(|&at| host[at])),
    )
}

pub fn by_position(queue: &Queue, len: usize) -> Result<()> {
    let ((host, x), (host_values, values)) = (sample(queue, len)?, floats(queue, len)?);
    let mut sums = [0.0; 301];
    host.iter().zip(host_values).for_each(|(word, value)| sums[*word as usize % 301] += value);
    let out = Buffer::from_slice(queue, &[0.0f32; 301])?;
    algo::scatter_add(&values, &x % 301, &out)?;
    same(&out.to_vec()?, &sums)?;

    let thirds = Buffer::from_slice(queue, &Vec::from_iter((0..len as u32).map(|at| 3 * at)))?;
    let places = host.iter().map(|word| (word % len as u32).div_ceil(3));
    same(&algo::searchsorted(&thirds, &x % len as u32)?.to_vec()?, &Vec::from_iter(places))
}

pub fn by_key(queue: &Queue, len: usize) -> Result<()> {
    let (host, x) = sample(queue, len)?;
    same(&algo::unique(&x % 5)?.to_vec()?, &[0, 1, 2, 3, 4])?;
    let runs = host.chunk_by(|a, b| a % 2 == b % 2).map(|run| run.len() as u32);
    same(&algo::sum_by_key(&x % 2, 1u32)?.1.to_vec()?, &Vec::from_iter(runs))
}

/// The largest square matrix that so many [`floats`] can fill, and its side.
fn matrix(queue: &Queue, len: usize) -> Result<(Vec<f32>, Array<f32>, usize)> {
    let side = len.isqrt();
    let (host, _) = floats(queue, side * side)?;
    Array::from_slice(queue, &host, [side, side]).map(|array| (host, array, side))
}

pub fn axis_sum(queue: &Queue, len: usize) -> Result<()> {
    let (host, x, side) = matrix(queue, len)?;
    let sum = |column: usize| host[column..].iter().step_by(side).sum::<f32>();
    same(&x.t().sum_axis(1)?.to_vec()?, &Vec::from_iter((0..side).map(sum)))
}

pub fn along_rows(queue: &Queue, len: usize) -> Result<()> {
    let (mut host, x, side) = matrix(queue, len)?;
    for row in host.chunks_mut(side) {
        (1..side).for_each(|at| row[at] += row[at - 1]);
    }
    same(&x.cumsum_axis(1)?.to_vec()?, &host)?;
    same(&x.sum_axis(1)?.to_vec()?, &Vec::from_iter(host.chunks(side).map(|row| row[side - 1])))
}

/// The host would take long for the product. So it compares what the product does to a random
/// vector with what the factors do to it, one after the other. All these sums are exact.
pub fn matmul(queue: &Queue, len: usize) -> Result<()> {
    let (host, x, side) = matrix(queue, len.min(1100 * 1100))?;
    let times = |matrix: &[f32], vector: &[f64]| {
        let dot = |row: &[f32]| row.iter().zip(vector).map(|(&a, b)| f64::from(a) * b).sum::<f64>();
        Vec::from_iter(matrix.chunks(side).map(dot))
    };
    let transposed = Vec::from_iter((0..side * side).map(|at| host[at % side * side + at / side]));
    let vector = Vec::from_iter(words(side).iter().map(|word| f64::from(1 + word % 10_000)));
    let expected = times(&host, &times(&transposed, &vector));
    same(&times(&x.matmul(x.t())?.to_vec()?, &vector), &expected)
}
