//! What a reviewer has decided about a finding.

use std::fmt;
use std::time::SystemTime;

use itertools::Itertools;
use reqclash_core::spec::unit_case;
use serde::{Deserialize, Serialize};

use super::{Edit, Finding, Side};
use crate::{Step, Verdict};

/// A reviewer's decision on a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Decision {
    /// What was decided.
    pub state: State,
    /// Who decided.
    pub by: String,
    /// When, in UTC: `2031-05-04T09:30:00Z`.
    pub at: String,
    /// Why. May be empty.
    pub why: String,
}

/// What can be decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// It is real, and has to be fixed.
    Confirmed,
    /// It is not real.
    #[strum(to_string = "false alarm")]
    FalseAlarm,
    /// It is real, and may stay.
    Accepted,
}

/// Whether a finding has a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Nobody has decided on it.
    New,
    /// It has a decision.
    Known,
    /// It had a decision, which lapsed when a text or its context changed.
    Reopened,
}

/// A decision, with the requirements as they were when it was made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The fingerprint of the finding that was decided.
    pub fingerprint: String,
    /// What the check had found.
    pub verdict: Verdict,
    /// What the reviewer decided.
    pub decision: Decision,
    /// Whether a reviewer found the conflict, and the check did not.
    pub manual: bool,
    /// If the decision has lapsed or is resolved, what has become of each of its [quotes](Self::quotes).
    pub edits: Vec<Edit>,
    /// One requirement.
    pub a: Quote,
    /// The next.
    pub b: Quote,
    /// The rest, if the finding had three or more.
    pub others: Vec<Quote>,
}

/// A requirement as it was when a decision was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Quote {
    /// Its file, relative to the folder of the decisions.
    pub source: String,
    /// Its id.
    pub id: String,
    /// Its text.
    pub text: String,
}

impl Decision {
    /// A decision with the current time.
    pub fn new(state: State, by: impl Into<String>, why: impl Into<String>) -> Self {
        let at = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self { state, by: by.into(), at, why: why.into() }
    }
}

impl Record {
    /// `quote` turns each side of `finding` into the form in which it is stored.
    pub(crate) fn new(finding: &Finding, decision: Decision, quote: impl Fn(&Side) -> Quote) -> Self {
        let (fingerprint, verdict) = (finding.fingerprint.clone(), finding.verdict);
        let others = finding.others.iter().map(&quote).collect();
        let (manual, edits) = (finding.decided_by == Step::Reviewer, Vec::new());
        Self {
            fingerprint,
            verdict,
            decision,
            manual,
            edits,
            a: quote(&finding.a),
            b: quote(&finding.b),
            others,
        }
    }

    /// Whether these texts have their units in the case that was quoted. A fingerprint does not tell mW from MW.
    pub(crate) fn has_units_of<'t>(&self, texts: impl Iterator<Item = &'t str>) -> bool {
        self.quotes().map(|quote| unit_case(&quote.text)).sorted().eq(texts.map(unit_case).sorted())
    }

    /// Every requirement of the decided finding, starting with `a` and `b`.
    pub fn quotes(&self) -> impl Iterator<Item = &Quote> + Clone {
        [&self.a, &self.b].into_iter().chain(&self.others)
    }
}

/// As in `false alarm, by the safety team on 2031-05-04 UTC: different doors`.
impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, by {} on {} UTC", self.state, self.by, self.at.split('T').next().unwrap_or_default())?;
        if self.why.is_empty() { Ok(()) } else { write!(f, ": {}", self.why) }
    }
}
