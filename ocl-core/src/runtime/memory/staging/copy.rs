//! Copying into memory that only the device will read.

/// Copies without bringing `to` into the cache, where the processor can.
///
/// # Safety
/// `to` has room for the bytes, and doesn't overlap them.
pub(super) unsafe fn past_the_cache(from: &[u8], to: *mut u8) {
    let is_possible =
        cfg!(all(target_arch = "x86_64", target_pointer_width = "64")) && to.addr() % 16 == 0;
    let (vectors, rest) = from.split_at(if is_possible { from.len() & !15 } else { 0 });
    // A loop of intrinsics would be many times slower in a debug build.
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
    if !vectors.is_empty() {
        // SAFETY: the index rises to 0 through whole vectors of both, and `to` is aligned.
        unsafe {
            std::arch::asm!(
                "2:",
                "movdqu {vector}, [{from_end} + {index}]",
                "movntdq [{to_end} + {index}], {vector}",
                "add {index}, 16",
                "jnz 2b",
                "sfence",
                from_end = in(reg) vectors.as_ptr_range().end,
                to_end = in(reg) to.add(vectors.len()),
                index = inout(reg) vectors.len().wrapping_neg() => _,
                vector = out(xmm_reg) _,
                options(nostack),
            );
        }
    }
    // SAFETY: the caller's contract.
    unsafe { to.add(vectors.len()).copy_from_nonoverlapping(rest.as_ptr(), rest.len()) };
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_alignment_and_length_is_copied_exactly() {
        let from = Vec::from_iter(1..100);
        for (start, len) in (0..20).flat_map(|start| (0..70).map(move |len| (start, len))) {
            let (mut to, mut expected) = ([0; 100], [0; 100]);
            // SAFETY: the array has room.
            unsafe { super::past_the_cache(&from[3..][..len], to[start..].as_mut_ptr()) };
            expected[start..][..len].copy_from_slice(&from[3..][..len]);
            assert_eq!(to, expected);
        }
    }
}
