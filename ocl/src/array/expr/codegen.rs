//! An expression's part of a program: its functions, and the definitions that value.cl expects.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::formula::Formula;
use super::lower::{Lowered, table_of};
use super::walk::WalkKey;
use crate::exec::{ClFile, Generated, cl_file};
use crate::lang::c::{LOOP_CHECK, Writer, scalar_name};

static WALK_CL: ClFile = cl_file!("walk.cl");
/// The functions through which a kernel reads its expression.
pub(in crate::array) static VALUE_CL: ClFile = cl_file!("value.cl", WALK_CL);

/// All that the text depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct InputKey {
    pub formula: Arc<Formula>,
    pub walk: Option<WalkKey>,
    pub reports: bool,
    pub checks_loops: bool,
}

impl Generated for InputKey {
    fn write(&self, text: &mut String) {
        // Writing to a `String` can't fail.
        let _ = self.try_write(text);
    }
}

impl InputKey {
    fn try_write(&self, text: &mut String) -> fmt::Result {
        let (formula, Lowered { module, value, kept }) = (&self.formula, self.formula.lower());
        let mut writer = Writer::new(&module);
        let [value_type, kept_type] = [formula.value, formula.kept.unwrap_or(formula.value)]
            .map(|at| writer.type_name(&formula.terms[at].ty));

        write!(text, "#define T {value_type}\n#define BUFFERS(X)")?;
        for (slot, ty) in formula.slots(false) {
            write!(text, " X({}, b{slot})", writer.type_name(ty))?;
        }
        write!(text, "\n#define TABLES(X)")?;
        for (slot, ty) in formula.slots(true) {
            let view = writer.type_name(&table_of(ty));
            write!(text, " X({}, {view}, t{slot})", writer.type_name(ty))?;
        }
        write!(text, "\n#define PLACES(X)")?;
        for (slot, &ty) in formula.places.iter().enumerate() {
            write!(text, " X({}, p{slot})", scalar_name(ty))?;
        }
        write!(text, "\n#define SCALARS(X)")?;
        match formula.spilled() {
            Some(spilled) => {
                write!(text, " X(constant {} *, scalars)", writer.type_name(&spilled.target))?
            }
            None => (formula.scalars.iter().copied().enumerate())
                .try_for_each(|(at, ty)| write!(text, " X({}, s{at})", scalar_name(ty)))?,
        }
        let body = |function| {
            let kind = if module.can_fail(function) { "FALLIBLE" } else { "SURE" };
            format!("{kind}(type, {})", writer.function_name(function))
        };
        writeln!(text, "\n#define VALUE(type) {}", body(value))?;
        if let Some(function) = kept {
            writeln!(text, "#define OUT {kept_type}")?;
            writeln!(text, "#define KEPT(type) {}", body(function))?;
        }
        text.extend(self.reports.then_some("#define REPORTS\n"));
        text.extend(
            self.checks_loops.then_some(["#define CHECKS_LOOPS", LOOP_CHECK]).into_iter().flatten(),
        );
        self.walk.iter().try_for_each(|walk| write!(text, "{walk}"))?;
        let of_views = "typedef Len Extent;\ntypedef Stride Offset;\n";
        text.extend(formula.slots(true).next().map(|_| of_views));
        write!(text, "{}", writer.finish())
    }
}

/// `UPDATE_EXPECT=1` rewrites the snapshots.
#[cfg(test)]
mod tests {
    use expect_test::expect_file;

    use super::*;
    use crate::array::expr::{Expr, Input, expr, index};
    use crate::array::{Array, Element};
    use crate::objects::Queue;

    fn key<T: Element>(value: Expr<T>) -> InputKey {
        Input::new("test", &value.stored(), None).unwrap().key(false)
    }

    fn text<T: Element>(value: Expr<T>) -> String {
        let mut text = String::new();
        key(value).write(&mut text);
        text
    }

    #[test]
    fn expressions_are_written_as_in_the_snapshots() -> crate::Result<()> {
        let queue = Queue::builder().build()?;
        let x = Array::from_slice(&queue, &[0.0f32; 6], [2, 3])?;
        let n = Array::from_slice(&queue, &[0i8; 3], [3])?;
        let leaky = expr(&x).lt(0.0).select(0.25 * &x, expr(&x).sqrt());
        expect_file!["snapshots/floats.snap"].assert_eq(&text(leaky));
        let mixed = (-&n >> 2) * expr(&x).cast::<i8>() + index() / 3;
        expect_file!["snapshots/narrow_integers.snap"].assert_eq(&text(mixed));
        expect_file!["snapshots/division.snap"].assert_eq(&text(expr(&n).ne(0).select(7 % &n, 1)));
        Ok(())
    }

    #[test]
    fn a_key_depends_on_the_structure_alone() -> crate::Result<()> {
        let queue = Queue::builder().build()?;
        let [x, y] = [2, 5].map(|len| Array::from_slice(&queue, &vec![0; len], [len]).unwrap());
        assert!(key(&x * 3 + 3) == key(&y * 4 + 5));
        assert!(key(&x * 3 + 3) != key((&x + 3) * 3));
        assert!(!key(&x / 3).reports && key(&x / 0).reports && key(3 / &x).reports);
        let long = |step: i32| key((0..500).fold(expr(&x), |sum, term| sum + term * step));
        assert_eq!(long(0).formula.scalars.len(), 1);
        assert!(long(1) == long(2) && long(2) == long(0), "scalars that have differed stay apart");
        Ok(())
    }
}
