//! Runs the snippets of the README and the manual as doc tests.
#![cfg(doctest)]

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    algorithms: "docs/algorithms.md",
    architecture: "docs/architecture.md",
    arrays: "docs/arrays.md",
    awaiting: "docs/async.md",
    builders: "docs/builders.md",
    cluster: "docs/cluster.md",
    core: "docs/core.md",
    debugging: "docs/debugging.md",
    drivers: "docs/drivers.md",
    errors: "docs/errors.md",
    extensions: "docs/extensions.md",
    interop: "docs/interop.md",
    kernels: "docs/kernels.md",
    logging: "docs/logging.md",
    memory: "docs/memory.md",
    migrating: "docs/migrating.md",
    numpy: "docs/numpy.md",
    performance: "docs/performance.md",
    profiling: "docs/profiling.md",
    program_cache: "docs/program-cache.md",
    programs: "docs/programs.md",
    safety: "docs/safety.md",
    tutorial: "docs/tutorial.md",
    typed_kernels: "docs/typed-kernels.md",
}
