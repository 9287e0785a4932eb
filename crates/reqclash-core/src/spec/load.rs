//! The requirements of several files as one list.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use reqclash_read::{Contents, Document, Error, Options, Place, Source};
use rustc_hash::FxHashMap;

use super::Requirement;
use crate::Message;

/// A file, row or sentence that is not checked.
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
    /// The requirements, in the order of the files.
    pub requirements: Vec<Requirement>,
    /// What was left out, in the order of the files.
    pub skipped: Vec<Skipped>,
    /// What the user should know about how the files were read.
    pub notices: Vec<Message>,
    /// Each file that gave requirements, with the SHA-256 of its bytes.
    pub hashes: Vec<(String, String)>,
}

impl Reading {
    /// Reads files and folders.
    pub fn of_files(paths: &[PathBuf], options: &Options) -> Result<Self, Error> {
        let mut reading = Self::default();
        let mut links = Vec::new();
        for Source { path, contents } in reqclash_read::read_all(paths, options)? {
            let source = if path == Path::new("-") { "<stdin>".into() } else { path.to_string_lossy() };
            let location = source.to_string();
            match contents {
                Contents::Read { document, sha256 } => {
                    reading.hashes.push((location, sha256));
                    reading.add(source.into(), document, &mut links);
                }
                Contents::Skipped(reason) => reading.skipped.push(Skipped { location, reason }),
                Contents::Failed(problem) => {
                    reading.skipped.push(Skipped { location, reason: problem.to_string() });
                    let mut notice = Message::from(Error { path, problem });
                    notice.text.push_str(". This file is not checked");
                    reading.notices.push(notice);
                }
            }
        }
        reading.link(&links);
        Ok(reading)
    }

    fn add(&mut self, source: Arc<str>, document: Document, links: &mut Vec<Vec<String>>) {
        let locate = |place: Place| format!("{source}:{place}");
        self.notices.extend(
            document
                .notices
                .iter()
                .map(|it| Message::of_reader(format!("{source}: {}", it.text), it.options)),
        );
        self.skipped.extend(
            document.skipped.into_iter().map(|it| Skipped { location: locate(it.place), reason: it.reason }),
        );
        for record in document.records {
            links.push(record.links);
            self.requirements.push(Requirement {
                id: record.id,
                text: record.text,
                title: record.title,
                section: record.section,
                parent: record.parent,
                parent_source: None,
                attributes: record.attributes,
                source: source.clone(),
                line: record.place.line(),
                location: locate(record.place),
            });
        }
    }

    /// Sets each requirement's parent to the first of its `links` that identifies exactly one requirement, in another
    /// file.
    fn link(&mut self, links: &[Vec<String>]) {
        let mut owners = FxHashMap::default();
        for it in &self.requirements {
            owners.entry(it.id.clone()).and_modify(|owner| *owner = None).or_insert(Some(it.source.clone()));
        }
        for (it, links) in self.requirements.iter_mut().zip(links) {
            let owner = |id: &String| {
                Some((id.clone(), owners.get(id)?.clone().filter(|owner| *owner != it.source)?))
            };
            if let Some((id, source)) = links.iter().find_map(owner) {
                (it.parent, it.parent_source) = (Some(id), Some(source));
            }
        }
    }
}
