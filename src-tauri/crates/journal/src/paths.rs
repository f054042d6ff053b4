//! Which names a change may use. The rules are the same on every system, since mods travel between them.

use crate::{Error, Result};

const STAGING_PREFIX: &str = ".sandtable-";
const STAGING_SUFFIX: &str = ".tmp";
const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 1024;

/// Refuses, without looking at the disk, a path that could leave the root or name something other
/// than an ordinary file of it.
pub fn check_path(relative: &str) -> Result<()> {
    if relative.len() > MAX_PATH_BYTES {
        let start = &relative[..relative.floor_char_boundary(80)];
        return Err(Error::new(
            "PATH_INVALID",
            format!("The path {start:?}… is over {MAX_PATH_BYTES} bytes. Shorten it."),
        ));
    }
    let has_drive = matches!(relative.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let fault = if has_drive || relative.starts_with(['/', '\\']) {
        Some(("PATH_ABSOLUTE_REJECTED", "is absolute. Give it relative to the mod's folder"))
    } else if relative.split(['/', '\\']).any(|name| name == "..") {
        Some(("PATH_TRAVERSAL", "has a `..` part. Give the direct path from the mod's folder"))
    } else {
        relative.split('/').find_map(name_fault)
    };
    fault.map_or(Ok(()), |(code, fault)| Err(Error::new(code, format!("The path {relative:?} {fault}."))))
}

/// Whether a file name is that of a file which a write has staged beside its target.
pub fn is_staging_name(name: &str) -> bool {
    name.starts_with(STAGING_PREFIX) && name.ends_with(STAGING_SUFFIX)
}

/// Follows from the journal alone, so that recovery finds every staged file.
pub(crate) fn staging_name(id: &str, file_index: usize) -> String {
    format!("{STAGING_PREFIX}{id}-{file_index}{STAGING_SUFFIX}")
}

/// With its last `/`.
pub(crate) fn folder_of(relative: &str) -> &str {
    &relative[..relative.rfind('/').map_or(0, |slash| slash + 1)]
}

fn name_fault(name: &str) -> Option<(&'static str, &'static str)> {
    let lower = name.to_lowercase();
    Some(if name.is_empty() || name == "." {
        ("PATH_INVALID", "has an empty or `.` part. Write it like `common/ideas/a.txt`")
    } else if name.contains('\\') {
        ("PATH_INVALID", "has a backslash. Put `/` between its parts")
    } else if name.contains(':') {
        ("PATH_ALTERNATE_STREAM", "has a colon, which names an alternate stream on Windows. Remove it")
    } else if name.contains(|c: char| c.is_control() || "<>\"|?*".contains(c)) {
        ("PATH_INVALID", "has a control character or one of < > \" | ? *, which Windows forbids. Remove it")
    } else if name.ends_with(['.', ' ']) {
        ("PATH_INVALID", "has a part that ends in a dot or space, which Windows drops. Remove it")
    } else if name.len() > MAX_NAME_BYTES {
        ("PATH_INVALID", "has a part of over 255 bytes. Shorten it")
    } else if is_device(&lower) {
        ("PATH_WINDOWS_DEVICE", "names a Windows device. Choose another name")
    } else if matches!(lower.as_str(), ".git" | "git~1" | ".hoi4-agent") || is_staging_name(&lower) {
        ("PATH_GENERATED_STORAGE_RESERVED", "is reserved for git or a tool's own files. Choose another")
    } else {
        return None;
    })
}

fn is_device(lower_name: &str) -> bool {
    let stem = lower_name.split('.').next().unwrap_or_default().trim_end_matches(' ');
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    matches!(stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.is_some_and(|port| matches!(port.parse(), Ok('0'..='9' | '¹' | '²' | '³')))
}
