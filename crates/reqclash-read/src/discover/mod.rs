//! From the paths that a user names to the files to read, and an account of those passed over.

mod skip;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::formats::detect::Format;
use crate::text::normalize;
use crate::{Document, Error, Options, Problem, formats, load};

/// What became of one file.
#[derive(Debug)]
pub struct Source {
    /// As it was named, or from the folder that was named.
    pub path: PathBuf,
    /// What it holds.
    pub contents: Contents,
}

/// What a file holds.
#[derive(Debug)]
pub enum Contents {
    /// Requirements.
    Read {
        /// What was read.
        document: Document,
        /// Of the file's bytes, in hexadecimal.
        sha256: String,
    },
    /// Nothing to check, for this reason.
    PassedOver(String),
    /// Perhaps requirements, but it cannot be read. Only a file that was found in a folder ends so.
    Faulty(Problem),
}

/// Reads files, folders and `-` for standard input; each file once, however often it is reached.
///
/// What is read is in composed Unicode (NFC). No-break spaces become plain spaces; zero-width
/// spaces, soft hyphens and byte order marks are dropped.
///
/// # Errors
///
/// When a file that is named cannot be read or holds no requirement, or a folder holds none.
pub fn read_all(paths: &[PathBuf], options: &Options) -> Result<Vec<Source>, Error> {
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut seen: HashSet<_> = paths.iter().map(|path| identity(path)).collect();
    let excluded = Excluded::new(&options.exclude)?;
    let mut sources = Vec::new();
    for path in paths.iter().unique_by(|path| identity(path)) {
        if !path.is_dir() {
            let contents = match excluded.reason(path, Path::new("")) {
                Some(reason) => Contents::PassedOver(reason),
                None => read(path, options).map_err(|problem| Error { path: path.clone(), problem })?,
            };
            sources.push(Source { path: path.clone(), contents });
            continue;
        }
        let (first, mut repeats) = (sources.len(), false);
        for (file, fault) in walk(path) {
            if !seen.insert(identity(&file)) {
                repeats = true;
                continue;
            }
            let passed_over = || excluded.reason(&file, path).map(Contents::PassedOver);
            let contents =
                fault.map(Contents::Faulty).or_else(passed_over).unwrap_or_else(|| found(&file, options));
            sources.push(Source { path: file, contents });
        }
        if !repeats && !sources[first..].iter().any(|source| matches!(source.contents, Contents::Read { .. }))
        {
            return Err(barren(path, sources.split_off(first)));
        }
    }
    Ok(sources)
}

/// Every file that [`read_all`] would consider in `folder`. None is opened.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    walk(folder).map(|(file, _)| file).filter(|file| file.is_file())
}

fn read(path: &Path, options: &Options) -> Result<Contents, Problem> {
    let (file, options) = (path.to_owned(), normalized(options));
    load::parse_file(path, move |bytes| {
        if skip::is_own_output(bytes) {
            return Err(Problem::OwnOutput);
        }
        let document = formats::read(&file, bytes, &options)?;
        Ok(Contents::Read { document, sha256: hex::encode(Sha256::digest(bytes)) })
    })
}

/// Puts the names of columns in the same Unicode form as the text in which they are looked up.
fn normalized(options: &Options) -> Options {
    let name = |column: &Option<String>| column.as_deref().map(|name| normalize::text(name).into_owned());
    Options {
        id_column: name(&options.id_column),
        text_column: name(&options.text_column),
        ..options.clone()
    }
}

/// The files under `folder` that are neither hidden nor ignored by git, in the order of their names.
fn walk(folder: &Path) -> impl Iterator<Item = (PathBuf, Option<Problem>)> {
    let walk =
        WalkBuilder::new(folder).require_git(false).git_global(false).sort_by_file_name(Ord::cmp).build();
    let tidy = |path: &Path| path.strip_prefix(".").unwrap_or(path).to_owned();
    walk.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => None,
        Ok(entry) => Some((tidy(entry.path()), None)),
        Err(ignore::Error::WithPath { path, err }) => {
            Some((tidy(&path), Some(Problem::Unreadable(std::io::Error::other(err)))))
        }
        Err(error) => Some((folder.to_owned(), Some(Problem::Unreadable(std::io::Error::other(error))))),
    })
}

/// A folder holds much that is no specification, and that is no fault.
fn found(path: &Path, options: &Options) -> Contents {
    if let Some(reason) = skip::by_name(path) {
        return Contents::PassedOver(reason.to_owned());
    }
    if !path.is_file() {
        return Contents::PassedOver("not a regular file; a link to a folder is not followed".to_owned());
    }
    if matches!(Format::by_name(path), Ok(None)) {
        return Contents::PassedOver("no known extension; name the file to read it".to_owned());
    }
    match read(path, options) {
        Ok(contents) => contents,
        Err(problem) if problem.is_absence() => Contents::PassedOver(problem.to_string()),
        Err(problem) => Contents::Faulty(problem),
    }
}

/// Why a folder gave nothing: the first file's fault, if one has any.
fn barren(folder: &Path, sources: Vec<Source>) -> Error {
    let files = sources.len();
    let fault = sources.into_iter().find_map(|Source { path, contents }| match contents {
        Contents::Faulty(problem) => Some(Error { path, problem }),
        _ => None,
    });
    fault.unwrap_or_else(|| Error { path: folder.to_owned(), problem: Problem::BarrenFolder { files } })
}

/// The user's patterns, which work as the lines of a `.gitignore` do.
struct Excluded(Gitignore);

impl Excluded {
    fn new(patterns: &[String]) -> Result<Self, Error> {
        let error = |pattern: &str, cause: ignore::Error| Error {
            path: pattern.into(),
            problem: Problem::BadPattern(cause.to_string()),
        };
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            builder
                .add_line(None, pattern.trim_start_matches("./"))
                .map_err(|cause| error(pattern, cause))?;
        }
        builder.build().map(Self).map_err(|cause| error("--exclude", cause))
    }

    /// A pattern with a slash may start at the working folder or at the folder that was named.
    fn reason(&self, file: &Path, folder: &Path) -> Option<String> {
        let forms = [Some(file), file.strip_prefix(folder).ok()];
        let mut paths = forms.into_iter().flatten().flat_map(|path| path.ancestors().enumerate());
        let found =
            paths.find_map(|(up, path)| Some(self.0.matched(path, up > 0)).filter(|it| !it.is_none()))?;
        found.inner().filter(|_| found.is_ignore()).map(|glob| format!("excluded by {:?}", glob.original()))
    }
}
