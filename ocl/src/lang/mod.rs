//! The code that the library generates.

// - `ir` is the typed form that expressions are brought into.
// - `validate` checks that a module of that form is well typed, and stays inside its memory.
// - `c` writes it as OpenCL C.
pub(crate) mod c;
pub(crate) mod ir;
mod validate;

pub(crate) use validate::Valid;
