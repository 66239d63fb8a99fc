//! Random chains of views, shifts, borders and arithmetic, which are all one kernel.

use fastrand::Rng;
use ndarray::{ArrayD, Axis, Dimension, IxDyn};
use ocl::Result;
use ocl::algo::{expr, index};
use ocl::array::{Array, Expr, Padding, Slice, meshgrid};

use crate::support::*;

type Host = ArrayD<i32>;

/// With an axis of `len`, whose indices come from `source`, or else are -7.
fn remapped(host: &Host, axis: usize, len: usize, source: impl Fn(isize) -> Option<isize>) -> Host {
    let mut shape = host.raw_dim();
    shape[axis] = len;
    Host::from_shape_fn(shape, |mut at| {
        source(at[axis] as isize).map_or(-7, |from| {
            at[axis] = from as usize;
            host[at]
        })
    })
}

/// Bounces between the ends, which lie `gap` halves of an index outside the first and the last.
fn mirrored(mut at: isize, len: isize, gap: isize) -> isize {
    while len > 1 && !(0..len).contains(&at) {
        at = if at < 0 { -gap - at } else { 2 * (len - 1) + gap - at };
    }
    at.clamp(0, len - 1)
}

fn padded(rng: &mut Rng, x: &Expr<i32>, host: &Host, axis: usize) -> Result<(Expr<i32>, Host)> {
    let (len, mut widths) = (host.shape()[axis] as isize, vec![[0, 0]; host.ndim()]);
    widths[axis] = [rng.usize(..7), rng.usize(..4)];
    let kinds =
        [Padding::Constant(-7), Padding::Edge, Padding::Reflect, Padding::Symmetric, Padding::Wrap];
    let padding = kinds[if len == 0 { 0 } else { rng.usize(..5) }];
    let [before, after] = widths[axis];
    let expected = remapped(host, axis, before + len as usize + after, |at| {
        let at = at - before as isize;
        match padding {
            Padding::Edge => Some(at.clamp(0, len - 1)),
            Padding::Reflect => Some(mirrored(at, len, 0)),
            Padding::Symmetric => Some(mirrored(at, len, 1)),
            Padding::Wrap => Some(at.rem_euclid(len)),
            _ => (0..len).contains(&at).then_some(at),
        }
    });
    Ok((x.pad(widths, padding)?, expected))
}

fn step(rng: &mut Rng, x: &Expr<i32>, host: &Host) -> Result<(Expr<i32>, Host)> {
    let (axis, shape) = (rng.usize(..host.ndim()), host.shape());
    let (len, from_end) = (shape[axis], axis as isize - host.ndim() as isize);
    let signed = len as isize;
    Ok(match rng.u8(..14) {
        0 => (x.t(), host.t().to_owned()),
        1 => (x.flip(from_end)?, remapped(host, axis, len, |at| Some(signed - 1 - at))),
        2 => {
            let start = rng.usize(..=len);
            let slice = Slice::from(start..).step_by(2);
            let expected =
                remapped(host, axis, (len - start).div_ceil(2), |at| Some(start as isize + 2 * at));
            (x.slice_axis(axis, slice)?, expected)
        }
        3 => {
            let by = rng.isize(-20..20);
            (
                x.roll(by, from_end)?,
                remapped(host, axis, len, |at| Some((at - by).rem_euclid(signed))),
            )
        }
        4 | 5 => padded(rng, x, host, axis)?,
        6 => (x.repeat(2, axis)?, remapped(host, axis, 2 * len, |at| Some(at / 2))),
        7 => {
            let counts = [vec![3], vec![1; host.ndim() - 1 - axis]].concat();
            (x.tile(counts)?, remapped(host, axis, 3 * len, |at| Some(at % signed)))
        }
        8 if len > 0 => {
            let picks = Vec::from_iter(
                (0..rng.usize(..6)).map(|_| rng.i8(..).wrapping_rem(len.min(99) as i8)),
            );
            let source = |at: isize| Some(isize::from(picks[at as usize]).rem_euclid(signed));
            (x.take(line(&picks), from_end)?, remapped(host, axis, picks.len(), source))
        }
        9 => {
            let reversed = Vec::from_iter(shape.iter().rev().copied());
            let elements = host.iter().copied().collect();
            (x.reshape(&reversed)?, Host::from_shape_vec(reversed, elements).unwrap())
        }
        10 => {
            let mut stretched = shape.to_vec();
            stretched[axis] = 1;
            let other = random(rng, &stretched, |rng| rng.i32(-9..9));
            (x * 3 + upload(&other), host * 3 + other)
        }
        11 => {
            let numbers = Host::from_shape_vec(shape, (0..host.len() as i32).collect()).unwrap();
            // An index belongs to the shape that it is finally taken with, so a view settles it.
            ((x + index()).broadcast(shape)?, host + numbers)
        }
        12 if len > 1 && host.ndim() < 4 => {
            let mut windowed = [shape, &[2]].concat();
            windowed[axis] -= 1;
            let expected = Host::from_shape_fn(windowed, |at| {
                let mut source = IxDyn(&at.slice()[..host.ndim()]);
                source[axis] += at[host.ndim()];
                host[source]
            });
            (x.windows(2, axis)?, expected)
        }
        _ if host.ndim() > 1 => {
            let (above, rows) = (rng.isize(-2..3), host.ndim() - 2);
            let mut expected = host.clone();
            for (at, value) in expected.indexed_iter_mut() {
                *value *= i32::from(at[rows + 1] as isize - at[rows] as isize <= above);
            }
            (x.tril(above)?, expected)
        }
        _ => (x.insert_axis(0)?, host.clone().insert_axis(Axis(0))),
    })
}

fn check_chain(seed: u64, longest: usize) -> Result<()> {
    let rng = &mut Rng::with_seed(seed);
    let shape = Vec::from_iter((0..rng.usize(1..4)).map(|_| rng.usize(1..longest)));
    let mut host = random(rng, &shape, |rng| rng.i32(-999..999));
    let mut x = expr(upload(&host));
    for _ in 0..rng.usize(2..7) {
        (x, host) = step(rng, &x, &host)?;
        assert_eq!(x.shape(), host.shape(), "seed {seed}");
    }
    let (what, axis) = (format!("seed {seed}"), rng.usize(..host.ndim()));
    match seed % 3 {
        0 => assert_same(&what, &x.sum_axis(axis)?, &host.sum_axis(Axis(axis))),
        _ => assert_same(&what, &x, &host),
    }
    Ok(())
}

#[test]
fn quick_chains_agree_with_the_host() -> Result<()> {
    (0..4).try_for_each(|seed| check_chain(seed, 6))
}

#[test]
fn many_chains_agree_with_the_host() -> Result<()> {
    (4..by_tier([6, 16, 60])).try_for_each(|seed| check_chain(seed, 24))
}

#[test]
fn an_array_can_be_assigned_its_own_shift() -> Result<()> {
    let x = Array::arange(queue(), 0, 100_000, 1)?;
    x.assign(x.roll(1, 0)?)?;
    assert!(x.to_vec()?.into_iter().eq([99_999].into_iter().chain(0..99_999)));
    let buffer = x.buffer()?;
    assert_err(x.roll(1, 0)?.eval_into(&buffer), &["overlaps"]);
    Ok(())
}

#[test]
fn quick_indices_out_of_range_fail_unless_they_are_discarded() -> Result<()> {
    let x = line(&[10, 20, 30]);
    for wild in [3, -4, i32::MAX, i32::MIN] {
        let words = format!("the index {wild} is out of range for an axis of length 3");
        assert_fails(&x.take(line(&[0, wild]), 0)?, &[&words, "moves.rs"]);
    }
    let picks = line(&[2, 3]);
    assert_eq!(picks.lt(3).select(x.take(&picks, 0)?, -1).to_vec()?, [30, -1]);
    // No element is loaded by these indices.
    assert_fails(&line(&[7]).broadcast([3])?.take(&picks, 0)?, &["the index 3"]);
    assert_fails(&line::<i32>(&[]).take(&picks, 0)?, &["of length 0"]);
    Ok(())
}

#[test]
fn indices_have_any_shape_and_type() -> Result<()> {
    thorough!();
    let x = Array::arange(queue(), 0, 600, 1)?.reshape([2, 300])?;
    let square = Array::from_slice(queue(), &[255u8, 0, 1, 2], [2, 2])?;
    let taken = x.take(&square, 1)?;
    assert_eq!(
        (taken.shape(), taken.to_vec()?),
        (&[2, 2, 2][..], vec![255, 0, 1, 2, 555, 300, 301, 302])
    );
    assert_eq!(x.take_along_axis(&square, 1)?.to_vec()?, [255, 0, 301, 302]);
    let last = x.take(-1i64, 1)?;
    assert_eq!((last.shape(), last.to_vec()?), (&[2][..], vec![299, 599]));
    assert_fails(&x.take(1u64 << 32, 1)?, &["4294967296"]);
    assert_err(x.take_along_axis(line(&[0]), 1), &["[1] don't fit the shape [2, 300]"]);
    assert_eq!(x.gt(299).roll(1, 0)?.slice_axis(1, ..1)?.to_vec()?, [true, false]);
    Ok(())
}

#[test]
fn diagonals_and_grids() -> Result<()> {
    thorough!();
    let x = Array::arange(queue(), 0, 12, 1)?.reshape([3, 4])?;
    let diagonals = [-9, -1, 0, 3, isize::MAX, isize::MIN].map(|above| x.diagonal(above)?.to_vec());
    let expected = [vec![], vec![4, 9], vec![0, 5, 10], vec![3], vec![], vec![]];
    assert_eq!(diagonals.map(Result::unwrap), expected);
    x.diagonal(0)?.assign(-1)?;
    assert_eq!(x.triu(isize::MIN)?.index_axis(0, 1)?.to_vec()?, [4, -1, 6, 7]);
    let [rows, columns] = meshgrid([line(&[1, 2]), line(&[1, 2])])?;
    assert_eq!(rows.eq(columns).cast::<i32>().to_vec()?, Array::<i32>::eye(queue(), 2)?.to_vec()?);
    assert_eq!(line(&[1, 8, 27, 64]).diff(3, 0)?.to_vec()?, [6]);
    assert_eq!(line(&[1, 8]).diff(9, 0)?.shape(), [0]);
    Ok(())
}
