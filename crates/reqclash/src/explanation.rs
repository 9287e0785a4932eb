//! Why a pair is or is not a finding, step by step and in words.

use itertools::Itertools;
use reqclash_core::judge::{Assessment, Belief, Dismissal, Vocabulary};
use reqclash_core::{Inquiry, Nearness, Opinion};
use serde::Serialize;

use crate::check::Subject;
use crate::finding::{rounded, sentence};
use crate::{Notice, Requirement, SCHEMA, Step, Verdict};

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
    /// The entities that both name, the most telling first.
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
    /// `select`, `retrieve`, `align`, `rules`, `weigh`, `entail`, `slm` or `result`. More may come.
    pub step: String,
    /// In a sentence or two.
    pub outcome: String,
}

impl Explanation {
    /// The requirements, in the order in which they were named.
    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> + Clone {
        [&self.a, &self.b].into_iter()
    }

    fn blank(subject: &Subject, pair: [usize; 2]) -> Self {
        let names = subject.specification.entity_names();
        let [a, b] = pair.map(|at| Requirement::new(&subject.specification, at, &names));
        let (graph_similarity, vector_similarity, confidence, verdict) = (None, None, None, None);
        Self {
            schema: SCHEMA,
            a,
            b,
            entities: Vec::new(),
            graph_similarity,
            vector_similarity,
            steps: Vec::new(),
            confidence,
            verdict,
            notices: subject.notices.clone(),
        }
    }

    pub(crate) fn of_apart(subject: &Subject, pair: [usize; 2]) -> Self {
        let mut this = Self::blank(subject, pair);
        this.note("select", "A filter leaves one of them out, or they are in different groups.");
        this.note("result", "Not reported: the two are never compared.");
        this
    }

    pub(crate) fn of_copies(subject: &Subject, pair: [usize; 2]) -> Self {
        let mut this = Self::blank(subject, pair);
        this.note("select", "They have the same text and the same context.");
        let fingerprint = subject.specification.fingerprint_of(pair);
        if Vocabulary::new(&subject.specification).copies().iter().any(|it| it.fingerprint == fingerprint) {
            (this.verdict, this.confidence) = (Some(Verdict::Duplicate), Some(1.0));
            this.note("result", "Reported as a duplicate. Each copy is paired with the first.");
        } else {
            this.note("result", "Not reported: a placeholder may stand for something else each time.");
        }
        this
    }

    pub(crate) fn new(subject: &Subject, pair: [usize; 2], inquiry: Inquiry, min_confidence: f32) -> Self {
        let Inquiry { nearness, entities, screening, hearing, conclusion } = inquiry;
        let (graph_similarity, vector_similarity) =
            (Some(rounded(nearness.graph)), nearness.vector.map(rounded));
        let mut this = Self { entities, graph_similarity, vector_similarity, ..Self::blank(subject, pair) };
        this.note("retrieve", retrieval(nearness));
        match screening {
            Some(Ok((assessment, belief))) => this.screening(&assessment, belief),
            Some(Err(dismissal)) => this.note("align", dismissed(dismissal)),
            None => {}
        }
        if let Some((texts, opinions)) = hearing {
            this.note("entail", heard(&texts, opinions));
        }
        let result = match conclusion {
            Err(reason) => format!("Not judged. {}", sentence(&reason)),
            Ok(None) => "Not reported: the pair is neutral.".to_owned(),
            Ok(Some(finding)) => {
                if finding.decided_by == Step::Slm {
                    this.note("slm", &finding.reason);
                }
                let (verdict, kind, confidence) = (finding.verdict, finding.kind, finding.confidence);
                this.confidence = Some(rounded(confidence));
                if confidence < min_confidence {
                    format!(
                        "Not reported: the confidence, {confidence:.2}, is below the minimum of {min_confidence}."
                    )
                } else if nearness.is_retrieved {
                    this.verdict = Some(verdict);
                    format!(
                        "Reported as {verdict}[{kind}], with confidence {confidence:.2}. {}",
                        finding.reason
                    )
                } else {
                    format!(
                        "Not reported, though with a larger k it would be a {verdict}. {}",
                        finding.reason
                    )
                }
            }
        };
        this.note("result", result);
        this
    }

    fn screening(
        &mut self,
        assessment: &Assessment,
        Belief([neutral, conflict, mismatch, duplicate]): Belief,
    ) {
        let situations = if assessment.has_separate_situations() {
            "Their conditions differ, and may or may not hold together."
        } else {
            "Their conditions can hold together."
        };
        self.note(
            "align",
            format!(
                "{situations} Each covers at least {:.0}% of the other's words.",
                100.0 * assessment.cover()
            ),
        );
        let proposals = assessment
            .proposals()
            .map(|(verdict, kind, reason)| format!("{verdict}[{kind}]: {reason}"))
            .join(" ");
        self.note("rules", if proposals.is_empty() { "No rule applies." } else { &proposals });
        self.note("weigh", format!("Conflict {conflict:.2}, mismatch {mismatch:.2}, duplicate {duplicate:.2}, neutral {neutral:.2}."));
    }

    fn note(&mut self, step: &str, outcome: impl Into<String>) {
        self.steps.push(Note { step: step.to_owned(), outcome: outcome.into() });
    }
}

fn retrieval(nearness: Nearness) -> String {
    let rank =
        nearness.rank.map(|rank| format!(" One is the other's neighbour number {rank}.")).unwrap_or_default();
    if nearness.is_retrieved {
        format!("The pair is a candidate.{rank}")
    } else {
        format!("The pair is no candidate, so a check stops here.{rank}")
    }
}

fn dismissed(dismissal: Dismissal) -> &'static str {
    match dismissal {
        Dismissal::Exclusive => "Their conditions cannot hold together.",
        Dismissal::Refinement => "One refines the other, and so may narrow it or make an exception.",
        Dismissal::Citation => "One names the other, so its author knew of both.",
    }
}

fn heard([a, b]: &[String; 2], [there, back]: [Opinion; 2]) -> String {
    format!(
        "The model read “{a}” and “{b}”. Contradiction {:.2} one way and {:.2} the other; entailment {:.2} and {:.2}.",
        there.contradiction, back.contradiction, there.entailment, back.entailment
    )
}
