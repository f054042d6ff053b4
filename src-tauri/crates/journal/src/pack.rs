//! A journal's bytes, in one ZIP file: one flush saves them all, and a person can open it without us.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{Error, Hash, Hooks, Result, disk, error::shown, hash::sha256};

pub const PACK_FILE: &str = "files.zip";
pub const DAMAGED: &str = "TRANSACTION_BLOB_DAMAGED";

/// Offset and length by hash in hex. Entries are not compressed, so reading needs no ZIP directory.
pub type Spans = BTreeMap<String, (u64, u64)>;

pub struct Item<'a> {
    pub name: String,
    pub hash: Hash,
    pub bytes: &'a [u8],
}

/// Returns the spans and the size of the file.
pub fn write(folder: &Path, items: &[Item], hooks: &Hooks) -> Result<(Spans, u64)> {
    let path = folder.join(PACK_FILE);
    let file = disk::create(&path)?;
    let written = disk::attempt("write", &path, || {
        (&file).rewind()?;
        let mut zip = ZipWriter::new(BufWriter::new(&file));
        for item in items {
            hooks.check_cancelled().map_err(io::Error::other)?;
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Stored)
                .large_file(item.bytes.len() >= u32::MAX as usize);
            zip.start_file(&item.name, options)?;
            zip.write_all(item.bytes)?;
        }
        zip.finish()?.flush()?;
        Ok((find_spans(&file, items)?, file.metadata()?.len()))
    })?;
    disk::flush(&path, &file)?;
    Ok(written)
}

fn find_spans(file: &File, items: &[Item]) -> io::Result<Spans> {
    let mut archive = ZipArchive::new(io::BufReader::new(file))?;
    let span = |(index, item): (usize, &Item)| {
        let start = archive.by_index_raw(index)?.data_start().ok_or(io::ErrorKind::InvalidData)?;
        Ok((hex::encode(item.hash), (start, item.bytes.len() as u64)))
    };
    items.iter().enumerate().map(span).collect()
}

pub struct Pack<'a> {
    path: PathBuf,
    file: File,
    spans: &'a Spans,
}

impl<'a> Pack<'a> {
    pub fn open(folder: &Path, spans: &'a Spans) -> Result<Self> {
        let path = folder.join(PACK_FILE);
        let file = disk::if_present("read", &path, || File::open(&path))?.ok_or_else(|| damaged(&path))?;
        Ok(Self { path, file, spans })
    }

    /// Only ever returns bytes that have this hash.
    pub fn read(&self, hash: &Hash) -> Result<Vec<u8>> {
        let bytes = self.read_range(&hex::encode(hash), 0, u64::MAX)?;
        if sha256(&bytes) == *hash { Ok(bytes) } else { Err(damaged(&self.path)) }
    }

    pub fn read_range(&self, hash_in_hex: &str, offset: u64, length: u64) -> Result<Vec<u8>> {
        let &(start, size) = self.spans.get(hash_in_hex).ok_or_else(|| {
            let message =
                format!("This journal has no file with the hash {hash_in_hex}. Take one from its manifest.");
            Error::new("TRANSACTION_NOT_FOUND", message)
        })?;
        read_range(&self.path, &self.file, start + offset, length.min(size.saturating_sub(offset)))
    }

    pub fn verify(&self, hooks: &Hooks) -> Result<()> {
        self.spans.keys().try_for_each(|hash| {
            hooks.check_cancelled()?;
            self.read(&hex::FromHex::from_hex(hash).map_err(|_| damaged(&self.path))?).map(drop)
        })
    }
}

/// Fewer bytes if the file ends first.
pub fn read_range(path: &Path, mut file: &File, start: u64, length: u64) -> Result<Vec<u8>> {
    disk::attempt("read", path, || {
        let mut bytes = Vec::with_capacity(length as usize);
        file.seek(SeekFrom::Start(start))?;
        file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    })
}

fn damaged(path: &Path) -> Error {
    let remedy = "Restore it from a backup, or copy what you need out of it";
    Error::new(DAMAGED, format!("{} is missing or damaged, so it was not acted on. {remedy}.", shown(path)))
}
