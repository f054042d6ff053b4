use std::any::{Any, TypeId};
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

/// Values that are computed on first use, by type and key.
#[derive(Default)]
pub(crate) struct Memo(Mutex<HashMap<(TypeId, String), Arc<dyn Any + Send + Sync>>>);

impl Memo {
    /// Nothing is locked while `compute` runs, so it may use the memo and a thread pool. Two threads
    /// may both compute; they get the same value.
    pub fn get<T: Any + Send + Sync>(&self, key: &str, compute: impl FnOnce() -> T) -> Arc<T> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let known = self.0.lock().get(&key).cloned();
        let value = known.unwrap_or_else(|| {
            let value = Arc::new(compute());
            self.0.lock().entry(key).or_insert(value).clone()
        });
        value.downcast().expect("the key holds the type")
    }
}
