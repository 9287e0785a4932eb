//! The ways to run a check.

use std::convert::identity;
use std::path::Path;

use reqclash_core::slm::Slm;
use reqclash_core::{Glossary, Ledger, Models, Rehearsal, Settings, Stage};
use reqclash_energy::{Intensity, Watts};
use reqclash_stores::Servers;
use rustc_hash::FxHashSet;

use super::{Check, Grid, Run, Subject};
use crate::decisions::{Coverage, History};
use crate::{Budget, Decisions, Error, ErrorKind, Explanation, Forecast, Judge, Reading, Report};

/// Running.
impl Check {
    /// Checks the requirements of these files and folders, all against all. `-` is standard input.
    pub fn files(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Report, Error> {
        self.run(|| self.read_files(paths))
    }

    /// Checks requirements given as ids and texts.
    pub fn texts(
        &self,
        requirements: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Report, Error> {
        self.run(|| {
            let requirements: Vec<_> = requirements
                .into_iter()
                .map(|(id, text)| reqclash_core::Requirement::new(id, text))
                .collect();
            let mut ids = FxHashSet::default();
            match requirements.iter().find(|it| it.text.trim().is_empty() || !ids.insert(&it.id)) {
                Some(it) if it.text.trim().is_empty() => {
                    Err(ErrorKind::Input.because(format!("requirement {:?} has no text", it.id)))
                }
                Some(it) => Err(ErrorKind::Input
                    .because(format!("the id {:?} is repeated; give each requirement its own", it.id))),
                None => Ok(reqclash_core::Reading { requirements, ..Default::default() }),
            }
        })
    }

    /// What a check of these files would see: each requirement with its frame, and what is skipped. Needs no model.
    pub fn read(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Reading, Error> {
        Ok(Reading::new(Subject::new(
            self.read_files(paths)?,
            None,
            &self.selection,
            &self.load_glossary()?,
        )?))
    }

    /// Checks one draft sentence against these files. In each finding the draft is `a`, with the id `draft`.
    pub fn ask(&self, draft: &str, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Report, Error> {
        if draft.trim().is_empty() {
            return Err(ErrorKind::Input.because("the draft is empty; write the requirement to try"));
        }
        let mut run = self.start(|| self.read_files(paths), Some(draft))?;
        run.connect(|stores| stores.for_question(Some(0)))?;
        let outcome = run.in_each_group(|pipeline, _| pipeline.ask(0))?;
        let others = run.subject.selected().count() - 1;
        let mut report = run.report(outcome, History::default(), others as u64);
        report.counts.requirements = others;
        Ok(report)
    }

    /// Predicts a check of these files. It does the cheap stages, and neither fetches nor runs a large model.
    /// It leaves any stores alone.
    pub fn forecast(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Forecast, Error> {
        let mut run = self.start(|| self.read_files(paths), None)?;
        run.models.rehearsal = Some(Rehearsal::default());
        let outcome = run.in_each_group(|pipeline, earlier| pipeline.run_after(earlier))?;
        run.forecast(outcome)
    }

    /// Shows why a pair is or is not a finding. Each requirement is named by its id, or as `file#id`.
    pub fn explain(
        &self,
        a: &str,
        b: &str,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Explanation, Error> {
        let mut run = self.start(|| self.read_files(paths), None)?;
        let pair = [run.subject.find(a)?, run.subject.find(b)?];
        if pair[0] == pair[1] {
            return Err(ErrorKind::Input.because(format!("{a} and {b} are the same requirement; name two")));
        }
        let subject = &mut run.subject;
        let Some(group) = subject.group_of(&pair) else { return Ok(Explanation::of_apart(subject, pair)) };
        subject.specification.select(&subject.groups[group]);
        let [a, b] = pair.map(|at| subject.specification.statement_of(at).expect("its group is selected"));
        if a == b {
            return Ok(Explanation::of_copies(subject, pair));
        }
        run.connect(|stores| stores.for_question(None))?;
        let inquiry = run.pipeline().inquire((a.min(b), a.max(b))).map_err(Error::of_pipeline)?;
        Ok(Explanation::new(&run.subject, pair, inquiry, self.settings.min_confidence))
    }

    /// Refuses now the settings that a check would refuse. Needs no specification, model or network.
    pub fn validate(&self) -> Result<(), Error> {
        self.prepare().map(drop)
    }

    fn prepare(&self) -> Result<(Intensity, Option<Slm>, Option<Servers>), Error> {
        self.validate_ranges()?;
        let intensity = self.intensity().map_err(|error| ErrorKind::Settings.because(error))?;
        Ok((intensity, self.slm()?, self.servers()?))
    }

    fn run(&self, read: impl FnOnce() -> Result<reqclash_core::Reading, Error>) -> Result<Report, Error> {
        // A damaged file is refused before a long check is paid for.
        self.decisions.as_ref().map(Decisions::load).transpose()?;
        let mut run = self.start(read, None)?;
        run.connect(identity)?;
        let outcome = run.in_each_group(|pipeline, earlier| pipeline.run_after(earlier))?;
        let coverage =
            Coverage { has_all_sheets: self.reading.sheets.is_empty(), is_cut_short: run.is_cut_short };
        let history = self
            .decisions
            .as_ref()
            .map(|it| History::new(it, &run.subject, &outcome, coverage))
            .transpose()?;
        let possible_pairs = run.subject.possible_pairs();
        let mut report = run.report(outcome, history.unwrap_or_default(), possible_pairs);
        self.decisions.iter().try_for_each(|decisions| decisions.apply(&mut report))?;
        Ok(report)
    }

    fn start(
        &self,
        read: impl FnOnce() -> Result<reqclash_core::Reading, Error>,
        draft: Option<&str>,
    ) -> Result<Run<'_>, Error> {
        let (intensity, slm, servers) = self.prepare()?;
        let mut ledger =
            Ledger::open(self.watts_per_core.map(Watts)).within(self.budget, self.interrupt.clone());
        let (glossary, reading) = (self.load_glossary()?, read()?);
        ledger.enter(Stage::Frame);
        let subject = Subject::new(reading, draft, &self.selection, &glossary)?;
        let models = Models::new(&self.settings, &*self.observer.0).with_slm(slm);
        Ok(Run {
            check: self,
            subject,
            models,
            ledger,
            intensity,
            servers,
            stores: None,
            is_cut_short: false,
        })
    }

    fn read_files(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<reqclash_core::Reading, Error> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        reqclash_core::Reading::of_files(&paths, &self.reading)
            .map_err(|error| ErrorKind::Input.because(error))
    }

    fn load_glossary(&self) -> Result<Glossary, Error> {
        self.glossary
            .as_deref()
            .map_or(Ok(Glossary::default()), Glossary::load)
            .map_err(|error| ErrorKind::Settings.because(error))
    }

    fn slm(&self) -> Result<Option<Slm>, Error> {
        let model = match (self.settings.judge, self.language_model.clone()) {
            (Judge::Slm, model) => model.unwrap_or_default(),
            (Judge::Cascade, Some(model)) => model,
            (_, Some(_)) => {
                return Err(
                    ErrorKind::Settings.because("a language model needs the judge `cascade` or `slm`")
                );
            }
            (_, None) => return Ok(None),
        };
        Slm::new(&model.0).map(Some).map_err(|error| ErrorKind::Settings.because(error))
    }

    fn intensity(&self) -> Result<Intensity, reqclash_energy::Error> {
        match &self.grid {
            Grid::World => Ok(Intensity::default()),
            Grid::Country(name) => Intensity::of_country(name),
            Grid::Intensity(g_per_kwh) => Intensity::new(*g_per_kwh),
        }
    }

    fn validate_ranges(&self) -> Result<(), Error> {
        let Settings { graph, neighbours, min_confidence, .. } = self.settings;
        let demands = [
            ((0.0..=1.0).contains(&min_confidence), "the minimum confidence must lie between 0 and 1"),
            (neighbours != Some(0), "k, the number of neighbours, must be at least 1"),
            (
                !matches!(self.budget, Some(Budget::WattHours(most)) if most.is_nan()),
                "the budget must be a number",
            ),
            (graph.hops > 0, "the number of hops must be at least 1"),
            (
                [graph.alpha, graph.beta, graph.gamma].iter().all(|it| it.is_finite() && *it >= 0.0),
                "alpha, beta and gamma must be finite, and zero or more",
            ),
            (
                self.watts_per_core.is_none_or(|watts| watts.is_finite() && watts > 0.0),
                "the watts per core must be finite, and above zero",
            ),
        ];
        demands
            .into_iter()
            .find(|(holds, _)| !holds)
            .map_or(Ok(()), |(_, demand)| Err(ErrorKind::Settings.because(demand)))
    }
}
