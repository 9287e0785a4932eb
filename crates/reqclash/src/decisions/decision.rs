//! What a person has said about a finding.

use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::Verdict;

/// A reviewer's word on a finding.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum State {
    /// It is real, and has to be mended.
    Confirmed,
    /// It is not real.
    FalseAlarm,
    /// It is real, and may stay.
    Accepted,
}

/// How a finding stands to the decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Nobody has decided on it.
    New,
    /// It has a decision.
    Known,
    /// It had one, which lapsed when a text or its context changed.
    Reopened,
}

/// A decision, with the pair as it was then.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// Of the finding that was decided.
    pub fingerprint: String,
    /// What the check had found.
    pub verdict: Verdict,
    /// What a person made of it.
    pub decision: Decision,
    /// One requirement.
    pub a: Quote,
    /// The other.
    pub b: Quote,
}

/// A requirement as it was when a decision was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Quote {
    /// Its file, from the folder of the decisions.
    pub source: String,
    /// Its id.
    pub id: String,
    /// Its text.
    pub text: String,
}

impl Decision {
    /// A decision that is made now.
    pub fn new(state: State, by: impl Into<String>, why: impl Into<String>) -> Self {
        let at = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self { state, by: by.into(), at, why: why.into() }
    }
}

/// As in a sentence: `false alarm`.
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Confirmed => "confirmed",
            Self::FalseAlarm => "false alarm",
            Self::Accepted => "accepted",
        })
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::New => "new",
            Self::Known => "known",
            Self::Reopened => "reopened",
        })
    }
}

/// As in `false alarm, by the safety team on 2031-05-04: different doors`.
impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, by {} on {}", self.state, self.by, self.at.split('T').next().unwrap_or_default())?;
        if self.why.is_empty() { Ok(()) } else { write!(f, ": {}", self.why) }
    }
}
