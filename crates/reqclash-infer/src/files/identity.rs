//! What identifies a model, for the caches and fitted weights that are valid for one model only.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Precision;

/// Training changes nearly every weight, so a few samples tell two models of one shape apart.
const SAMPLED_BLOCKS: u64 = 32;
/// One page, which is the least that a disk reads.
const BLOCK_BYTES: u64 = 4096;
/// Real headers are under 100 KiB. The limit keeps a damaged length from causing a long read.
const MAX_HEADER_BYTES: u64 = 4 << 20;
/// The digest is shown to users, and has to prevent only accidental collisions.
const DIGEST_BYTES: usize = 8;
/// A digest of the metadata is shown in place of a commit hash, and has the same length.
const METADATA_DIGEST_BYTES: usize = 20;

/// Everything besides the input that decides a model's output. Its `Display` form is a cache key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelId {
    /// The hub name or the folder, as it was given.
    pub name: String,
    /// The hub's commit hash or, for a folder, a digest of the files' sizes and modification times.
    pub revision: String,
    /// A digest of a sample of the weights, which is the same for every copy of the model, and any adapter's checksum.
    pub weights: String,
    /// The number format that the model runs in.
    pub precision: Precision,
}

impl fmt::Display for ModelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, revision, weights, precision } = self;
        write!(f, "{name} {revision} {weights} {precision}")
    }
}

/// Hashes the length, the header and evenly spaced blocks of a safetensors file, because hashing all of it
/// would take longer than loading it. A malformed file has a digest too, and is refused when it is loaded.
///
/// Digests are stored with fitted weights, so the result for a given file must not change.
pub(super) fn weights_digest(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let mut read = |start: u64, count: u64| -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        file.by_ref().take(count).read_to_end(&mut bytes)?;
        Ok(bytes)
    };

    let prefix_bytes = size_of::<u64>() as u64;
    let header_bytes = read(0, prefix_bytes)?.try_into().map_or(0, u64::from_le_bytes);
    let data_start = prefix_bytes + header_bytes.min(MAX_HEADER_BYTES);
    let mut hash = Sha256::new_with_prefix(length.to_le_bytes());
    hash.update(read(0, data_start)?);

    let last_offset = length.saturating_sub(data_start + BLOCK_BYTES);
    for block in 0..SAMPLED_BLOCKS {
        hash.update(read(data_start + last_offset * block / (SAMPLED_BLOCKS - 1), BLOCK_BYTES)?);
    }
    Ok(hex::encode(&hash.finalize()[..DIGEST_BYTES]))
}

/// Hashes the sizes and modification times of those `files` that `folder` has, so any rewrite changes it.
pub(super) fn metadata_digest(folder: &Path, files: impl Iterator<Item = &'static str>) -> String {
    let mut hash = Sha256::new();
    for file in files {
        let Ok(metadata) = fs::metadata(folder.join(file)) else { continue };
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        hash.update(file);
        hash.update(metadata.len().to_le_bytes());
        hash.update(modified.unwrap_or_default().as_nanos().to_le_bytes());
    }
    hex::encode(&hash.finalize()[..METADATA_DIGEST_BYTES])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const DATA_START: usize = 10;

    fn weights() -> Vec<u8> {
        let data = (0..250_000_u32).flat_map(u32::to_le_bytes);
        2_u64.to_le_bytes().into_iter().chain(*b"{}").chain(data).collect()
    }

    fn digest(bytes: &[u8]) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), bytes).unwrap();
        weights_digest(file.path()).unwrap()
    }

    #[test]
    fn the_digest_of_a_given_file_never_changes() {
        assert_eq!(digest(&weights()), "9df60e6c5248a033");
    }

    #[test]
    fn the_digest_covers_the_header_and_the_start_middle_and_end_of_the_data() {
        let length = weights().len();
        let middle = length / 2..length / 2 + length / (SAMPLED_BLOCKS as usize - 1);
        for changed in [DATA_START - 1..DATA_START, DATA_START..DATA_START + 1, middle, length - 1..length] {
            let mut bytes = weights();
            bytes[changed.clone()].iter_mut().for_each(|byte| *byte ^= 1);
            assert_ne!(digest(&bytes), digest(&weights()), "{changed:?}");
        }
    }

    #[test]
    fn a_malformed_file_has_a_digest() {
        let digests = [&[][..], &[1], &[0xff; 100]].map(digest);
        assert!(digests[0] != digests[1] && digests[1] != digests[2]);
    }

    #[test]
    fn an_id_is_shown_and_serialised_with_all_its_parts() {
        let stored = json!({"name": "owner/model", "revision": "abc", "weights": "123", "precision": "bf16"});
        let id = ModelId::deserialize(&stored).unwrap();
        assert_eq!(id.to_string(), "owner/model abc 123 bf16");
        assert_eq!(json!(id), stored);
    }
}
