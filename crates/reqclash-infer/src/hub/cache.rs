//! One model's folder in the Hugging Face cache, written so that no reader ever sees half a file.
//!
//! ```text
//! models--owner--name/refs/NAME               the commit of a branch or tag, when last asked for
//!                     blobs/ETAG              contents; ETAG.incomplete while they arrive
//!                     snapshots/COMMIT/FILE   a link to the blob
//!                     .no_exist/COMMIT/FILE   the hub said that there is no such file
//! .locks/models--owner--name/ETAG.lock        held by the process that writes the blob
//! ```

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::name::{Revision, is_plain_word};
use crate::Error;

pub(super) struct Cache {
    pub(super) folder: PathBuf,
    locks: PathBuf,
}

impl Cache {
    pub(super) fn new(root: &Path, repository: &str) -> Self {
        let name = format!("models--{}", repository.replace('/', "--"));
        Self { folder: root.join(&name), locks: root.join(".locks").join(name) }
    }

    /// The commit that `revision` meant when it was last resolved. Its files need not be here.
    pub(super) fn commit_of(&self, revision: Revision<'_>) -> Option<String> {
        if let Revision::Commit(commit) = revision {
            return Some(commit.to_owned());
        }
        let text = fs::read_to_string(self.ref_path(revision)).ok()?;
        Some(text.trim().to_owned()).filter(|commit| is_plain_word(commit))
    }

    /// Records what the hub resolved `revision` to. As in the Python tools, a commit hash gets no ref.
    pub(super) fn set_commit_of(&self, revision: Revision<'_>, commit: &str) -> Result<(), Error> {
        if let Revision::Commit(_) = revision {
            return Ok(());
        }
        let _lock = self.lock("refs")?;
        let (partial, path) = (self.folder.join("ref.incomplete"), self.ref_path(revision));
        create_parent(&path)?;
        fs::write(&partial, commit).and_then(|()| fs::rename(&partial, &path)).map_err(Error::io(&path))
    }

    /// The commits that have a snapshot, whole or not, in alphabetical order.
    pub(super) fn commits(&self) -> BTreeSet<String> {
        let snapshots = fs::read_dir(self.folder.join("snapshots")).into_iter().flatten().flatten();
        snapshots.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    pub(super) fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    pub(super) fn holds(&self, commit: &str, file: &str) -> bool {
        self.snapshot(commit).join(file).is_file()
    }

    pub(super) fn is_marked_absent(&self, commit: &str, file: &str) -> bool {
        self.absence_mark(commit, file).exists()
    }

    pub(super) fn mark_absent(&self, commit: &str, file: &str) -> Result<(), Error> {
        create(&self.absence_mark(commit, file)).map(drop)
    }

    /// Adds `file` to a snapshot. Unless its contents are here already, `complete` must leave them,
    /// whole and checked, at the path it is given, which may hold the start of an earlier attempt.
    pub(super) fn store(
        &self,
        commit: &str,
        file: &str,
        etag: &str,
        complete: impl FnOnce(&Path) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let _lock = self.lock(etag)?;
        if self.holds(commit, file) {
            return Ok(());
        }
        let blob = self.folder.join("blobs").join(etag);
        if !blob.is_file() {
            let partial = blob.with_added_extension("incomplete");
            create_parent(&partial)?;
            complete(&partial)?;
            fs::rename(&partial, &blob).map_err(Error::io(&blob))?;
        }
        let entry = self.snapshot(commit).join(file);
        create_parent(&entry)?;
        // Where links are not allowed, or a dangling one is in the way, the blob is moved instead.
        let target = format!("{}blobs/{etag}", "../".repeat(2 + file.matches('/').count()));
        if symlink(&target, &entry).is_err() && !entry.is_file() {
            fs::rename(&blob, &entry).map_err(Error::io(&entry))?;
        }
        Ok(())
    }

    fn ref_path(&self, revision: Revision<'_>) -> PathBuf {
        self.folder.join("refs").join(revision.as_str())
    }

    fn absence_mark(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join(".no_exist").join(commit).join(file)
    }

    /// Waits for a lock that lasts until the file is closed, as it is when a process dies.
    fn lock(&self, name: &str) -> Result<File, Error> {
        let path = self.locks.join(format!("{name}.lock"));
        let file = create(&path)?;
        // Some network file systems have no locks. A download that two processes mix up then fails its checksum.
        _ = file.lock();
        Ok(file)
    }
}

fn create(path: &Path) -> Result<File, Error> {
    create_parent(path)?;
    File::options().write(true).create(true).truncate(false).open(path).map_err(Error::io(path))
}

fn create_parent(path: &Path) -> Result<(), Error> {
    path.parent().map_or(Ok(()), |parent| fs::create_dir_all(parent).map_err(Error::io(parent)))
}

#[cfg(unix)]
fn symlink(target: &str, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn symlink(_target: &str, _link: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
