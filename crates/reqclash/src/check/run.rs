//! A check in progress.

use reqclash_core::{Ledger, Models, Outcome, Pipeline};
use reqclash_energy::Intensity;

use super::{Check, Subject};
use crate::decisions::History;
use crate::{Error, ErrorKind, Footprint, Model, Report};

pub(super) struct Run<'c> {
    pub check: &'c Check,
    pub subject: Subject,
    pub models: Models<'c>,
    pub ledger: Ledger,
    pub intensity: Intensity,
}

impl<'c> Run<'c> {
    /// For the group that is selected.
    pub(super) fn pipeline(&mut self) -> Pipeline<'_, 'c> {
        Pipeline {
            specification: &self.subject.specification,
            settings: &self.check.settings,
            models: &mut self.models,
            ledger: &mut self.ledger,
        }
    }

    /// Selects each group in turn, and has `work` add to the outcome so far.
    pub(super) fn in_each_group(
        &mut self,
        work: impl Fn(&mut Pipeline<'_, 'c>, Outcome) -> Result<Outcome, reqclash_core::ModelError>,
    ) -> Result<Outcome, Error> {
        (0..self.subject.groups.len()).try_fold(Outcome::default(), |outcome, group| {
            self.subject.specification.select(&self.subject.groups[group]);
            work(&mut self.pipeline(), outcome).map_err(|error| ErrorKind::Model.because(error))
        })
    }

    pub(super) fn report(mut self, outcome: Outcome, history: History, possible_pairs: u64) -> Report {
        let pace = self.models.pace();
        let (models, notices) = self.models.close();
        let footprint = Footprint::new(self.ledger, &self.intensity, pace, possible_pairs);
        let mut report = Report::new(self.subject, outcome, history, possible_pairs, footprint);
        report.models = models.into_iter().map(|(name, revision)| Model { name, revision }).collect();
        report.settings = self.check.summary();
        report.notices.extend(notices);
        report
    }
}
