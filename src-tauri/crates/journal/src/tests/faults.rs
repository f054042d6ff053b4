//! Lets a test see, fail or get between the file operations of its own thread.

use std::{
    cell::{Cell, RefCell},
    io,
    path::Path,
    rc::Rc,
};

type Observer = Box<dyn FnMut(&str, &Path) -> io::Result<()>>;

thread_local!(static OBSERVER: RefCell<Option<Observer>> = const { RefCell::new(None) });

pub fn step(action: &str, path: &Path) -> io::Result<()> {
    OBSERVER.with_borrow_mut(|observer| observer.as_mut().map_or(Ok(()), |observe| observe(action, path)))
}

pub fn observing<T>(
    observer: impl FnMut(&str, &Path) -> io::Result<()> + 'static,
    run: impl FnOnce() -> T,
) -> T {
    OBSERVER.set(Some(Box::new(observer)));
    let outcome = run();
    OBSERVER.set(None);
    outcome
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// This one operation fails, whatever its kind.
    Once(usize),
    /// Nothing happens from this change to the disk on, as if the process had died there.
    Crash(usize),
}

/// `None` if `run` ended before the fault's turn came.
pub fn suffering<T>(fault: Fault, run: impl FnOnce() -> T) -> Option<T> {
    let struck = Rc::new(Cell::new(false));
    let (strike, mut count) = (struck.clone(), 0);
    let observer = move |action: &str, _: &Path| {
        let fails = match fault {
            Fault::Once(turn) => count == turn,
            Fault::Crash(turn) => strike.get() || count == turn && changes_disk(action),
        };
        count += usize::from(matches!(fault, Fault::Once(_)) || changes_disk(action));
        strike.set(strike.get() || fails);
        if fails { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    };
    let outcome = observing(observer, run);
    struck.get().then_some(outcome)
}

/// Dies just before `file` is replaced.
pub fn dying_at<T>(file: &'static str, run: impl FnOnce() -> T) -> T {
    let mut dead = false;
    let observer = move |action: &str, path: &Path| {
        dead |= action == "replace" && path.ends_with(file);
        if dead { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
    };
    observing(observer, run)
}

fn changes_disk(action: &str) -> bool {
    !matches!(action, "read" | "inspect" | "list" | "flush" | "open")
}
