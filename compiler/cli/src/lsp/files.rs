//! The files of sub-machines: as the editor has them if they are open, and else as they are on disk.

use super::protocol;
use lsp_types::Uri;
use mmd2rs_build::files::{self, Disk};
use mmd2rs_compiler::Loader;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The URI and the text of each open file, by its [identity](files::identity). The URI is text,
/// because a parsed one cannot be shared with the compiler's thread.
pub type Open = HashMap<PathBuf, (String, Arc<str>)>;

/// The files as one document sees them.
#[derive(Clone)]
pub struct Files {
    /// The document's folder, or `None` if the document is not saved as a file.
    folder: Option<PathBuf>,
    open: Arc<Open>,
}

impl Files {
    pub fn around(document: &Uri, open: &Arc<Open>) -> Self {
        let path = protocol::path(document);
        Self {
            folder: path.as_deref().and_then(Path::parent).map(Path::to_owned),
            open: Arc::clone(open),
        }
    }

    /// Returns the URI by which the editor knows the file with this identity, or would.
    pub fn uri(&self, identity: &Path) -> Uri {
        let open = self
            .open
            .get(identity)
            .and_then(|(uri, _)| uri.parse().ok());
        open.unwrap_or_else(|| protocol::uri(identity))
    }
}

impl Loader for Files {
    fn load(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.folder.is_none() {
            return Err(io::Error::other("this document is not saved in a folder"));
        }
        let identity = self.identity(path);
        match self.open.get(&identity) {
            Some((_, text)) => Ok(text.as_bytes().to_vec()),
            None => Disk.load(&identity),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        match &self.folder {
            Some(folder) => files::identity(&folder.join(path)),
            None => path.to_owned(),
        }
    }
}
