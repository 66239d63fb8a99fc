//! A pool's spare blocks, in a list for each size class and queue. Nothing here calls the driver, so it can
//! sit under a lock.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use crate::handle::Users;

/// How many busy blocks are asked about before a new one is made.
const MAX_TRIES: usize = 8;
/// A pool keeps this many times the most that it has lent at once. Sizes that only grow would otherwise
/// leave a block of every class.
const SPARE_PER_PEAK: usize = 2;
/// So little isn't worth freeing.
const MIN_SPARE_BYTES: usize = 32 << 20;

/// What a pool has done, and what it has now. Bytes are those of whole size classes. See [an example](super::Pool).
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

/// It is never empty.
struct FreeList<B> {
    size_bytes: usize,
    /// Whose commands used the blocks when they came back.
    users: Users,
    /// The oldest, which is the most likely to be free, comes first.
    blocks: VecDeque<B>,
    /// The `clock` when a block was last added.
    last_used: u64,
}

pub(super) struct FreeLists<B> {
    /// By size, and then by users.
    lists: Vec<FreeList<B>>,
    clock: u64,
    peak_bytes: usize,
    pub stats: PoolStats,
}

impl<B> FreeLists<B> {
    pub fn new(cap_bytes: usize) -> FreeLists<B> {
        let stats = PoolStats { cap_bytes, ..PoolStats::default() };
        FreeLists { lists: Vec::new(), clock: 0, peak_bytes: 0, stats }
    }

    /// Counts a block as lent.
    pub fn lend(&mut self, size_bytes: usize) {
        self.stats.lent_bytes += size_bytes;
        self.peak_bytes = self.peak_bytes.max(self.stats.lent_bytes);
    }

    /// Where this list is, or belongs.
    fn position(&self, size_bytes: usize, users: Users) -> usize {
        self.lists.partition_point(|list| (list.size_bytes, list.users) < (size_bytes, users))
    }

    fn among(&self, sizes: &RangeInclusive<usize>) -> Range<usize> {
        let end = self.lists.partition_point(|list| list.size_bytes <= *sizes.end());
        self.position(*sizes.start(), Users::None)..end
    }

    fn pop(&mut self, at: usize) -> Option<B> {
        let list = &mut self.lists[at];
        self.stats.held_bytes -= list.size_bytes;
        let block = list.blocks.pop_front();
        if list.blocks.is_empty() {
            self.lists.remove(at);
        }
        block
    }

    /// Takes the smallest block among these sizes that has no users, or only `own`.
    pub fn take(&mut self, sizes: &RangeInclusive<usize>, own: Option<Users>) -> Option<B> {
        let suits = |users| users == Users::None || Some(users) == own;
        let at = self.among(sizes).find(|&at| suits(self.lists[at].users))?;
        self.pop(at)
    }

    /// Takes the oldest block of each of a few lists among these sizes.
    pub fn take_oldest(&mut self, sizes: &RangeInclusive<usize>) -> Vec<(Users, B)> {
        let mut oldest = Vec::new();
        for at in self.among(sizes).take(MAX_TRIES).rev() {
            let users = self.lists[at].users;
            oldest.extend(self.pop(at).map(|block| (users, block)));
        }
        oldest.reverse();
        oldest
    }

    /// Returns a block of [`take_oldest`](Self::take_oldest) to its place.
    pub fn put_back(&mut self, size_bytes: usize, users: Users, block: B) {
        self.list_for(size_bytes, users).push_front(block);
    }

    /// The size of the largest block that is smaller than `size_bytes`.
    pub fn largest_below(&self, size_bytes: usize) -> Option<usize> {
        self.lists[..self.position(size_bytes, Users::None)].last().map(|list| list.size_bytes)
    }

    /// Adds a block, and returns those that no longer fit.
    #[must_use]
    pub fn put(&mut self, size_bytes: usize, users: Users, block: B) -> Vec<B> {
        let wanted = self.peak_bytes.saturating_mul(SPARE_PER_PEAK).max(MIN_SPARE_BYTES);
        let limit = wanted.min(self.stats.cap_bytes);
        let Some(room) = limit.checked_sub(size_bytes) else { return vec![block] };
        let evicted = self.shrink_to(room);
        self.list_for(size_bytes, users).push_back(block);
        evicted
    }

    /// The list to which the caller adds a block.
    fn list_for(&mut self, size_bytes: usize, users: Users) -> &mut VecDeque<B> {
        let at = self.position(size_bytes, users);
        if self
            .lists
            .get(at)
            .is_none_or(|list| (list.size_bytes, list.users) != (size_bytes, users))
        {
            let blocks = VecDeque::new();
            self.lists.insert(at, FreeList { size_bytes, users, blocks, last_used: 0 });
        }
        self.clock += 1;
        self.stats.held_bytes += size_bytes;
        self.lists[at].last_used = self.clock;
        &mut self.lists[at].blocks
    }

    /// Takes blocks out, from the list that was unused longest, until at most `limit_bytes` remain.
    #[must_use]
    pub fn shrink_to(&mut self, limit_bytes: usize) -> Vec<B> {
        let mut evicted = Vec::new();
        while self.stats.held_bytes > limit_bytes {
            let stalest = (0..self.lists.len()).min_by_key(|&at| self.lists[at].last_used);
            let Some(at) = stalest else { break };
            evicted.extend(self.pop(at));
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
        assert!(
            lists.put(300, Users::None, 'a').is_empty()
                && lists.put(400, Users::None, 'b').is_empty()
        );
        assert!(lists.put(300, Users::None, 'c').is_empty());
        assert_eq!(lists.put(256, Users::None, 'd'), ['b']);
        assert_eq!(lists.put(1001, Users::None, 'e'), ['e']);
        assert_eq!(lists.stats.held_bytes, 856);
    }

    #[test]
    fn growing_sizes_leave_a_small_multiple_of_the_peak() {
        let mut lists = FreeLists::new(usize::MAX);
        for size_bytes in (1..=200).map(|rows| size_class(rows << 20)) {
            lists.lend(size_bytes);
            lists.stats.lent_bytes = 0;
            drop(lists.put(size_bytes, Users::None, ()));
            assert!(lists.stats.held_bytes <= (2 * size_bytes).max(MIN_SPARE_BYTES));
        }
    }
}
