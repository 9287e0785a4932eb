//! Measures precision and recall on labelled sets, and false alarms on sets without conflicts.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use itertools::Itertools;
use reqclash_core::cost::Ledger;
use reqclash_core::judge::{Judge, Judgement};
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::retrieve::{Candidate, Retriever};
use reqclash_core::{Examined, Finding, Outcome, Pipeline, Settings, Verdict};

use crate::set::{Layout, Pair, Set};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder with `labelled/`, `pairs/` or `clean/`
    #[arg(default_value = "benchmark/held-out")]
    folder: PathBuf,
    /// Score only the sets with these names
    names: Vec<String>,
    /// Use no model, as with `--retriever graph --judge rules`
    #[arg(long)]
    no_model: bool,
    /// Stop the cascade before the entailment model
    #[arg(long)]
    no_entailment: bool,
    /// Drop findings with a confidence below this
    #[arg(long)]
    min_confidence: Option<f32>,
    /// List each miss and false alarm
    #[arg(long)]
    errors: bool,
}

/// Findings are sorted into this many equal ranges of confidence, to compare each range with its share of correct ones.
const CONFIDENCE_BINS: u8 = 5;

type Figures = Vec<(&'static str, f64)>;

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let mut settings =
        Settings { models: ModelSettings::default().with_precision_from_env()?, ..Settings::default() };
    settings.min_confidence = args.min_confidence.unwrap_or(settings.min_confidence);
    if args.no_model {
        (settings.retriever, settings.judge) = (Retriever::Graph, Judge::Rules);
    }
    let mut models = Models::new(&settings.models, &|_| {});
    let mut sets = Set::all_in(&args.folder)?;
    sets.retain(|set| args.names.is_empty() || args.names.contains(&set.name));
    let mut reliability = BTreeMap::<u8, Vec<(f32, bool)>>::new();
    for sets in sets.chunk_by(|a, b| a.layout == b.layout) {
        let mut all = Vec::new();
        for set in sets {
            let (outcome, _) = check(set, &settings, !args.no_entailment, &mut models)?;
            all.push(figures(set, &outcome, args.errors));
            print(&set.name, &all[all.len() - 1]);
            // Confidences are checked only on sets in which every correct finding is known: clean sets, and
            // those that also label mismatches and duplicates.
            for it in
                outcome.findings.iter().filter(|_| set.layout == Layout::Clean || labels_mismatches(set))
            {
                let is_right = set.labels.get(&members(it)).is_some_and(Option::is_some);
                reliability
                    .entry(((it.confidence * f32::from(CONFIDENCE_BINS)) as u8).min(CONFIDENCE_BINS - 1))
                    .or_default()
                    .push((it.confidence, is_right));
            }
        }
        let mean = |at: usize| {
            (all[0][at].0, all.iter().map(|figures| figures[at].1).sum::<f64>() / all.len() as f64)
        };
        print("(mean)", &(0..all[0].len()).map(mean).collect());
    }
    for findings in reliability.values() {
        let mean = |value: &dyn Fn(&(f32, bool)) -> f32| {
            findings.iter().map(value).sum::<f32>() / findings.len() as f32
        };
        println!(
            "{:4} findings of mean confidence {:.2}: {:.2} are not neutral",
            findings.len(),
            mean(&|it| it.0),
            mean(&|it| it.1.into())
        );
    }
    Ok(())
}

/// The findings in a set, and the record of each candidate.
pub(crate) fn check(
    set: &Set,
    settings: &Settings,
    uses_entailment: bool,
    models: &mut Models<'_>,
) -> anyhow::Result<(Outcome, Vec<Judgement>)> {
    let ledger = &mut Ledger::open(None);
    let mut pipeline = Pipeline { specification: &set.specification, settings, models, ledger, stores: None };
    let vectors = pipeline.vectors()?;
    let candidates = pipeline.retrieve(&vectors, &Examined::default())?;
    let comparer = pipeline.comparer(&vectors, &candidates)?;
    let cascade = pipeline.cascade(&comparer);
    let mut judgements = cascade.screen();
    if !uses_entailment {
        judgements.iter_mut().for_each(Judgement::skip_model);
    }
    cascade.finish(&mut judgements, pipeline.models, pipeline.ledger)?;
    Ok((cascade.outcome(&judgements), judgements))
}

/// The two requirements of a finding.
fn members(finding: &Finding) -> Pair {
    finding.requirements().collect_array().expect("the judge reports pairs")
}

fn print(name: &str, figures: &Figures) {
    println!("{name:24} {}", figures.iter().map(|(name, value)| format!("{name} {value:.3}")).join("  "));
}

fn labels_mismatches(set: &Set) -> bool {
    set.labels.values().contains(&Some(Verdict::Mismatch))
}

fn figures(set: &Set, outcome: &Outcome, errors: bool) -> Figures {
    let per_100 = |count: usize| 100.0 * count as f64 / set.specification.requirements().ids().len() as f64;
    let least_severe_counted = match set.layout {
        Layout::Labelled if labels_mismatches(set) => Verdict::Conflict,
        Layout::Labelled => Verdict::Mismatch,
        Layout::Pairs | Layout::Clean => Verdict::Duplicate,
    };
    let statement = |requirement| set.specification.statement_of(requirement).expect("a set is one group");
    let pairs = |finding: &Finding| {
        let [a, b] = members(finding).map(statement);
        set.copies(Candidate::new(a, b))
    };
    let findings = outcome.findings.iter().filter(|finding| finding.verdict <= least_severe_counted);
    let found: HashSet<_> = findings
        .clone()
        .flat_map(pairs)
        .filter(|pair| set.layout != Layout::Pairs || set.labels.contains_key(pair))
        .collect();
    let gold: HashSet<_> = set
        .labels
        .iter()
        .filter(|(_, label)| **label == Some(Verdict::Conflict))
        .map(|(pair, _)| *pair)
        .collect();
    if errors {
        list(set, "missed", gold.difference(&found));
        list(set, "false alarm", found.difference(&gold));
    }
    let hits = found.intersection(&gold).count();
    let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
    let f1 = share(2 * hits, found.len() + gold.len());
    let mut figures = match set.layout {
        Layout::Clean => vec![
            (
                "conflicts/100",
                per_100(findings.clone().filter(|finding| finding.verdict == Verdict::Conflict).count()),
            ),
            ("findings/100", per_100(findings.count())),
        ],
        _ => vec![("precision", share(hits, found.len())), ("recall", share(hits, gold.len())), ("f1", f1)],
    };
    if set.layout == Layout::Pairs {
        let (all, either) = (set.labels.len(), found.len() + gold.len() - hits);
        figures
            .push(("macro-f1", f1.midpoint(share(2 * (all - either), 2 * all - found.len() - gold.len()))));
    }
    figures.push(("model pairs/100", per_100(outcome.model_judged)));
    figures
}

fn list<'p>(set: &Set, heading: &str, pairs: impl Iterator<Item = &'p Pair>) {
    for pair in pairs.sorted() {
        let [a, b] = pair.map(|at| &set.specification.requirements()[at].text);
        println!("{heading}\n  {a}\n  {b}");
    }
}
