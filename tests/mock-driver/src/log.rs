//! The record of the calls that reached the driver.

/// One call of an entry point.
#[derive(Clone, Debug)]
pub struct Call {
    /// The entry point's C name.
    pub name: &'static str,
    /// Its arguments, under the names that the mock's declaration gives them.
    pub args: Vec<(&'static str, Value)>,
    /// Whether it was made to fail.
    pub sabotaged: bool,
}

/// An argument of a [`Call`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A number, an address, or whether a callback was given.
    Number(u64),
    /// An OpenCL object.
    Handle(usize),
    /// The contents of a C string.
    Text(String),
    /// The contents of an array of numbers or handles.
    List(Vec<u64>),
    /// The contents of untyped memory.
    Bytes(Vec<u8>),
}

impl From<&[usize]> for Value {
    fn from(numbers: &[usize]) -> Value {
        Value::List(numbers.iter().map(|&n| n as u64).collect())
    }
}

impl std::ops::Index<&str> for Call {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        let found = self.args.iter().rev().find(|(arg, _)| *arg == name);
        &found.unwrap_or_else(|| panic!("no argument `{name}` in {self:?}")).1
    }
}

/// How a parameter type appears in the log.
pub(crate) trait Argument {
    fn value(&self) -> Value;
}
