//! A lock across processes, which lets one writer at a time read and replace a file.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// The lock is on a separate file, since the target is replaced on each write. The system releases it if the
/// process is killed.
pub(super) struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    pub(super) fn beside(target: &Path) -> io::Result<Self> {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let path = target.with_file_name(format!(".{name}.lock"));
        loop {
            let file = match File::create_new(&path) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => match open_regular_file(&path) {
                    Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                    file => file?,
                },
                file => file?,
            };
            match file.lock() {
                // A network share may have no locks. The write is still atomic.
                Err(cause) if cause.kind() == ErrorKind::Unsupported => {}
                locked => locked?,
            }
            // The previous holder may have removed the file between the open and the lock.
            let held = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that is left behind does no harm: the next writer reuses it.
        _ = fs::remove_file(&self.path);
    }
}

/// Refuses a symbolic link, which could come with a cloned repository and point anywhere.
fn open_regular_file(path: &Path) -> io::Result<File> {
    if !path.symlink_metadata()?.is_file() {
        return Err(io::Error::other(format!("{} is in the way of the lock, so delete it", path.display())));
    }
    // Windows cannot lock a file that is open only for appending.
    File::options().read(true).append(true).open(path)
}
