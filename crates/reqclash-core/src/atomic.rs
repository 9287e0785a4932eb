//! Writes a file so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::iter;
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

/// A longer chain of links is a loop.
const MAX_LINKS: usize = 40;

/// Makes or replaces the file at `path`, and keeps its permissions. A link is replaced, and not followed.
pub fn replace(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<()> {
    let (file, temporary) = temporary_beside(path)?.into_parts();
    if let Ok(old) = fs::metadata(path) {
        file.set_permissions(old.permissions())?;
    }
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    out.flush()?;
    out.get_ref().sync_all()?;
    Ok(temporary.persist(path)?)
}

/// The absolute path with its symbolic links resolved, even one whose target does not exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let targets =
        iter::successors(Some(whole.clone()), |link| Some(link.parent()?.join(link.read_link().ok()?)));
    let target = targets.take(MAX_LINKS).last().unwrap_or(whole);
    let in_resolved_folder = || Some(dunce::canonicalize(target.parent()?).ok()?.join(target.file_name()?));
    dunce::canonicalize(&target).ok().or_else(in_resolved_folder).unwrap_or(target)
}

/// Fails now where the folder of `path` would make [`replace`] fail later.
pub fn check_writable(path: &Path) -> io::Result<()> {
    temporary_beside(path).map(drop)
}

/// Whether another program, such as Excel, has the file open in a way that keeps Windows from replacing it.
pub fn is_in_use(path: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && File::options()
            .write(true)
            .open(path)
            .is_err_and(|it| it.raw_os_error() == Some(SHARING_VIOLATION))
}

/// With the permissions of any new file. A plain temporary one would be readable by its owner alone.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".reqclash-").make_in(folder, |path| File::create_new(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(windows)]
    fn a_file_that_is_shared_only_for_reading_is_in_use() {
        use std::os::windows::fs::OpenOptionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("review.xlsx");
        let excel = File::options().write(true).create_new(true).share_mode(1).open(&path).unwrap();
        assert!(is_in_use(&path));
        drop(excel);
        assert!(!is_in_use(&path));
    }

    #[test]
    fn a_write_that_fails_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report");
        replace(&path, |out| out.write_all(b"old")).unwrap();
        replace(&path, |out| out.write_all(b"new").and(Err(io::ErrorKind::StorageFull.into()))).unwrap_err();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
