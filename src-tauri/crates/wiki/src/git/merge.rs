//! Carries changes that were made on one version over to a later one.

use foldhash::HashMap;
use git2::{FileFavor, MergeFileInput, MergeFileOptions};
use sandtable_markdown::{Files, OURS, Page, THEIRS, is_page, mend_broken_links};

use super::{Change, Entry, File, Snapshot, Wiki};
use crate::Result;
use crate::sources::source_of;

/// What one change comes to on the later version.
pub struct Carried {
    /// `None` if that version has it already.
    pub change: Option<Change>,
    /// Why it does not merge. A page then holds both sides, between markers; any other file, ours.
    pub conflict: Option<&'static str>,
}

pub struct Merged {
    /// One for each of the changes, and then one for each other page whose links had to follow a move.
    pub carried: Vec<Carried>,
}

impl Merged {
    pub fn changes(&self) -> Vec<Change> {
        self.carried.iter().filter_map(|carried| carried.change.clone()).collect()
    }

    /// Paths and causes.
    pub fn conflicts(&self) -> Vec<(&str, &'static str)> {
        self.carried
            .iter()
            .filter_map(|carried| Some((carried.change.as_ref()?.path(), carried.conflict?)))
            .collect()
    }
}

impl Wiki {
    /// `ours` were made on `base`, from which `theirs` descends. Both sides' moves are followed.
    pub fn merge(&self, base: &Snapshot, ours: &[Change], theirs: &Snapshot) -> Result<Merged> {
        self.merge_favouring(FileFavor::Normal, base, ours, theirs)
    }

    /// The same conflicts, with our lines in place of the markers, which would be drawn as Markdown.
    pub fn merge_to_show(&self, base: &Snapshot, ours: &[Change], theirs: &Snapshot) -> Result<Merged> {
        self.merge_favouring(FileFavor::Ours, base, ours, theirs)
    }

    fn merge_favouring(
        &self,
        favour: FileFavor,
        base: &Snapshot,
        ours: &[Change],
        theirs: &Snapshot,
    ) -> Result<Merged> {
        let their_changes = base.changes(theirs);
        let fates: HashMap<&str, &Option<Entry>> = their_changes
            .iter()
            .filter_map(|change| Some((&*change.old.as_ref()?.path, &change.new)))
            .collect();
        let carry = |change: &Change| {
            let their_version = match &change.old {
                Some(old) => fates.get(&*old.path).map_or(Some(old.clone()), |&fate| fate.clone()),
                None => theirs.entry(change.path()),
            };
            let (new, conflict) = self.merge_one(favour, change, their_version.as_ref(), theirs)?;
            let old = their_version.or_else(|| theirs.entry(&new.as_ref()?.path));
            Ok(Carried {
                change: (old != new || conflict.is_some()).then_some(Change { old, new }),
                conflict,
            })
        };
        let mut merged = Merged { carried: ours.iter().map(carry).collect::<Result<_>>()? };
        if !ours.is_empty() && !their_changes.is_empty() {
            self.follow_moves(&mut merged, theirs, ours.iter().chain(&their_changes))?;
        }
        Ok(merged)
    }

    /// One side may have linked to a name that the other has given up.
    fn follow_moves<'a>(
        &self,
        merged: &mut Merged,
        theirs: &Snapshot,
        changes: impl Iterator<Item = &'a Change>,
    ) -> Result<()> {
        let mut moves: Vec<(String, String)> =
            changes.filter_map(|change| Some((change.moved_from()?.into(), change.path().into()))).collect();
        if moves.is_empty() {
            return Ok(());
        }
        let after = theirs.with(&merged.changes());
        moves.retain(|(old, new)| after.entry(old).is_none() && after.entry(new).is_some());
        let undo = |(old, new): &(String, String)| Change {
            old: after.entry(new),
            new: after.entry(new).map(|entry| Entry { path: old.as_str().into(), ..entry }),
        };
        let before = after.with(&moves.iter().map(undo).collect::<Vec<_>>());
        let places: HashMap<String, usize> = merged
            .carried
            .iter()
            .enumerate()
            .filter_map(|(index, carried)| Some((carried.change.as_ref()?.path().into(), index)))
            .collect();
        for (path, text, _) in mend_broken_links(before.whole_site(), after.site(), &moves) {
            if after.page(&path).is_some_and(|page| page.undecodable.is_some()) {
                continue;
            }
            let file = self.new_file(text.into())?.replacing(after.file(&path));
            let new = Some(Entry { path: path.as_str().into(), file });
            match places.get(&path).and_then(|&index| merged.carried[index].change.as_mut()) {
                Some(change) => change.new = new,
                None => {
                    let change = Some(Change { old: theirs.entry(&path), new });
                    merged.carried.push(Carried { change, conflict: None });
                }
            }
        }
        Ok(())
    }

    fn merge_one(
        &self,
        favour: FileFavor,
        change: &Change,
        their: Option<&Entry>,
        theirs: &Snapshot,
    ) -> Result<(Option<Entry>, Option<&'static str>)> {
        let (base, our) = (change.old.as_ref(), change.new.as_ref());
        // A source's id comes from its bytes, so two of one id differ only in when they were read.
        let is_same_source = base.is_none() && their.is_some() && source_of(change.path()).is_some();
        if our == their || is_same_source {
            return Ok((their.cloned(), None));
        }
        let is_moved = |side: &Entry| base.is_some_and(|base| base.path != side.path);
        // Something else may have taken the place to which ours moves, or in which it was deleted.
        let occupant = our.and_then(|our| theirs.entry(&our.path)).filter(|occupant| Some(occupant) != their);
        let (path, sides, conflict) = match (our, their, &occupant) {
            (Some(our), None, Some(occupant)) => {
                (&our.path, [None, Some(our), Some(occupant)], Some("both made a file of this name"))
            }
            (Some(our), Some(their), Some(_)) if is_moved(our) => (
                &their.path,
                [base, Some(our), Some(their)],
                Some("its new name is taken, so it keeps the old one"),
            ),
            _ if their == base => return Ok((our.cloned(), None)),
            (Some(our), Some(their), _) => {
                let is_torn = is_moved(our) && is_moved(their) && our.path != their.path;
                let path = if is_moved(their) { &their.path } else { &our.path };
                (
                    path,
                    [base, Some(our), Some(their)],
                    is_torn.then_some("both renamed it, and it keeps stable's name"),
                )
            }
            (Some(our), None, None) => {
                (&our.path, [base, Some(our), None], Some("it was deleted on stable, and changed here"))
            }
            (None, Some(their), _) => {
                (&their.path, [base, None, Some(their)], Some("it was changed on stable, and deleted here"))
            }
            (None, None, _) => return Ok((None, None)),
        };
        let (file, is_clean) =
            self.merge_files(favour, path, sides.map(|side| side.map(|entry| &entry.file)))?;
        let overlap = match base {
            _ if !is_page(path) => "both wrote this file, which cannot be merged, so the session's stands",
            Some(_) => "both changed the same lines",
            None => "both made a file of this name",
        };
        Ok((file.map(|file| Entry { path: path.clone(), file }), conflict.or((!is_clean).then_some(overlap))))
    }

    /// The base, ours and theirs.
    fn merge_files(
        &self,
        favour: FileFavor,
        path: &str,
        sides: [Option<&File>; 3],
    ) -> Result<(Option<File>, bool)> {
        let kept = match sides {
            [base, Some(our), Some(their)] if base == Some(our) || our == their => {
                return Ok((Some(their.clone()), true));
            }
            [base, Some(our), their @ Some(_)] if base == their => return Ok((Some(our.clone()), true)),
            [_, our, their] => our.or(their),
        };
        let mut texts: [Vec<u8>; 3] = Default::default();
        for (text, side) in texts.iter_mut().zip(sides) {
            *text = side.map(File::bytes).transpose()?.unwrap_or_default().to_vec();
        }
        if !is_page(path) || texts.iter().any(|text| text.contains(&0)) {
            return Ok((kept.cloned(), false));
        }
        if let [Some(base), Some(our), Some(their)] = sides {
            agree_on_the_date(&mut texts, [base.page()?, our.page()?, their.page()?]);
        }
        let inputs = texts.each_ref().map(|text| {
            let mut input = MergeFileInput::new();
            input.content(text);
            input
        });
        let merge = |favour| {
            let mut options = MergeFileOptions::new();
            options.our_label(OURS).their_label(THEIRS).favor(favour);
            git2::merge_file(&inputs[0], &inputs[1], &inputs[2], Some(&mut options))
        };
        let merged = merge(FileFavor::Normal)?;
        let is_clean = merged.is_automergeable();
        let is_whole = sides[1].is_some() && sides[2].is_some();
        if !is_whole && is_clean {
            return Ok((kept.cloned(), false));
        }
        let merged = if is_clean || favour == FileFavor::Normal { merged } else { merge(favour)? };
        Ok((Some(self.new_file(merged.content().to_vec())?.replacing(kept)), is_clean))
    }
}

/// Any two edits of one page on different days would clash on `updated`. The later date is the true one.
fn agree_on_the_date(texts: &mut [Vec<u8>; 3], pages: [&Page; 3]) {
    let line = |page: &Page| {
        page.frontmatter.as_ref().filter(|_| page.undecodable.is_none())?.line_of(&page.text, "updated")
    };
    let [Some(base), Some(our), Some(their)] = pages.map(line) else { return };
    let dates = pages.map(|page| page.field("updated"));
    let takes_ours = dates[2] == dates[0] || (dates[1] != dates[0] && dates[1] > dates[2]);
    let agreed = if takes_ours { texts[1][our.clone()].to_vec() } else { texts[2][their.clone()].to_vec() };
    for (text, span) in texts.iter_mut().zip([base, our, their]) {
        text.splice(span, agreed.iter().copied());
    }
}
