//! Collects the paths that the system reports as changed, until someone asks for them.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::thread::Thread;
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use crate::Scope;

const MAX_PATHS: usize = 20_000;
/// An editor saves in several steps, and git changes many files. Both should count as one change.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// How often to look by ourselves where the system cannot watch.
const UNWATCHED_PERIOD: Duration = Duration::from_secs(2);

pub(crate) struct Watch {
    news: Arc<Mutex<News>>,
    _watcher: Arc<Mutex<Option<RecommendedWatcher>>>,
}

struct News {
    is_watching: bool,
    /// Something may have changed before the watcher stood.
    has_gap: bool,
    overflowed: bool,
    paths: HashSet<PathBuf>,
    latest_event: Instant,
    latest_take: Instant,
    first_event: Instant,
    /// Waits for news.
    sleeper: Option<Thread>,
}

/// Unparks the thread that made it whenever a file in one folder changes.
pub struct Alarm {
    _watcher: RecommendedWatcher,
}

impl Alarm {
    /// Makes the folder if need be.
    pub fn on_change_in(folder: &Path) -> notify::Result<Self> {
        std::fs::create_dir_all(folder)?;
        let sleeper = std::thread::current();
        let mut watcher = notify::recommended_watcher(move |_| sleeper.unpark())?;
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
        Ok(Self { _watcher: watcher })
    }
}

impl Watch {
    /// Returns at once: watching a large tree takes a while to set up.
    pub fn start(roots: Vec<PathBuf>) -> Self {
        let now = Instant::now();
        let news = Arc::new(Mutex::new(News {
            is_watching: false,
            has_gap: true,
            overflowed: false,
            paths: HashSet::new(),
            latest_event: now,
            latest_take: now,
            first_event: now,
            sleeper: None,
        }));
        let slot = Arc::new(Mutex::new(None));
        let watch = Self { news: news.clone(), _watcher: slot.clone() };
        std::thread::spawn(move || match watch_all(roots, news.clone()) {
            Ok(watcher) => {
                *slot.lock() = Some(watcher);
                news.lock().is_watching = true;
            }
            Err(error) => {
                tracing::warn!("files cannot be watched, so they are checked every few seconds: {error}")
            }
        });
        watch
    }

    /// When the news that there is will count as having stopped coming.
    pub fn settles_at(&self) -> Option<Instant> {
        let news = self.news.lock();
        if !news.is_watching {
            return Some(news.latest_take + UNWATCHED_PERIOD);
        }
        let has_news = news.has_gap || news.overflowed || !news.paths.is_empty();
        has_news.then(|| (news.latest_event + QUIET).min(news.first_event + LONGEST_WAIT))
    }

    pub fn unpark_on_news(&self) {
        self.news.lock().sleeper = Some(std::thread::current());
    }

    /// What to look at again.
    pub fn take(&self) -> Vec<Scope> {
        let news = &mut *self.news.lock();
        news.latest_take = Instant::now();
        let paths: Vec<PathBuf> = news.paths.drain().collect();
        let scopes = [
            std::mem::take(&mut news.overflowed).then_some(Scope::Bytes),
            std::mem::replace(&mut news.has_gap, !news.is_watching).then_some(Scope::Metadata),
            (!paths.is_empty()).then_some(Scope::Paths(paths)),
        ];
        scopes.into_iter().flatten().collect()
    }
}

fn watch_all(roots: Vec<PathBuf>, news: Arc<Mutex<News>>) -> notify::Result<RecommendedWatcher> {
    let watched = roots.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let paths: Option<Vec<PathBuf>> = match event {
            Ok(event) if event.kind.is_access() => return,
            Ok(event) if !event.need_rescan() => {
                Some(event.paths.into_iter().filter(|path| !is_hidden(path, &roots)).collect())
            }
            _ => None,
        };
        if paths.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let news = &mut *news.lock();
        news.latest_event = Instant::now();
        if news.paths.is_empty() && !news.overflowed {
            news.first_event = news.latest_event;
            news.sleeper.iter().for_each(Thread::unpark);
        }
        match paths {
            Some(paths) if news.paths.len() < MAX_PATHS => news.paths.extend(paths),
            _ => news.overflowed = true,
        }
    })?;
    watched.iter().try_for_each(|root| watcher.watch(root, RecursiveMode::Recursive))?;
    Ok(watcher)
}

fn is_hidden(path: &Path, roots: &[PathBuf]) -> bool {
    let is_dotted = |part: Component| part.as_os_str().as_encoded_bytes().starts_with(b".");
    roots.iter().any(|root| path.strip_prefix(root).is_ok_and(|inside| inside.components().any(is_dotted)))
}
