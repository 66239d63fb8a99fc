//! `f16` and `bf16` elements, which are computed with as `f32`.

use ocl::algo;
use ocl::array::Array;
use ocl::prm::{bf16, f16};

use crate::support::*;

fn halves(values: &[f32]) -> Vec<f16> {
    values.iter().map(|&value| f16::from_f32(value)).collect()
}

#[test]
fn an_expression_is_rounded_once_when_it_is_stored() -> ocl::Result<()> {
    let all = Vec::from_iter((0..=u16::MAX).map(f16::from_bits));
    let (x, three) = (upload(&all), f16::from_f32(3.0));
    let expected = halves(&Vec::from_iter(all.iter().map(|x| x.to_f32() * x.to_f32() + 3.0)));
    assert_values("x * x + 3", &(&x * &x + three).eval()?.to_vec()?, &expected);
    let cast = algo::expr(&upload(&[2049.0f32, 1e9])).cast::<f16>().cast::<f32>().eval()?;
    assert_eq!(cast.to_vec()?, [2048.0, f32::INFINITY]);
    Ok(())
}

#[test]
fn sums_go_on_where_an_f16_would_stall() -> ocl::Result<()> {
    thorough!();
    let (ones, total) = (Array::full(queue(), [9, 4096], f16::ONE)?, f16::from_f32(4096.0));
    let row = ones.index_axis(0, 0)?.buffer()?;
    assert_eq!(algo::sum(&row)?, total);
    assert_eq!(algo::inclusive_scan(&row)?.to_vec()?[4095], total);
    assert_eq!(ones.mean_axis(1)?.to_vec()?, [f16::ONE; 9]);
    assert_eq!(ones.matmul(ones.t())?.to_vec()?, [total; 81]);
    assert_eq!(algo::sum_by_key(&row, &row)?.1.to_vec()?, [total]);
    let out = upload(&[total, total]);
    algo::scatter_add(&row, 1, &out)?;
    assert_eq!(out.to_vec()?, [total, total + total]);
    Ok(())
}

#[test]
fn they_are_sorted_searched_and_drawn() -> ocl::Result<()> {
    thorough!();
    let x = upload(&halves(&[2.0, -1.0, 2.0, -3.0]));
    assert_eq!(algo::gather(&x, &algo::argsort(&x)?)?.to_vec()?, halves(&[-3.0, -1.0, 2.0, 2.0]));
    assert_eq!(algo::searchsorted(&algo::unique(&x)?, &x)?.to_vec()?, [2, 1, 2, 0]);
    let negative = algo::compact(&x, algo::expr(&x).lt(f16::ZERO))?.unwrap();
    assert_eq!(negative.to_vec()?, halves(&[-1.0, -3.0]));
    let drawn = algo::uniform::<f16>(queue(), 50_000, 1)?.to_vec()?;
    let (least, most) =
        drawn.iter().fold((1.0f32, 0.0f32), |(a, b), x| (a.min(x.to_f32()), b.max(x.to_f32())));
    assert_eq!((least, most), (0.0, 2047.0 / 2048.0));
    Ok(())
}

#[test]
fn a_double_is_rounded_once() -> ocl::Result<()> {
    need!(has_doubles(), "doubles");
    let tie = 1.0 + 2f64.powi(-11);
    let x = upload(&[65519.9999, -65519.9999, 65520.0, tie, tie + 1e-12, 1e300, 1e-300]);
    let expected =
        [65504.0, -65504.0, f32::INFINITY, 1.0, 1.0 + 0.5f32.powi(10), f32::INFINITY, 0.0];
    assert_eq!(algo::expr(&x).cast::<f16>().eval()?.to_vec()?, halves(&expected));
    Ok(())
}

#[test]
fn bfloats_round_as_on_the_host() -> ocl::Result<()> {
    // Each normal `bf16`, NaN and infinity, with the low bits of a tie and of its neighbours.
    let highs = (0..=0xffff_u32).filter(|high| high & 0x7f80 != 0);
    let bits = highs.flat_map(|high| [0, 1, 0x7fff, 0x8000, 0x8001].map(|low| high << 16 | low));
    let floats = Vec::from_iter(bits.map(f32::from_bits));
    let rounded = algo::expr(&upload(&floats)).cast::<bf16>().eval()?;
    let expected = Vec::from_iter(floats.iter().map(|&value| bf16::from_f32(value)));
    assert_values("to bf16", &rounded.to_vec()?, &expected);
    let widened = Vec::from_iter(expected.iter().map(|value| value.to_f32()));
    assert_values("to f32", &algo::expr(&rounded).cast::<f32>().eval()?.to_vec()?, &widened);
    Ok(())
}

#[test]
fn bfloats_are_summed_multiplied_sorted_and_drawn() -> ocl::Result<()> {
    thorough!();
    let (ones, total) = (Array::full(queue(), [9, 4096], bf16::ONE)?, bf16::from_f32(4096.0));
    assert_eq!(ones.sum_axis(1)?.to_vec()?, [total; 9]);
    assert_eq!(ones.matmul(ones.t())?.to_vec()?, [total; 81]);
    assert_eq!(algo::expr(&upload(&[total])).cast::<f16>().to_vec()?, [f16::from_f32(4096.0)]);

    // As `f16`s, the bits of the two greatest would be NaNs.
    let sorted = [-3.0, 0.5, 1e38, f32::INFINITY, f32::NAN].map(bf16::from_f32);
    let x = upload(&[4, 3, 0, 2, 1].map(|at| sorted[at]));
    assert_values("along an axis", &algo::expr(&x).sort_axis(0)?.to_vec()?, &sorted);
    algo::sort(&x)?;
    assert_values("in place", &x.to_vec()?, &sorted);

    let drawn = algo::uniform::<bf16>(queue(), 50_000, 1)?.to_vec()?;
    assert_eq!(drawn.iter().map(|x| x.to_f32()).fold(0.0, f32::max), 255.0 / 256.0);
    Ok(())
}

#[test]
fn a_kernel_takes_bfloats_as_ushorts_but_not_as_halves() -> ocl::Result<()> {
    let source = "kernel void set(global ushort* out, ushort value) { *out = value; }
                  kernel void load(global half* in) {}";
    let program = ocl::Program::builder().src(source).build(&queue().context())?;
    let out = upload(&[bf16::ZERO]);
    let builder = |name| {
        let mut builder = ocl::Kernel::builder();
        builder.program(&program).name(name).queue(queue().clone()).global_work_size(1).arg(&out);
        builder
    };
    // SAFETY: it writes the one element.
    unsafe { builder("set").arg(bf16::NEG_ONE).build()?.enq()? };
    assert_eq!(out.to_vec()?, [bf16::NEG_ONE]);
    assert!(builder("load").build().unwrap_err().to_string().contains("bf16"));
    Ok(())
}
