//! Confinement, and the steps by which a file of the root is staged and replaced.

use std::{
    collections::{BTreeSet, HashMap},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use crate::{
    Error, FileRecord, Hash, Hooks, Result, check_path, disk,
    error::{IO_FAILED, shown},
    paths::staging_name,
};

/// Canonical. On Windows it keeps its `\\?\`, so that long and short paths compare alike.
pub struct Root(PathBuf);

/// A path whose links have been followed, and which lies inside the root.
pub struct Target {
    pub relative: String,
    pub path: PathBuf,
    is_link: bool,
    /// How many of its last parts do not exist: the file, then its folders.
    missing_parts: usize,
}

impl Root {
    pub fn new(path: &Path) -> Result<Self> {
        disk::canonical(path)?.filter(|path| path.is_dir()).map(Self).ok_or_else(|| root_changed(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn name(&self) -> String {
        self.0.to_string_lossy().into()
    }

    pub fn check_unmoved(&self) -> Result<()> {
        if Self::new(&self.0)?.0 == self.0 { Ok(()) } else { Err(root_changed(&self.0)) }
    }

    pub fn resolve(&self, relative: &str) -> Result<Target> {
        check_path(relative)?;
        let refusal = |code, fault| Error::new(code, format!("The path {relative:?} {fault}."));
        let parts: Vec<_> = relative.split('/').collect();
        let mut path = self.0.clone();
        path.extend(&parts);
        let mut missing_parts = 0;
        let metadata = loop {
            match disk::metadata(&path)? {
                Some(metadata) => break metadata,
                None if missing_parts == parts.len() => return Err(root_changed(&self.0)),
                None => missing_parts += usize::from(path.pop()),
            }
        };
        let inside = |path: &PathBuf| path.starts_with(&self.0);
        let mut path = disk::canonical(&path)?.filter(inside).ok_or_else(|| {
            let fault = "has a link or junction that leads out of the mod, or nowhere. Replace it with a real file or folder";
            refusal("TRANSACTION_PATH_OUTSIDE_MOD", fault)
        })?;
        // A link or a short name may stand for a reserved folder.
        for name in path.iter().skip(self.0.iter().count()) {
            check_path(&name.to_string_lossy())?;
        }
        let kind = if metadata.is_symlink() { disk::metadata(&path)? } else { Some(metadata.clone()) };
        if !kind.is_some_and(|kind| if missing_parts == 0 { kind.is_file() } else { kind.is_dir() }) {
            return Err(refusal(
                "PATH_INVALID",
                "names something other than a file, or lies below a file. Choose another",
            ));
        }
        path.extend(&parts[parts.len() - missing_parts..]);
        let is_link = metadata.is_symlink() && missing_parts == 0;
        Ok(Target { relative: relative.into(), path, is_link, missing_parts })
    }

    /// Also refuses paths that collide on any system.
    pub fn resolve_all(&self, files: &[FileRecord], hooks: &Hooks) -> Result<Vec<Target>> {
        let resolve = |file: &FileRecord| {
            hooks.check_cancelled()?;
            let target = self.resolve(&file.path)?;
            if target.is_link && (file.before.is_none() || file.after.is_none()) {
                let message =
                    format!("{} is a link, which undo could not bring back. Delete it by hand.", file.path);
                return Err(Error::new("PATH_INVALID", message));
            }
            Ok(target)
        };
        let targets = files.iter().map(resolve).collect::<Result<Vec<_>>>()?;
        check_distinct(&targets)?;
        Ok(targets)
    }

    /// Swaps in the staged file, or deletes the target if there is none. The target must still have the
    /// hash `expected`, at each try: whoever had it locked may have saved it.
    pub fn replace(&self, target: &Target, staged: Option<&Path>, expected: Option<Hash>) -> Result<bool> {
        let action = if staged.is_some() { "replace" } else { "delete" };
        disk::attempt(action, &target.path, || {
            let unchanged =
                || Ok(self.resolve(&target.relative)?.path == target.path && target.hash()? == expected);
            if !unchanged().map_err(io::Error::other::<Error>)? {
                return Ok(false);
            }
            match staged {
                Some(staged) => fs::rename(staged, &target.path)?,
                None => fs::remove_file(&target.path)?,
            }
            Ok(true)
        })
    }

    /// Those that must be created for these targets, parents first.
    pub fn missing_folders(&self, targets: &[Target]) -> Vec<String> {
        let folders = targets.iter().flat_map(Target::missing_folders);
        let relative = folders.filter_map(|folder| folder.strip_prefix(&self.0).ok());
        relative.collect::<BTreeSet<_>>().into_iter().map(|folder| folder.to_string_lossy().into()).collect()
    }

    /// Children first. One that is not empty stays, as does one that has become a link.
    pub fn remove_folders(&self, folders: &[String]) -> Result<()> {
        for folder in folders.iter().rev().map(|folder| self.0.join(folder)) {
            if disk::canonical(&folder)?.as_ref() == Some(&folder)
                && folder.is_dir()
                && disk::names(&folder)?.is_empty()
            {
                disk::attempt("remove", &folder, || fs::remove_dir(&folder))?;
            }
        }
        Ok(())
    }

    /// The targets' folders, and `to_root` all above them too, for when folders have come or gone.
    pub fn flush_folders<'a>(
        &self,
        targets: impl IntoIterator<Item = &'a Target>,
        to_root: bool,
    ) -> Result<()> {
        let depth = if to_root { usize::MAX } else { 1 };
        let folders = targets.into_iter().flat_map(|target| target.path.ancestors().skip(1).take(depth));
        let folders: BTreeSet<_> = folders.filter(|folder| folder.starts_with(&self.0)).collect();
        folders.into_iter().try_for_each(disk::flush_folder)
    }
}

impl Target {
    pub fn hash(&self) -> Result<Option<Hash>> {
        disk::hash(&self.path)
    }

    /// A rename would replace a read-only file on Unix, but whoever marked it meant it to stay.
    pub fn check_writable(&self) -> Result<()> {
        if disk::metadata(&self.path)?.is_some_and(|metadata| metadata.permissions().readonly()) {
            let message = format!("{} is read-only. Make it writable, then try again.", self.relative);
            return Err(Error::new(IO_FAILED, message));
        }
        Ok(())
    }

    pub fn staged_path(&self, id: &str, file_index: usize) -> PathBuf {
        self.path.with_file_name(staging_name(id, file_index))
    }

    /// Writes `staged` with the target's permissions, or with `mode` if there is no target. The caller
    /// flushes it.
    pub fn stage(&self, staged: &Path, bytes: &[u8], mode: Option<u32>) -> Result<File> {
        if let Some(folder) = self.missing_folders().next() {
            disk::attempt("create", folder, || fs::create_dir_all(folder))?;
        }
        let file = disk::write_new(staged, bytes)?;
        let replaced = disk::metadata(&self.path)?;
        disk::attempt("set the permissions of", &self.path, || inherit(&file, replaced.as_ref(), mode))?;
        Ok(file)
    }

    pub fn mode(&self) -> Result<Option<u32>> {
        #[cfg(unix)]
        return Ok(
            disk::metadata(&self.path)?.map(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata))
        );
        #[cfg(not(unix))]
        Ok(None)
    }

    fn missing_folders(&self) -> impl Iterator<Item = &Path> {
        self.path.ancestors().take(self.missing_parts).skip(1)
    }
}

#[cfg(unix)]
fn inherit(file: &File, replaced: Option<&fs::Metadata>, mode: Option<u32>) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    if let Some(replaced) = replaced {
        // Only root may give a file away; anyone may keep a group that they are in.
        let _ = fchown(file, Some(replaced.uid()), Some(replaced.gid()))
            .or_else(|_| fchown(file, None, Some(replaced.gid())));
    }
    match replaced.map(MetadataExt::mode).or(mode) {
        // Disks without permissions report one mode for all files, and may refuse to set even that.
        Some(mode) if mode != file.metadata()?.mode() => {
            file.set_permissions(fs::Permissions::from_mode(mode))
        }
        _ => Ok(()),
    }
}

/// On Windows a new file inherits its folder's access list.
#[cfg(not(unix))]
fn inherit(_: &File, _: Option<&fs::Metadata>, _: Option<u32>) -> io::Result<()> {
    Ok(())
}

fn check_distinct(targets: &[Target]) -> Result<()> {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let clash = |one: &Target, other: &Target| {
        let (one, other) = (&one.relative, &other.relative);
        let fault = "collide, at least where letter case is ignored. Give each file and folder one spelling";
        Err(Error::new("PATH_DUPLICATE", format!("The paths {one:?} and {other:?} {fault}.")))
    };
    let (mut by_path, mut by_folded_path) = (HashMap::new(), HashMap::new());
    for target in targets {
        // Two files that both exist and differ only in case are already this disk's business.
        let twin = by_folded_path.insert(folded(&target.path), target);
        let twin = twin.filter(|twin| twin.missing_parts + target.missing_parts > 0);
        if let Some(twin) = by_path.insert(&target.path, target).or(twin) {
            return clash(twin, target);
        }
    }
    let mut new_folders = HashMap::new();
    for target in targets {
        for folder in target.missing_folders() {
            let (spelling, first) = *new_folders.entry(folded(folder)).or_insert((folder, target));
            if let Some(other) =
                by_folded_path.get(&folded(folder)).or((spelling != folder).then_some(&first))
            {
                return clash(other, target);
            }
        }
    }
    Ok(())
}

fn root_changed(path: &Path) -> Error {
    let message = format!(
        "The folder {} is missing or has moved. Put it back, or open it where it is now.",
        shown(path)
    );
    Error::new("TRANSACTION_ROOT_CHANGED", message)
}
