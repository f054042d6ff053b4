mod artifacts;
mod confinement;
pub mod faults;
mod history;
mod interruption;
mod quota;
mod rivals;
mod trust;

use std::{
    collections::BTreeMap,
    fmt::Debug,
    fs,
    path::{Path, PathBuf},
};

use crate::{hash::sha256, *};

/// Every file and folder, with its permissions and bytes.
type Tree = BTreeMap<PathBuf, (fs::Permissions, Option<Vec<u8>>)>;

struct Site {
    home: tempfile::TempDir,
    limits: Limits,
}

impl Site {
    fn new() -> Self {
        Self::limited(Limits::default())
    }

    fn limited(limits: Limits) -> Self {
        let site = Self { home: tempfile::tempdir().unwrap(), limits };
        site.write("a.txt", "\u{feff}old a\r\n");
        site.write("gone/b.txt", "old b\0");
        site.write("z.txt", "old z");
        #[cfg(unix)]
        for (file, mode) in [("a.txt", 0o640), ("gone/b.txt", 0o755)] {
            fs::set_permissions(site.file(file), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
        }
        site
    }

    fn at(&self, relative: &str) -> PathBuf {
        self.home.path().join(relative)
    }

    fn file(&self, relative: &str) -> PathBuf {
        self.at("mod").join(relative)
    }

    fn write(&self, relative: &str, text: &str) {
        fs::create_dir_all(self.file(relative).parent().unwrap()).unwrap();
        fs::write(self.file(relative), text).unwrap();
    }

    fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.file(relative)).unwrap()
    }

    fn try_open(&self) -> Result<Journal> {
        open_in(self.home.path(), self.limits)
    }

    fn open(&self) -> Journal {
        self.try_open().unwrap()
    }

    fn tree(&self) -> Tree {
        tree(&self.at("mod"))
    }

    fn stored(&self, id: &str, name: &str) -> PathBuf {
        self.at("storage/journals").join(id).join(name)
    }

    fn ledger(&self) -> PathBuf {
        tree(&self.at("keys"))
            .into_keys()
            .map(|name| self.at("keys").join(name))
            .find(|path| path.extension().unwrap() == "ledger")
            .unwrap()
    }

    /// Leaves [`mixed`] done but for `z.txt`, and returns its id.
    fn crash(&self) -> String {
        let journal = self.open();
        faults::dying_at("z.txt", || commit(&journal, mixed())).unwrap_err();
        assert_eq!((self.read("a.txt"), self.read("z.txt")), ("new a".into(), "old z".into()));
        journal.list().unwrap().manifests[0].id.clone()
    }
}

fn open_in(home: &Path, limits: Limits) -> Result<Journal> {
    Journal::open(&home.join("mod"), &home.join("storage"), &home.join("keys"), limits)
}

fn tree(root: &Path) -> Tree {
    let (mut tree, mut folders) = (Tree::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let (path, metadata) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?))).unwrap();
            let bytes = metadata.is_file().then(|| fs::read(&path).unwrap());
            tree.insert(path.strip_prefix(root).unwrap().into(), (metadata.permissions(), bytes));
            folders.extend(metadata.is_dir().then_some(path));
        }
    }
    tree
}

fn put_tree(root: &Path, tree: &Tree) {
    for (path, (_, bytes)) in tree {
        match bytes {
            Some(bytes) => fs::write(root.join(path), bytes).unwrap(),
            None => fs::create_dir_all(root.join(path)).unwrap(),
        }
    }
}

fn change(path: &str, before: Option<&str>, after: Option<&str>) -> FileChange {
    let bytes = |text: &str| text.as_bytes().into();
    FileChange { path: path.into(), before: before.map(bytes), after: after.map(bytes) }
}

fn plan_of(changes: impl IntoIterator<Item = FileChange>) -> Plan {
    Plan { changes: changes.into_iter().collect(), principal: "agent".into(), ..Plan::default() }
}

fn create(path: &str) -> Plan {
    plan_of([change(path, None, Some("new"))])
}

/// Replaces, deletes, creates in new folders, and replaces again.
fn mixed() -> Plan {
    plan_of([
        change("z.txt", Some("old z"), Some("")),
        change("a.txt", Some("\u{feff}old a\r\n"), Some("new a")),
        change("gone/b.txt", Some("old b\0"), None),
        change("new/deep/ç.txt", None, Some("new c")),
    ])
}

fn artifact(name: &str, text: &str) -> NewArtifact {
    NewArtifact { name: name.into(), bytes: text.into(), ..NewArtifact::default() }
}

fn commit(journal: &Journal, plan: Plan) -> Result<Manifest> {
    journal.commit(plan, &Hooks::default())
}

fn apply(journal: &Journal, planned: &Manifest) -> Result<Manifest> {
    journal.apply(&planned.id, claim(planned), &Hooks::default())
}

fn claim(manifest: &Manifest) -> Claim<'_> {
    Claim { principal: &manifest.principal, plan_hash: &manifest.plan_hash }
}

fn ids(journal: &Journal) -> Vec<String> {
    journal.list().unwrap().manifests.into_iter().map(|manifest| manifest.id).collect()
}

#[track_caller]
fn refused<T: Debug>(outcome: Result<T>, code: &str, mention: &str) {
    let error = outcome.unwrap_err();
    assert_eq!(error.code, code, "{error}");
    assert!(error.message.contains(mention), "{error}");
}

/// Writes other bytes that have the same size and modification time.
fn edit_unseen(path: &Path, from: &str, to: &str) {
    assert_eq!(from.len(), to.len());
    let (mut bytes, modified) = (fs::read(path).unwrap(), fs::metadata(path).unwrap().modified().unwrap());
    let start = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    bytes[start..start + to.len()].copy_from_slice(to.as_bytes());
    fs::write(path, bytes).unwrap();
    fs::File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
}
