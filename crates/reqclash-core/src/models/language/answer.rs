//! The labels that a model may answer with, one answer, and the majority of several.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::Verdict;
use crate::models::NoAnswer;

pub(super) const CUT_OFF: &str = "the model's reply was cut off";
pub(super) const EMPTY: &str = "the model's reply was empty";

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

/// One label. No two start with the same letter, so a reply's first token tells them apart.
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
    /// The labels that are offered, with neutral last.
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

    /// The labels as a list in a sentence: "conflict, duplicate or neutral".
    pub(super) fn in_a_sentence(self) -> String {
        let words = self.words();
        format!("{} or {}", words[..words.len() - 1].join(", "), NEUTRAL.word)
    }
}

/// A language model's answer about a pair, and the tokens that it took.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// The verdict, or why there is none. A pair without one is not known to be neutral.
    pub result: Result<ModelVerdict, NoAnswer>,
    /// The tokens that the model read, over all votes.
    pub tokens_in: usize,
    /// The tokens that it wrote.
    pub tokens_out: usize,
}

/// A language model's verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelVerdict {
    /// The verdict, or `None` for neutral.
    pub verdict: Option<Verdict>,
    /// The model's probability that the pair is a finding of any verdict or, if it is judged neutral, that it is none.
    /// If a server reports no probabilities, it is the share of the votes.
    pub confidence: f32,
    /// What it wrote before its verdict, in chain of thought.
    pub reasoning: Option<String>,
}

impl ModelVerdict {
    /// `neutral` is the probability of that label among those offered.
    pub(super) fn new(verdict: Option<Verdict>, neutral: f32, reasoning: Option<String>) -> Self {
        Self { verdict, confidence: if verdict.is_some() { 1.0 - neutral } else { neutral }, reasoning }
    }

    fn neutral(&self) -> f32 {
        if self.verdict.is_some() { 1.0 - self.confidence } else { self.confidence }
    }
}

impl Answer {
    pub(crate) fn without_tokens(result: Result<ModelVerdict, NoAnswer>) -> Self {
        Self { result, tokens_in: 0, tokens_out: 0 }
    }

    /// The verdict of more than half of the votes. Failed votes count towards the total.
    pub(super) fn by_majority(votes: &[Self]) -> Self {
        let valid = votes.iter().filter_map(|vote| vote.result.as_ref().ok()).collect_vec();
        let support = |verdict| valid.iter().filter(|it| it.verdict == verdict).count();
        let result = match valid.iter().find(|it| 2 * support(it.verdict) > votes.len()) {
            Some(winner) => {
                let neutral = valid.iter().map(|it| it.neutral()).sum::<f32>() / valid.len() as f32;
                Ok(ModelVerdict::new(winner.verdict, neutral, winner.reasoning.clone()))
            }
            None => Err(votes
                .iter()
                .find_map(|vote| vote.result.clone().err())
                .unwrap_or_else(|| format!("no verdict has a majority of the {} votes", votes.len()).into())),
        };
        Self {
            result,
            tokens_in: votes.iter().map(|vote| vote.tokens_in).sum(),
            tokens_out: votes.iter().map(|vote| vote.tokens_out).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `c` is a vote for conflict, `d` for duplicate and `n` for neutral; anything else has failed.
    fn majority(letters: &str) -> Result<(Option<Verdict>, f32), String> {
        let vote = |letter| match letter {
            'c' => Ok(ModelVerdict::new(Some(Verdict::Conflict), 0.0, None)),
            'd' => Ok(ModelVerdict::new(Some(Verdict::Duplicate), 0.0, None)),
            'n' => Ok(ModelVerdict::new(None, 1.0, None)),
            _ => Err("failed".into()),
        };
        let answer =
            Answer::by_majority(&letters.chars().map(vote).map(Answer::without_tokens).collect_vec());
        answer.result.map(|it| (it.verdict, it.confidence)).map_err(|why| why.to_string())
    }

    #[test]
    fn a_verdict_needs_more_than_half_of_the_votes() {
        assert_eq!(majority("nccc"), Ok((Some(Verdict::Conflict), 0.75)));
        assert_eq!(majority("dnnn"), Ok((None, 0.75)));
        assert_eq!(majority("d?d"), Ok((Some(Verdict::Duplicate), 1.0)));
    }

    #[test]
    fn a_tie_or_a_minority_of_successful_votes_is_not_judged() {
        assert!(majority("cn").is_err_and(|why| why.contains("majority of the 2")));
        assert!(majority("cdn").is_err());
        assert_eq!(majority("n??"), Err("failed".to_owned()));
    }
}
