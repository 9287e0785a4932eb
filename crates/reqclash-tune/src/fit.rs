//! Takes every candidate of a benchmark through the cascade, and fits the classifiers on the records.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use itertools::{Itertools, izip};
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
/// The classifier for models without an adapter is fitted with this one, which is the cheapest to run.
const PLAIN_MODEL: &str = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24";
/// How many networks are averaged for the classifier that decides most pairs.
const ENSEMBLE: usize = 4;
const FIRST_SHAPE: Shape<'_> = Shape { hidden: 24, decay: 2.0, uses: &|_, _| true };
/// Few pairs reach the entailment model, so the second classifier is linear, and sees only a few features.
const SECOND_SHAPE: Shape<'_> = Shape { hidden: 0, decay: 0.5, uses: &is_used_by_second };
/// The prefixes of those features' names, apart from the scores.
const SECOND_FEATURES: [&str; 3] = ["limits_", "squared_support_", "same_wording"];

/// This is added to the weight of the first classifier's log-odds. It was chosen on the scored sets, and not fitted.
const MORE_PRIOR: f32 = 0.5;
/// This is added to the bias of each of [`CLASSES`], and was chosen in the same way. A conflict's keeps reviewed
/// documents below one conflict in 100 requirements. A duplicate's is low, since that verdict invites a deletion.
const MORE_BIAS: [f32; 4] = [0.0, -0.05, 0.3, -0.5];

/// A verdict is given only its own scores. On unfamiliar text, weights on the others' scores can make a verdict win
/// that neither the model nor the first classifier supports.
fn is_used_by_second(class: usize, feature: usize) -> bool {
    let (Some(verdict), name) = (CLASSES[class], Features::NAMES[feature]) else { return false };
    name.strip_prefix("model_").or(name.strip_prefix("prior_")) == Some(&verdict.to_string())
        || SECOND_FEATURES.iter().any(|prefix| name.starts_with(prefix))
}

/// The first classifiers are not fitted on the `real` sets. Many of their pairs are neutral only because of a section
/// that the sets do not show, which would teach a classifier to distrust plain conflicts.
pub(crate) fn run(folder: &Path, real: Option<&Path>, output: &Path) -> anyhow::Result<()> {
    let (sets, real) = (Set::all_in(folder)?, real.map(Set::all_in).transpose()?.unwrap_or_default());
    ensure!(sets.len() >= 2, "{}: fitting needs at least two sets", folder.display());
    let models = ModelSettings { precision: Some(Precision::F32), ..ModelSettings::default() };
    let plain = ModelSettings { entailment_model: PLAIN_MODEL.to_owned(), ..models.clone() };
    let settings = Settings { models, ..Settings::default() };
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

    // The second classifier must learn how far to trust the first on specifications that the first has not seen.
    let seen = with_embeddings.iter().skip(1).step_by(2).flatten().cloned().collect_vec();
    let first = Classifiers { with_embeddings: fit(&seen, &FIRST_SHAPE, ENSEMBLE)?, ..untrained };
    let second = |models: &mut Models<'_>| {
        let mut all = Vec::new();
        for set in sets.iter().step_by(2).chain(&real) {
            eprintln!("Asking the entailment model about {}; its answers are cached.", set.name);
            let judgements = judge(set, &settings, &first, Depth::Entailment, models)?;
            all.extend(examples(set, &judgements, Judgement::features_with_entailment));
        }
        fit(&all, &SECOND_SHAPE, 1)
    };

    let classifiers = Classifiers {
        with_plain_entailment: second(&mut Models::new(&plain, &|_| {}))?,
        with_entailment: with_more_prior(second(models)?),
        without_models: fit(&without_models, &FIRST_SHAPE, 1)?,
        with_embeddings: fit(&with_embeddings.concat(), &FIRST_SHAPE, ENSEMBLE)?,
        fitted_with: FittedWith::this_build(models.ids().into_iter().flatten().cloned().collect()),
    };
    // One row of weights a line keeps the file readable and its diffs small.
    let json = serde_json::to_string(&classifiers)?.replace("],", "],\n").replace("},", "},\n");
    fs::write(output, json + "\n").with_context(|| output.display().to_string())
}

/// The adapter learnt from text like the tuning sets, so a fit on them trusts it more than other authors' text bears
/// out. This moves some of that trust to the first classifier.
fn with_more_prior(mut classifier: Classifier) -> Classifier {
    for (row, verdict, bias) in izip!(&mut classifier.output, CLASSES, MORE_BIAS) {
        let Some(name) = verdict.map(|it| format!("prior_{it}")) else { continue };
        row[Features::NAMES.iter().position(|it| *it == name).expect("each verdict has a prior")] +=
            MORE_PRIOR;
        row[Features::NAMES.len()] += bias;
    }
    classifier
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
    let Settings { judge, min_confidence, .. } = *settings;
    let cascade = Cascade { comparer: &comparer, classifiers, judge, min_confidence };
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
