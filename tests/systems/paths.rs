//! Paths as each system spells them, in `src_file`, `include_dir` and the program cache.
//!
//! On Windows, a temporary folder has a drive letter and backslashes. The names here would be
//! escape sequences, such as `\n` and `\x`, if they reached a compiler as they are.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use ocl::builders::ProgramBuilder;
use ocl::enums::CacheOutcome::{self, Hit, NotStored, Stored};
use ocl::{ProQue, Program, Result};
use tempfile::tempdir;

use crate::common::assert_err;

const KERNEL: &str = "kernel void value(global int* out) { *out = VALUE; }";

fn put(folder: &Path, name: &str, text: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join(name), text)?;
    Ok(folder.join(name))
}

/// What the cache did, and the `VALUE` that the program has.
fn run(builder: &ProgramBuilder<'_>) -> Result<(CacheOutcome, i32)> {
    let pq = ProQue::builder().prog_bldr(builder.clone()).dims(1).build()?;
    let out = pq.create_buffer::<i32>()?;
    // SAFETY: the kernel writes one element.
    unsafe { pq.kernel_builder("value").arg(&out).build()?.enq()? };
    Ok((pq.program().cache_outcome(), out.to_vec()?[0]))
}

/// Ways to name one folder: as it is, with a separator at the end, with slashes, and in the
/// canonical form, which on Windows starts with `\\?\`.
fn spellings(folder: &Path) -> Result<[PathBuf; 4]> {
    let text = folder.to_str().unwrap();
    assert!(!cfg!(windows) || text[1..].starts_with(":\\"), "{text} has no drive letter");
    Ok([folder.into(), folder.join(""), text.replace('\\', "/").into(), folder.canonicalize()?])
}

#[test]
fn every_spelling_of_an_include_dir_works() -> Result<()> {
    thorough!();
    let root = tempdir()?;
    for folder in ["new", "x y"].map(|name| root.path().join(name)) {
        put(&folder, "value.h", "#define VALUE 5")?;
        for spelling in spellings(&folder)? {
            let mut builder = Program::builder();
            builder.include_dir(&spelling).src("#include <value.h>").src(KERNEL);
            assert_eq!(run(&builder).map_err(|error| format!("{spelling:?}: {error}"))?.1, 5);
        }
    }
    Ok(())
}

#[test]
fn an_error_names_a_source_file_however_it_was_spelt() -> Result<()> {
    let root = tempdir()?;
    let folder = root.path().join("x y").join("new");
    put(&folder, "the kernel.cl", "\r\nkernel void k() { undeclared; }\r\n")?;
    for spelling in spellings(&folder)? {
        let result = run(Program::builder().src_file(spelling.join("the kernel.cl")));
        assert_err(result, &["x y", "new", "the kernel.cl:2:", "undeclared"]);
    }
    Ok(())
}

#[test]
fn the_cache_follows_includes_through_such_paths() -> Result<()> {
    thorough!();
    let root = tempdir()?;
    let [sources, headers, cache] = ["new src", "x y", "the cache"].map(|n| root.path().join(n));
    let text = format!("#include \"beside.h\"\n#include <addend.h>\n{KERNEL}");
    let mut builder = Program::builder();
    builder.src_file(put(&sources, "main.cl", &text)?).include_dir(&headers).cache_dir(&cache);
    for (beside, term) in [(10, 1), (10, 2), (20, 2)] {
        put(&sources, "beside.h", &format!("#define VALUE ({beside} + TERM)"))?;
        put(&headers, "addend.h", &format!("#define TERM {term}"))?;
        assert_eq!(run(&builder)?, (Stored, beside + term));
    }
    for spelling in spellings(&cache)? {
        assert_eq!(run(builder.cache_dir(spelling))?, (Hit, 22));
    }
    Ok(())
}

#[test]
fn an_entry_that_another_program_holds_open_is_no_error() -> Result<()> {
    thorough!();
    let cache = tempdir()?;
    let entries = || Vec::from_iter(fs::read_dir(&cache).unwrap().map(|file| file.unwrap().path()));
    let mut builder = Program::builder();
    builder.define("VALUE", 6).src(KERNEL).cache_dir(&cache);
    assert_eq!(run(&builder)?, (Stored, 6));
    let entry = entries().remove(0);

    let mut options = File::options();
    // As most Windows programs do, let others read and write the file, but not replace it.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0b11);
    let held = options.read(true).open(&entry)?;
    assert_eq!(run(&builder)?, (Hit, 6));

    // A damaged entry is replaced by renaming a new file over it.
    fs::write(&entry, "damaged")?;
    assert_eq!(run(&builder)?, (if cfg!(windows) { NotStored } else { Stored }, 6));
    assert_eq!(entries(), [entry], "nothing unfinished is left");
    drop(held);
    assert_eq!(run(&builder)?, (if cfg!(windows) { Stored } else { Hit }, 6));
    Ok(())
}
