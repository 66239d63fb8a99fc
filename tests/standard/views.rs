//! One buffer's memory as elements of another type.

use ocl::memory::Pool;
use ocl::prm::Float4;
use ocl::{Buffer, OclPrm, Result};

use crate::common::assert_err;
use crate::queue;

#[test]
fn a_view_has_the_same_bytes_or_is_an_error() -> Result<()> {
    fn check<U: OclPrm + bytemuck::Pod>(buffer: &Buffer<u8>, bytes: &[u8]) -> Result<()> {
        let view = buffer.view_as::<U>();
        if bytes.len() % size_of::<U>() != 0 {
            assert_err(
                view,
                &[
                    "view_as",
                    &format!("{} bytes", bytes.len()),
                    &format!("have {}", size_of::<U>()),
                ],
            );
            return Ok(());
        }
        assert_eq!(bytemuck::cast_slice::<U, u8>(&view?.to_vec()?), bytes);
        Ok(())
    }
    let (queue, mut rng) = (queue(), fastrand::Rng::with_seed(17));
    // A pooled buffer's memory is longer than the buffer.
    let pool = Pool::new(&queue)?;
    for len in 1..=48 {
        let bytes: Vec<_> = (0..len).map(|_| rng.u8(..)).collect();
        let pooled = pool.buffer(len)?;
        pooled.write(&bytes).enq()?;
        for buffer in [Buffer::from_slice(&queue, &bytes)?, pooled] {
            check::<u16>(&buffer, &bytes)?;
            check::<[u8; 3]>(&buffer, &bytes)?;
            check::<Float4>(&buffer, &bytes)?;
        }
    }
    Ok(())
}

#[test]
fn a_view_shares_the_memory_and_keeps_it_alive() -> Result<()> {
    let floats = Buffer::from_slice(&queue(), &[1.0f32, 2.0])?;
    let bits = floats.view_as::<u32>()?;
    bits.write(&[3.0f32.to_bits()]).enq()?;
    assert_eq!(floats.to_vec()?, [3.0, 2.0]);
    assert_err(floats.view_as::<[u8; 0]>(), &["have 0 bytes"]);
    drop(floats);
    assert_eq!(bits.to_vec()?, [3.0f32, 2.0].map(f32::to_bits));
    Ok(())
}

#[test]
fn a_view_of_a_sub_buffer_is_of_that_part() -> Result<()> {
    let queue = queue();
    let step = queue.device().mem_base_addr_align()? as usize / 8;
    let whole = Buffer::from_slice(&queue, &vec![0u8; 2 * step])?;
    let view = whole.create_sub_buffer(None, step, 4)?.view_as::<u16>()?;
    view.cmd().fill(0x0101, None).enq()?;
    assert_eq!((view.len(), view.offset()), (2, Some(step / 2)));
    assert_eq!(whole.to_vec()?[step - 1..][..6], [0, 1, 1, 1, 1, 0]);
    Ok(())
}

#[test]
fn a_host_slice_must_be_aligned_for_the_view() -> Result<()> {
    let (queue, storage) = (queue(), [Float4::one(); 2]);
    let floats: &[f32] = bytemuck::cast_slice(&storage);
    // SAFETY: the slice outlives the buffer, on which no command runs.
    let over =
        |slice| unsafe { Buffer::builder().queue(queue.clone()).use_host_slice(slice) }.build();
    assert_eq!(over(&floats[4..])?.view_as::<Float4>()?.len(), 1);
    assert_err(over(&floats[1..5])?.view_as::<Float4>(), &["not aligned to 16 bytes"]);
    Ok(())
}
