use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_script::localisation::{Localisation, Text};
use sandtable_script::{BOM, Edit, Style, apply};
use sandtable_workbench::Failure;
use sandtable_workspace::{Content, Overlay, Snapshot};

use super::Texts;
use crate::Source;

/// Collects new and changed texts, and puts each where a modder would look for it.
pub struct TextWriter<'a> {
    snapshot: &'a Snapshot,
    files: BTreeMap<String, Pending>,
    /// The files that hold each language and key that was set.
    placed: BTreeMap<(&'static str, String), Vec<String>>,
}

struct Pending {
    file: Arc<Localisation>,
    style: Style,
    /// By key: the order in which it was first set, its line, and its value.
    texts: BTreeMap<String, (usize, Place, String)>,
}

#[derive(Clone, Copy)]
enum Place {
    At(Text),
    Below(Option<Text>),
}

impl<'a> TextWriter<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, files: BTreeMap::new(), placed: BTreeMap::new() }
    }

    /// Sets a key wherever the mod defines it. A new one goes below the first of `neighbours` that the mod
    /// defines, or else into a file named after `stem`. Gives the files that it writes.
    pub fn set(
        &mut self,
        language: &'static str,
        key: &str,
        value: &str,
        neighbours: impl Iterator<Item = String>,
        stem: &str,
    ) -> Result<Vec<String>, Failure> {
        let identity = (language, key.to_owned());
        if !self.placed.contains_key(&identity) {
            let paths = self.place(&Texts::new(self.snapshot, language), key, neighbours, stem)?;
            self.placed.insert(identity.clone(), paths);
        }
        let paths = self.placed[&identity].clone();
        for path in &paths {
            if let Some((_, _, pending)) = self.files.get_mut(path).and_then(|file| file.texts.get_mut(key)) {
                *pending = value.into();
            }
        }
        Ok(paths)
    }

    pub fn finish(self) -> Result<Overlay, Failure> {
        let written = |(path, Pending { file, style, texts }): (String, Pending)| {
            let mut texts: Vec<_> = texts.into_iter().collect();
            texts.sort_by_key(|(_, (order, place, _))| (matches!(place, Place::Below(_)), *order));
            let edit = |(key, (_, place, value)): (String, (usize, Place, String))| -> Option<Edit> {
                match place {
                    Place::At(text) => (file.value(text) != value).then(|| file.set(text, &value)),
                    Place::Below(neighbour) => Some(file.insert(neighbour, &key, &value, &style)),
                }
            };
            let bytes = apply(file.source(), texts.into_iter().filter_map(edit).collect());
            let bytes = bytes.map_err(|overlap| {
                Failure::new("SOURCE_UNSAFE_REWRITE", format!("In {path}, {overlap}. Make them one by one."))
            })?;
            Ok((path, Some(Content::new(bytes))))
        };
        self.files.into_iter().map(written).collect()
    }

    fn place(
        &mut self,
        texts: &Texts,
        key: &str,
        mut neighbours: impl Iterator<Item = String>,
        stem: &str,
    ) -> Result<Vec<String>, Failure> {
        let own: Vec<(&Source, Text)> =
            texts.find_in(0, key).filter(|(source, _)| source.file.is_own()).collect();
        let mut paths: Vec<String> = own
            .iter()
            .map(|(source, text)| self.add(&source.file.path, source.localisation(), key, Place::At(*text)))
            .collect();
        let winner = texts.find(key).map(|(source, _)| source.file.is_own());
        if winner == Some(true) {
            return Ok(paths);
        }
        let is_loaded = |(source, _): &(&Source, Text)| is_writable(source, texts.language);
        let beside = neighbours
            .find_map(|neighbour| texts.find_in(0, &neighbour).find(is_loaded))
            .filter(|_| winner.is_none());
        paths.push(match beside {
            Some((source, text)) => {
                self.add(&source.file.path, source.localisation(), key, Place::Below(Some(text)))
            }
            None => {
                // Only a file under `replace` is sure to win over a lower layer's text.
                let (path, file) =
                    self.file_named(texts.language, if winner.is_some() { "replace/" } else { "" }, stem)?;
                self.add(&path, file, key, Place::Below(None))
            }
        });
        Ok(paths)
    }

    /// The mod's file of that name, or a new one that hides no lower layer's.
    fn file_named(
        &self,
        language: &str,
        folder: &str,
        stem: &str,
    ) -> Result<(String, Arc<Localisation>), Failure> {
        let mut stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_ascii_lowercase();
        loop {
            let path = format!("localisation/{language}/{folder}{stem}_l_{language}.yml");
            match self.snapshot.find(&path).map(|file| Source::read(self.snapshot, file)).transpose()? {
                Some(source) if is_writable(&source, language) => {
                    return Ok((source.file.path.to_string(), source.localisation()));
                }
                Some(_) => stem += "_mod",
                None => {
                    let empty = Localisation::empty_file(
                        language,
                        crate::sources::usual_newline(self.snapshot, &path),
                    );
                    return Ok((self.snapshot.own_path(&path), Arc::new(Localisation::parse(empty))));
                }
            }
        }
    }

    fn add(&mut self, path: &str, file: Arc<Localisation>, key: &str, place: Place) -> String {
        let new = || Pending { style: Style::of(file.source()), file, texts: BTreeMap::new() };
        let texts = &mut self.files.entry(path.into()).or_insert_with(new).texts;
        texts.insert(key.into(), (texts.len(), place, String::new()));
        path.into()
    }
}

/// Whether it is the mod's, and the game would surely load a text from it in this language.
fn is_writable(source: &Source, language: &str) -> bool {
    let file = source.localisation();
    source.file.is_own()
        && source.bytes().starts_with(BOM)
        && file.problems().is_empty()
        && file.language().is_some_and(|header| header.eq_ignore_ascii_case(language))
}
