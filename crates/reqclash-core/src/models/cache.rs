//! Model outputs on disk, by content. The cache only ever saves time: when it fails, the check goes on without it.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use rusqlite::{Connection, ErrorCode, OptionalExtension};
use sha2::{Digest, Sha256};

const FILE: &str = "outputs-1.sqlite";
/// Change it with the rounding of any kernel, so that a check gives the same result with and without the cache.
const ARITHMETIC: &str = "4";

/// A hash of a model's identity, its input, and the version of this program.
pub(crate) type Key = [u8; 32];

pub(crate) fn key(model: &str, input: &[impl AsRef<str>]) -> Key {
    let parts =
        [env!("CARGO_PKG_VERSION"), ARITHMETIC, model].into_iter().chain(input.iter().map(AsRef::as_ref));
    parts
        .fold(Sha256::new(), |hash, part| {
            hash.chain_update((part.len() as u64).to_le_bytes()).chain_update(part)
        })
        .finalize()
        .into()
}

/// `REQCLASH_CACHE_DIR`, or else `reqclash` in the user's folder for caches.
pub(crate) fn default_folder() -> Option<PathBuf> {
    let named = env::var_os("REQCLASH_CACHE_DIR").filter(|folder| !folder.is_empty());
    named.map(PathBuf::from).or_else(|| Some(choose_native_strategy().ok()?.cache_dir().join("reqclash")))
}

#[derive(Debug, Default)]
pub(crate) struct Cache {
    open: Option<(Connection, PathBuf)>,
    /// What went wrong, for the user.
    pub notices: Vec<String>,
}

impl Cache {
    pub(crate) fn open(folder: &Path) -> Self {
        let (mut cache, path) = (Self::default(), folder.join(FILE));
        if let Err(error) = fs::create_dir_all(folder) {
            cache.notices.push(format!(
                "running without the cache, since {} cannot be made: {error}",
                folder.display()
            ));
            return cache;
        }
        let connection = connect(&path).or_else(|error| {
            if cache.remove_if_damaged(&path, &error) { connect(&path) } else { Err(error) }
        });
        match connection {
            Ok(connection) => cache.open = Some((connection, path)),
            Err(error) => cache.notices.push(unusable(&path, &error)),
        }
        cache
    }

    pub(crate) fn get(&mut self, key: &Key) -> Option<Vec<u8>> {
        let stored: Vec<u8> = self.attempt(|connection| {
            connection
                .prepare_cached("SELECT value FROM outputs WHERE key = ?")?
                .query_row([key], |row| row.get(0))
                .optional()
        })??;
        // SQLite does not notice damage inside a value.
        let (values, _) = stored.split_last_chunk().filter(|(values, sum)| checksum(key, values) == **sum)?;
        Some(values.to_vec())
    }

    pub(crate) fn put(&mut self, outputs: impl IntoIterator<Item = (Key, Vec<u8>)>) {
        self.attempt(|connection| {
            let transaction = connection.transaction()?;
            for (key, mut stored) in outputs {
                stored.extend(checksum(&key, &stored));
                transaction
                    .prepare_cached("INSERT OR REPLACE INTO outputs VALUES (?, ?)")?
                    .execute((key, stored))?;
            }
            transaction.commit()
        });
    }

    /// Runs a query, and gives the cache up if it fails.
    fn attempt<T>(&mut self, query: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Option<T> {
        let error = match query(&mut self.open.as_mut()?.0) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let (_, path) = self.open.take()?;
        if self.remove_if_damaged(&path, &error) {
            self.open = connect(&path).ok().map(|connection| (connection, path));
        } else {
            self.notices.push(unusable(&path, &error));
        }
        None
    }

    fn remove_if_damaged(&mut self, path: &Path, error: &rusqlite::Error) -> bool {
        let is_damaged =
            matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase));
        let is_removed = is_damaged && fs::remove_file(path).is_ok();
        if is_removed {
            self.notices.push(format!("the cache {} was damaged, and is being rebuilt", path.display()));
        }
        is_removed
    }
}

pub(super) fn encode_floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(super) fn decode_floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(10))?;
    // Damage from a power cut is noticed and costs only the cache, so nothing waits for the disk.
    connection.execute_batch("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value BLOB NOT NULL)")?;
    Ok(connection)
}

fn checksum(key: &Key, values: &[u8]) -> [u8; 4] {
    let mut sum = crc32fast::Hasher::new();
    sum.update(key);
    sum.update(values);
    sum.finalize().to_le_bytes()
}

fn unusable(path: &Path, error: &rusqlite::Error) -> String {
    format!("running without the cache, since {} cannot be used: {error}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    const VALUES: &[u8] = b"an output";

    fn filled() -> (tempfile::TempDir, Key) {
        let (folder, key) = (tempfile::tempdir().unwrap(), key("model", &["a", "b"]));
        Cache::open(folder.path()).put([(key, VALUES.to_vec())]);
        (folder, key)
    }

    #[test]
    fn an_output_is_found_again_by_its_model_and_input_alone() {
        let (folder, stored) = filled();
        let mut cache = Cache::open(folder.path());
        assert_eq!(cache.get(&stored).as_deref(), Some(VALUES));
        assert_eq!(cache.get(&key("model", &["ab", ""])), None);
        assert_eq!(cache.get(&key("other", &["a", "b"])), None);
    }

    #[test]
    fn a_damaged_file_is_rebuilt_with_a_notice() {
        let (folder, key) = filled();
        fs::write(folder.path().join(FILE), [7; 5000]).unwrap();
        let mut cache = Cache::open(folder.path());
        assert!(cache.notices[0].contains("damaged"));
        cache.put([(key, VALUES.to_vec())]);
        assert_eq!(cache.get(&key).as_deref(), Some(VALUES));
    }

    #[test]
    fn a_damaged_value_is_not_used() {
        let (folder, key) = filled();
        let mut bytes = fs::read(folder.path().join(FILE)).unwrap();
        let at = bytes.windows(VALUES.len()).position(|window| window == VALUES).unwrap();
        bytes[at] ^= 1;
        fs::write(folder.path().join(FILE), bytes).unwrap();
        assert_eq!(Cache::open(folder.path()).get(&key), None);
    }

    #[test]
    fn a_folder_that_cannot_be_made_costs_only_the_cache() {
        let (folder, key) = filled();
        let mut cache = Cache::open(&folder.path().join(FILE).join("below-a-file"));
        cache.put([(key, VALUES.to_vec())]);
        assert_eq!((cache.get(&key), cache.notices.len()), (None, 1));
    }
}
