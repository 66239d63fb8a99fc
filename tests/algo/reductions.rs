//! Reductions, scans and compaction.

use fastrand::Rng;
use ocl::algo::{self, expr};

use crate::support::*;

#[test]
fn sums() {
    fn check<T: Sample>() {
        let mut rng = Rng::with_seed(8);
        for len in lengths(&mut rng) {
            let host = summable::<T>(&mut rng, len);
            let (x, out, sum) = (
                upload(&host),
                upload(&[T::one().wide(); 2]),
                running_sums(&widened(&host))[len - 1],
            );
            assert_eq!(algo::sum(&x).unwrap(), sum, "{len} elements");
            algo::sum_into(&x, &out).unwrap();
            assert_eq!(out.to_vec().unwrap(), [sum, T::one().wide()], "{len} elements");
        }
    }
    for_types!(check: u32, f32; i8, u16, i64, f64);
}

#[test]
fn dot_products() {
    fn check<T: Sample>() {
        let mut rng = Rng::with_seed(9);
        for len in lengths(&mut rng) {
            let (a, b) = (summable::<T>(&mut rng, len), summable::<T>(&mut rng, len));
            let dot = a
                .iter()
                .zip(&b)
                .fold(T::zero().wide(), |sum, (a, b)| sum.plus(a.wide().times(b.wide())));
            let (x, y, out) = (upload(&a), upload(&b), zeros(1));
            algo::dot_into(&x, &y, &out).unwrap();
            assert_eq!([algo::dot(&x, &y).unwrap(), out.to_vec().unwrap()[0]], [dot; 2], "{len}");
        }
    }
    for_types!(check: i16; f32);
}

#[test]
fn extremes() {
    fn check<T: Sample>() {
        let mut rng = Rng::with_seed(10);
        let mut inputs: Vec<Vec<T>> = T::EXTREMES.iter().map(|&value| vec![value; 77]).collect();
        inputs.push(T::EXTREMES.to_vec());
        for len in lengths(&mut rng) {
            // One least and one greatest element, so that overlooking any place shows.
            let mut host = vec![T::from_u8(50).unwrap(); len];
            host[len - 1] = T::from_u8(3).unwrap();
            host[rng.usize(..len)] = T::from_u8(99).unwrap();
            inputs.push(host);
        }
        for host in inputs {
            let (x, least, greatest) = (upload(&host), zeros(1), zeros(1));
            let expected = [T::least, T::greatest].map(|f| host.iter().copied().reduce(f).unwrap());
            assert_values("min, max", &[algo::min(&x).unwrap(), algo::max(&x).unwrap()], &expected);
            algo::min_into(&x, &least).unwrap();
            algo::max_into(&x, &greatest).unwrap();
            assert_values(
                "into",
                &[least, greatest].map(|out| out.to_vec().unwrap()[0]),
                &expected,
            );
        }
    }
    for_types!(check: f32, i64; i8, u16, u32, f64);
}

#[test]
fn nan_is_the_extreme_unless_it_is_passed_over() -> ocl::Result<()> {
    let rng = &mut Rng::with_seed(13);
    for len in lengths(rng) {
        let mut host = Vec::from_iter((0..=len).map(|k| k as f32));
        host.insert(rng.usize(..=len), f32::NAN);
        let (x, out) = (upload(&host), zeros(1));
        assert!(algo::min(&x)?.is_nan() && algo::max(&x)?.is_nan(), "{len}");
        algo::nan_min_into(&x, &out)?;
        assert_eq!((out.to_vec()?[0], algo::nan_max(&x)?), (0.0, len as f32));
    }
    assert!(algo::nan_min(&upload(&[f32::NAN; 2]))?.is_nan());
    Ok(())
}

#[test]
fn scans() {
    fn check<T: Sample>() {
        let mut rng = Rng::with_seed(11);
        lengths(&mut rng).into_iter().for_each(|len| check_scans(&summable::<T>(&mut rng, len)));
    }
    for_types!(check: u32, f32; i8, i16, i64, f64);
}

#[test]
fn an_exclusive_scan_of_a_predicate() {
    let x = upload(&[0.5f32, f32::NAN, -1.0, 2.0, 3.0]);
    let before = algo::exclusive_scan(expr(&x).gt(0.0)).unwrap();
    assert_eq!(before.to_vec().unwrap(), [0, 1, 1, 1, 2]);
}

#[test]
fn infinities_and_nan_spread_as_on_the_host() {
    let mut host = vec![1.0f32; 20_000];
    host[5000] = f32::INFINITY;
    assert_eq!(algo::sum(&upload(&host)).unwrap(), f32::INFINITY);
    host[15_000] = f32::NEG_INFINITY;
    assert!(algo::sum(&upload(&host)).unwrap().is_nan());
    check_scans(&host);
}

#[test]
fn long_scans_and_compactions() {
    thorough!();
    need!(!is_simulated(), "a device that runs at full speed");
    let host = algo::uniform::<u32>(queue(), 18_000_001, 2).unwrap().to_vec().unwrap();
    check_scans(&Vec::from_iter(host.iter().map(|x| x % 400)));
    check_compact(&host, u32::MAX / 2);
}

#[test]
fn compactions() {
    fn check<T: Sample>() {
        let mut rng = Rng::with_seed(12);
        for len in lengths(&mut rng) {
            let host = wild::<T>(&mut rng, len);
            check_compact(&host, host[0]);
            check_compact(&host, T::one());
        }
        check_compact(&[T::one(); 5000], T::zero());
        check_compact(&[T::one(); 5000], T::one());
    }
    for_types!(check: u32; i8, f64);
}

#[test]
fn compact_into_leaves_the_rest_of_its_output_alone() {
    let (x, out) = (upload(&[7u32, 1, 9, 2, 3]), zeros(4));
    assert_eq!(algo::compact_into(&x, expr(&x).gt(5), &out).unwrap(), 2);
    assert_eq!(out.to_vec().unwrap(), [7, 9, 0, 0]);
}

#[test]
#[cfg(target_pointer_width = "64")]
#[ignore = "needs a fast device and a 4 GiB buffer"]
fn beyond_u32_max_elements() {
    let len = (1usize << 32) + 4099;
    let x = ocl::Buffer::<u8>::builder().queue(queue().clone()).len(len).build().unwrap();
    let at = || algo::index::<u64>();
    (at() >> 32).cast().eval_into(&x).unwrap();
    assert_eq!(algo::sum(&x).unwrap(), 4099);

    algo::wrapping_inclusive_scan_into(&x + 1, &x).unwrap();
    let expected = at().lt(1 << 32).select(at() + 1, (at() + 1) * 2).cast::<u8>();
    assert_eq!(algo::max(expected ^ &x).unwrap(), 0);

    for error in [algo::sort(&x).unwrap_err(), algo::compact(&x, expr(&x).gt(0)).unwrap_err()] {
        assert!(error.to_string().contains("4294971395 elements exceed the limit of 4294967295"));
    }
}
