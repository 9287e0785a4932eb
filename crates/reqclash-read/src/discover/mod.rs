//! Finds and reads the files under the paths that a user names, and lists those that are skipped.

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

/// The outcome of reading one file.
#[derive(Debug)]
pub struct Source {
    /// The path as it was given, or starting with the folder that was given.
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
        /// The hash of the file's bytes, in hexadecimal.
        sha256: String,
    },
    /// Nothing to check, for this reason.
    Skipped(String),
    /// The file was found in a folder and cannot be read. A named file gives an error instead.
    Failed(Problem),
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
                Some(reason) => Contents::Skipped(reason),
                None => read(path, options).map_err(|problem| Error { path: path.clone(), problem })?,
            };
            sources.push(Source { path: path.clone(), contents });
            continue;
        }
        let (first, mut has_seen_files) = (sources.len(), false);
        for (file, failure) in walk(path) {
            if !seen.insert(identity(&file)) {
                has_seen_files = true;
                continue;
            }
            let skipped = || excluded.reason(&file, path).map(Contents::Skipped);
            let contents = failure
                .map(Contents::Failed)
                .or_else(skipped)
                .unwrap_or_else(|| read_from_folder(&file, options));
            sources.push(Source { path: file, contents });
        }
        if !has_seen_files
            && !sources[first..].iter().any(|source| matches!(source.contents, Contents::Read { .. }))
        {
            return Err(empty_folder_error(path, sources.split_off(first)));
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

/// A folder may hold many files that are no specification, so these are skipped without an error.
fn read_from_folder(path: &Path, options: &Options) -> Contents {
    if let Some(reason) = skip::by_name(path) {
        return Contents::Skipped(reason.to_owned());
    }
    if !path.is_file() {
        return Contents::Skipped("not a regular file; a link to a folder is not followed".to_owned());
    }
    if matches!(Format::by_name(path), Ok(None)) {
        return Contents::Skipped("no known extension; name the file to read it".to_owned());
    }
    match read(path, options) {
        Ok(contents) => contents,
        Err(problem) if problem.means_no_requirements() => Contents::Skipped(problem.to_string()),
        Err(problem) => Contents::Failed(problem),
    }
}

/// Why a folder gave nothing: the problem of the first file that failed, if any did.
fn empty_folder_error(folder: &Path, sources: Vec<Source>) -> Error {
    let files = sources.len();
    let failure = sources.into_iter().find_map(|Source { path, contents }| match contents {
        Contents::Failed(problem) => Some(Error { path, problem }),
        _ => None,
    });
    failure.unwrap_or_else(|| Error {
        path: folder.to_owned(),
        problem: Problem::NoRequirementInFolder { files },
    })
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
        builder.build().map(Self).map_err(|cause| error(&patterns.join(", "), cause))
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
