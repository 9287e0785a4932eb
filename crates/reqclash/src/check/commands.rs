//! The work of each command.

use std::convert::identity;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use reqclash_core::Examined;
use reqclash_core::cost::Stage;
use reqclash_core::spec::{self, Glossary, Group, Specification};
use rustc_hash::FxHashSet;

use crate::change::{Comparison, OldVersion};
use crate::decisions::{Coverage, History, Snapshot};
use crate::finding::rounded;
use crate::loaded::{DRAFT, Draft, LoadedSpecification};
use crate::run::{Run, statements};
use crate::{
    Check, Error, ErrorKind, Explanation, Finding, Forecast, Neighbour, Parties, Reading, Report, Side,
    Terms, parties,
};
use reqclash_core::retrieve::Candidate;

/// Running.
impl Check {
    /// Checks the requirements of these files and folders, all against all. `-` is standard input.
    ///
    /// Pairs that a model could not judge are no error: see [`Report::is_complete`].
    pub fn files(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Report, Error> {
        let paths = owned(paths);
        self.run(|| self.read_files(&paths), &paths)
    }

    /// Checks requirements given as ids and texts.
    pub fn texts(
        &self,
        requirements: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Report, Error> {
        if !self.against.is_empty() || self.since.is_some() {
            return Err(
                ErrorKind::Settings.because("only files can be compared with other files or with a revision")
            );
        }
        let read = || {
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
        };
        self.run(read, &[])
    }

    /// What a check of these files would see: each requirement with its frame, and what is skipped. Needs no model.
    pub fn read(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Reading, Error> {
        Ok(Reading::new(self.load(self.read_files(&owned(paths))?, None)?))
    }

    /// A conflict among these requirements that a reviewer has found, to be stored with
    /// [`Decisions::record`](crate::Decisions::record). Every check with those decisions then reports it.
    /// Needs no model.
    ///
    /// Each requirement is named by its id, or as `file#id`.
    pub fn manual_finding(
        &self,
        names: impl IntoIterator<Item: AsRef<str>>,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Finding, Error> {
        let loaded = self.load(self.read_files(&owned(paths))?, None)?;
        let members: Vec<_> = names.into_iter().map(|name| loaded.find(name.as_ref())).try_collect()?;
        if members.len() < 2 || !members.iter().all_unique() {
            return Err(ErrorKind::Input.because("a conflict needs two or more different requirements"));
        }
        if loaded.group_of(&members).is_none() {
            return Err(ErrorKind::Input.because(
                "this check never compares these requirements: a filter leaves one out, they are in different groups, \
                 or they are on one side",
            ));
        }
        let finding = reqclash_core::Finding::manual(&loaded.requirements, &members);
        Ok(Finding::numbered(&loaded.requirements, vec![finding], 'M').remove(0))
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
        self.try_draft(Draft { text: draft, replaces: None }, &owned(paths))
    }

    /// Like [`Self::ask`], for a rewording of the requirement that `name` names, by its id or as `file#id`. The draft
    /// takes its place and its context. [`Report::would_resolve`] lists the findings that would go away.
    pub fn ask_instead_of(
        &self,
        name: &str,
        draft: &str,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Report, Error> {
        self.try_draft(Draft { text: draft, replaces: Some(name) }, &owned(paths))
    }

    fn try_draft(&self, draft: Draft<'_>, paths: &[PathBuf]) -> Result<Report, Error> {
        if draft.text.trim().is_empty() {
            return Err(ErrorKind::Input.because("the draft is empty; write the requirement to try"));
        }
        let mut old = None;
        let mut run = self.start(|ledger| {
            let reading = self.read_files(paths)?;
            ledger.enter(Stage::Frame);
            if let Some(name) = draft.replaces {
                let loaded =
                    LoadedSpecification::new(reading.clone(), None, &self.selection, &self.load_glossary()?)?;
                old = Some((loaded.find(name)?, loaded));
            }
            self.load(reading, Some(draft))
        })?;
        run.connect(|stores| stores.without_removal(Some(DRAFT)))?;
        let outcome = run.in_each_group(|pipeline, _| pipeline.ask(DRAFT))?;
        let mut difference = None;
        if let Some((replaced, mut old)) = old {
            let before = run.findings_in(&mut old, &FxHashSet::from_iter([replaced]))?;
            difference = Some(Comparison::new(&old, &run.loaded).of_findings(before, &outcome.findings));
        }
        let others = run.loaded.selected().count() - 1;
        let nearest = outcome.nearest.iter().map(|&(it, closeness)| Neighbour {
            requirement: Side::new(&run.loaded.requirements[it], &[]),
            similarity: rounded(closeness.max(0.0)),
        });
        let nearest = Some(nearest.collect());
        let mut report = Report { nearest, ..run.report(outcome, others as u64) };
        report.counts.requirements = others;
        if let Some(difference) = difference {
            difference.mark_reworded(&mut report);
            report.would_resolve = Some(difference.removed);
        }
        Ok(report)
    }

    /// Predicts a check of these files. It does the cheap stages, and neither fetches nor runs a large model.
    /// It leaves any stores alone.
    #[doc(alias = "dry_run")]
    pub fn forecast(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Forecast, Error> {
        let mut run = self.start_on(paths)?;
        run.models = run.models.for_dry_run();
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
        let mut run = self.start_on(paths)?;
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
        let mut run = self.start_on(paths)?;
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

    fn run(
        &self,
        read: impl FnOnce() -> Result<spec::Reading, Error>,
        paths: &[PathBuf],
    ) -> Result<Report, Error> {
        // A damaged file of decisions and an unknown revision are refused before the check, which may be long.
        let snapshot = self.decisions.as_ref().map(Snapshot::of).transpose()?;
        let mut old = None;
        let mut run = self.start(|ledger| {
            let reading = read()?;
            old = self.since.as_ref().map(|since| OldVersion::read(since, self, paths)).transpose()?;
            ledger.enter(Stage::Frame);
            self.load(reading, None)
        })?;
        run.connect(identity)?;
        let mut outcome = run.in_each_group(|pipeline, examined| pipeline.run(examined))?;
        // Somebody may have decided meanwhile.
        let snapshot = snapshot.map(Snapshot::renewed).transpose()?;
        let coverage =
            Coverage { has_all_sheets: self.reading.sheets.is_empty(), is_cut_short: run.is_cut_short };
        let history = snapshot.as_ref().map(|it| History::new(it, &run.loaded, &mut outcome, coverage));
        let against = Parties::new(&run.loaded, &outcome).filter(|_| !run.is_cut_short);
        let change = old.map(|old| old.keep_new(&mut outcome, &mut run)).transpose()?;
        let possible_pairs = run.loaded.possible_pairs();
        let mut report = run.report(outcome, possible_pairs);
        report.against = against;
        if let Some(change) = change {
            change.apply(&mut report);
        }
        if let Some((snapshot, history)) = snapshot.zip(history) {
            history.apply(&mut report);
            snapshot.apply(&mut report);
        }
        Ok(report)
    }

    fn start_on(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Run<'_>, Error> {
        self.start(|ledger| {
            let reading = self.read_files(&owned(paths))?;
            ledger.enter(Stage::Frame);
            self.load(reading, None)
        })
    }

    /// Reads `paths` and those that they are checked against.
    fn read_files(&self, paths: &[PathBuf]) -> Result<spec::Reading, Error> {
        let reading = spec::Reading::of_files(&[paths, &self.against].concat(), &self.reading);
        let mut reading = reading.map_err(|error| ErrorKind::Input.because(error))?;
        parties::assign(&mut reading, paths, &self.against);
        Ok(reading)
    }

    /// A draft is checked against both parties.
    fn load(&self, reading: spec::Reading, draft: Option<Draft<'_>>) -> Result<LoadedSpecification, Error> {
        let loaded = LoadedSpecification::new(reading, draft, &self.selection, &self.load_glossary()?)?;
        if self.against.is_empty() || draft.is_some() {
            return Ok(loaded);
        }
        parties::ensure_both(&loaded)?;
        Ok(loaded.between_parties())
    }

    pub(crate) fn load_glossary(&self) -> Result<Glossary, Error> {
        let glossary = self.glossary.as_deref().map_or(Ok(Glossary::default()), Glossary::load);
        glossary.map_err(|error| ErrorKind::Settings.because(error.to_string()))
    }
}

fn owned(paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<PathBuf> {
    paths.into_iter().map(|path| path.as_ref().to_owned()).collect()
}
