//! Random sequences of safe calls on objects of two contexts. Any `Err` is fine; a crash, a panic or
//! a hang is not.
//!
//! A seed gives one sequence, which runs in a process of its own and prints each call before making
//! it. By default a few fixed seeds run.
//!
//! ```sh
//! OCL_TEST_SECONDS=600 cargo test --test sequences   # new seeds, for ten minutes
//! OCL_TEST_SEED=17 cargo test --test sequences       # that seed again
//! ```

#[path = "../common/mod.rs"]
mod common;
#[macro_use]
mod world;

mod buffers;
mod events;
mod images;
mod programs;

use std::fs::{self, File};
use std::time::{Duration, Instant};
use std::{env, thread};

use common::child;
use world::{Step, World};

const SEED: &str = "OCL_TEST_SEED";
const STEPS: usize = 400;
/// A child that prints nothing for this long has hung.
const PATIENCE: Duration = Duration::from_secs(120);

#[test]
fn no_sequence_of_safe_calls_crashes_or_hangs() {
    let setting = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let failures: Vec<u64> = match (setting(SEED), setting("OCL_TEST_SECONDS")) {
        (Some(seed), _) if child::is_child() => return play(seed),
        (Some(seed), _) => [seed].into_iter().filter(fails).collect(),
        (None, Some(seconds)) => {
            let end = Instant::now() + Duration::from_secs(seconds);
            let seeds = u64::from(fastrand::u32(..))..;
            seeds.take_while(|_| Instant::now() < end).filter(fails).collect()
        }
        (None, None) => (0..if common::is_thorough() { 8 } else { 2 }).filter(fails).collect(),
    };
    assert!(failures.is_empty(), "these seeds failed; set {SEED} to replay one: {failures:?}");
}

fn play(seed: u64) {
    fastrand::seed(seed);
    let mut world = World::new();
    // Each sequence favours other steps, which reaches states that an even mix seldom does.
    let mut steps: Vec<Step> = Vec::new();
    for group in [buffers::STEPS, images::STEPS, events::STEPS] {
        for &step in group {
            steps.extend([step].repeat(fastrand::usize(1..8)));
        }
    }
    // Compiling takes far longer than the rest, so only every other sequence does it.
    if seed % 2 == 1 {
        steps.extend(programs::STEPS.repeat(2));
    }
    for _ in 0..STEPS {
        world.begin_step();
        world::one_of(&steps)(&mut world);
    }
    world.open_gates();
    println!("dropping everything");
}

/// Plays a seed in a child. If that fails, it prints the child's calls.
fn fails(seed: &u64) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("calls");
    let log = File::create(&path).unwrap();
    let mut command = child::test("no_sequence_of_safe_calls_crashes_or_hangs");
    command.env(SEED, seed.to_string()).stdout(log.try_clone().unwrap()).stderr(log);
    let mut process = command.spawn().unwrap();

    let (mut printed, mut since) = (0, Instant::now());
    let failure = loop {
        if let Some(status) = process.try_wait().unwrap() {
            break (!status.success()).then(|| status.to_string());
        }
        let len = fs::metadata(&path).unwrap().len();
        if len != printed {
            (printed, since) = (len, Instant::now());
        } else if since.elapsed() > PATIENCE {
            process.kill().unwrap();
            process.wait().unwrap();
            break Some("a hang".into());
        }
        thread::sleep(Duration::from_millis(20));
    };

    let calls = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
    if let Some(failure) = failure {
        println!("{calls}\nseed {seed} ended in {failure}");
        return true;
    }
    child::assert_same_device(&calls);
    // A sequence that is refused at every turn would test nothing.
    let [succeeded, refused] = ["\n  Ok\n", "\n  Err: "].map(|mark| calls.matches(mark).count());
    assert!(succeeded > STEPS / 8 && refused > 0, "seed {seed} got nowhere:\n{calls}");
    println!("seed {seed}: {succeeded} calls succeeded, and {refused} were refused");
    false
}
