//! Takes every candidate of a benchmark through the cascade, and fits the three classifiers on the records.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use itertools::Itertools;
use reqclash_core::cost::Ledger;
use reqclash_core::judge::{
    CLASSES, Cascade, Classifier, Classifiers, Comparer, Features, FittedWith, Judgement,
};
use reqclash_core::models::{ModelSettings, Models, Precision};
use reqclash_core::{Examined, Pipeline, Settings};

use crate::descent::{self, Example, Shape};
use crate::set::Set;

/// A set with more findings than this weighs less, so that many versions of one requirement do not dominate the fit.
const MAX_FINDINGS: f32 = 120.0;
/// The second classifier must learn how far to trust the first on specifications that the first has not seen.
const FOLDS: usize = 3;
/// How many networks are averaged for the classifier that decides most pairs.
const ENSEMBLE: usize = 4;
const FIRST_SHAPE: Shape<'_> = Shape { hidden: 24, decay: 2.0, uses: &|_| true };
/// Few pairs reach the entailment model, so the second classifier is linear, and sees only a few features.
const SECOND_SHAPE: Shape<'_> = Shape {
    hidden: 0,
    decay: 0.5,
    uses: &|at| SECOND_FEATURES.iter().any(|prefix| Features::NAMES[at].starts_with(prefix)),
};
/// The prefixes of those features' names.
const SECOND_FEATURES: [&str; 8] = [
    "prior_",
    "contradiction_",
    "entailment_",
    "rule_limit_",
    "squared_support_",
    "same_wording",
    "closeness_margin",
    "separate_situations",
];

pub(crate) fn run(folder: &Path, output: &Path) -> anyhow::Result<()> {
    let sets = Set::all_in(folder)?;
    ensure!(sets.len() >= FOLDS, "{}: fitting needs at least {FOLDS} sets", folder.display());
    // With no minimum confidence, the entailment model reads every referred pair in both directions.
    let models = ModelSettings { precision: Some(Precision::F32), ..ModelSettings::default() };
    let settings = Settings { min_confidence: 0.0, models, ..Settings::default() };
    let models = &mut Models::new(&settings.models, &|_| {});
    let untrained = Classifiers::untrained();

    let (mut without_models, mut with_embeddings) = (Vec::new(), Vec::new());
    for set in &sets {
        let compared = |it: &Judgement| Some(it.evidence()?.features);
        without_models.extend(examples(
            set,
            &judge(set, &settings, &untrained, Depth::Words, models)?,
            compared,
        ));
        with_embeddings.push(examples(
            set,
            &judge(set, &settings, &untrained, Depth::Embeddings, models)?,
            compared,
        ));
    }
    let findings = without_models.iter().filter(|it| CLASSES[it.class].is_some()).count();
    eprintln!("Fitting on {} pairs, of which {findings} are findings.", without_models.len());

    let mut with_entailment = Vec::new();
    for fold in 0..FOLDS {
        let seen = with_embeddings.iter().enumerate().filter(|(at, _)| at % FOLDS != fold);
        let first = fit(&seen.flat_map(|(_, it)| it).cloned().collect_vec(), &FIRST_SHAPE, 1)?;
        let classifiers = Classifiers { with_embeddings: first, ..untrained.clone() };
        eprintln!("Asking the entailment model about fold {} of {FOLDS}; its answers are cached.", fold + 1);
        for set in sets.iter().skip(fold).step_by(FOLDS) {
            let judgements = judge(set, &settings, &classifiers, Depth::Entailment, models)?;
            with_entailment.extend(examples(set, &judgements, Judgement::features_with_entailment));
        }
    }

    let classifiers = Classifiers {
        with_entailment: fit(&with_entailment, &SECOND_SHAPE, 1)?,
        without_models: fit(&without_models, &FIRST_SHAPE, 1)?,
        with_embeddings: fit(&with_embeddings.concat(), &FIRST_SHAPE, ENSEMBLE)?,
        fitted_with: FittedWith::this_build(models.ids().into_iter().flatten().cloned().collect()),
    };
    // One row of weights a line keeps the file readable and its diffs small.
    let json = serde_json::to_string(&classifiers)?.replace("],", "],\n").replace("},", "},\n");
    fs::write(output, json + "\n").with_context(|| output.display().to_string())
}

/// How much evidence is gathered about each pair.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Words,
    Embeddings,
    Entailment,
}

/// The records of a set's candidates under these classifiers.
fn judge(
    set: &Set,
    settings: &Settings,
    classifiers: &Classifiers,
    depth: Depth,
    models: &mut Models<'_>,
) -> anyhow::Result<Vec<Judgement>> {
    let (specification, ledger) = (&set.specification, &mut Ledger::open(None));
    let mut pipeline = Pipeline { specification, settings, models, ledger, stores: None };
    let vectors = pipeline.vectors()?;
    let candidates = pipeline.retrieve(&vectors, &Examined::default())?;
    let comparer = match depth {
        Depth::Words => Comparer::new(specification, &candidates),
        Depth::Embeddings | Depth::Entailment => pipeline.comparer(&vectors, &candidates)?,
    };
    let cascade = Cascade { classifiers, ..pipeline.cascade(&comparer) };
    let mut judgements = cascade.screen();
    if depth == Depth::Entailment {
        cascade.finish(&mut judgements, pipeline.models, pipeline.ledger)?;
    }
    Ok(judgements)
}

/// An example for each record that has these `features`.
fn examples(
    set: &Set,
    judgements: &[Judgement],
    features: impl Fn(&Judgement) -> Option<Features>,
) -> Vec<Example> {
    let weight = (MAX_FINDINGS / set.labels.values().flatten().count() as f32).min(1.0);
    let example = |judgement: &Judgement| {
        let class = CLASSES.iter().position(|&class| class == set.label(judgement.pair()))?;
        Some(Example { features: features(judgement)?.values().to_vec(), class, weight })
    };
    judgements.iter().filter_map(example).collect()
}

fn fit(examples: &[Example], shape: &Shape<'_>, networks: usize) -> anyhow::Result<Classifier> {
    ensure!(!examples.is_empty(), "a classifier has no pair to be fitted on; add more or larger sets");
    Ok(descent::fit(examples, shape, networks))
}
