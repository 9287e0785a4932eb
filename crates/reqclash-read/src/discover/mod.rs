//! Finds and reads the files under the paths that a user names. Each ends as read, as skipped, or as unread.

mod exclude;
mod own_output;
mod skip;
mod walk;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::formats::detect::Format;
use crate::text::normalize;
use crate::{Document, Error, Options, Problem, SkipKind, formats, load};
use exclude::Excluded;
pub use exclude::with_slashes;
pub use own_output::TEXT_MARKER;
use walk::Found;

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
    /// The file was found in a folder, may hold requirements, and cannot be read. A named file gives an error.
    Unread(Problem),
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
    let roots = paths.iter().map(|path| identity(path)).collect_vec();
    let mut seen: HashSet<_> = roots.iter().cloned().collect();
    let excluded = Excluded::new(&options.exclude)?;
    let mut sources = Vec::new();
    for path in paths.iter().unique_by(|path| identity(path)) {
        let name = options.name_of(path);
        if !path.is_dir() {
            let contents = match excluded.reason(&name, Path::new("")) {
                Some(reason) => Contents::Skipped(reason),
                None => read(path, options).map_err(|problem| Error { path: path.clone(), problem })?,
            };
            sources.push(Source { path: name, contents });
            continue;
        }
        let (first, mut has_seen_files) = (sources.len(), false);
        for (file, found) in walk::entries(path) {
            let file_name = options.name_of(&file);
            let contents = match (excluded.reason(&file_name, &name), found) {
                (Some(reason), _) => Contents::Skipped(reason),
                (None, Found::Ignored(reason)) => Contents::Skipped(reason.to_owned()),
                (None, Found::Unreadable(problem)) => Contents::Unread(problem),
                (None, Found::Entry) if seen.insert(identity(&file)) => read_found(&file, &roots, options),
                (None, Found::Entry) => {
                    has_seen_files = true;
                    continue;
                }
            };
            sources.push(Source { path: file_name, contents });
        }
        if !has_seen_files
            && !sources[first..].iter().any(|source| matches!(source.contents, Contents::Read { .. }))
        {
            return Err(empty_folder_error(path, sources.split_off(first)));
        }
    }
    settle_unread_parts(&mut sources, &excluded);
    Ok(sources)
}

/// Every file that [`read_all`] would consider in `folder`. None is opened.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walk::entries(folder).into_iter();
    entries.filter(|(file, found)| matches!(found, Found::Entry) && file.is_file()).map(|(file, _)| file)
}

/// Whether replacing the existing `file` could lose a specification: it may hold requirements, or a check of one
/// of `folders` would open it. An empty file and a report by reqclash may be replaced.
pub fn could_be_input<'p>(file: &Path, folders: impl IntoIterator<Item = &'p Path>) -> bool {
    let outcome = read(file, &Options::default());
    let is_in = |folder: &Path| folder.is_dir() && identity(file).starts_with(identity(folder));
    match outcome {
        Err(Problem::Missing | Problem::Empty | Problem::OwnOutput) => false,
        Ok(_) => true,
        Err(_) if matches!(Format::by_name(file), Ok(None)) => false,
        Err(problem) => skip::may_hold_requirements(file, &problem) || folders.into_iter().any(is_in),
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn read(path: &Path, options: &Options) -> Result<Contents, Problem> {
    let (file, options) = (path.to_owned(), normalized(options));
    load::parse_file(path, move |bytes| {
        if own_output::is_own_output(bytes) {
            return Err(Problem::OwnOutput);
        }
        let document = formats::read(&file, bytes, &options)?;
        Ok(Contents::Read { document, sha256: hex::encode(Sha256::digest(bytes)) })
    })
}

/// Puts the names of columns in the same Unicode form as the text in which they are looked up.
fn normalized(options: &Options) -> Options {
    let name = |name: &String| normalize::text(name).into_owned();
    Options {
        id_column: options.id_column.as_ref().map(name),
        text_columns: options.text_columns.iter().map(name).collect(),
        ..options.clone()
    }
}

/// Reads what a folder holds. Many such files are no specification, so these are skipped without an error.
fn read_found(path: &Path, roots: &[PathBuf], options: &Options) -> Contents {
    let skipped = |reason: &str| Contents::Skipped(reason.to_owned());
    if let Some(reason) = skip::by_name(path) {
        return skipped(reason);
    }
    let has_known_extension = !matches!(Format::by_name(path), Ok(None));
    match path.metadata() {
        Ok(it) if it.is_dir() && roots.iter().any(|root| identity(path).starts_with(root)) => {
            skipped("a link to a folder that is read")
        }
        Ok(it) if it.is_dir() && files_in(path).all(|file| matches!(Format::by_name(&file), Ok(None))) => {
            skipped("a link to a folder without specifications")
        }
        Ok(it) if it.is_dir() => Contents::Unread(Problem::LinkToFolder),
        Ok(it) if !it.is_file() => skipped("not a regular file"),
        // A link without an extension may stand for a folder.
        Err(cause) if has_known_extension || path.extension().is_none() => {
            Contents::Unread(if path.is_symlink() { Problem::BrokenLink } else { Problem::Unreadable(cause) })
        }
        _ if !has_known_extension && let Some(problem) = skip::other_markup(path) => {
            Contents::Unread(problem)
        }
        _ if !has_known_extension => skipped("no known extension; name the file to read it"),
        _ => match read(path, options) {
            Ok(contents) => contents,
            Err(problem) if skip::may_hold_requirements(path, &problem) => Contents::Unread(problem),
            Err(problem) => Contents::Skipped(problem.to_string()),
        },
    }
}

/// An unread part of a file is only skipped if the user excludes it, or if it is an included file that was found too.
fn settle_unread_parts(sources: &mut [Source], excluded: &Excluded) {
    let names: HashSet<_> = sources.iter().filter_map(|it| Some(it.path.file_name()?.to_owned())).collect();
    for Source { path, contents } in sources {
        let Contents::Read { document, .. } = contents else { continue };
        for part in document.skipped.iter_mut().filter(|part| part.kind.is_unread()) {
            let is_found = part.kind == SkipKind::Included
                && Path::new(&part.text).file_name().is_some_and(|name| names.contains(name));
            let location = PathBuf::from(format!("{}:{}", path.display(), part.place));
            let found = || is_found.then(|| format!("included file, read by itself: \"{}\"", part.text));
            if let Some(reason) = excluded.reason(&location, Path::new("")).or_else(found) {
                (part.kind, part.reason) = (SkipKind::NotChosen, reason);
            }
        }
    }
}

/// Why a folder gave nothing: the problem of the first file that failed, if any did.
fn empty_folder_error(folder: &Path, sources: Vec<Source>) -> Error {
    let files = sources.len();
    let failure = sources.into_iter().find_map(|Source { path, contents }| match contents {
        Contents::Unread(problem) => Some(Error { path, problem }),
        _ => None,
    });
    failure.unwrap_or_else(|| Error {
        path: folder.to_owned(),
        problem: Problem::NoRequirementInFolder { files },
    })
}
