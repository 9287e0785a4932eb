//! The requirements of several files as one list.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use reqclash_read::{Contents, Document, Error, Options, Place, SkipKind, Source};

use super::{Requirement, parents};
use crate::Message;

/// A file, row or sentence that is not checked.
#[derive(Clone, Debug)]
pub struct Skipped {
    /// The file and the place in it.
    pub location: String,
    /// Why it was left out.
    pub reason: String,
    /// The file.
    pub source: Arc<str>,
    /// All that was left out, if it is a part of the file.
    pub text: String,
    /// Whether it may be a requirement.
    pub kind: SkipKind,
}

impl Skipped {
    /// A requirement that was read, and is not checked.
    pub fn of_requirement(it: &Requirement, reason: String, kind: SkipKind) -> Self {
        Self { location: it.location.clone(), reason, source: it.source.clone(), text: it.text.clone(), kind }
    }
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
            let file = |reason, kind| Skipped {
                location: location.clone(),
                reason,
                source: location.as_str().into(),
                text: String::new(),
                kind,
            };
            match contents {
                Contents::Read { document, sha256 } => {
                    reading.hashes.push((location.clone(), sha256));
                    reading.add(source.into(), document, &mut links);
                }
                Contents::Skipped(reason) => reading.skipped.push(file(reason, SkipKind::NoRequirement)),
                Contents::Unread(problem) => {
                    reading.skipped.push(file(problem.to_string(), SkipKind::Unread));
                    let mut notice = Message::from(Error { path, problem });
                    notice.text.push_str(". This file is not checked");
                    reading.notices.push(notice);
                }
            }
        }
        parents::link(&mut reading.requirements, &links);
        reading.notices.extend(parents::break_cycles(&mut reading.requirements));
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
        let mut unread = document.skipped.iter().filter(|it| it.kind.is_unread());
        self.notices.extend(unread.next().map(|first| {
            let others = Some(unread.count())
                .filter(|&count| count > 0)
                .map(|count| format!(", like {count} more of the file"));
            let location = locate(first.place.clone());
            format!("{location}: {}. This part is not checked{}", first.reason, others.unwrap_or_default())
                .into()
        }));
        self.skipped.extend(document.skipped.into_iter().map(|it| Skipped {
            location: locate(it.place),
            reason: it.reason,
            source: source.clone(),
            text: it.text,
            kind: it.kind,
        }));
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
                party: None,
                line: record.place.line(),
                location: locate(record.place),
            });
        }
    }
}
