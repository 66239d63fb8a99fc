//! Writes a module as OpenCL C, which follows prelude.cl. If it has a view, the types `Extent` of a
//! length and `Offset` of a stride must be declared before it.
//!
//! A function that can fail takes a `Fault *` first. It fills that in, and returns 0. Its caller
//! passes the failure on, or reports it.

mod atomics;
mod names;
mod operators;
mod statements;
mod values;

use std::collections::HashMap;

pub use names::{scalar_name, stem};

use super::Valid;
use super::ir::{FunctionId, Space, Statement, Type};

const FAULT: &str = "\
// Why a function has returned early. While nothing has failed, `check` is 0.
typedef struct { uint check; Len values[3]; } Fault;
INLINE void fail(Fault *fault, const uint check, const Len a, const Len b, const Len c) {
    fault->check = check, fault->values[0] = a, fault->values[1] = b, fault->values[2] = c;
}
INLINE void pass_on(const Fault *fault, REPORT_PARAMS) {
    if (fault->check) report(REPORT_ARGS, fault->check, fault->values[0], fault->values[1], fault->values[2]);
}
";

const GROUPS: &str = "\
// A function with phases takes `lapse`, the failure of this item in one of them. The item skips the
// later phases that could fail or hang, but reaches their barriers. If the group depends on it, all
// stop with this check:
#define ANOTHER_FAILED 0xffffffffu
#define LANE ((uint)get_local_id(0) % GROUP)
";

const MAY_NOT_END: &str = "\
// Older compilers delete a call that has no effect, even one that never returns. This is an effect.
#if __clang_major__ >= 13
#define MAY_NOT_END
#elif defined(PTX)
#define MAY_NOT_END __asm__ volatile(\"\")
#else
#define MAY_NOT_END volatile char effect = 0
#endif
";

/// The statement that gives the `Fault` at the pointer `to` the value of the variable `from`. Were it
/// assigned as a whole, NVIDIA's compiler would keep both in memory.
pub fn copy_fault(to: &str, from: &str) -> String {
    format!("fail({to}, {from}.check, {from}.values[0], {from}.values[1], {from}.values[2]);")
}

/// For a driver that allows a work-item only so many turns of loops. After those, every loop ends
/// after its first turn, and so does this one, whose two turns no compiler can foresee.
pub const LOOP_CHECK: &str = "
INLINE void check_loops(REPORT_PARAMS) {
    const uint one = get_num_groups(2);
    uint value = one;
    for (uint turn = 0; turn <= one; turn++) value = value * value + 1;
    if (value != 5) report(REPORT_ARGS, 16, 0, 0, 0);
}
";

fn is_global_atomic(statement: &Statement) -> bool {
    let Statement::Atomic(_, pointer, ..) = statement else { return false };
    matches!(&pointer.ty, Type::Pointer(to) if to.space == Space::Global)
}

/// The C of one module.
pub struct Writer<'m> {
    valid: &'m Valid,
    /// The types and helpers that have been asked for, each after those that it uses.
    declarations: String,
    types: HashMap<Type, String>,
    helpers: Vec<String>,
    functions: String,
    /// Whether no item writes shared memory while the code that is being written runs.
    is_quiet: bool,
    /// For each function so far, whether an item that has failed may still call it.
    harmless: Vec<bool>,
    /// What ends a phase.
    barrier: &'static str,
}

impl<'m> Writer<'m> {
    pub fn new(valid: &'m Valid) -> Writer<'m> {
        let module = valid.module();
        let (declarations, types, helpers, functions, harmless) = Default::default();
        // An `Atomic` is the only global memory that a phase can write.
        let barrier = match module.has(is_global_atomic) {
            true => "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
            false => "SYNC();",
        };
        let mut writer = Writer {
            valid,
            declarations,
            types,
            helpers,
            functions,
            is_quiet: false,
            harmless,
            barrier,
        };
        if module.has(|statement| matches!(statement, Statement::Loop(..))) {
            writer.declarations.push_str(MAY_NOT_END);
        }
        let mut functions = (0..module.functions.len()).map(FunctionId);
        if functions.clone().any(|id| valid.takes_fault(id)) {
            writer.declarations.push_str(FAULT);
        }
        if functions.any(|id| valid.is_collective(id)) {
            let field = |(at, ty)| format!(" {} at{at};", writer.type_name(ty));
            let mut fields = String::from_iter(module.shared.iter().enumerate().map(field));
            fields.extend(valid.stops_together().then_some(" uint has_failed;"));
            fields.extend(fields.is_empty().then_some(" char none;"));
            writer.declarations += &format!("{GROUPS}typedef struct {{{fields} }} Shared;\n");
        }
        (0..module.tables.len()).for_each(|table| writer.write_table(table));
        (0..module.functions.len()).for_each(|id| writer.write_function(FunctionId(id)));
        writer
    }

    /// The text, with the declarations of all the types that have been named.
    pub fn finish(self) -> String {
        self.declarations + &self.functions
    }

    /// Declares a function once, and returns its name.
    fn helper(&mut self, name: String, result: &str, parameters: &str, body: &str) -> String {
        if !self.helpers.contains(&name) {
            let body = body.replace('\n', "\n    ");
            self.declarations +=
                &format!("INLINE {result} {name}({parameters}) {{\n    {body}\n}}\n");
            self.helpers.push(name.clone());
        }
        name
    }
}
