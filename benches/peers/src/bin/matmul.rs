//! Times `Array::matmul` beside CLBlast (`libclblast1` on Debian), on the default device.
//! ../../arrays.py times cuBLAS.
//!
//! Usage: matmul [SIDE...]

use std::ffi::{c_int, c_void};
use std::{env, ptr};

use ocl::array::Array;
use ocl::{Queue, algo};

type Handle = *mut c_void;
#[rustfmt::skip]
type Sgemm = unsafe extern "C" fn(
    c_int, c_int, c_int, usize, usize, usize,
    f32, Handle, usize, usize, Handle, usize, usize,
    f32, Handle, usize, usize, *mut Handle, *mut Handle,
) -> c_int;

const ROW_MAJOR: c_int = 101;
const AS_IT_IS: c_int = 111;

fn main() -> peers::Result<()> {
    let queue = Queue::builder().device(peers::device()?).build()?;
    // SAFETY: loading it runs no code that matters, and that is the function's type.
    let library = unsafe { libloading::Library::new("libclblast.so.1") }?;
    let sgemm = unsafe { library.get::<Sgemm>(b"CLBlastSgemm") }?;
    let sides = Result::<Vec<usize>, _>::from_iter(env::args().skip(1).map(|side| side.parse()))?;
    for n in if sides.is_empty() { vec![256, 1024, 4095, 4096] } else { sides } {
        let random = |seed| Array::<f32>::normal(&queue, [n, n], seed);
        let (a, b, c) = (random(1)?, random(2)?, random(3)?);
        let [x, y, z] = [a.buffer()?, b.buffer()?, c.buffer()?].map(|buffer| buffer.as_ptr());
        let mut ours = || a.matmul(&b).and_then(|_result| queue.finish()).unwrap();
        let mut transposed = || a.matmul(b.t()).and_then(|_result| queue.finish()).unwrap();
        let mut clblast = || {
            let (mut raw, no_event) = (queue.as_ptr(), ptr::null_mut());
            // SAFETY: each buffer is a live matrix of n x n.
            let status = unsafe {
                sgemm(
                    ROW_MAJOR, AS_IT_IS, AS_IT_IS, n, n, n, 1.0, x, 0, n, y, 0, n, 0.0, z, 0, n,
                    &mut raw, no_event,
                )
            };
            assert_eq!(status, 0);
            queue.finish().unwrap();
        };
        let contenders: &mut [peers::Contender] = &mut [
            ("matmul", &mut ours),
            ("by a transpose", &mut transposed),
            ("CLBlast", &mut clblast),
        ];
        peers::report(&format!("{n} squared, ms"), 1e3, 11, contenders);
        assert!(algo::max((&c - a.matmul(&b)?).abs())? < 1e-5 * n as f32, "the results differ");
    }
    Ok(())
}
