//! Systems of equations, and factorisations.

use ndarray::{Axis, s};
use ocl::Result;
use ocl::array::{Array, Real, linalg};
use ocl::flags::DeviceType;

use crate::common::{child, platform_is};
use crate::linalg_support::*;
use crate::support::*;

const SINGULAR: [[f64; 3]; 3] = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];

fn greatest(a: &Stack) -> f64 {
    a.fold(0.0, |most, it| most.max(it.abs()))
}

/// Large factors are only tried on a few vectors, which takes less time.
fn assert_product<T: Real>(what: &str, factors: &[&Stack], a: &Stack) {
    let (count, rows, columns) = a.dim();
    let probe = if columns > 50 {
        noise(0, [count, columns, 2])
    } else {
        ones_on_diagonals(count, columns)
    };
    let got = factors.iter().rev().fold(probe.clone(), |x, factor| times(factor, &x));
    let expected = times(a, &probe);
    let limit = epsilon::<T>()
        * (rows.min(columns) + 50) as f64
        * (rows as f64).sqrt()
        * greatest(&expected);
    assert_within(&format!("{what} of {:?}", a.shape()), &got, &expected, limit);
}

fn assert_upper(a: &Stack) {
    assert!(a.indexed_iter().all(|((_, row, column), &it)| row <= column || it == 0.0));
}

fn check_solve<T: Real>(count: usize, side: usize, given: usize) -> Result<()> {
    let (a, b) = (noise(1, [count, side, side]), noise(2, [count, side, given]));
    let x = read(&linalg::solve(stored::<T>(&a), stored(&b))?);
    let limit = epsilon::<T>() * (4 * side + 8) as f64 * greatest(&x);
    assert_within(&format!("solve of {:?}", a.shape()), &times(&a, &x), &b, limit);
    Ok(())
}

fn check_lu<T: Real>(shape: [usize; 3]) -> Result<()> {
    let a = noise(3, shape);
    let (p, l, u) = linalg::lu(stored::<T>(&a))?;
    let (p, l, u) = (read(&p), read(&l), read(&u));
    assert_product::<T>("lu", &[&p, &l, &u], &a);
    assert_upper(&u);
    assert_upper(&turned(&l));
    assert!(greatest(&l) <= 1.0 + 4.0 * epsilon::<T>());
    assert!(l.outer_iter().all(|l| l.diag().iter().all(|&it| it == 1.0)));
    assert!(p.iter().all(|&it| it == 0.0 || it == 1.0));
    assert!([1, 2].iter().all(|&axis| p.sum_axis(Axis(axis)).iter().all(|&sum| sum == 1.0)));
    Ok(())
}

fn check_cholesky<T: Real>(count: usize, side: usize) -> Result<()> {
    let half = noise(4, [count, side, side]);
    let a =
        &half + turned(&half) + ones_on_diagonals(count, side) * (2.0 + 3.0 * (side as f64).sqrt());
    let mut lower = a.clone();
    lower
        .indexed_iter_mut()
        .filter(|((_, row, column), _)| row < column)
        .for_each(|(_, it)| *it = f64::NAN);
    let l = read(&linalg::cholesky(stored::<T>(&lower))?);
    assert_product::<T>("cholesky", &[&l, &turned(&l)], &a);
    assert_upper(&turned(&l));

    lower[[count - 1, side / 2, side / 2]] = -1.0;
    let place = format!("at [{}] is not positive definite", count - 1);
    assert_err(linalg::cholesky(stored::<T>(&lower)), &["linalg::cholesky", &place]);
    Ok(())
}

fn check_qr<T: Real>(a: &Stack, is_complete: bool) -> Result<()> {
    let (count, rows, columns) = a.dim();
    let factor = if is_complete { linalg::qr_complete } else { linalg::qr };
    let (q, r) = factor(stored::<T>(a))?;
    let (q, r, inner) = (read(&q), read(&r), if is_complete { rows } else { rows.min(columns) });
    assert_eq!((q.dim(), r.dim()), ((count, rows, inner), (count, inner, columns)));
    assert_product::<T>("qr", &[&q, &r], a);
    assert_upper(&r);
    assert_orthonormal::<T>("q", &q.slice(s![.., .., ..;inner.div_ceil(50)]).to_owned());
    Ok(())
}

fn check_lstsq<T: Real>([count, rows, columns]: [usize; 3]) -> Result<()> {
    let (a, limit) =
        (noise(5, [count, rows, columns]), epsilon::<T>() * 50.0 * rows.max(columns) as f64);
    if rows < columns {
        // The shortest solution is a combination of the rows.
        let x = times(&turned(&a), &noise(6, [count, rows, 2]));
        let got = linalg::lstsq(stored::<T>(&a), stored(&times(&a, &x)))?;
        assert_within("a wide system", &read(&got), &x, limit);
    } else {
        // What the best solution leaves over is at right angles to the columns.
        let b = noise(6, [count, rows, 2]);
        let rest = times(&a, &read(&linalg::lstsq(stored::<T>(&a), stored(&b))?)) - b;
        let dots = times(&turned(&a), &rest);
        assert_within("a tall system", &dots, &Stack::zeros(dots.dim()), limit);
    }
    Ok(())
}

#[test]
fn quick_small_systems_are_solved_or_refused() -> Result<()> {
    check_solve::<f32>(3, 5, 2)?;
    let both = Array::from_slice(queue(), &[0.0f32, 2.0, 4.0, 1.0, 1.0, 2.0, 2.0, 4.0], [2, 2, 2])?;
    assert_err(linalg::solve(&both, line(&[1.0, 2.0])), &["linalg::solve", "at [1] is singular"]);
    assert_near(linalg::det(&both)?, &[-8.0, 0.0], 1e-6);
    Ok(())
}

#[test]
fn quick_small_matrices_are_factorised() -> Result<()> {
    check_cholesky::<f32>(2, 4)?;
    check_qr::<f32>(&noise(7, [2, 5, 3]), false)
}

/// On the `gpu` path, these are large enough to be worked through in panels.
#[test]
fn quick_panels() -> Result<()> {
    need!(!platform_is("PoCL"), "a driver that builds twenty programs quickly");
    check_solve::<f32>(1, 90, 1)?;
    check_lu::<f32>([2, 4, 3])?;
    check_cholesky::<f32>(1, 90)?;
    check_lstsq::<f32>([1, 260, 3])
}

#[test]
fn large_matrices() -> Result<()> {
    thorough!();
    check_solve::<f32>(1, 1000, 1)?;
    if child::is_child() || platform_is("PoCL") {
        Ok(())
    } else {
        check_lstsq::<f32>([1, 1000, 40])
    }
}

fn check_shapes<T: Real>() -> Result<()> {
    for (count, side, given) in [(1, 1, 1), (1500, 16, 1), (2, 33, 70), (1, 3, 70_000), (2, 150, 3)]
    {
        check_solve::<T>(count, side, given)?;
        check_cholesky::<T>(count, side)?;
    }
    for shape in [[3, 1, 4], [3, 4, 1], [2, 9, 9], [2, 170, 150], [1, 100, 310]] {
        check_lu::<T>(shape)?;
        check_qr::<T>(&noise(8, shape), false)?;
        check_qr::<T>(&noise(9, shape), true)?;
        if shape[1] != shape[2] {
            check_lstsq::<T>(shape)?;
        }
    }
    for shape in [[1, 12, 12], [1, 300, 40]] {
        check_qr::<T>(&Stack::ones(shape), false)?;
        check_qr::<T>(&Stack::zeros(shape), false)?;
        check_qr::<T>(&(noise(10, shape) * 1e30), false)?;
        check_qr::<T>(&(noise(10, shape) * 1e-25), false)?;
    }
    check_lstsq::<T>([1, 100_000, 3])
}

#[test]
fn many_shapes_and_both_types() -> Result<()> {
    need!(is_exhaustive() && has_doubles(), "the thorough tier, doubles, and a quick compiler");
    check_shapes::<f32>()?;
    check_cholesky::<f32>(1, 1000)?;
    check_lu::<f32>([1, 1000, 50])?;
    check_solve::<f64>(3, 7, 2)?;
    check_solve::<f64>(1, 160, 1)?;
    check_cholesky::<f64>(3, 7)?;
    check_qr::<f64>(&noise(8, [2, 7, 5]), true)?;
    check_lstsq::<f64>([1, 300, 20])
}

/// Only a quick driver runs the whole suite again on the `gpu` path.
#[test]
fn several_panels_of_several_matrices() -> Result<()> {
    need!(is_exhaustive() || child::is_child(), "the thorough tier, and a quick compiler");
    check_lu::<f32>([2, 130, 70])?;
    check_qr::<f32>(&noise(11, [2, 70, 75]), true)
}

/// A GPU has a kernel for each of several heights, and another way beyond those.
#[test]
fn many_heights_of_panels() -> Result<()> {
    need!(is_exhaustive() && has_doubles(), "the thorough tier, doubles, and a quick compiler");
    fn check<T: Real>(rows: usize) -> Result<()> {
        check_qr::<T>(&noise(15, [2, rows, 37]), false)?;
        // Far from singular, with its great elements away from the diagonal.
        let great =
            Array::<T>::eye(queue(), rows)?.roll(100, 0)? * T::from_number(3 * rows.isqrt());
        let a = (Array::<T>::normal(queue(), [rows, rows], 16)? + great).to_array()?;
        let x = stored::<T>(&noise(17, [1, rows, 1]));
        let b = a.matmul(&x)?;
        let rest = read(&a.matmul(linalg::solve(&a, &b)?)?);
        let limit = epsilon::<T>() * 100.0 * greatest(&read(&b));
        assert_within(&format!("{rows} rows"), &rest, &read(&b), limit);
        Ok(())
    }
    let is_gpu = !queue().device().device_type()?.contains(DeviceType::CPU);
    let heights = if is_gpu { &[256, 257, 1025, 2049, 4097, 8200][..] } else { &[257] };
    heights.iter().try_for_each(|&rows| check::<f32>(rows).and_then(|()| check::<f64>(rows)))
}

fn check_singular<T: Real>(sides: &[usize]) -> Result<()> {
    let a = matrix::<T, 3, 3>(SINGULAR);
    assert_err(linalg::inv(&a), &["linalg::inv: the matrix is singular"]);
    assert_err(linalg::solve(&a, a.index_axis(0, 0)?), &["the matrix is singular"]);
    let (sign, ln) = linalg::slogdet(&a)?;
    assert_eq!((numbers(sign), numbers(ln)), (vec![0.0], vec![f64::NEG_INFINITY]));

    for &side in sides {
        let count = (2000 / side / side).max(1);
        let whole = (noise(side as u64, [count, side, side]) * 50.0).round();
        let mut by_rows = whole.clone();
        let row =
            &whole.slice(s![.., side - 1, ..]) * 3.0 - &whole.slice(s![.., side / 2, ..]) * 7.0;
        by_rows.slice_mut(s![.., 0, ..]).assign(&row);
        let by_product =
            times(&noise(1, [count, side, side - 1]), &noise(2, [count, side - 1, side]));
        for a in [turned(&by_rows), by_rows, by_product] {
            assert_eq!(numbers(linalg::det(stored::<T>(&a))?), vec![0.0; count], "side {side}");
        }
    }
    Ok(())
}

#[test]
fn matrices_that_rounding_makes_regular_are_singular() -> Result<()> {
    thorough!();
    check_singular::<f32>(if is_exhaustive() { &[2, 3, 4, 10, 160] } else { &[2, 3, 4, 10] })?;
    if is_exhaustive() && has_doubles() { check_singular::<f64>(&[2, 3, 7, 160]) } else { Ok(()) }
}

#[test]
fn badly_scaled_matrices_are_solved() -> Result<()> {
    thorough!();
    let a = matrix::<f32, 2, 2>([[1e-30, 0.0], [0.0, 1e30]]);
    assert_near(linalg::inv(&a)?, &[1e30, 0.0, 0.0, 1e-30], 1e-6);
    // The greater element of the first column would be a bad pivot.
    let a = matrix::<f32, 2, 2>([[2.0, 2e20], [1.0, 1.0]]);
    assert_near(linalg::solve(&a, line(&[2e20, 2.0]))?, &[1.0, 1.0], 1e-6);

    let [rows, columns] = [[1e-9, 1.0, 1e12], [1e10, 1.0, 1e-8]];
    let plain = [[2.0, 1.0, 1.0], [1.0, 3.0, 2.0], [0.0, 1.0, 4.0]];
    let a = matrix::<f32, 3, 3>(
        [0, 1, 2].map(|i| [0, 1, 2].map(|j| plain[i][j] * rows[i] * columns[j])),
    );
    assert_near(linalg::solve(&a, line(&[4e-9, 6.0, 5e12]))?, &[1e-10, 1.0, 1e8], 1e-5);
    assert_near(linalg::det(&a)?, &[17e5], 1e-5);

    let sizes = [1e30, -1e30, 1e-30, 1e-30];
    let a = matrix::<f32, 4, 4>(
        [0, 1, 2, 3].map(|i| [0, 1, 2, 3].map(|j| if i == j { sizes[i] } else { 0.0 })),
    );
    assert_near(linalg::det(&a)?, &[-1.0], 1e-5);
    let (sign, ln) = linalg::slogdet(a.slice_axis(0, ..2)?.slice_axis(1, ..2)?)?;
    assert_near(sign, &[-1.0], 0.0);
    assert_near(ln, &[1e60f64.ln()], 1e-6);

    // Its inverse has an element of 1e40.
    let a = matrix::<f32, 3, 3>([[1.0, 1e20, 0.0], [0.0, 1.0, 1e20], [0.0, 0.0, 1.0]]);
    assert_near(linalg::det(&a)?, &[1.0], 1e-5);
    assert_err(linalg::inv(&a), &["its inverse is not finite"]);
    Ok(())
}

#[test]
fn the_determinant_of_a_large_matrix() -> Result<()> {
    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    // Reversing 162 rows takes 81 swaps.
    let mut a = ones_on_diagonals(1, 162) * 3.0;
    a.slice_mut(s![0, 1.., 0]).fill(5.0);
    a.invert_axis(Axis(1));
    let (sign, ln) = linalg::slogdet(stored::<f32>(&a))?;
    assert_near(sign, &[-1.0], 0.0);
    assert_near(ln, &[162.0 * 3f64.ln()], 1e-5);
    assert_near(linalg::det(stored::<f32>(&a))?, &[f64::NEG_INFINITY], 0.0);
    Ok(())
}

#[test]
fn what_is_not_finite_shows() -> Result<()> {
    thorough!();
    let large = is_exhaustive().then_some((260, f64::NAN));
    for (side, bad) in [(3, f64::NAN), (3, f64::INFINITY)].into_iter().chain(large) {
        let mut a = ones_on_diagonals(2, side);
        a[[1, 2, 1]] = bad;
        let (a, b) = (stored::<f32>(&a), Array::ones(queue(), [side])?);
        assert_err(linalg::solve(&a, &b), &["at [1]", "not finite"]);
        assert_err(linalg::lstsq(&a, &b), &["at [1]", "not finite"]);
        assert_err(linalg::cholesky(&a), &["at [1]"]);
        assert_near(linalg::det(&a)?, &[1.0, f64::NAN], 0.0);
        assert!(!numbers(linalg::qr(&a)?.1).into_iter().all(f64::is_finite));
    }
    assert_err(linalg::cholesky(matrix::<f32, 2, 2>([[2.0; 2]; 2])), &["not positive definite"]);
    Ok(())
}

#[test]
fn dependent_columns_are_refused() -> Result<()> {
    thorough!();
    for &rows in if is_exhaustive() { &[3, 200, 5000][..] } else { &[3] } {
        let mut a = noise(12, [1, rows, 3]);
        a.slice_mut(s![.., .., 0]).fill(0.1);
        let column = &a.slice(s![.., .., 0]) * 7.0 + &a.slice(s![.., .., 1]) * 1e-3;
        a.slice_mut(s![.., .., 2]).assign(&column);
        for a in [turned(&a), a] {
            let b = Array::ones(queue(), [a.dim().1])?;
            assert_err(linalg::lstsq(stored::<f32>(&a), b), &["linalg::lstsq", "rank-deficient"]);
        }
    }
    if is_exhaustive() {
        // A column for each of 20 classes, and one for them all. Sums of equal terms round the worst.
        let is_in = |(_, row, column)| f64::from(column == 20 || row / 250 == column);
        let (a, b) = (Stack::from_shape_fn([1, 5000, 21], is_in), Array::ones(queue(), [5000])?);
        assert_err(linalg::lstsq(stored::<f32>(&a), b), &["rank-deficient"]);
    }
    Ok(())
}

#[test]
fn batches_are_stretched() -> Result<()> {
    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    let a = stored::<f32>(&(noise(13, [6, 3, 3]) + ones_on_diagonals(6, 3) * 4.0));
    let (a, b) =
        (a.reshape([2, 1, 3, 3, 3])?, stored(&noise(14, [20, 3, 2])).reshape([5, 1, 4, 1, 3, 2])?);
    for (a, b) in [(a.view(), b.view()), (a.swap_axes(-1, -2)?.flip(0)?, b.flip(-1)?)] {
        for x in [linalg::solve(&a, &b)?, linalg::lstsq(&a, &b * 1.0)?] {
            assert_eq!(x.shape(), [5, 2, 4, 3, 3, 2]);
            assert!(x.is_standard_layout());
            assert!(numbers(a.matmul(&x)? - &b).iter().all(|rest| rest.abs() < 1e-5));
        }
    }
    assert_eq!(linalg::solve(&a, line(&[1.0, 2.0, 3.0]))?.shape(), [2, 1, 3, 3]);
    for flawed in [matrix(SINGULAR), matrix([[f64::NAN; 3]; 3])] {
        let many = Array::<f32>::eye(queue(), 3)?.broadcast([5000, 3, 3])?.to_array()?;
        assert_eq!(linalg::inv(&many)?.to_vec()?, many.to_vec()?);
        many.index_axis(0, 4321)?.assign(flawed)?;
        assert_err(linalg::inv(&many), &["at [4321]"]);
    }
    a.index_axis(0, 1)?.index_axis(1, 2)?.assign(matrix(SINGULAR))?;
    assert_err(linalg::solve(&a, &b), &["the matrix at [1, 0, 2] is singular"]);
    Ok(())
}

#[test]
fn empty_batches_and_matrices() -> Result<()> {
    need!(is_exhaustive(), "the thorough tier, and a quick compiler");
    let zeros = |shape: &[usize]| Array::<f32>::zeros(queue(), shape).unwrap();
    for shape in [&[0, 3, 3][..], &[0, 500, 500], &[2, 0, 0], &[0, 0]] {
        let a = zeros(shape);
        let ((q, r), (p, l, u)) = (linalg::qr(&a)?, linalg::lu(&a)?);
        let solutions = [linalg::solve(&a, &a)?, linalg::lstsq(&a, &a)?, linalg::inv(&a)?];
        for result in solutions.into_iter().chain([linalg::cholesky(&a)?, q, r, p, l, u]) {
            assert_eq!(result.shape(), shape);
        }
        assert_eq!(
            linalg::det(&a)?.to_vec()?,
            vec![1.0; shape[..shape.len() - 2].iter().product()]
        );
    }
    assert_eq!(linalg::lstsq(zeros(&[0, 2]), zeros(&[0]))?.to_vec()?, [0.0; 2]);
    assert_eq!(linalg::solve(Array::eye(queue(), 2)?, zeros(&[0, 2, 3]))?.shape(), [0, 2, 3]);
    assert_eq!(linalg::qr_complete(zeros(&[2, 0]))?.0.to_vec()?, [1.0, 0.0, 0.0, 1.0]);
    Ok(())
}

#[test]
fn bad_shapes_are_refused() -> Result<()> {
    let zeros = |shape: &[usize]| Array::<f32>::zeros(queue(), shape).unwrap();
    assert_err(
        linalg::solve(zeros(&[2, 3]), zeros(&[2])),
        &["linalg::solve", "[2, 3] aren't square"],
    );
    assert_err(linalg::det(zeros(&[2, 3])), &["linalg::det", "aren't square"]);
    assert_err(linalg::cholesky(zeros(&[3])), &["linalg::cholesky", "two axes", "[3]"]);
    assert_err(linalg::qr(zeros(&[])), &["linalg::qr", "two axes"]);
    assert_err(linalg::lu(zeros(&[2]) + zeros(&[3])), &["linalg::lu", "don't fit"]);
    for b in [&[][..], &[3], &[3, 2], &[5, 2, 1]] {
        assert_err(
            linalg::lstsq(zeros(&[4, 2, 3]), zeros(b)),
            &["linalg::lstsq", "don't suit [4, 2, 3]"],
        );
    }
    Ok(())
}
