//! Writes random functions of integers. Their only floats are whole numbers, so every bit is defined.

use std::{env, fs};

use fastrand::Rng;

const FUNCTIONS: usize = 6;
const TYPES: [&str; 10] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "isize", "usize"];

type Type = &'static str;

struct Generator {
    rng: Rng,
    /// Each in scope, with its type and whether it is `mut`.
    variables: Vec<(String, Type, bool)>,
    /// The labels of the loops around here.
    loops: Vec<String>,
    names: usize,
    /// How many helpers there are to call.
    helpers: usize,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn leaf(&mut self, ty: Type) -> String {
        match self.rng.u8(..8) {
            0 => format!("{ty}::{}", self.pick(&["MIN", "MAX"])),
            1 => format!("{}{ty}", self.rng.u8(..128)),
            _ => {
                let (name, own, _) = &self.variables[self.rng.usize(..self.variables.len())];
                if *own == ty { name.clone() } else { format!("({name} as {ty})") }
            }
        }
    }

    /// An index that is seldom out of range.
    fn index(&mut self, depth: u32) -> String {
        let (value, excess) = (self.value("usize", depth), u8::from(self.rng.u8(..30) == 0));
        match self.rng.u8(..6) {
            0 => format!("{value} & {}", 3 + excess),
            1 => format!("{value}.min({})", 3 + excess),
            2 => format!("({value} as u8 >> {}) as usize", 6 - excess),
            _ => format!("{value} % {}", 4 + excess),
        }
    }

    /// An update under a test that may or may not keep its index in range, to try the pruning of checks.
    fn guarded(&mut self, ty: Type) -> String {
        let (at, value) = (self.name("at"), self.value(ty, 1));
        let [tested, used] = [(); 2].map(|()| self.pick(&["", "", "+ 1", "- 1"]));
        let (low, high) = (
            self.pick(&[">= 0", ">= 0", "> 0", "!= 0"]),
            self.pick(&["< 3", "< 3", "<= 3", "< 4"]),
        );
        let test = format!("{at} {low} && {at} {tested} {high}");
        let change = self.pick(&["", "", "", "+= 1", "/= 2"]);
        let change = if change.is_empty() { String::new() } else { format!("{at} {change};") };
        format!(
            "let mut {at} = {value} % 6 - 1; if {test} {{ {change} table[({at} {used}) as usize] += 1; }}"
        )
    }

    fn value(&mut self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let (a, other, is_signed) = (self.value(ty, depth), self.pick(&TYPES), ty.starts_with('i'));
        match self.rng.u8(..19) {
            0..=2 => format!(
                "({a} {} {})",
                self.pick(&["+", "-", "*", "&", "|", "^"]),
                self.value(ty, depth)
            ),
            // Without brackets, and with a literal whose type is inferred.
            3 => {
                let [first, second] = [(); 2].map(|()| self.pick(&["+", "-", "*", "&", "|", "^"]));
                format!("({a} {first} {} {second} {})", self.rng.u8(..128), self.leaf(ty))
            }
            4 => format!("({a} {} {})", self.pick(&["<<", ">>"]), self.value(other, depth)),
            5 => {
                let (divisor, guard) =
                    (self.value(ty, depth), self.pick(&["| 1", "| 1", "| 2", ""]));
                match self.pick(&["/", "%", "rem_euclid", "div_euclid", "wrapping_div", "div_ceil"])
                {
                    sign @ ("/" | "%") => format!("({a} {sign} ({divisor} {guard}))"),
                    "div_ceil" if is_signed => format!("{a}.wrapping_rem({divisor} {guard})"),
                    method => format!("{a}.{method}({divisor} {guard})"),
                }
            }
            6 => format!("({} as {ty})", self.value(other, depth)),
            7 => format!("({}{a})", if is_signed { self.pick(&["-", "!"]) } else { "!" }),
            8 => {
                let method = self.pick(&[
                    "min", "max", "saturating_add", "saturating_sub", "abs_diff", "wrapping_mul",
                ]);
                format!("({a}.{method}({}) as {ty})", self.value(ty, depth))
            }
            9 => {
                let method = self
                    .pick(&["rotate_left", "rotate_right", "wrapping_shr", "wrapping_pow", "pow"]);
                format!("{a}.{method}({} % 70)", self.value("u32", depth))
            }
            10 => {
                let signed = ["abs", "signum", "unsigned_abs"];
                let all = [
                    "count_ones", "count_zeros", "leading_zeros", "trailing_zeros", "swap_bytes",
                    "wrapping_neg", "reverse_bits",
                ];
                let method =
                    if is_signed && self.rng.bool() { self.pick(&signed) } else { self.pick(&all) };
                format!("({a}.{method}() as {ty})")
            }
            11 => {
                format!("(if {} {{ {a} }} else {{ {} }})", self.truth(depth), self.value(ty, depth))
            }
            12 => format!("({a} ^ table[{}] as {ty})", self.index(depth)),
            13 => {
                let (subject, guard) = (self.value("u8", depth), self.truth(0));
                let [b, c] = [(); 2].map(|()| self.leaf(ty));
                format!(
                    "(match {subject} {{ 0 | 7 => {b}, 100..=200 if {guard} => {c}, _ => {a} }})"
                )
            }
            14 => format!("({a} + ({} as f32 * 65536.0) as {ty})", self.value("i16", depth)),
            15 => format!("({a} - ({}) as {ty})", self.truth(depth)),
            // These two change variables that the operands before them have read.
            16 => format!("({a} ^ {{ {} {} }})", self.assignment(0), self.leaf(ty)),
            17 if self.helpers > 0 => {
                let (helper, input) = (self.rng.usize(..self.helpers), self.leaf("u64"));
                format!("({a} + helper{helper}([{input}, 3, input[1]], &mut table) as {ty})")
            }
            _ => a,
        }
    }

    fn truth(&mut self, depth: u32) -> String {
        match (depth, self.rng.u8(..3)) {
            (1.., 0) => {
                let (a, b) = (self.truth(depth - 1), self.truth(depth - 1));
                format!("(!{a} {} {b})", self.pick(&["&&", "||", "^", "&", "=="]))
            }
            _ => {
                let (ty, sign) =
                    (self.pick(&TYPES), self.pick(&["<", "<=", ">", ">=", "==", "!="]));
                format!("({} {sign} {})", self.value(ty, depth), self.value(ty, 0))
            }
        }
    }

    fn assignment(&mut self, depth: u32) -> String {
        let targets = Vec::from_iter(self.variables.iter().filter(|(.., is_mut)| *is_mut).cloned());
        let (target, ty) = match self.rng.u8(..4) {
            0 => (format!("table[{}]", self.index(depth.min(1))), "i32"),
            _ => self.rng.choice(targets).map(|(name, ty, _)| (name, ty)).unwrap(),
        };
        let sign = self.pick(&["=", "+=", "-=", "*=", "^=", "^=", "|=", "<<=", ">>="]);
        format!("{target} {sign} {};", self.value(ty, depth))
    }

    /// What it declares is mixed into `hash`.
    fn block(&mut self, depth: u32, len: usize) -> String {
        let (outer, mut text) = (self.variables.len(), String::new());
        (0..len).for_each(|_| text += &format!("{}\n", self.statement(depth)));
        for (name, ..) in self.variables.drain(outer..) {
            text += &format!("hash = hash * 31 + {name} as u64;\n");
        }
        format!("{{\n{text}}}")
    }

    fn statement(&mut self, depth: u32) -> String {
        let ty = self.pick(&TYPES);
        match (depth, self.rng.u8(..11)) {
            (1.., 0) => format!(
                "if {} {} else {}",
                self.truth(1),
                self.block(depth - 1, 2),
                self.block(depth - 1, 1)
            ),
            (1.., 1 | 2) => {
                let (label, counter, first) = (self.name("'l"), self.name("i"), self.name("first"));
                let (start, dots) = (self.value(ty, 1), self.pick(&["..", "..="]));
                let adapters = self.pick(&["", "", ".rev()", ".step_by(2)", ".rev().step_by(3)"]);
                self.loops.push(label.clone());
                self.variables.push((counter.clone(), ty, false));
                let body = self.block(depth - 1, 3);
                self.variables.pop();
                self.loops.pop();
                let range = format!(
                    "({first}{dots}{first}.saturating_add({})){adapters}",
                    self.rng.u8(..6)
                );
                format!("let {first} = {start}; {label}: for {counter} in {range} {body}")
            }
            (_, 3) => match self.rng.choice(self.loops.clone()) {
                Some(label) => format!(
                    "if {} {{ {} {label}; }}",
                    self.truth(1),
                    self.pick(&["break", "continue"])
                ),
                None => format!("if {} % 16 == 3 {{ return hash; }}", self.value("u8", 1)),
            },
            (_, 4..=6) => self.assignment(2),
            (_, 7) => self.guarded(ty),
            _ => {
                let (name, value) = (self.name("v"), self.value(ty, 3));
                self.variables.push((name.clone(), ty, true));
                format!("let mut {name} = {value};")
            }
        }
    }

    /// It reads `input`, and has a `table` of four `i32`s.
    fn body(&mut self, depth: u32, len: usize) -> String {
        let mut text = String::from("let mut hash = 0u64;\n");
        self.variables.clear();
        for at in 0..3 {
            let (name, ty) = (self.name("v"), self.pick(&TYPES));
            text += &format!("let mut {name} = input[{at}] as {ty};\n");
            self.variables.push((name, ty, true));
        }
        text += &self.block(depth, len);
        let names = self.variables.iter().map(|(name, ..)| name.clone());
        let all = names.chain((0..4).map(|at| format!("table[{at}]")));
        text + &all
            .fold("\nhash".into(), |hash: String, name| format!("({hash}) * 31 + {name} as u64"))
    }

    fn batch(&mut self) -> String {
        self.helpers = 0;
        let helper = self.body(1, 2);
        let mut text = format!(
            "#[ocl::function] fn helper0(input: [u64; 3], table: &mut [i32; 4]) -> u64 {{ {helper} }}\n"
        );
        self.helpers = 1;
        let mut arms = String::new();
        for at in 0..FUNCTIONS {
            let body = self.body(2, 6);
            text += &format!(
                "#[ocl::function] fn f{at}(input: [u64; 3]) -> u64 {{ let mut table = [1, -2, 3, -4];\n{body} }}\n"
            );
            arms += &format!("{at} => f{at}(input), ");
        }
        text + &format!(
            "#[ocl::function] pub fn call(which: u32, input: [u64; 3]) -> u64 {{ match which {{ {arms} _ => 0 }} }}\n\
             #[ocl::kernel] pub fn run(which: u32, #[each] input: [u64; 3], #[each] out: &mut u64) {{ *out = call(which, input); }}"
        )
    }
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

fn main() {
    let rng = Rng::with_seed(setting("OCL_TEST_SEED", 1));
    let mut generator =
        Generator { rng, variables: Vec::new(), loops: Vec::new(), names: 0, helpers: 0 };
    let (mut text, mut batches) = (String::new(), String::new());
    for at in 0..setting("OCL_TEST_BATCHES", 3) {
        let lints = "warnings, unused, unconditional_panic, arithmetic_overflow, clippy::all";
        text += &format!("#[allow({lints})] mod batch{at} {{\n{}\n}}\n", generator.batch());
        batches += &format!(
            "Batch {{ name: \"batch{at}\", call: batch{at}::call, launch: |which, x, out| batch{at}::run::launch(which, x, out) }},\n"
        );
    }
    text +=
        &format!("/// How many functions a batch has.\npub const FUNCTIONS: u32 = {FUNCTIONS};\n");
    text += &format!("/// All of them.\npub const BATCHES: &[Batch] = &[{batches}];\n");
    fs::write(env::var("OUT_DIR").unwrap() + "/functions.rs", text).unwrap();
}
