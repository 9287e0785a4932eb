//! Copies files out of a git revision. It changes nothing in the repository or its working tree, and runs no hook.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use itertools::Itertools;
use reqclash_core::atomic::resolve;
use tempfile::TempDir;

const OR_A_COPY: &str = "or give the path of an older copy";

/// Some paths as they were in one revision, in a temporary folder.
pub(super) struct Checkout {
    /// The copy of each path, which does not exist if the revision lacks it, and the path.
    pub originals: Vec<(PathBuf, PathBuf)>,
    /// The commit, in the repository of the first path.
    pub commit: Option<String>,
    _folder: TempDir,
}

impl Checkout {
    pub(super) fn new(revision: &str, paths: &[PathBuf]) -> Result<Self, String> {
        let folder = private_folder().map_err(|cause| format!("cannot make a temporary folder: {cause}"))?;
        let locate = |path: &PathBuf| {
            Repository::around(path)
                .map(|(repository, inside)| (repository, (inside, path.clone())))
                .ok_or_else(|| {
                    format!(
                        "{revision:?} is no file, and {} is in no git repository; commit it, {OR_A_COPY}",
                        path.display()
                    )
                })
        };
        let located: Vec<_> = paths.iter().map(locate).try_collect()?;
        let (mut originals, mut first_commit) = (Vec::new(), None);
        for (at, repository) in located.iter().map(|(repository, _)| repository).unique().enumerate() {
            let own = located.iter().filter(|it| it.0 == *repository).map(|it| &it.1);
            let (commit, target) = (repository.commit(revision)?, folder.path().join(at.to_string()));
            repository.copy(
                &commit,
                &own.clone().map(|(inside, _)| inside.as_str()).collect_vec(),
                &target,
            )?;
            originals.extend(own.map(|(inside, path)| (target.join(inside), path.clone())));
            first_commit.get_or_insert(commit);
        }
        Ok(Self { originals, commit: first_commit, _folder: folder })
    }
}

/// Whether git tracks this file, or any file in this folder.
pub(super) fn tracks(path: &Path) -> bool {
    Repository::around(path).is_some_and(|(repository, inside)| {
        run(repository.git(["ls-files", "--", pathspec(&inside)]), b"").is_ok_and(|files| !files.is_empty())
    })
}

/// The root of a working tree.
#[derive(PartialEq, Eq, Hash)]
struct Repository(PathBuf);

impl Repository {
    /// The repository that holds `path`, and git's name for the path in it. The root's name is empty.
    fn around(path: &Path) -> Option<(Self, String)> {
        let path = Some(resolve(path)).filter(|it| it.exists())?;
        let root = path.ancestors().find(|above| above.join(".git").exists())?;
        let inside = path.strip_prefix(root).ok()?.iter().map(OsStr::to_string_lossy).join("/");
        Some((Self(root.to_owned()), inside))
    }

    fn commit(&self, revision: &str) -> Result<String, String> {
        let commit = format!("{revision}^{{commit}}");
        match run(self.git(["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]), b"") {
            Ok(id) => Ok(String::from_utf8_lossy(&id).trim().to_owned()),
            Err(problem) if problem.is_empty() => Err(format!(
                "{revision:?} is neither a file nor a revision in {}; check its spelling, and fetch it if the clone is \
                 shallow",
                self.0.display()
            )),
            Err(problem) => Err(problem),
        }
    }

    /// Goes through an index of its own, so that git applies its filters, such as that of Git LFS.
    fn copy(&self, commit: &str, paths: &[&str], target: &Path) -> Result<(), String> {
        let pathspecs = paths.iter().map(|it| pathspec(it));
        let mut entries =
            run(self.git(["ls-tree", "-r", "-z", commit, "--"].into_iter().chain(pathspecs)), b"")?;
        entries.extend(self.renamed_into(paths, commit)?);
        let with_own_index = |args: &[&str]| {
            let mut git = self.git(["-c", "core.splitIndex=false"].iter().chain(args).copied());
            git.env("GIT_INDEX_FILE", target.with_extension("index"));
            git
        };
        run(with_own_index(&["update-index", "-z", "--index-info"]), &entries)?;
        let prefix = format!("--prefix={}/", target.display());
        run(with_own_index(&["checkout-index", "--all", &prefix]), b"").map(drop)
    }

    /// Index entries for the files that have been moved into these paths from elsewhere, with their old content and new
    /// names.
    fn renamed_into(&self, paths: &[&str], commit: &str) -> Result<Vec<u8>, String> {
        let renames =
            run(self.git(["diff-index", "-z", "--find-renames", "--diff-filter=R", commit, "--"]), b"")?;
        let entry = |(status, old_name, name): (&[u8], &[u8], &[u8])| {
            let (mode, _, blob) =
                str::from_utf8(status).ok()?.trim_start_matches(':').split(' ').next_tuple()?;
            let is_named = |name| paths.iter().any(|path| is_within(name, path));
            let is_wanted = is_named(name) && !is_named(old_name);
            is_wanted.then(|| [format!("{mode} {blob}\t").as_bytes(), name, b"\0"].concat())
        };
        Ok(renames.split(|&byte| byte == 0).tuples().filter_map(entry).concat())
    }

    fn git<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.0).arg("--literal-pathspecs").args(args);
        git
    }
}

fn pathspec(inside: &str) -> &str {
    if inside.is_empty() { "." } else { inside }
}

fn is_within(file: &[u8], path: &str) -> bool {
    path.is_empty() || file.strip_prefix(path.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
}

/// Returns git's output. The error is empty if git failed without a word.
fn run(mut git: Command, input: &[u8]) -> Result<Vec<u8>, String> {
    let output = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().and_then(
        |mut git| {
            // If git has ended early, its own message says more than the broken pipe.
            _ = git.stdin.take().map(|mut stdin| stdin.write_all(input));
            git.wait_with_output()
        },
    );
    let output = output.map_err(|cause| format!("cannot run git ({cause}); install it, {OR_A_COPY}"))?;
    match String::from_utf8_lossy(&output.stderr).split_whitespace().join(" ") {
        _ if output.status.success() => Ok(output.stdout),
        message if message.is_empty() => Err(message),
        message => Err(format!("git says: {message}")),
    }
}

/// The copies are as confidential as the specification.
fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("reqclash-").tempdir()
}
