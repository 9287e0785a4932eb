//! Lets one writer at a time, of any process, read and replace a file.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Held on a file of its own, since the guarded one is replaced. A killed writer's lock ends with it.
pub(super) struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    pub(super) fn beside(guarded: &Path) -> io::Result<Self> {
        let name = guarded.file_name().unwrap_or_default().to_string_lossy();
        let path = guarded.with_file_name(format!(".{name}.lock"));
        loop {
            let file = match File::create_new(&path) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => match open_plain(&path) {
                    Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                    file => file?,
                },
                file => file?,
            };
            file.lock()?;
            // The writer before may have removed the file that was opened here.
            let held = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that stays behind is empty, and is used again.
        _ = fs::remove_file(&self.path);
    }
}

/// A link may have come with a repository, and lead anywhere.
fn open_plain(path: &Path) -> io::Result<File> {
    if !path.symlink_metadata()?.is_file() {
        return Err(io::Error::other(format!("{} is in the way of the lock, so delete it", path.display())));
    }
    File::options().append(true).open(path)
}
