//! Weights that were converted for a kernel, kept on disk so that later runs only map them.
//!
//! Each matrix has a file, which ends in a checksum of its bytes and of what they were made from. So a
//! file that is stale, cut short or damaged is made again, and the folder may be deleted at any time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use memmap2::{Mmap, MmapOptions};
use tempfile::Builder;

use crate::kernels::panel;
use crate::weights::map;

/// The converted weights of one model.
#[derive(Default)]
pub(crate) struct Prepared {
    /// Without one, nothing is kept.
    pub(crate) folder: Option<PathBuf>,
    /// All that decides the bytes, besides a matrix's name.
    pub(crate) origin: String,
}

impl Prepared {
    /// The `size` bytes kept under `name`, which `convert` makes if there are none.
    pub(crate) fn get(&self, name: &str, size: usize, convert: impl FnOnce(&mut [u8])) -> io::Result<Mmap> {
        if let Some(kept) = self.folder.as_ref().and_then(|folder| self.read(folder, name, size)) {
            return Ok(kept);
        }
        let mut bytes = panel::allocate(size)?;
        convert(&mut bytes);
        if let Some(folder) = &self.folder {
            // A folder that cannot be written to costs only time.
            let _ = self.write(folder, name, &bytes);
        }
        bytes.make_read_only()
    }

    fn read(&self, folder: &Path, name: &str, size: usize) -> Option<Mmap> {
        let file = File::open(folder.join(name)).ok()?;
        let whole = map(&file, &MmapOptions::new()).ok()?;
        let (bytes, checksum) = whole.split_at_checked(size)?;
        if checksum != self.checksum(name, bytes) {
            return None;
        }
        map(&file, MmapOptions::new().len(size)).ok()
    }

    fn write(&self, folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        // Unlike a usual temporary file, this one can be read by the others who share the models.
        let mut file = Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.write_all(&self.checksum(name, bytes))?;
        file.persist(folder.join(name))?;
        Ok(())
    }

    fn checksum(&self, name: &str, bytes: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        for part in [self.origin.as_bytes(), name.as_bytes(), bytes] {
            hasher.update(part);
        }
        hasher.finalize().to_le_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first byte of what is returned, where a new conversion would give `new`.
    fn first_byte(folder: &Path, origin: &str, new: u8) -> u8 {
        let prepared = Prepared { folder: Some(folder.to_owned()), origin: origin.to_owned() };
        let bytes = prepared.get("layer", 100, |bytes| bytes.fill(new)).unwrap();
        assert_eq!(bytes.len(), 100);
        bytes[0]
    }

    #[test]
    fn weights_are_converted_once_for_each_origin() {
        let folder = tempfile::tempdir().unwrap();
        let firsts = [("old", 1), ("old", 2), ("new", 3), ("new", 4)];
        assert_eq!(firsts.map(|(origin, new)| first_byte(folder.path(), origin, new)), [1, 1, 3, 3]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_damaged_file_is_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("layer");
        let damages: [fn(&mut Vec<u8>); 4] =
            [|it| it[50] ^= 1, |it| it.truncate(60), Vec::clear, |it| it.push(0)];
        first_byte(folder.path(), "same", 0);
        for (new, damage) in (1..).zip(damages) {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(&path, bytes).unwrap();
            assert_eq!(first_byte(folder.path(), "same", new), new);
        }
    }

    #[test]
    fn a_folder_that_cannot_be_made_is_done_without() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!([1, 2].map(|new| first_byte(file.path(), "same", new)), [1, 2]);
    }
}
