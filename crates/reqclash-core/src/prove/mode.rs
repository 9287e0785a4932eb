//! Modes: which situations lead into them, and what holds in them.

use std::ops::Range;

use itertools::Itertools;

use super::sentence::Sentence;
use crate::frame::{Token, TokenKind};
use crate::lexicon::{Cue, Stem, Tags};

/// The name of a mode has at most this many words before its noun.
const MAX_NAME_WORDS: usize = 3;

/// A place where a sentence names a mode.
#[derive(Clone, Debug)]
pub(super) struct Mention {
    /// The stems of its name, without "mode" or "state".
    pub name: Vec<Stem>,
    pub tokens: Range<usize>,
    /// Whether the sentence leads into the mode. Otherwise it says what holds there.
    pub is_entry: bool,
}

/// Every "safe mode" or "state Red" of a sentence.
pub(super) fn mentions(sentence: &Sentence<'_>) -> Vec<Mention> {
    let tokens = &sentence.tokens;
    let mention = |noun: usize| {
        let is_name = |it: &Token| it.is_content() && (it.kind == TokenKind::Name || !it.says(Cue::Entering));
        let first = noun.saturating_sub(MAX_NAME_WORDS).max(if noun > sentence.verb + 1 {
            sentence.verb + 2
        } else {
            0
        });
        let start = (first..noun).rev().take_while(|&at| is_name(&tokens[at])).last().unwrap_or(noun);
        let is_label = |it: &Token| matches!(it.kind, TokenKind::Name | TokenKind::Number(_));
        let range = start..noun + 1 + usize::from(tokens.get(noun + 1).is_some_and(is_label));
        // The "state of charge" is no mode, and neither is the "link state" of "the link state is UP".
        let is_property = match &tokens[noun + 1..] {
            [next, value, ..] if next.has(Tags::BE) || next.is("as") || next.is("to") => is_label(value),
            rest => rest.first().is_some_and(|next| next.is("of")),
        };
        let name = sentence.terms(range.clone().filter(|&at| at != noun)).map(|it| it.stem).collect_vec();
        (!name.is_empty() && !is_property).then(|| Mention {
            is_entry: is_entry(sentence, &range),
            name,
            tokens: range,
        })
    };
    tokens.iter().positions(|it| it.says(Cue::Mode)).filter_map(mention).collect()
}

/// Whether the main clause is "enter X", "be held in X" or "put the unit into X".
fn is_entry(sentence: &Sentence<'_>, mention: &Range<usize>) -> bool {
    let Some(between) = sentence.tokens.get(sentence.verb..mention.start) else { return false };
    let verb = between
        .iter()
        .find(|it| it.is_content() && !it.is_adverb())
        .or(between.iter().find(|it| it.has(Tags::BE)));
    let leads_in = between
        .iter()
        .rfind(|it| !it.has(Tags::DETERMINER))
        .is_some_and(|it| ["in", "into", "to"].iter().any(|word| it.is(word)) || it.says(Cue::Entering));
    mention.end <= sentence.main().end
        && leads_in
        && verb.is_some_and(|it| it.says(Cue::Entering))
        && between.iter().all(|it| !it.has(Tags::NEGATION) && !it.is_quantity())
}
