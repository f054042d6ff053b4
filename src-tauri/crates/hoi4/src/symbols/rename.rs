//! Follows a symbol through script and localisation. What may mean something else is left, and listed.

use memchr::memmem;
use sandtable_script::localisation::Text;
use sandtable_script::{Edit, Span, Style, apply};
use sandtable_workbench::{Failure, words};
use sandtable_workspace::{Content, Error, File, Overlay, Snapshot};

use super::{Kind, Mention, Occurrences, occurrences, script_files, unlisted_script_folders};
use crate::texts::{self, TextWriter, Texts, language_of};
use crate::{Source, copied_note};

pub struct Renaming<'a> {
    pub kind: Kind,
    pub from: &'a str,
    pub to: &'a str,
    /// Added to the name, these give its text keys, such as "" and "_desc".
    pub text_suffixes: &'a [&'a str],
    /// Where two things share the name: the file and the part of it in which the name means this one.
    pub only_in: Option<(&'a str, Span)>,
}

#[derive(Default)]
pub struct Renamed {
    pub files: Overlay,
    pub notes: Vec<String>,
}

impl Renaming<'_> {
    pub fn apply(&self, snapshot: &Snapshot) -> Result<Renamed, Failure> {
        let mut renamed = Renamed { notes: self.unread(snapshot)?, ..Renamed::default() };
        let mut logs = Vec::new();
        let mut is_still_named = false;
        for Occurrences { source, certain, uncertain } in occurrences(snapshot, self.kind, self.from) {
            let is_meant = |mention: &Mention| {
                self.only_in.is_none_or(|(path, part)| {
                    *source.file.path == *path && part.range().contains(&(mention.span.start as usize))
                })
            };
            let (meant, others): (Vec<Mention>, Vec<Mention>) = certain.into_iter().partition(is_meant);
            let of_others =
                others.iter().filter_map(|mention| Some((mention.span, mention.role?.to_owned())));
            let (logged, doubtful): (Vec<_>, Vec<_>) =
                uncertain.into_iter().partition(|(_, key)| key.eq_ignore_ascii_case("log"));
            is_still_named |= !doubtful.is_empty() || !others.is_empty();
            let place = |span: Span| format!("{}:{}", source.file.rooted(), source.line(span.start));
            logs.extend(logged.iter().map(|(span, _)| place(*span)));
            let left: Vec<_> = doubtful.into_iter().chain(of_others).collect();
            if let [(span, key), rest @ ..] = &left[..] {
                let more =
                    match words::some_of(rest.iter().map(|(span, _)| source.line(span.start).to_string())) {
                        lines if lines.is_empty() => lines,
                        lines => format!(" Also on line {lines}."),
                    };
                renamed.notes.push(format!(
                    "Left as it is: {} has {} as `{key}`, which may mean something else.{more}",
                    place(*span),
                    self.from
                ));
            }
            renamed
                .write(&source, meant.iter().map(|mention| Edit::replace(mention.span, self.to)).collect())?;
        }
        for suffix in self.text_suffixes {
            let current = snapshot.with(renamed.files.clone());
            let (old, new) = (format!("{}{suffix}", self.from), format!("{}{suffix}", self.to));
            let is_named =
                if suffix.is_empty() { false } else { !occurrences(&current, self.kind, &old).is_empty() };
            rename_text(&current, &old, &new, is_still_named || is_named, &mut renamed)?;
        }
        if !logs.is_empty() {
            renamed.notes.push(format!("Log messages still say {}: {}.", self.from, words::some_of(logs)));
        }
        Ok(renamed)
    }

    /// Notes on the files that it cannot look into. One of the mod's own would leave it half done.
    fn unread(&self, snapshot: &Snapshot) -> Result<Vec<String>, Failure> {
        let refusal = |error: &Error| {
            Failure::new(
                error.code,
                format!("{} was not renamed, since a file may still name it. {}", self.from, error.message),
            )
        };
        if let Some(error) =
            [unlisted_script_folders(snapshot), snapshot.unlisted("localisation")].concat().first()
        {
            return Err(refusal(error));
        }
        let (scripts, texts) = (script_files(snapshot), texts::all_files(snapshot));
        let own_texts = texts.iter().filter(|file| file.is_own() && language_of(&file.path).is_some());
        let note = |file: &File| match snapshot.read(file).err()? {
            error if file.is_own() && error.code == "SOURCE_UNREADABLE" => Some(Err(refusal(&error))),
            error => Some(Ok(format!("{} It may still name {}.", error.message, self.from))),
        };
        scripts.iter().chain(own_texts).filter_map(note).collect()
    }
}

/// Moves a key in every language, or copies it where something else still shows it.
fn rename_text(
    snapshot: &Snapshot,
    old: &str,
    new: &str,
    keeps_old: bool,
    renamed: &mut Renamed,
) -> Result<(), Failure> {
    let own_files: Vec<_> = texts::all_files(snapshot).iter().filter(|file| file.is_own()).cloned().collect();
    let main = texts::main_language(snapshot);
    let with_name = Source::map_all(snapshot, own_files, |source| {
        memmem::find(source.bytes(), old.as_bytes()).map(|_| source)
    });
    let mut has_main_text = false;
    for source in with_name.into_iter().flatten() {
        let Some(language) = language_of(&source.file.path) else { continue };
        let (file, style) = (source.localisation(), Style::of(source.bytes()));
        let defined: Vec<Text> = file.texts().iter().copied().filter(|text| file.key(*text) == old).collect();
        has_main_text |= language == main && !defined.is_empty();
        let mut edits = Vec::new();
        let is_taken = Texts::new(snapshot, language).find(new).is_some();
        if !defined.is_empty() && is_taken {
            renamed
                .notes
                .push(format!("The {language} text {new} exists already, so it is used, and {old} is left."));
        } else if keeps_old {
            edits.extend(defined.iter().map(|&text| file.insert(Some(text), new, &file.value(text), &style)));
        } else {
            edits.extend(defined.iter().map(|text| Edit::replace(text.key, new)));
        }
        if !keeps_old && !is_taken {
            let starts = memmem::find_iter(source.bytes(), format!("${old}").as_bytes())
                .map(|dollar| dollar + 1)
                .collect::<Vec<_>>();
            let whole = starts
                .into_iter()
                .filter(|start| matches!(source.bytes().get(start + old.len()), Some(b'$' | b'|')));
            edits.extend(whole.map(|start| Edit::replace(Span::new(start, start + old.len()), new)));
        }
        renamed.write(&source, edits)?;
    }
    if keeps_old && has_main_text {
        renamed
            .notes
            .push(format!("The text {old} is copied to {new} and kept, since something else may show it."));
    }
    let texts = Texts::new(snapshot, main);
    if let Some(inherited) = texts.raw(old).filter(|_| !has_main_text && texts.find(new).is_none()) {
        let current = snapshot.with(renamed.files.clone());
        let mut writer = TextWriter::new(&current);
        writer.set(main, new, &inherited, std::iter::empty(), "renamed")?;
        renamed.files.extend(writer.finish()?);
        renamed
            .notes
            .push(format!("The text {old} comes from a lower layer. It is copied to {new} in {main} only."));
    }
    Ok(())
}

impl Renamed {
    fn write(&mut self, source: &Source, edits: Vec<Edit>) -> Result<(), Failure> {
        if edits.is_empty() {
            return Ok(());
        }
        let unsafe_rewrite = |overlap| {
            Failure::new(
                "SOURCE_UNSAFE_REWRITE",
                format!("In {}, {overlap}. Rename it there by hand.", source.file.path),
            )
        };
        let bytes = apply(source.bytes(), edits).map_err(unsafe_rewrite)?;
        self.notes.extend(copied_note(&source.file));
        self.files.insert(source.file.path.to_string(), Some(Content::new(bytes)));
        Ok(())
    }
}
