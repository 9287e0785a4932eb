//! A check in progress. What is wrong with the settings shows before any work is done.

use std::mem;

use reqclash_core::cost::{Ledger, ServerEnergy, Stage};
use reqclash_core::judge::Classifiers;
use reqclash_core::models::language::LanguageModel;
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::retrieve::Candidate;
use reqclash_core::retrieve::remote::Stores;
use reqclash_core::spec::{RequirementId, Specification};
use reqclash_core::{Examined, Message, Outcome, Pipeline};
use reqclash_energy::{Intensity, Meters, Watts};
use reqclash_stores::Servers;
use rustc_hash::FxHashSet;

use crate::loaded::LoadedSpecification;
use crate::{Budget, Check, Error, ErrorKind, Footprint, Judge, Model, Notice, Report, Setting};

impl Check {
    /// The cost of `load` is booked as reading, until it enters another stage.
    pub(crate) fn start(
        &self,
        load: impl FnOnce(&mut Ledger) -> Result<LoadedSpecification, Error>,
    ) -> Result<Run<'_>, Error> {
        let models = if self.settings.uses_models() {
            self.settings.models.clone().with_precision_from_env().map_err(Error::of_core)?
        } else {
            ModelSettings { cache: None, ..self.settings.models.clone() }
        };
        let (intensity, language_model, servers) =
            self.prepare(&models).map_err(|it| ErrorKind::Settings.because(it))?;
        let has_local_server = self.language_model.as_ref().is_some_and(|it| it.0.has_local_server());
        let meters = Meters::detect(self.watts_per_core.map(Watts)).with_gpus(has_local_server);
        let mut ledger = Ledger::with_meters(meters).within(self.budget, self.interrupt.clone());
        Ok(Run {
            check: self,
            loaded: load(&mut ledger)?,
            models: Models::new(&models, &*self.observer.0).with_language_model(language_model),
            ledger,
            intensity,
            servers,
            stores: None,
            is_cut_short: false,
        })
    }

    pub(crate) fn prepare(
        &self,
        models: &ModelSettings,
    ) -> Result<(Intensity, Option<LanguageModel>, Option<Servers>), Message> {
        self.settings.validate()?;
        if matches!(self.budget, Some(Budget::WattHours(most)) if most.is_nan()) {
            return Err("the budget must be a number".into());
        }
        self.watts_per_core.map(Watts::per_core).transpose()?;
        let intensity = Intensity::from_settings(self.grid_intensity, self.country.as_deref())?;
        let language_model = match (self.settings.judge, self.language_model.clone()) {
            (Judge::Slm, model) => Some(model.unwrap_or_default()),
            (Judge::Cascade, model) | (_, model @ None) => model,
            (_, Some(_)) => return Err("a language model needs the judge `cascade` or `slm`".into()),
        };
        let language_model =
            language_model.map(|it| LanguageModel::new(&it.0, models.precision)).transpose()?;
        Ok((intensity, language_model, self.stores.servers(&[self.settings.retriever])?))
    }
}

/// The statements of two requirements, if the group has both.
pub(crate) fn statements(specification: &Specification, [a, b]: [RequirementId; 2]) -> Option<Candidate> {
    Some(Candidate::new(specification.statement_of(a)?, specification.statement_of(b)?))
}

pub(crate) struct Run<'c> {
    check: &'c Check,
    pub loaded: LoadedSpecification,
    pub models: Models<'c>,
    pub ledger: Ledger,
    pub intensity: Intensity,
    servers: Option<Servers>,
    /// Present once it is connected to the servers.
    stores: Option<Stores>,
    /// Whether it was stopped before it had found all its candidates.
    pub is_cut_short: bool,
}

impl<'c> Run<'c> {
    /// Logs in to any servers, before the work that a failure would waste. They cannot search across two documents.
    pub(crate) fn connect(&mut self, configure: impl FnOnce(Stores) -> Stores) -> Result<(), Error> {
        if let Some(servers) = self.servers.as_ref().filter(|_| !self.loaded.has_two_parties) {
            self.ledger.enter_stores(servers.location());
            let stores = servers.open().map_err(|error| ErrorKind::Store.because(error))?;
            self.stores = Some(configure(stores));
        }
        Ok(())
    }

    pub(crate) fn pipeline<'a>(&'a mut self, specification: &'a Specification) -> Pipeline<'a, 'c> {
        Pipeline {
            specification,
            settings: &self.check.settings,
            models: &mut self.models,
            ledger: &mut self.ledger,
            stores: self.stores.as_mut(),
        }
    }

    fn specification(&mut self, group: usize) -> Specification {
        self.ledger.enter(Stage::Frame);
        self.loaded.specification(group)
    }

    /// Does the `work` on each group in turn, given the pairs that earlier groups have examined, and merges the outcomes.
    pub(crate) fn in_each_group(
        &mut self,
        work: impl Fn(&mut Pipeline<'_, 'c>, &Examined) -> Result<Outcome, reqclash_core::Error>,
    ) -> Result<Outcome, Error> {
        let mut outcome = Outcome::default();
        for group in 0..self.loaded.groups.len() {
            let specification = self.specification(group);
            match work(&mut self.pipeline(&specification), &outcome.examined) {
                Ok(more) => outcome.add(more),
                Err(reqclash_core::Error::Stopped(_)) => {
                    self.is_cut_short = true;
                    break;
                }
                Err(error) => return Err(Error::of_core(error)),
            }
        }
        Ok(outcome.finish())
    }

    /// The findings that hold any of these requirements in an older version, which the stores do not have.
    pub(crate) fn findings_in(
        &mut self,
        old: &mut LoadedSpecification,
        requirements: &FxHashSet<RequirementId>,
    ) -> Result<Vec<reqclash_core::Finding>, Error> {
        if requirements.is_empty() {
            return Ok(Vec::new());
        }
        let stores = self.stores.take();
        mem::swap(&mut self.loaded, old);
        let outcome = self.in_each_group(|pipeline, examined| pipeline.around(requirements, examined));
        mem::swap(&mut self.loaded, old);
        self.stores = stores;
        Ok(outcome?.findings)
    }

    /// If there are several groups, the first that retrieves a pair, with the pairs that earlier ones have examined.
    /// A pair's features depend on the other candidates, so an explanation has to judge it among the same ones.
    pub(crate) fn group_that_judges(
        &mut self,
        pair: [RequirementId; 2],
    ) -> Result<Option<(Specification, Examined)>, reqclash_core::Error> {
        let (mut examined, groups) = (Examined::default(), self.loaded.groups.len());
        for group in (0..groups).filter(|_| groups > 1) {
            let specification = self.specification(group);
            let mut pipeline = self.pipeline(&specification);
            let vectors = pipeline.vectors()?;
            let candidates = pipeline.retrieve(&vectors, &examined)?;
            if statements(&specification, pair).is_some_and(|it| candidates.binary_search(&it).is_ok()) {
                return Ok(Some((specification, examined)));
            }
            examined.extend(candidates.iter().map(|it| it.requirements(&specification)));
        }
        Ok(None)
    }

    pub(crate) fn report(mut self, outcome: Outcome, possible_pairs: u64) -> Report {
        let (throughput, stopped) = (self.models.update_throughput(), self.ledger.stopped());
        let mut notices = self.notices();
        notices.extend((outcome.thinned > 0).then(|| {
            let text = format!(
                "many requirements differ only in one figure; each is in a finding, and {} more findings among them are not listed",
                outcome.thinned
            );
            text.into()
        }));
        let footprint = Footprint::new(self.ledger, &self.intensity, throughput, possible_pairs);
        let mut report = Report::new(self.loaded, outcome, possible_pairs, footprint);
        report.models = self.models.used().iter().map(Model::new).collect();
        report.settings = self.check.summary();
        report.settings.extend(self.servers.iter().flat_map(Servers::summary));
        report.stopped = stopped;
        report.notices.extend(notices.into_iter().map(Notice::about_run));
        report
    }

    fn notices(&self) -> Vec<Message> {
        let mut notices: Vec<_> = self.models.notices().collect();
        if self.check.settings.judge == Judge::Cascade {
            notices.extend(Classifiers::fitted().warnings(&self.models));
        }
        notices.extend(self.stores.as_ref().and_then(Stores::notice).map(Message::from));
        let counts_energy = matches!(self.check.budget, Some(Budget::WattHours(_)));
        if counts_energy && self.ledger.server == Some(ServerEnergy::NotMeasured) {
            let text = "the budget did not count the chat server, whose energy is not measured; \
                give its process id or its joules per token";
            notices.push(Message::new(text, &[Setting::SlmPid, Setting::JoulesPerToken]));
        }
        if counts_energy && self.ledger.has_unmeasured_stores() {
            notices.push("the budget did not count the stores, whose energy is not measured".into());
        }
        if self.servers.is_some() && self.stores.is_none() {
            notices.push(if self.loaded.has_two_parties {
                "the stores cannot search across two documents, so this check left them alone".into()
            } else {
                "a dry run leaves the stores alone, so their cost is not predicted".into()
            });
        }
        notices
    }
}
