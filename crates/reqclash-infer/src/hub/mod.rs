//! From a model's name to its files, sharing one cache with the Hugging Face tools for Python.
//!
//! The `hf-hub` crate would bring an async runtime and a storage client along; the few requests needed
//! here are made with `ureq`.

mod cache;
mod remote;

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use crate::files::{CONFIG, REQUIRED, TOKENIZER, WEIGHTS, optional_files, read_architecture};
use crate::{Error, ModelFiles};
use cache::Cache;
use remote::Remote;

/// How far the download of one file has come.
#[derive(Clone, Copy, Debug)]
pub struct Download<'a> {
    /// The model's name on the hub.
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
    token: Option<String>,
    offline: bool,
}

impl Hub {
    /// The hub at the URL `endpoint`, cached in the folder `cache`, whatever the `HF_` variables say.
    pub fn new(endpoint: &str, cache: impl Into<PathBuf>) -> Self {
        let endpoint = endpoint.trim_end_matches('/').to_owned();
        Self { endpoint, cache: cache.into(), assets: None, token: None, offline: false }
    }

    /// The hub that `HF_ENDPOINT`, `HF_HOME`, `HF_HUB_CACHE`, `HF_ASSETS_CACHE`, `HF_TOKEN` and
    /// `HF_HUB_OFFLINE` describe.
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
            path("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub")),
        );
        let assets = path("HF_ASSETS_CACHE").unwrap_or_else(|| home.join("assets"));
        let hub = Self { assets: Some(assets.join("reqclash")), ..hub };
        let hub =
            hub.offline(text("HF_HUB_OFFLINE").is_some_and(|value| {
                matches!(value.to_ascii_lowercase().as_str(), "1" | "true" | "yes" | "on")
            }));
        match text("HF_TOKEN").or_else(|| fs::read_to_string(home.join("token")).ok()) {
            Some(token) => hub.token(&token),
            None => hub,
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
    pub fn token(mut self, token: &str) -> Self {
        self.token = Some(token.trim().to_owned()).filter(|token| !token.is_empty());
        self
    }

    /// Finds a model: in the folder of that name, else in the cache, else by downloading it.
    ///
    /// A cached model is used as it is, with no request for a newer revision.
    pub fn fetch(
        &self,
        name_or_folder: &str,
        progress: &(dyn Fn(Download<'_>) + Sync),
    ) -> Result<ModelFiles, Error> {
        let name = name_or_folder;
        if Path::new(name).is_dir() {
            return ModelFiles::open(name, name.into(), None, self.assets.clone());
        }
        if !is_hub_name(name) {
            return Err(Error::NoSuchFolder { name: name.to_owned() });
        }
        let cache = Cache::new(&self.cache, name);
        let commit = match self.cached(name, &cache)? {
            Some(commit) => commit,
            None if self.offline => {
                return Err(Error::NotCached { model: name.to_owned(), cache: self.cache.clone() });
            }
            None => self.download(name, &cache, progress).map_err(|error| match error {
                Error::Io { path, cause } => Error::CacheUnwritable { path, cause },
                other => other,
            })?,
        };
        ModelFiles::open(name, cache.snapshot(&commit), Some(commit), self.assets.clone())
    }

    /// The folder with all that is cached of a model, or `None` for a name that the cache does not serve.
    pub fn cache_of(&self, name: &str) -> Option<PathBuf> {
        (is_hub_name(name) && !Path::new(name).is_dir()).then(|| Cache::new(&self.cache, name).folder)
    }

    /// The commit that the cache holds in full, if any.
    fn cached(&self, name: &str, cache: &Cache) -> Result<Option<String>, Error> {
        let Some(commit) = cache.commit() else { return Ok(None) };
        if !REQUIRED.iter().all(|file| cache.holds(&commit, file)) {
            return Ok(None);
        }
        // Another tool may have cached the weights and skipped the files that say how to pool.
        let optional = optional_files(read_architecture(name, &cache.snapshot(&commit))?.task());
        let settled = |file: &&str| cache.holds(&commit, file) || cache.is_marked_absent(&commit, file);
        Ok((self.offline || optional.iter().all(settled)).then_some(commit))
    }

    /// Brings the hub's latest commit into the cache, and returns it.
    fn download(&self, name: &str, cache: &Cache, progress: &dyn Fn(Download<'_>)) -> Result<String, Error> {
        let remote = Remote::new(&self.endpoint, self.token.as_deref(), name);
        let commit = remote.latest_commit()?;
        let obtain = |file: &str| -> Result<bool, Error> {
            if !cache.holds(&commit, file) {
                let Some(remote_file) = remote.describe(&commit, file)? else { return Ok(false) };
                // Said before the wait for another run that may be downloading the same file.
                progress(Download { model: name, file, done: 0, total: remote_file.size });
                cache.store(&commit, file, &remote_file.etag, |partial| {
                    remote.download(&remote_file, partial, progress)
                })?;
            }
            Ok(true)
        };
        let require = |file: &str| {
            let missing = || Error::MissingFile { model: name.to_owned(), file: file.to_owned() };
            obtain(file)?.then_some(()).ok_or_else(missing)
        };

        // The configuration comes first, so that an unsupported model costs no large download.
        require(CONFIG)?;
        for file in optional_files(read_architecture(name, &cache.snapshot(&commit))?.task()) {
            if !obtain(file)? {
                cache.mark_absent(&commit, file)?;
            }
        }
        require(TOKENIZER)?;
        require(WEIGHTS)?;
        cache.set_commit(&commit)?;
        Ok(commit)
    }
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

fn is_hub_name(name: &str) -> bool {
    name.splitn(2, '/').all(is_plain_word)
}

/// Whether `word` is safe as one component of a path or a URL.
fn is_plain_word(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.'))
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
    fn endpoint_and_token_are_read_and_the_token_is_never_shown() {
        let hub = hub(&[("HF_ENDPOINT", "https://mirror.example/"), ("HF_TOKEN", "opensesame\n")]);
        assert_eq!(hub.endpoint, "https://mirror.example");
        assert_eq!(hub.token.as_deref(), Some("opensesame"));
        assert!(!format!("{hub:?}").contains("opensesame"));
    }

    #[test]
    fn paths_are_not_taken_for_hub_names() {
        assert!(["gpt2", "intfloat/e5-small-v2", "owner/model_1.5"].into_iter().all(is_hub_name));
        assert!(!["", "./model", "/model", "a/b/c", "a/..", "a/", "my model"].into_iter().any(is_hub_name));
    }
}
