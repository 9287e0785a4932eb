//! The part of a tokenizer that divides a word into pieces.
//!
//! It is the library's, except for a unigram model. There the library builds a tree of hash maps, which for DeBERTa
//! takes longer than judging ten pairs, and more memory than the model's weights.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use tokenizers::models::TrainerWrapper;
use tokenizers::models::unigram::UnigramTrainer;
use tokenizers::{Model, ModelWrapper, Token};

/// An unknown character scores this much below the rarest piece, as in SentencePiece.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(super) enum Vocabulary {
    Unigram(Unigram),
    Other(Box<ModelWrapper>),
}

pub(super) struct Unigram {
    /// Each piece with its log-probability, by id.
    pieces: Vec<(String, f64)>,
    ids: HashMap<String, u32>,
    longest: usize,
    unknown: (u32, f64),
    /// Whether unknown text is spelt in the pieces for single bytes.
    byte_fallback: bool,
    /// The special tokens, which are among the pieces but are never found in text.
    pub(super) special: OnceLock<Vec<u32>>,
}

impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Listed {
            vocab: Vec<(String, f64)>,
            unk_id: u32,
            #[serde(default)]
            byte_fallback: bool,
        }

        let json = <&RawValue>::deserialize(deserializer)?.get();
        let Ok(Listed { vocab: pieces, unk_id, byte_fallback }) = serde_json::from_str(json) else {
            return serde_json::from_str(json).map(Self::Other).map_err(D::Error::custom);
        };
        if pieces.get(unk_id as usize).is_none() {
            return Err(D::Error::custom("`unk_id` is outside the vocabulary"));
        }
        let rarest = pieces.iter().map(|it| it.1).fold(0.0, f64::min);
        Ok(Self::Unigram(Unigram {
            ids: pieces.iter().map(|it| it.0.clone()).zip(0..).collect(),
            longest: pieces.iter().map(|it| it.0.len()).max().unwrap_or_default(),
            unknown: (unk_id, rarest - UNKNOWN_PENALTY),
            pieces,
            byte_fallback,
            special: OnceLock::new(),
        }))
    }
}

impl Unigram {
    /// The likeliest division of `word`, by Viterbi's algorithm. Unknown characters in a row are one token.
    fn divide(&self, word: &str) -> Vec<Token> {
        // For each end, the score of the best division up to it, and the start and id of that division's last piece.
        let mut best: Vec<Option<(f64, usize, u32)>> = vec![None; word.len() + 1];
        for (start, first) in word.char_indices() {
            let so_far = best[start].map_or(0.0, |it| it.0);
            let ends = start + first.len_utf8()..=word.len().min(start + self.longest.max(first.len_utf8()));
            for end in ends.clone() {
                let piece = word.get(start..end).and_then(|text| self.piece(text));
                if let Some((id, score)) = piece.or((end == *ends.start()).then_some(self.unknown))
                    && best[end].is_none_or(|it| so_far + score > it.0)
                {
                    best[end] = Some((so_far + score, start, id));
                }
            }
        }
        let (mut tokens, mut end) = (Vec::new(), word.len());
        while let Some((_, mut start, id)) = best[end] {
            while let Some((_, earlier, _)) = best[start].filter(|it| [it.2, id] == [self.unknown.0; 2]) {
                start = earlier;
            }
            let text = &word[start..end];
            let bytes = (id == self.unknown.0 && self.byte_fallback).then(|| self.bytes(text)).flatten();
            let ids = bytes.unwrap_or_else(|| vec![id]).into_iter().rev();
            tokens.extend(ids.map(|id| Token::new(id, text.to_owned(), (start, end))));
            end = start;
        }
        tokens.reverse();
        tokens
    }

    fn piece(&self, text: &str) -> Option<(u32, f64)> {
        let id = self.ids.get(text).filter(|id| self.special.get().is_none_or(|all| !all.contains(id)))?;
        Some((*id, self.pieces[*id as usize].1))
    }

    fn bytes(&self, text: &str) -> Option<Vec<u32>> {
        text.bytes().map(|byte| self.ids.get(&format!("<0x{byte:02X}>")).copied()).collect()
    }
}

impl Model for Vocabulary {
    type Trainer = TrainerWrapper;

    fn tokenize(&self, word: &str) -> tokenizers::Result<Vec<Token>> {
        match self {
            Self::Unigram(model) => Ok(model.divide(word)),
            Self::Other(model) => model.tokenize(word),
        }
    }

    fn token_to_id(&self, token: &str) -> Option<u32> {
        match self {
            Self::Unigram(model) => model.ids.get(token).copied(),
            Self::Other(model) => model.token_to_id(token),
        }
    }

    fn id_to_token(&self, id: u32) -> Option<String> {
        match self {
            Self::Unigram(model) => Some(model.pieces.get(id as usize)?.0.clone()),
            Self::Other(model) => model.id_to_token(id),
        }
    }

    fn get_vocab(&self) -> HashMap<String, u32> {
        match self {
            Self::Unigram(model) => model.ids.clone(),
            Self::Other(model) => model.get_vocab(),
        }
    }

    fn get_vocab_size(&self) -> usize {
        match self {
            Self::Unigram(model) => model.pieces.len(),
            Self::Other(model) => model.get_vocab_size(),
        }
    }

    fn save(&self, _: &Path, _: Option<&str>) -> tokenizers::Result<Vec<PathBuf>> {
        Err("a vocabulary is only read".into())
    }

    fn get_trainer(&self) -> TrainerWrapper {
        UnigramTrainer::default().into()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_short_word_is_divided_as_the_library_divides_it() {
        // Several divisions tie, `c` is known only within a piece, and `é` only as bytes.
        let pieces = json!([
            ["<unk>", 0],
            ["a", -1],
            ["b", -2],
            ["ab", -3],
            ["ba", -2.5],
            ["aab", -3],
            ["bc", -9],
            ["üa", -4],
            ["<0xC3>", -5],
            ["<0xA9>", -5]
        ]);
        for byte_fallback in [false, true] {
            let json =
                json!({"type": "Unigram", "vocab": pieces, "unk_id": 0, "byte_fallback": byte_fallback})
                    .to_string();
            let ours: Vocabulary = serde_json::from_str(&json).unwrap();
            let theirs: ModelWrapper = serde_json::from_str(&json).unwrap();
            assert!(matches!(ours, Vocabulary::Unigram(_)));
            let mut words = vec![String::new()];
            for _ in 0..=5 {
                for word in &words {
                    assert_eq!(
                        ours.tokenize(word).map(ids).unwrap(),
                        theirs.tokenize(word).map(ids).unwrap(),
                        "{word}"
                    );
                }
                words = words
                    .iter()
                    .flat_map(|word| "abcéü".chars().map(move |it| format!("{word}{it}")))
                    .collect();
            }
        }
    }

    fn ids(tokens: Vec<Token>) -> Vec<u32> {
        tokens.iter().map(|it| it.id).collect()
    }
}
