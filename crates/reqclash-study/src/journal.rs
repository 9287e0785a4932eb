//! Finished work with what it cost, so that a study that was killed goes on where it stopped.
//!
//! The file is JSON lines: a header, then one line for each piece of work. A line counts once its
//! line break is on disk.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, VERSION, hardware};

/// Raised with any change to the header or to what is kept under a key.
const FORMAT: u32 = 1;
const REMEDY: &str = "choose another output folder, or remove this file to start afresh";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// The version that began it.
    reqclash: Option<String>,
    /// The models' arithmetic when it was begun.
    precision: Option<String>,
    /// Everything that the entries depend on.
    #[serde(default)]
    terms: Map<String, Value>,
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
    /// The version and the precision that began it, where they are known to be others.
    begun_with: Vec<String>,
    /// The start of a last line that was cut off, which goes when the next one comes.
    cut_off_at: Option<u64>,
}

impl Journal {
    /// Opens or starts a journal, and locks it. One that is refused is left as it is.
    pub(crate) fn open(path: &Path, terms: &impl Serialize) -> Result<Self, Error> {
        let failed = |cause: io::Error| Error::in_file(path, cause);
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
        // A file system without locks is no reason to refuse the work.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::in_file(path, "another study is at work in this folder"));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed)?;

        let mut journal = Self {
            path: path.to_owned(),
            file,
            entries: BTreeMap::new(),
            begun_with: Vec::new(),
            cut_off_at: None,
        };
        let terms = journal.parse(&journal.line(terms)?)?;
        if bytes.is_empty() {
            let (reqclash, precision) = (Some(VERSION.to_owned()), Some(hardware::precision()));
            let header = Header { format: FORMAT, reqclash, precision, terms };
            journal.append(&journal.line(&header)?)?;
            return Ok(journal);
        }
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let mut lines = bytes[..whole].split_inclusive(|&byte| byte == b'\n');
        journal.accept(lines.next().unwrap_or_default(), &terms)?;
        lines.try_for_each(|line| journal.learn(line))?;
        journal.cut_off_at = (whole < bytes.len()).then_some(whole as u64);
        Ok(journal)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.entries.get(key).map(T::deserialize).transpose().map_err(|cause| self.damaged(cause))
    }

    /// Returns the value as it is read back, so that a resumed study reports the very same digits.
    pub(crate) fn put<T: Serialize + DeserializeOwned>(&mut self, key: &str, value: T) -> Result<T, Error> {
        let line = self.line(&Entry { key: key.to_owned(), value })?;
        self.append(&line)?;
        self.learn(&line)?;
        T::deserialize(&self.entries[key]).map_err(|cause| self.damaged(cause))
    }

    /// Keeps terms that not every study has, by name. If any has changed, it refuses and keeps none.
    pub(crate) fn agree(&mut self, terms: &[(String, String)]) -> Result<(), Error> {
        let (known, new): (Vec<_>, Vec<_>) =
            terms.iter().partition(|(name, _)| self.entries.contains_key(name));
        if let Some((name, _)) = known.iter().find(|(name, value)| self.entries[name] != *value) {
            return Err(self.refuse(format!("this journal was begun with another {name}")));
        }
        new.into_iter().try_for_each(|(name, value)| self.put(name, value.clone()).map(drop))
    }

    /// The terms that were agreed and whose names start with `prefix`, without it.
    pub(crate) fn agreed(&self, prefix: &str) -> BTreeMap<String, String> {
        let term = |(key, value): (&String, &Value)| {
            Some((key.strip_prefix(prefix)?.to_owned(), value.as_str()?.to_owned()))
        };
        self.entries.iter().filter_map(term).collect()
    }

    /// A sentence, if figures may stem from another version or precision, whose results and speed may differ.
    pub(crate) fn assumption(&self) -> Option<String> {
        let others = self.begun_with.join(" and ");
        (!others.is_empty())
            .then(|| format!("The study was begun with {others}, and finished work was not done again."))
    }

    fn accept(&mut self, header: &[u8], terms: &Map<String, Value>) -> Result<(), Error> {
        let Header { format, reqclash, precision, terms: theirs } = self.parse(header)?;
        if format != FORMAT {
            return Err(
                self.refuse(format!("this journal has format {format}, and this reqclash reads {FORMAT}"))
            );
        }
        let version = reqclash.filter(|it| it != VERSION).map(|it| format!("reqclash {it}"));
        let precision =
            precision.filter(|it| *it != hardware::precision()).map(|it| format!("models in {it}"));
        self.begun_with = version.into_iter().chain(precision).collect();
        let names = terms.keys().chain(theirs.keys()).unique();
        match names.filter(|&name| terms.get(name) != theirs.get(name)).join(", ").as_str() {
            "" => Ok(()),
            changed => Err(self.refuse(format!("this journal was begun with other settings ({changed})"))),
        }
    }

    fn learn(&mut self, line: &[u8]) -> Result<(), Error> {
        let Entry { key, value } = self.parse(line)?;
        self.entries.insert(key, value);
        Ok(())
    }

    fn append(&mut self, line: &[u8]) -> Result<(), Error> {
        let mut write = || -> io::Result<()> {
            if let Some(end) = self.cut_off_at.take() {
                self.file.set_len(end)?;
                self.file.seek(SeekFrom::Start(end))?;
            }
            self.file.write_all(line)?;
            self.file.sync_data()
        };
        write().map_err(|cause| Error::in_file(&self.path, cause))
    }

    fn line(&self, value: &impl Serialize) -> Result<Vec<u8>, Error> {
        let mut line = serde_json::to_vec(value).map_err(|cause| Error::in_file(&self.path, cause))?;
        line.push(b'\n');
        Ok(line)
    }

    fn parse<T: DeserializeOwned>(&self, line: &[u8]) -> Result<T, Error> {
        serde_json::from_slice(line).map_err(|cause| self.damaged(cause))
    }

    fn damaged(&self, cause: serde_json::Error) -> Error {
        self.refuse(format!("this is no journal of a study, or it is damaged ({cause})"))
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
    fn the_work_of_another_version_or_precision_is_kept_and_said_to_be_so() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let open = || Journal::open(file.path(), &json!({})).unwrap();
        open().put("a", 1).unwrap();
        assert_eq!(open().assumption(), None);

        let text = fs::read_to_string(&file).unwrap();
        fs::write(&file, text.replace(VERSION, "0.0.1").replace(&hardware::precision(), "f64")).unwrap();
        assert_eq!(open().get("a").unwrap(), Some(1));
        assert!(open().assumption().unwrap().contains("reqclash 0.0.1 and models in f64"));
    }

    #[test]
    fn a_second_study_and_a_changed_revision_are_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut journal = Journal::open(file.path(), &json!({})).unwrap();
        let second = Journal::open(file.path(), &json!({})).err().unwrap();
        assert!(second.to_string().contains("another study is at work"));

        let mut agree = |revision: &str| journal.agree(&[("revision of m".to_owned(), revision.to_owned())]);
        assert!(agree("abc").is_ok() && agree("abc").is_ok());
        assert!(agree("def").unwrap_err().to_string().contains("another revision of m"));
    }
}
