//! A map whose keys are addresses or numbers.

use std::collections::BTreeMap;

/// It keeps its values beside a `BTreeMap`, not in it. The compiler generates a `BTreeMap`'s code again
/// for each type of value, and that would be about a sixth of all this crate's code.
pub(crate) struct Map<V> {
    /// Where each key is in `entries`.
    places: BTreeMap<usize, usize>,
    entries: Vec<(usize, V)>,
}

impl<V> Default for Map<V> {
    fn default() -> Map<V> {
        Map::new()
    }
}

impl<V> Map<V> {
    pub const fn new() -> Map<V> {
        Map { places: BTreeMap::new(), entries: Vec::new() }
    }

    /// The keys and their values, in no order.
    pub fn entries(&self) -> &[(usize, V)] {
        &self.entries
    }

    pub fn get(&self, key: usize) -> Option<&V> {
        Some(&self.entries[*self.places.get(&key)?].1)
    }

    pub fn get_mut(&mut self, key: usize) -> Option<&mut V> {
        Some(&mut self.entries[*self.places.get(&key)?].1)
    }

    pub fn get_or_insert_with(&mut self, key: usize, value: impl FnOnce() -> V) -> &mut V {
        let end = self.entries.len();
        let place = self.places.get(&key).copied().unwrap_or(end);
        if place == end {
            self.entries.push((key, value()));
            self.places.insert(key, end);
        }
        &mut self.entries[place].1
    }

    pub fn remove(&mut self, key: usize) -> Option<V> {
        let place = self.places.remove(&key)?;
        let (_, value) = self.entries.swap_remove(place);
        if let Some(&(moved, _)) = self.entries.get(place) {
            self.places.insert(moved, place);
        }
        // A burst of entries doesn't keep its memory.
        if self.entries.capacity() > 4 * self.entries.len().max(64) {
            self.entries.shrink_to(self.entries.capacity() / 2);
        }
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_btree_map() {
        let (mut rng, mut ours, mut theirs) =
            (fastrand::Rng::with_seed(1), Map::new(), BTreeMap::new());
        for step in 0..20_000 {
            let key = rng.usize(..1000);
            // It grows, and then it empties.
            if step < 10_000 && rng.u8(..4) > 0 {
                assert_eq!(
                    ours.get_or_insert_with(key, || step),
                    theirs.entry(key).or_insert(step)
                );
            } else {
                assert_eq!(ours.remove(key), theirs.remove(&key));
            }
            let key = rng.usize(..1000);
            assert_eq!(ours.get_mut(key), theirs.get_mut(&key));
            assert_eq!((ours.get(key), ours.entries().len()), (theirs.get(&key), theirs.len()));
        }
        assert!(ours.entries.capacity() <= 256);
    }
}
