//! What a check reports: its findings, and how much it looked at.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::frame::Span;
use crate::spec::{RequirementId, Requirements};
use crate::{Message, listed};

/// How many of the requirements nearest to a draft are reported.
pub(crate) const NEAREST: usize = 5;

/// What is wrong with a pair. No verdict will be added. They sort from the most serious to the least.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// In some situation both apply, and no system can satisfy both.
    Conflict,
    /// One obligation is stated twice with a different scope, strength or limit. Both could be met.
    Mismatch,
    /// The same meaning is stated twice.
    Duplicate,
}

/// In what the two differ, or how they repeat each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// One demands what the other rules out.
    Negation,
    /// They demand opposite actions or states.
    Opposite,
    /// Their limits differ.
    Bound,
    /// Their rates differ.
    Frequency,
    /// They put different values into a slot that holds one.
    Value,
    /// One grants what the other reserves with an "only".
    Permission,
    /// One speaks of all, the other of some or of an exception.
    Quantifier,
    /// They put two actions in opposite orders.
    Order,
    /// One relies on something that the other rules out.
    Presupposition,
    /// One is binding and the other is not.
    Strength,
    /// One covers more than the other.
    Scope,
    /// They are alike except for some words.
    Wording,
    /// A classifier or a model finds that they cannot both be true, and no rule says how.
    Contradiction,
    /// They say the same in other words.
    Paraphrase,
    /// They have the same text.
    Identical,
    /// Parts or consecutive stages add up to more than their limit.
    Sum,
    /// Steps wait for each other in a ring.
    Cycle,
    /// A situation leads to a mode whose effect is ruled out in that situation.
    Chain,
    /// A reviewer has recorded the conflict, and the check does not find it.
    Manual,
}

/// The last model that judged a pair or, if none did, where its reason comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Step {
    /// No large model was asked and no rule explains the verdict, so the reason compares their words.
    Alignment,
    /// No large model was asked, and a rule explains the verdict.
    Rule,
    /// The entailment model.
    Nli,
    /// The language model.
    Slm,
    /// A prover, for a conflict among three or more requirements.
    Proof,
    /// A reviewer, for a conflict that the check does not find.
    Reviewer,
}

/// Requirements that someone should look at together.
#[derive(Clone, Debug)]
pub struct Finding {
    /// At least two, in the order of the files.
    pub members: Vec<Member>,
    /// A stable hash of their texts and contexts, in any order.
    pub fingerprint: String,
    /// What is wrong.
    pub verdict: Verdict,
    /// In what they differ.
    pub kind: Kind,
    /// The probability that they are not neutral.
    pub confidence: f32,
    /// The step that settled it.
    pub decided_by: Step,
    /// One sentence.
    pub reason: String,
    /// The conditions under which they apply together, if any has conditions.
    pub situation: Option<String>,
    /// The entities that they share, the rarest first.
    pub entities: Vec<String>,
    /// Orders equally confident findings by their ids, the shorter first, so that R-2 comes before R-10.
    pub(crate) ids: Vec<(usize, String)>,
}

/// One requirement of a finding.
#[derive(Clone, Debug)]
pub struct Member {
    /// Which one.
    pub requirement: RequirementId,
    /// Its clashing words.
    pub spans: Vec<Span>,
}

impl Finding {
    /// A conflict that a reviewer has found among these requirements.
    pub fn manual(all: &Requirements, members: &[RequirementId]) -> Self {
        let members = members.iter().copied().sorted().collect_vec();
        let ids = members.iter().map(|&it| &all[it].id);
        Self {
            fingerprint: all.fingerprint(members.iter().copied()),
            verdict: Verdict::Conflict,
            kind: Kind::Manual,
            confidence: 1.0,
            decided_by: Step::Reviewer,
            reason: format!("A reviewer has recorded a conflict of {}.", listed(ids.clone())),
            situation: None,
            entities: Vec::new(),
            ids: ids.map(|id| (id.len(), id.clone())).sorted().collect(),
            members: members.iter().map(|&requirement| Member { requirement, spans: Vec::new() }).collect(),
        }
    }

    /// The requirement of each member.
    pub fn requirements(&self) -> impl Iterator<Item = RequirementId> + Clone {
        self.members.iter().map(|member| member.requirement)
    }
}

/// A pair that needed a model and got no answer.
#[derive(Debug)]
pub struct Unjudged {
    /// In the order of the files.
    pub requirements: [RequirementId; 2],
    /// Why.
    pub reason: Message,
}

/// What a check found, and how much it looked at.
#[derive(Debug, Default)]
pub struct Outcome {
    /// By verdict, and then the most confident first.
    pub findings: Vec<Finding>,
    /// How many more there are among requirements that differ only in one figure, and are in `findings` already.
    pub thinned: usize,
    /// The pairs that needed a model and got no answer.
    pub not_judged: Vec<Unjudged>,
    /// The pairs that were retrieved, each in the order of the files.
    pub examined: FxHashSet<[RequirementId; 2]>,
    /// The requirements nearest to a draft, with their closeness, the nearest first.
    pub nearest: Vec<(RequirementId, f32)>,
    /// Of two sides, the requirements that are close to one on the other.
    pub with_counterpart: FxHashSet<RequirementId>,
    /// How many pairs were judged by the entailment model or the language model, now or in a cached run.
    pub model_judged: usize,
    /// How many were judged by the language model.
    pub slm_judged: usize,
    /// The tokens that the language model read in this run.
    pub tokens_in: usize,
    /// The tokens that it wrote.
    pub tokens_out: usize,
    /// All zero, except after a dry run.
    pub dry_run: DryRunCounts,
}

/// The work that the large models would have done, had the check not been a dry run.
#[derive(Clone, Copy, Debug, Default)]
pub struct DryRunCounts {
    /// The pairs for the entailment model, not counting those in the cache.
    pub entailment_pairs: usize,
    /// The length of their texts.
    pub entailment_characters: usize,
    /// At most this many pairs would go to the language model.
    pub slm_pairs: usize,
}

impl Outcome {
    /// Puts the findings in order.
    pub fn rank(&mut self) {
        self.findings.sort_by(|a, b| {
            (a.verdict.cmp(&b.verdict))
                .then(b.confidence.total_cmp(&a.confidence))
                .then_with(|| (&a.ids, &a.fingerprint).cmp(&(&b.ids, &b.fingerprint)))
                .then_with(|| a.requirements().cmp(b.requirements()))
        });
    }

    /// Adds the outcome of another group. Its findings are in order again after [`Self::finish`].
    pub fn add(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.not_judged.extend(other.not_judged);
        self.examined.extend(other.examined);
        self.nearest.extend(other.nearest);
        self.with_counterpart.extend(other.with_counterpart);
        self.thinned += other.thinned;
        self.model_judged += other.model_judged;
        self.slm_judged += other.slm_judged;
        self.tokens_in += other.tokens_in;
        self.tokens_out += other.tokens_out;
        self.dry_run.entailment_pairs += other.dry_run.entailment_pairs;
        self.dry_run.entailment_characters += other.dry_run.entailment_characters;
        self.dry_run.slm_pairs += other.dry_run.slm_pairs;
    }

    /// Ranks the findings of several groups. Of two with the same members, the earlier is kept.
    #[must_use]
    pub fn finish(mut self) -> Self {
        let mut known = FxHashSet::default();
        self.findings.retain(|finding| known.insert(Vec::from_iter(finding.requirements())));
        self.rank();
        self.nearest.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.nearest = self.nearest.into_iter().unique_by(|it| it.0).take(NEAREST).collect();
        self
    }
}
