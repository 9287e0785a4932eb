//! What a report says about one finding, or about a pair that was not judged.

mod decision;
mod edit;

pub use decision::{Decision, Quote, Record, State, Status};
pub use edit::Edit;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use reqclash_core::frame::Span;
use reqclash_core::spec::Requirements;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Kind, Party, Setting, Step, Verdict};

/// Requirements that conflict, mismatch or duplicate each other.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Unique in this report: `F1`, `F2` and so on.
    pub id: String,
    /// A stable hash of the normalised texts and their inherited context, in any order.
    pub fingerprint: String,
    /// Findings that share requirements have the same group. Groups count from 1, the most severe first.
    pub group: usize,
    /// What is wrong.
    pub verdict: Verdict,
    /// What kind of difference was found.
    pub kind: Kind,
    /// The probability that the pair is a finding at all, to three places. For a set, how well its names match.
    pub confidence: f64,
    /// The step of the cascade that decided it.
    pub decided_by: Step,
    /// Why, in one sentence.
    pub reason: String,
    /// The conditions under which both apply, if either has any.
    pub situation: Option<String>,
    /// The entities that both name, the most specific first.
    pub entities: Vec<String>,
    /// Whether it is new, already decided, or reopened.
    pub status: Status,
    /// What a reviewer has decided about it.
    pub decision: Option<Decision>,
    /// The decisions on earlier wordings of this pair, the latest first.
    pub lapsed: Vec<Record>,
    /// In a comparison with an older version: whether its requirements made a finding there too, in other words.
    pub reworded: bool,
    /// The requirement that comes first in the files.
    pub a: Side,
    /// The next one.
    pub b: Side,
    /// The rest, if the conflict needs three or more requirements. It is empty for a pair.
    pub others: Vec<Side>,
}

/// One requirement of a finding, or of a pair that was not judged.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Side {
    /// Unique within its source.
    pub id: String,
    /// The text as it was written.
    pub text: String,
    /// The file, as it was named.
    pub source: String,
    /// The file and the place in it.
    pub location: String,
    /// The line of that place, in a file that has lines. It is not in the JSON.
    #[serde(skip)]
    pub line: Option<u64>,
    /// Whose it is, in a check against other files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party: Option<Party>,
    /// The clashing words, as half-open ranges of Unicode scalar values in `text`, ascending.
    pub spans: Vec<[usize; 2]>,
}

/// A requirement that is near a draft.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Neighbour {
    /// The requirement. In JSON, its fields stand beside `similarity`.
    #[serde(flatten)]
    pub requirement: Side,
    /// 1 for the same text, and near 0 for an unrelated one.
    pub similarity: f64,
}

/// A pair with no verdict.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unjudged {
    /// Why, and what to do about it.
    pub reason: String,
    /// The settings that the reason refers to. They are not in the JSON.
    #[serde(skip)]
    pub settings: Vec<Setting>,
    /// The requirement that comes first in the files.
    pub a: Side,
    /// The other one.
    pub b: Side,
}

impl Finding {
    /// Numbers the findings after this letter, groups them, and marks each as new.
    pub(crate) fn numbered(
        all: &Requirements,
        findings: Vec<reqclash_core::Finding>,
        letter: char,
    ) -> Vec<Self> {
        let side = |member: &reqclash_core::Member| Side::new(&all[member.requirement], &member.spans);
        let groups = groups(all.ids().len(), &findings);
        let finding = |(at, (finding, group)): (usize, (reqclash_core::Finding, usize))| Self {
            id: format!("{letter}{}", at + 1),
            fingerprint: finding.fingerprint,
            group,
            verdict: finding.verdict,
            kind: finding.kind,
            confidence: rounded(finding.confidence),
            decided_by: finding.decided_by,
            reason: finding.reason,
            situation: finding.situation,
            entities: finding.entities,
            status: Status::New,
            decision: None,
            lapsed: Vec::new(),
            reworded: false,
            a: side(&finding.members[0]),
            b: side(&finding.members[1]),
            others: finding.members[2..].iter().map(side).collect(),
        };
        findings.into_iter().zip(groups).enumerate().map(finding).collect()
    }

    /// Every requirement of the finding, starting with `a` and `b`.
    pub fn sides(&self) -> impl Iterator<Item = &Side> + Clone {
        [&self.a, &self.b].into_iter().chain(&self.others)
    }

    /// Whether it still needs work: it is undecided or confirmed, not accepted or a false alarm.
    pub fn is_open(&self) -> bool {
        self.decision.as_ref().is_none_or(|decision| decision.state == State::Confirmed)
    }
}

impl Unjudged {
    /// Every requirement that was to be judged, starting with `a` and `b`.
    pub fn sides(&self) -> impl Iterator<Item = &Side> + Clone {
        [&self.a, &self.b].into_iter()
    }
}

impl Side {
    pub(crate) fn new(requirement: &reqclash_core::spec::Requirement, spans: &[Span]) -> Self {
        Self {
            id: requirement.id.clone(),
            text: requirement.text.clone(),
            source: requirement.source.to_string(),
            location: requirement.location.clone(),
            line: requirement.line,
            party: requirement.party,
            spans: spans
                .iter()
                .map(|span| span.chars(&requirement.text))
                .map(|range| [range.start, range.end])
                .collect(),
        }
    }
}

/// Gives a clause a capital letter and a full stop.
pub(crate) fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// Rounds to three places, so that the rounding errors of `f32` do not show.
pub(crate) fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1000.0).round() / 1000.0
}

/// The group of each finding, numbered in the order of first appearance.
fn groups(requirements: usize, findings: &[reqclash_core::Finding]) -> Vec<usize> {
    let mut linked = UnionFind::new(requirements);
    for (a, b) in findings.iter().flat_map(|finding| finding.requirements().tuple_windows()) {
        linked.union(a.index(), b.index());
    }
    let mut numbers = FxHashMap::default();
    let number = |finding: &reqclash_core::Finding| {
        let next = numbers.len() + 1;
        *numbers.entry(linked.find_mut(finding.members[0].requirement.index())).or_insert(next)
    };
    findings.iter().map(number).collect()
}
