//! Question 2: how well does each judge label the pairs that were retrieved, and at what cost?

mod cascade;
mod interval;
mod language_model;
mod row;
mod run;
mod sample;
mod summary;

pub(crate) use interval::{Interval, Intervals};
pub(crate) use language_model::PromptRecord;
pub(crate) use row::Row;
pub(crate) use run::{Configuration, Reply, Run};
pub(crate) use summary::{DatasetSummary, Summary, groups};

use crate::context::StudyContext;
use crate::cost::{Cost, Measurement};
use crate::dataset::{Class, Dataset};
use crate::journal::Journal;
use crate::retrieval::Retrieved;
use crate::{Error, Plan};

/// The name of the judge that calls every pair neutral.
pub(crate) const BASELINE: &str = "all neutral";

/// The journal key of the cascade's model.
const ENTAILMENT_MODEL: &str = "entailment model";

/// The runs of all judges. The runs of one configuration are in the order of the datasets.
#[derive(Default)]
pub(crate) struct Judged<'d> {
    pub runs: Vec<Run<'d>>,
    pub prompts: Vec<PromptRecord>,
    pub measurements: Vec<Measurement>,
    pub assumptions: Vec<String>,
}

/// The settings that the judges' results depend on, by journal key. Fails if a judge's settings are invalid.
pub(crate) fn journal_settings(plan: &Plan) -> Result<Vec<(String, String)>, Error> {
    let size = plan.sample.map_or("all".to_owned(), |size| size.to_string());
    let sample = plan.has_judges().then(|| ("sample size".to_owned(), size));
    let entailment = plan.cascade.then(|| (ENTAILMENT_MODEL.to_owned(), plan.entailment_model.clone()));
    let language_models = plan.language_models.iter().map(language_model::journal_setting);
    sample.into_iter().chain(entailment).map(Ok).chain(language_models).collect()
}

/// The default entailment model differs between versions. So a plan that has the default goes on with the journal's.
pub(crate) fn resumed(plan: &Plan, journal: &Journal) -> Result<Plan, Error> {
    let is_default = plan.entailment_model == Plan::default().entailment_model;
    let recorded = journal.get(ENTAILMENT_MODEL)?.filter(|_| is_default);
    Ok(Plan { entailment_model: recorded.unwrap_or_else(|| plan.entailment_model.clone()), ..plan.clone() })
}

pub(crate) fn judge<'d>(
    context: &mut StudyContext<'_>,
    datasets: &'d [Dataset],
    retrieved: &[Retrieved],
) -> Result<Judged<'d>, Error> {
    let (plan, mut judged) = (context.plan, Judged::default());
    for (dataset, retrieved) in datasets.iter().zip(retrieved).filter(|_| plan.has_judges()) {
        for settings in &plan.language_models {
            language_model::judge(context, settings, dataset, retrieved, &mut judged)?;
        }
        if plan.cascade {
            cascade::judge(context, dataset, &mut judged)?;
        }
        judged.runs.extend(baseline(dataset, retrieved));
    }
    Ok(judged)
}

/// The baseline, which calls every pair neutral. It has a run for each retriever, since its score over the
/// retrieved pairs depends on the retriever.
fn baseline<'d>(dataset: &'d Dataset, retrieved: &Retrieved) -> impl Iterator<Item = Run<'d>> {
    retrieved.searches().map(move |(search, pairs)| Run {
        dataset,
        configuration: Configuration {
            judge: BASELINE.to_owned(),
            prompt: None,
            retriever: Some(search.retriever),
        },
        screened: pairs.iter().map(|&pair| Reply::new(pair, Ok(Class::Neutral))).collect(),
        referred: Vec::new(),
        replies: Vec::new(),
        referred_with_unlabelled: 0,
        overhead: Cost::NOTHING,
        inference: None,
        cost_margin: None,
    })
}
