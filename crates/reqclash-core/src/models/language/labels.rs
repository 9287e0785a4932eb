//! The words that a model may answer with.

use crate::Verdict;

/// Which labels a model is offered, besides neutral.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Labels {
    /// Conflict, mismatch and duplicate.
    Verdicts,
    /// Conflict alone, as in the paper.
    Conflict,
    /// Conflict and duplicate.
    ConflictDuplicate,
}

/// One answer. No two start with the same letter, so a reply's first token tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub word: &'static str,
    pub verdict: Option<Verdict>,
}

const CONFLICT: Label = Label { word: "conflict", verdict: Some(Verdict::Conflict) };
const MISMATCH: Label = Label { word: "mismatch", verdict: Some(Verdict::Mismatch) };
const DUPLICATE: Label = Label { word: "duplicate", verdict: Some(Verdict::Duplicate) };
const NEUTRAL: Label = Label { word: "neutral", verdict: None };

impl Labels {
    /// Neutral comes last.
    pub(super) fn all(self) -> &'static [Label] {
        match self {
            Self::Verdicts => &[CONFLICT, MISMATCH, DUPLICATE, NEUTRAL],
            Self::Conflict => &[CONFLICT, NEUTRAL],
            Self::ConflictDuplicate => &[CONFLICT, DUPLICATE, NEUTRAL],
        }
    }

    pub(super) fn words(self) -> Vec<&'static str> {
        self.all().iter().map(|label| label.word).collect()
    }

    pub(super) fn find(self, word: &str) -> Option<Label> {
        self.all().iter().copied().find(|label| label.word.eq_ignore_ascii_case(word))
    }

    /// "conflict, duplicate or neutral".
    pub(super) fn in_a_sentence(self) -> String {
        let words = self.words();
        format!("{} or {}", words[..words.len() - 1].join(", "), NEUTRAL.word)
    }
}
