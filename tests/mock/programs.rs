//! Programs on drivers that are not at hand.

use std::path::Path;

use mock_driver::{Device, Platform, Reply, Value, cl};
use ocl::{Buffer, Context, Kernel, Program, Queue};

use crate::common::assert_err;
use crate::harness::{Machine, run};

#[test]
fn built_in_kernels_survive_a_driver_that_refuses_to_build_them() {
    run(|mock| {
        let (context, mut builder) = (Context::builder().build()?, Program::builder());
        let unbuilt = Reply::Bytes(cl::BUILD_NONE.to_ne_bytes().into());
        mock.reply("clGetProgramBuildInfo", cl::PROGRAM_BUILD_STATUS, unbuilt);
        mock.fail("clBuildProgram", cl::INVALID_OPERATION);
        let program = builder.built_in_kernel("mock.copy").build(&context)?;
        assert_eq!((mock.count("clBuildProgram"), &*program.kernel_names()?), (1, "mock.copy"));
        assert_err(Program::builder().src("").build(&context), &["CL_INVALID_OPERATION"]);
        mock.fail("clBuildProgram", cl::OUT_OF_RESOURCES);
        assert_err(builder.build(&context), &["CL_OUT_OF_RESOURCES"]);
        Ok(())
    });
}

#[test]
fn a_log_that_ignores_line_directives_is_renumbered() {
    Machine::new([Platform::new("NVIDIA CUDA", [Device::gpu("GPU")])]).run(|mock| {
        let context = Context::builder().build()?;
        let log = b"<kernel>:7:2: warning: odd\n#warning odd\n ^\n";
        mock.reply("clGetProgramBuildInfo", cl::PROGRAM_BUILD_LOG, Reply::Bytes(log.into()));
        let mut builder = Program::builder();
        builder.src("one\r\ntwo").src("\n#warning odd");
        let program = builder.build(&context)?;
        assert!(program.build_log(context.devices()[0])?.starts_with("<source 2>:2:2: warning"));

        let error = builder.src("#error").build(&context).unwrap_err();
        let error = error.build_log().unwrap();
        let [message] = &error.messages()[..] else { panic!("{error}") };
        assert_eq!((&*message.file, message.line, &*message.text), ("<source 2>", 2, "odd"));
        assert_eq!(error.log_bytes(), log);
        Ok(())
    });
}

#[test]
fn the_linker_gets_the_options_that_every_part_has() {
    run(|mock| {
        let context = Context::builder().build()?;
        let part = |options| Program::builder().src("").cmplr_opt(options).compile(&context);
        let fast = part("-cl-fast-relaxed-math -w -cl-denorms-are-zero")?;
        Program::link(&context, &[&fast, &part("-w -cl-denorms-are-zero")?], "")?;
        let options = &mock.last("clLinkProgram")["options"];
        assert_eq!(*options, Value::Text("-cl-denorms-are-zero".into()));
        Ok(())
    });
}

#[test]
fn only_a_typedef_or_struct_that_gets_an_argument_costs_a_second_build() {
    run(|mock| {
        let (queue, cache) = (Queue::builder().build()?, tempfile::tempdir()?);
        let bytes = Buffer::from_slice(&queue, &[0u8])?;
        let compiles = |types: [&str; 2], dir: &Path| -> ocl::Result<[usize; 2]> {
            let [a, b] = types.map(|name| format!("(global {name}* x) {{}}"));
            let source = format!("kernel void a{a} kernel void b{b}");
            let (before, mut builder) =
                (mock.count("clCreateProgramWithSource"), Program::builder());
            let program = builder.src(source).cache_dir(dir).build(&queue.context())?;
            let built = mock.count("clCreateProgramWithSource");
            for name in ["a", "b", "a"] {
                Kernel::builder().program(&program).name(name).arg(&bytes).build()?;
            }
            Ok([built - before, mock.count("clCreateProgramWithSource") - built])
        };
        for dir in [Path::new(""), cache.path()] {
            for types in [["float3", "void"], ["bool", "size_t"], ["atomic_uint", "half"]] {
                assert_eq!(compiles(types, dir)?, [1, 0], "{types:?}");
            }
        }
        assert_eq!(compiles(["real", "struct Body"], Path::new(""))?, [1, 1]);
        assert_eq!(compiles(["real", "struct Body"], cache.path())?, [2, 0]);
        assert_eq!(compiles(["real", "struct Body"], cache.path())?, [0, 0]);
        Ok(())
    });
}
