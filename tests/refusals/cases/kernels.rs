use ocl::Buffer;

ocl::kernels! {
    struct Good {
        fn scale(data: &Buffer<f32>, factor: f32);
    }
}

pub fn misuse(good: &mut Good, floats: &Buffer<f32>, ints: &Buffer<i32>) -> ocl::Result<()> {
    good.scale(floats)?;
    good.scale(floats, 2_i32)?;
    good.scale(ints, 2.0)?;
    Ok(())
}

pub fn launch(good: &mut Good, floats: &Buffer<f32>) -> ocl::Result<()> {
    good.scale(floats, 2.0)?.enq()
}

ocl::kernels! {
    struct NotAnArgument {
        fn greet(name: &str);
    }
}

ocl::kernels! {
    struct Returns {
        fn sum(data: &Buffer<f32>) -> f32;
    }
}

ocl::kernels! {
    struct Twice {
        fn idle();
        fn idle();
    }
}

fn main() {}
