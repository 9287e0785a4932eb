//! Measures the cascade as `check` runs it, with its own retriever and its own number of neighbours.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use reqclash_core::cost::{Ledger, Stage};
use reqclash_core::judge::Judgement;
use reqclash_core::models::Models;
use reqclash_core::retrieve::{Candidate, Retriever};
use reqclash_core::spec::RequirementId;
use reqclash_core::{Examined, Outcome, Pipeline};
use reqclash_energy::Watts;
use serde::{Deserialize, Serialize};

use super::run::class_of;
use super::{Configuration, Judged, Reply, Run, sample};
use crate::Error;
use crate::context::StudyContext;
use crate::cost::{Cost, Measurement};
use crate::dataset::{Dataset, Pair};

const NAME: &str = "cascade";

/// The cascade's result on one dataset, as the journal stores it. [`Run`] describes the fields.
#[derive(Serialize, Deserialize)]
struct CascadeRecord {
    #[serde(rename = "settled")]
    screened: Vec<Reply>,
    #[serde(rename = "open")]
    referred: Vec<Pair>,
    replies: Vec<Reply>,
    #[serde(rename = "open_in_all")]
    referred_with_unlabelled: usize,
    screening: Measurement,
    entailment: Measurement,
}

pub(super) fn judge<'d>(
    context: &mut StudyContext<'_>,
    dataset: &'d Dataset,
    judged: &mut Judged<'d>,
) -> Result<(), Error> {
    let key = format!("{}/{NAME}", dataset.name);
    let CascadeRecord { screened, referred, replies, referred_with_unlabelled, screening, entailment } =
        context.get_or_run(&key, |context| measure(context, dataset, &key))?;
    judged.runs.push(Run {
        dataset,
        configuration: Configuration {
            judge: NAME.to_owned(),
            prompt: None,
            retriever: Some(Retriever::Hybrid),
        },
        overhead: screening.cost,
        inference: entailment.cost.mean_over(replies.len()),
        cost_margin: None,
        screened,
        referred,
        replies,
        referred_with_unlabelled,
    });
    judged.measurements.extend([screening, entailment]);
    Ok(())
}

fn measure(context: &mut StudyContext<'_>, dataset: &Dataset, key: &str) -> Result<CascadeRecord, Error> {
    context.report_progress(&format!("{}: {NAME}", dataset.name), 0, 1);
    let (plan, settings) = (context.plan, context.plan.core_settings()?);
    let mut models = Models::new(&settings.models, context.on_models);
    // Both models run once first, so that loading them is not measured.
    let first = dataset.text(0);
    models.embed(&[first], &mut Ledger::open(None))?;
    models.entail(&[[first, first]], |_| true, &mut Ledger::open(None))?;
    let mut stores = context.stores(dataset, Retriever::Hybrid)?;

    let mut ledger = Ledger::open(plan.watts_per_core.map(Watts));
    ledger.enter(Stage::Frame);
    let specification = &dataset.reframe();
    let mut pipeline = Pipeline {
        specification,
        settings: &settings,
        models: &mut models,
        ledger: &mut ledger,
        stores: stores.as_mut(),
    };
    let vectors = pipeline.vectors()?;
    let candidates = pipeline.retrieve(&vectors, &Examined::default())?;
    let comparer = pipeline.comparer(&vectors, &candidates)?;
    let cascade = pipeline.cascade(&comparer);
    let mut judgements = cascade.screen();

    // The entailment model judges only a sample of the labelled pairs that are referred to it.
    let uncertain =
        judgements.iter().filter(|it| it.waiting_for().is_some()).map(Judgement::pair).collect_vec();
    let referred = labelled(dataset, &uncertain);
    let referred_with_unlabelled =
        referred.len() + uncertain.len() - referred.iter().map(|&it| dataset.statements(it)).unique().count();
    let asked = sample::draw(dataset, &referred, plan.sample, plan.seed);
    let sampled: BTreeSet<_> = asked.iter().map(|&pair| dataset.statements(pair)).collect();
    judgements.retain(|it| it.waiting_for().is_none() || sampled.contains(&it.pair()));
    cascade.finish(&mut judgements, pipeline.models, pipeline.ledger)?;
    let outcome = cascade.outcome(&judgements);
    let location = ledger.stores;
    let (stages, _) = ledger.close();
    context.pin_revisions(&models)?;

    let measurement = |name: &str, is_part: fn(Stage) -> bool| {
        let parts = stages.iter().filter(|&(&stage, _)| is_part(stage));
        let cost = |(&stage, &usage)| {
            Cost::of(usage, &context.meter.grid).with_stores(location.filter(|_| stage == Stage::Store))
        };
        Measurement::now(format!("{key}/{name}"), parts.map(cost).sum())
    };
    let replies = replies(dataset, &outcome);
    let reply = |pair: Pair| match replies.get(&dataset.statements(pair)) {
        Some(reply) => Reply { pair, ..reply.clone() },
        None => Reply::new(pair, Ok(class_of(None, dataset))),
    };
    // The copies of one statement are found without being retrieved.
    let copies = specification.ids().map(|it| Candidate(it, it));
    let retrieved = labelled(dataset, &candidates.iter().copied().chain(copies).collect_vec());
    Ok(CascadeRecord {
        screened: retrieved
            .into_iter()
            .filter(|pair| referred.binary_search(pair).is_err())
            .map(reply)
            .collect(),
        replies: asked.into_iter().map(reply).collect(),
        referred,
        referred_with_unlabelled,
        screening: measurement("screening", |stage| {
            !matches!(stage, Stage::Fetch | Stage::Load | Stage::Entail)
        }),
        entailment: measurement("entailment", |stage| stage == Stage::Entail),
    })
}

/// The labelled pairs whose statements are among `candidates`, sorted.
fn labelled(dataset: &Dataset, candidates: &[Candidate]) -> Vec<Pair> {
    let candidates: BTreeSet<_> = candidates.iter().collect();
    dataset.labels.keys().copied().filter(|&pair| candidates.contains(&dataset.statements(pair))).collect()
}

/// The replies for the pairs that are findings or were not judged, by their statements.
fn replies(dataset: &Dataset, outcome: &Outcome) -> BTreeMap<Candidate, Reply> {
    let pair = |[a, b]: [RequirementId; 2]| Pair::new(a.index(), b.index());
    let findings = outcome.findings.iter().map(|finding| Reply {
        confidence: Some(finding.confidence),
        reasoning: Some(finding.reason.clone()),
        ..Reply::new(
            pair([0, 1].map(|at| finding.members[at].requirement)),
            Ok(class_of(Some(finding.verdict), dataset)),
        )
    });
    let failures =
        outcome.not_judged.iter().map(|it| Reply::new(pair(it.requirements), Err(it.reason.to_string())));
    findings.chain(failures).map(|reply| (dataset.statements(reply.pair), reply)).collect()
}
