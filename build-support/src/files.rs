//! Finding, reading and writing files.

use crate::cargo::is_cargo_output;
use crate::{Error, Result};
use mmd2rs_compiler::Loader;
use mmd2rs_compiler::internals::limits;
use mmd2rs_compiler::internals::source::MARKDOWN_EXTENSIONS;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Splits `README.md#name`, unless a file is really called that.
pub fn split_selector(path: &Path) -> (PathBuf, Option<String>) {
    let text = path.to_str().filter(|_| !path.exists());
    match text.and_then(|text| text.rsplit_once('#')) {
        Some((file, name)) if !file.is_empty() && !name.contains(['/', '\\']) => {
            let name = Some(name.to_owned()).filter(|name| !name.is_empty());
            (file.into(), name)
        }
        _ => (path.to_owned(), None),
    }
}

/// Whether the extension is that of a Mermaid or Markdown file.
pub fn may_hold_diagrams(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let mut known = ["mmd", "mermaid"].iter().chain(&MARKDOWN_EXTENSIONS);
    known.any(|known| extension.eq_ignore_ascii_case(known))
}

/// The subfolders and the Mermaid and Markdown files of a folder, sorted.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let unreadable = |error| Error::io("read", folder, error);
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (path, name) = (entry.path(), entry.file_name());
        let is_wanted = if path.is_dir() {
            let is_cache = name == "node_modules" || path.join("CACHEDIR.TAG").exists();
            !is_cache && !is_cargo_output(&path)
        } else {
            may_hold_diagrams(&path) && path.is_file()
        };
        if is_wanted && !name.as_encoded_bytes().starts_with(b".") {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// The Mermaid and Markdown files under a folder, sorted, and each once however it is linked.
pub fn scan(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = vec![folder.to_owned()];
    while let Some(path) = pending.pop() {
        if !seen.insert(identity(&path)) {
            continue;
        }
        if path.is_dir() {
            pending.extend(entries(&path)?.into_iter().rev());
        } else {
            files.push(path);
        }
    }
    Ok(files)
}

/// A path that is the same for all paths to one file.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|found| found.modified()).ok()
}

/// Dates a file or a folder. A failure is ignored, since it costs no more than a rebuild.
pub(crate) fn set_modified(path: &Path, date: Option<SystemTime>) {
    let mut options = File::options();
    options.read(true);
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        // Windows opens a folder only with this flag.
        const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
        options.write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    }
    if let (Some(date), Ok(file)) = (date, options.open(path)) {
        let _ = file.set_modified(date);
    }
}

/// Reads just enough past the size limit for the compiler to see that it is passed.
pub fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (reader.take(limits::FILE_BYTES as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    (File::open(path).and_then(read_limited)).map_err(|error| Error::io("read", path, error))
}

/// Loads the files of sub-machines from the file system.
pub struct Disk;

impl Loader for Disk {
    fn load(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a pipe would wait for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        File::open(path).and_then(read_limited)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        identity(path)
    }
}

/// Writes a file atomically, unless it already has these bytes. Returns whether it wrote.
pub fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<bool> {
    replace(&identity(path), bytes).map_err(|error| Error::io("write", path, error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        if !old.is_file() {
            // A device or a pipe must not be replaced.
            return fs::write(path, bytes).map(|()| true);
        }
        if old.len() == bytes.len() as u64 && fs::read(path)? == bytes {
            return Ok(false);
        }
        if old.permissions().readonly() {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "it is read-only",
            ));
        }
    }
    let (draft, mut file) = create_beside(path)?;
    let written = io::Write::write_all(&mut file, bytes)
        .and_then(|()| old.map_or(Ok(()), |old| file.set_permissions(old.permissions())));
    drop(file);
    let written = written.and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // A failure to clean up is ignored, since the earlier error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    written.map(|()| true)
}

/// Creates a file in the same folder, since only there is renaming atomic.
fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    let mut attempt = 0;
    loop {
        let draft = path.with_file_name(format!(".mmd2rs-{}-{attempt}.tmp", std::process::id()));
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
            created => return Ok((draft, created?)),
        }
    }
}
