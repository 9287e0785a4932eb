//! The cascade as `check` runs it, behind its own retriever and with its own number of neighbours.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use reqclash_core::cost::{Ledger, Stage};
use reqclash_core::judge::Judgement;
use reqclash_core::models::Models;
use reqclash_core::retrieve::Candidate;
use reqclash_core::spec::RequirementId;
use reqclash_core::{Examined, Outcome, Pipeline};
use reqclash_energy::Watts;
use serde::{Deserialize, Serialize};

use super::run::class_of;
use super::{Configuration, Judged, Reply, Run, sample};
use crate::cost::{Cost, Measurement};
use crate::dataset::{Dataset, Pair};
use crate::lab::Lab;
use crate::{Error, Retriever};

const NAME: &str = "cascade";

/// One pass over a dataset, as the journal keeps it. See [`Run`].
#[derive(Serialize, Deserialize)]
struct Pass {
    settled: Vec<Reply>,
    open: Vec<Pair>,
    replies: Vec<Reply>,
    open_in_all: usize,
    screening: Measurement,
    entailment: Measurement,
}

pub(super) fn judge<'d>(
    lab: &mut Lab<'_>,
    dataset: &'d Dataset,
    judged: &mut Judged<'d>,
) -> Result<(), Error> {
    let key = format!("{}/{NAME}", dataset.name);
    let Pass { settled, open, replies, open_in_all, screening, entailment } =
        lab.once(&key, |lab| pass(lab, dataset, &key))?;
    judged.runs.push(Run {
        dataset,
        configuration: Configuration {
            judge: NAME.to_owned(),
            prompt: None,
            retriever: Some(Retriever::Hybrid),
        },
        overhead: screening.cost,
        inference: entailment.cost.each_of(replies.len()),
        settled,
        open,
        replies,
        open_in_all,
    });
    judged.measurements.extend([screening, entailment]);
    Ok(())
}

fn pass(lab: &mut Lab<'_>, dataset: &Dataset, key: &str) -> Result<Pass, Error> {
    lab.step(&format!("{}: {NAME}", dataset.name), 0, 1);
    let (plan, settings) = (lab.plan, lab.plan.core_settings()?);
    let mut models = Models::new(&settings.models, lab.on_models);
    let first = dataset.text(0);
    models.embed(&[first], &mut Ledger::open(None))?;
    models.entail(&[[first, first]], |_, _| true, &mut Ledger::open(None))?;
    let mut stores = lab.stores(dataset, Retriever::Hybrid)?;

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

    // Of the pairs that are referred to the entailment model, it is asked only about a sample of the labelled ones.
    let doubtful =
        judgements.iter().filter(|it| it.waiting_for().is_some()).map(Judgement::pair).collect_vec();
    let open = labelled(dataset, &doubtful);
    let open_in_all =
        open.len() + doubtful.len() - open.iter().map(|&it| dataset.statements(it)).unique().count();
    let asked = sample::draw(dataset, &open, plan.sample, plan.seed);
    let sampled: BTreeSet<_> = asked.iter().map(|&pair| dataset.statements(pair)).collect();
    judgements.retain(|it| it.waiting_for().is_none() || sampled.contains(&it.pair()));
    cascade.decide(&mut judgements, pipeline.models, pipeline.ledger)?;
    let outcome = cascade.outcome(&judgements);
    let site = ledger.stores;
    let (stages, _) = ledger.close();
    lab.note_revisions(&models)?;

    let measurement = |name: &str, is_part: fn(Stage) -> bool| {
        let parts = stages.iter().filter(|&(&stage, _)| is_part(stage));
        let cost = |(&stage, &usage)| {
            Cost::of(usage, &lab.bench.grid).with_stores(site.filter(|_| stage == Stage::Store))
        };
        Measurement::now(format!("{key}/{name}"), parts.map(cost).sum())
    };
    let replies = replies(dataset, &outcome);
    let reply = |pair: Pair| match replies.get(&dataset.statements(pair)) {
        Some(reply) => Reply { pair, ..reply.clone() },
        None => Reply::bare(pair, Ok(class_of(None, dataset))),
    };
    // The copies of one statement are found without being retrieved.
    let copies = specification.ids().map(|it| Candidate(it, it));
    let retrieved = labelled(dataset, &candidates.iter().copied().chain(copies).collect_vec());
    Ok(Pass {
        settled: retrieved.into_iter().filter(|pair| open.binary_search(pair).is_err()).map(reply).collect(),
        replies: asked.into_iter().map(reply).collect(),
        open,
        open_in_all,
        screening: measurement("screening", |stage| {
            !matches!(stage, Stage::Fetch | Stage::Load | Stage::Entail)
        }),
        entailment: measurement("entailment", |stage| stage == Stage::Entail),
    })
}

/// The labelled pairs behind some pairs of statements, in order.
fn labelled(dataset: &Dataset, candidates: &[Candidate]) -> Vec<Pair> {
    let candidates: BTreeSet<_> = candidates.iter().collect();
    dataset.labels.keys().copied().filter(|&pair| candidates.contains(&dataset.statements(pair))).collect()
}

/// By their statements, the pairs that are not neutral.
fn replies(dataset: &Dataset, outcome: &Outcome) -> BTreeMap<Candidate, Reply> {
    let pair = |[a, b]: [RequirementId; 2]| Pair::new(a.index(), b.index());
    let findings = outcome.findings.iter().map(|finding| Reply {
        confidence: Some(finding.confidence),
        reasoning: Some(finding.reason.clone()),
        ..Reply::bare(
            pair([0, 1].map(|at| finding.members[at].requirement)),
            Ok(class_of(Some(finding.verdict), dataset)),
        )
    });
    let failures =
        outcome.not_judged.iter().map(|it| Reply::bare(pair(it.requirements), Err(it.reason.to_string())));
    findings.chain(failures).map(|reply| (dataset.statements(reply.pair), reply)).collect()
}
