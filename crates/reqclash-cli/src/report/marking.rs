//! Users' text for a document: what may stand in one, and which words to mark.

use itertools::Itertools;
use reqclash::{Finding, Side, Verdict};

use crate::terminal::plain;

/// A stretch of a requirement's text.
pub(super) struct Run {
    pub text: String,
    pub is_clash: bool,
}

/// With its lines, and with no character that XML forbids or that reorders what is shown.
/// Each character becomes exactly one, so that spans stay valid.
pub(super) fn legible(text: &str) -> String {
    text.split('\n').map(plain).join("\n").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// The words of `side` to mark. Marking all of a duplicate would point at nothing.
pub(super) fn clash<'s>(finding: &Finding, side: &'s Side) -> &'s [[usize; 2]] {
    if finding.verdict == Verdict::Duplicate { &[] } else { &side.spans }
}

pub(super) fn runs(text: &str, spans: &[[usize; 2]]) -> Vec<Run> {
    let is_clash = |at: &usize| spans.iter().any(|&[start, end]| (start..end).contains(at));
    let text = legible(text);
    let chunks = text.chars().enumerate().chunk_by(|(at, _)| is_clash(at));
    chunks.into_iter().map(|(is_clash, run)| Run { text: run.map(|(_, c)| c).collect(), is_clash }).collect()
}
