//! Where Rust would panic, the launch fails, and stays inside its memory.

use ocl::error::ErrorKind;
use ocl::lang::{Atomic, View};

use crate::common::{assert_err, platform_is};
use crate::*;

const FIRST_LINE: u32 = line!();
#[ocl::function]
fn risky(case: i32, n: i32) -> i32 {
    match case {
        0 => [1, 2, 3][n as usize],
        1 => 7 / n,
        2 => i32::MIN % n,
        3 => n.clamp(n, 2),
        4 => {
            assert!(n < 3);
            assert_eq!(n.max(0), n);
            assert!(n != 2, "{n} is {{even}}, and half is {}", n as f32 / 4.0);
            n
        }
        _ => unreachable!(),
    }
}

#[ocl::kernel]
fn attempt(case: i32, #[each] n: i32, #[each] out: &mut i32) {
    *out = risky(case, n);
}

#[test]
fn the_error_has_the_values_and_the_line() -> ocl::Result<()> {
    let (out, other) = (upload(&[0; 3]), upload(&[0; 3]));
    for (case, n, line, text) in [
        (0, 3, 4, "index 3 is out of range for a length of 3"),
        (1, 0, 5, "division by zero: 7 / 0"),
        (2, -1, 6, "dividing -2147483648 by -1 overflows"),
        (3, 5, 7, "the limits of `clamp`, 5 and 2, are not in order"),
        (4, 3, 9, "assertion failed: n < 3"),
        (4, -4, 10, "assertion failed: 0 == -4"),
        (4, 2, 11, "2 is {even}, and half is 0.5"),
    ] {
        attempt::launch(case, upload(&[1, n, 1]), &out)?;
        attempt::launch(1, upload(&[1, 2, 7]), &other)?;
        assert_eq!(other.to_vec()?, [7, 3, 1]);
        let place = format!("failures.rs:{}", FIRST_LINE + line);
        assert_err(out.to_vec(), &["attempt::launch", text, &place]);
    }
    attempt::launch(9, upload(&[1; 3]), &out)?;
    assert_eq!(out.to_vec().unwrap_err().kind(), ErrorKind::KernelFailed);
    // The kernel overwrites its output, and with it the failure.
    attempt::launch(0, upload(&[2, 1, 0]), &out)?;
    assert_eq!(out.to_vec()?, [3, 2, 1]);
    Ok(())
}

#[ocl::kernel]
fn poke(
    #[each] at: &[usize; 5],
    grid: View<i32, 2>,
    cells: &[Atomic<i32>],
    #[each] row: &mut [i32],
) {
    const TABLE: [i32; 3] = [5, 6, 7];
    let mut own = [0; 3];
    own[at[0]] = TABLE[at[1]];
    row[at[2]] = grid[[at[3], at[3] / 2]] + own[0];
    cells[at[4]].fetch_add(1);
}

/// Oclgrind reports any access that leaves its memory.
#[test]
fn hostile_indices_touch_nothing() -> ocl::Result<()> {
    for hostile in [3, 4, 1 << 31, usize::MAX / 4 + 1, usize::MAX / 2 + 1, usize::MAX] {
        for which in 0..5 {
            let (mut at, cells, row) = ([0; 5], upload(&[0; 3]), upload(&[0; 3]));
            at[which] = hostile;
            poke::launch(upload(&at), counting(&[3, 3]), &cells, &row)?;
            assert_err(
                row.to_vec(),
                &[&format!("index {hostile} is out of range for a length of 3")],
            );
            assert!(cells.to_vec().is_err());
        }
    }
    let row = upload(&[0]);
    poke::launch(upload(&[0; 5]), counting(&[0, 3]), upload(&[0]), &row)?;
    assert_err(row.to_vec(), &["index 0 is out of range for a length of 0"]);
    Ok(())
}

#[ocl::kernel]
fn update_some(#[each] n: i32, #[each] out: &mut i32) {
    if n < 0 {
        return;
    }
    *out = 10 / n;
}

#[test]
fn an_output_that_is_only_partly_written_keeps_its_values_and_its_failure() -> ocl::Result<()> {
    thorough!();
    let out = upload(&[7, 7]);
    update_some::launch(upload(&[-1, 5]), &out)?;
    assert_eq!(out.to_vec()?, [7, 2]);
    update_some::launch(upload(&[0, 5]), &out)?;
    update_some::launch(upload(&[-1, 5]), &out)?;
    assert_err(out.to_vec(), &["10 / 0"]);
    Ok(())
}

#[ocl::function]
fn stir(turns: u32) -> u32 {
    let mut state = 1u32;
    for turn in 0..turns {
        state = state.wrapping_mul(state | 3).wrapping_add(turn);
    }
    state
}

#[ocl::kernel]
fn stir_each(#[each] turns: u32, #[each] out: &mut u32) {
    *out = stir(turns);
}

#[test]
fn a_long_loop_is_right_or_an_error() -> ocl::Result<()> {
    thorough!();
    for turns in [60_000, 70_000] {
        let (input, out) = (upload(&[5, turns]), upload(&[0; 2]));
        stir_each::launch(&input, &out)?;
        for result in [out.to_vec(), stir::map(&input).eval()?.to_vec()] {
            match result {
                Err(_) if turns > 65_535 && platform_is("rusticl") => {
                    assert_err(result, &["loops short"])
                }
                _ => assert_eq!(result?, [stir(5), stir(turns)]),
            }
        }
    }
    Ok(())
}

#[ocl::function]
fn ping(n: u32) -> u32 {
    if n == 0 { 0 } else { pong(n - 1) }
}

#[ocl::function]
fn pong(n: u32) -> u32 {
    ping(n)
}

#[ocl::kernel]
fn hoard(#[each] out: &mut u32) {
    let big = [*out; 100_000];
    *out = big[*out as usize];
}

#[test]
fn what_needs_a_stack_is_refused() {
    assert_err(ping::map(&upload(&[1])).eval(), &["`ping` is recursive", "write a loop"]);
    assert_err(hoard::launch(upload(&[1])), &["variables of `hoard`", "the limit is 65536"]);
}
