//! Finds the file of settings that the user did not name.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::ArgMatches;
use itertools::Itertools;

use super::folder::from_here;
use super::keys::PATHS;

const NAME: &str = "reqclash.toml";

/// The working folder's file, or else the specification's.
pub(super) fn nearest(typed: &ArgMatches) -> anyhow::Result<Option<PathBuf>> {
    if let Some(file) = governing(Path::new(".")) {
        return Ok(Some(file));
    }
    let paths = typed.try_get_many::<PathBuf>(PATHS).ok().flatten().into_iter().flatten();
    let folders = paths.filter_map(|path| if path.is_dir() { Some(path.as_path()) } else { path.parent() });
    folders.filter_map(governing).unique().at_most_one().map_err(|files| {
        let files = files.map(|file| file.display().to_string()).join(" and ");
        anyhow!("{files} each hold settings; choose one with --config, or pass --no-config")
    })
}

/// In `folder`, or further up in the same git repository.
fn governing(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let levels = folder.ancestors().position(|above| above.join(".git").exists()).unwrap_or(0);
    let mut files = folder.ancestors().take(levels + 1).map(|above| above.join(NAME));
    files.find(|file| file.symlink_metadata().is_ok()).map(|file| from_here(&file))
}
