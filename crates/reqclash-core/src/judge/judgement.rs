//! The record of one pair's way through the cascade.
//!
//! A step can only append its result, and the conclusion is read from those results. So nothing can change a
//! verdict without showing in an explanation.

use super::evidence::{Evidence, NeutralReason};
use super::features::Features;
use super::probabilities::VerdictProbabilities;
use crate::Verdict;
use crate::models::NoAnswer;
use crate::models::language::Answer;
use crate::retrieve::Candidate;

/// A pair, and the result of each step that has applied to it.
#[derive(Debug)]
pub struct Judgement {
    pair: Candidate,
    steps: Vec<StepResult>,
}

/// What one step made of a pair.
#[derive(Debug)]
pub enum StepResult {
    /// Comparing the two showed that they are neutral. No step follows.
    RuledOut(NeutralReason),
    /// Their clauses were aligned, the rules were run, and the features were computed.
    Compared(Box<Evidence>),
    /// The classifier weighed the features.
    Classified(VerdictProbabilities),
    /// A hand-written override replaced the result so far.
    Overridden {
        /// Which one.
        by: Override,
        /// The new probabilities.
        probabilities: VerdictProbabilities,
        /// The new verdict.
        verdict: Verdict,
    },
    /// The verdict was chosen among those that the rules propose.
    RuleVerdict(Score),
    /// The pair does not go to a large model.
    Settled(Settlement),
    /// The pair goes to a large model.
    Referred {
        /// Which one.
        to: LargeModel,
        /// Its place in the queue, from 0. The first pairs are judged first, in case the budget runs out.
        rank: u32,
    },
    /// The entailment model was asked.
    Entailed(Box<Entailed>),
    /// A second classifier weighed the entailment scores together with the result so far.
    Reclassified(VerdictProbabilities),
    /// The entailment scores alone gave the verdict.
    EntailmentVerdict(Score),
    /// The language model was asked.
    LanguageModel(Box<Answer>),
}

/// The hand-written rules that replace a classifier's result. `decide/overrides.rs` has each one's condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Override {
    /// The wording is the same, so the pair is a duplicate.
    Copy,
    /// Only one figure differs, so the intervals decide.
    OneFigure,
    /// On one command, one rejects the case that the other carries out.
    Refusal,
    /// Both make findings with the same other statements, so they are a finding too.
    ClusterCompletion,
    /// Their limits can both be met, so the pair is a mismatch.
    OverlappingLimits,
    /// They say the same with equal limits, so the pair is a duplicate.
    EqualLimits,
    /// They differ in a figure or in polarity, so the pair is no duplicate.
    DifferentDemands,
    /// It is one text in two contexts, so the pair is no conflict.
    SameText,
}

/// Why a pair does not go to the entailment model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Settlement {
    /// An override has decided it.
    Overridden,
    /// It is very unlikely to be a finding.
    Unlikely,
    /// It may be a finding, but the model's share of pairs went to likelier ones.
    QueueFull,
    /// The caller chose to do without the model.
    Skipped,
}

/// A model that is too costly to run on every pair by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LargeModel {
    /// The entailment model.
    Entailment,
    /// The language model.
    Language,
}

/// What the entailment model was given, and what it said.
#[derive(Debug)]
pub struct Entailed {
    /// The two texts in their contexts or, if they are long, several pairs of their parts.
    pub inputs: Vec<[String; 2]>,
    /// Its scores, or why there are none.
    pub probabilities: Result<VerdictProbabilities, NoAnswer>,
}

/// A verdict, and the probability that the pair is a finding of any verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The verdict, if the pair is a finding.
    pub verdict: Verdict,
    /// The probability that it is.
    pub confidence: f32,
}

/// Where a pair stands after some steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conclusion<'j> {
    /// It is no finding.
    Neutral,
    /// It is a finding if the confidence is high enough.
    Scored(Score),
    /// It needed a model, which gave no answer.
    NotJudged(&'j NoAnswer),
}

impl Judgement {
    pub(super) fn new(pair: Candidate) -> Self {
        Self { pair, steps: Vec::new() }
    }

    pub(super) fn record(&mut self, result: StepResult) {
        // Most pairs get one to three results, and a large specification has millions of pairs.
        self.steps.reserve_exact(1);
        self.steps.push(result);
    }

    /// The two statements.
    pub fn pair(&self) -> Candidate {
        self.pair
    }

    /// In the order in which they were taken.
    pub fn steps(&self) -> &[StepResult] {
        &self.steps
    }

    /// Where the pair stands now. Each step that reaches a conclusion replaces the one before.
    pub fn conclusion(&self) -> Conclusion<'_> {
        self.conclusions().next().unwrap_or(Conclusion::Neutral)
    }

    /// The conclusion after each step that has one, the latest first.
    pub(super) fn conclusions(&self) -> impl Iterator<Item = Conclusion<'_>> {
        self.steps.iter().rev().filter_map(StepResult::conclusion)
    }

    /// The result of comparing the two. It is missing if the pair was ruled out, or went straight to a large model.
    pub fn evidence(&self) -> Option<&Evidence> {
        if let StepResult::Compared(evidence) = self.steps.first()? { Some(evidence) } else { None }
    }

    /// The evidence and the latest probabilities, if the pair has a score that rests on them.
    pub(super) fn evidence_and_probabilities(&self) -> Option<(&Evidence, VerdictProbabilities)> {
        let probabilities = self.steps.iter().rev().find_map(StepResult::probabilities);
        self.evidence().zip(probabilities).filter(|_| matches!(self.conclusion(), Conclusion::Scored(_)))
    }

    pub(super) fn is_overridden(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, StepResult::Overridden { .. }))
    }

    /// The model that the pair has been referred to, and that has not been asked yet.
    pub fn waiting_for(&self) -> Option<LargeModel> {
        if let StepResult::Referred { to, .. } = self.steps.last()? { Some(*to) } else { None }
    }

    /// Keeps a waiting pair from its model, so that the result so far stands.
    pub fn skip_model(&mut self) {
        if self.waiting_for().is_some() {
            self.record(StepResult::Settled(Settlement::Skipped));
        }
    }

    /// Its place in a large model's queue, if it was referred to one.
    pub(super) fn rank(&self) -> Option<u32> {
        self.steps
            .iter()
            .find_map(|step| if let StepResult::Referred { rank, .. } = step { Some(*rank) } else { None })
    }

    pub(super) fn entailed(&self) -> Option<&Entailed> {
        self.steps
            .iter()
            .find_map(|step| if let StepResult::Entailed(it) = step { Some(&**it) } else { None })
    }

    pub(super) fn entailment_probabilities(&self) -> Option<VerdictProbabilities> {
        self.entailed()?.probabilities.as_ref().ok().copied()
    }

    /// The probabilities that the pair had before the entailment model was asked.
    pub(super) fn prior(&self) -> Option<VerdictProbabilities> {
        let before = self.steps.iter().take_while(|step| !matches!(step, StepResult::Entailed(_)));
        before.filter_map(StepResult::probabilities).last()
    }

    /// The input of the second classifier, if the entailment model has scored the pair.
    pub fn features_with_entailment(&self) -> Option<Features> {
        Some(self.evidence()?.features.with_entailment(self.prior()?, self.entailment_probabilities()?))
    }

    pub(super) fn language_model_answer(&self) -> Option<&Answer> {
        if let StepResult::LanguageModel(answer) = self.steps.last()? { Some(answer) } else { None }
    }
}

/// The pairs that wait for a model, in the order of its queue.
pub(super) fn queue(all: &mut [Judgement], model: LargeModel) -> Vec<&mut Judgement> {
    let mut waiting: Vec<_> = all.iter_mut().filter(|it| it.waiting_for() == Some(model)).collect();
    waiting.sort_by_key(|it| it.rank());
    waiting
}

impl StepResult {
    fn probabilities(&self) -> Option<VerdictProbabilities> {
        match *self {
            Self::Classified(it) | Self::Reclassified(it) | Self::Overridden { probabilities: it, .. } => {
                Some(it)
            }
            _ => None,
        }
    }

    fn conclusion(&self) -> Option<Conclusion<'_>> {
        let scored = |verdict, confidence| Conclusion::Scored(Score { verdict, confidence });
        match self {
            Self::Compared(_) | Self::Settled(_) | Self::Referred { .. } => None,
            Self::RuledOut(_) => Some(Conclusion::Neutral),
            Self::Classified(it) | Self::Reclassified(it) => Some(scored(it.verdict(), it.confidence())),
            Self::Overridden { probabilities, verdict, .. } => {
                Some(scored(*verdict, probabilities.confidence()))
            }
            Self::RuleVerdict(score) | Self::EntailmentVerdict(score) => Some(Conclusion::Scored(*score)),
            Self::Entailed(entailed) => entailed.probabilities.as_ref().err().map(Conclusion::NotJudged),
            Self::LanguageModel(answer) => Some(match &answer.result {
                Ok(it) => it.verdict.map_or(Conclusion::Neutral, |verdict| scored(verdict, it.confidence)),
                Err(why) => Conclusion::NotJudged(why),
            }),
        }
    }
}
