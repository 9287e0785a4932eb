//! A model that runs in this process. It is fetched when first needed, and loaded only if it has to run.

use reqclash_infer::{Download, Hub, ModelFiles, ModelId, Precision, Task};

use super::progress::{Observer, Progress};
use crate::{Error, Message, Setting};

pub(super) struct LazyModel<M> {
    name: String,
    /// The setting that names it, for messages.
    setting: Setting,
    asked_precision: Option<Precision>,
    fetched: Option<(ModelFiles, ModelId)>,
    loaded: Option<M>,
}

impl<M> LazyModel<M> {
    pub(super) fn new(name: &str, setting: Setting, asked_precision: Option<Precision>) -> Self {
        Self { name: name.to_owned(), setting, asked_precision, fetched: None, loaded: None }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn precision(&self, task: Task) -> Precision {
        Precision::for_task(task, self.asked_precision)
    }

    /// Known once it is fetched.
    pub(super) fn id(&self) -> Option<&ModelId> {
        self.fetched.as_ref().map(|(_, id)| id)
    }

    pub(super) fn files(&self) -> Option<&ModelFiles> {
        self.fetched.as_ref().map(|(files, _)| files)
    }

    pub(super) fn fetch_files(&mut self, hub: &Hub, progress: Observer<'_>) -> Result<(), Error> {
        let report = |Download { model, file, done, total }: Download<'_>| {
            progress(Progress::Downloading { model, file, done, total });
        };
        if self.fetched.is_none() {
            let fetched = hub.fetch(&self.name, &report);
            let files = fetched.map_err(|error| Error::Model(Message::new(error, &[self.setting])))?;
            let id = files.id(self.precision(files.task()));
            self.fetched = Some((files, id));
        }
        Ok(())
    }

    pub(super) fn is_in_memory(&self) -> bool {
        self.loaded.is_some()
    }

    /// The model, which is loaded with `load` on the first call.
    pub(super) fn get(
        &mut self,
        load: fn(&ModelFiles, Precision) -> Result<M, reqclash_infer::Error>,
    ) -> Result<&M, Error> {
        let (files, id) = self.fetched.as_ref().expect("a model is fetched before it is loaded");
        match &mut self.loaded {
            Some(model) => Ok(model),
            none => Ok(none.insert(load(files, id.precision)?)),
        }
    }
}
