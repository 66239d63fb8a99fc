use ocl::Buffer;

ocl::kernels! {
    struct Good {
        fn scale(data: &Buffer<f32>, factor: f32);
    }
}

pub fn misuse(good: &mut Good, floats: &Buffer<f32>, ints: &Buffer<i32>) -> ocl::Result<()> {
    good.scale(floats)?; //~ takes 2 arguments but 1 argument was supplied
    good.scale(floats, 2_i32)?; //~ expected `f32`, found `i32`
    good.scale(ints, 2.0)?; //~ expected `&Buffer<f32>`, found `&Buffer<i32>`
    Ok(())
}

pub fn launch(good: &mut Good, floats: &Buffer<f32>) -> ocl::Result<()> {
    good.scale(floats, 2.0)?.enq() //~ is unsafe
}

ocl::kernels! {
    struct NotAnArgument {
        fn greet(name: &str); //~ `&str` can't be a kernel's argument
    }
}

ocl::kernels! {
    struct Returns {
        fn sum(data: &Buffer<f32>) -> f32; //~ a kernel returns nothing
    }
}

ocl::kernels! {
    struct Twice {
        fn idle();
        fn idle(); //~ declared twice
    }
}

ocl::kernels! {
    struct Reserved {
        fn global(); //~ `global` is reserved in OpenCL C
    }
}

ocl::kernels! {
    struct Constructor {
        fn new(); //~ `new` is the constructor
    }
}
