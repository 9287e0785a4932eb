//! Expands `*` and `?` in paths, which the shells of Windows leave to the program.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern, glob_with};
use itertools::Itertools;

/// A path stays as it is if it exists, or if nothing matches it.
pub(crate) fn expand(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().flat_map(|path| matches(path).unwrap_or_else(|| vec![path.clone()])).collect()
}

fn matches(path: &Path) -> Option<Vec<PathBuf>> {
    let text = path.to_str().filter(|text| text.contains(['*', '?']) && path.symlink_metadata().is_err())?;
    // Brackets are common in the names of files, and are no wildcard on Windows.
    let pattern = Pattern::escape(text).replace("[*]", "*").replace("[?]", "?");
    let options = MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    Some(glob_with(&pattern, options).ok()?.flatten().collect_vec()).filter(|found| !found.is_empty())
}
