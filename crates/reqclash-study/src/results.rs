//! Everything that a study found, as `results.json` holds it.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};
use reqclash_stores::Servers;
use serde::{Deserialize, Serialize};

use crate::classification::{Judged, PromptRecord, Row, Summary};
use crate::context::StudyContext;
use crate::cost::{Hardware, Measurement};
use crate::dataset::Statistics;
use crate::retrieval::{Comparison, Retrieved};
use crate::savings::Saving;
use crate::{Plan, VERSION};

/// Raise this when a field is removed or changes its meaning.
const FORMAT: u32 = 1;

/// The results of a study, with the settings and versions that are needed to repeat it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub(crate) format: u32,
    pub(crate) reqclash: String,
    pub(crate) settings: Plan,
    /// The settings of the servers that were used for retrieval, by name.
    #[serde(default)]
    pub(crate) stores: BTreeMap<String, String>,
    pub(crate) hardware: Hardware,
    pub(crate) assumptions: Vec<String>,
    /// The revision of each model, by its name.
    pub(crate) revisions: BTreeMap<String, String>,
    pub(crate) prompts: Vec<PromptRecord>,
    pub(crate) datasets: Vec<Statistics>,
    pub(crate) retrieval: Vec<Comparison>,
    pub(crate) classification: Vec<Row>,
    /// Each judge over all its prompts and retrievers.
    pub(crate) judges: Vec<Summary>,
    /// Each judge with one prompt and one retriever.
    pub(crate) configurations: Vec<Summary>,
    pub(crate) savings: Vec<Saving>,
    /// The work that was really done, each piece once.
    pub(crate) measurements: Vec<Measurement>,
}

impl Results {
    pub(crate) fn new(
        context: &StudyContext<'_>,
        datasets: Vec<Statistics>,
        retrieved: Vec<Retrieved>,
        judged: &Judged<'_>,
    ) -> Self {
        let retrieval = retrieved.into_iter().map(|it| it.comparison).collect_vec();
        let classification = judged.runs.iter().map(Row::of).collect_vec();
        let searches =
            retrieval.iter().flat_map(|it| &it.searches).flat_map(|it| [&it.indexing, &it.querying]);
        let location = context.servers.as_ref().map(Servers::location);
        let assumptions = chain!(
            context.meter.assumptions(location),
            judged.assumptions.clone(),
            context.journal.assumption()
        );
        Self {
            format: FORMAT,
            reqclash: VERSION.to_owned(),
            settings: context.plan.clone(),
            stores: context.servers.iter().flat_map(Servers::summary).collect(),
            hardware: Hardware::detect(),
            assumptions: assumptions.unique().collect(),
            revisions: context.revisions(),
            prompts: judged.prompts.iter().unique().cloned().collect(),
            judges: Summary::by_judge(&classification),
            configurations: Summary::by_configuration(&classification),
            savings: Saving::of(&classification, &datasets),
            measurements: searches.chain(&judged.measurements).cloned().collect(),
            datasets,
            retrieval,
            classification,
        }
    }

    /// A sentence for each flaw in the labels of a file, and for each judge that left pairs not judged.
    pub fn warnings(&self) -> Vec<String> {
        let flawed = self.datasets.iter().flat_map(|it| {
            let flaws = [
                (it.self_pairs, "rows that pair a text with itself are left out"),
                (
                    it.contradictory_pairs,
                    "pairs with contradictory labels are scored by the most severe label",
                ),
            ];
            let found = flaws.into_iter().filter(|&(count, _)| count > 0);
            found.map(|(count, flaw)| format!("{}: {flaw} ({count})", it.name))
        });
        let incomplete = self.incomplete().map(|it| &it.configuration.judge).unique().map(|judge| {
            format!(
                "{judge} left some pairs not judged, which the scores leave out; predictions.csv says why"
            )
        });
        flawed.chain(incomplete).collect()
    }

    /// Whether every pair that was sent to a model was judged.
    pub fn is_complete(&self) -> bool {
        self.incomplete().next().is_none()
    }

    fn incomplete(&self) -> impl Iterator<Item = &Row> {
        self.classification.iter().filter(|row| row.not_judged > 0)
    }
}
