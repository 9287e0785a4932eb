//! The folder of a file of settings: where its paths start and, if it was merely found, where they end.

use std::path::{Component, Path, PathBuf};
use std::{fs, io, iter};

pub(super) struct Folder(PathBuf);

impl Folder {
    pub(super) fn of(file: &Path) -> io::Result<Self> {
        Path::new(".").join(file).with_file_name(".").canonicalize().map(Self)
    }

    /// As it would be typed in the working folder.
    pub(super) fn path(&self, path: &str) -> PathBuf {
        let is_fixed = path == "-" || Path::new(path).is_absolute();
        if is_fixed { path.into() } else { from_here(&self.0.join(path)) }
    }

    /// `None` for a name on the hub or on a server. A name that is a folder here is not left to be taken for it.
    pub(super) fn model(&self, name: &str) -> Option<PathBuf> {
        let is_path = name.starts_with(['.', '/']) || self.0.join(name).exists() || Path::new(name).exists();
        is_path.then(|| self.path(name))
    }

    /// The pattern as the working folder needs it, if it depends on where it starts.
    pub(super) fn pattern(&self, pattern: &str) -> Option<String> {
        let (negation, glob) = pattern.split_at(usize::from(pattern.starts_with('!')));
        let stem = glob.trim_end_matches('/');
        let path = stem.contains('/').then(|| self.path(stem.trim_start_matches('/')))?;
        let path = path.iter().map(|part| format!("/{}", part.to_string_lossy())).collect::<String>();
        Some(format!("{negation}{path}{}", &glob[stem.len()..]))
    }

    /// Whether `path` stays inside once links are followed. Git's own files are outside: it runs some of them.
    pub(super) fn holds(&self, path: &Path) -> bool {
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        let Some(real) = real(&Path::new(".").join(path)) else { return false };
        real.strip_prefix(&self.0).is_ok_and(|rest| rest.components().all(is_plain))
    }
}

/// With every link followed, though the end need not exist. `None` for a link that dangles.
fn real(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|above| above.symlink_metadata().is_ok())?;
    Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
}

/// A model's files lie at most one folder down.
pub(super) fn model_files(folder: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    entries(folder).flat_map(|entry| entries(&entry).chain([entry])).collect()
}

/// The way from the working folder to an absolute path whose start has no links.
pub(super) fn from_here(path: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let mut below_the_root = here.ancestors().filter(|above| above.parent().is_some()).enumerate();
    match below_the_root.find_map(|(up, above)| Some((up, path.strip_prefix(above).ok()?))) {
        Some((0, rest)) if rest.as_os_str().is_empty() => ".".into(),
        Some((up, rest)) => iter::repeat_n(Component::ParentDir, up).chain(rest.components()).collect(),
        None => path.to_owned(),
    }
}
