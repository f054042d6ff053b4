use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// What a folder holds, by lower-case name. Where letter case tells names apart, a name can have several
/// spellings. Values are whole relative paths, as spelled on disk.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Listing {
    pub files: BTreeMap<String, Vec<Arc<str>>>,
    pub folders: BTreeMap<String, Vec<Folder>>,
    /// Why it may lack some.
    pub failure: Option<String>,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Folder {
    pub path: String,
    /// Links to folders are followed one deep, so that a loop ends.
    pub via_link: bool,
}

impl Listing {
    pub fn empty() -> Arc<Self> {
        static EMPTY: LazyLock<Arc<Listing>> = LazyLock::new(Arc::default);
        EMPTY.clone()
    }

    /// Reads every spelling of the folder `name` in `parent`, or the root.
    pub fn read(root: &Path, parent: Option<&Self>, name: &str) -> Self {
        let mut listing = Self::default();
        match parent {
            Some(parent) => {
                parent.folders.get(name).into_iter().flatten().for_each(|folder| listing.add(root, folder))
            }
            None => listing.add(root, &Folder::default()),
        }
        listing.files.values_mut().for_each(|spellings| spellings.sort());
        listing.folders.values_mut().for_each(|spellings| spellings.sort());
        listing
    }

    fn add(&mut self, root: &Path, folder: &Folder) {
        let entries = std::fs::read_dir(root.join(&folder.path));
        if let Some(error) =
            entries.as_ref().err().filter(|error| error.kind() != std::io::ErrorKind::NotFound)
        {
            self.failure = Some(format!("{} was not listed: {error}", folder.path));
        }
        for entry in entries.into_iter().flatten().flatten() {
            let (Ok(name), Ok(own_type)) = (entry.file_name().into_string(), entry.file_type()) else {
                continue;
            };
            // Git's files, editors' lock files and our own staged files.
            if name.starts_with('.') {
                continue;
            }
            let is_link = own_type.is_symlink();
            let file_type = if is_link {
                entry.path().metadata().map_or(own_type, |to| to.file_type())
            } else {
                own_type
            };
            let path = if folder.path.is_empty() { name.clone() } else { format!("{}/{name}", folder.path) };
            if file_type.is_file() {
                self.files.entry(name.to_lowercase()).or_default().push(path.into());
            } else if file_type.is_dir() && !(is_link && folder.via_link) {
                let via_link = is_link || folder.via_link;
                self.folders.entry(name.to_lowercase()).or_default().push(Folder { path, via_link });
            }
        }
    }
}
