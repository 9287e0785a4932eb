//! Where the file of settings is found, and how the paths in it are resolved and confined to its folder.

use std::path::{Component, Path, PathBuf};
use std::{fs, io, iter};

use anyhow::anyhow;
use clap::ArgMatches;
use itertools::Itertools;
use reqclash_read::with_slashes;

use super::keys::PATHS;

const FILE_NAME: &str = "reqclash.toml";

/// The file nearest to the working folder, or else the one nearest to the specification.
pub(super) fn discover(typed: &ArgMatches) -> anyhow::Result<Option<PathBuf>> {
    if let Some(file) = nearest_above(Path::new(".")) {
        return Ok(Some(file));
    }
    let paths = typed.try_get_many::<PathBuf>(PATHS).ok().flatten().into_iter().flatten();
    let folders = paths.filter_map(|path| if path.is_dir() { Some(path.as_path()) } else { path.parent() });
    folders.filter_map(nearest_above).unique().at_most_one().map_err(|files| {
        let files = files.map(|file| file.display().to_string()).join(" and ");
        anyhow!("{files} each hold settings; choose one with --config, or pass --no-config")
    })
}

/// The file in `folder`, or further up in the same git repository.
fn nearest_above(folder: &Path) -> Option<PathBuf> {
    let folder = dunce::canonicalize(folder).ok()?;
    let levels = folder.ancestors().position(|above| above.join(".git").exists()).unwrap_or(0);
    let mut files = folder.ancestors().take(levels + 1).map(|above| above.join(FILE_NAME));
    files.find(|file| file.symlink_metadata().is_ok()).map(|file| relative_to_working_folder(&file))
}

/// The folder of a file of settings, with symbolic links resolved.
pub(super) struct Folder(PathBuf);

impl Folder {
    pub(super) fn of(file: &Path) -> io::Result<Self> {
        dunce::canonicalize(Path::new(".").join(file).with_file_name(".")).map(Self)
    }

    /// Turns a path in the file into one that is relative to the working folder.
    pub(super) fn path(&self, path: &str) -> PathBuf {
        let is_fixed = path == "-" || Path::new(path).is_absolute();
        if is_fixed { path.into() } else { relative_to_working_folder(&self.0.join(path)) }
    }

    /// The path, or `None` for the name of a model or a revision. A name that also exists in the
    /// working folder counts as a path, since it would otherwise be loaded from there unchecked.
    pub(super) fn path_or_name(&self, name: &str) -> Option<PathBuf> {
        let is_path = name.starts_with(['.', '/']) || self.0.join(name).exists() || Path::new(name).exists();
        is_path.then(|| self.path(name))
    }

    /// Rewrites an anchored `.gitignore` pattern for the working folder. Any other needs no rewriting, and gives `None`.
    pub(super) fn pattern(&self, pattern: &str) -> Option<String> {
        let pattern = with_slashes(pattern);
        let (negation, glob) = pattern.split_at(usize::from(pattern.starts_with('!')));
        let stem = glob.trim_end_matches('/');
        let path = stem.contains('/').then(|| self.path(stem.trim_start_matches('/')))?;
        let path = path.iter().map(|part| format!("/{}", part.to_string_lossy())).collect::<String>();
        Some(format!("{negation}{path}{}", &glob[stem.len()..]))
    }

    /// Whether `path` is inside once links are followed. `.git` counts as outside, since git executes files in it.
    pub(super) fn contains(&self, path: &Path) -> bool {
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        let Some(resolved) = resolve(&Path::new(".").join(path)) else { return false };
        resolved.strip_prefix(&self.0).is_ok_and(|rest| rest.components().all(is_plain))
    }
}

/// Follows every link in a path whose end need not exist. A dangling link gives `None`.
fn resolve(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|above| above.symlink_metadata().is_ok())?;
    Some(dunce::canonicalize(existing).ok()?.join(path.strip_prefix(existing).ok()?))
}

/// A model's files lie at most one folder down.
pub(super) fn model_files(folder: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    entries(folder).flat_map(|entry| entries(&entry).chain([entry])).collect()
}

/// Makes an absolute path relative to the working folder, unless they share only the root. It follows no links.
fn relative_to_working_folder(path: &Path) -> PathBuf {
    let here = dunce::canonicalize(".").unwrap_or_default();
    let mut below_the_root = here.ancestors().filter(|above| above.parent().is_some()).enumerate();
    match below_the_root.find_map(|(up, above)| Some((up, path.strip_prefix(above).ok()?))) {
        Some((0, rest)) if rest.as_os_str().is_empty() => ".".into(),
        Some((up, rest)) => iter::repeat_n(Component::ParentDir, up).chain(rest.components()).collect(),
        None => path.to_owned(),
    }
}
