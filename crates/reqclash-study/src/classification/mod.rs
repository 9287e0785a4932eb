//! Question 2: how well does each judge label the pairs that were retrieved, and at what cost?

mod cascade;
mod language_model;
mod row;
mod run;
mod sample;
mod summary;

pub(crate) use language_model::Wording;
pub(crate) use row::Row;
pub(crate) use run::{Configuration, Reply, Run};
pub(crate) use summary::{Share, Summary, groups};

use crate::cost::{Cost, Measurement};
use crate::dataset::{Class, Dataset};
use crate::lab::Lab;
use crate::retrieval::Retrieved;
use crate::{Error, Plan};

/// The name of the judge that calls every pair neutral.
pub(crate) const FLOOR: &str = "all neutral";

/// What the judges did. The runs of one configuration are in the order of the datasets.
#[derive(Default)]
pub(crate) struct Judged<'d> {
    pub runs: Vec<Run<'d>>,
    pub prompts: Vec<Wording>,
    pub measurements: Vec<Measurement>,
    pub assumptions: Vec<String>,
}

/// What the judges' work depends on, by name. It is an error if a judge's settings are unusable.
pub(crate) fn terms(plan: &Plan) -> Result<Vec<(String, String)>, Error> {
    let size = plan.sample.map_or("all".to_owned(), |size| size.to_string());
    let sample = plan.has_judges().then(|| ("sample size".to_owned(), size));
    let entailment = plan.cascade.then(|| ("entailment model".to_owned(), plan.entailment_model.clone()));
    let language_models = plan.language_models.iter().map(language_model::term);
    sample.into_iter().chain(entailment).map(Ok).chain(language_models).collect()
}

pub(crate) fn judge<'d>(
    lab: &mut Lab<'_>,
    datasets: &'d [Dataset],
    retrieved: &[Retrieved],
) -> Result<Judged<'d>, Error> {
    let (plan, mut judged) = (lab.plan, Judged::default());
    for (dataset, retrieved) in datasets.iter().zip(retrieved).filter(|_| plan.has_judges()) {
        for settings in &plan.language_models {
            language_model::judge(lab, settings, dataset, retrieved, &mut judged)?;
        }
        if plan.cascade {
            cascade::judge(lab, dataset, &mut judged)?;
        }
        judged.runs.extend(floor(dataset, retrieved));
    }
    Ok(judged)
}

/// What a judge has to beat. It needs no retrieval, but its score over retrieved pairs depends on one.
fn floor<'d>(dataset: &'d Dataset, retrieved: &Retrieved) -> impl Iterator<Item = Run<'d>> {
    retrieved.searches().map(move |(search, pairs)| Run {
        dataset,
        configuration: Configuration {
            judge: FLOOR.to_owned(),
            prompt: None,
            retriever: Some(search.retriever),
        },
        settled: pairs.iter().map(|&pair| Reply::bare(pair, Ok(Class::Neutral))).collect(),
        open: Vec::new(),
        replies: Vec::new(),
        open_in_all: 0,
        overhead: Cost::NOTHING,
        inference: None,
    })
}
