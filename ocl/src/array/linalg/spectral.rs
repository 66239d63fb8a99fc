//! The feature `faer`: eigenvalues and singular values, on the host.
//!
//! All is computed in `f64`, so that faer's code is compiled for one type.

use faer::{Mat, MatRef, Side};
use num_complex::Complex;

use super::batch::{Batch, check_square, sizes, split};
use super::scaling::{unit_near, wide};
use super::{Array, Expr};
use crate::array::call::compound;
use crate::array::{AsExpr, Real, Storable};
use crate::error::{Result, ensure};
use crate::objects::Queue;

/// The eigenvalues of a symmetric matrix, from the least on, and a matrix with an eigenvector of the length 1
/// in each column. Only the lower triangle is read. It runs [on the host](super#eigenvalues-and-singular-values).
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let a = Array::from_slice(&queue, &[2.0f32, 1.0, 1.0, 2.0], [2, 2])?;
/// let (values, vectors) = linalg::eigh(&a)?;
/// assert_eq!((values.to_vec()?, vectors.shape()), (vec![1.0, 3.0], &[2, 2][..]));
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If a matrix isn't square or has NaN or an infinity, if faer's iteration doesn't converge, and as
/// [`to_vec`](Expr::to_vec).
#[track_caller]
pub fn eigh<T: Real>(a: impl AsExpr<T>) -> Result<(Array<T>, Array<T>)> {
    on_host("linalg::eigh", a.as_expr(), Kind::Symmetric, |host| {
        let ([values, vectors], side) = (host.each(&symmetric_eigen)?, host.rows);
        Ok((host.reals(&values, &[side])?, host.reals(&vectors, &[side, side])?))
    })
}

/// Only the values of [`eigh`], which takes less time.
///
/// # Errors
/// As [`eigh`].
#[track_caller]
pub fn eigvalsh<T: Real>(a: impl AsExpr<T>) -> Result<Array<T>> {
    on_host("linalg::eigvalsh", a.as_expr(), Kind::Symmetric, |host| {
        let [values] = host.each(&symmetric_eigenvalues)?;
        host.reals(&values, &[host.rows])
    })
}

/// As [`eigh`], for any square matrix. The results are complex, and in no particular order.
///
/// # Errors
/// As [`eigh`].
#[track_caller]
#[expect(clippy::type_complexity)]
pub fn eig<T: Real>(a: impl AsExpr<T>) -> Result<(Array<Complex<T>>, Array<Complex<T>>)> {
    on_host("linalg::eig", a.as_expr(), Kind::Square, |host| {
        let ([values, vectors], side) = (host.each(&eigen)?, host.rows);
        Ok((host.complex(&values, &[side])?, host.complex(&vectors, &[side, side])?))
    })
}

/// Only the values of [`eig`], which takes less time.
///
/// # Errors
/// As [`eigh`].
#[track_caller]
pub fn eigvals<T: Real>(a: impl AsExpr<T>) -> Result<Array<Complex<T>>> {
    on_host("linalg::eigvals", a.as_expr(), Kind::Square, |host| {
        let [values] = host.each(&eigenvalues)?;
        host.complex(&values, &[host.rows])
    })
}

/// The singular value decomposition `(u, s, vt)`. It runs [on the host](super#eigenvalues-and-singular-values).
///
/// `a` is the product of `u`, a matrix with `s` on its diagonal, and `vt`. The *singular values* `s` aren't
/// negative, and the greatest comes first. The columns of `u`, and the rows of `vt`, have the length 1 and are at
/// right angles. If `a` is `[m, n]`, and `k` is the lesser of those, the shapes are `[m, m]`, `[k]` and `[n, n]`.
///
/// ```
/// # use ocl::array::{Array, linalg};
/// # let queue = ocl::Queue::builder().build()?;
/// let a = Array::from_slice(&queue, &[3.0f32, 4.0], [1, 2])?;
/// let (_, s, vt) = linalg::svd(&a)?;
/// assert_eq!((s.to_vec()?, vt.shape()), (vec![5.0], &[2, 2][..]));
/// assert_eq!(linalg::pinv(&a, None)?.to_vec()?, [0.12, 0.16]);
/// assert_eq!(linalg::matrix_rank(&a, None)?.to_scalar()?, 1);
/// # Ok::<(), ocl::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than two axes, if a matrix has NaN or an infinity, if faer's iteration doesn't converge,
/// and as [`to_vec`](Expr::to_vec).
#[track_caller]
pub fn svd<T: Real>(a: impl AsExpr<T>) -> Result<(Array<T>, Array<T>, Array<T>)> {
    on_host("linalg::svd", a.as_expr(), Kind::Any, |host| {
        let Host { rows, columns, .. } = *host;
        // The results can be far larger than the matrices, and the host can't refuse to allocate.
        let u = Array::<T>::zeros(&host.queue, [host.count, rows, rows])?;
        let vt = Array::<T>::zeros(&host.queue, [host.count, columns, columns])?;
        if rows.min(columns) == 0 {
            u.diagonal(0)?.assign(T::ONE)?;
            vt.diagonal(0)?.assign(T::ONE)?;
            return Ok((host.batch.restore(&u)?, host.reals(&[], &[0])?, host.batch.restore(&vt)?));
        }
        drop((u, vt));
        host.factors(host.each(&|a, unit| decomposed(a, unit, true))?, [rows, columns])
    })
}

/// As [`svd`], but the shapes are `[m, k]`, `[k]` and `[k, n]`.
///
/// # Errors
/// As [`svd`].
#[track_caller]
pub fn svd_reduced<T: Real>(a: impl AsExpr<T>) -> Result<(Array<T>, Array<T>, Array<T>)> {
    on_host("linalg::svd_reduced", a.as_expr(), Kind::Any, |host| {
        host.factors(host.each(&|a, unit| decomposed(a, unit, false))?, [host.least(); 2])
    })
}

/// Only the `s` of [`svd`], which takes less time.
///
/// # Errors
/// As [`svd`].
#[track_caller]
pub fn svdvals<T: Real>(a: impl AsExpr<T>) -> Result<Array<T>> {
    singular_values("linalg::svdvals", a.as_expr())
}

#[track_caller]
pub(super) fn singular_values<T: Real>(call: &'static str, a: &Expr<T>) -> Result<Array<T>> {
    on_host(call, a, Kind::Any, |host| {
        let [values] = host.each(&spectrum)?;
        host.reals(&values, &[host.least()])
    })
}

/// The pseudo-inverse, as [in the example](svd). Its product with `b` is the shortest of the solutions that are
/// best by least squares, whatever the rank. `rtol` is as for [`matrix_rank`].
///
/// # Errors
/// As [`matrix_rank`].
#[track_caller]
pub fn pinv<T: Real>(a: impl AsExpr<T>, rtol: Option<f64>) -> Result<Array<T>> {
    const CALL: &str = "linalg::pinv";
    let tolerance = tolerance_for(CALL, a.as_expr(), rtol)?;
    on_host(CALL, a.as_expr(), Kind::Any, |host| {
        let [inverses] = host.each(&|a, unit| pseudo_inverse(a, unit, tolerance))?;
        host.reals(&inverses, &[host.columns, host.rows])
    })
}

/// How many singular values exceed the greatest times `rtol`, as [in the example](svd). `None` stands for
/// the type's `EPSILON` times the longer side.
///
/// # Errors
/// If `rtol` is negative or NaN, and as [`svd`].
#[track_caller]
pub fn matrix_rank<T: Real>(a: impl AsExpr<T>, rtol: Option<f64>) -> Result<Array<u32>> {
    const CALL: &str = "linalg::matrix_rank";
    let tolerance = tolerance_for(CALL, a.as_expr(), rtol)?;
    on_host(CALL, a.as_expr(), Kind::Any, |host| {
        let ([values], len) = (host.each(&|a, _| spectrum(a, 1.0))?, host.least());
        if len == 0 {
            return host.batch.restore(&Array::zeros(&host.queue, [host.count])?);
        }
        host.upload(values.chunks(len).map(|own| rank(own, tolerance) as u32).collect(), &[])
    })
}

fn tolerance_for<T: Real>(call: &str, a: &Expr<T>, given: Option<f64>) -> Result<f64> {
    let (_, [rows, columns]) = split(call, a)?;
    let tolerance = given.unwrap_or(wide(T::EPSILON) * rows.max(columns) as f64);
    ensure!(tolerance >= 0.0, call, "the tolerance is {tolerance}, but must be 0 or more");
    Ok(tolerance)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Any,
    Square,
    Symmetric,
}

/// The matrices of a call, in row-major order.
struct Host {
    batch: Batch,
    queue: Queue,
    kind: Kind,
    elements: Vec<f64>,
    count: usize,
    rows: usize,
    columns: usize,
}

/// The numbers of each result in row-major order, or nothing if the iteration didn't converge. A complex number is
/// two.
type Results<const N: usize> = Option<[Vec<f64>; N]>;

#[track_caller]
fn on_host<T: Real, R>(
    call: &'static str,
    a: &Expr<T>,
    kind: Kind,
    work: impl FnOnce(&Host) -> Result<R>,
) -> Result<R> {
    if kind != Kind::Any {
        check_square(call, a)?;
    }
    compound(call, || {
        let (batch, a) = Batch::of(call, a)?;
        let (elements, [count, rows, columns]) = (a.to_vec()?, sizes(&a));
        let elements = elements.into_iter().map(wide).collect();
        work(&Host { batch, queue: a.queue().clone(), kind, elements, count, rows, columns })
    })
}

impl Host {
    fn least(&self) -> usize {
        self.rows.min(self.columns)
    }

    /// The results for all matrices that aren't empty, one after another. `work` gets a matrix that has been
    /// divided by its unit, so that nothing overflows, and that unit.
    fn each<const N: usize>(
        &self,
        work: &dyn Fn(MatRef<f64>, f64) -> Results<N>,
    ) -> Result<[Vec<f64>; N]> {
        let (&Host { rows, columns, .. }, mut all) = (self, [const { Vec::new() }; N]);
        for (matrix, elements) in self.elements.chunks((rows * columns).max(1)).enumerate() {
            let at = |row: usize, column: usize| match self.kind {
                Kind::Symmetric if row < column => elements[column * columns + row],
                _ => elements[row * columns + column],
            };
            let used = (0..elements.len()).map(|place| at(place / columns, place % columns));
            let unit = unit_near(used.map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0));
            if unit.is_nan() {
                return Err(self.batch.error(matrix, "is not finite"));
            }
            let a = Mat::from_fn(rows, columns, |row, column| at(row, column) / unit);
            let stuck = || self.batch.error(matrix, "doesn't let the iteration converge");
            let results = work(a.as_ref(), unit).ok_or_else(stuck)?;
            all.iter_mut().zip(results).for_each(|(all, own)| all.extend(own));
        }
        Ok(all)
    }

    /// `shape` is that of one matrix's result.
    fn upload<T: Storable>(&self, values: Vec<T>, shape: &[usize]) -> Result<Array<T>> {
        self.batch.restore(&Array::from_slice(
            &self.queue,
            &values,
            [&[self.count], shape].concat(),
        )?)
    }

    fn reals<T: Real>(&self, values: &[f64], shape: &[usize]) -> Result<Array<T>> {
        self.upload(values.iter().map(|&value| T::from_number(value)).collect(), shape)
    }

    fn complex<T: Real>(&self, parts: &[f64], shape: &[usize]) -> Result<Array<Complex<T>>> {
        let join = |z: &[f64]| Complex::new(T::from_number(z[0]), T::from_number(z[1]));
        self.upload(parts.chunks(2).map(join).collect(), shape)
    }

    /// `u` has the first of the `inner` numbers as columns, and `vt` the second as rows.
    fn factors<T: Real>(
        &self,
        [u, s, vt]: [Vec<f64>; 3],
        inner: [usize; 2],
    ) -> Result<(Array<T>, Array<T>, Array<T>)> {
        let u = self.reals(&u, &[self.rows, inner[0]])?;
        Ok((u, self.reals(&s, &[self.least()])?, self.reals(&vt, &[inner[1], self.columns])?))
    }
}

fn row_major<E: Copy>(matrix: MatRef<'_, E>) -> impl Iterator<Item = E> {
    matrix.row_iter().flat_map(|row| row.iter().copied())
}

fn times<'a>(values: impl IntoIterator<Item = &'a f64>, unit: f64) -> Vec<f64> {
    values.into_iter().map(|value| value * unit).collect()
}

fn parts(values: impl Iterator<Item = Complex<f64>>) -> Vec<f64> {
    values.flat_map(|z| [z.re, z.im]).collect()
}

fn symmetric_eigen(a: MatRef<f64>, unit: f64) -> Results<2> {
    let eigen = a.self_adjoint_eigen(Side::Lower).ok()?;
    Some([times(eigen.S().column_vector().iter(), unit), row_major(eigen.U()).collect()])
}

fn symmetric_eigenvalues(a: MatRef<f64>, unit: f64) -> Results<1> {
    Some([times(&a.self_adjoint_eigenvalues(Side::Lower).ok()?, unit)])
}

fn eigen(a: MatRef<f64>, unit: f64) -> Results<2> {
    let eigen = a.eigen().ok()?;
    let lengths = Vec::from_iter(eigen.U().col_iter().map(|column| column.norm_l2()));
    let vectors = row_major(eigen.U()).zip(lengths.iter().cycle()).map(|(z, length)| z / length);
    Some([parts(eigen.S().column_vector().iter().map(|z| z * unit)), parts(vectors)])
}

fn eigenvalues(a: MatRef<f64>, unit: f64) -> Results<1> {
    Some([parts(a.eigenvalues().ok()?.into_iter().map(|z| z * unit))])
}

fn decomposed(a: MatRef<f64>, unit: f64, is_full: bool) -> Results<3> {
    let svd = if is_full { a.svd() } else { a.thin_svd() }.ok()?;
    let s = times(svd.S().column_vector().iter(), unit);
    Some([row_major(svd.U()).collect(), s, row_major(svd.V().transpose()).collect()])
}

fn spectrum(a: MatRef<f64>, unit: f64) -> Results<1> {
    Some([times(&a.singular_values().ok()?, unit)])
}

fn rank(singular_values: &[f64], tolerance: f64) -> usize {
    singular_values.iter().filter(|&&value| value > singular_values[0] * tolerance).count()
}

fn pseudo_inverse(a: MatRef<f64>, unit: f64, tolerance: f64) -> Results<1> {
    let svd = a.thin_svd().ok()?;
    let s = Vec::from_iter(svd.S().column_vector().iter().copied());
    let rank = rank(&s, tolerance);
    let v = Mat::from_fn(a.ncols(), rank, |row, column| svd.V()[(row, column)] / s[column] / unit);
    Some([row_major((v * svd.U().subcols(0, rank).transpose()).as_ref()).collect()])
}
