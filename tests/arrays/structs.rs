//! Structs as the elements of arrays.

use fastrand::Rng;
use ndarray::Axis;
use ocl::algo::expr;
use ocl::array::{Array, Padding, concatenate};
use ocl::{OclPrm, Result};

use crate::support::*;

#[derive(OclPrm, Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
}

/// Its size is no power of two, and no multiple of a point's.
#[derive(OclPrm, Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Body {
    cell: u16,
    flags: [u8; 2],
    place: Point,
    trail: [i32; 4],
}

fn body(rng: &mut Rng) -> Body {
    let place = Point { x: rng.f32(), y: rng.f32() };
    Body {
        cell: rng.u16(..50),
        flags: [rng.u8(..), 7],
        place,
        trail: [(); 4].map(|()| rng.i32(..)),
    }
}

#[ocl::function]
fn moved(body: Body, by: f32) -> Body {
    Body { place: Point { x: body.place.x + by, y: body.place.y }, ..body }
}

#[ocl::kernel]
fn count(#[each] body: &mut Body) {
    body.cell += 1;
}

#[test]
fn quick_structs_are_viewed_gathered_and_sorted() -> Result<()> {
    let host = random(&mut Rng::with_seed(1), &[70, 3], body);
    let bodies = upload(&host);
    assert_same("a transpose", &bodies.t(), &host.t().to_owned());
    assert_same("rows", &bodies.take(line(&[69, 0]), 0)?, &host.select(Axis(0), &[69, 0]));

    let (column, mut expected) =
        (bodies.index_axis(1, 1)?, Vec::from_iter(host.index_axis(Axis(1), 1).iter().copied()));
    expected.sort_by_key(|body| body.cell);
    assert_eq!(column.sort_by_key(column.field(|body| &body.cell)?)?.to_vec()?, expected);
    assert_err(bodies.sort_by_key(line(&[1])), &["[1] don't suit the first axis of [70, 3]"]);
    Ok(())
}

#[test]
fn a_field_is_a_view() -> Result<()> {
    let mut host = random(&mut Rng::with_seed(2), &[5, 4], body);
    let bodies = upload(&host);
    bodies
        .t()
        .field(|body| &body.trail[2])?
        .assign(bodies.t().field(|body| &body.flags[0])?.cast::<i32>())?;
    count::launch(&bodies)?;
    host.map_inplace(|body| (body.trail[2], body.cell) = (body.flags[0].into(), body.cell + 1));
    assert_same("the whole", &bodies, &host);

    assert_err(bodies.field(|body| &body.place), &["Array::field", "no view steps through"]);
    assert_err(bodies.field(|_| &0.5f32), &["`f32` that is no field"]);
    assert_same(
        "an inner struct",
        &expr(&bodies).field(|body| &body.place)?,
        &host.mapv(|body| body.place),
    );
    Ok(())
}

#[test]
fn a_kernel_can_update_one_field_from_another() -> Result<()> {
    #[ocl::kernel]
    fn add(#[each] to: &mut f32, #[each] step: f32) {
        *to += step;
    }
    #[derive(OclPrm, Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Byte {
        value: u8,
    }
    impl Default for Byte {
        fn default() -> Byte {
            Byte { value: 7 }
        }
    }

    let points = line(&[Point { x: 1.0, y: 10.0 }, Point { x: 2.0, y: 20.0 }]);
    let (x, y) = (points.field(|point| &point.x)?, points.field(|point| &point.y)?);
    add::launch(&x, y.flip(0)?)?;
    assert_eq!(points.to_vec()?, [Point { x: 21.0, y: 10.0 }, Point { x: 12.0, y: 20.0 }]);
    assert_err(add::launch(&x, x.flip(0)?), &["overlaps"]);
    assert_eq!(Array::<Byte>::zeros(queue(), [])?.to_scalar()?, Byte { value: 0 });
    Ok(())
}

#[test]
fn functions_of_structs_are_fused() -> Result<()> {
    thorough!();
    let rng = &mut Rng::with_seed(3);
    let (host, spare) = (random(rng, &[300], body), body(rng));
    let (bodies, expected) = (upload(&host), host.mapv(|body| moved(body, 2.0)));
    let later = moved::map(&bodies, 2.0);
    let furthest = expected.iter().map(|body| body.place.x).fold(0.0, f32::max);
    assert_eq!(later.field(|body| &body.place.x)?.max_all()?.to_scalar()?, furthest);

    bodies.assign(later.flip(0)?)?;
    let border = bodies.slice_axis(0, ..1)?.pad([[1, 0]], Padding::Constant(spare))?;
    let all = concatenate(
        0,
        &[border, Array::full(queue(), [1], spare)?.into(), Array::zeros(queue(), [1])?.into()],
    )?;
    assert_eq!(all.to_vec()?, [spare, expected[299], spare, Body::default()]);
    assert_eq!(
        Array::from_buffer(&all.buffer()?, [2, 2])?.index_axis(0, 0)?.to_vec()?,
        [spare, expected[299]]
    );
    Ok(())
}

#[test]
fn a_struct_may_be_large_but_not_without_limit() -> Result<()> {
    thorough!();
    #[derive(OclPrm, Clone, Copy, Debug, Default, PartialEq)]
    #[repr(C)]
    struct Page {
        words: [[u32; 16]; 16],
    }
    #[derive(OclPrm, Clone, Copy, Debug, Default, PartialEq)]
    #[repr(C)]
    struct Book {
        pages: [Page; 8],
    }

    let pages = [1, 2, 3].map(|word| Page { words: [[word; 16]; 16] });
    assert_eq!(line(&pages).take(line(&[2, 0]), 0)?.to_vec()?, [pages[2], pages[0]]);
    assert_err(line(&[Book::default()]).to_array(), &["but the limit is 16384"]);
    Ok(())
}
