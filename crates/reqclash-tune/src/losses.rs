//! Finds the step of a check at which each labelled conflict is lost. What the early steps lose, no judge can find.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use reqclash_core::judge::{Conclusion, Judgement, Settlement, StepResult};
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::retrieve::Candidate;
use reqclash_core::{Settings, Verdict};

use crate::score;
use crate::set::{Layout, Set};

/// In the order of the cascade.
const OUTCOMES: [&str; 7] =
    ["not retrieved", "ruled out", "unlikely", "queue full", "judged neutral", "other verdict", "found"];

pub(crate) fn run(folder: &Path) -> anyhow::Result<()> {
    let settings =
        Settings { models: ModelSettings::default().with_precision_from_env()?, ..Settings::default() };
    let models = &mut Models::new(&settings.models, &|_| {});
    let mut all = Vec::new();
    for set in Set::all_in(folder)?.iter().filter(|set| set.layout != Layout::Clean) {
        let (_, judgements) = score::check(set, &settings, true, models)?;
        let records: HashMap<_, _> = judgements.iter().map(|it| (it.pair().statements(), it)).collect();
        let conflicts = set.labels.iter().filter(|(_, label)| **label == Some(Verdict::Conflict));
        let pairs = conflicts.filter_map(|(pair, _)| {
            let [a, b] = pair.map(|it| set.specification.statement_of(it));
            a.zip(b).filter(|(a, b)| a != b).map(|(a, b)| Candidate::new(a, b).statements())
        });
        let outcomes = pairs.unique().map(|it| outcome(records.get(&it).copied(), &settings)).collect_vec();
        print(&set.name, &outcomes);
        all.extend(outcomes);
    }
    print("(all)", &all);
    Ok(())
}

fn outcome(judgement: Option<&Judgement>, settings: &Settings) -> &'static str {
    let Some(judgement) = judgement else { return "not retrieved" };
    let is_settled =
        |why| judgement.steps().iter().any(|it| matches!(it, StepResult::Settled(it) if *it == why));
    match judgement.conclusion() {
        Conclusion::Scored(score) if score.confidence >= settings.min_confidence => {
            if score.verdict == Verdict::Conflict { "found" } else { "other verdict" }
        }
        _ if judgement.evidence().is_none() => "ruled out",
        _ if is_settled(Settlement::Unlikely) => "unlikely",
        _ if is_settled(Settlement::QueueFull) => "queue full",
        _ => "judged neutral",
    }
}

fn print(name: &str, outcomes: &[&str]) {
    let counts = outcomes.iter().counts();
    let counted = |outcome| format!("{outcome} {}", counts.get(outcome).unwrap_or(&0));
    println!("{name:24} {}", OUTCOMES.iter().map(counted).join("  "));
}
