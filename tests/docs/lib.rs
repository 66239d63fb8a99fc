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
    arrays: "docs/arrays.md",
    builders: "docs/builders.md",
    core: "docs/core.md",
    debugging: "docs/debugging.md",
    drivers: "docs/drivers.md",
    installing: "docs/installing.md",
    kernels: "docs/kernels.md",
    memory: "docs/memory.md",
    migrating: "docs/migrating.md",
    numpy: "docs/numpy.md",
    performance: "docs/performance.md",
    profiling: "docs/profiling.md",
    programs: "docs/programs.md",
    queues: "docs/queues.md",
    safety: "docs/safety.md",
    tutorial: "docs/tutorial.md",
}
