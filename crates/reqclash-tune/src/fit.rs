//! Gathers the signals of every candidate in a benchmark, and fits the three networks on them.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use itertools::Itertools;
use reqclash_core::judge::{Assessment, Assessor, Calibration, Meanings, Network, Signals, Vocabulary};
use reqclash_core::{Ledger, Models, Pipeline, Settings};

use crate::descent::{self, Example, Shape};
use crate::set::Set;

/// A set with more findings than this weighs less, or a heap of drafts would outvote the rest.
const MOST_FINDINGS: f32 = 120.0;
/// The last network must learn how far to trust the one before on specifications that it has not seen.
const FOLDS: usize = 3;
/// How many networks are averaged for the step that decides most pairs.
const MEMBERS: usize = 4;
const SCREEN: Shape<'_> = Shape { hidden: 24, decay: 2.0, uses: &|_| true };
/// Few pairs reach the entailment model, so its network is linear, and sees only signals that start like this.
const HEARD: [&str; 9] = [
    "prior_",
    "contradiction_",
    "entailment_",
    "rule_bound",
    "rule_limit",
    "proven_",
    "same_wording",
    "lead",
    "separate_situations",
];

/// A candidate with its label.
struct Case {
    set: usize,
    assessment: Assessment,
    question: [String; 2],
    outcome: usize,
    weight: f32,
}

pub(crate) fn run(folder: &Path, output: &Path) -> anyhow::Result<()> {
    let settings = Settings::default();
    let (mut models, mut ledger) = (Models::new(&settings, &|_| {}), Ledger::open(None));
    let (mut lexical, mut semantic) = (Vec::new(), Vec::new());
    for (number, set) in Set::all_in(folder)?.iter().enumerate() {
        let mut pipeline = Pipeline {
            specification: &set.specification,
            settings: &settings,
            models: &mut models,
            ledger: &mut ledger,
            stores: None,
        };
        let vectors = pipeline.embed()?;
        let candidates = pipeline.retrieve(&vectors)?;
        let vocabulary = Vocabulary::new(&set.specification);
        let meanings = Meanings::new(&vocabulary, &vectors, |texts| models.embed(texts, &mut ledger))?;
        for (cases, meanings) in [(&mut lexical, None), (&mut semantic, Some(&meanings))] {
            let assessor = Assessor::new(&vocabulary, meanings, &candidates);
            let weight = (MOST_FINDINGS / set.labels.values().flatten().count() as f32).min(1.0);
            cases.extend(assessor.assess(&candidates).into_iter().map(|assessment| {
                let outcome = set.label(assessment.pair).map_or(0, |verdict| 1 + verdict as usize);
                Case { set: number, question: assessor.question(&assessment), assessment, outcome, weight }
            }));
        }
    }
    eprintln!(
        "Fitting on {} pairs, of which {} are findings.",
        semantic.len(),
        semantic.iter().filter(|case| case.outcome > 0).count()
    );

    let sets = semantic.iter().map(|case| case.set).dedup().count();
    ensure!(sets >= FOLDS, "{}: fitting needs at least {FOLDS} sets with candidates", folder.display());
    let mut doubtful = Vec::new();
    for fold in 0..FOLDS {
        let network = screen(semantic.iter().filter(|case| case.set % FOLDS != fold), 1);
        let unseen = semantic
            .iter()
            .filter(|case| case.set % FOLDS == fold)
            .map(|case| (case, case.assessment.belief(&network)));
        doubtful.extend(unseen.filter(|(case, belief)| case.assessment.doubt(*belief) > 0.0));
    }
    ensure!(
        !doubtful.is_empty(),
        "{}: no pair is in doubt, so there is too little to fit on",
        folder.display()
    );
    eprintln!("Asking the entailment model about {} of them; its answers are cached.", doubtful.len());
    let answers = models.entail(
        &doubtful.iter().map(|(case, _)| case.question.each_ref().map(String::as_str)).collect_vec(),
        &mut ledger,
    )?;
    let heard = doubtful.iter().zip(answers).filter_map(|((case, prior), opinions)| {
        let mut signals = case.assessment.signals;
        signals.hear(*prior, opinions.ok()?);
        Some(case.example(&signals))
    });
    let uses = |at: usize| HEARD.iter().any(|start| Signals::NAMES[at].starts_with(start));

    let calibration = Calibration {
        signals: Signals::NAMES.iter().map(ToString::to_string).collect(),
        heard: descent::fit(&heard.collect_vec(), &Shape { hidden: 0, decay: 0.5, uses: &uses }, 1),
        lexical: screen(lexical.iter(), 1),
        semantic: screen(semantic.iter(), MEMBERS),
    };
    // One row of weights a line keeps the file readable and its diffs small.
    let json = serde_json::to_string(&calibration)?.replace("],", "],\n").replace("},", "},\n");
    fs::write(output, json + "\n").with_context(|| output.display().to_string())
}

fn screen<'c>(cases: impl Iterator<Item = &'c Case>, members: usize) -> Network {
    descent::fit(&cases.map(|case| case.example(&case.assessment.signals)).collect_vec(), &SCREEN, members)
}

impl Case {
    fn example(&self, signals: &Signals) -> Example {
        Example { signals: signals.values().to_vec(), outcome: self.outcome, weight: self.weight }
    }
}
