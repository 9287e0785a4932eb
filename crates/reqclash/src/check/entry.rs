//! The ways to run a check.

use std::convert::identity;
use std::path::Path;

use reqclash_core::Rehearsal;
use rustc_hash::FxHashSet;

use super::{Check, Subject};
use crate::decisions::{Coverage, History, Snapshot};
use crate::{Error, ErrorKind, Explanation, Forecast, Reading, Report};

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
        run.connect(|stores| stores.for_question(Some(0)))?;
        let outcome = run.in_each_group(|pipeline, _| pipeline.ask(0))?;
        let others = run.subject.selected().count() - 1;
        let mut report = run.report(outcome, History::default(), others as u64);
        report.counts.requirements = others;
        Ok(report)
    }

    /// Predicts a check of these files. It does the cheap stages, and neither fetches nor runs a large model.
    /// It leaves any stores alone.
    #[doc(alias = "dry_run")]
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
        subject.select(group);
        let [a, b] = pair.map(|at| subject.specification.statement_of(at).expect("its group is selected"));
        if a == b {
            return Ok(Explanation::of_copies(subject, pair));
        }
        run.connect(|stores| stores.for_question(None))?;
        let inquiry = run.pipeline().inquire((a.min(b), a.max(b))).map_err(Error::of_pipeline)?;
        Ok(Explanation::new(&run.subject, pair, inquiry, self.settings.min_confidence))
    }

    fn run(&self, read: impl FnOnce() -> Result<reqclash_core::Reading, Error>) -> Result<Report, Error> {
        // A damaged file is refused before a long check is paid for.
        let snapshot = self.decisions.as_ref().map(Snapshot::of).transpose()?;
        let mut run = self.start(read, None)?;
        run.connect(identity)?;
        let outcome = run.in_each_group(|pipeline, earlier| pipeline.run_after(earlier))?;
        // Somebody may have decided meanwhile.
        let snapshot = snapshot.map(Snapshot::renewed).transpose()?;
        let coverage =
            Coverage { has_all_sheets: self.reading.sheets.is_empty(), is_cut_short: run.is_cut_short };
        let history = snapshot.as_ref().map(|it| History::new(it, &run.subject, &outcome, coverage));
        let possible_pairs = run.subject.possible_pairs();
        let mut report = run.report(outcome, history.unwrap_or_default(), possible_pairs);
        if let Some(snapshot) = snapshot {
            snapshot.apply(&mut report);
        }
        Ok(report)
    }
}
