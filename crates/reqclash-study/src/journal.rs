//! Records finished work and its cost, so that an interrupted study can resume where it stopped.
//!
//! The file has one JSON value on each line: a header, and then an entry for each piece of work. A line is
//! valid only once its line break is on disk.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::cost::model_precision;
use crate::{Error, VERSION};

/// Raise this with any change to the header, to a key, or to the value under a key.
const FORMAT: u32 = 1;
const REMEDY: &str = "choose another output folder, or remove this file to start again";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// The version of reqclash that started the journal.
    reqclash: Option<String>,
    /// The models' numeric precision when the journal was started.
    precision: Option<String>,
    /// The settings that all entries depend on.
    #[serde(default, rename = "terms")]
    settings: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    key: String,
    value: T,
}

pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    entries: BTreeMap<String, Value>,
    /// The version and the precision that the journal was started with, where they differ from the present
    /// ones.
    differences: Vec<String>,
    /// The offset of an incomplete last line, which is removed before the next line is written.
    incomplete_line_at: Option<u64>,
}

impl Journal {
    /// Opens or starts a journal, and locks it. A journal that is refused is not modified.
    pub(crate) fn open(path: &Path, settings: &impl Serialize) -> Result<Self, Error> {
        let failed = |cause: io::Error| Error::in_file(path, cause);
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
        // Other errors are ignored, so that a study also runs on a file system without locks.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::in_file(path, "another study is running in this folder"));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed)?;

        let mut journal = Self {
            path: path.to_owned(),
            file,
            entries: BTreeMap::new(),
            differences: Vec::new(),
            incomplete_line_at: None,
        };
        let settings = journal.parse(&journal.encode(settings)?)?;
        if bytes.is_empty() {
            let (reqclash, precision) = (Some(VERSION.to_owned()), Some(model_precision()));
            let header = Header { format: FORMAT, reqclash, precision, settings };
            journal.append(&journal.encode(&header)?)?;
            return Ok(journal);
        }
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let mut lines = bytes[..whole].split_inclusive(|&byte| byte == b'\n');
        journal.check_header(lines.next().unwrap_or_default(), &settings)?;
        lines.try_for_each(|line| journal.load_entry(line))?;
        journal.incomplete_line_at = (whole < bytes.len()).then_some(whole as u64);
        Ok(journal)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.entries.get(key).map(T::deserialize).transpose().map_err(|cause| self.damaged(cause))
    }

    /// Returns the value as it is read back, so that a resumed study reports the very same digits.
    pub(crate) fn put<T: Serialize + DeserializeOwned>(&mut self, key: &str, value: T) -> Result<T, Error> {
        let line = self.encode(&Entry { key: key.to_owned(), value })?;
        self.append(&line)?;
        self.load_entry(&line)?;
        T::deserialize(&self.entries[key]).map_err(|cause| self.damaged(cause))
    }

    /// Records named settings that not every study has. If one is already recorded with another value, it fails
    /// and records none.
    pub(crate) fn pin(&mut self, settings: &[(String, String)]) -> Result<(), Error> {
        let (known, new): (Vec<_>, Vec<_>) =
            settings.iter().partition(|(name, _)| self.entries.contains_key(name));
        if let Some((name, _)) = known.iter().find(|(name, value)| self.entries[name] != *value) {
            return Err(self.refuse(format!("this journal was started with another {name}")));
        }
        new.into_iter().try_for_each(|(name, value)| self.put(name, value.clone()).map(drop))
    }

    /// The pinned values whose names start with `prefix`, by their names without it.
    pub(crate) fn pinned(&self, prefix: &str) -> BTreeMap<String, String> {
        let entry = |(key, value): (&String, &Value)| {
            Some((key.strip_prefix(prefix)?.to_owned(), value.as_str()?.to_owned()))
        };
        self.entries.iter().filter_map(entry).collect()
    }

    /// A sentence for the report if the journal was started with another version or precision, whose results
    /// and speed may differ.
    pub(crate) fn assumption(&self) -> Option<String> {
        let others = self.differences.join(" and ");
        (!others.is_empty())
            .then(|| format!("The study was started with {others}, and finished work was not done again."))
    }

    fn check_header(&mut self, header: &[u8], settings: &Map<String, Value>) -> Result<(), Error> {
        let Header { format, reqclash, precision, settings: recorded } = self.parse(header)?;
        if format != FORMAT {
            return Err(
                self.refuse(format!("this journal has format {format}, and this reqclash reads {FORMAT}"))
            );
        }
        let version = reqclash.filter(|it| it != VERSION).map(|it| format!("reqclash {it}"));
        let precision = precision.filter(|it| *it != model_precision()).map(|it| format!("models in {it}"));
        self.differences = version.into_iter().chain(precision).collect();
        let names = settings.keys().chain(recorded.keys()).unique();
        match names.filter(|&name| settings.get(name) != recorded.get(name)).join(", ").as_str() {
            "" => Ok(()),
            changed => Err(self.refuse(format!("this journal was started with other settings ({changed})"))),
        }
    }

    fn load_entry(&mut self, line: &[u8]) -> Result<(), Error> {
        let Entry { key, value } = self.parse(line)?;
        self.entries.insert(key, value);
        Ok(())
    }

    fn append(&mut self, line: &[u8]) -> Result<(), Error> {
        let mut write = || -> io::Result<()> {
            if let Some(end) = self.incomplete_line_at.take() {
                self.file.set_len(end)?;
                self.file.seek(SeekFrom::Start(end))?;
            }
            self.file.write_all(line)?;
            self.file.sync_data()
        };
        write().map_err(|cause| Error::in_file(&self.path, cause))
    }

    fn encode(&self, value: &impl Serialize) -> Result<Vec<u8>, Error> {
        let mut line = serde_json::to_vec(value).map_err(|cause| Error::in_file(&self.path, cause))?;
        line.push(b'\n');
        Ok(line)
    }

    fn parse<T: DeserializeOwned>(&self, line: &[u8]) -> Result<T, Error> {
        serde_json::from_slice(line).map_err(|cause| self.damaged(cause))
    }

    fn damaged(&self, cause: serde_json::Error) -> Error {
        self.refuse(format!("this file is damaged, or is not the journal of a study ({cause})"))
    }

    fn refuse(&self, problem: String) -> Error {
        Error::in_file(&self.path, format!("{problem}; {REMEDY}")).about_output()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    #[test]
    fn a_line_that_was_cut_off_is_dropped_and_the_rest_is_kept() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let open = || Journal::open(file.path(), &json!({"seed": 1})).unwrap();
        open().put("a", 1).unwrap();
        open().put("b", 2).unwrap();
        let bytes = fs::read(&file).unwrap();
        fs::write(&file, &bytes[..bytes.len() - 4]).unwrap();

        open().put("c", 3).unwrap();
        assert_eq!(["a", "b", "c"].map(|key| open().get(key).unwrap()), [Some(1), None, Some(3)]);
    }

    #[test]
    fn work_from_another_version_or_precision_is_kept_and_reported() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let open = || Journal::open(file.path(), &json!({})).unwrap();
        open().put("a", 1).unwrap();
        assert_eq!(open().assumption(), None);

        let text = fs::read_to_string(&file).unwrap();
        fs::write(&file, text.replace(VERSION, "0.0.1").replace(&model_precision(), "f64")).unwrap();
        assert_eq!(open().get("a").unwrap(), Some(1));
        assert!(open().assumption().unwrap().contains("reqclash 0.0.1 and models in f64"));
    }

    #[test]
    fn a_second_study_and_a_changed_revision_are_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut journal = Journal::open(file.path(), &json!({})).unwrap();
        let second = Journal::open(file.path(), &json!({})).err().unwrap();
        assert!(second.to_string().contains("another study is running"));

        let mut pin = |revision: &str| journal.pin(&[("revision of m".to_owned(), revision.to_owned())]);
        assert!(pin("abc").is_ok() && pin("abc").is_ok());
        assert!(pin("def").unwrap_err().to_string().contains("another revision of m"));
    }
}
