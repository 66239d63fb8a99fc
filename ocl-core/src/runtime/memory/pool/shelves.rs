//! A pool's spare blocks, by size class. Nothing here calls the driver, so it can sit under a lock.

use std::collections::{BTreeMap, VecDeque};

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
    size_bytes.next_multiple_of(1 << (size_bytes.ilog2() - 3))
}

struct Shelf<B> {
    /// Those most likely to be free come first.
    blocks: VecDeque<B>,
    last_used: u64,
}

pub(super) struct Shelves<B> {
    by_size: BTreeMap<usize, Shelf<B>>,
    clock: u64,
    pub stats: PoolStats,
}

impl<B> Shelves<B> {
    pub fn new(cap_bytes: usize) -> Shelves<B> {
        let stats = PoolStats { cap_bytes, ..PoolStats::default() };
        Shelves { by_size: BTreeMap::new(), clock: 0, stats }
    }

    pub fn count(&self, size_bytes: usize) -> usize {
        self.by_size.get(&size_bytes).map_or(0, |shelf| shelf.blocks.len())
    }

    pub fn take(&mut self, size_bytes: usize) -> Option<B> {
        let block = self.by_size.get_mut(&size_bytes)?.blocks.pop_front()?;
        self.stats.held_bytes -= size_bytes;
        Some(block)
    }

    /// Adds a block, and returns those that no longer fit.
    #[must_use]
    pub fn put(&mut self, size_bytes: usize, block: B, is_free: bool) -> Vec<B> {
        let Some(room) = self.stats.cap_bytes.checked_sub(size_bytes) else { return vec![block] };
        let evicted = self.shrink_to(room);
        let empty = || Shelf { blocks: VecDeque::new(), last_used: 0 };
        let shelf = self.by_size.entry(size_bytes).or_insert_with(empty);
        if is_free {
            shelf.blocks.push_front(block)
        } else {
            shelf.blocks.push_back(block)
        }
        self.clock += 1;
        shelf.last_used = self.clock;
        self.stats.held_bytes += size_bytes;
        evicted
    }

    /// Takes blocks out, from the class that was unused longest, until at most `limit_bytes` remain.
    #[must_use]
    pub fn shrink_to(&mut self, limit_bytes: usize) -> Vec<B> {
        let mut evicted = Vec::new();
        while self.stats.held_bytes > limit_bytes {
            let stocked = self.by_size.iter_mut().filter(|(_, shelf)| !shelf.blocks.is_empty());
            let Some((size_bytes, shelf)) = stocked.min_by_key(|(_, shelf)| shelf.last_used) else {
                break;
            };
            evicted.extend(shelf.blocks.pop_back());
            self.stats.held_bytes -= size_bytes;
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
    }

    #[test]
    fn the_class_that_was_unused_longest_goes_first() {
        let mut shelves = Shelves::new(1000);
        assert!(shelves.put(300, 'a', true).is_empty() && shelves.put(400, 'b', true).is_empty());
        assert!(shelves.put(300, 'c', true).is_empty());
        assert_eq!(shelves.put(256, 'd', true), ['b']);
        assert_eq!(shelves.put(1001, 'e', true), ['e']);
        assert_eq!(shelves.stats.held_bytes, 856);
    }
}
