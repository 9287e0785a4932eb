//! A cache on disk of weights that were converted for a kernel, so that later runs only map them.
//!
//! Each matrix has a file, which ends in a checksum of its bytes and of the model's identity. So a file
//! that is stale, truncated or damaged is made again, and the folder may be deleted at any time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use memmap2::{Mmap, MmapOptions};
use sha2::{Digest, Sha256};
use tempfile::Builder;

use super::map;
use crate::files::WEIGHTS;
use crate::kernels::{int8, panel};
use crate::{Error, ModelFiles, ModelId, Precision};

/// A collision of two folders' names would cost only a conversion, so a short hash is enough.
const FOLDER_HASH_BYTES: usize = 8;

/// The converted weights of one model.
#[derive(Default)]
pub(crate) struct ConversionCache {
    /// Without a folder, nothing is stored.
    folder: Option<PathBuf>,
    /// Everything besides a matrix's name that decides its converted bytes.
    key: String,
}

impl ConversionCache {
    pub(super) fn of(files: &ModelFiles, precision: Precision) -> Self {
        // All names of one model share its conversions. The digest reveals a file that was replaced
        // under the same commit, and that differs only where the digest does not sample.
        let id = ModelId { name: String::new(), ..files.id(precision) };
        Self { folder: folder(files, precision), key: format!("{id} {}", files.metadata_digest()) }
    }

    /// The `size` bytes stored under `name`, which `convert` makes if there are none.
    pub(crate) fn get(&self, name: &str, size: usize, convert: impl FnOnce(&mut [u8])) -> io::Result<Mmap> {
        if let Some(stored) = self.folder.as_ref().and_then(|folder| self.read(folder, name, size)) {
            return Ok(stored);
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
        for part in [self.key.as_bytes(), name.as_bytes(), bytes] {
            hasher.update(part);
        }
        hasher.finalize().to_le_bytes()
    }
}

/// The folder is named after the real path of the weights, so that weights which are retrained in place overwrite their
/// old conversions, and after the format.
fn folder(files: &ModelFiles, precision: Precision) -> Option<PathBuf> {
    let hash = Sha256::digest(files.path(WEIGHTS).canonicalize().ok()?.as_os_str().as_encoded_bytes());
    let format = match precision {
        Precision::Int8 => int8::current()?.format(),
        other => other.to_string(),
    };
    Some(files.assets()?.join(format!("{}-{format}", hex::encode(&hash[..FOLDER_HASH_BYTES]))))
}

/// Deletes the converted weights in `assets`, except those of the `kept` models. Returns how many bytes that freed.
pub(crate) fn remove_conversions(assets: &Path, kept: &[(Precision, ModelFiles)]) -> Result<u64, Error> {
    if !assets.exists() {
        return Ok(0);
    }
    let kept: Vec<_> = kept.iter().filter_map(|(precision, files)| folder(files, *precision)).collect();
    let remove = |folder: &Path| -> io::Result<u64> {
        let bytes = fs::read_dir(folder)?.map(|file| Ok(file?.metadata()?.len())).sum::<io::Result<u64>>()?;
        fs::remove_dir_all(folder).map(|()| bytes)
    };
    let mut freed = 0;
    for entry in fs::read_dir(assets).map_err(Error::io(assets))? {
        let path = entry.map_err(Error::io(assets))?.path();
        if path.is_dir() && !kept.contains(&path) {
            freed += remove(&path).map_err(Error::io(&path))?;
        }
    }
    Ok(freed)
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use super::*;
    use crate::files::{CONFIG, TOKENIZER};

    /// The first byte of what is returned, where a new conversion would give `new`.
    fn first_byte(folder: &Path, key: &str, new: u8) -> u8 {
        let cache = ConversionCache { folder: Some(folder.to_owned()), key: key.to_owned() };
        let bytes = cache.get("layer", 100, |bytes| bytes.fill(new)).unwrap();
        assert_eq!(bytes.len(), 100);
        bytes[0]
    }

    #[test]
    fn weights_are_converted_once_for_each_key() {
        let folder = tempfile::tempdir().unwrap();
        let firsts = [("old", 1), ("old", 2), ("new", 3), ("new", 4)];
        assert_eq!(firsts.map(|(key, new)| first_byte(folder.path(), key, new)), [1, 1, 3, 3]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn replaced_weights_are_converted_again_but_another_name_changes_nothing() {
        let (model, assets) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        for file in [CONFIG, TOKENIZER] {
            fs::write(model.path().join(file), r#"{"model_type": "bert"}"#).unwrap();
        }
        let write_weights = |bytes: &[u8], modified_seconds| {
            let mut file = File::create(model.path().join(WEIGHTS)).unwrap();
            file.write_all(bytes).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs(modified_seconds)).unwrap();
        };
        let load = |name, new| {
            let (commit, assets) = (Some("commit".to_owned()), Some(assets.path().to_owned()));
            let files = ModelFiles::open(name, model.path().to_owned(), commit, assets).unwrap();
            let cache = ConversionCache::of(&files, Precision::F32);
            (files.id(Precision::F32).weights, cache.get("layer", 1, |bytes| bytes.fill(new)).unwrap()[0])
        };

        let mut weights = vec![0; 1 << 20];
        write_weights(&weights, 1000);
        let (digest, _) = load("model", 1);
        assert_eq!(load("model@main", 2), (digest.clone(), 1));

        let between_samples = 10_000;
        weights[between_samples] = 1;
        write_weights(&weights, 2000);
        assert_eq!(load("model", 3), (digest, 3));

        *weights.last_mut().unwrap() = 1;
        write_weights(&weights, 2000);
        assert_eq!(load("model", 4).1, 4);
        assert_eq!(fs::read_dir(assets.path()).unwrap().count(), 1);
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
    fn weights_are_converted_each_time_if_the_folder_cannot_be_made() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!([1, 2].map(|new| first_byte(file.path(), "same", new)), [1, 2]);
    }
}
