//! `cl-sys` asks the linker for `OpenCL` although none of its functions are used. Where there is no
//! such library, an empty archive satisfies the request. Where there is one, it is left visible for
//! other crates that do link it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=LIBRARY_PATH");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let target = env::var("TARGET").expect("cargo sets TARGET");
    // Apple systems always have the framework.
    if target.contains("apple") || links_opencl(&out, &target)? {
        return Ok(());
    }
    let archive = if target.contains("msvc") { "OpenCL.lib" } else { "libOpenCL.a" };
    fs::write(out.join(archive), "!<arch>\n")?;
    println!("cargo::rustc-link-search=native={}", out.display());
    Ok(())
}

fn links_opencl(out: &Path, target: &str) -> io::Result<bool> {
    let probe = out.join("probe.rs");
    fs::write(&probe, "fn main() {}")?;
    let mut rustc = Command::new(env::var_os("RUSTC").expect("cargo sets RUSTC"));
    rustc.arg(&probe).args(["-lOpenCL", "--target", target, "--out-dir"]).arg(out);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    Ok(rustc.output()?.status.success())
}
