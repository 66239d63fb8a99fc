//! Particles that bounce around a box. A grid of cells lets each count its neighbours quickly.
#![forbid(unsafe_code)]

use ocl::array::Array;
use ocl::lang::{Atomic, View, random};
use ocl::{Buffer, OclPrm, Queue};

const PARTICLES: usize = 1000;
const STEPS: usize = 20;
/// The box has this many cells along each side. Particles that are nearer than a cell are neighbours.
const SIDE: usize = 16;
/// The most particles in a cell. With more, the step fails, and says so.
const ROOM: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Particle {
    place: [f32; 2],
    velocity: [f32; 2],
}

#[ocl::function]
impl Particle {
    fn cell(&self) -> [usize; 2] {
        [(self.place[0] as usize).min(SIDE - 1), (self.place[1] as usize).min(SIDE - 1)]
    }

    fn is_near(&self, other: &Particle) -> bool {
        let (x, y) = (self.place[0] - other.place[0], self.place[1] - other.place[1]);
        x * x + y * y < 1.0
    }
}

#[ocl::kernel]
fn scatter(#[index] number: usize, #[each] particle: &mut Particle) {
    let ([x, y, u, v], side) = (random::uniform(1, number as u64), SIDE as f32);
    *particle = Particle { place: [side * x, side * y], velocity: [u - 0.5, v - 0.5] };
}

/// Moves a particle, and enters it in its cell.
#[ocl::kernel]
fn advance(
    #[index] number: usize,
    #[each] particle: &mut Particle,
    counts: View<Atomic<u32>, 2>,
    members: View<Atomic<u32>, 3>,
) {
    for axis in 0..2 {
        let next = particle.place[axis] + particle.velocity[axis];
        if next < 0.0 || next > SIDE as f32 {
            particle.velocity[axis] *= -1.0;
        }
        particle.place[axis] += particle.velocity[axis];
    }
    let [x, y] = particle.cell();
    let slot = counts[[x, y]].fetch_add(1) as usize;
    assert!(slot < ROOM, "the cell at {x}, {y} is full");
    members[[x, y, slot]].store(number as u32);
}

#[ocl::kernel]
fn meet(
    #[each] particle: &Particle,
    all: &[Particle],
    counts: View<u32, 2>,
    members: View<u32, 3>,
    #[each] meetings: &mut u32,
) {
    let [own_x, own_y] = particle.cell();
    for x in own_x.saturating_sub(1)..SIDE.min(own_x + 2) {
        for y in own_y.saturating_sub(1)..SIDE.min(own_y + 2) {
            for slot in 0..counts[[x, y]] as usize {
                *meetings += particle.is_near(&all[members[[x, y, slot]] as usize]) as u32;
            }
        }
    }
    // It has met itself.
    *meetings -= 1;
}

fn main() -> ocl::Result<()> {
    let queue = Queue::builder().build()?;
    let particles = Buffer::from_slice(&queue, &[Particle::default(); PARTICLES])?;
    let counts = Array::full(&queue, [SIDE, SIDE], 0)?;
    let members = Array::full(&queue, [SIDE, SIDE, ROOM], 0)?;
    let (meetings, mut expected) = (Array::full(&queue, [PARTICLES], 0)?, [0; PARTICLES]);

    scatter::launch(&particles)?;
    for _ in 0..STEPS {
        counts.assign(0)?;
        advance::launch(&particles, &counts, &members)?;
        meet::launch(&particles, &particles, &counts, &members, &meetings)?;

        let all = particles.to_vec()?;
        for (particle, met) in all.iter().zip(&mut expected) {
            *met += all.iter().filter(|other| particle.is_near(other)).count() as u32 - 1;
        }
    }
    assert_eq!(meetings.to_vec()?, expected);
    let total = expected.iter().sum::<u32>() / 2;
    println!(
        "{PARTICLES} particles met {total} times in {STEPS} steps; checked all pairs on the host"
    );
    Ok(())
}
