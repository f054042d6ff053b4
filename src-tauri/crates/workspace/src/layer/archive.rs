//! A zipped DLC, which is opened only once something is looked for in it.

use std::io::BufReader;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use parking_lot::Mutex;
use zip::ZipArchive;

use super::listing::{Folder, Listing};
use crate::{normalise, split_path};

pub(super) struct Archive {
    path: PathBuf,
    index: OnceLock<Option<Index>>,
}

struct Index {
    zip: Mutex<ZipArchive<BufReader<std::fs::File>>>,
    positions: HashMap<Arc<str>, usize>,
    listings: HashMap<String, Arc<Listing>>,
}

impl Archive {
    pub fn new(path: PathBuf) -> Self {
        Self { path, index: OnceLock::new() }
    }

    pub fn listing(&self, folder: &str) -> Arc<Listing> {
        self.index().and_then(|index| index.listings.get(folder).cloned()).unwrap_or_else(Listing::empty)
    }

    pub fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        let found = self.index().and_then(|index| Some((index, *index.positions.get(path)?)));
        let (index, position) = found.ok_or(std::io::ErrorKind::NotFound)?;
        let mut zip = index.zip.lock();
        let file = zip.by_index(position)?;
        let size = file.size();
        super::read_limited(file, size, path)
    }

    fn index(&self) -> Option<&Index> {
        let open = || {
            self.open().inspect_err(|error| tracing::warn!("{} is left out: {error}", self.path.display()))
        };
        self.index.get_or_init(|| open().ok()).as_ref()
    }

    fn open(&self) -> std::io::Result<Index> {
        let zip = ZipArchive::new(BufReader::new(std::fs::File::open(&self.path)?))?;
        let mut positions = HashMap::default();
        let mut listings: HashMap<String, Listing> = HashMap::default();
        for (position, name) in zip.file_names().enumerate() {
            let Some(name) = name.ok().filter(|name| !name.ends_with(['/', '\\'])) else { continue };
            let path: Arc<str> = normalise(&name).into();
            let (mut folder, name) = split_path(&path);
            listings
                .entry(folder.to_lowercase())
                .or_default()
                .files
                .insert(name.to_lowercase(), vec![path.clone()]);
            while !folder.is_empty() {
                let (above, name) = split_path(folder);
                let spellings = vec![Folder { path: folder.into(), via_link: false }];
                listings
                    .entry(above.to_lowercase())
                    .or_default()
                    .folders
                    .insert(name.to_lowercase(), spellings);
                folder = above;
            }
            positions.insert(path, position);
        }
        let listings = listings.into_iter().map(|(folder, listing)| (folder, Arc::new(listing))).collect();
        Ok(Index { zip: Mutex::new(zip), positions, listings })
    }
}
