//! Reading and writing NumPy's files.

use std::fmt::Debug;
use std::fs;

use half::f16;
use num_complex::{Complex32, Complex64};
use ocl::Result;
use ocl::array::{Array, NpyElement};
use ocl::error::ErrorKind;

use crate::support::*;

/// A file of the format's first version.
fn file(descr: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let text = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}  \n");
    [b"\x93NUMPY\x01\x00", &(text.len() as u16).to_le_bytes()[..], text.as_bytes(), data].concat()
}

fn read<T: NpyElement>(bytes: &[u8]) -> Result<Array<T>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("my data.npy");
    fs::write(&path, bytes)?;
    Array::read_npy(queue(), path)
}

fn round_trip<T: NpyElement + PartialEq + Debug>(descr: &str, values: [T; 2]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("x.npy");
    for (shape, values) in [(&[2, 1][..], &values[..]), (&[], &values[1..]), (&[3, 0], &[])] {
        Array::from_slice(queue(), values, shape)?.write_npy(&path)?;
        let (bytes, back) = (fs::read(&path)?, Array::<T>::read_npy(queue(), &path)?);
        assert!(String::from_utf8_lossy(&bytes).contains(&format!("'descr': '{descr}'")));
        assert_eq!((bytes.len() - size_of_val(values)) % 64, 0);
        assert_eq!((back.shape(), &back.to_vec()?[..]), (shape, values));
    }
    Ok(())
}

#[test]
fn each_kind_of_element_comes_back() -> Result<()> {
    round_trip("|b1", [false, true])?;
    round_trip("|i1", [-3i8, 4])?;
    round_trip("<u2", [3u16, 60_000])?;
    round_trip("<i8", [i64::MIN, 4])?;
    round_trip("<f2", [f16::MAX, f16::NEG_ONE])?;
    round_trip("<f4", [0.1f32, -4.0])?;
    round_trip("<f8", [0.1, f64::INFINITY])?;
    round_trip("<c8", [Complex32::new(1.0, 2.0), Complex32::I])?;
    round_trip("<c16", [Complex64::new(1.0, 2.0), Complex64::I])
}

#[test]
fn other_orders_and_versions_are_read() -> Result<()> {
    let data = [1i32, 4, 2, 5, 3, 6].map(i32::to_be_bytes).concat();
    let x = read::<i32>(&file("'>i4'", true, "(2, 3)", &data))?;
    assert!(x.is_standard_layout());
    assert_eq!((x.shape(), x.to_vec()?), (&[2, 3][..], vec![1, 2, 3, 4, 5, 6]));

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("view.npy");
    x.t().write_npy(&path)?;
    assert!(fs::read(path)?.ends_with(&[1i32, 4, 2, 5, 3, 6].map(i32::to_le_bytes).concat()));

    let first = file("'>c8'", false, "()", &[1.0f32, 2.0].map(f32::to_be_bytes).concat());
    let second = [b"\x93NUMPY\x02\x00", &first[8..10], &[0, 0], &first[10..]].concat();
    for bytes in [first, second] {
        assert_eq!(read::<Complex32>(&bytes)?.to_scalar()?, Complex32::new(1.0, 2.0));
    }
    Ok(())
}

#[test]
fn bad_files_are_errors_that_name_the_path() {
    let refused = |bytes: &[u8], words| assert_err(read::<f32>(bytes), &["my data.npy", words]);
    let good = file("'<f4'", false, "(2,)", &[0; 8]);
    (0..good.len()).for_each(|len| refused(&good[..len], "Array::read_npy"));
    refused(&[&good[..], &[0]].concat(), "takes 8 bytes, but it has 9");
    refused(b"1.0,2.0,3.0,4.0\n", "doesn't begin as an .npy file");
    refused(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "4294967295 bytes");
    refused(&file("'<f8'", false, "(1,)", &[0; 8]), "the type '<f8', but `f32` is 'f4'");
    refused(&file("[('a', '<f4')]", false, "(1,)", &[0; 4]), "holds the type");
    refused(&file("'<f4'", false, "(2000000000,)", &[]), "takes 8000000000 bytes");
    refused(&file("'<f4'", false, "(4000000000, 4000000000, 4000000000)", &[]), "too many");
    refused(&file("'<f4'", false, "(-1,)", &[]), "shape");
    refused(&file("'<f4'", false, &"(".repeat(5000), &[]), "not that of an array of numbers");

    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut bytes = good.clone();
        bytes[rng.usize(..good.len())] = rng.u8(..);
        match read::<f32>(&bytes) {
            Ok(x) => assert_eq!(x.shape(), [2]),
            failed => assert_err(failed, &["my data.npy"]),
        }
    }
}

#[test]
fn a_failed_write_says_why_and_keeps_the_file() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (path, missing) = (folder.path().join("x.npy"), folder.path().join("none/x.npy"));
    assert_err(line(&[1]).write_npy(&missing), &["Array::write_npy", "x.npy"]);
    assert_eq!(Array::<i32>::read_npy(queue(), missing).unwrap_err().kind(), ErrorKind::Io);
    fs::write(&path, "old")?;
    assert_err((line(&[1, 2]) + line(&[1, 2, 3])).write_npy(&path), &["don't fit together"]);
    assert_eq!(fs::read(path)?, b"old");
    Ok(())
}
