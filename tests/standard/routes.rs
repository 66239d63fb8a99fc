//! A program is the same whichever route it takes through the compiler.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use ocl::builders::ProgramBuilder;
use ocl::core::error::Severity;
use ocl::core::{self, Partition};
use ocl::enums::CacheOutcome;
use ocl::{Buffer, Context, Device, Kernel, Program, Queue, Result};
use tempfile::tempdir;

use crate::common::logger::logged;
use crate::common::{assert_err, device_id, platform_is};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    Plain,
    Header,
    Cache,
    HeaderAndCache,
    Link,
    Library,
}
use Route::*;

const ROUTES: [Route; 6] = [Plain, Header, Cache, HeaderAndCache, Link, Library];

/// Names of strings. Taken for source, each but the first would break a build or its caching.
const NAMES: [&str; 4] =
    ["blur.cl", r#"C:\été "1"\"#, "*/ #include __DATE__ /* ??/", "input.cl <kernel> %s%n -DX"];

/// A random program of a file, a header and a named string, each with a message on a known line.
#[derive(Debug)]
struct Sample {
    options: Vec<&'static str>,
    term: u32,
    bom: &'static str,
    line_end: &'static str,
    header_line: usize,
    main_line: usize,
    name: &'static str,
    named_line: usize,
}

/// What a user can tell about a program.
#[derive(Debug, PartialEq)]
struct Observed {
    results: Vec<u32>,
    options: String,
    warns: [bool; 3],
    parameters: Option<usize>,
}

impl Sample {
    /// The bits of the seed choose the options.
    fn new(seed: u64) -> Sample {
        let mut random = fastrand::Rng::with_seed(seed);
        let options = [
            "-cl-denorms-are-zero", "-cl-fast-relaxed-math", "-cl-single-precision-constant",
            "-cl-no-signed-zeros", "-cl-std=CL1.2", "-cl-mad-enable",
        ];
        Sample {
            options: (0..6).filter(|bit| seed >> bit & 1 == 1).map(|bit| options[bit]).collect(),
            term: random.u32(..1000),
            bom: ["", "\u{feff}"][random.usize(..2)],
            line_end: ["\n", "\r\n", "\r"][random.usize(..3)],
            header_line: random.usize(1..20),
            main_line: random.usize(2..20),
            // Oclgrind gets all strings as one, in which a name that mentions a clock stops the cache.
            name: NAMES[seed as usize % if platform_is("Oclgrind") { 2 } else { NAMES.len() }],
            named_line: random.usize(1..20),
        }
    }

    /// `directive` is `#warning` or `#error`.
    fn builder(
        &self,
        route: Route,
        dir: &Path,
        directive: &str,
    ) -> Result<ProgramBuilder<'static>> {
        let saved = |text: String| self.bom.to_owned() + &text.replace('\n', self.line_end);
        let [header_gap, main_gap] =
            [self.header_line - 1, self.main_line - 2].map(|n| "\n".repeat(n));
        let header =
            saved(format!("{header_gap}{directive} in_header\nconstant uint line = __LINE__;"));
        // A driver's own cache may have no log, so the text is new each time.
        let main = saved(format!(
            "#include \"sub/lib.h\"\n{main_gap}{directive} in_main
            kernel void run(global uint* out) {{ out[1] = __LINE__; out[2] = line; out[3] = TERM * SUM;
                out[4] = as_uint(as_float(out[0]) * as_float(out[4]));
                out[5] = sizeof(0.5);
            #ifdef __FAST_RELAXED_MATH__
                out[6] = 1;
            #endif
            }} // {:?}",
            SystemTime::now()
        ));
        let (mut builder, dir) = (Program::builder(), dir.join("my kernels"));
        fs::create_dir_all(dir.join("sub"))?;
        fs::write(dir.join("main.cl"), main)?;
        builder.src_file(dir.join("main.cl")).define("TERM", self.term).define("SUM", "(1 +\n2)");
        let named_gap = "\n".repeat(self.named_line - 1);
        builder.src_named(self.name, saved(format!("{named_gap}{directive} in_named")));
        builder.cmplr_opt(self.options.join(" "));
        builder.cache_dir(if matches!(route, Cache | HeaderAndCache) {
            dir.join("cache")
        } else {
            "".into()
        });
        match route {
            Header | HeaderAndCache => drop(builder.header("sub/lib.h", header)),
            _ => fs::write(dir.join("sub/lib.h"), header)?,
        }
        Ok(builder)
    }

    fn observe(&self, program: &Program, queue: &Queue) -> Result<Observed> {
        let out = Buffer::from_slice(queue, &[1, 0, 0, 0, 2f32.to_bits(), 0, 0])?;
        let kernel = Kernel::builder().program(program).name("run").arg(&out).build()?;
        // SAFETY: the kernel stays within the seven elements.
        unsafe { kernel.cmd().queue(queue).global_work_size(1).enq() }?;
        let log = program.build_log(queue.device())?;
        let warns =
            |place: String, text| log.lines().any(|it| it.contains(&place) && it.contains(text));
        Ok(Observed {
            results: out.to_vec()?,
            options: program.build_options(queue.device())?,
            warns: [
                warns(format!("lib.h:{}:", self.header_line), "in_header"),
                warns(format!("main.cl:{}:", self.main_line), "in_main"),
                warns(format!("{}:{}:", self.name, self.named_line), "in_named"),
            ],
            parameters: kernel.params()?.map(<[_]>::len),
        })
    }
}

/// The programs that the route gives: two for the cache, cold and warm.
fn take(route: Route, builder: &ProgramBuilder<'_>, context: &Context) -> Result<Vec<Program>> {
    Ok(match route {
        Plain | Header => vec![builder.build(context)?],
        Cache | HeaderAndCache => {
            let both = [builder.build(context)?, builder.build(context)?];
            let outcomes = both.each_ref().map(Program::cache_outcome);
            assert_eq!(outcomes, [CacheOutcome::Stored, CacheOutcome::Hit], "{route:?}");
            both.into()
        }
        Link => vec![Program::link(context, &[&builder.compile(context)?], "")?],
        Library => {
            let library = Program::link(context, &[&builder.compile(context)?], "-create-library")?;
            vec![Program::link(context, &[&library], "")?]
        }
    })
}

fn assert_routes_agree(sample: &Sample, context: &Context, device: Device) -> Result<()> {
    let (queue, mut plain) = (Queue::new(context, device, None)?, None);
    for route in ROUTES {
        let dir = tempdir()?;
        let mut builder = sample.builder(route, dir.path(), "#warning")?;
        let (programs, said) = logged(|| take(route, builder.devices(device), context));
        let programs = programs?;
        let is_warning = |it: &&String| it.starts_with("WARN ocl::build") && it.contains("in_main");
        let warnings = said.iter().filter(is_warning).count();
        assert!(warnings == programs.len() || platform_is("rusticl"), "{route:?}: {said:#?}");
        for program in programs {
            let mut seen = sample.observe(&program, &queue)?;
            if route == Library {
                // Intel's libraries don't describe their kernels' parameters.
                seen.parameters = plain.as_ref().and_then(|plain: &Observed| plain.parameters);
            }
            match &plain {
                Some(plain) => assert_eq!(&seen, plain, "{route:?} of {sample:?}"),
                None => plain = Some(seen),
            }
        }
    }
    let plain = plain.unwrap();
    let lines = [sample.main_line, sample.header_line].map(|line| line as u32 + 1);
    assert_eq!(plain.results[1..4], [lines[0], lines[1], sample.term * 3]);
    assert!(sample.options.iter().all(|option| plain.options.contains(option)), "{plain:?}");
    // Rusticl keeps the log only of a build that fails.
    assert!(plain.warns == [true; 3] || platform_is("rusticl"), "{plain:?}");
    Ok(())
}

#[test]
fn options_log_lines_and_results_are_the_same() -> Result<()> {
    let context = Context::builder().build()?;
    for seed in [0b010101, 0b101010] {
        assert_routes_agree(&Sample::new(seed), &context, context.devices()[0])?;
    }
    Ok(())
}

#[test]
fn each_device_can_be_built_for_alone() -> Result<()> {
    let devices = Device::list_all(Device::from(device_id()).platform()?)?;
    need!(devices.len() > 1, "two devices on one platform");
    let context = Context::builder().devices(&devices[..]).build()?;
    assert_routes_agree(&Sample::new(1), &context, devices[1])?;
    assert_routes_agree(&Sample::new(2), &context, devices[0])?;

    let (sample, dir) = (Sample::new(0), tempdir()?);
    let program =
        sample.builder(Plain, dir.path(), "#warning")?.devices(devices[1]).build(&context)?;
    let elsewhere = sample.observe(&program, &Queue::new(&context, devices[0], None)?);
    assert_err(elsewhere, &["CL_INVALID_PROGRAM_EXECUTABLE"]);
    Ok(())
}

#[test]
fn a_sub_device_can_be_built_for_alone() -> Result<()> {
    need!(crate::common::has_sub_devices(), "sub-devices");
    let parts = core::create_sub_devices(device_id(), Partition::Equally(1))?;
    let parts = Device::list_from_core(parts[..2].to_vec());
    assert_routes_agree(
        &Sample::new(1),
        &Context::builder().devices(&parts[..]).build()?,
        parts[1],
    )?;

    // PoCL takes one sub-device for another, and Intel's driver would crash.
    let narrow = Context::builder().devices(parts[0]).build()?;
    let outside = Program::builder().src("").devices(parts[1]).compile(&narrow);
    assert_eq!(outside.is_ok(), platform_is("pocl"));
    Ok(())
}

/// NVIDIA can't describe the parameters of such a program, and needs a second try without.
#[test]
fn a_kernel_without_parameters_builds_with_a_header() -> Result<()> {
    let mut builder = Program::builder();
    builder.header("name.h", "#define NAME idle").src("#include \"name.h\"\nkernel void NAME() {}");
    let context = Context::builder().build()?;
    for route in [Header, Link] {
        assert_eq!(take(route, &builder, &context)?[0].kernel_name_list()?, ["idle"]);
    }
    Ok(())
}

#[test]
fn only_the_program_that_asks_is_silenced() -> Result<()> {
    // rusticl keeps no log of a build that succeeds, and Oclgrind ignores `-w`.
    fails!(only_the_program_that_asks_is_silenced, Rusticl22 | Rusticl25 => "left: false", Oclgrind => "left: true");
    let context = Context::builder().build()?;
    for (options, warns) in [("-w", false), ("", true)] {
        let source =
            format!("#warning heard\nkernel void k(int x) {{}} // {:?}", SystemTime::now());
        let program = Program::builder().src(source).cmplr_opt(options).build(&context)?;
        assert_eq!(program.build_log(context.devices()[0])?.contains("heard"), warns);
    }
    Ok(())
}

#[test]
fn errors_have_the_same_file_and_line() -> Result<()> {
    let context = Context::builder().build()?;
    for (seed, route) in (0..).zip([Plain, Header, Cache, HeaderAndCache, Link].repeat(2)) {
        let (sample, dir) = (Sample::new(seed), tempdir()?);
        let error =
            take(route, &sample.builder(route, dir.path(), "#error")?, &context).unwrap_err();
        let mut messages = error.build_log().unwrap().messages();
        messages.retain(|message| message.severity == Severity::Error);
        let [header, main, named] = &messages[..] else {
            panic!("{route:?}: {messages:?} from {error}")
        };
        assert!(Path::new(&header.file).ends_with("sub/lib.h"), "{route:?}: {error}");
        assert_eq!(Path::new(&main.file), dir.path().join("my kernels/main.cl"));
        assert_eq!((header.line as usize, &*header.text), (sample.header_line, "in_header"));
        assert_eq!((main.line as usize, &*main.text), (sample.main_line, "in_main"));
        assert_eq!((&*named.file, named.line as usize), (sample.name, sample.named_line));
    }
    Ok(())
}

#[test]
fn a_missing_function_is_a_build_error() -> Result<()> {
    fails!(a_missing_function_is_a_build_error, Oclgrind => "`Result::unwrap_err()` on an `Ok`");
    let (context, mut builder) = (Context::builder().build()?, Program::builder());
    builder.src("int absent(void); kernel void run(global int* out) { *out = absent(); }");
    assert!(builder.build(&context).unwrap_err().build_log().is_some());
    assert!(builder.header("unused.h", "").build(&context).unwrap_err().build_log().is_some());
    Ok(())
}

#[test]
fn a_headers_name_has_a_limit() -> Result<()> {
    let context = Context::builder().build()?;
    let build = |name: String| {
        let source = format!("#include \"{name}\"\nkernel void NAME(int x) {{}}");
        let mut builder = Program::builder();
        builder.header(&name, "#define NAME first").header(name, "#define NAME second");
        builder.src(source).build(&context)
    };
    let longest = format!("{0}/{0}/{1}", "d".repeat(200), "h".repeat(110));
    assert_eq!(build(longest.clone())?.kernel_name_list()?, ["first"]);
    for name in [longest + "h", "h".repeat(1100), "d/".repeat(50_000) + "h"] {
        assert_err(build(name), &["header's name", "512"]);
    }
    for name in ["", "directory/", "/root.h"] {
        assert_err(build(name.into()), &["header's name"]);
    }
    Ok(())
}
