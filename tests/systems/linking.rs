//! The build script of `ocl-core`, for hosts and targets that aren't at hand.
//!
//! It runs as cargo would run it, but with a stand-in for `rustc`. That one links `OpenCL` only if
//! a folder that it is given holds `OpenCL.lib`, and makes archives that hold the word `rustc`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use tempfile::tempdir;

const RUSTC: &str = r#"#!/bin/sh
for word; do
  [ "$word" = --crate-type=rlib ] && echo rustc >"$OUT_DIR/libno_opencl.rlib" && exit
  [ -f "$word/OpenCL.lib" ] && exit
done
exit 1
"#;
const LINUX: &str = "x86_64-unknown-linux-gnu";
const WINDOWS: &str = "x86_64-pc-windows-msvc";

/// The folders that the script gives the linker, and the name and text of the archive it wrote.
fn build(
    script: &Path,
    [host, target, os]: [&str; 3],
    settings: &[(&str, &str)],
) -> (Vec<String>, Option<(&'static str, String)>) {
    let (out, parts) = (tempdir().unwrap(), Vec::from_iter(target.split('-')));
    let output = Command::new(script)
        .env_clear()
        .envs([("RUSTC", &*script.with_file_name("rustc")), ("OUT_DIR", out.path())])
        .envs([("HOST", host), ("TARGET", target), ("CARGO_CFG_TARGET_OS", os)])
        .envs([("CARGO_CFG_TARGET_VENDOR", parts[1]), ("CARGO_ENCODED_RUSTFLAGS", "")])
        .env("CARGO_CFG_TARGET_ENV", parts.get(3).unwrap_or(&""))
        .envs(settings.iter().copied())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    let folders = text.lines().filter_map(|line| line.split_once("rustc-link-search=native="));
    let folders = folders.map(|(_, folder)| folder.replace(out.path().to_str().unwrap(), "OUT"));
    let read = |name| Some((name, fs::read_to_string(out.path().join(name)).ok()?));
    (folders.collect(), ["OpenCL.lib", "libOpenCL.a"].into_iter().find_map(read))
}

#[test]
fn the_linker_gets_an_empty_library_only_where_it_would_find_none() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("ocl-core/build.rs");
    need!(source.exists() && crate::common::output_of("rustc", &["-V"]).is_some(), "rustc");
    let root = tempdir().unwrap();
    let [script, rustc, sdk] = ["script", "rustc", "an SDK"].map(|name| root.path().join(name));
    fs::write(&rustc, RUSTC).unwrap();
    fs::set_permissions(&rustc, Permissions::from_mode(0o755)).unwrap();
    let mut compile = Command::new("rustc");
    assert!(
        compile
            .arg("--edition=2024")
            .arg(source)
            .arg("-o")
            .arg(&script)
            .status()
            .unwrap()
            .success()
    );

    let empty = |name, text: &str| (vec!["OUT".to_owned()], Some((name, text.to_owned())));
    let cross = |target, os| build(&script, [LINUX, target, os], &[]);
    assert_eq!(cross("aarch64-apple-darwin", "macos"), (vec![], None));
    assert_eq!(cross("aarch64-apple-ios", "ios"), empty("libOpenCL.a", "rustc\n"));
    assert_eq!(cross("aarch64-linux-android", "android"), empty("libOpenCL.a", "!<arch>\n"));

    let on_windows = |setting| build(&script, [WINDOWS, WINDOWS, "windows"], &[setting]);
    let (cuda, folder) = (("CUDA_PATH", sdk.to_str().unwrap()), sdk.join("lib/x64"));
    assert_eq!(on_windows(cuda), empty("OpenCL.lib", "rustc\n"));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("OpenCL.lib"), "").unwrap();
    let (folders, archive) = on_windows(cuda);
    assert_eq!((Path::new(&folders[0]), archive), (&*folder, None));
    let flags = format!("-L\x1f{}", folder.display());
    assert_eq!(on_windows(("CARGO_ENCODED_RUSTFLAGS", &flags)).1, None);
}
