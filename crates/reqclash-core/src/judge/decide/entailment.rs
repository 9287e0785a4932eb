//! The entailment step: what the model is given, and what is made of its scores.

use itertools::Itertools;

use super::classifier::Classifier;
use super::overrides;
use crate::cost::Ledger;
use crate::frame::{Span, Trigger};
use crate::judge::judgement::{self, Entailed, Judgement, LargeModel, Score, StepResult};
use crate::models::{DirectionScores, Models};
use crate::spec::{Specification, StatementId};
use crate::{Error, Verdict};

/// [`can_reach`] tries each score from 0 to 1 in this many steps.
const GRID_STEPS: u8 = 10;
/// It allows for a maximum that lies between the points of that grid.
const GRID_MARGIN: f32 = 0.05;

/// Has the model score the pairs that wait for it. It reads a pair in reverse too if that `needs_reverse`.
pub(in crate::judge) fn ask(
    all: &mut [Judgement],
    specification: &Specification,
    needs_reverse: impl Fn(&Judgement, DirectionScores) -> bool,
    models: &mut Models<'_>,
    ledger: &mut Ledger,
) -> Result<(), Error> {
    let queue = judgement::queue(all, LargeModel::Entailment);
    let inputs = queue.iter().map(|judgement| model_input(judgement, specification)).collect_vec();
    let texts = inputs.iter().map(|input| input.each_ref().map(String::as_str)).collect_vec();
    let scores = models.entail(&texts, |at, forward| needs_reverse(queue[at], forward), ledger)?;
    for (judgement, input, scores) in itertools::izip!(queue, inputs, scores) {
        judgement.record(StepResult::Entailed(Box::new(Entailed { input, scores })));
    }
    Ok(())
}

/// Weighs the model's scores together with the pair's features and its probabilities so far.
pub(in crate::judge) fn reclassify(judgement: &Judgement, classifier: &Classifier) -> Option<StepResult> {
    Some(StepResult::Reclassified(classifier.classify(&judgement.features_with_entailment()?)))
}

/// Whether any scores in the reverse direction could bring the pair to this `confidence`. If none can, that direction
/// is not computed. This is a grid search, and so not a proof.
pub(in crate::judge) fn can_reach(
    confidence: f32,
    judgement: &Judgement,
    forward: DirectionScores,
    classifier: &Classifier,
) -> bool {
    let Some((evidence, prior)) = judgement.evidence_and_probabilities() else { return true };
    let confidence_with = |reverse| {
        let features = evidence.features.with_entailment(prior, [forward, reverse]);
        let probabilities = classifier.classify(&features);
        overrides::capped(probabilities, prior, &features).unwrap_or(probabilities).confidence()
    };
    let score = |step: u8| f32::from(step) / f32::from(GRID_STEPS);
    let grid = (0..=GRID_STEPS).flat_map(|a| {
        (0..=GRID_STEPS - a).map(move |b| DirectionScores { contradiction: score(a), entailment: score(b) })
    });
    // The forward scores are tried too, since they stand in for the reverse ones if those are not computed.
    grid.chain([forward]).any(|reverse| confidence_with(reverse) + GRID_MARGIN >= confidence)
}

/// The model's own verdict, with its own probability: a conflict or a duplicate.
pub(in crate::judge) fn own_verdict(judgement: &Judgement) -> Option<StepResult> {
    let [a, b] = judgement.entailment_scores()?.both();
    let (contradiction, entailment) =
        (a.contradiction.midpoint(b.contradiction), a.entailment.min(b.entailment));
    let verdict = if contradiction >= entailment { Verdict::Conflict } else { Verdict::Duplicate };
    Some(StepResult::EntailmentVerdict(Score { verdict, confidence: contradiction.max(entailment) }))
}

/// The model takes any two different conditions for a contradiction. So where the conditions have been compared
/// already, it gets only the sentence with the compared clause, without its conditions. Otherwise it gets whole texts.
fn model_input(judgement: &Judgement, specification: &Specification) -> [String; 2] {
    [0, 1].map(|side| {
        let statement = judgement.pair().statements()[side];
        let sentence =
            judgement.evidence().and_then(|it| bare_sentence(specification, statement, it.clauses[side]));
        sentence.unwrap_or_else(|| specification.text(statement).to_owned())
    })
}

fn bare_sentence(specification: &Specification, statement: StatementId, clause: usize) -> Option<String> {
    let (text, frame) = (specification.text(statement), specification.frame(statement));
    let own = frame.clauses[clause].effect().reduce(Span::to)?;
    let start = text[..own.bytes().start].rfind(". ").map_or(0, |stop| stop + 2);
    let end = text[own.bytes().end..].find(". ").map_or(text.len(), |stop| own.bytes().end + stop);
    let conditions = frame.clauses.iter().flat_map(|clause| &clause.conditions);
    let dropped =
        conditions.filter(|it| it.narrows() && !it.only && it.trigger != Trigger::After).map(|it| it.span);
    let dropped = dropped.sorted().coalesce(|a, b| {
        let between = text.get(a.bytes().end..b.bytes().start).unwrap_or_default();
        if matches!(between.trim_matches([',', ' ']), "" | "and" | "or") { Ok(a.to(b)) } else { Err((a, b)) }
    });
    let sentence = Span::new(start, end).without(&dropped.collect_vec(), text);
    let mut letters = sentence.trim_start_matches("then ").trim_end_matches(['.', ' ']).chars();
    Some(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect())
}
