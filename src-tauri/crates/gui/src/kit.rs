//! All that windows are made from, by name. Each kind is read when it is first needed.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use sandtable_hoi4::Source;
use sandtable_hoi4::texts::{LANGUAGES, Texts};
use sandtable_script::{Block, Entry, ProblemKind, Script, Span};
use sandtable_workbench::Location;
use sandtable_workspace::{File, Snapshot, has_extension};

pub const SCRIPTS: &str = "common/scripted_guis";
pub const INLAYS: &str = "common/focus_inlay_windows";

pub struct Kit<'a> {
    pub snapshot: &'a Snapshot,
    shelves: [OnceCell<Arc<Catalog>>; 8],
    texts: [OnceCell<Texts>; LANGUAGES.len()],
    /// The definitions whose script was stopped for its length, by file and entry.
    pub runaways: RefCell<HashSet<(Arc<str>, u32)>>,
}

#[derive(Debug, Clone, Copy)]
pub enum Shelf {
    /// The roots of the mod's own `.gui` files, and those of the layers beneath.
    OwnRoots,
    OtherRoots,
    Scripts,
    Inlays,
    Effects,
    Triggers,
    ScriptedTexts,
    Fonts,
}

/// A block, and the file that it stands in.
#[derive(Clone, Copy)]
pub struct Def<'k> {
    pub source: &'k Source,
    pub entry: Entry<'k>,
    pub block: Block<'k>,
}

pub struct Catalog {
    files: Vec<(Source, Arc<Script>)>,
    /// Names, files and entries, in the order in which the game reads them.
    all: Vec<(String, usize, u32)>,
    /// By the name in lower case.
    winners: HashMap<String, usize>,
}

impl<'a> Kit<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self {
            snapshot,
            shelves: Default::default(),
            texts: Default::default(),
            runaways: RefCell::default(),
        }
    }

    pub fn shelf(&self, shelf: Shelf) -> &Catalog {
        self.shelves[shelf as usize]
            .get_or_init(|| self.snapshot.memo(&format!("{shelf:?}"), || Catalog::read(self.snapshot, shelf)))
    }

    /// A window, an entry of a list, or a scrollbar.
    pub fn root(&self, name: &str) -> Option<Def<'_>> {
        self.shelf(Shelf::OwnRoots).get(name).or_else(|| self.shelf(Shelf::OtherRoots).get(name))
    }

    pub fn texts(&self, language: &'static str) -> &Texts {
        let index = LANGUAGES.iter().position(|&own| own == language).unwrap_or(0);
        self.texts[index].get_or_init(|| Texts::new(self.snapshot, language))
    }
}

impl Catalog {
    pub fn get(&self, name: &str) -> Option<Def<'_>> {
        self.def(*self.winners.get(&name.to_lowercase())?).map(|(_, def)| def)
    }

    /// Without those that a later one of the same name replaces.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Def<'_>)> {
        let wins = |&index: &usize| self.winners[&self.all[index].0.to_lowercase()] == index;
        (0..self.all.len()).filter(wins).filter_map(|index| self.def(index))
    }

    /// The place of a missing `}`, as `path:line`, after which a block of that name lies within another.
    pub fn brace_hiding(&self, name: &str) -> Option<String> {
        self.files.iter().find_map(|(source, script)| {
            let missing =
                script.problems().iter().find(|own| own.kind == ProblemKind::UnclosedBlock)?.span.start;
            let mut later = script.root().descendants().filter(|entry| entry.span().start > missing);
            later
                .any(|entry| entry.is("name") && entry.scalar().is_some_and(|own| own.is(name)))
                .then(|| format!("{}:{}", source.file.path, source.line(missing)))
        })
    }

    /// The named blocks that a missing `}` has put within another, though they are indented as its neighbours.
    pub fn swallowed(&self) -> impl Iterator<Item = (String, Def<'_>)> {
        let is_broken = |def: &Def| def.source.script().root().entries().any(Entry::is_unclosed);
        let column = |def: Def| def.source.location(def.span(), None).start.column;
        self.iter().map(|(_, root)| root).filter(is_broken).flat_map(move |root| {
            let inner = root.block.descendants().filter_map(move |entry| Def::new(root.source, entry));
            // Without indentation, nothing tells them from its own elements.
            inner
                .filter(move |&def| column(root) > 1 && column(def) == column(root))
                .filter_map(|def| Some((def.text(&["name"])?, def)))
        })
    }

    pub fn roots_of_files(&self) -> impl Iterator<Item = Block<'_>> {
        self.files.iter().map(|(_, script)| script.root())
    }

    fn def(&self, index: usize) -> Option<(&str, Def<'_>)> {
        let (name, file, entry) = &self.all[index];
        let (source, script) = &self.files[*file];
        Some((name, Def::new(source, script.entry(*entry)?)?))
    }

    fn read(snapshot: &Snapshot, shelf: Shelf) -> Self {
        let in_interface = |extension: &str| {
            snapshot
                .walk("interface")
                .into_iter()
                .filter(|file| has_extension(&file.path, &[extension]))
                .collect::<Vec<_>>()
        };
        let in_folder = |folder| {
            snapshot.list(folder).into_iter().filter(|file| has_extension(&file.path, &["txt"])).collect()
        };
        let guis = |is_own| in_interface("gui").into_iter().filter(|file| file.is_own() == is_own).collect();
        let (files, within, has_name): (Vec<File>, _, _) = match shelf {
            Shelf::OwnRoots => (guis(true), Some("guiTypes"), true),
            Shelf::OtherRoots => (guis(false), Some("guiTypes"), true),
            Shelf::Scripts => (in_folder(SCRIPTS), Some("scripted_gui"), false),
            Shelf::Inlays => (in_folder(INLAYS), None, false),
            Shelf::Effects => (in_folder("common/scripted_effects"), None, false),
            Shelf::Triggers => (in_folder("common/scripted_triggers"), None, false),
            Shelf::ScriptedTexts => (in_folder("common/scripted_localisation"), None, true),
            Shelf::Fonts => (in_interface("gfx"), Some("bitmapfonts"), true),
        };
        let parsed = |source: Source| {
            let is_idle =
                matches!(shelf, Shelf::Fonts) && memchr::memmem::find(source.bytes(), b"itmap").is_none();
            (!is_idle).then(|| (source.clone(), source.script()))
        };
        let files: Vec<_> = Source::map_all(snapshot, files, parsed).into_iter().flatten().collect();
        let mut all = Vec::new();
        for (index, (_, script)) in files.iter().enumerate() {
            let blocks = within.map_or(vec![script.root()], |key| script.root().blocks(key).collect());
            for entry in
                blocks.into_iter().flat_map(Block::entries).filter(|entry| !entry.is("bitmapfont_override"))
            {
                let name =
                    entry.block().and_then(|block| if has_name { block.scalar("name") } else { entry.key() });
                all.extend(name.map(|name| (name.text().trim().to_owned(), index, entry.index())));
            }
        }
        let winners =
            all.iter().enumerate().map(|(index, (name, ..))| (name.to_lowercase(), index)).collect();
        Self { files, all, winners }
    }
}

impl<'k> Def<'k> {
    pub fn new(source: &'k Source, entry: Entry<'k>) -> Option<Self> {
        Some(Self { source, entry, block: entry.block()? })
    }

    /// The blocks in it that have a key, with that key in lower case.
    pub fn children(self) -> impl Iterator<Item = (String, Self)> {
        self.block.entries().filter_map(move |entry| Some((key_of(entry), Self::new(self.source, entry)?)))
    }

    pub fn child(self, key: &str) -> Option<Self> {
        self.block.all(key).filter_map(|entry| Self::new(self.source, entry)).last()
    }

    /// Of the first of these keys that it has. An empty text is none.
    pub fn text(self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.block.text(key).filter(|text| !text.trim().is_empty()))
    }

    /// Of its own key.
    pub fn span(self) -> Span {
        self.entry.key().map_or(self.entry.span(), |key| key.span())
    }

    /// Of the value of the first of these keys, or else its own.
    pub fn location(self, keys: &[&str], symbol: Option<&str>) -> Location {
        let value = keys.iter().find_map(|key| self.block.all(key).last());
        self.source.location(value.map_or(self.span(), Entry::value_span), symbol)
    }

    pub fn is(self, other: Def) -> bool {
        self.entry.index() == other.entry.index() && self.source.file.path == other.source.file.path
    }
}

/// In lower case, and empty for a bare value.
pub fn key_of(entry: Entry) -> String {
    entry.key().map(|key| key.text().to_lowercase()).unwrap_or_default()
}

pub fn is_one_of(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|own| own == word)
}
