//! Compiles VkFFT for the program `filter`.

fn main() {
    const SOURCE: &str = "src/bin/filter/vkfft.c";
    println!("cargo::rerun-if-changed={SOURCE}");
    cc::Build::new().file(SOURCE).warnings(false).compile("vkfft");
    // Unlike `ocl`, VkFFT links to OpenCL. The plain name could find the empty stand-in that
    // `ocl-core` makes if it is built before OpenCL's development files are installed.
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-link-lib=dylib:+verbatim=libOpenCL.so.1");
    }
}
