//! Question 1: how many of the conflicts does each retriever find, and at what cost?

mod index;
mod tuning;

use std::collections::BTreeSet;

use index::Index;
use itertools::Itertools;
use reqclash_core::retrieve::{GraphSettings, Retriever};
use serde::{Deserialize, Serialize};
pub(crate) use tuning::{Trial, Tuning};

use crate::Error;
use crate::context::StudyContext;
use crate::cost::{Cost, Measurement};
use crate::dataset::{Dataset, Pair};
use crate::metrics::{Curve, Partners};

/// The highest K of the recall curves, unless the user asks for a higher one.
const MAX_K: usize = 50;

/// The retrievers on one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Comparison {
    pub dataset: String,
    /// The elbow of the retrievers' mean curve.
    pub elbow: usize,
    /// The K that is used: the user's, or else the elbow.
    pub k: usize,
    pub tuning: Option<Tuning>,
    pub searches: Vec<Search>,
}

/// One retriever on one dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Search {
    pub retriever: Retriever,
    /// Recall@K by the paper's Equation 3.
    pub recall: Curve,
    /// Recall@K by the paper's Equation 2.
    pub hit_rate: Curve,
    /// The number of pairs that are retrieved at K, labelled or not.
    pub candidates: usize,
    pub indexing: Measurement,
    /// The cost of one query for every requirement.
    pub querying: Measurement,
}

impl Search {
    pub(crate) fn cost(&self) -> Cost {
        self.indexing.cost + self.querying.cost
    }
}

/// A comparison, with the retrieved pairs that the judges need.
#[derive(Serialize, Deserialize)]
pub(crate) struct Retrieved {
    pub comparison: Comparison,
    /// For each of the searches, the labelled pairs among its candidates.
    pairs: Vec<Vec<Pair>>,
}

impl Retrieved {
    pub(crate) fn searches(&self) -> impl Iterator<Item = (&Search, &Vec<Pair>)> {
        self.comparison.searches.iter().zip(&self.pairs)
    }
}

pub(crate) fn compare(
    context: &mut StudyContext<'_>,
    dataset: &Dataset,
    k: Option<usize>,
) -> Result<Retrieved, Error> {
    context.get_or_run(&format!("{}/retrieval", dataset.name), |context| measure(context, dataset, k))
}

fn measure(context: &mut StudyContext<'_>, dataset: &Dataset, k: Option<usize>) -> Result<Retrieved, Error> {
    let plan = context.plan;
    let label = format!("{}: retrieval", dataset.name);
    context.report_progress(&label, 0, plan.retrievers.len());
    let tuning = plan.retrievers.contains(&Retriever::Graph).then(|| Tuning::of(dataset, plan.seed));
    let tuned = tuning.as_ref().map_or_else(GraphSettings::default, |it| it.chosen.weights.into());
    let partners = Partners::from_iter(dataset.conflicts());
    let depth = MAX_K.max(k.unwrap_or(0)).min(dataset.len() - 1);

    let mut built = Vec::new();
    for &retriever in &plan.retrievers {
        let (mut index, cost) = Index::build(context, dataset, retriever, tuned)?;
        // This also warms the index up for the queries that are metered.
        let rankings = index.rank(dataset, depth)?;
        let indexing = Measurement::now(format!("{}/{retriever}/indexing", dataset.name), cost);
        built.push((retriever, index, indexing, partners.recall(&rankings, depth), rankings));
        context.report_progress(&label, built.len(), plan.retrievers.len());
    }
    let elbow = Curve::mean_of(&built.iter().map(|(.., recall, _)| recall).collect_vec()).elbow();
    let k = k.unwrap_or(elbow).min(depth);

    let (mut searches, mut pairs) = (Vec::new(), Vec::new());
    for (retriever, mut index, indexing, recall, rankings) in built {
        let cost = index.query_cost(&context.meter, dataset, k)?;
        let candidates = candidates(&rankings, k);
        searches.push(Search {
            retriever,
            recall,
            hit_rate: partners.hit_rate(&rankings, depth),
            candidates: candidates.len(),
            indexing,
            querying: Measurement::now(format!("{}/{retriever}/querying", dataset.name), cost),
        });
        pairs.push(candidates.into_iter().filter(|pair| dataset.labels.contains_key(pair)).collect());
    }
    Ok(Retrieved {
        comparison: Comparison { dataset: dataset.name.clone(), elbow, k, tuning, searches },
        pairs,
    })
}

/// The pairs of which either member has the other among its first `k`.
fn candidates(rankings: &[Vec<usize>], k: usize) -> BTreeSet<Pair> {
    let queries = rankings.iter().enumerate();
    queries.flat_map(|(query, ranking)| ranking.iter().take(k).map(move |&it| Pair::new(query, it))).collect()
}
