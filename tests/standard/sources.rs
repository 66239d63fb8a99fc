//! Source files, defines and include directories, as users have them.

use std::fs;
use std::path::PathBuf;

use ocl::builders::{BuildOpt, ProgramBuilder};
use ocl::enums::CacheOutcome;
use ocl::{Context, ProQue, Program, Result};

use crate::common::{assert_err, child, device_id, platform_is};

/// The bytes that the kernel `run` writes.
fn run(builder: &ProgramBuilder<'_>, len: usize) -> Result<Vec<u8>> {
    let pq = ProQue::builder().prog_bldr(builder.clone()).dims(len).build()?;
    let out = pq.create_buffer::<u8>()?;
    // SAFETY: the kernels here write `len` bytes.
    unsafe { pq.kernel_builder("run").global_work_size(1).arg(&out).build()?.enq() }?;
    out.to_vec()
}

#[test]
fn files_build_however_an_editor_saved_them() -> Result<()> {
    let root = tempfile::tempdir()?;
    let mut builder = Program::builder();
    // Windows has no `"` or `?` in names.
    let path = |name: &str| {
        root.path().join(if cfg!(windows) { name.replace(['"', '?'], "") } else { name.into() })
    };
    for (i, directory) in ["mes en-têtes", "it's \"odd\" -DX", "plain"].iter().enumerate() {
        let directory = path(directory);
        fs::create_dir(&directory)?;
        fs::write(directory.join(format!("h{i}.h")), format!("\u{feff}#define H{i} {i}0\r\n"))?;
        builder.include_dir(directory);
    }
    let files: [(&str, &[u8]); 5] = [
        ("a b.cl", b"\xEF\xBB\xBF#include \"h0.h\"\r\n#include \"h1.h\"\r\n#define A \\\r\n 1\r\n// no final newline"),
        ("été \"2\".cl", b"\xEF\xBB\xBF#include <h2.h>\n/* caf\xE9 */ constant int B = 2; // \\"),
        ("empty.cl", b""),
("padded.cl", b"// from a C array\n\0\0\r\n"),
        ("what??.cl", b"constant int C = 4;\0"),
    ];
    for (name, bytes) in files {
        fs::write(path(name), bytes)?;
        builder.src_file(path(name));
    }
    builder.src_file(path("what??.cl"));
    builder.src("\u{feff}kernel void run(global uchar* out) { *out = A + B + C + H0 + H1 + H2; }");
    assert_eq!(run(&builder, 1)?, [37]);
    Ok(())
}

#[test]
fn a_syntax_error_names_the_users_file_and_line() -> Result<()> {
    let root = tempfile::tempdir()?;
    let [first, second] = ["first.cl", "second.cl"].map(|name| root.path().join(name));
    fs::write(&first, "// one\n// two\n// three\n")?;
    fs::write(&second, b"kernel void run() {\n    undeclared_thing = 1; // caf\xE9\n}\n")?;
    let mut builder = Program::builder();
    let error = builder
        .define("A", "1 + 1")
        .src_file(first)
        .src_file(second)
        .build(&Context::builder().build()?)
        .unwrap_err();
    let log = error.build_log().unwrap();
    assert!(log.log().contains("second.cl:2:") && !log.log_bytes().is_empty(), "{error}");
    assert_err(Err::<(), _>(error), &["second.cl:2:", "undeclared_thing"]);
    Ok(())
}

#[test]
fn an_unusable_file_is_named_with_the_cause() -> Result<()> {
    let (root, context) = (tempfile::tempdir()?, Context::builder().build()?);
    let path = root.path().join("wide.cl");
    assert_err(Program::builder().src_file(&path).build(&context), &["wide.cl", "os error 2"]);
    fs::write(
        &path,
        "\u{feff}kernel".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )?;
    assert_err(Program::builder().src_file(&path).build(&context), &["wide.cl", "UTF-16"]);
    assert_err(Program::builder().src("int a;\0int b;").build(&context), &["NUL bytes before"]);
    Ok(())
}

#[test]
fn defines_reach_the_kernel_as_written() -> Result<()> {
    let mut builder = Program::builder();
    builder
        .define("TEXT", r#""a 'b' \"c\" -DLEAK""#)
        .define("SUM", "3 + 4")
        .define("LINES", "1 +\n2 + \\\n3")
        .define("UNUSED", "x -DLEAK\n#define LEAK")
        .define("EMPTY", "")
        .cmplr_def("NEGATIVE", -2)
        .bo(BuildOpt::include_def("TWICE(x)", "(2 * (x))".to_owned()))
        .src(
            "#ifdef LEAK\n#error a value became an option or a directive\n#endif
            constant char text[] = TEXT;
            kernel void run(global uchar* out) {
                EMPTY
                for (int i = 0; i < 16; i++) out[i] = text[i];
                out[16] = SUM * 2; out[17] = TWICE(LINES) + NEGATIVE;
            }",
        );
    assert_eq!(run(&builder, 18)?, b"a 'b' \"c\" -DLEAK\x0b\x0a");
    assert_err(run(builder.define("A -DB", 1), 18), &["not the name of a macro"]);
    Ok(())
}

fn put(root: &tempfile::TempDir, name: &str, text: &str) -> Result<PathBuf> {
    let path = root.path().join(name);
    fs::create_dir_all(path.parent().unwrap())?;
    fs::write(&path, text)?;
    Ok(path)
}

#[test]
fn each_file_includes_from_beside_itself_first() -> Result<()> {
    let (root, mut builder) = (tempfile::tempdir()?, Program::builder());
    put(&root, "elsewhere/step.h", "#define STEP 100")?;
    let odd = if cfg!(windows) { "c's" } else { "c \"?*" };
    for (dir, name, step) in [("a", "A", 1), ("b é", "B", 2)] {
        put(&root, &format!("{dir}/step.h"), "#include \"sub/more.h\"")?;
        put(&root, &format!("{dir}/sub/more.h"), &format!("#define STEP {step}"))?;
        let text = format!("# inc\\\r\nlude \"step.h\"\nconstant int {name} = STEP;\n#undef STEP");
        builder.src_file(put(&root, &format!("{dir}/main.cl"), &text)?);
    }
    put(&root, &format!("{odd}/odd.h"), "#define ODD 4")?;
    builder.src_file(put(&root, &format!("{odd}/main.cl"), "#include \"odd.h\"")?);
    put(&root, "d/named.h", "#define NAMED 5")?;
    put(&root, "d/step.h", "#error angle brackets don't look here first")?;
    builder.src_file(put(&root, "d/main.cl", "#include <step.h>\n#include NAME")?);
    builder.define("NAME", "\"named.h\"").include_dir(root.path().join("elsewhere")).src(
        "kernel void run(global uchar* out) {
            out[0] = A; out[1] = B; out[2] = ODD; out[3] = NAMED; out[4] = STEP;
        }",
    );
    assert_eq!(run(&builder, 5)?, [1, 2, 4, 5, 100]);
    Ok(())
}

#[test]
fn an_edited_header_is_seen_with_or_without_the_cache() -> Result<()> {
    let root = tempfile::tempdir()?;
    let main = "#include \"step.h\"\nkernel void run(global uchar* out) { *out = STEP; }";
    let mut builder = Program::builder();
    builder.src_file(put(&root, "k/main.cl", main)?);
    for (step, cache) in
        [(1, "".into()), (2, "".into()), (3, root.path().join("c")), (4, root.path().join("c"))]
    {
        put(&root, "k/step.h", &format!("#define STEP {step}"))?;
        assert_eq!(run(builder.cache_dir(cache), 1)?, [step]);
    }
    assert_eq!(builder.build(&Context::builder().build()?)?.cache_outcome(), CacheOutcome::Hit);
    assert_eq!(run(builder.header("step.h", "#define STEP 5"), 1)?, [5]);
    Ok(())
}

#[test]
fn includes_nest_deeply_and_a_cycle_is_an_error() -> Result<()> {
    let (root, mut builder) = (tempfile::tempdir()?, Program::builder());
    for depth in 0..150 {
        put(&root, &format!("{depth}.h"), &format!("#include \"{}.h\"", depth + 1))?;
    }
    builder.src_file(root.path().join("0.h")).cache_dir(root.path().join("cache"));
    put(&root, "150.h", "kernel void run(global uchar* out) { *out = 7; }")?;
    assert_eq!(run(&builder, 1)?, [7]);
    put(&root, "150.h", "#include \"0.h\"")?;
    assert_err(run(&builder, 1), &["nested too deeply"]);
    Ok(())
}

#[test]
fn options_have_the_spaces_that_the_specification_shows() -> Result<()> {
    let root = tempfile::tempdir()?;
    put(&root, "m.h", "#define M 2")?;
    let mut builder = Program::builder();
    builder.define("N", 4).include_dir(&root);
    let options = builder.get_compiler_options()?;
    assert!(options.to_bytes().starts_with(b"-D N=4 -I "), "{options:?}");
    builder.src("#include <m.h>\nkernel void run(global uchar* out) { *out = N + M; }");
    assert_eq!(run(&builder, 1)?, [6]);
    Ok(())
}

#[test]
fn a_simulators_finding_quotes_the_users_line() -> Result<()> {
    need!(platform_is("oclgrind"), "Oclgrind");
    let root = tempfile::tempdir()?;
    if child::is_child() {
        child::report(device_id());
        let text =
            "\nkernel void run(global uchar* out) {\r\n    out[0] = 1;\n    out[PAST] = 2;\n}";
        let mut builder = Program::builder();
        builder.define("PAST", "(4 + 5)").src_file(put(&root, "first.cl", "// one\r\n// two")?);
        return run(builder.src_file(put(&root, "main.cl", text)?), 1).map(drop);
    }
    let mut command = child::test("sources::a_simulators_finding_quotes_the_users_line");
    child::run(command.env("OCLGRIND_LOG", root.path().join("log")));
    let log = fs::read_to_string(root.path().join("log"))?;
    let place = log.split_once("At line 4 ").map_or("", |(_, place)| place);
    let lines: Vec<_> = place.lines().map(str::trim).collect();
    assert!(
        matches!(lines[..], [file, "out[PAST] = 2;", ..] if file.ends_with("main.cl:")),
        "{log}"
    );
    Ok(())
}

#[test]
fn a_changed_header_is_seen_although_a_macro_names_it() -> Result<()> {
    let (context, dir) = (ocl::Context::builder().build()?, tempfile::tempdir()?);
    for name in ["first", "second"] {
        std::fs::write(dir.path().join("name.h"), format!("#define NAME {name}"))?;
        let mut builder = ocl::Program::builder();
        builder
            .include_dir(dir.path())
            .src("#define FILE \"name.h\"\n#include FILE\nkernel void NAME(int x) {}");
        let names = builder.build(&context)?.kernel_name_list()?;
        assert_eq!(names, [name]);
    }
    Ok(())
}

#[test]
fn a_named_string_has_its_name_in_errors() -> Result<()> {
    let mut builder = ProQue::builder();
    builder.src("#error one").src_named("blur.cl", "\n".repeat(11) + "#error two");
    builder.src_named("a\n#error no\0", "#error three").src("#error four");
    let error = builder.build().unwrap_err();
    let messages = error.build_log().unwrap().messages();
    let places: Vec<_> = messages.iter().map(|it| format!("{}:{}", it.file, it.line)).collect();
    assert_eq!(
        places,
        ["<source 1>:1", "blur.cl:12", "a\u{fffd}#error no\u{fffd}:1", "<source 2>:1"]
    );
    assert_err(Err::<(), _>(error), &["blur.cl:12:"]);
    assert_err(ProQue::builder().src_named(" ", "").build(), &["name", "blank"]);
    Ok(())
}
