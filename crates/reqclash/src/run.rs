//! Carries out a check. What is wrong with the settings shows before any work is done.

use std::convert::identity;
use std::path::Path;

use reqclash_core::cost::{Ledger, ServerEnergy, Stage};
use reqclash_core::judge::Classifiers;
use reqclash_core::models::language::LanguageModel;
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::retrieve::Candidate;
use reqclash_core::retrieve::remote::Stores;
use reqclash_core::spec::{self, Glossary, Group, RequirementId, Specification};
use reqclash_core::{Examined, Message, Outcome, Pipeline};
use reqclash_energy::{Intensity, Watts};
use reqclash_stores::Servers;
use rustc_hash::FxHashSet;

use crate::decisions::{Coverage, History, Snapshot};
use crate::loaded::{DRAFT, LoadedSpecification};
use crate::{
    Budget, Check, Error, ErrorKind, Explanation, Footprint, Forecast, Judge, Model, Notice, Reading, Report,
    Setting, Terms,
};

/// Running.
impl Check {
    /// Checks the requirements of these files and folders, all against all. `-` is standard input.
    ///
    /// Pairs that a model could not judge are no error: see [`Report::is_complete`].
    pub fn files(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Report, Error> {
        self.run(|| self.read_files(paths))
    }

    /// Checks requirements given as ids and texts.
    pub fn texts(
        &self,
        requirements: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Report, Error> {
        self.run(|| {
            let requirements: Vec<_> =
                requirements.into_iter().map(|(id, text)| spec::Requirement::new(id, text)).collect();
            let mut ids = FxHashSet::default();
            match requirements.iter().find(|it| it.text.trim().is_empty() || !ids.insert(&it.id)) {
                Some(it) if it.text.trim().is_empty() => {
                    Err(ErrorKind::Input.because(format!("requirement {:?} has no text", it.id)))
                }
                Some(it) => Err(ErrorKind::Input
                    .because(format!("the id {:?} is repeated; give each requirement its own", it.id))),
                None => Ok(spec::Reading { requirements, ..Default::default() }),
            }
        })
    }

    /// What a check of these files would see: each requirement with its frame, and what is skipped. Needs no model.
    pub fn read(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Reading, Error> {
        let reading = self.read_files(paths)?;
        Ok(Reading::new(LoadedSpecification::new(reading, None, &self.selection, &self.load_glossary()?)?))
    }

    /// Checks one draft sentence against these files. In each finding the draft is `a`, with the id `draft`.
    ///
    /// ```no_run
    /// let report = reqclash::Check::new().ask("The pump shall stop within 2 s of an alarm.", ["spec/"])?;
    /// for finding in &report.findings {
    ///     println!("{} with {}: {}", finding.verdict, finding.b.id, finding.reason);
    /// }
    /// # Ok::<(), reqclash::Error>(())
    /// ```
    pub fn ask(&self, draft: &str, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Report, Error> {
        if draft.trim().is_empty() {
            return Err(ErrorKind::Input.because("the draft is empty; write the requirement to try"));
        }
        let mut run = self.start(|| self.read_files(paths), Some(draft))?;
        run.connect(|stores| stores.without_removal(Some(DRAFT)))?;
        let outcome = run.in_each_group(|pipeline, _| pipeline.ask(DRAFT))?;
        let others = run.loaded.selected().count() - 1;
        let mut report = run.report(outcome, others as u64);
        report.counts.requirements = others;
        Ok(report)
    }

    /// Predicts a check of these files. It does the cheap stages, and neither fetches nor runs a large model.
    /// It leaves any stores alone.
    #[doc(alias = "dry_run")]
    pub fn forecast(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Forecast, Error> {
        let run = self.start(|| self.read_files(paths), None)?;
        let mut run = Run { models: run.models.for_dry_run(), ..run };
        let outcome = run.in_each_group(|pipeline, examined| pipeline.run(examined))?;
        if let Some(stop) = run.ledger.stopped() {
            return Err(ErrorKind::Stopped.because(stop.to_string()));
        }
        let counts = outcome.dry_run;
        let usage = run
            .models
            .predict_entailment(counts.entailment_characters, &run.ledger)
            .map_err(Error::of_core)?;
        let (possible_pairs, intensity) = (run.loaded.possible_pairs(), run.intensity.clone());
        Ok(Forecast::new(run.report(outcome, possible_pairs), counts, usage, &intensity))
    }

    /// Shows why a pair is or is not a finding, and any larger finding that holds both.
    ///
    /// Each requirement is named by its id, or as `file#id`.
    pub fn explain(
        &self,
        a: &str,
        b: &str,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Explanation, Error> {
        let mut run = self.start(|| self.read_files(paths), None)?;
        let pair = [run.loaded.find(a)?, run.loaded.find(b)?];
        if pair[0] == pair[1] {
            return Err(ErrorKind::Input.because(format!("{a} and {b} are the same requirement; name two")));
        }
        let Some(first_group) = run.loaded.group_of(&pair) else {
            return Ok(Explanation::never_compared(&run.loaded, pair));
        };
        let specification = run.loaded.specification(first_group);
        let Candidate(x, y) = statements(&specification, pair).expect("the group holds both");
        if x == y {
            return Ok(Explanation::of_copies(&run.loaded, pair, &specification, x));
        }
        run.connect(|stores| stores.without_removal(None))?;
        let judging = run.group_that_judges(pair).map_err(Error::of_core)?;
        let (specification, examined) = judging.unwrap_or((specification, Examined::default()));
        let candidate = statements(&specification, pair).expect("the group holds both");
        let trace = run.pipeline(&specification).trace(candidate, &examined).map_err(Error::of_core)?;
        Ok(Explanation::new(&run.loaded, pair, &trace, self.settings.min_confidence))
    }

    /// The names in these files that probably mean one thing, and the quantities that they state more than once.
    /// It runs only the embedding model, and no model with the judge [`Judge::Rules`].
    pub fn terms(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Terms, Error> {
        let mut run = self.start(|| self.read_files(paths), None)?;
        let all =
            Specification::of_group(&run.loaded.requirements, &Group::Whole(run.loaded.selected().collect()));
        let terms = run.pipeline(&all).terms().map_err(Error::of_core)?;
        Ok(Terms::new(terms, run.loaded))
    }

    /// Refuses now, as a check would later, settings that are out of range or contradict each other.
    /// It looks at no specification, glossary, model or server.
    ///
    /// ```
    /// assert!(reqclash::Check::new().min_confidence(1.5).validate().is_err());
    /// ```
    pub fn validate(&self) -> Result<(), Error> {
        self.prepare(&self.settings.models).map(drop).map_err(|it| ErrorKind::Settings.because(it))
    }

    fn run(&self, read: impl FnOnce() -> Result<spec::Reading, Error>) -> Result<Report, Error> {
        // A damaged file of decisions is refused before the check, which may be long.
        let snapshot = self.decisions.as_ref().map(Snapshot::of).transpose()?;
        let mut run = self.start(read, None)?;
        run.connect(identity)?;
        let outcome = run.in_each_group(|pipeline, examined| pipeline.run(examined))?;
        // Somebody may have decided meanwhile.
        let snapshot = snapshot.map(Snapshot::renewed).transpose()?;
        let coverage =
            Coverage { has_all_sheets: self.reading.sheets.is_empty(), is_cut_short: run.is_cut_short };
        let history = snapshot.as_ref().map(|it| History::new(it, &run.loaded, &outcome, coverage));
        let possible_pairs = run.loaded.possible_pairs();
        let mut report = run.report(outcome, possible_pairs);
        if let Some((snapshot, history)) = snapshot.zip(history) {
            history.apply(&mut report);
            snapshot.apply(&mut report);
        }
        Ok(report)
    }

    fn start(
        &self,
        read: impl FnOnce() -> Result<spec::Reading, Error>,
        draft: Option<&str>,
    ) -> Result<Run<'_>, Error> {
        let models = if self.settings.uses_models() {
            self.settings.models.clone().with_precision_from_env().map_err(Error::of_core)?
        } else {
            ModelSettings { cache: None, ..self.settings.models.clone() }
        };
        let (intensity, language_model, servers) =
            self.prepare(&models).map_err(|it| ErrorKind::Settings.because(it))?;
        let mut ledger =
            Ledger::open(self.watts_per_core.map(Watts)).within(self.budget, self.interrupt.clone());
        let (glossary, reading) = (self.load_glossary()?, read()?);
        ledger.enter(Stage::Frame);
        Ok(Run {
            check: self,
            loaded: LoadedSpecification::new(reading, draft, &self.selection, &glossary)?,
            models: Models::new(&models, &*self.observer.0).with_language_model(language_model),
            ledger,
            intensity,
            servers,
            stores: None,
            is_cut_short: false,
        })
    }

    fn prepare(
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

    fn read_files(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<spec::Reading, Error> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        spec::Reading::of_files(&paths, &self.reading).map_err(|error| ErrorKind::Input.because(error))
    }

    fn load_glossary(&self) -> Result<Glossary, Error> {
        let glossary = self.glossary.as_deref().map_or(Ok(Glossary::default()), Glossary::load);
        glossary.map_err(|error| ErrorKind::Settings.because(error.to_string()))
    }
}

/// The statements of two requirements, if the group has both.
fn statements(specification: &Specification, [a, b]: [RequirementId; 2]) -> Option<Candidate> {
    Some(Candidate::new(specification.statement_of(a)?, specification.statement_of(b)?))
}

/// A check in progress.
struct Run<'c> {
    check: &'c Check,
    loaded: LoadedSpecification,
    models: Models<'c>,
    ledger: Ledger,
    intensity: Intensity,
    servers: Option<Servers>,
    /// Present once it is connected to the servers.
    stores: Option<Stores>,
    /// Whether it was stopped before it had found all its candidates.
    is_cut_short: bool,
}

impl<'c> Run<'c> {
    /// Logs in to any servers, before the work that a failure would waste.
    fn connect(&mut self, configure: impl FnOnce(Stores) -> Stores) -> Result<(), Error> {
        if let Some(servers) = &self.servers {
            self.ledger.enter_stores(servers.location());
            let stores = servers.open().map_err(|error| ErrorKind::Store.because(error))?;
            self.stores = Some(configure(stores));
        }
        Ok(())
    }

    fn pipeline<'a>(&'a mut self, specification: &'a Specification) -> Pipeline<'a, 'c> {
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
    fn in_each_group(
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

    /// If there are several groups, the first that retrieves a pair, with the pairs that earlier ones have examined.
    /// A pair's features depend on the other candidates, so an explanation has to judge it among the same ones.
    fn group_that_judges(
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

    fn report(mut self, outcome: Outcome, possible_pairs: u64) -> Report {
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
            notices.push("a dry run leaves the stores alone, so their cost is not predicted".into());
        }
        notices
    }
}
