use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use hashlink::LruCache;

/// Names some content, as the keys of a scene's bitmaps and drawings do.
pub fn key_of(content: impl Hash) -> u64 {
    FixedState::default().hash_one(content)
}

/// Keeps the most recently used values within a budget of bytes.
pub struct Cache<V> {
    entries: LruCache<u64, V>,
    heap_bytes: fn(&V) -> usize,
    used_bytes: usize,
    budget_bytes: usize,
}

impl<V> Cache<V> {
    /// What an entry costs besides its value's own allocations.
    const ENTRY_BYTES: usize = size_of::<V>() + 64;

    pub fn new(budget_bytes: usize, heap_bytes: fn(&V) -> usize) -> Self {
        Self { entries: LruCache::new_unbounded(), heap_bytes, used_bytes: 0, budget_bytes }
    }

    /// A value larger than the whole budget stays only until the next is made.
    pub fn get_or_make(&mut self, key: u64, make: impl FnOnce() -> V) -> &V {
        if !self.entries.contains_key(&key) {
            let value = make();
            self.used_bytes += Self::ENTRY_BYTES + (self.heap_bytes)(&value);
            while self.used_bytes > self.budget_bytes
                && let Some((_, oldest)) = self.entries.remove_lru()
            {
                self.used_bytes -= Self::ENTRY_BYTES + (self.heap_bytes)(&oldest);
            }
            self.entries.insert(key, value);
        }
        self.entries.get(&key).expect("it was found or inserted above")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asks a cache with room for three values for each key, and gives those that had to be made.
    fn made(keys: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let mut cache = Cache::new(3500, |_| 1000);
        let mut made = vec![];
        for key in keys {
            cache.get_or_make(key, || made.push(key));
            assert!(cache.entries.len() <= 3);
        }
        made
    }

    #[test]
    fn the_least_recently_used_goes_first() {
        assert_eq!(made([1, 2, 3, 1, 4, 1, 3, 2]), [1, 2, 3, 4, 2]);
    }

    #[test]
    fn empty_values_are_bounded_too() {
        let mut cache = Cache::new(6400, |_| 0);
        (0..10_000).for_each(|key| *cache.get_or_make(key, || ()));
        assert_eq!(cache.entries.len(), 100);
    }
}
