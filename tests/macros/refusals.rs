//! Compiles the programs in `refused/`. Errors must be on just the lines marked `//~ words`.
//!
//! They are compiled against the libraries that this test was built with, so nothing is rebuilt.

use std::collections::BTreeSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The latest build of a crate in Cargo's `deps` folder.
fn library(deps: &Path, name: &str) -> Option<PathBuf> {
    let forms = [(format!("lib{name}-"), ".rlib"), (format!("{DLL_PREFIX}{name}-"), DLL_SUFFIX)];
    let builds = fs::read_dir(deps).ok()?.flatten().filter(|file| {
        let file = file.file_name().to_string_lossy().into_owned();
        forms.iter().any(|(start, end)| file.starts_with(start) && file.ends_with(end))
    });
    builds
        .max_by_key(|file| file.metadata().and_then(|m| m.modified()).ok())
        .map(|file| file.path())
}

fn check(source: &str, crates: &[&str]) {
    let deps = env::current_exe().unwrap().parent().unwrap().to_owned();
    let libraries: Option<Vec<_>> = crates.iter().map(|name| library(&deps, name)).collect();
    need!(libraries.is_some(), "Cargo's build folder");

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("case.rs");
    fs::write(&file, source).unwrap();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=short"]);
    rustc.arg("-Awarnings").arg("-L").arg(&deps).arg("--out-dir").arg(folder.path()).arg(&file);
    for (name, path) in crates.iter().zip(libraries.unwrap()) {
        rustc.arg(format!("--extern={name}={}", path.display()));
    }
    let output = String::from_utf8(rustc.output().unwrap().stderr).unwrap();

    let errors: Vec<(usize, &str)> = (output.lines())
        .filter_map(|line| line.split_once("case.rs:")?.1.split_once(':'))
        .map(|(number, message)| (number.parse().unwrap(), message))
        .collect();
    let mut marked = BTreeSet::new();
    for (number, line) in (1..).zip(source.lines()) {
        let Some((_, words)) = line.split_once("//~ ") else { continue };
        let found = errors.iter().any(|&(at, message)| at == number && message.contains(words));
        assert!(found, "line {number} has no error that says {words:?}:\n{output}");
        marked.insert(number);
    }
    assert!(!marked.is_empty());
    assert!(errors.iter().all(|(at, _)| marked.contains(at)), "an unmarked line failed:\n{output}");
}

fn check_tables(source: &str) {
    let source = [source, include_str!("refused/table_support.rs")].concat();
    check(&source, &["ocl_macros", "bitflags", "enum_primitive_derive", "num_traits"]);
}

#[test]
fn a_malformed_row_is_refused_at_that_row() {
    check_tables(include_str!("refused/table_syntax.rs"));
}

#[test]
fn a_row_with_a_wrong_name_or_type_is_refused_at_that_row() {
    check_tables(include_str!("refused/table_meaning.rs"));
}

#[test]
fn the_derive_says_what_is_wrong_and_where() {
    check(include_str!("refused/derive.rs"), &["ocl"]);
}

#[test]
fn a_wrong_declaration_or_launch_does_not_compile() {
    check(include_str!("refused/kernels.rs"), &["ocl"]);
}
