//! How a user names a requirement, whose id is unique only within its file.

use std::path::Path;

/// Whether `name` is this id, alone or as `file#id`. The file's folders may be left out.
pub fn is_named(name: &str, source: &str, id: &str) -> bool {
    let file = name.strip_suffix(id).map(|rest| (rest.is_empty(), rest.strip_suffix('#')));
    file.is_some_and(|(is_bare, file)| {
        is_bare || file.is_some_and(|file| Path::new(source).ends_with(file.trim_start_matches("./")))
    })
}
