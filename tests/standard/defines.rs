//! Macros that the host defines.

use std::fmt::{Display, Write};
use std::num::NonZero;

use ocl::builders::{BuildOpt, ProgramBuilder};
use ocl::prm::{Float2, Ulong};
use ocl::{Context, ProQue, Program, Result};

use crate::common::assert_err;

/// Expressions for one kernel to evaluate, and the host's value for each.
#[derive(Default)]
struct Checks {
    builder: ProgramBuilder<'static>,
    expected: Vec<(String, u64)>,
}

impl Checks {
    fn expect(&mut self, expression: impl Into<String>, value: u64) {
        self.expected.push((expression.into(), value));
    }

    /// Defines a new macro, which the expressions call `@`.
    fn number(&mut self, value: impl Display, expected: &[(&str, u64)]) {
        let name = format!("NUMBER_{}", self.expected.len());
        self.builder.define(&name, value);
        for (expression, value) in expected {
            self.expect(expression.replace('@', &name), *value);
        }
    }

    fn run(mut self) -> Result<()> {
        let mut source = "kernel void run(global ulong* out) {\n".to_owned();
        for (i, (expression, _)) in self.expected.iter().enumerate() {
            writeln!(source, "out[{i}] = {expression};").unwrap();
        }
        self.builder.src(source + "}");
        let pq = ProQue::builder().prog_bldr(self.builder).dims(self.expected.len()).build()?;
        let log = pq.program().build_log(pq.device())?;
        assert!(!log.contains("redefined"), "{log}");
        let out = pq.create_buffer::<u64>()?;
        // SAFETY: the kernel writes an element for each expression.
        unsafe { pq.kernel_builder("run").global_work_size(1).arg(&out).build()?.enq() }?;
        for (got, (expression, expected)) in out.to_vec()?.into_iter().zip(self.expected) {
            assert_eq!(got, expected, "{expression}");
        }
        Ok(())
    }
}

#[test]
fn an_f32_is_that_float() -> Result<()> {
    let (mut checks, mut random) = (Checks::default(), fastrand::Rng::with_seed(1));
    let special = [2.0, -3.0, 0.1, 0.0, -0.0, 1e-7, 1e16, f32::MAX, f32::MIN_POSITIVE, 1e-45];
    let any = std::iter::repeat_with(|| f32::from_bits(random.u32(..))).filter(|x| !x.is_nan());
    for x in special.into_iter().chain([f32::INFINITY, f32::NEG_INFINITY]).chain(any.take(40)) {
        checks.number(x, &[("as_uint(@)", x.to_bits().into())]);
    }
    checks.number(f32::NAN, &[("isnan(@) && sizeof(@) == 4", 1)]);
    checks.number(2f32, &[("1/@ == 0.5f", 1)]);
    checks.number(Box::new(-2f32), &[("1-@ == 3 && 1/@ < 0", 1)]);
    checks.number(half::f16::from_f32(4.0), &[("1/@ == 0.25f", 1)]);
    checks.number(Float2::new(2.0, f32::INFINITY), &[("1/@.x == 0.5f && isinf(@.y)", 1)]);
    let halves = [1.0, 2.0].map(half::f16::from_f32);
    checks.number(ocl::prm::Half2::from(halves), &[("@.x / @.y == 0.5f", 1)]);
    checks.builder.define("FLT_EPSILON", 2f32).define("M_PI_F", 3f32).define("SHRT_MAX", 4);
    checks.expect("FLT_EPSILON + M_PI_F + SHRT_MAX", 9);
    checks.builder.define("TOP", f32::INFINITY).define("NONE", f32::NAN);
    checks.builder.src("constant float table[] = { TOP, NONE };");
    checks.expect("isinf(table[0]) && isnan(table[1])", 1);
    checks.run()
}

#[test]
fn an_f64_is_that_double() -> Result<()> {
    need!(crate::common::device_id().extensions()?.contains("cl_khr_fp64"), "doubles");
    let (mut checks, mut random) = (Checks::default(), fastrand::Rng::with_seed(2));
    let special = [2.0, -0.0, 0.1, 1e300, f64::MIN, 5e-324, f64::INFINITY, f64::NEG_INFINITY];
    let any = std::iter::repeat_with(|| f64::from_bits(random.u64(..))).filter(|x| !x.is_nan());
    for x in special.into_iter().chain(any.take(40)) {
        checks.number(x, &[("as_ulong(@)", x.to_bits())]);
    }
    checks.number(f64::NAN, &[("isnan(@) && sizeof(@) == 8", 1)]);
    checks.run()
}

#[test]
fn an_integer_keeps_its_value_and_sign() -> Result<()> {
    let mut checks = Checks::default();
    macro_rules! extremes {
        ($($ty:ty),*) => {$(
            for x in [<$ty>::MIN, <$ty>::MAX] {
                let size = if i32::try_from(x as i128).is_ok() { 4 } else { size_of::<$ty>() as u64 };
                let sign = u64::from(x as i128 > 0);
                checks.number(x, &[("@", x as u64), ("@ > 0", sign), ("sizeof(@)", size)]);
            }
        )*};
    }
    extremes!(i8, u8, i16, u16, i32, u32, i64, u64, isize, usize);
    checks.number(i128::from(u64::MAX), &[("@ / 2", u64::MAX / 2)]);
    checks.number(i128::from(i64::MIN), &[("@ < 0", 1)]);
    checks.number(NonZero::<u64>::MAX, &[("@ >> 63", 1)]);
    checks.number(Ulong::new(1), &[("@ << 40", 1 << 40)]);

    // Kernels use sizes as they would use digits.
    checks.builder.define("WIDTH", 4usize).define("RADIUS", 3u32).define("LOW", i64::MIN).src(
        "#if WIDTH != 4 || LOW >= 0\n#error\n#endif
        #define PASTE(a, b) a##b\n#define VECTOR(n) PASTE(float, n)",
    );
    checks.expect("sizeof(VECTOR(WIDTH)) + min((int)out[0], WIDTH) * 0", 16);
    checks.expect("-RADIUS < 0", 1);
    checks.run()
}

#[test]
fn the_last_word_on_a_macro_counts_whatever_it_looks_like() -> Result<()> {
    let (mut checks, mut random) = (Checks::default(), fastrand::Rng::with_seed(3));
    for name in (0..100).map(|i| format!("M{i}")) {
        let mut last = 0;
        for _ in 0..random.usize(2..5) {
            let (builder, n, form) = (&mut checks.builder, random.u64(1..1000), random.u8(..10));
            let _ = match form {
                0 => builder.cmplr_opt(format!("-U {name}")),
                1 => builder.cmplr_opt(format!("-cl-mad-enable -U{name}")),
                2 => builder.cmplr_opt(format!("-D {name}={n}")),
                3 => builder.cmplr_opt(format!("-D{name}=({n})")),
                4 => builder.cmplr_opt("-D").cmplr_opt(format!("{name}={n}")),
                5 => builder.define(&name, n),
                6 => builder.define(&name, format!("({n} + 0)")),
                7 => builder.cmplr_def(&name, n as i32),
                8 => builder.define(format!("{name}(x)"), "x").define(&name, n),
                _ => builder.bo(BuildOpt::include_def(&name, n.to_string())),
            };
            last = if form < 2 { 0 } else { n };
        }
        checks.builder.src(format!("#ifndef {name}\n#define {name} 0\n#endif"));
        checks.expect(name, last);
    }
    checks.run()
}

#[test]
fn a_value_stays_inside_its_macro() -> Result<()> {
    let mut checks = Checks::default();
    for value in
        ["3 /* shut */", "3 // \\", "1 // one\n+ 2", "1 /* a\nb */ +\r2\r\n", "1 + \\\r\n2 \\\n"]
    {
        checks.number(value, &[("@", 3)]);
    }
    checks.number(r#""/* \" // \\""#, &[("sizeof(@)", 10)]);
    checks.number("3 \\", &[("@", 3)]);
    checks.number("3 ??/ ", &[("@", 3)]);
    checks.number("\"two\nlines\"", &[("sizeof(@)", 10)]);
    checks.number("'\"' /* ' */", &[("@", 34)]);
    checks.run()?;

    let context = Context::builder().build()?;
    for (value, problem) in
        [("3 /* open", "comment"), ("3 /*/", "comment"), ("'\"' /\\\n* open", "comment")]
    {
        let mut builder = Program::builder();
        builder.src("kernel void lost() {} /* */");
        assert_err(builder.clone().define("V", value).build(&context), &["`V`", problem]);
        builder.bo(BuildOpt::include_def("V", value.to_owned()));
        assert_err(builder.build(&context), &["`V`", problem]);
    }
    assert_err(Program::builder().src("").cmplr_opt("-w -D").build(&context), &["lacks its value"]);
    Ok(())
}
