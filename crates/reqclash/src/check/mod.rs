//! The settings of a check.

mod entry;
mod input;
mod preparation;
mod run;
mod stores;
mod subject;
mod summary;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use reqclash_core::{Selection, Settings};
use reqclash_stores::StoreSettings;

use crate::{Budget, Decisions, Judge, LanguageModel, Progress, Retriever, Weighting};

use run::Run;
pub(crate) use subject::Subject;

/// A check's settings. Start from [`Check::new`], and end with [`Check::files`] or [`Check::texts`].
///
/// ```no_run
/// use reqclash::{Budget, Check};
///
/// let check = Check::new().having("Status", "Approved").min_confidence(0.8).budget(Budget::WattHours(2.0));
/// let report = check.files(["brakes.xlsx", "spec/"])?;
/// println!("{} findings in {} requirements", report.findings.len(), report.counts.requirements);
/// # Ok::<(), reqclash::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Check {
    settings: Settings,
    retriever: Retriever,
    reading: reqclash_read::Options,
    selection: Selection,
    language_model: Option<LanguageModel>,
    stores: StoreSettings,
    glossary: Option<PathBuf>,
    decisions: Option<Decisions>,
    grid: Grid,
    watts_per_core: Option<f64>,
    observer: Observer,
    budget: Option<Budget>,
    interrupt: Arc<AtomicBool>,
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

    /// A TOML file with the project's `synonyms`, `distinct` terms and `exclusive` values.
    pub fn glossary(mut self, path: impl Into<PathBuf>) -> Self {
        self.glossary = Some(path.into());
        self
    }

    /// Tells new findings from those that are known, reopened or resolved. By default every finding is new.
    pub fn decisions(mut self, decisions: Decisions) -> Self {
        self.decisions = Some(decisions);
        self
    }

    /// How candidate pairs are found.
    pub fn retriever(mut self, retriever: Retriever) -> Self {
        (self.retriever, self.settings.retrieval) = (retriever, retriever.retrieval());
        self
    }

    /// Exactly this many neighbours for each requirement. By default 8, and up to 30 where many are very close.
    #[doc(alias = "k")]
    pub fn neighbours(mut self, k: usize) -> Self {
        self.settings.neighbours = Some(k);
        self
    }

    /// In the graph, the weight of shared entities. The default is 1.
    pub fn alpha(mut self, weight: f64) -> Self {
        self.settings.graph.alpha = weight as f32;
        self
    }

    /// In the graph, the weight of the roles in which an entity is shared. The default is 0.5.
    pub fn beta(mut self, weight: f64) -> Self {
        self.settings.graph.beta = weight as f32;
        self
    }

    /// In the graph, the weight of nearness. The default is 0.25.
    pub fn gamma(mut self, weight: f64) -> Self {
        self.settings.graph.gamma = weight as f32;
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

    /// Drops findings with a lower confidence, which lies between 0 and 1. The default is 0.5.
    pub fn min_confidence(mut self, confidence: f64) -> Self {
        self.settings.min_confidence = confidence as f32;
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

    /// The judge under [`Judge::Slm`]. Under [`Judge::Cascade`], a second opinion on the pairs that are
    /// still in doubt after the entailment model.
    pub fn language_model(mut self, model: LanguageModel) -> Self {
        self.language_model = Some(model);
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

    /// Takes the grid's carbon intensity from a country's ISO code or English name. By default it is the world's.
    pub fn country(mut self, country: impl Into<String>) -> Self {
        self.grid = Grid::Country(country.into());
        self
    }

    /// The grid's carbon intensity in grams of CO₂e per kilowatt-hour.
    pub fn grid_intensity(mut self, g_per_kwh: f64) -> Self {
        self.grid = Grid::Intensity(g_per_kwh);
        self
    }

    /// The power of one busy thread, for where energy cannot be measured. The default is 4.
    pub fn watts_per_core(mut self, watts: f64) -> Self {
        self.watts_per_core = Some(watts);
        self
    }

    /// Judges the most promising pairs first, and stops when this is spent. The rest are reported as not judged.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = Some(budget);
        self
    }

    /// Stops as for a spent budget once another thread sets `flag`.
    pub fn interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.interrupt = flag;
        self
    }

    /// Calls `observer` as downloads and models advance.
    pub fn on_progress(mut self, observer: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        self.observer = Observer(Arc::new(observer));
        self
    }
}
