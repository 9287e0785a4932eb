//! A requirement as its file states it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use reqclash_read::{Document, Place};

/// One requirement, with what surrounds it in its file.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// Unique within its source.
    pub id: String,
    /// The text as written.
    pub text: String,
    /// A short name.
    pub title: Option<String>,
    /// The heading that it stands under.
    pub section: Option<String>,
    /// The id of the requirement that it refines, in the same source.
    pub parent: Option<String>,
    /// The file, as the user named it.
    pub source: Arc<str>,
    /// The file and the place in it: `spec.csv:12`.
    pub location: String,
}

/// A row, line or sentence that is not a requirement.
#[derive(Clone, Debug)]
pub struct Skipped {
    /// The file and the place in it.
    pub location: String,
    /// Why it was left out.
    pub reason: String,
}

/// Everything that some files hold.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// In the order of the files.
    pub requirements: Vec<Requirement>,
    /// In the order of the files.
    pub skipped: Vec<Skipped>,
}

impl Reading {
    /// Reads each file once, however often it is named.
    pub fn of_files(
        paths: &[PathBuf],
        options: &reqclash_read::Options,
    ) -> Result<Self, reqclash_read::Error> {
        let mut reading = Self::default();
        for path in paths.iter().unique_by(|path| path.canonicalize().unwrap_or_else(|_| path.to_path_buf()))
        {
            reading.add(path, reqclash_read::read(path, options)?);
        }
        Ok(reading)
    }

    fn add(&mut self, path: &Path, document: Document) {
        let source = Arc::<str>::from(path.to_string_lossy());
        let locate = |place: Place| format!("{source}:{place}");
        self.skipped.extend(
            document.skipped.into_iter().map(|it| Skipped { location: locate(it.place), reason: it.reason }),
        );
        self.requirements.extend(document.records.into_iter().map(|record| Requirement {
            id: record.id,
            text: record.text,
            title: record.title,
            section: record.section,
            parent: record.parent,
            source: source.clone(),
            location: locate(record.place),
        }));
    }
}

impl Requirement {
    /// A requirement that comes from no file.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        let id = id.into();
        Self {
            location: id.clone(),
            id,
            text: text.into(),
            title: None,
            section: None,
            parent: None,
            source: "".into(),
        }
    }
}
