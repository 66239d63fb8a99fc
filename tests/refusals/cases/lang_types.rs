//! What only rustc can see.
#![allow(unused)]

#[derive(Clone, Copy, Debug, Default, PartialEq, ocl::OclPrm)]
#[repr(C)]
struct Point {
    x: f32,
}

impl Point {
    fn norm(&self) -> f32 {
        self.x
    }
}

impl std::ops::Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        other
    }
}

fn unmarked(x: f32) -> f32 {
    x
}

#[ocl::function]
fn calls_a_function(x: f32) -> f32 {
    unmarked(x)
}

#[ocl::function]
fn calls_a_method(p: &Point) -> f32 {
    p.norm()
}

#[ocl::function]
fn calls_an_operator(p: &mut Point) {
    *p = *p + *p;
}

#[ocl::function]
fn calls_an_unknown_method(x: u32) -> u32 {
    x.ilog10()
}

#[ocl::function]
fn compares_structs(p: &Point) -> bool {
    *p == Point { x: 1.0 }
}

#[ocl::function]
fn is_too_wide(x: u64) {
    let wide = x as u128;
}

#[ocl::function]
fn chooses_a_reference(a: &f32, b: &f32) -> f32 {
    let lesser = if a < b { a } else { b };
    *lesser
}

#[ocl::function]
fn takes_a_vector(all: &Vec<f32>) {}

#[ocl::kernel]
fn double(#[each] x: &mut f32) {
    *x *= 2.0;
}

fn main() {
    let _ = double::launch(&vec![1.0f32]);
}

macro_rules! with_its_own_x {
    ($x:ident) => {
        #[ocl::function]
        fn needs_hygiene($x: f32) -> f32 {
            let x = 2.0;
            x * $x
        }
    };
}
with_its_own_x!(x);

#[ocl::function]
fn matches_a_slice(all: &[f32]) -> f32 {
    if let [first, ..] = all { *first } else { 0.0 }
}
