//! Complex arrays, against `num_complex`.

use fastrand::Rng;
use ndarray::{ArrayD, Axis, Ix2};
use num_complex::{Complex32, Complex64};
use ocl::Result;
use ocl::array::{Array, AsExpr, Expr};

use crate::support::*;

fn samples(seed: u64, shape: &[usize], reach: f32) -> ArrayD<Complex32> {
    let part = |rng: &mut Rng| (2.0 * rng.f32() - 1.0) * reach;
    random(&mut Rng::with_seed(seed), shape, |rng| Complex32::new(part(rng), part(rng)))
}

fn wide(host: &ArrayD<Complex32>) -> ArrayD<Complex64> {
    host.mapv(|z| Complex64::new(z.re.into(), z.im.into()))
}

#[track_caller]
fn assert_near(what: &str, got: &impl AsExpr<Complex32>, expected: &ArrayD<Complex64>) {
    let got = got.as_expr();
    assert_eq!(got.shape(), expected.shape(), "{what}");
    for (got, expected) in wide(&got.to_ndarray().unwrap()).iter().zip(expected) {
        assert!((got - expected).norm() <= 3e-5 * expected.norm(), "{what}: {got}, not {expected}");
    }
}

#[test]
fn quick_arithmetic_and_views() -> Result<()> {
    let (a, b) = (samples(1, &[5, 7], 3.0), samples(2, &[7, 5], 3.0));
    let (x, y, i) = (upload(&a), upload(&b), Complex32::I);
    x.assign(-(i * &x + y.t().conj()) * x.roll(0, 1)? / (y.t() - i))?;
    let (a, b, i) = (wide(&a), wide(&b).reversed_axes(), Complex64::I);
    assert_near("a formula", &x, &(-(&a * i + b.mapv(|z| z.conj())) * &a / (b - i)));
    Ok(())
}

#[test]
fn functions() -> Result<()> {
    thorough!();
    type Case = (&'static str, fn(&Expr<Complex32>) -> Expr<Complex32>, fn(Complex64) -> Complex64);
    macro_rules! alike {
        ($($name:ident)*) => { [$((stringify!($name), |z| z.$name(), |z| z.$name())),*] };
    }
    let alike: [Case; 17] =
        alike!(sqrt tanh acos atan exp ln log2 log10 sin cos tan sinh cosh asin asinh acosh atanh);
    let others: [Case; 5] = [
        ("powc", |z| z.powc(z.conj()), |z| z.powc(z.conj())),
        ("exp_m1", |z| z.exp_m1(), |z| z.exp() - 1.0),
        ("ln_1p", |z| z.ln_1p(), |z| (z + 1.0).ln()),
        ("direction", |z| z.direction().scale(z.norm()), |z| z),
        ("inv", |z| z.inv().square(), |z| z.powi(-2)),
    ];
    let host = samples(3, &[100], 3.0) * samples(4, &[100], 1.0).mapv(|z| z.re.powi(3));
    for (name, device, reference) in
        alike.into_iter().chain(others).take(by_tier([0, 4, 99]) as usize)
    {
        assert_near(name, &device(&upload(&host)), &wide(&host).mapv(reference));
    }
    let edges = line(&[Complex32::new(-4.0, 0.0), Complex32::new(-4.0, -0.0), Complex32::ZERO]);
    assert_eq!(edges.sqrt().im().to_vec()?, [2.0, -2.0, 0.0]);
    let great = line(&[Complex32::new(3e30, 4e30)]);
    assert_near("a quotient", &(&great / &great), &ArrayD::ones(&[1][..]));
    Ok(())
}

#[test]
fn reductions_and_products() -> Result<()> {
    thorough!();
    let a = samples(5, &[20, 9], 1.0) + Complex32::new(1.0, 1.0);
    let (x, a) = (upload(&a), wide(&a));
    assert_near("sum_axis", &x.sum_axis(0)?, &a.sum_axis(Axis(0)));
    assert_near("product_axis", &x.product_axis(-1)?, &a.product_axis(Axis(1)));
    assert_near("vecdot", &x.vecdot(&x, 0)?, &a.mapv(|z| z.conj() * z).sum_axis(Axis(0)));
    let matrix = a.into_dimensionality::<Ix2>().unwrap();
    assert_near("matmul", &x.t().matmul(&x)?, &matrix.t().dot(&matrix).into_dyn());
    // Nothing of the array is left in this part.
    assert_eq!(x.re().with_im(1.0).im().sum_axis(0)?.to_vec()?, [20.0; 9]);
    Ok(())
}

#[test]
fn doubles() -> Result<()> {
    thorough!();
    need!(has_doubles(), "doubles");
    let z = Array::full(queue(), [2], Complex64::new(1.0, 1e-12))?;
    z.mul_assign(&z)?;
    z.as_parts()?.index_axis(-1, 0)?.assign(5.0)?;
    assert_eq!(z.to_vec()?, [Complex64::new(5.0, 2e-12); 2]);
    Ok(())
}
