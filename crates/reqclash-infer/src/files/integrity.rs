//! Checks a file against the hash by which the hub names its contents: SHA-256 for large files, and git's
//! blob hash for the rest.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::iter;
use std::path::{Path, PathBuf};

use sha1::Sha1;
use sha2::{Digest, Sha256};

pub(crate) const BUFFER_BYTES: usize = 256 * 1024;

/// How a file compares with the hash in its blob's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integrity {
    /// The file is what the hub sent.
    Intact,
    /// The file differs from what the hub sent.
    Altered,
    /// The file is not a link to a blob, as in a copied folder, so there is no hash to compare with.
    NoHash,
}

impl Integrity {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        // This fails for a loop of links.
        path.metadata()?;
        // The first hash counts. The Python tools may link on to a shared store, which names files by another hash.
        let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        let links: Vec<_> = iter::successors(Some(path.to_owned()), target).collect();
        let Some(checksum) = links.iter().find_map(|link| Checksum::of(link.file_name()?.to_str()?)) else {
            return Ok(Self::NoHash);
        };
        Ok(if checksum.matches(path)? { Self::Intact } else { Self::Altered })
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Checksum<'a> {
    Sha256(&'a str),
    GitBlob(&'a str),
}

impl<'a> Checksum<'a> {
    /// Reads an ETag or a blob's name as a hash, whose kind is told by its length.
    pub(crate) fn of(name: &'a str) -> Option<Self> {
        match name.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(name.len())? {
            64 => Some(Self::Sha256(name)),
            40 => Some(Self::GitBlob(name)),
            _ => None,
        }
    }

    pub(crate) fn matches(self, path: &Path) -> io::Result<bool> {
        let (expected, found) = match self {
            Self::Sha256(expected) => (expected, digest(Sha256::new(), path)?),
            Self::GitBlob(expected) => {
                let header = format!("blob {}\0", fs::metadata(path)?.len());
                (expected, digest(Sha1::new_with_prefix(header), path)?)
            }
        };
        Ok(found.eq_ignore_ascii_case(expected))
    }
}

fn digest(mut hash: impl Digest, path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let count = bytes.len();
        hash.update(bytes);
        reader.consume(count);
    }
    Ok(hex::encode(hash.finalize()))
}
