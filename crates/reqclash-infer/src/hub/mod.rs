//! From a model's name to its files, sharing one cache with the Hugging Face tools for Python.
//!
//! The `hf-hub` crate would bring an async runtime and a storage client along; the few requests needed
//! here are made with `ureq`.

mod cache;
mod name;
mod remote;

use std::path::{Path, PathBuf};
use std::{env, fmt, fs, thread};

use crate::files::{CONFIG, REQUIRED, TOKENIZER, WEIGHTS, optional_files, read_architecture};
use crate::http::backoff;
use crate::weights::remove_conversions;
use crate::{Error, ModelFiles, Precision};
use cache::Cache;
use name::{HubName, MAIN, Revision};
use remote::{Remote, Token};

/// How far the download of one file has come.
#[derive(Clone, Copy, Debug)]
pub struct Download<'a> {
    /// The model's name on the hub, as it was given.
    pub model: &'a str,
    /// The file's path within the model.
    pub file: &'a str,
    /// Bytes on disk so far.
    pub done: u64,
    /// The size of the file, if the hub gave it.
    pub total: Option<u64>,
}

/// A model hub, and the cache of what was downloaded from it.
#[derive(Clone)]
pub struct Hub {
    endpoint: String,
    cache: PathBuf,
    /// Where converted weights are kept, if anywhere.
    assets: Option<PathBuf>,
    token: Option<Token>,
    offline: bool,
}

impl Hub {
    /// The hub at the URL `endpoint`, cached in the folder `cache`, whatever the `HF_` variables say.
    pub fn new(endpoint: &str, cache: impl Into<PathBuf>) -> Self {
        let endpoint = endpoint.trim_end_matches('/').to_owned();
        Self { endpoint, cache: cache.into(), assets: None, token: None, offline: false }
    }

    /// The hub that the environment variables of the Python tools describe.
    pub fn from_env() -> Self {
        Self::from_variables(|name| env::var(name).ok(), &env::home_dir().unwrap_or_default())
    }

    fn from_variables(variable: impl Fn(&str) -> Option<String>, user_home: &Path) -> Self {
        let text = |name| variable(name).filter(|value| !value.is_empty());
        let path = |name| {
            let path = PathBuf::from(text(name)?);
            Some(path.strip_prefix("~").map(|rest| user_home.join(rest)).unwrap_or(path))
        };
        let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| user_home.join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let hub = Self::new(
            text("HF_ENDPOINT").as_deref().unwrap_or("https://huggingface.co"),
            path("HF_HUB_CACHE")
                .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
                .unwrap_or_else(|| home.join("hub")),
        );
        let assets = path("HF_ASSETS_CACHE").unwrap_or_else(|| home.join("assets"));
        let is_on = |name| {
            text(name).is_some_and(|it| ["1", "true", "yes", "on"].contains(&it.to_lowercase().as_str()))
        };
        let file = path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"));
        let token = (["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"].into_iter())
            .find_map(|name| Token::new(&text(name)?, name))
            .or_else(|| Token::new(&fs::read_to_string(&file).ok()?, file.display()));
        Self {
            assets: Some(assets.join("reqclash")),
            token: token.filter(|_| !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            offline: is_on("HF_HUB_OFFLINE") || is_on("TRANSFORMERS_OFFLINE"),
            ..hub
        }
    }

    /// Forbids all use of the network if `offline`. `false` does not lift a ban, such as `HF_HUB_OFFLINE`.
    #[must_use]
    pub fn offline(mut self, offline: bool) -> Self {
        self.offline |= offline;
        self
    }

    /// Presents `token` to the hub, for private and gated models.
    #[must_use]
    pub fn token(self, token: &str) -> Self {
        Self { token: Token::new(token, "the caller"), ..self }
    }

    /// Finds a model: in the folder of that name, else in the cache, else by downloading it.
    ///
    /// A name on the hub may end in `@` and a commit hash, a branch or a tag. Without that, a default model
    /// is at its pinned commit, and any other is at the commit of `main` that was cached.
    ///
    /// A cached model costs no request, unless a branch or tag is named. Then the hub is asked where it points,
    /// and the cached commit is used if the hub cannot be reached.
    pub fn fetch(
        &self,
        name_or_folder: &str,
        progress: &(dyn Fn(Download<'_>) + Sync),
    ) -> Result<ModelFiles, Error> {
        if Path::new(name_or_folder).is_dir() {
            return ModelFiles::open(name_or_folder, name_or_folder.into(), None, self.assets.clone());
        }
        let name = HubName::parse(name_or_folder)?;
        let cache = Cache::new(&self.cache, name.repository);
        let commit = self.obtain(name, &cache, progress)?;
        ModelFiles::open(name.given, cache.snapshot(&commit), Some(commit), self.assets.clone())
    }

    /// Deletes all converted weights but those that these models would use now. Returns how many bytes that freed.
    pub fn remove_conversions(&self, kept: impl Iterator<Item = impl AsRef<str>>) -> Result<u64, Error> {
        let (hub, asked) = (self.clone().offline(true), Precision::asked()?);
        let kept = kept.filter_map(|name| hub.fetch(name.as_ref(), &|_| {}).ok());
        let kept: Vec<_> = kept.map(|files| (Precision::for_task(files.task(), asked), files)).collect();
        self.assets.as_deref().map_or(Ok(0), |assets| remove_conversions(assets, &kept))
    }

    /// The folder with every cached revision of a model, or `None` for a name that the cache does not serve.
    pub fn cache_of(&self, name: &str) -> Option<PathBuf> {
        let name = HubName::parse(name).ok().filter(|_| !Path::new(name).is_dir())?;
        Some(Cache::new(&self.cache, name.repository).folder)
    }

    /// Returns the commit that `name` means, once the cache holds all of it.
    fn obtain(
        &self,
        name: HubName<'_>,
        cache: &Cache,
        progress: &dyn Fn(Download<'_>),
    ) -> Result<String, Error> {
        let cached = match cache.commit_of(name.revision) {
            Some(commit) if self.is_complete(name, cache, &commit)? => Some(commit),
            _ => None,
        };
        if self.offline {
            let not_cached = || Error::NotCached { model: name.given.to_owned(), cache: self.cache.clone() };
            return cached
                .ok_or_else(|| other_commit(name, cache, "offline mode is on").unwrap_or_else(not_cached));
        }
        if let (Some(commit), Revision::Commit(_) | Revision::Unspecified) = (&cached, name.revision) {
            return Ok(commit.clone());
        }

        let remote = Remote::new(&self.endpoint, self.token.as_ref(), name);
        let commit = match with_retries(|| remote.commit()) {
            Ok(commit) => commit,
            Err(error) => {
                let (Error::Unreachable { endpoint, reason, .. } | Error::Busy { endpoint, reason, .. }) =
                    &error
                else {
                    return Err(error);
                };
                let reason = format!("{endpoint}: {reason}");
                return cached.ok_or_else(|| other_commit(name, cache, &reason).unwrap_or(error));
            }
        };
        if cached.as_ref() != Some(&commit) {
            with_retries(|| download(&remote, name, cache, &commit, progress)).map_err(
                |error| match error {
                    Error::Io { path, cause } => Error::CacheUnwritable { path, cause },
                    other => other,
                },
            )?;
        }
        Ok(commit)
    }

    /// Whether the cache holds every file of `commit` that can be had.
    fn is_complete(&self, name: HubName<'_>, cache: &Cache, commit: &str) -> Result<bool, Error> {
        if !holds_required_files(cache, commit) {
            return Ok(false);
        }
        // Another tool may have cached the weights and skipped the files that say how to pool.
        let optional = optional_files(read_architecture(name.given, &cache.snapshot(commit))?.task());
        let is_known = |file: &&str| cache.holds(commit, file) || cache.is_marked_absent(commit, file);
        Ok(self.offline || optional.iter().all(is_known))
    }
}

/// Repeats `attempt` while the hub is busy or a download breaks. A repeated download resumes.
fn with_retries<T>(attempt: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
    let mut retries = 0;
    loop {
        let outcome = attempt();
        let pause = match &outcome {
            Err(Error::Busy { retry_after, .. }) => backoff::pause(*retry_after, retries),
            Err(Error::BrokenDownload { .. }) => backoff::pause(None, retries),
            _ => None,
        };
        let Some(pause) = pause else { return outcome };
        thread::sleep(pause);
        retries += 1;
    }
}

fn holds_required_files(cache: &Cache, commit: &str) -> bool {
    REQUIRED.iter().all(|file| cache.holds(commit, file))
}

/// The error for a revision that cannot be downloaded, if the cache holds another commit that the user could name.
fn other_commit(name: HubName<'_>, cache: &Cache, reason: &str) -> Option<Error> {
    let wanted = cache.commit_of(name.revision);
    let mut commits = cache.commit_of(Revision::Ref(MAIN)).into_iter().chain(cache.commits());
    let commit = commits.find(|it| Some(it) != wanted.as_ref() && holds_required_files(cache, it))?;
    Some(Error::OtherCommitCached {
        model: name.given.to_owned(),
        revision: name.revision.as_str().to_owned(),
        reason: reason.to_owned(),
        cached_name: format!("{}@{commit}", name.repository),
    })
}

/// Brings the files of `commit` into the cache, and then records it as the commit of the name's revision.
fn download(
    remote: &Remote<'_>,
    name: HubName<'_>,
    cache: &Cache,
    commit: &str,
    progress: &dyn Fn(Download<'_>),
) -> Result<(), Error> {
    let download_if_present = |file: &str| -> Result<bool, Error> {
        if !cache.holds(commit, file) {
            let Some(remote_file) = remote.describe(commit, file)? else { return Ok(false) };
            // Progress starts before the wait for another process that may be downloading the same file.
            progress(Download { model: name.given, file, done: 0, total: remote_file.size });
            cache.store(commit, file, &remote_file.etag, |partial| {
                remote.download(&remote_file, partial, progress)
            })?;
        }
        Ok(true)
    };
    let require = |file: &str| {
        let missing = || Error::MissingFile { model: name.given.to_owned(), file: file.to_owned() };
        download_if_present(file)?.then_some(()).ok_or_else(missing)
    };

    // The configuration comes first, so that an unsupported model costs no large download.
    require(CONFIG)?;
    for file in optional_files(read_architecture(name.given, &cache.snapshot(commit))?.task()) {
        if !download_if_present(file)? {
            cache.mark_absent(commit, file)?;
        }
    }
    require(TOKENIZER)?;
    require(WEIGHTS)?;
    cache.set_commit_of(name.revision, commit)
}

/// Leaves out the token.
impl fmt::Debug for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hub")
            .field("endpoint", &self.endpoint)
            .field("cache", &self.cache)
            .field("offline", &self.offline)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hub(variables: &[(&str, &str)]) -> Hub {
        let lookup = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|v| v.1.to_owned());
        Hub::from_variables(lookup, Path::new("/home/ada"))
    }

    #[test]
    fn the_most_specific_variable_places_the_cache() {
        let variables = [("HF_HUB_CACHE", "/models"), ("HF_HOME", "~/hf"), ("XDG_CACHE_HOME", "/xdg")];
        let caches =
            ["/models", "/home/ada/hf/hub", "/xdg/huggingface/hub", "/home/ada/.cache/huggingface/hub"];
        for (unset, cache) in caches.into_iter().enumerate() {
            assert_eq!(hub(&variables[unset..]).cache, Path::new(cache));
        }
    }

    #[test]
    fn offline_mode_from_the_environment_cannot_be_lifted() {
        assert!(hub(&[("HF_HUB_OFFLINE", "True")]).offline(false).offline);
        assert!(!hub(&[("HF_HUB_OFFLINE", "0")]).offline);
    }

    #[test]
    fn the_older_variables_of_the_python_tools_count_too() {
        let old = hub(&[
            ("HUGGINGFACE_HUB_CACHE", "/old"),
            ("TRANSFORMERS_OFFLINE", "1"),
            ("HUGGING_FACE_HUB_TOKEN", "t"),
        ]);
        assert!(old.cache == Path::new("/old") && old.offline && old.token.is_some());
        assert!(hub(&[("HF_TOKEN", "t"), ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")]).token.is_none());
    }

    #[test]
    fn endpoint_and_token_are_read_and_the_token_is_never_shown() {
        let hub = hub(&[("HF_ENDPOINT", "https://mirror.example/"), ("HF_TOKEN", "opensesame\n")]);
        assert_eq!(hub.endpoint, "https://mirror.example");
        assert_eq!(hub.token.as_ref().map(|it| it.secret.as_str()), Some("opensesame"));
        assert!(!format!("{hub:?}").contains("opensesame"));
    }
}
