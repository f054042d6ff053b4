//! Findings about focuses. `docs/focus-findings.md` lists them.

mod assets;
mod palettes;
mod planning;
mod references;
mod routes;
mod shape;
mod taste;

pub use palettes::of_palette;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use sandtable_hoi4::unsilenced;
use sandtable_script::Span;
use sandtable_workbench::{Category, Finding, Fix, Severity, sort_findings};
use sandtable_workspace::{File, Snapshot, is_descriptor, is_within};

use crate::forest::{Forest, NodeId, Tree};
use crate::model::FOLDER;
use crate::palette::{self, Palette};

const ASSET_FOLDERS: [&str; 3] = ["interface", "localisation", "gfx"];

/// All that a change to `paths` could add or fix.
pub fn for_change(snapshot: &Snapshot, paths: &[&str]) -> Vec<Finding> {
    let touches = |folders: &[&str]| paths.iter().any(|path| folders.iter().any(|own| is_within(path, own)));
    if !touches(&ASSET_FOLDERS) && !touches(&[FOLDER, palette::FOLDER]) {
        return Vec::new();
    }
    // The descriptor's `replace_path` can hide the game's assets.
    let touches_assets = touches(&ASSET_FOLDERS) || paths.iter().any(|path| is_descriptor(path));
    let forest = Forest::of(snapshot);
    struct Structure(Vec<Finding>);
    let structure = snapshot.memo("", || {
        let mut report = Report::new(snapshot, &forest);
        (0..forest.files.len()).for_each(|file| report.file(file));
        (0..forest.nodes.len()).for_each(|node| report.references(node));
        forest.trees.iter().for_each(|tree| report.shape(tree));
        // Trees that share focuses find the same things about them.
        let mut seen = HashSet::new();
        report.findings.retain(|finding| {
            seen.insert((
                finding.code,
                finding.subject.clone(),
                finding.location.path.clone(),
                finding.location.start.offset,
            ))
        });
        Structure(report.findings)
    });
    let mut findings = structure.0.clone();
    if touches(&[palette::FOLDER]) {
        findings.extend(Palette::all(snapshot).iter().flat_map(|own| of_palette(snapshot, own)));
    }
    // A focus's icon and texts owe nothing to the other focus files.
    let is_concerned = |file: &File| (touches_assets && file.is_own()) || paths.contains(&&*file.path);
    for file in forest.files.iter().filter(|file| is_concerned(&file.source.file)) {
        struct Assets(Vec<Finding>);
        let assets = snapshot.memo(&file.source.file.path, || {
            let mut report = Report::new(snapshot, &forest);
            report.assets(file.nodes.clone());
            Assets(report.findings)
        });
        findings.extend_from_slice(&assets.0);
    }
    findings
}

/// The structure of all trees and palettes, and everything about the trees that the mod has a hand in.
pub fn of_mod(snapshot: &Snapshot, paths: &[&str]) -> Vec<Finding> {
    let forest = Forest::of(snapshot);
    let is_touched = |tree: &&Tree| {
        let mut files = tree.members.iter().map(|&node| forest.nodes[node].file).chain([tree.file]);
        files.any(|file| forest.files[file].source.file.is_own())
    };
    let mut findings = unsilenced(snapshot, for_change(snapshot, paths));
    for tree in forest.trees.iter().filter(is_touched) {
        findings.extend_from_slice(&thorough(snapshot, &forest, tree));
    }
    findings
}

/// Gravest first. No texture is decoded for these.
pub fn of_tree(snapshot: &Snapshot, forest: &Forest, tree: &Tree) -> Arc<Vec<Finding>> {
    snapshot.memo(&format!("findings {}", tree.id), || {
        let mut report = Report::new(snapshot, forest);
        let files: BTreeSet<usize> =
            tree.members.iter().map(|&node| forest.nodes[node].file).chain([tree.file]).collect();
        for file in files {
            report.findings.extend(forest.files[file].source.syntax_findings());
            report.file(file);
        }
        report.findings.extend(unread_files(forest));
        tree.members.iter().for_each(|&node| report.references(node));
        report.shape(tree);
        report.assets(tree.members.iter().copied());
        report.asset_syntax(&tree.members);
        report.planning(tree);
        report.finish()
    })
}

/// Also those that need textures, events and ideas to be read, and matters of taste.
pub fn thorough(snapshot: &Snapshot, forest: &Forest, tree: &Tree) -> Arc<Vec<Finding>> {
    snapshot.memo(&format!("thorough findings {}", tree.id), || {
        let mut report =
            Report { findings: of_tree(snapshot, forest, tree).to_vec(), ..Report::new(snapshot, forest) };
        report.textures(&tree.members);
        report.events_and_ideas(tree);
        report.taste(tree);
        report.finish()
    })
}

pub fn unreadable_textures(snapshot: &Snapshot, forest: &Forest, nodes: &[NodeId]) -> Vec<Finding> {
    let mut report = Report::new(snapshot, forest);
    report.textures(nodes);
    report.findings
}

/// Files of which nothing was read. No tree shows them, so every tree tells of them.
pub fn unread_files(forest: &Forest) -> Vec<Finding> {
    let refused = forest
        .files
        .iter()
        .filter(|file| file.model.script.problems().iter().any(|problem| problem.kind.is_refusal()));
    refused.flat_map(|file| file.source.syntax_findings()).chain(forest.unreadable.iter().cloned()).collect()
}

struct Report<'a> {
    snapshot: &'a Snapshot,
    forest: &'a Forest,
    findings: Vec<Finding>,
}

/// A kind of finding.
#[derive(Clone, Copy)]
struct Rule(&'static str, Severity, Category);

impl<'a> Report<'a> {
    fn new(snapshot: &'a Snapshot, forest: &'a Forest) -> Self {
        Self { snapshot, forest, findings: Vec::new() }
    }

    fn finish(mut self) -> Vec<Finding> {
        sort_findings(&mut self.findings);
        self.findings.sort_by_key(|finding| finding.category == Category::Taste);
        unsilenced(self.snapshot, self.findings)
    }

    /// For the last finding. The edits are about `node`, in a tree that holds it.
    fn offer(&mut self, label: impl Into<String>, node: NodeId, mut edit: serde_json::Value) {
        let Some((tree, slot)) = self.forest.trees_with(node).find_map(|tree| Some((tree, tree.slot(node)?)))
        else {
            return;
        };
        if edit["op"] != "setTree" {
            (edit["id"], edit["treeId"]) = (tree.address(self.forest, slot).into(), tree.id.clone().into());
        }
        let fix = Fix { label: label.into(), edits: vec![edit] };
        self.findings.last_mut().into_iter().for_each(|finding| finding.fix = Some(fix.clone()));
    }

    /// About a focus, and about the names in `others`.
    fn about(&mut self, rule: Rule, node: NodeId, span: Span, others: &[&str], message: String) {
        let id = &*self.forest.focus(node).id;
        let subject = [id].into_iter().chain(others.iter().copied()).map(Into::into).collect();
        self.push(rule, self.forest.file_of(node).source.location(span, Some(id)), subject, message);
    }

    fn in_file(&mut self, rule: Rule, file: usize, span: Span, subject: &str, message: String) {
        self.push(rule, self.forest.files[file].source.location(span, None), vec![subject.into()], message);
    }

    fn push(
        &mut self,
        Rule(code, severity, category): Rule,
        location: sandtable_workbench::Location,
        subject: Vec<String>,
        message: String,
    ) {
        self.findings.push(Finding { code, severity, category, message, location, subject, fix: None });
    }

    /// What the mod lacks may be the game's. Without one, it is only a note, and `remedy` may not apply.
    fn unless_the_game_has_it(&self, rule: Rule, remedy: &str) -> (Rule, String) {
        match self.snapshot.has_game() {
            true => (rule, remedy.into()),
            false => (
                Rule(rule.0, Severity::Info, rule.2),
                "It may come from the game, which is not installed.".into(),
            ),
        }
    }
}
