//! What this machine holds of each model, and whether a check with no network could rely on it.

use std::path::PathBuf;

use itertools::Itertools;
use reqclash_core::models::language::PRESETS;
use reqclash_infer::{Download, Error, Hub, Integrity, ModelFiles, Precision, Task};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Inventory {
    schema: u32,
    pub models: Vec<Model>,
    /// The size of the converted weights that `models clean` deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub freed_bytes: Option<u64>,
}

#[derive(Default, Serialize)]
pub(crate) struct Model {
    pub name: String,
    pub preset: Option<&'static str>,
    pub role: Option<Role>,
    pub needs_server: bool,
    pub cached: bool,
    pub revision: Option<String>,
    pub bytes: Option<u64>,
    pub folder: Option<String>,
    pub verification: Option<Verification>,
    /// With its remedy.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Role {
    Embedding,
    Entailment,
    Language,
}

#[derive(Serialize)]
pub(crate) struct Verification {
    pub intact: Vec<&'static str>,
    pub altered: Vec<&'static str>,
    pub no_hash: Vec<&'static str>,
    pub answers: bool,
}

impl Inventory {
    pub(crate) fn of(models: Vec<Model>) -> Self {
        Self { schema: 1, models, freed_bytes: None }
    }
}

impl Model {
    /// A preset, a folder, or a hub name with or without a revision, which is to have this role if one is given.
    pub(crate) fn new(name: &str, role: Option<Role>) -> Self {
        let preset = PRESETS.iter().find(|preset| [preset.short, preset.name].contains(&name));
        Self {
            name: preset.map_or(name, |preset| preset.name).to_owned(),
            preset: preset.map(|preset| preset.short),
            role: role.or(preset.map(|_| Role::Language)),
            needs_server: preset.is_some_and(|preset| preset.needs_server),
            ..Self::default()
        }
    }

    pub(crate) fn listed(mut self, hub: &Hub) -> Self {
        if !self.needs_server {
            match hub.clone().offline(true).fetch(&self.name, &|_| {}) {
                Err(Error::NotCached { .. } | Error::OtherCommitCached { .. }) => {}
                files => _ = self.record(hub, files),
            }
        }
        self
    }

    pub(crate) fn fetched(mut self, hub: &Hub, progress: &(dyn Fn(Download<'_>) + Sync)) -> Self {
        self.fetch_files(hub, progress);
        self
    }

    pub(crate) fn verified(mut self, hub: &Hub) -> Self {
        if let Some(files) = self.fetch_files(&hub.clone().offline(true), &|_| {})
            && let Err(damage) = self.verify(&files)
        {
            self.problem = Some(self.damaged(hub, &damage));
        }
        self
    }

    fn fetch_files(&mut self, hub: &Hub, progress: &(dyn Fn(Download<'_>) + Sync)) -> Option<ModelFiles> {
        if self.needs_server {
            let name = &self.name;
            self.problem = Some(format!("`{name}` does not run inside reqclash; give it to a chat server"));
            return None;
        }
        self.record(hub, hub.fetch(&self.name, progress))
    }

    /// Records the files that were found, or the reason why none can be used.
    fn record(&mut self, hub: &Hub, files: Result<ModelFiles, Error>) -> Option<ModelFiles> {
        let files = files.map_err(|error| self.problem = Some(self.describe(hub, &error))).ok()?;
        let role = match files.task() {
            Task::Embedding => Role::Embedding,
            Task::Entailment => Role::Entailment,
            Task::Generation => Role::Language,
        };
        if let Some(wanted) = self.role.replace(role).filter(|&wanted| wanted != role) {
            self.problem = Some(format!("`{}` is no {wanted} model; choose another", self.name));
        }
        self.cached = true;
        self.revision = Some(files.revision().to_owned());
        self.bytes = Some(files.bytes());
        self.folder = Some(files.folder().to_string_lossy().into_owned());
        Some(files)
    }

    fn verify(&mut self, files: &ModelFiles) -> Result<(), String> {
        let integrity = files.integrity().map_err(|error| cause(&error))?;
        let [intact, altered, no_hash] = [Integrity::Intact, Integrity::Altered, Integrity::NoHash]
            .map(|state| integrity.iter().filter(|it| it.1 == state).map(|it| it.0).collect_vec());
        let outcome = if altered.is_empty() {
            Precision::asked()
                .and_then(|asked| files.smoke_test(Precision::for_task(files.task(), asked)))
                .map_err(|error| cause(&error))
        } else {
            Err(format!("the hash of {} is wrong", altered.join(" and of ")))
        };
        self.verification = Some(Verification { intact, altered, no_hash, answers: outcome.is_ok() });
        outcome
    }

    fn describe(&self, hub: &Hub, error: &Error) -> String {
        match error {
            Error::NotCached { model, cache } => format!(
                "`{model}` is not in the cache at {}, or not all of it; run `reqclash models fetch {model}` \
                 with a network and without HF_HUB_OFFLINE, or copy the cache from a machine that has",
                cache.display()
            ),
            Error::OtherCommitCached { model, revision, cached_name, .. } => format!(
                "`{model}` means revision {revision}, which is not in the cache; run `reqclash models fetch {model}` \
                 with a network and without HF_HUB_OFFLINE, or use the other commit that the cache holds by \
                 naming the model `{cached_name}`"
            ),
            Error::Damaged { .. } => self.damaged(hub, &cause(error)),
            _ => error.to_string(),
        }
    }

    fn damaged(&self, hub: &Hub, damage: &str) -> String {
        let name = &self.name;
        let refetch =
            |cache: PathBuf| format!("delete {}, and run `reqclash models fetch {name}`", cache.display());
        let remedy = hub.cache_of(name).map_or("copy the folder again".to_owned(), refetch);
        format!("`{name}` is damaged: {damage}; {remedy}")
    }
}

/// Without the general remedy, since a better one is known here.
fn cause(error: &Error) -> String {
    match error {
        Error::Damaged { path, reason } => format!("{}: {reason}", path.display()),
        _ => error.to_string(),
    }
}
