//! Reading, writing and copying boxes within buffers.

use ocl::{Buffer, Result};

use crate::queue;

/// One row has no use for a row pitch, and one slice none for a slice pitch.
#[test]
fn a_pitch_that_is_never_stepped_by_may_be_huge() -> Result<()> {
    const MAX: usize = usize::MAX;
    let (queue, at) = (queue(), [0; 3]);
    for (rows, [a, b]) in [
        (1, [MAX, 0]),
        (1, [MAX, MAX]),
        (1, [0, MAX]),
        (2, [8, MAX]),
        (2, [0, 1 << 30]),
        (1, [16, 16]),
    ] {
        let (region, data) = ([2, rows, 1], &[1, 2, 3, 4][..2 * rows]);
        for [a, b, c, d] in [[a, b, 0, 0], [0, 0, a, b], [a, b, a, b]] {
            let [first, second] = [(); 2].map(|()| Buffer::from_slice(&queue, &[0; 4]).unwrap());
            let mut read = vec![0; data.len()];
            first.write(data).rect(at, at, region, a, b, c, d).enq()?;
            first.copy(&second, None, None).rect(at, at, region, a, b, c, d).enq()?;
            second.read(&mut read).rect(at, at, region, a, b, c, d).enq()?;
            assert_eq!(read, data, "{:?}", [a, b, c, d]);
        }
    }
    let buffer = Buffer::from_slice(&queue, &[1, 2, 3, 4])?;
    buffer.copy(&buffer, None, None).rect(at, [2, 0, 0], [2, 1, 1], MAX, 0, MAX, 0).enq()?;
    assert_eq!(buffer.to_vec()?, [1, 2, 1, 2]);
    Ok(())
}

#[test]
fn sub_buffers_of_one_buffer_may_have_different_pitches() -> Result<()> {
    const PART: usize = 1024;
    let (queue, mut rng) = (queue(), fastrand::Rng::with_seed(13));
    let mut host = Vec::from_iter(0..3 * PART as i32);
    let whole = Buffer::from_slice(&queue, &host)?;
    let parts = [PART, 2 * PART].map(|at| whole.create_sub_buffer(None, at, PART).unwrap());
    for _ in 0..40 {
        let region = [(); 3].map(|()| rng.usize(1..4));
        let [(from, a, b), (to, c, d)] = [(); 2].map(|()| {
            let row = region[0] + rng.usize(..2);
            ([(); 3].map(|()| rng.usize(..3)), row, row * (region[1] + rng.usize(..2)))
        });
        let copy = parts[0].copy(&parts[1], None, None);
        copy.rect(from, to, region, 4 * a, 4 * b, 4 * c, 4 * d).enq_async()?.wait()?;
        for (y, z) in (0..region[1]).flat_map(|y| (0..region[2]).map(move |z| (y, z))) {
            let start =
                |at: [usize; 3], row, slice| at[0] + (at[1] + y) * row + (at[2] + z) * slice;
            let source = PART + start(from, a, b);
            host.copy_within(source..source + region[0], 2 * PART + start(to, c, d));
        }
        assert!(whole.to_vec()? == host, "{region:?} from {from:?} to {to:?}, {:?}", [a, b, c, d]);
    }
    Ok(())
}
