//! `cl-sys` asks the linker for `OpenCL` although none of its functions are used. Where there is no
//! such library, an empty archive satisfies the request. Where there is one, it is left visible for
//! other crates that do link it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=LIBRARY_PATH");
    println!("cargo::rerun-if-env-changed=LIB");
    // There, and on no other system of Apple's, `cl-sys` asks for the framework, which is present.
    if from_cargo("CARGO_CFG_TARGET_OS") == "macos" {
        return Ok(());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut folders = sdk_folders();
    if !links_opencl(&out, &folders)? {
        write_empty_library(&out)?;
        folders = vec![out];
    }
    for folder in folders {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    Ok(())
}

fn from_cargo(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

/// The folders of the vendors' SDKs that `cl-sys` gives the linker on a Windows host.
fn sdk_folders() -> Vec<PathBuf> {
    let host = from_cargo("HOST");
    if !host.contains("windows") {
        return Vec::new();
    }
    let sdks = [
        ("INTELOCLSDKROOT", "x64", "x86"),
        ("CUDA_PATH", "x64", "Win32"),
        ("AMDAPPSDKROOT", "x86_64", "x86"),
    ];
    let folders = sdks.into_iter().filter_map(|(variable, wide, narrow)| {
        println!("cargo::rerun-if-env-changed={variable}");
        let width = if host.starts_with("x86_64") { wide } else { narrow };
        Some(Path::new(&env::var_os(variable)?).join("lib").join(width))
    });
    folders.chain([r"C:\Program Files (x86)\OCL_SDK_Light\lib\x86_64".into()]).collect()
}

/// A command that compiles `text` for the target.
fn rustc(out: &Path, name: &str, text: &str) -> io::Result<Command> {
    fs::write(out.join(name), text)?;
    let mut rustc = Command::new(env::var_os("RUSTC").expect("cargo sets RUSTC"));
    rustc.arg(out.join(name)).args(["--target", &from_cargo("TARGET"), "--out-dir"]).arg(out);
    Ok(rustc)
}

/// Whether the linker finds the library with the folders and flags that the final link will have.
fn links_opencl(out: &Path, folders: &[PathBuf]) -> io::Result<bool> {
    let mut rustc = rustc(out, "probe.rs", "fn main() {}")?;
    let flags = from_cargo("CARGO_ENCODED_RUSTFLAGS");
    rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(["-lOpenCL", "--cap-lints=allow"]);
    for folder in folders {
        rustc.arg("-L").arg(folder);
    }
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    Ok(rustc.output()?.status.success())
}

fn write_empty_library(out: &Path) -> io::Result<()> {
    let is_msvc = from_cargo("CARGO_CFG_TARGET_ENV") == "msvc";
    let library = out.join(if is_msvc { "OpenCL.lib" } else { "libOpenCL.a" });
    // GNU's and LLVM's linkers take an archive with no members. Microsoft's and Apple's don't
    // promise to, but they take rustc's archives in every link, so they get one of an empty crate.
    if is_msvc || from_cargo("CARGO_CFG_TARGET_VENDOR") == "apple" {
        let mut rustc = rustc(out, "no_opencl.rs", "#![no_std]")?;
        // This fails for a target whose standard library is still to be built.
        if rustc.arg("--crate-type=rlib").output()?.status.success() {
            return fs::rename(out.join("libno_opencl.rlib"), library);
        }
    }
    fs::write(library, "!<arch>\n")
}
