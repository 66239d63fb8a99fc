//! Writes a Rust value as a constant of OpenCL C.
//!
//! `Display` alone loses a number's kind: `2.0f32` prints as `2`, which C reads as an integer.

use std::any::type_name;
use std::fmt::Display;

/// A number as a C constant of its value and kind; anything else as it prints.
pub(super) fn literal<T: Display>(value: &T) -> String {
    // The type's name is all there is to go by: a `TypeId` would shut out borrowed values.
    of_type(type_name::<T>(), value.to_string())
}

#[inline]
fn of_type(rust_type: &str, text: String) -> String {
    // References, and wrappers such as `Box` and `NonZero`, print what is in them.
    let mut layers = rust_type.trim_end_matches('>').split('<').filter_map(|layer| {
        let path = layer.rsplit([' ', '&']).next()?;
        Some((path.split_once("::").map_or("", |(krate, _)| krate), path.rsplit("::").next()?))
    });
    let constant = match layers.find(|(krate, _)| !matches!(*krate, "core" | "alloc" | "std")) {
        Some(("", primitive)) => number(primitive, &text),
        Some(("half", _)) => number("f32", &text),
        Some(("ocl_core", name)) => vector(&name.to_lowercase(), &text),
        _ => None,
    };
    constant.unwrap_or(text)
}

#[inline]
fn number(primitive: &str, text: &str) -> Option<String> {
    // `Debug` gives the fewest digits that read back exactly, with a point or an exponent.
    let (digits, suffix) = match primitive {
        "f32" => (format!("{:?}", text.parse::<f32>().ok()?), "f"),
        "f64" => (format!("{:?}", text.parse::<f64>().ok()?), ""),
        _ if primitive.starts_with(['i', 'u']) => return integer(primitive, text.parse().ok()?),
        _ => return None,
    };
    // `NAN` is not a constant on every driver, and neither it nor `INFINITY` is a `double`.
    let over_zero = |dividend| format!("({dividend}.0{suffix}/0.0{suffix})");
    Some(match digits.as_str() {
        "inf" => over_zero(1),
        "-inf" => over_zero(-1),
        "NaN" => over_zero(0),
        _ => digits + suffix,
    })
}

/// `None` where bare digits are right. They are for whatever fits an `int`: with a suffix, a `usize`
/// would break `float##WIDTH`, `min(i, N)` and `for (int i = -RADIUS; i <= RADIUS; i++)`.
#[inline]
fn integer(primitive: &str, value: i128) -> Option<String> {
    let is_over = |max: i64| value > max.into() && value <= u64::MAX.into();
    // C has no negative constants, and the magnitude of a minimum needs a wider type.
    if value == i64::MIN.into() || (value == i32::MIN.into() && primitive == "i32") {
        Some(format!("({}-1)", value + 1))
    } else if is_over(if primitive.starts_with('u') { i32::MAX.into() } else { i64::MAX }) {
        Some(format!("{value}{}", if primitive == "u32" { "U" } else { "UL" }))
    } else {
        None
    }
}

/// One of the types in [`prm`](crate::prm), which print as a list.
#[inline]
fn vector(c_type: &str, text: &str) -> Option<String> {
    // Without `cl_khr_fp16` there are no constants of halves.
    let c_type = c_type.replace("half", "float");
    let primitive = match c_type.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "float" => "f32",
        "double" => "f64",
        "char" | "uchar" | "short" | "ushort" | "int" => "i32",
        "uint" => "u32",
        "long" => "i64",
        "ulong" => "u64",
        _ => return None,
    };
    let lanes = text.trim_matches(['(', ')']).split(", ");
    let lanes = lanes.map(|lane| number(primitive, lane).unwrap_or_else(|| lane.to_owned()));
    Some(format!("(({c_type})({}))", lanes.collect::<Vec<_>>().join(", ")))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::num::{NonZero, Wrapping};
    use std::sync::Arc;

    use super::*;

    #[test]
    fn numbers_are_found_behind_references_and_wrappers() {
        let cell = RefCell::new(2f32);
        let two =
            [literal(&&&mut 2f32), literal(&Arc::new(Box::new(&2f32))), literal(&cell.borrow())];
        assert_eq!(two, ["2.0f"; 3]);
        assert_eq!(
            [literal(&NonZero::<u32>::MAX), literal(&Wrapping(u32::MAX))],
            ["4294967295U"; 2]
        );
    }

    #[test]
    fn other_values_stay_as_they_print() {
        struct Own<T>(T);
        impl<T: Display> Display for Own<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
        let two =
            [literal(&"2"), literal(&'2'), literal(&Own(2f32)), literal(&format_args!("{}", 2f32))];
        assert_eq!(two, ["2"; 4]);
        assert_eq!([literal(&"inf".to_owned()), literal(&true)], ["inf", "true"]);
    }
}
