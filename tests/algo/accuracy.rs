//! The rounding errors of float sums, dot products and scans.

use fastrand::Rng;
use ocl::algo;

use crate::paths::is_on_cpu_path;
use crate::support::*;

#[track_caller]
fn assert_close(what: &str, got: f32, exact: f64) {
    assert!((f64::from(got) - exact).abs() <= 1e-5 * exact, "{what}: {got}, not {exact}");
}

/// Checks every result against sums in `f64`. No value is negative.
fn check(host: &[f32]) {
    let x = upload(host);
    let sums = algo::inclusive_scan(&x).unwrap().to_vec().unwrap();
    let (mut sum, mut squares, mut last, mut falls) = (0.0, 0.0, 0.0, 0);
    for (&value, &got) in host.iter().zip(&sums) {
        let value = f64::from(value);
        (sum, squares) = (sum + value, squares + value * value);
        assert_close("inclusive_scan", got, sum);
        (falls, last) = (falls + usize::from(got < last), got);
    }
    assert_close("sum", algo::sum(&x).unwrap(), sum);
    assert_close("dot", algo::dot(&x, &x).unwrap(), squares);

    let before = algo::exclusive_scan(&x).unwrap().to_vec().unwrap();
    assert_close("exclusive_scan", before[host.len() - 1], sum - f64::from(host[host.len() - 1]));
    if is_on_cpu_path() {
        assert_eq!(falls, 0);
        assert!(before[0] == 0.0 && before[1..] == sums[..host.len() - 1]);
    }
}

/// Every addition then rounds the same way.
#[test]
fn equal_values() {
    thorough!();
    need!(!is_simulated(), "a device that runs at full speed");
    check(&vec![0.1; 1 << 24]);
}

/// Each of the small ones is lost if it is added straight to the large one.
#[test]
fn small_values_after_a_large_one() {
    need!(!is_simulated(), "a device that runs at full speed");
    let mut host = vec![0.99; 600_000];
    host[0] = 16_777_216.0;
    check(&host);
}

/// Among zeros, the least disagreement between two chunks shows as a fall.
#[test]
fn zeros_among_values_of_all_sizes() {
    let mut rng = Rng::with_seed(19);
    for len in lengths(&mut rng) {
        let mut one =
            || if rng.u8(..4) == 0 { rng.f32() * 2f32.powi(rng.i32(-20..20)) } else { 0.0 };
        check(&Vec::from_iter((0..len).map(|_| one())));
    }
}

#[test]
fn random_values_give_the_same_sums_on_every_run() {
    thorough!();
    need!(!is_simulated(), "a device that runs at full speed");
    let len = 5_000_003;
    let x = algo::uniform::<f32>(queue(), len, 1).unwrap();
    let exact: f64 = x.to_vec().unwrap().into_iter().map(f64::from).sum();
    let results = || (algo::sum(&x).unwrap(), algo::inclusive_scan(&x).unwrap().to_vec().unwrap());
    let (sum, sums) = results();
    for got in [sum, sums[len - 1]] {
        assert!((f64::from(got) / exact - 1.0).abs() < 2e-6, "{got}, not {exact}");
    }
    assert!(results() == (sum, sums));
}

/// One place gets the most of 2^24 equal terms. On a GPU, the longer outputs don't fit in local memory,
/// and the other indices have taken its cache before that place comes.
#[test]
fn terms_that_are_scattered_to_one_place() -> ocl::Result<()> {
    need!(!is_simulated(), "a device that runs at full speed");
    let terms = if is_thorough() { 1u32 << 24 } else { 1 << 20 };
    let (at, is_other) = (zeros::<u32>(terms as usize), (algo::index::<u32>() % 32_768).lt(8192));
    for len in [1, 50_000, terms as usize] {
        (is_other.clone().select(algo::index::<u32>() % 49_999 + 1, 0) % len as u32)
            .eval_into(&at)?;
        let out = zeros::<f32>(len);
        algo::scatter_add(0.1, &at, &out)?;
        let count = if len == 1 { terms } else { terms / 4 * 3 };
        assert_close("scatter_add", out.to_vec()?[0], f64::from(0.1f32) * f64::from(count));
    }
    Ok(())
}

#[test]
fn small_terms_that_are_scattered_onto_a_large_element() -> ocl::Result<()> {
    let at = upload(&Vec::from_iter((0..6000).map(|k| k % 3)));
    for len in [3, 200_000] {
        let out = upload(&vec![16_777_216.0f32; len]);
        algo::scatter_add(0.99, &at, &out)?;
        assert_close("scatter_add", out.to_vec()?[2], 16_777_216.0 + 1980.0);
    }
    Ok(())
}
