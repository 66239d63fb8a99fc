//! A ring of planets around a sun. Each work-group loads the bodies a tile at a time, and shares them.
#![forbid(unsafe_code)]

use std::f32::consts::TAU;

use indicatif::ProgressIterator;
use ocl::lang::group::{Group, Own};
use ocl::{Buffer, OclPrm, Queue};

const PLANETS: usize = 149;
const STEPS: usize = 100;
const DT: f32 = 0.01;
const TILE: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Vector {
    x: f32,
    y: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Body {
    position: Vector,
    mass: f32,
    /// Within about this distance, its pull stops growing.
    radius: f32,
}

#[ocl::function]
impl Body {
    /// Speeds up what is at `position`, for one step.
    fn pull(&self, position: Vector, velocity: &mut Vector) {
        let (x, y) = (self.position.x - position.x, self.position.y - position.y);
        let square = x * x + y * y + self.radius * self.radius;
        let strength = DT * self.mass / (square * square.sqrt());
        velocity.x += strength * x;
        velocity.y += strength * y;
    }
}

#[ocl::kernel]
fn kick(
    group: Group<1, TILE>,
    all: &[Body],
    #[each] body: &Own<Body>,
    #[each] velocity: &mut Own<Vector>,
) {
    let mut tile: [Body; TILE] = group.shared();
    for start in (0..all.len()).step_by(TILE) {
        let count = TILE.min(all.len() - start);
        group.each(|item| {
            let [_, at] = item.local;
            if at < count {
                tile[at] = all[start + at];
            }
        });
        group.each(|item| {
            for at in 0..count {
                tile[at].pull(body[item].position, &mut velocity[item]);
            }
        });
    }
}

#[ocl::kernel]
fn drift(#[each] body: &mut Body, #[each] velocity: &Vector) {
    body.position.x += velocity.x * DT;
    body.position.y += velocity.y * DT;
}

fn planet(index: usize) -> (Body, Vector) {
    let distance = 1.0 + index as f32 / PLANETS as f32;
    let ((sin, cos), speed) = ((index as f32 * 0.382 * TAU).sin_cos(), distance.powf(-0.5));
    let body = Body {
        position: Vector { x: cos * distance, y: sin * distance },
        mass: 1e-3,
        radius: 0.05,
    };
    (body, Vector { x: -sin * speed, y: cos * speed })
}

fn main() -> ocl::Result<()> {
    let sun = (Body { position: Vector::default(), mass: 1.0, radius: 0.1 }, Vector::default());
    let (mut on_host, mut speeds): (Vec<_>, Vec<_>) = (0..PLANETS).map(planet).chain([sun]).unzip();

    let queue = Queue::builder().build()?;
    let bodies = Buffer::from_slice(&queue, &on_host)?;
    let velocities = Buffer::from_slice(&queue, &speeds)?;
    for _ in (0..STEPS).progress() {
        kick::launch(&bodies, &bodies, &velocities)?;
        drift::launch(&bodies, &velocities)?;

        for (body, velocity) in on_host.iter().zip(&mut speeds) {
            on_host.iter().for_each(|other| other.pull(body.position, velocity));
        }
        on_host.iter_mut().zip(&speeds).for_each(|(body, velocity)| drift(body, velocity));
    }

    for (body, expected) in bodies.to_vec()?.iter().zip(&on_host) {
        let (x, y) = (body.position.x - expected.position.x, body.position.y - expected.position.y);
        assert!(x.hypot(y) < 1e-3, "{body:?} is not {expected:?}");
    }
    println!("checked {} bodies against the host after {STEPS} steps", bodies.len());
    Ok(())
}
