//! Lists what a folder holds, including what is hidden or ignored by git and so is not opened.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ignore::{DirEntry, WalkBuilder};

use crate::Problem;
use crate::formats::detect::Format;

/// Kiro keeps a project's specifications in this hidden folder, beside its designs and tasks.
const KIRO_FOLDER: &str = ".kiro";
const KIRO_REQUIREMENTS: &str = "requirements.md";

pub(super) enum Found {
    /// A file or a link.
    Entry,
    Ignored(&'static str),
    Unreadable(Problem),
}

/// The entries under `folder`, in the order of their paths.
pub(super) fn entries(folder: &Path) -> Vec<(PathBuf, Found)> {
    let walk = WalkBuilder::new(folder)
        .require_git(false)
        .git_global(false)
        .hidden(false)
        .filter_entry(|entry| entry.depth() == 0 || is_visible(entry))
        .build();
    let (mut found, mut folders) = (Vec::new(), Vec::new());
    for entry in walk {
        match entry {
            Ok(entry) if entry.path().is_dir() && (entry.depth() == 0 || !entry.path_is_symlink()) => {
                folders.push(entry.into_path());
            }
            Ok(entry) => found.push((entry.into_path(), Found::Entry)),
            Err(error) => {
                let (path, cause) = match error {
                    ignore::Error::WithPath { path, err } => (path, *err),
                    error => (folder.to_owned(), error),
                };
                let cause = cause
                    .io_error()
                    .map_or_else(|| io::Error::other(cause.to_string()), |it| it.kind().into());
                found.push((path, Found::Unreadable(Problem::Unreadable(cause))));
            }
        }
    }
    let walked: HashSet<_> = found.iter().map(|(path, _)| path).chain(&folders).cloned().collect();
    let children = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let ignored = children.filter(|path| !walked.contains(path) && is_worth_listing(path));
    found.extend(ignored.map(|path| (path, Found::Ignored("hidden, or ignored by git; name it to read it"))));
    found.sort_by(|(a, _), (b, _)| a.cmp(b));
    found
        .into_iter()
        .map(|(path, it)| (path.strip_prefix(".").map_or(path.clone(), Path::to_owned), it))
        .collect()
}

fn is_visible(entry: &DirEntry) -> bool {
    let mut walked_folders = entry.path().ancestors().take(entry.depth()).skip(1);
    match entry.file_name().to_string_lossy().as_ref() {
        KIRO_FOLDER | KIRO_REQUIREMENTS => true,
        name if name.starts_with('.') => false,
        _ => !walked_folders.any(|folder| folder.ends_with(KIRO_FOLDER)) || entry.path().is_dir(),
    }
}

/// Git's own folder, and a file that would not be read anyway, need no mention.
fn is_worth_listing(path: &Path) -> bool {
    !path.ends_with(".git") && (path.is_dir() || matches!(Format::by_name(path), Ok(Some(_))))
}
