//! The settings of a check, and the ways to run it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reqclash_core::{Glossary, Ledger, Models, Pipeline, Settings, Specification, Stage};
use reqclash_energy::{Intensity, Watts};
use rustc_hash::FxHashSet;

use crate::{Error, ErrorKind, Footprint, Judge, Progress, Reading, Report, Retrieval, Weighting};

/// A check's settings. Start from [`Check::new`], and end with [`Check::files`] or [`Check::texts`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Check {
    settings: Settings,
    columns: reqclash_read::Options,
    glossary: Option<PathBuf>,
    grid: Grid,
    watts_per_core: Option<f64>,
    observer: Observer,
}

#[derive(Clone, Debug, Default)]
enum Grid {
    #[default]
    World,
    Country(String),
    Intensity(f64),
}

#[derive(Clone)]
struct Observer(Arc<dyn Fn(Progress<'_>) + Send + Sync>);

impl Default for Observer {
    fn default() -> Self {
        Self(Arc::new(|_| {}))
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// Settings. One that is out of range is reported when the check runs.
impl Check {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The column that holds the ids, by name or by number from 1. By default it is found by itself.
    pub fn id_column(mut self, column: impl Into<String>) -> Self {
        self.columns.id_column = Some(column.into());
        self
    }

    /// The column that holds the texts, by name or by number from 1. By default it is found by itself.
    pub fn text_column(mut self, column: impl Into<String>) -> Self {
        self.columns.text_column = Some(column.into());
        self
    }

    /// A TOML file with the project's `synonyms`, `distinct` terms and `exclusive` values.
    pub fn glossary(mut self, path: impl Into<PathBuf>) -> Self {
        self.glossary = Some(path.into());
        self
    }

    /// How candidate pairs are found.
    pub fn retrieval(mut self, retrieval: Retrieval) -> Self {
        self.settings.retrieval = retrieval;
        self
    }

    /// Exactly this many neighbours for each requirement. By default 8, and up to 30 where many are very close.
    pub fn neighbours(mut self, k: usize) -> Self {
        self.settings.neighbours = Some(k);
        self
    }

    /// In the graph, the weight of shared entities.
    pub fn alpha(mut self, weight: f32) -> Self {
        self.settings.graph.alpha = weight;
        self
    }

    /// In the graph, the weight of the roles in which an entity is shared.
    pub fn beta(mut self, weight: f32) -> Self {
        self.settings.graph.beta = weight;
        self
    }

    /// In the graph, the weight of nearness.
    pub fn gamma(mut self, weight: f32) -> Self {
        self.settings.graph.gamma = weight;
        self
    }

    /// In the graph, how many entities a path may pass through. The default is 1.
    pub fn hops(mut self, hops: usize) -> Self {
        self.settings.graph.hops = hops;
        self
    }

    /// In the graph, what one shared entity counts.
    pub fn weighting(mut self, weighting: Weighting) -> Self {
        self.settings.graph.weighting = weighting;
        self
    }

    /// How candidate pairs are judged.
    pub fn judge(mut self, judge: Judge) -> Self {
        self.settings.judge = judge;
        self
    }

    /// Drops findings with a lower confidence, which lies between 0 and 1.
    pub fn min_confidence(mut self, confidence: f32) -> Self {
        self.settings.min_confidence = confidence;
        self
    }

    /// A BERT or MPNet sentence model, by its name on the Hugging Face hub or as a folder.
    pub fn embedding_model(mut self, model: impl Into<String>) -> Self {
        self.settings.embedding_model = model.into();
        self
    }

    /// A BART entailment model, by its name on the Hugging Face hub or as a folder.
    pub fn entailment_model(mut self, model: impl Into<String>) -> Self {
        self.settings.entailment_model = model.into();
        self
    }

    /// Whether to fail, and not download, when a model is missing.
    pub fn offline(mut self, offline: bool) -> Self {
        self.settings.offline = offline;
        self
    }

    /// The folder that keeps the models' outputs between runs, or `None` to keep nothing.
    /// By default `REQCLASH_CACHE_DIR`, or `reqclash` in the user's folder for caches.
    pub fn cache(mut self, folder: Option<PathBuf>) -> Self {
        self.settings.cache = folder;
        self
    }

    /// Takes the grid's carbon intensity from a country's ISO code or English name.
    pub fn country(mut self, country: impl Into<String>) -> Self {
        self.grid = Grid::Country(country.into());
        self
    }

    /// The grid's carbon intensity in grams of CO₂e per kilowatt-hour.
    pub fn grid_intensity(mut self, g_per_kwh: f64) -> Self {
        self.grid = Grid::Intensity(g_per_kwh);
        self
    }

    /// The power of one busy thread, for where energy cannot be measured.
    pub fn watts_per_core(mut self, watts: f64) -> Self {
        self.watts_per_core = Some(watts);
        self
    }

    /// Calls `observer` as downloads and models advance.
    pub fn on_progress(mut self, observer: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        self.observer = Observer(Arc::new(observer));
        self
    }
}

/// Running.
impl Check {
    /// Checks the requirements of these files, all against all.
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
        let reading = self.read_files(paths)?;
        Ok(Reading::new(&Specification::new(reading.requirements, &self.load_glossary()?), reading.skipped))
    }

    fn run(&self, read: impl FnOnce() -> Result<reqclash_core::Reading, Error>) -> Result<Report, Error> {
        self.validate()?;
        let intensity = self.intensity().map_err(|error| ErrorKind::Settings.because(error))?;
        let mut ledger = Ledger::open(self.watts_per_core.map(Watts));
        let (glossary, reading) = (self.load_glossary()?, read()?);
        if reading.requirements.is_empty() {
            return Err(ErrorKind::Input.because("there is no requirement to check"));
        }
        ledger.enter(Stage::Frame);
        let specification = Specification::new(reading.requirements, &glossary);
        let mut models = Models::new(&self.settings, &*self.observer.0);
        let mut pipeline = Pipeline {
            specification: &specification,
            settings: &self.settings,
            models: &mut models,
            ledger: &mut ledger,
        };
        let outcome = pipeline.run().map_err(|error| ErrorKind::Model.because(error))?;
        Ok(Report::new(
            &specification,
            reading.skipped.len(),
            outcome,
            models,
            Footprint::new(ledger, &intensity),
        ))
    }

    fn read_files(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<reqclash_core::Reading, Error> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        reqclash_core::Reading::of_files(&paths, &self.columns)
            .map_err(|error| ErrorKind::Input.because(error))
    }

    fn load_glossary(&self) -> Result<Glossary, Error> {
        self.glossary
            .as_deref()
            .map_or(Ok(Glossary::default()), Glossary::load)
            .map_err(|error| ErrorKind::Settings.because(error))
    }

    fn intensity(&self) -> Result<Intensity, reqclash_energy::Error> {
        match &self.grid {
            Grid::World => Ok(Intensity::default()),
            Grid::Country(name) => Intensity::of_country(name),
            Grid::Intensity(g_per_kwh) => Intensity::new(*g_per_kwh),
        }
    }

    fn validate(&self) -> Result<(), Error> {
        let Settings { graph, neighbours, min_confidence, .. } = self.settings;
        let demands = [
            ((0.0..=1.0).contains(&min_confidence), "the minimum confidence must lie between 0 and 1"),
            (neighbours != Some(0), "k, the number of neighbours, must be at least 1"),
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
