//! Nothing changes a kernel's inputs while it runs.

use ocl::algo::Job;
use ocl::{Buffer, Event, Queue, Result};

use crate::{queue, upload};

#[ocl::function]
fn double(x: u32) -> u32 {
    2 * x
}

#[ocl::kernel]
fn twice(#[each] x: u32, #[each] out: &mut u32) {
    *out = double(x);
}

#[test]
fn even_an_unordered_write_waits_for_a_users_function() -> Result<()> {
    need!(!crate::common::platform_is("oclgrind"), "a concurrent driver");
    let [own, other] =
        [(); 2].map(|()| Queue::builder().context(&queue().context()).build().unwrap());
    type Call = fn(&Buffer<u32>, &Buffer<u32>) -> Result<()>;
    let calls: [Call; 2] = [|x, out| twice::launch(x, out), |x, out| double::map(x).eval_into(out)];
    for call in calls {
        let (x, out, gate) = (upload(&[1; 4]), upload(&[0; 4]), Event::user(&own)?);
        Job::on(&own).ewait(&gate).run(|| call(&x, &out))?;
        let fill = x.cmd().fill(5, None).queue(&other).unordered().enq_async()?;
        std::thread::sleep(std::time::Duration::from_millis(50));
        gate.set_complete()?;
        fill.wait()?;
        assert_eq!((out.to_vec()?, x.to_vec()?), (vec![2; 4], vec![5; 4]));
    }
    Ok(())
}
