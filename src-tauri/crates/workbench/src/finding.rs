//! What checks report. A finding is known by its code and subject, never by its line.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub code: &'static str,
    pub severity: Severity,
    pub category: Category,
    /// The cause, and then the remedy.
    pub message: String,
    pub location: Location,
    /// The names that it is about, such as a focus and the prerequisite that it lacks.
    #[serde(skip)]
    pub subject: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub fix: Option<Fix>,
}

/// A remedy that is certain.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Fix {
    pub label: String,
    /// For the area's rewrite tool, or for an edit by hand.
    pub edits: Vec<serde_json::Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Syntax,
    Reference,
    Layout,
    Rendering,
    /// Of a map: the game loads it, wrongly or with an error in its log.
    Map,
    /// Of a map: the game crashes or hangs.
    Crash,
    /// The game runs it well, and a player may like it less.
    Taste,
    /// The game itself wrote it in its error log.
    Log,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Location {
    /// With its root, such as `mod:common/national_focus/a.txt`.
    pub path: String,
    pub start: Position,
    pub end: Position,
    /// The id of the thing there.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub symbol: Option<String>,
    /// On a map: the very spot, in pixels from the top left.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub pixel: Option<[u32; 2]>,
}

/// Lines and columns count from 1, and the offset in bytes from 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Position {
    pub line: u32,
    pub column: u32,
    pub offset: u32,
}

/// The findings that a change adds and fixes, gravest first.
#[derive(Debug, Clone, Default)]
pub struct FindingsDelta {
    pub added: Vec<Finding>,
    pub fixed: Vec<Finding>,
}

impl FindingsDelta {
    /// `renames` holds old and new names in the order of renaming, so that an old finding about a
    /// renamed thing stays old.
    pub fn between(before: &[Finding], after: &[Finding], renames: &[(String, String)]) -> Self {
        fn identity<'a>(finding: &'a Finding, renames: &'a [(String, String)]) -> (&'a str, Vec<&'a String>) {
            let renamed =
                |name| renames.iter().fold(name, |name, (old, new)| if name == old { new } else { name });
            let mut subject: Vec<&String> = finding.subject.iter().map(renamed).collect();
            subject.sort();
            (finding.code, subject)
        }
        // Where only one of two things with one name was renamed, the other's findings keep the old name.
        let [mut added, mut fixed] = [after, before].map(Vec::from_iter);
        for renames in [renames].into_iter().chain((!renames.is_empty()).then_some(&[][..])) {
            let mut unmatched: HashMap<_, Vec<&Finding>> = HashMap::with_capacity(fixed.len());
            for finding in fixed {
                unmatched.entry(identity(finding, renames)).or_default().push(finding);
            }
            added.retain(|finding| unmatched.get_mut(&identity(finding, &[])).and_then(Vec::pop).is_none());
            fixed = unmatched.into_values().flatten().collect();
        }
        let [mut added, mut fixed] = [added, fixed].map(|own| Vec::from_iter(own.into_iter().cloned()));
        sort_findings(&mut added);
        sort_findings(&mut fixed);
        Self { added, fixed }
    }

    pub fn added_errors(&self) -> impl Iterator<Item = &Finding> {
        self.added.iter().filter(|finding| finding.severity == Severity::Error)
    }
}

/// Gravest first, then by place.
pub fn sort_findings(findings: &mut [Finding]) {
    fn key(finding: &Finding) -> (Severity, bool, &str, u32, &str, &str) {
        let location = &finding.location;
        (
            finding.severity,
            finding.category != Category::Crash,
            &location.path,
            location.start.offset,
            finding.code,
            &finding.message,
        )
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
}
