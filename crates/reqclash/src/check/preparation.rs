//! From settings to a check that is ready to run. What is wrong with them shows before any work is paid for.

use std::path::Path;

use reqclash_core::slm::Slm;
use reqclash_core::{Glossary, Ledger, Models, Settings, Stage};
use reqclash_energy::{Intensity, Watts};
use reqclash_stores::Servers;

use super::{Check, Grid, Run, Subject};
use crate::{Budget, Error, ErrorKind, Judge};

impl Check {
    /// Refuses now, as a check would later, settings that are out of range or contradict each other.
    /// It looks at no specification, glossary, model or server.
    ///
    /// ```
    /// assert!(reqclash::Check::new().min_confidence(1.5).validate().is_err());
    /// ```
    pub fn validate(&self) -> Result<(), Error> {
        self.prepare().map(drop)
    }

    fn prepare(&self) -> Result<(Intensity, Option<Slm>, Option<Servers>), Error> {
        self.validate_ranges()?;
        let intensity = self.intensity().map_err(|error| ErrorKind::Settings.because(error))?;
        Ok((intensity, self.slm()?, self.servers()?))
    }

    pub(super) fn start(
        &self,
        read: impl FnOnce() -> Result<reqclash_core::Reading, Error>,
        draft: Option<&str>,
    ) -> Result<Run<'_>, Error> {
        let (intensity, slm, servers) = self.prepare()?;
        let mut ledger =
            Ledger::open(self.watts_per_core.map(Watts)).within(self.budget, self.interrupt.clone());
        let (glossary, reading) = (self.load_glossary()?, read()?);
        ledger.enter(Stage::Frame);
        let mut subject = Subject::new(reading, draft, &self.selection, &glossary)?;
        subject.select(0);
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

    pub(super) fn read_files(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<reqclash_core::Reading, Error> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        reqclash_core::Reading::of_files(&paths, &self.reading)
            .map_err(|error| ErrorKind::Input.because(error))
    }

    pub(super) fn load_glossary(&self) -> Result<Glossary, Error> {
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
