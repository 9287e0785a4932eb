//! The judges: the cascade, its rules alone, and the entailment model alone.

use itertools::Itertools;
use rayon::prelude::*;

use super::calibration::{Belief, Calibration, Network};
use super::{Assessment, Assessor, Signals, Vocabulary, cluster};
use crate::frame::Form;
use crate::retrieve::Candidate;
use crate::{Finding, Kind, Opinion, Span, Specification, Step, Verdict};

/// A pair goes to the entailment model if the chance that it is a finding is at least this,
const DOUBT_FROM: f32 = 0.04;
/// unless a rule explains it and the chance is above this.
const DOUBT_TO: f32 = 0.8;
/// The model sees at most this many pairs for each statement, and a small specification this many more.
const QUESTIONS_EACH: f32 = 0.5;
const QUESTIONS_FREE: usize = 30;

/// From this support on, two overlapping limits are a mismatch whatever the models say.
const LIMITS_PROVEN: f32 = 0.35;

/// What is left of the candidates after alignment and rules.
#[derive(Debug, Default)]
pub(crate) struct Screening {
    /// The pairs that need no model, with what is believed of them.
    pub settled: Vec<(Assessment, Belief)>,
    /// The pairs for the entailment model, the likeliest conflicts first.
    pub doubtful: Vec<(Assessment, Belief)>,
}

impl Assessor<'_> {
    /// Judges by rules alone. A finding needs a rule behind it.
    pub(crate) fn by_rules(&self, candidates: &[Candidate], min_confidence: f32) -> Vec<Finding> {
        let judge = |assessment: Assessment| {
            let belief = assessment.belief(&Calibration::fitted().lexical);
            let verdict = assessment
                .clashes
                .iter()
                .map(|clash| clash.verdict)
                .max_by(|&a, &b| belief.of(a).total_cmp(&belief.of(b)))?;
            (belief.confidence() >= min_confidence).then(|| self.finding(&assessment, verdict, belief, false))
        };
        self.assess_clashing(&self.triage(candidates)).into_par_iter().filter_map(judge).collect()
    }

    /// Settles what it can. Pairs below `min_confidence` that are in no doubt are dropped.
    pub(crate) fn screen(&self, candidates: &[Candidate], min_confidence: f32) -> Screening {
        let believe = |assessment: Assessment| {
            let belief = assessment.belief(&Calibration::fitted().semantic);
            (assessment, belief)
        };
        let mut open: Vec<_> = self.assess(candidates).into_par_iter().map(believe).collect();
        cluster::complete(&mut open);
        open.retain(|(_, belief)| belief.confidence() >= min_confidence.min(DOUBT_FROM));
        let doubt = |(assessment, belief): &(Assessment, Belief)| assessment.doubt(*belief);
        open.sort_by(|a, b| doubt(b).total_cmp(&doubt(a)));
        let allowed =
            QUESTIONS_FREE + (QUESTIONS_EACH * self.specification().statements().len() as f32) as usize;
        let settled = open.split_off(open.partition_point(|it| doubt(it) > 0.0).min(allowed));
        open.sort_by(|(_, a), (_, b)| b.of(Verdict::Conflict).total_cmp(&a.of(Verdict::Conflict)));
        Screening { settled, doubtful: open }
    }

    /// The finding that a belief amounts to. `is_heard` says that the entailment model had a part in it.
    pub(crate) fn conclude(&self, assessment: &Assessment, belief: Belief, is_heard: bool) -> Finding {
        // The models take any two numbers for a contradiction. The intervals know better.
        let Signals { rule_limit, any_conflict_rule, .. } = assessment.signals;
        let limits_overlap = rule_limit > LIMITS_PROVEN && any_conflict_rule == 0.0;
        self.finding(
            assessment,
            if limits_overlap { Verdict::Mismatch } else { belief.verdict() },
            belief,
            is_heard,
        )
    }

    fn finding(&self, assessment: &Assessment, verdict: Verdict, belief: Belief, is_heard: bool) -> Finding {
        let explanation = self.explain(assessment, verdict);
        let step = if explanation.is_by_rule { Step::Rule } else { Step::Alignment };
        Finding {
            spans: explanation.spans,
            situation: explanation.situation,
            confidence: belief.confidence(),
            decided_by: if is_heard { Step::Nli } else { step },
            ..self.aligner.vocabulary.finding(assessment.pair, verdict, explanation.kind, explanation.reason)
        }
    }
}

impl Assessment {
    /// What a network makes of the pair, unless it is decided without one.
    pub fn belief(&self, network: &Network) -> Belief {
        self.decided.unwrap_or_else(|| network.believe(&self.signals))
    }

    /// The belief after the entailment model has answered in each direction.
    pub(crate) fn hear(&self, prior: Belief, opinions: [Opinion; 2]) -> Belief {
        let mut signals = self.signals;
        signals.hear(prior, opinions);
        let heard = Calibration::fitted().heard.believe(&signals);
        // That one follows from the other is how any detail stands to its general rule, and the model
        // has not seen the conditions. So only a mutual entailment may add to a mismatch or a duplicate.
        let is_mutual = signals.entailment_low > 0.5 && signals.separate_situations == 0.0;
        let may_rise = heard.verdict() == Verdict::Conflict || is_mutual;
        if may_rise { heard } else { heard.with_confidence(heard.confidence().min(prior.confidence())) }
    }

    /// Whether some second opinion, tried in tenths, would bring the pair to this `confidence`, or nearly.
    pub(crate) fn may_reach(&self, confidence: f32, prior: Belief, first: Opinion) -> bool {
        /// For a peak that lies between the tenths.
        const MARGIN: f32 = 0.05;

        let tenths =
            (0..=10_u8).flat_map(|a| (0..=10 - a).map(move |b| [a, b].map(|it| f32::from(it) / 10.0)));
        let seconds = tenths.map(|[contradiction, entailment]| Opinion { contradiction, entailment });
        seconds
            .chain([first])
            .any(|second| self.hear(prior, [first, second]).confidence() + MARGIN >= confidence)
    }

    /// How much the entailment model could change about a belief; 0 if it is not worth asking.
    pub fn doubt(&self, belief: Belief) -> f32 {
        let (confidence, verdict) = (belief.confidence(), belief.verdict());
        let is_explained = self.clashes.iter().any(|clash| clash.verdict == verdict);
        let is_settled =
            self.decided.is_some() || confidence < DOUBT_FROM || confidence > DOUBT_TO && is_explained;
        if is_settled { 0.0 } else { 1.0 - belief.0.iter().map(|p| p * p).sum::<f32>() }
    }
}

impl Vocabulary<'_> {
    /// A finding about two whole texts.
    pub(super) fn finding(&self, (a, b): Candidate, verdict: Verdict, kind: Kind, reason: String) -> Finding {
        let specification = self.specification;
        Finding {
            requirements: [a, b].map(|at| specification.statements()[at].first()),
            spans: [a, b].map(|at| whole(specification, specification.statements()[at].first())),
            fingerprint: specification.fingerprint(a, b),
            verdict,
            kind,
            confidence: 1.0,
            decided_by: Step::Rule,
            reason,
            situation: None,
            entities: self.shared(a, b),
        }
    }

    /// n copies of a text are n − 1 duplicates. A placeholder may stand for something else each time.
    pub fn copies(&self) -> Vec<Finding> {
        let specification = self.specification;
        let is_definite = |&(at, _): &(usize, _)| {
            specification.frame(at).terms.iter().all(|term| term.form != Form::Placeholder)
        };
        let repeated = specification
            .statements()
            .iter()
            .enumerate()
            .filter(|(_, it)| it.copies.len() > 1)
            .filter(is_definite);
        let findings = repeated.flat_map(|(at, statement)| {
            let finding = self.finding(
                (at, at),
                Verdict::Duplicate,
                Kind::Identical,
                "They have the same text.".to_owned(),
            );
            statement.copies[1..].iter().map(move |&copy| {
                let requirements = [statement.first(), copy];
                Finding {
                    requirements,
                    spans: requirements.map(|it| whole(specification, it)),
                    ..finding.clone()
                }
            })
        });
        findings.collect_vec()
    }

    /// The entailment model's own verdict on two whole texts, with its own probability.
    pub(crate) fn by_entailment(&self, pair: Candidate, [a, b]: [Opinion; 2]) -> Finding {
        let (contradiction, entailment) =
            (a.contradiction.midpoint(b.contradiction), a.entailment.min(b.entailment));
        let (verdict, kind, reason) = if contradiction >= entailment {
            (
                Verdict::Conflict,
                Kind::Contradiction,
                "The entailment model finds that each contradicts the other.",
            )
        } else {
            (
                Verdict::Duplicate,
                Kind::Paraphrase,
                "The entailment model finds that each follows from the other.",
            )
        };
        Finding {
            confidence: contradiction.max(entailment),
            decided_by: Step::Nli,
            ..self.finding(pair, verdict, kind, reason.to_owned())
        }
    }
}

fn whole(specification: &Specification, requirement: usize) -> Vec<Span> {
    vec![Span::new(0, specification.requirements()[requirement].text.len())]
}
