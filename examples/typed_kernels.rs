//! A ring of planets around a sun, with one struct for both languages and typed kernels.

use std::f32::consts::TAU;

use indicatif::ProgressIterator;
use ocl::prm::Float2;
use ocl::{Buffer, OclPrm, ProQue, Program};

const PLANETS: usize = 127;
const STEPS: usize = 100;
const DT: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Body {
    position: Float2,
    velocity: Float2,
    mass: f32,
    /// Within about this distance, its pull stops growing.
    radius: f32,
}

ocl::kernels! {
    struct Gravity {
        /// Changes each velocity by the pull of all bodies.
        fn kick(bodies: &Buffer<Body>, dt: f32);
        /// Moves each body.
        fn drift(bodies: &Buffer<Body>, dt: f32);
    }
}

const SOURCE: &str = "
    kernel void kick(global Body* bodies, float dt) {
        global Body* body = bodies + get_global_id(0);
        float2 pull = 0;
        for (global Body* other = bodies; other < bodies + get_global_size(0); other++) {
            float2 d = other->position - body->position;
            float r2 = dot(d, d) + other->radius * other->radius;
            pull += d * other->mass / (r2 * sqrt(r2));
        }
        body->velocity += pull * dt;
    }

    kernel void drift(global Body* bodies, float dt) {
        global Body* body = bodies + get_global_id(0);
        body->position += body->velocity * dt;
    }";

fn step_on_host(bodies: &mut [Body]) {
    for i in 0..bodies.len() {
        let mut pull = Float2::splat(0.0);
        for other in &*bodies {
            let d = other.position - bodies[i].position;
            let r2 = d[0] * d[0] + d[1] * d[1] + other.radius * other.radius;
            pull += d * Float2::splat(other.mass / (r2 * r2.sqrt()));
        }
        bodies[i].velocity += pull * Float2::splat(DT);
    }
    bodies.iter_mut().for_each(|body| body.position += body.velocity * Float2::splat(DT));
}

fn planet(index: usize) -> Body {
    let distance = 1.0 + index as f32 / PLANETS as f32;
    let ((sin, cos), speed) = ((index as f32 * 0.382 * TAU).sin_cos(), distance.powf(-0.5));
    Body {
        position: Float2::new(cos * distance, sin * distance),
        velocity: Float2::new(-sin * speed, cos * speed),
        mass: 1e-3,
        radius: 0.05,
    }
}

fn main() -> ocl::Result<()> {
    let sun = Body { mass: 1.0, radius: 0.1, ..Body::default() };
    let mut on_host: Vec<_> = (0..PLANETS).map(planet).chain([sun]).collect();

    let mut program = Program::builder();
    program.declare::<Body>().src(SOURCE);
    let pq = ProQue::builder().prog_bldr(program).build()?;
    let mut gravity = Gravity::new(pq.program(), pq.queue())?;
    let bodies = Buffer::from_slice(pq.queue(), &on_host)?;

    for _ in (0..STEPS).progress() {
        // SAFETY: there is a body for each work-item, which writes no field that another reads.
        unsafe {
            gravity.kick(&bodies, DT)?.global_work_size(bodies.len()).enq()?;
            gravity.drift(&bodies, DT)?.global_work_size(bodies.len()).enq()?;
        }
        step_on_host(&mut on_host);
    }

    for (body, expected) in bodies.to_vec()?.iter().zip(&on_host) {
        let miss = body.position - expected.position;
        assert!(miss[0].hypot(miss[1]) < 1e-4, "{body:?} is not {expected:?}");
    }
    println!("checked {} bodies against the host after {STEPS} steps", bodies.len());
    Ok(())
}
