//! The limits on an item's and a group's memory, and what compilers and drivers may not take away.

use ocl::lang::Atomic;
use ocl::lang::group::{Group, Own};

use crate::common::{assert_err, platform_is};
use crate::groups::has_sound_barriers;
use crate::*;

#[ocl::kernel]
fn units(#[each] at: usize, #[each] out: &mut u32) {
    let mut table = [(0u32, [(); 1 << 25]); 8];
    table[at].0 = 1;
    *out = table[at * 3 % 8].0;
}

#[ocl::kernel]
fn padded(#[each] at: usize, #[each] out: &mut u64) {
    let mut table = [(0u8, 0u64, 0u8); 4000];
    table[at].1 = 1;
    *out = table[at * 3].1;
}

type Kibibyte = [[u8; 32]; 32];

#[derive(Clone, Copy, Debug, Default, PartialEq, OclPrm)]
#[repr(C)]
struct Large {
    a: [[Kibibyte; 32]; 2],
    b: [[Kibibyte; 32]; 2],
}

#[ocl::kernel]
fn swap(#[each] row: &mut [Large]) {
    row[0] = Large { a: row[0].b, b: row[0].a };
}

#[ocl::kernel]
fn copy(#[each] row: &mut [Large]) {
    row[0] = row[1];
}

#[ocl::kernel]
fn touch(#[each] row: &mut [Large]) {
    row[0].b[1][2][3][4] = row[0].a[0][0][0][0] + 7;
}

#[test]
fn units_padding_and_temporaries_take_room() -> ocl::Result<()> {
    let words = ["and their copies", "the limit is 65536"];
    assert_err(units::launch(0..2, upload(&[0; 2])), &words);
    assert_err(padded::launch(0..2, upload(&[0; 2])), &words);
    assert_err(copy::source(), &words);
    let large = Buffer::<Large>::builder().queue(queue().clone()).len(1).build()?;
    assert_err(swap::launch(&large), &words);
    // What stays in its buffer takes none.
    touch::launch(&large)?;
    assert_eq!(large.to_vec()?[0].b[1][2][3][4], 7);
    Ok(())
}

#[ocl::function]
fn roomy(x: i32) -> i32 {
    let mut table = [0; 300];
    table[x as usize % 300] = x;
    table[1]
}

#[test]
fn the_calls_in_an_expression_share_one_limit() {
    let twice = roomy::map(roomy::map(counting(&[3]))).sum();
    assert_err(twice, &["`roomy`", "2400 bytes", "the limit is 2048"]);
}

#[ocl::kernel]
fn all_shared(group: Group<1, 16>, #[each] x: &mut Own<i32>) {
    let mut tile: [i32; 8192] = group.shared();
    group.each(|item| tile[8191 - item.local[1]] = x[item]);
    group.each(|item| x[item] = tile[8176 + item.local[1]]);
}

#[ocl::kernel]
fn watched(group: Group<1, 16>, #[each] x: &mut Own<i32>) {
    let tile: [i32; 8192] = group.shared();
    let first = tile[0];
    group.each(|item| x[item] = first);
}

#[ocl::kernel]
fn gapped(group: Group<1, 16>, #[each] x: &mut Own<i32>) {
    let before: [u8; 1] = group.shared();
    let tile: [i32; 8191] = group.shared();
    let after: [u8; 1] = group.shared();
    group.each(|item| x[item] = tile[0] + (before[0] + after[0]) as i32);
}

#[test]
fn a_group_can_share_all_that_every_device_has_and_no_more() -> ocl::Result<()> {
    let x = counting(&[16]);
    assert_err(watched::launch(&x), &["32772 bytes", "the limit is 32768"]);
    assert_err(gapped::launch(&x), &["32772 bytes", "the limit is 32768"]);
    if has_sound_barriers() {
        all_shared::launch(&x)?;
        assert_eq!(x.to_vec()?, Vec::from_iter((0..16).rev()));
    }
    Ok(())
}

#[ocl::kernel]
fn census(group: Group<1, 16>, count: &Atomic<u32>, #[each] seen: &mut Own<u32>) {
    group.each(|_| {
        count.fetch_add(1);
    });
    group.each(|item| seen[item] = count.load());
}

#[test]
fn a_phase_sees_the_atomic_updates_of_the_one_before() -> ocl::Result<()> {
    assert!(census::source()?.contains("CLK_GLOBAL_MEM_FENCE"));
    assert!(!all_shared::source()?.contains("CLK_GLOBAL_MEM_FENCE"));
    if has_sound_barriers() {
        let seen = upload(&[0; 16]);
        census::launch(upload(&[0]), &seen)?;
        assert_eq!(seen.to_vec()?, [16; 16]);
    }
    Ok(())
}

#[ocl::function]
fn wait_for_zero(x: u32) {
    let mut rest = x;
    while rest != 0 {
        rest = rest.wrapping_add(2);
    }
}

#[test]
fn a_function_that_may_never_return_has_an_effect() -> ocl::Result<()> {
    assert!(wait_for_zero::source()?.contains("{\n    MAY_NOT_END;"));
    assert!(!touch::source()?.contains("MAY_NOT_END"));
    Ok(())
}

#[ocl::kernel]
fn long_chunk(#[each] x: &mut [u8; 40000], #[each] y: &[u8; 2]) {
    x[y[0] as usize] += y[1];
}

#[test]
fn a_long_chunk_is_stored_whole() -> ocl::Result<()> {
    need!(!platform_is("rusticl"), "a compiler that is quick with a large array");
    let mut bytes = Vec::from_iter((0..40000).map(|at| (at % 251) as u8));
    let x = upload(&bytes);
    long_chunk::launch(&x, upload(&[3, 4]))?;
    bytes[3] += 4;
    assert!(x.to_vec()? == bytes);
    Ok(())
}
