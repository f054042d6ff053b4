//! All findings of a mod, and whether they fail it.

use std::collections::HashSet;

use sandtable_workspace::{Snapshot, git};
use serde_json::{Value, json};

use super::Reading;
use crate::{Category, Failure, Finding, FindingsDelta, Severity, sort_findings, words};

#[derive(Default)]
pub struct CheckRequest {
    /// A git reference. Only what has been added since is reported.
    pub since: Option<String>,
    pub shows_notes: bool,
    pub shows_taste: bool,
    /// The mildest severity that fails the mod.
    pub fail_on: Option<Severity>,
    /// Codes that are shown and fail it, whatever their severity.
    pub denied: Vec<String>,
}

pub struct Report {
    /// Gravest first.
    pub findings: Vec<Finding>,
    pub passed: bool,
    pub(super) disk: Snapshot,
    pub(super) path_in_repository: String,
    pub(super) notices: Vec<String>,
    /// The reference, and how many findings have been fixed since.
    pub(super) since: Option<(String, usize)>,
    quiet_notes: usize,
    quiet_taste: usize,
}

impl Reading<'_> {
    pub fn check(&self, request: &CheckRequest) -> Result<Report, Failure> {
        let before = request.since.as_deref().map(|reference| self.at_commit(reference)).transpose()?;
        let now = self.findings_of_mod(&self.disk);
        let FindingsDelta { added, fixed } = match before {
            Some(before) => FindingsDelta::between(&self.findings_of_mod(&before), &now, &[]),
            None => FindingsDelta { added: now, fixed: Vec::new() },
        };
        let (mut findings, quiet): (Vec<_>, Vec<_>) = added.into_iter().partition(|own| request.shows(own));
        sort_findings(&mut findings);
        let quiet_taste = quiet.iter().filter(|finding| finding.category == Category::Taste).count();
        let fixed = fixed.iter().filter(|finding| request.shows(finding)).count();
        let no_game =
            "No game was found, so what may be the game's is only a note. Name its folder with --game.";
        Ok(Report {
            passed: !findings.iter().any(|finding| request.fails_on(finding)),
            findings,
            disk: self.disk.clone(),
            path_in_repository: git::path_in_repository(&self.root),
            notices: self
                .notices
                .iter()
                .cloned()
                .chain((!self.disk.has_game()).then(|| no_game.into()))
                .collect(),
            since: request.since.clone().map(|reference| (reference, fixed)),
            quiet_notes: quiet.len() - quiet_taste,
            quiet_taste,
        })
    }

    /// Those in the files of the game and of parent mods count only if the mod causes them.
    fn findings_of_mod(&self, snapshot: &Snapshot) -> Vec<Finding> {
        let files = snapshot.own_files();
        let paths: Vec<&str> = files.iter().map(|file| &*file.path).collect();
        let (mut own, lower): (Vec<_>, Vec<_>) = self
            .audit(snapshot, &paths)
            .into_iter()
            .partition(|finding| finding.location.path.starts_with("mod:"));
        if let Some(beneath) = snapshot.without_the_mod().filter(|_| !lower.is_empty()) {
            // As if the mod changed those files too, so that every area looks at them.
            let faulty: HashSet<&str> =
                lower.iter().filter_map(|finding| Some(finding.location.path.split_once(':')?.1)).collect();
            let theirs = self.audit(&beneath, &paths.into_iter().chain(faulty).collect::<Vec<_>>());
            own.extend(FindingsDelta::between(&theirs, &lower, &[]).added);
        }
        own
    }

    /// Each once, though several trees or windows may share what it is about.
    fn audit(&self, snapshot: &Snapshot, paths: &[&str]) -> Vec<Finding> {
        let mut seen = HashSet::new();
        let all = self.workbench.areas().flat_map(|area| area.audit(snapshot, paths));
        all.filter(|Finding { code, message, location, .. }| {
            seen.insert((
                *code,
                location.path.clone(),
                location.start.offset,
                location.pixel,
                message.clone(),
            ))
        })
        .collect()
    }
}

impl CheckRequest {
    fn shows(&self, finding: &Finding) -> bool {
        self.denies(finding)
            || match (finding.category, finding.severity) {
                (Category::Taste, _) => self.shows_taste,
                (_, Severity::Info) => self.shows_notes || self.fail_on == Some(Severity::Info),
                _ => true,
            }
    }

    fn fails_on(&self, finding: &Finding) -> bool {
        self.denies(finding) || self.fail_on.is_some_and(|mildest| finding.severity <= mildest)
    }

    fn denies(&self, finding: &Finding) -> bool {
        self.denied.iter().any(|code| code.eq_ignore_ascii_case(finding.code))
    }
}

impl Report {
    pub fn json(&self) -> Value {
        let [errors, warnings, notes] = self.counts();
        json!({
            "version": 1,
            "passed": self.passed,
            "counts": { "errors": errors, "warnings": warnings, "notes": notes },
            "notShown": { "notes": self.quiet_notes, "taste": self.quiet_taste },
            "since": self.since.as_ref().map(|(reference, fixed)| json!({ "ref": reference, "fixed": fixed })),
            "notices": self.notices,
            "findings": self.findings,
        })
    }

    /// Such as "Failed: 2 errors and 1 warning."
    pub(super) fn verdict(&self) -> String {
        let [errors, warnings, notes] = self.counts();
        let (errors, warnings) = (words::count(errors, "error"), words::count(warnings, "warning"));
        let mut text = format!("{}: {errors}, {warnings}", if self.passed { "Passed" } else { "Failed" });
        if notes > 0 {
            text += &format!(", {}", words::count(notes, "note"));
        }
        if let Some((reference, fixed)) = &self.since {
            text += &format!(" new since {reference}, and {fixed} fixed");
        }
        let quiet =
            [(self.quiet_notes, "note", "(--notes)"), (self.quiet_taste, "matter", "of taste (--taste)")];
        let quiet: Vec<String> = quiet
            .into_iter()
            .filter(|&(count, ..)| count > 0)
            .map(|(count, noun, rest)| format!("{} {rest}", words::count(count, noun)))
            .collect();
        if quiet.is_empty() {
            format!("{text}.")
        } else {
            format!("{text}. Not shown: {}.", quiet.join(", "))
        }
    }

    fn counts(&self) -> [usize; 3] {
        [Severity::Error, Severity::Warning, Severity::Info]
            .map(|severity| self.findings.iter().filter(|finding| finding.severity == severity).count())
    }
}
