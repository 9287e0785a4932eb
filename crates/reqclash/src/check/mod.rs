//! The settings of a check. The methods that run one are in the module `commands`.

mod commands;
mod language_model;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use itertools::Itertools;
pub use language_model::LanguageModel;
use reqclash_core::Settings;
use reqclash_core::spec::{Filter, Selection};
use reqclash_stores::StoreSettings;

use crate::change::Since;
use crate::{Budget, Decisions, Judge, Progress, Retriever, Rows, Weighting};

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
    pub(crate) settings: Settings,
    pub(crate) reading: reqclash_read::Options,
    pub(crate) selection: Selection,
    pub(crate) against: Vec<PathBuf>,
    pub(crate) since: Option<Since>,
    pub(crate) language_model: Option<LanguageModel>,
    pub(crate) stores: StoreSettings,
    pub(crate) glossary: Option<PathBuf>,
    pub(crate) decisions: Option<Decisions>,
    pub(crate) country: Option<String>,
    pub(crate) grid_intensity: Option<f64>,
    pub(crate) watts_per_core: Option<f64>,
    pub(crate) observer: Observer,
    pub(crate) budget: Option<Budget>,
    pub(crate) interrupt: Arc<AtomicBool>,
}

#[derive(Clone)]
pub(crate) struct Observer(pub Arc<dyn Fn(Progress<'_>) + Send + Sync>);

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

/// General settings. A value that is out of range is reported when the check runs.
impl Check {
    /// The default settings.
    ///
    /// ```
    /// # use reqclash::{Check, Judge, Retriever};
    /// let check = Check::new().retriever(Retriever::Graph).judge(Judge::Rules);
    /// let settings = check.texts([("R-1", "The lid shall lock.")])?.settings;
    /// assert_eq!(settings["min-confidence"], "0.5");
    /// assert_eq!(["alpha", "beta", "gamma", "hops"].map(|name| &settings[name]), ["1", "0.5", "0.25", "1"]);
    /// # Ok::<(), reqclash::Error>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// A TOML file with the project's `synonyms`, `distinct` terms, `exclusive` values and `parts`.
    pub fn glossary(mut self, path: impl Into<PathBuf>) -> Self {
        self.glossary = Some(path.into());
        self
    }

    /// Marks findings as new, known or reopened, and lists the resolved ones. By default every finding is new.
    pub fn decisions(mut self, decisions: Decisions) -> Self {
        self.decisions = Some(decisions);
        self
    }

    /// How candidate pairs are found.
    pub fn retriever(mut self, retriever: Retriever) -> Self {
        self.settings.retriever = retriever;
        self
    }

    /// Retrieves exactly this many neighbours for each requirement. By default it retrieves 8, and up to 30 if
    /// many are very similar.
    #[doc(alias = "k")]
    pub fn neighbours(mut self, k: usize) -> Self {
        self.settings.neighbours = Some(k);
        self
    }

    /// The weight of shared entities in the graph's score.
    pub fn alpha(mut self, weight: f64) -> Self {
        self.settings.graph.alpha = weight as f32;
        self
    }

    /// The weight, in the graph's score, of shared entities that have the same role in both requirements.
    pub fn beta(mut self, weight: f64) -> Self {
        self.settings.graph.beta = weight as f32;
        self
    }

    /// The weight of a short path between two requirements in the graph's score.
    pub fn gamma(mut self, weight: f64) -> Self {
        self.settings.graph.gamma = weight as f32;
        self
    }

    /// How many entities a path in the graph may pass through.
    pub fn hops(mut self, hops: usize) -> Self {
        self.settings.graph.hops = hops;
        self
    }

    /// How each shared entity is weighted in the graph's score.
    pub fn weighting(mut self, weighting: Weighting) -> Self {
        self.settings.graph.weighting = weighting;
        self
    }

    /// How candidate pairs are judged.
    pub fn judge(mut self, judge: Judge) -> Self {
        self.settings.judge = judge;
        self
    }

    /// Drops findings whose confidence is below this value, which must lie between 0 and 1.
    pub fn min_confidence(mut self, confidence: f64) -> Self {
        self.settings.min_confidence = confidence as f32;
        self
    }

    /// A BERT or MPNet sentence model, as a folder, or by its name on the Hugging Face hub with an optional `@revision`.
    pub fn embedding_model(mut self, model: impl Into<String>) -> Self {
        self.settings.models.embedding_model = model.into();
        self
    }

    /// A DeBERTa-v3 or BART entailment model, as a folder, or by its name on the Hugging Face hub with an optional `@revision`.
    pub fn entailment_model(mut self, model: impl Into<String>) -> Self {
        self.settings.models.entailment_model = model.into();
        self
    }

    /// Sets the language model. With [`Judge::Slm`] it judges every candidate. With [`Judge::Cascade`] it
    /// judges the pairs that are still uncertain after the entailment model.
    pub fn language_model(mut self, model: LanguageModel) -> Self {
        self.language_model = Some(model);
        self
    }

    /// Whether a missing model is an error. By default it is downloaded.
    pub fn offline(mut self, offline: bool) -> Self {
        self.settings.models.offline = offline;
        self
    }

    /// The folder that caches the models' outputs between runs, or `None` for no cache. The default is
    /// `REQCLASH_CACHE_DIR`, or else `reqclash` in the user's cache folder.
    pub fn cache(mut self, folder: Option<PathBuf>) -> Self {
        self.settings.models.cache = folder;
        self
    }

    /// Uses the carbon intensity of a country's grid, given its ISO code or English name. By default the world
    /// average is used.
    pub fn country(mut self, country: impl Into<String>) -> Self {
        (self.country, self.grid_intensity) = (Some(country.into()), None);
        self
    }

    /// The grid's carbon intensity in grams of CO₂e per kilowatt-hour.
    pub fn grid_intensity(mut self, g_per_kwh: f64) -> Self {
        (self.country, self.grid_intensity) = (None, Some(g_per_kwh));
        self
    }

    /// The power of one busy thread, which is used to estimate energy where it cannot be measured. The default
    /// is 4.
    pub fn watts_per_core(mut self, watts: f64) -> Self {
        self.watts_per_core = Some(watts);
        self
    }

    /// Judges the most promising pairs first, and stops when the budget is spent. The remaining pairs are
    /// reported as not judged.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = Some(budget);
        self
    }

    /// Stops the check when another thread sets `flag`, with the same result as a spent budget.
    pub fn interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.interrupt = flag;
        self
    }

    /// Calls `observer` with the progress of downloads and models.
    pub fn on_progress(mut self, observer: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        self.observer = Observer(Arc::new(observer));
        self
    }
}

/// Settings for reading the input.
impl Check {
    /// The column that holds the ids, by name or by number from 1. By default it is detected.
    pub fn id_column(mut self, column: impl Into<String>) -> Self {
        self.reading.id_column = Some(column.into());
        self
    }

    /// The column that holds the texts, by name or by number from 1. By default it is detected.
    pub fn text_column(self, column: impl Into<String>) -> Self {
        self.text_columns([column])
    }

    /// Several columns whose cells are joined into each text, in this order. A condition comes first and a limit last.
    pub fn text_columns(mut self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.reading.text_columns = columns.into_iter().map(Into::into).collect();
        self
    }

    /// Reads this sheet of each workbook, by name or by number from 1. Each call adds one.
    /// By default every sheet that holds requirements is read.
    pub fn sheet(mut self, sheet: impl Into<String>) -> Self {
        self.reading.sheets.push(sheet.into());
        self
    }

    /// How the rows of a table are interpreted.
    pub fn rows(mut self, rows: Rows) -> Self {
        self.reading.rows = rows;
        self
    }

    /// Skips the files that match a pattern in the syntax of `.gitignore`. Each call adds one.
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.reading.exclude.push(pattern.into());
        self
    }

    /// Checks only the requirements that have this value in a column or attribute, ignoring case. If several
    /// values are given for one attribute, any of them matches.
    #[doc(alias = "where")]
    pub fn having(self, attribute: impl Into<String>, value: impl Into<String>) -> Self {
        self.filter(Filter { name: attribute.into(), value: value.into(), is_wanted: true })
    }

    /// Leaves out the requirements that have this value in a column or attribute, ignoring case.
    pub fn not_having(self, attribute: impl Into<String>, value: impl Into<String>) -> Self {
        self.filter(Filter { name: attribute.into(), value: value.into(), is_wanted: false })
    }

    /// Compares two requirements only if they share a value of this column or attribute.
    /// One without a value, or with "all", "common" or "*", belongs to every group.
    pub fn group_by(mut self, attribute: impl Into<String>) -> Self {
        self.selection.group_by = Some(attribute.into());
        self
    }

    fn filter(mut self, filter: Filter) -> Self {
        self.selection.filters.push(filter);
        self
    }
}

/// Settings that compare the files with others.
impl Check {
    /// Checks the files against this file or folder, and reports only findings with a member on each side. The files
    /// are [`Party::Theirs`](crate::Party), and this path is `Ours`. Each call adds one.
    ///
    /// ```no_run
    /// let report = reqclash::Check::new().against("customer.docx").files(["supplier.xlsx"])?;
    /// for requirement in report.against.iter().flat_map(|parties| &parties.unmatched) {
    ///     println!("{} may not be answered", requirement.id);
    /// }
    /// # Ok::<(), reqclash::Error>(())
    /// ```
    pub fn against(mut self, path: impl Into<PathBuf>) -> Self {
        self.against.push(path.into());
        self
    }

    /// Reports only the findings that the files have gained since this git revision. It needs `git` on the path.
    /// [`Report::since`](crate::Report::since) tells of the others.
    pub fn since_revision(mut self, revision: impl Into<String>) -> Self {
        self.since = Some(Since::Revision(revision.into()));
        self
    }

    /// Like [`Self::since_revision`], with an older copy of the files in any format. Paths that were given to
    /// [`Self::against`] count as unchanged.
    pub fn since_copy(mut self, path: impl Into<PathBuf>) -> Self {
        self.since = Some(Since::Copy(path.into()));
        self
    }
}

/// Settings for servers that replace the embedded graph and vectors. They need the cargo feature `stores`.
impl Check {
    /// Keeps and searches the graph on a Neo4j server, such as `bolt://127.0.0.1:7687`. A path names the
    /// database. The login comes from `REQCLASH_GRAPH_USER` and `REQCLASH_GRAPH_PASSWORD`.
    pub fn graph_url(mut self, url: impl Into<String>) -> Self {
        self.stores.graph_url = Some(url.into());
        self
    }

    /// Keeps and searches the vectors on a Milvus server, such as `http://127.0.0.1:19530`. A path names the
    /// database. Any token comes from `REQCLASH_VECTOR_TOKEN`.
    pub fn vector_url(mut self, url: impl Into<String>) -> Self {
        self.stores.vector_url = Some(url.into());
        self
    }

    /// The name under which the specification is kept on the servers. It is required with a server. A check
    /// removes from the namespace every requirement that is not in its files.
    pub fn namespace(mut self, name: impl Into<String>) -> Self {
        self.stores.namespace = Some(name.into());
        self
    }

    /// How many lists the index on Milvus has. The default is 128.
    pub fn nlist(mut self, lists: usize) -> Self {
        self.stores.nlist = Some(lists);
        self
    }

    /// How many of the index's lists a search reads. By default it reads all of them, which makes the search
    /// exact.
    pub fn nprobe(mut self, lists: usize) -> Self {
        self.stores.nprobe = Some(lists);
        self
    }

    /// How long one request to either server may take. The default is two minutes.
    pub fn store_timeout(mut self, timeout: Duration) -> Self {
        self.stores.timeout = Some(timeout);
        self
    }

    /// Sets everything about the stores at once. The command uses it, since it gives the same settings to a
    /// study.
    #[doc(hidden)]
    pub fn stores(mut self, settings: StoreSettings) -> Self {
        self.stores = settings;
        self
    }
}

impl Check {
    /// The settings that affect the findings, by their keys in `reqclash.toml`, so that a reader can repeat the
    /// check.
    pub(crate) fn summary(&self) -> BTreeMap<String, String> {
        let reading = &self.reading;
        let list = |items: &[String]| Some(items.join(", ")).filter(|it| !it.is_empty());
        let own = [
            ("budget", self.budget.map(|budget| budget.to_string())),
            ("id-column", reading.id_column.clone()),
            ("text-column", list(&reading.text_columns)),
            ("sheet", list(&reading.sheets)),
            ("rows", (reading.rows != Rows::Auto).then(|| reading.rows.to_string())),
            ("exclude", list(&reading.exclude)),
            ("where", list(&self.selection.filters.iter().map(ToString::to_string).collect_vec())),
            ("group-by", self.selection.group_by.clone()),
            ("against", list(&self.against.iter().map(|it| it.display().to_string()).collect_vec())),
            ("since", self.since.as_ref().map(Since::to_string)),
            ("glossary", self.glossary.as_ref().map(|path| path.display().to_string())),
            ("decisions", self.decisions.as_ref().map(|it| it.path().display().to_string())),
        ];
        own.into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .chain(self.settings.summary())
            .chain(self.language_model.iter().flat_map(|model| model.0.summary()))
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }
}
