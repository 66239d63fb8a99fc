//! Snapshots of the generated C. `UPDATE_EXPECT=1` rewrites them.

use expect_test::expect_file;
use ocl::lang::{Atomic, View};

#[ocl::function]
fn escape(c: (f32, f32), limit: u32) -> u32 {
    let (mut x, mut y) = (0.0, 0.0);
    for turn in 0..limit {
        (x, y) = (x * x - y * y + c.0, 2.0 * x * y + c.1);
        if x * x + y * y > 4.0 {
            return turn;
        }
    }
    limit
}

#[ocl::kernel]
fn tally(
    #[index] [row, column]: [usize; 2],
    #[each] shift: i8,
    image: View<u8, 2>,
    counts: &[Atomic<u32>],
) {
    let level = match image[[row, column]] >> shift {
        0 => return,
        1..=9 => 1,
        bright => bright / 10,
    };
    counts[level as usize].fetch_add(1);
}

#[test]
fn functions_are_written_as_in_the_snapshots() -> ocl::Result<()> {
    expect_file!["snapshots/escape.snap"].assert_eq(&escape::source()?);
    expect_file!["snapshots/tally.snap"].assert_eq(&tally::source()?);
    Ok(())
}
