//! A check in progress.

use reqclash_core::slm::ServerEnergy;
use reqclash_core::store::Stores;
use reqclash_core::{Ledger, Models, Outcome, Pipeline};
use reqclash_energy::Intensity;
use reqclash_stores::Servers;

use super::{Check, Subject};
use crate::decisions::History;
use crate::{Budget, Error, ErrorKind, Footprint, Forecast, Method, Model, Notice, Report};

const UNMETERED: &str = "the budget did not count the chat server, whose energy is not measured; give --slm-pid or --joules-per-token";
const STORES_UNMETERED: &str = "the budget did not count the stores, whose energy is not measured";
const STORES_UNUSED: &str = "a dry run leaves the stores alone, so their cost is not predicted";

pub(super) struct Run<'c> {
    pub check: &'c Check,
    pub subject: Subject,
    pub models: Models<'c>,
    pub ledger: Ledger,
    pub intensity: Intensity,
    pub servers: Option<Servers>,
    /// Once it is connected to them.
    pub stores: Option<Stores>,
    /// Whether it was stopped before it had found all its candidates.
    pub is_cut_short: bool,
}

impl<'c> Run<'c> {
    /// Logs in to any servers, before the work that a failure would waste.
    pub(super) fn connect(&mut self, purpose: impl FnOnce(Stores) -> Stores) -> Result<(), Error> {
        if let Some(servers) = &self.servers {
            self.ledger.enter_stores(servers.site());
            let stores = servers.open().map_err(|error| ErrorKind::Store.because(error))?;
            self.stores = Some(purpose(stores));
        }
        Ok(())
    }

    /// For the group that is selected.
    pub(super) fn pipeline(&mut self) -> Pipeline<'_, 'c> {
        Pipeline {
            specification: &self.subject.specification,
            settings: &self.check.settings,
            models: &mut self.models,
            ledger: &mut self.ledger,
            stores: self.stores.as_mut(),
        }
    }

    /// Selects each group in turn, and gathers what `work` makes of it given the outcome so far.
    pub(super) fn in_each_group(
        &mut self,
        work: impl Fn(&mut Pipeline<'_, 'c>, &Outcome) -> Result<Outcome, reqclash_core::Error>,
    ) -> Result<Outcome, Error> {
        let mut outcome = Outcome::default();
        for group in 0..self.subject.groups.len() {
            self.subject.select(group);
            match work(&mut self.pipeline(), &outcome) {
                Ok(more) => outcome = outcome.merge(more),
                Err(reqclash_core::Error::Stopped(_)) => self.is_cut_short = true,
                Err(error) => return Err(Error::of_pipeline(error)),
            }
        }
        Ok(outcome)
    }

    pub(super) fn forecast(mut self, outcome: Outcome) -> Result<Forecast, Error> {
        if let Some(stop) = self.ledger.stopped() {
            return Err(Error::of_pipeline(reqclash_core::Error::Stopped(stop)));
        }
        let rehearsal = self.models.rehearsal.unwrap_or_default();
        let model = self.models.predict(rehearsal, &self.ledger).map_err(Error::of_pipeline)?;
        let (possible_pairs, intensity) = (self.subject.possible_pairs(), self.intensity.clone());
        Ok(Forecast::new(
            self.report(outcome, History::default(), possible_pairs),
            rehearsal,
            model,
            &intensity,
        ))
    }

    pub(super) fn report(mut self, outcome: Outcome, history: History, possible_pairs: u64) -> Report {
        let (pace, stopped) = (self.models.pace(), self.ledger.stopped());
        let is_server_free = self.ledger.server == Some(ServerEnergy::NotMeasured);
        let (models, notices) = self.models.close();
        let footprint = Footprint::new(self.ledger, &self.intensity, pace, possible_pairs);
        let mut report = Report::new(self.subject, outcome, history, possible_pairs, footprint);
        report.models = models.into_iter().map(|(name, revision)| Model { name, revision }).collect();
        report.settings = self.check.summary();
        report.settings.extend(self.servers.iter().flat_map(Servers::summary));
        report.stopped = stopped;
        let counts_energy = matches!(self.check.budget, Some(Budget::WattHours(_)));
        let are_stores_free = report
            .footprint
            .stages
            .iter()
            .any(|it| it.name == "store" && it.cost.method == Method::NotMeasured);
        let caveats = [
            (counts_energy && is_server_free, UNMETERED),
            (counts_energy && are_stores_free, STORES_UNMETERED),
            (self.servers.is_some() && self.stores.is_none(), STORES_UNUSED),
        ];
        let caveats = caveats.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let of_stores = self.stores.as_ref().and_then(Stores::notice);
        report.notices.extend(notices.into_iter().chain(of_stores).chain(caveats).map(Notice::about_run));
        report
    }
}
