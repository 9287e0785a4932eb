//! The user's patterns of what to leave out, which work as the lines of a `.gitignore` do.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{Error, Problem};

/// Reads a backslash as the separator of Windows. On other systems it may also escape a special character.
pub fn with_slashes(pattern: &str) -> String {
    let escapes =
        |rest: &str| !cfg!(windows) && rest.starts_with(['[', ']', '{', '}', '*', '?', '#', '!', ' ']);
    pattern
        .char_indices()
        .map(|(at, c)| if c == '\\' && !escapes(&pattern[at + 1..]) { '/' } else { c })
        .collect()
}

pub(super) struct Excluded(Gitignore);

impl Excluded {
    pub(super) fn new(patterns: &[String]) -> Result<Self, Error> {
        let error = |pattern: &str, cause: ignore::Error| Error {
            path: pattern.into(),
            problem: Problem::BadPattern(cause.to_string()),
        };
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            builder
                .add_line(None, with_slashes(pattern).trim_start_matches("./"))
                .map_err(|cause| error(pattern, cause))?;
        }
        builder.build().map(Self).map_err(|cause| error(&patterns.join(", "), cause))
    }

    /// A pattern with a slash may start at the working folder or at the folder that was named.
    pub(super) fn reason(&self, file: &Path, folder: &Path) -> Option<String> {
        let forms = [Some(file), file.strip_prefix(folder).ok()];
        let mut paths = forms.into_iter().flatten().flat_map(|path| path.ancestors().enumerate());
        let found =
            paths.find_map(|(up, path)| Some(self.0.matched(path, up > 0)).filter(|it| !it.is_none()))?;
        found.inner().filter(|_| found.is_ignore()).map(|glob| format!("excluded by {:?}", glob.original()))
    }
}
