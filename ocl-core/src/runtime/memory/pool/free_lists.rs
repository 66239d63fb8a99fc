//! A pool's spare blocks, in a list for each size class. Nothing here calls the driver, so it can
//! sit under a lock.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

/// What a pool has done, and what it has now. Bytes are those of whole size classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStats {
    /// How many buffers got recycled memory.
    pub hits: u64,
    /// How many got new memory from the driver.
    pub misses: u64,
    /// The memory of the buffers that are alive.
    pub lent_bytes: usize,
    /// The memory that is kept for later buffers. Commands may still be using some of it.
    pub held_bytes: usize,
    /// The most that is kept.
    pub cap_bytes: usize,
}

/// Rounds a size up to one of eight steps between two powers of two, so by less than an eighth.
pub(super) fn size_class(size_bytes: usize) -> usize {
    const SMALLEST: usize = 256;
    let size_bytes = size_bytes.max(SMALLEST);
    size_bytes.checked_next_multiple_of(1 << (size_bytes.ilog2() - 3)).unwrap_or(usize::MAX)
}

struct FreeList<B> {
    size_bytes: usize,
    /// Those most likely to be free come first.
    blocks: VecDeque<B>,
    /// The `clock` when a block was last added.
    last_used: u64,
}

pub(super) struct FreeLists<B> {
    /// From the smallest size to the largest.
    lists: Vec<FreeList<B>>,
    clock: u64,
    pub stats: PoolStats,
}

impl<B> FreeLists<B> {
    pub fn new(cap_bytes: usize) -> FreeLists<B> {
        let stats = PoolStats { cap_bytes, ..PoolStats::default() };
        FreeLists { lists: Vec::new(), clock: 0, stats }
    }

    /// Where the list of this size is, or belongs.
    fn position(&self, size_bytes: usize) -> usize {
        self.lists.partition_point(|list| list.size_bytes < size_bytes)
    }

    /// Takes the smallest block among these sizes that `suits`.
    pub fn take(&mut self, sizes: &RangeInclusive<usize>, suits: &dyn Fn(&B) -> bool) -> Option<B> {
        let first = self.position(*sizes.start());
        for list in &mut self.lists[first..] {
            if list.size_bytes > *sizes.end() {
                break;
            }
            if let Some(at) = list.blocks.iter().position(suits) {
                self.stats.held_bytes -= list.size_bytes;
                return list.blocks.remove(at);
            }
        }
        None
    }

    /// The size of the largest block that is smaller than `size_bytes`.
    pub fn largest_below(&self, size_bytes: usize) -> Option<usize> {
        let smaller = &self.lists[..self.position(size_bytes)];
        smaller.iter().rfind(|list| !list.blocks.is_empty()).map(|list| list.size_bytes)
    }

    /// Adds a block, and returns those that no longer fit.
    #[must_use]
    pub fn put(&mut self, size_bytes: usize, block: B, is_free: bool) -> Vec<B> {
        let Some(room) = self.stats.cap_bytes.checked_sub(size_bytes) else { return vec![block] };
        let (evicted, at) = (self.shrink_to(room), self.position(size_bytes));
        if self.lists.get(at).is_none_or(|list| list.size_bytes != size_bytes) {
            self.lists.insert(at, FreeList { size_bytes, blocks: VecDeque::new(), last_used: 0 });
        }
        let list = &mut self.lists[at];
        if is_free {
            list.blocks.push_front(block)
        } else {
            list.blocks.push_back(block)
        }
        self.clock += 1;
        list.last_used = self.clock;
        self.stats.held_bytes += size_bytes;
        evicted
    }

    /// Takes blocks out, from the class that was unused longest, until at most `limit_bytes` remain.
    #[must_use]
    pub fn shrink_to(&mut self, limit_bytes: usize) -> Vec<B> {
        let mut evicted = Vec::new();
        while self.stats.held_bytes > limit_bytes {
            let stocked = self.lists.iter_mut().filter(|list| !list.blocks.is_empty());
            let Some(list) = stocked.min_by_key(|list| list.last_used) else { break };
            evicted.extend(list.blocks.pop_back());
            self.stats.held_bytes -= list.size_bytes;
        }
        evicted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_fits_its_sizes_and_wastes_less_than_an_eighth() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..10_000 {
            let size = (rng.usize(..=isize::MAX as usize) >> rng.u32(..usize::BITS)).max(256);
            let class = size_class(size);
            assert!(size <= class && class - size < size / 8, "{size} got {class}");
            assert_eq!(size_class(class), class);
        }
        assert_eq!([1, 257, 16 << 20].map(size_class), [256, 288, 16 << 20]);
        assert_eq!(size_class(usize::MAX - 1), usize::MAX);
    }

    #[test]
    fn the_class_that_was_unused_longest_goes_first() {
        let mut lists = FreeLists::new(1000);
        assert!(lists.put(300, 'a', true).is_empty() && lists.put(400, 'b', true).is_empty());
        assert!(lists.put(300, 'c', true).is_empty());
        assert_eq!(lists.put(256, 'd', true), ['b']);
        assert_eq!(lists.put(1001, 'e', true), ['e']);
        assert_eq!(lists.stats.held_bytes, 856);
    }
}
