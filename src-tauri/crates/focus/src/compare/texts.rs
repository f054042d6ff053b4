//! Changes to the titles and descriptions of focuses.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use sandtable_hoi4::Source;
use sandtable_hoi4::texts::{Texts, language_of};
use sandtable_script::BOM;
use sandtable_script::localisation::Localisation;
use sandtable_workbench::text::{self, Highlight, Passage};
use sandtable_workbench::wire::{ChangeKind, DiffLine};
use sandtable_workbench::words;
use sandtable_workspace::{Difference, Snapshot, is_within};

use super::Comparer;
use crate::edit::keys;
use crate::forest::NodeId;

impl Comparer<'_> {
    /// Gives the localisation files in which nothing else differs.
    pub(super) fn texts(&mut self, differences: &[Difference]) -> Vec<String> {
        let (old, new) = (self.old.forest.clone(), self.new.forest.clone());
        // By title key: the focus after, or `None` for a key that belonged to one before only.
        let mut owners: HashMap<&str, Option<NodeId>> =
            (0..old.nodes.len()).map(|node| (&*old.focus(node).text_key, None)).collect();
        owners.extend((0..new.nodes.len()).map(|node| (&*new.focus(node).text_key, Some(node))));

        let (mut explained, mut touched) = (Vec::new(), BTreeSet::new());
        for Difference { path, .. } in
            differences.iter().filter(|difference| is_within(&difference.path, "localisation"))
        {
            let Some(language) = language_of(path) else { continue };
            let (changed, has_other_changes) =
                changed_keys(read(self.old.snapshot, path), read(self.new.snapshot, path));
            let owner = |key: &String| {
                owners.get(key.as_str()).or_else(|| owners.get(key.strip_suffix("_desc")?)).copied()
            };
            touched.extend(changed.iter().filter_map(owner).flatten().map(|node| (node, language)));
            if !has_other_changes && !changed.is_empty() && changed.iter().all(|key| owner(key).is_some()) {
                explained.push(path.clone());
            }
        }
        for (node, language) in touched {
            self.partners[node].into_iter().for_each(|before| self.text_change(before, node, language));
        }
        // An edit of a text that another file overrides changes no focus.
        explained.retain(|_| !self.changes.is_empty());
        explained
    }

    fn text_change(&mut self, before: NodeId, node: NodeId, language: &'static str) {
        let (old_texts, new_texts) =
            (Texts::new(self.old.snapshot, language), Texts::new(self.new.snapshot, language));
        let (was, is) = (self.old.forest.focus(before), self.new.forest.focus(node));
        let titles = [old_texts.raw(&was.text_key), new_texts.raw(&is.text_key)];
        let descriptions = [old_texts.raw(&was.description_key()), new_texts.raw(&is.description_key())];
        let (has_new_title, has_new_description) =
            (titles[0] != titles[1], descriptions[0] != descriptions[1]);
        let quoted = |title: &Option<String>| {
            title.as_ref().map_or("none".into(), |title| format!("“{}”", words::shorten(title, 80)))
        };
        let mut detail = match (has_new_title, has_new_description) {
            (false, false) => return,
            (false, true) => "Description changed".into(),
            (true, also) => format!(
                "Title: {} → {}{}",
                quoted(&titles[0]),
                quoted(&titles[1]),
                if also { ", and the description" } else { "" }
            ),
        };
        if language != self.new.texts.language() {
            detail += &format!(" ({language})");
        }
        let mut change =
            self.keyed_change(|id| keys::text(id, language), ChangeKind::Changed, "Texts", node, detail);
        let key = if has_new_title { is.text_key.to_string() } else { is.description_key() };
        if let Some((source, text)) = new_texts.find(&key).or_else(|| old_texts.find(&key)) {
            (change.path, change.line) = (source.file.path.to_string(), source.line(text.key.start));
        }
        if has_new_description {
            change.lines = prose_diff(descriptions.map(Option::unwrap_or_default), change.line);
        }
        self.changes.push(change);
    }
}

fn read(snapshot: &Snapshot, path: &str) -> Arc<Localisation> {
    let source = snapshot.find(path).and_then(|file| Source::read(snapshot, file).ok());
    source.map_or_else(|| Arc::new(Localisation::parse(Vec::new())), |source| source.localisation())
}

/// The keys whose lines differ, and whether any other line does, apart from a header or blanks.
fn changed_keys(old: Arc<Localisation>, new: Arc<Localisation>) -> (BTreeSet<String>, bool) {
    let mut surplus: HashMap<&[u8], i32> = HashMap::default();

    for (file, sign) in [(&old, -1), (&new, 1)] {
        file.source()
            .strip_prefix(BOM)
            .unwrap_or(file.source())
            .split(|byte| matches!(byte, b'\r' | b'\n'))
            .for_each(|line| *surplus.entry(line.trim_ascii()).or_default() += sign);
    }
    let (mut keys, mut has_other_changes) = (BTreeSet::new(), false);
    for (line, _) in surplus.into_iter().filter(|(line, count)| *count != 0 && !line.is_empty()) {
        let alone = Localisation::parse(line);
        match alone.texts() {
            [text] => _ = keys.insert(alone.key(*text).into_owned()),
            _ => has_other_changes |= alone.language().is_none() || !old.source().is_empty(),
        }
    }
    (keys, has_other_changes)
}

fn prose_diff([old, new]: [String; 2], line: u32) -> Vec<DiffLine> {
    let plain = Highlight::default();
    let [old, new] = [&old, &new].map(|text| Passage::whole(text.as_bytes(), &plain));
    let on_its_line = |shown: DiffLine| DiffLine {
        old: shown.old.and(Some(line)),
        new: shown.new.and(Some(line)),
        ..shown
    };
    text::diff(&old, &new, 0, usize::MAX).into_iter().flatten().flatten().map(on_its_line).collect()
}
