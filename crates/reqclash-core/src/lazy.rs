//! A model that is fetched when first needed, and loaded only if it has to run.

use reqclash_infer::{Download, Error, Hub, ModelFiles, Precision};

use crate::{Ledger, Progress, Stage};

pub(crate) struct Lazy<M> {
    name: String,
    found: Option<(ModelFiles, Precision)>,
    model: Option<M>,
}

impl<M> Lazy<M> {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), found: None, model: None }
    }

    pub(crate) fn fetch(
        &mut self,
        hub: &Hub,
        progress: &(dyn Fn(Progress<'_>) + Sync),
    ) -> Result<&(ModelFiles, Precision), Error> {
        let report = |Download { model, file, done, total }: Download<'_>| {
            progress(Progress::Downloading { model, file, done, total });
        };
        match &mut self.found {
            Some(found) => Ok(found),
            none => {
                let files = hub.fetch(&self.name, &report)?;
                let precision = Precision::chosen(files.task())?;
                Ok(none.insert((files, precision)))
            }
        }
    }

    /// Never downloads: that is for [`Self::fetch`], which comes first.
    pub(crate) fn load(&mut self, load: fn(&ModelFiles, Precision) -> Result<M, Error>) -> Result<&M, Error> {
        let model = match self.model.take() {
            Some(model) => model,
            None => {
                let (files, precision) = self.fetch(&Hub::from_env().offline(true), &|_| {})?;
                load(files, *precision)?
            }
        };
        Ok(self.model.insert(model))
    }

    /// The model, with any loading booked to its own stage, and the ledger back in `stage`.
    pub(crate) fn ready(
        &mut self,
        load: fn(&ModelFiles, Precision) -> Result<M, Error>,
        stage: Stage,
        ledger: &mut Ledger,
    ) -> Result<&M, Error> {
        if self.model.is_none() {
            ledger.enter(Stage::Load);
        }
        let model = self.load(load)?;
        ledger.enter(stage);
        Ok(model)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Its name and revision, if it has been needed.
    pub(crate) fn used(&self) -> Option<(String, String)> {
        self.found.as_ref().map(|(files, _)| (files.name().to_owned(), files.revision().to_owned()))
    }

    /// Everything besides an input that decides the model's output. Empty until the model is fetched.
    pub(crate) fn identity(&self) -> String {
        let describe = |(files, precision): &(ModelFiles, _)| {
            format!("{} {} {precision}", files.name(), files.revision())
        };
        self.found.as_ref().map(describe).unwrap_or_default()
    }
}
