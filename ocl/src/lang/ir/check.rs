//! The ways in which a function can fail, and their wording.

use std::fmt::Write;

use super::{Op, Type};
use crate::internal::Scalar;

/// A place in [`Module::checks`](super::Module::checks).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CheckId(pub usize);

impl CheckId {
    /// What [`LOOP_CHECK`](crate::lang::c::LOOP_CHECK) reports. The numbers below it belong to the
    /// kernel that calls the module's functions.
    pub const LOOPS_NUMBER: u32 = 16;
    const FIRST_NUMBER: u32 = CheckId::LOOPS_NUMBER + 1;

    /// What a kernel reports.
    pub fn number(self) -> u32 {
        CheckId::FIRST_NUMBER + self.0 as u32
    }

    pub fn of_number(number: u32) -> Option<CheckId> {
        Some(CheckId(number.checked_sub(CheckId::FIRST_NUMBER)? as usize))
    }
}

#[derive(Clone, Debug)]
pub struct Check {
    /// The pieces of the message. A value follows each, while there are any.
    pub text: &'static [&'static str],
    /// The types of the numbers that a failure carries.
    pub values: Vec<Type>,
    /// The file and line of the Rust code.
    pub at: Option<(&'static str, u32)>,
}

impl Check {
    pub const MAX_VALUES: usize = 3;

    /// The text for `Op::Div` or `Op::Rem`, which takes the dividend.
    pub fn division_by_zero(op: Op) -> &'static [&'static str] {
        if op == Op::Div {
            &["division by zero: ", " / 0"]
        } else {
            &["division by zero: ", " % 0"]
        }
    }

    /// The message for a failure that carried these bits.
    pub fn explain(&self, bits: [u64; Check::MAX_VALUES]) -> String {
        let (mut message, mut values) = (String::new(), self.values.iter().zip(bits));
        for piece in self.text {
            // Writing to a `String` can't fail.
            let _ = match values.next() {
                None => write!(message, "{piece}"),
                Some((Type::Bool, bits)) => write!(message, "{piece}{}", bits != 0),
                Some((Type::Number(Scalar::Float), bits)) => {
                    write!(message, "{piece}{}", f32::from_bits(bits as u32))
                }
                Some((Type::Number(Scalar::Double), bits)) => {
                    write!(message, "{piece}{}", f64::from_bits(bits))
                }
                Some((ty, bits)) => write!(message, "{piece}{}", ty.integer(bits)),
            };
        }
        match self.at {
            Some((file, line)) => format!("{message}, in {file}:{line}"),
            None => message,
        }
    }
}
