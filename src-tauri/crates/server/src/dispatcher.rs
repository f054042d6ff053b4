//! The way from every door to the workbench, whose calls block.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sandtable_workbench::wire::{Event, PixelsRequest, Request};
use sandtable_workbench::{Failure, Workbench};
use serde_json::Value;
use tokio::sync::RwLock;

/// A write that is still running after this long is left to the journal's recovery.
const CLOSING_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Dispatcher {
    workbench: Arc<Workbench>,
    closing: Arc<AtomicBool>,
    /// Each call holds it for reading, so that closing can wait for them all.
    running: Arc<RwLock<()>>,
}

impl Dispatcher {
    pub fn new(workbench: Arc<Workbench>) -> Self {
        Self { workbench, closing: Arc::default(), running: Arc::default() }
    }

    pub async fn request(&self, request: Request) -> Result<Value, Failure> {
        self.run(move |workbench| workbench.request(request)).await
    }

    pub async fn pixels(&self, request: PixelsRequest) -> Result<Vec<u8>, Failure> {
        self.run(move |workbench| workbench.pixels(request)).await
    }

    /// `listener` must not block. It is dropped once it returns false.
    pub fn subscribe(&self, listener: impl Fn(&Event) -> bool + Send + Sync + 'static) {
        self.workbench.subscribe(Box::new(listener));
    }

    /// Cancels the running calls, waits for them to end, and shuts the workbench down.
    pub async fn close(&self) {
        self.closing.store(true, Ordering::SeqCst);
        let _ = tokio::time::timeout(CLOSING_PATIENCE, self.running.write()).await;
        self.workbench.shut_down();
    }

    pub(crate) fn is_closing(&self) -> bool {
        self.closing.load(Ordering::SeqCst)
    }

    /// For what neither blocks nor fails.
    pub(crate) fn workbench(&self) -> &Arc<Workbench> {
        &self.workbench
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Arc<Workbench>) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let running = self.running.clone().read_owned().await;
        if self.is_closing() {
            return Err(Failure::new("SHUTTING_DOWN", "Sandtable is closing. Start it again, then retry."));
        }
        let workbench = self.workbench.clone();
        on_own_thread(move || {
            let _running = running;
            work(&workbench)
        })
        .await
    }
}

/// A panic ends only this piece of work.
async fn on_own_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| {
        let message =
            format!("This call met a bug in Sandtable ({error}). Other calls still work; please report it.");
        Err(Failure::new("INTERNAL_ERROR", message))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_costs_only_its_own_call() {
        let failure = on_own_thread::<()>(|| panic!("index 7 is out of range")).await.unwrap_err();
        assert_eq!(failure.code, "INTERNAL_ERROR");
        assert!(failure.message.contains("index 7 is out of range"), "{failure}");
        assert_eq!(on_own_thread(|| Ok(7)).await, Ok(7));
    }
}
