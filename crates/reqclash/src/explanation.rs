//! Why a pair is or is not a finding, step by step and in words.

use itertools::Itertools;
use reqclash_core::judge::{
    Conclusion, Entailed, Evidence, LargeModel, NeutralReason, Override, Score, Settlement, StepResult,
    VerdictProbabilities, are_copies_reported,
};
use reqclash_core::models::language::Answer;
use reqclash_core::spec::{RequirementId, Specification, StatementId};
use reqclash_core::{Finding, PairTrace, RetrievalScores};
use serde::Serialize;

use crate::finding::{rounded, sentence};
use crate::loaded::LoadedSpecification;
use crate::{Notice, Requirement, SCHEMA, Verdict};

/// What each step of a check makes of two requirements. Its scores have three places.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The version of this structure as JSON.
    pub schema: u32,
    /// The requirement that was named first, with its frame.
    pub a: Requirement,
    /// The other.
    pub b: Requirement,
    /// The other members of any reported finding of three or more that holds both.
    pub others: Vec<Requirement>,
    /// The entities that both name, the rarest first.
    pub entities: Vec<String>,
    /// The cosine of their entities, weighted by rarity.
    pub graph_similarity: Option<f64>,
    /// The cosine of their sentence vectors, unless the settings use none.
    pub vector_similarity: Option<f64>,
    /// In the order of the cascade, up to the one that settled the pair.
    pub steps: Vec<Note>,
    /// The probability that the pair is a finding, if a step gave one.
    pub confidence: Option<f64>,
    /// What a check with these settings reports. Nothing, if it is `None`.
    pub verdict: Option<Verdict>,
    /// What to know about how the files were read.
    pub notices: Vec<Notice>,
}

/// What one step found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// `select`, `retrieve`, `align`, `rules`, `weigh`, `choose`, `route`, `entail`, `reweigh`, `slm`, `prove` or `result`; or
    /// an override: `copy`, `one-figure`, `refusal`, `cluster-completion`, `overlapping-limits`, `equal-limits`,
    /// `different-demands` or `same-text`. More may come.
    pub step: String,
    /// In a sentence or two.
    pub outcome: String,
}

impl Explanation {
    /// The requirements, in the order in which they were named, and then the others.
    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> + Clone {
        [&self.a, &self.b].into_iter().chain(&self.others)
    }

    fn blank(loaded: &LoadedSpecification, pair: [RequirementId; 2], sets: &[Finding]) -> Self {
        let names = loaded.requirements.entity_names(loaded.requirements.ids());
        let [a, b] = pair.map(|it| Requirement::new(&loaded.requirements, it, &names));
        let others = sets.iter().flat_map(Finding::requirements).unique().filter(|it| !pair.contains(it));
        Self {
            schema: SCHEMA,
            a,
            b,
            others: others.map(|it| Requirement::new(&loaded.requirements, it, &names)).collect(),
            entities: Vec::new(),
            graph_similarity: None,
            vector_similarity: None,
            steps: Vec::new(),
            confidence: None,
            verdict: None,
            notices: loaded.notices.clone(),
        }
    }

    pub(crate) fn never_compared(loaded: &LoadedSpecification, pair: [RequirementId; 2]) -> Self {
        let mut this = Self::blank(loaded, pair, &[]);
        this.note("select", "A filter leaves one of them out, or they are in different groups.");
        this.note("result", "Not reported: the two are never compared.");
        this
    }

    pub(crate) fn of_copies(
        loaded: &LoadedSpecification,
        pair: [RequirementId; 2],
        specification: &Specification,
        statement: StatementId,
    ) -> Self {
        let mut this = Self::blank(loaded, pair, &[]);
        this.note("select", "They have the same text and the same context.");
        if are_copies_reported(specification, statement) {
            (this.verdict, this.confidence) = (Some(Verdict::Duplicate), Some(1.0));
            this.note("result", "Reported as a duplicate. Each copy is paired with the first.");
        } else {
            this.note("result", "Not reported: a placeholder may stand for something else each time.");
        }
        this
    }

    pub(crate) fn new(
        loaded: &LoadedSpecification,
        pair: [RequirementId; 2],
        trace: &PairTrace,
        min_confidence: f32,
    ) -> Self {
        let is_reported = trace.is_confident && trace.retrieval.is_retrieved;
        let mut this = Self {
            entities: trace.entities.clone(),
            graph_similarity: Some(rounded(trace.retrieval.graph)),
            vector_similarity: trace.retrieval.vector.map(rounded),
            confidence: trace.finding.as_ref().map(|finding| rounded(finding.confidence)),
            verdict: trace.finding.as_ref().filter(|_| is_reported).map(|finding| finding.verdict),
            ..Self::blank(loaded, pair, &trace.sets)
        };
        this.note("retrieve", retrieval(trace.retrieval));
        trace.judgement.steps().iter().for_each(|step| this.describe(step));
        match trace.sets.first() {
            None => this.note("result", result(trace, min_confidence)),
            Some(set) => {
                trace.sets.iter().for_each(|it| this.note("prove", &it.reason));
                (this.verdict, this.confidence) = (Some(set.verdict), Some(rounded(set.confidence)));
                let ids = set.requirements().map(|it| &loaded.requirements[it].id).join(", ");
                this.note(
                    "result",
                    format!("Reported as {}[{}] of {ids}, and not as a pair.", set.verdict, set.kind),
                );
            }
        }
        this
    }

    fn describe(&mut self, step: &StepResult) {
        match step {
            StepResult::RuledOut(NeutralReason::NoRule) => {
                self.note("rules", ruled_out(NeutralReason::NoRule))
            }
            StepResult::RuledOut(reason) => self.note("align", ruled_out(*reason)),
            StepResult::Compared(evidence) => {
                self.note("align", aligned(evidence));
                self.note("rules", proposals(evidence));
            }
            StepResult::Classified(probabilities) => self.note("weigh", listed(*probabilities)),
            StepResult::Overridden { by, probabilities, verdict } => {
                let score = Score { verdict: *verdict, confidence: probabilities.confidence() };
                self.note(by, format!("Overrides the classifier. {} {}", overridden(*by), scored(score)));
            }
            StepResult::RuleVerdict(score) => {
                self.note(
                    "choose",
                    format!("The likeliest verdict that a rule proposes is taken. {}", scored(*score)),
                );
            }
            StepResult::Settled(settlement) => self.note("route", settled(*settlement)),
            StepResult::Referred { to, rank } => self.note("route", referred(*to, *rank)),
            StepResult::Entailed(entailed) => self.note("entail", entailment(entailed)),
            StepResult::Reclassified(probabilities) => self.note("reweigh", listed(*probabilities)),
            StepResult::EntailmentVerdict(score) => {
                self.note(
                    "choose",
                    format!("The entailment model's scores alone decide. {}", scored(*score)),
                );
            }
            StepResult::LanguageModel(answer) => self.note("slm", language_model(answer)),
        }
    }

    fn note(&mut self, step: impl ToString, outcome: impl Into<String>) {
        self.steps.push(Note { step: step.to_string(), outcome: outcome.into() });
    }
}

fn retrieval(scores: RetrievalScores) -> String {
    let rank =
        scores.rank.map(|rank| format!(" One is the other's neighbour number {rank}.")).unwrap_or_default();
    if scores.is_retrieved {
        format!("The pair is a candidate.{rank}")
    } else {
        format!("The pair is no candidate, so a check stops here.{rank}")
    }
}

fn ruled_out(reason: NeutralReason) -> &'static str {
    match reason {
        NeutralReason::FewSharedWords => {
            "They share few words, and in so large a specification rules alone skip such pairs."
        }
        NeutralReason::Exclusive => "Their conditions cannot hold together.",
        NeutralReason::NoRule => "No rule applies, and this judge reports only what a rule explains.",
        NeutralReason::Refinement => "One refines the other, and so may narrow it or make an exception.",
        NeutralReason::Citation => "One names the other, so its author knew of both.",
    }
}

fn aligned(evidence: &Evidence) -> String {
    let situations = if evidence.has_separate_situations() {
        "Their conditions differ, and may or may not hold together."
    } else {
        "Their conditions can hold together."
    };
    format!("{situations} Each covers at least {:.0}% of the other's words.", 100.0 * evidence.coverage())
}

fn proposals(evidence: &Evidence) -> String {
    let all =
        evidence.proposals().map(|(verdict, kind, reason)| format!("{verdict}[{kind}]: {reason}.")).join(" ");
    if all.is_empty() { "No rule applies.".to_owned() } else { all }
}

fn listed(VerdictProbabilities([neutral, conflict, mismatch, duplicate]): VerdictProbabilities) -> String {
    format!("Conflict {conflict:.2}, mismatch {mismatch:.2}, duplicate {duplicate:.2}, neutral {neutral:.2}.")
}

fn scored(Score { verdict, confidence }: Score) -> String {
    format!("That gives a {verdict} with confidence {confidence:.2}.")
}

fn overridden(by: Override) -> &'static str {
    match by {
        Override::Copy => "The wording is the same, apart from inflection, articles and units.",
        Override::OneFigure => "Only one figure differs, so the two limits decide.",
        Override::Refusal => "On the same command, one rejects the case that the other carries out.",
        Override::ClusterCompletion => "Both make findings with the same two or more other requirements.",
        Override::OverlappingLimits => {
            "Their limits differ but can both be met, and no rule finds a conflict."
        }
        Override::EqualLimits => "Their limits are equal, and a rule finds that they say the same.",
        Override::DifferentDemands => "They differ in a figure or in polarity, so they are no duplicates.",
        Override::SameText => "They have the same text, so they are no conflict.",
    }
}

fn settled(settlement: Settlement) -> String {
    let why = match settlement {
        Settlement::Overridden => "an override has decided",
        Settlement::Unlikely => "a finding is very unlikely",
        Settlement::QueueFull => "its queue is full of likelier findings",
        Settlement::Skipped => "it is switched off",
    };
    format!("The entailment model is not asked, since {why}.")
}

fn referred(to: LargeModel, rank: u32) -> String {
    match to {
        LargeModel::Entailment => {
            format!("The pair goes to the entailment model, as number {} in its queue.", rank + 1)
        }
        LargeModel::Language => "The pair goes to the language model.".to_owned(),
    }
}

fn entailment(Entailed { inputs, probabilities }: &Entailed) -> String {
    let given = inputs.iter().map(|[a, b]| format!("“{a}” and “{b}”")).join("; then ");
    let answer = probabilities.as_ref().map_or("It gave no answer.".to_owned(), |it| listed(*it));
    format!("The model was given {given}. {answer}")
}

fn language_model(answer: &Answer) -> String {
    let Ok(judgement) = &answer.result else { return "The language model gave no answer.".to_owned() };
    let label = judgement.verdict.map_or("neutral".to_owned(), |verdict| verdict.to_string());
    let reasoning =
        judgement.reasoning.as_ref().map(|it| format!(" It reasons: {}", it.split_whitespace().join(" ")));
    format!(
        "The language model answers {label}, with confidence {:.2}.{}",
        judgement.confidence,
        reasoning.unwrap_or_default()
    )
}

fn result(trace: &PairTrace, min_confidence: f32) -> String {
    let Some(Finding { verdict, kind, confidence, reason, .. }) = &trace.finding else {
        return match trace.judgement.conclusion() {
            Conclusion::NotJudged(why) => format!("Not judged. {}", sentence(&why.to_string())),
            _ => "Not reported: the pair is neutral.".to_owned(),
        };
    };
    if !trace.is_confident {
        format!("Not reported: the confidence, {confidence:.2}, is below the minimum of {min_confidence}.")
    } else if trace.retrieval.is_retrieved {
        format!("Reported as {verdict}[{kind}], with confidence {confidence:.2}. {reason}")
    } else {
        format!("Not reported, though with a larger k it would be a {verdict}. {reason}")
    }
}
