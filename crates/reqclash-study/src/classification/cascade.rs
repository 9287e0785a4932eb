//! The cascade as `check` runs it, behind its own retriever and with its own number of neighbours.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use reqclash_core::retrieve::Candidate;
use reqclash_core::{Ledger, Models, Outcome, Pipeline, Stage};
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
    let (plan, settings) = (lab.plan, lab.plan.core_settings());
    let mut models = Models::new(&settings, lab.on_models);
    let first = dataset.text(0);
    models.embed(&[first], &mut Ledger::open(None))?;
    models.entail(&[[first, first]], &mut Ledger::open(None))?;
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
    let vectors = pipeline.embed()?;
    let candidates = pipeline.retrieve(&vectors)?;
    let (mut open, mut asked, mut open_in_all) = (Vec::new(), Vec::new(), 0);
    let outcome = pipeline.judge(&vectors, &candidates, |doubtful| {
        open = labelled(dataset, doubtful);
        open_in_all =
            open.len() + doubtful.len() - open.iter().map(|&it| dataset.statements(it)).unique().count();
        asked = sample::draw(dataset, &open, plan.sample, plan.seed);
        asked.iter().map(|&pair| dataset.statements(pair)).collect()
    })?;
    let site = ledger.stores;
    let (stages, _) = ledger.close();
    lab.note_revisions(models)?;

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
    let copies = (0..specification.statements().len()).map(|at| (at, at));
    let retrieved = labelled(dataset, &candidates.into_iter().chain(copies).collect_vec());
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
    let pair = |[a, b]: [usize; 2]| Pair::new(a, b);
    let findings = outcome.findings.iter().map(|finding| Reply {
        confidence: Some(finding.confidence),
        reasoning: Some(finding.reason.clone()),
        ..Reply::bare(pair(finding.requirements), Ok(class_of(Some(finding.verdict), dataset)))
    });
    let failures =
        outcome.not_judged.iter().map(|it| Reply::bare(pair(it.requirements), Err(it.reason.clone())));
    findings.chain(failures).map(|reply| (dataset.statements(reply.pair), reply)).collect()
}
