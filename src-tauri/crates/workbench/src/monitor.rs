//! Tells the page what other programs did: agents in other processes, editors, git.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use sandtable_journal::{Hash, State};
use sandtable_review::{ActivityKind, NewActivity, Presence, SavedFile, now};
use sandtable_workspace::{Alarm, Content, Difference, Snapshot, is_text, split_path};

use crate::changes::hash_of;
use crate::place::Place;
use crate::session::Session;
use crate::wire::{Event, Policy};
use crate::{Failure, Workbench, words};

/// For what rings no bell: an agent's reads, a project's own files, and the work of older builds.
const PERIOD: Duration = Duration::from_millis(125);
/// After telling the page something, so that a busy agent does not flood it.
const REST: Duration = Duration::from_millis(25);
const PRESENCE_PERIOD: Duration = Duration::from_secs(2);
/// How far apart two processes may notice one change.
const SLACK_MS: i64 = 3000;
const LATEST_OUTSIDE: &str = "latestOutsideEdit";

type Texts = BTreeMap<Arc<str>, Arc<Content>>;

/// Runs until the workspace is closed.
pub(crate) fn start(workbench: Weak<Workbench>, place: &Place) {
    let signals: Vec<(i64, serde_json::Value)> = place.store.signals(0).unwrap_or_default();
    let disk = place.session().map(|session| session.files.snapshot());
    let files = disk.as_ref().map_or_else(|| place.stamp(), |disk| disk.id().to_string());
    let place = place.clone();
    std::thread::spawn(move || {
        let mut monitor = Monitor {
            looked_at: now(),
            files,
            texts: disk.map(|disk| own_texts(&disk, &Texts::new())).unwrap_or_default(),
            stamp: None,
            signal: signals.last().map_or(0, |(number, _)| *number),
            attendance: Default::default(),
            counted_at: Instant::now(),
        };
        let _alarm = Alarm::on_change_in(&place.store.bell_folder())
            .inspect_err(|error| tracing::warn!("other processes' work will show a little later: {error}"));
        let is_open =
            |workbench: &Arc<Workbench>| workbench.places().iter().any(|open| std::ptr::eq(&**open, &*place));
        while let Some(workbench) = workbench.upgrade().filter(is_open) {
            let was_quiet =
                monitor.look(&workbench, &place).inspect_err(|failure| tracing::warn!("{failure}"));
            drop(workbench);
            if was_quiet != Ok(true) {
                std::thread::sleep(REST);
            }
            match place.session() {
                Some(session) => session.files.park_until_news(PERIOD),
                None => std::thread::park_timeout(PERIOD),
            }
        }
    });
}

struct Monitor {
    /// The stamp of the workspace's files.
    files: String,
    /// A mod's text files, without which an outside edit would have no before.
    texts: Texts,
    looked_at: i64,
    stamp: Option<(i64, u64)>,
    signal: i64,
    attendance: (Vec<Presence>, Option<Policy>, Vec<String>),
    counted_at: Instant,
}

impl Monitor {
    /// True if nothing had changed.
    fn look(&mut self, workbench: &Workbench, place: &Place) -> Result<bool, Failure> {
        let workspace = || place.id.clone();
        let (started_at, files) = (now(), place.stamp());
        let has_new_files = std::mem::replace(&mut self.files, files) != self.files;
        if has_new_files {
            workbench.emit(&Event::Files { workspace: workspace() });
            if let Some(session) = place.session() {
                self.record_outside_edits(session, &session.files.settled_snapshot())?;
            }
            workbench.open_proposals(place, &place.lock()?)?;
        }
        self.looked_at = started_at;

        let stamp = Some(place.store.stamp()?);
        let has_news = std::mem::replace(&mut self.stamp, stamp) != stamp;
        if has_news {
            workbench.emit(&Event::Review { workspace: workspace() });
            for (number, signal) in place.store.signals::<serde_json::Value>(self.signal)? {
                self.signal = number;
                let mut event = serde_json::from_value(signal)?;
                if let Event::Show { workspace: theirs, .. } | Event::Raise { workspace: theirs } = &mut event
                {
                    *theirs = workspace();
                }
                workbench.emit(&event);
            }
        }
        if has_news || self.counted_at.elapsed() > PRESENCE_PERIOD {
            self.counted_at = Instant::now();
            place.session().map(|session| session.await_whole_files()).transpose()?;
            let notices = place.session().map(|session| session.files.notices()).unwrap_or_default();
            let attendance = (place.present_agents()?, place.ceiling()?, notices);
            if std::mem::replace(&mut self.attendance, attendance) != self.attendance {
                workbench.emit(&Event::App);
            }
        }
        Ok(!has_new_files && !has_news)
    }

    fn record_outside_edits(&mut self, session: &Session, disk: &Snapshot) -> Result<(), Failure> {
        let texts = own_texts(disk, &self.texts);
        let old = std::mem::replace(&mut self.texts, texts);
        let paths: BTreeSet<&Arc<str>> = old.keys().chain(self.texts.keys()).collect();
        let difference = |path: &Arc<str>| Difference {
            path: path.to_string(),
            before: old.get(path).cloned(),
            after: self.texts.get(path).cloned(),
        };
        let mut edits: Vec<Difference> =
            paths.into_iter().filter(|&path| old.get(path) != self.texts.get(path)).map(difference).collect();
        if edits.is_empty() {
            return Ok(());
        }

        let _no_write_is_under_way = session.lock()?;
        let ours = self.written_lately(session)?;
        edits.retain(|edit| {
            !ours.contains(&(edit.path.clone(), edit.after.as_ref().map(|after| after.sha256())))
        });
        let hash = hash_of(&edits);
        let latest: Option<(String, i64)> = session.store.setting(LATEST_OUTSIDE)?;
        if edits.is_empty()
            || latest.is_some_and(|(known, at)| known == hash && at > self.looked_at - SLACK_MS)
        {
            return Ok(());
        }
        session.store.set(LATEST_OUTSIDE, Some(&(hash, now())))?;
        let names = words::some_of(edits.iter().map(|edit| split_path(&edit.path).1));
        let bytes = |content: Option<Arc<Content>>| content.map(|content| content.bytes().to_vec());
        let saved = |edit: Difference| SavedFile {
            path: edit.path,
            before: bytes(edit.before),
            after: bytes(edit.after),
        };
        session.record(NewActivity {
            kind: ActivityKind::Outside,
            author: None,
            text: format!("{names} changed outside Sandtable"),
            proposal: None,
            entry: None,
            files: edits.into_iter().map(saved).collect(),
        });
        Ok(())
    }

    /// The versions of files that any process's journal put in place since the last look.
    fn written_lately(&self, session: &Session) -> Result<HashSet<(String, Option<Hash>)>, Failure> {
        let mut versions = HashSet::new();
        for manifest in session.journal.list()?.manifests {
            if manifest.state == State::Planned || (manifest.updated_at as i64) < self.looked_at - SLACK_MS {
                continue;
            }
            // An applied entry's before can only have come back from outside.
            let may_be_before = manifest.state != State::Applied || manifest.failure.is_some();
            for file in manifest.files {
                versions
                    .extend(may_be_before.then(|| (file.path.clone(), file.before.map(|blob| blob.sha256))));
                versions.insert((file.path, file.after.map(|blob| blob.sha256)));
            }
        }
        Ok(versions)
    }
}

/// A file that is locked for the moment keeps the version that is `known`.
fn own_texts(disk: &Snapshot, known: &Texts) -> Texts {
    let files = disk.own_files().into_iter().filter(|file| is_text(&file.path));
    files
        .filter_map(|file| {
            Some((file.path.clone(), disk.read(&file).ok().or_else(|| known.get(&file.path).cloned())?))
        })
        .collect()
}
