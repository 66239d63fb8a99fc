//! Source files, defines and include directories, as users have them.

use std::fs;

use ocl::builders::{BuildOpt, ProgramBuilder};
use ocl::{Context, ProQue, Program, Result};

use crate::common::assert_err;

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
    for (i, directory) in ["mes en-têtes", "it's \"odd\" -DX", "plain"].iter().enumerate() {
        let directory = root.path().join(directory);
        fs::create_dir(&directory)?;
        fs::write(directory.join(format!("h{i}.h")), format!("\u{feff}#define H{i} {i}0\r\n"))?;
        builder.include_dir(directory);
    }
    let files: [(&str, &[u8]); 4] = [
        ("a b.cl", b"\xEF\xBB\xBF#include \"h0.h\"\r\n#include \"h1.h\"\r\n#define A \\\r\n 1\r\n// no final newline"),
        ("été \"2\".cl", b"\xEF\xBB\xBF#include <h2.h>\n/* caf\xE9 */ constant int B = 2; // \\"),
        ("empty.cl", b""),
        ("what??.cl", b"constant int C = 4;"),
    ];
    for (name, bytes) in files {
        fs::write(root.path().join(name), bytes)?;
        builder.src_file(root.path().join(name));
    }
    builder.src_file(root.path().join("what??.cl"));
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
    assert_err(Program::builder().src_file(&path).build(&context), &["wide.cl", "No such file"]);
    fs::write(
        &path,
        "\u{feff}kernel".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )?;
    assert_err(Program::builder().src_file(&path).build(&context), &["wide.cl", "UTF-16"]);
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
