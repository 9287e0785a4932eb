//! Users' text for a document: made safe, and split into marked and unmarked runs.

use itertools::Itertools;
use reqclash::{Finding, Side, Verdict};

use crate::terminal::safe_line;

/// A part of a requirement's text that is all marked or all unmarked.
pub(crate) struct Run {
    pub text: String,
    pub is_clash: bool,
}

/// Replaces the characters that XML forbids or that reorder what is shown, and keeps line breaks.
/// Each character becomes exactly one, so that spans stay valid.
pub(crate) fn safe_text(text: &str) -> String {
    text.split('\n').map(safe_line).join("\n").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// The spans of `side` to mark. A duplicate has none, since they would cover its whole text.
pub(crate) fn marked_spans<'s>(finding: &Finding, side: &'s Side) -> &'s [[usize; 2]] {
    if finding.verdict == Verdict::Duplicate { &[] } else { &side.spans }
}

pub(crate) fn runs(text: &str, spans: &[[usize; 2]]) -> Vec<Run> {
    let is_clash = |at: &usize| spans.iter().any(|&[start, end]| (start..end).contains(at));
    let text = safe_text(text);
    let chunks = text.chars().enumerate().chunk_by(|(at, _)| is_clash(at));
    chunks.into_iter().map(|(is_clash, run)| Run { text: run.map(|(_, c)| c).collect(), is_clash }).collect()
}
