//! Modes: which situations lead into them, and what holds in them.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::phrase::{Matcher, Phrase};
use super::sentence::{Sentence, joined};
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
    pub role: Role,
}

/// What a sentence says of a mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It leads into the mode.
    Entry,
    /// It applies in the mode.
    Within,
    /// It applies outside the mode, or before or after it.
    Outside,
}

/// The names of a specification's modes.
pub(super) struct Modes(FxHashSet<Vec<Stem>>);

impl Modes {
    /// Learns them from "safe mode", and from "while Night Setback is active".
    pub(super) fn of(sentences: &[Sentence<'_>]) -> Self {
        let names = |sentence: &Sentence<'_>| {
            let is_active = |run: &Range<usize>| matches!(&sentence.tokens[run.end..], [is, active, ..] if is.has(Tags::BE) && active.is("active"));
            let active = titles(sentence).filter(is_active).map(|run| stems(sentence, run));
            mentions(sentence).into_iter().map(|it| it.name).chain(active).collect_vec()
        };
        Self(sentences.iter().flat_map(names).collect())
    }

    /// Every mode that a sentence names, with or without a noun such as "mode".
    pub(super) fn in_sentence(&self, sentence: &Sentence<'_>) -> Vec<Mention> {
        let mut all = mentions(sentence);
        for tokens in titles(sentence) {
            let name = stems(sentence, tokens.clone());
            if self.0.contains(&name) && all.iter().all(|it| !it.tokens.contains(&tokens.start)) {
                all.push(Mention { role: role(sentence, &tokens), name, tokens });
            }
        }
        all
    }
}

/// The runs of capitalised words.
fn titles(sentence: &Sentence<'_>) -> impl Iterator<Item = Range<usize>> {
    joined(sentence.tokens.iter().positions(|it| it.kind == TokenKind::Name))
}

fn stems(sentence: &Sentence<'_>, tokens: impl IntoIterator<Item = usize>) -> Vec<Stem> {
    sentence.terms(tokens).map(|it| it.stem).collect()
}

/// Whether two sentences can apply at once, for all that their modes and their opening phrases show.
pub(super) fn are_compatible(a: &Sentence<'_>, b: &Sentence<'_>, matcher: &Matcher<'_, '_>) -> bool {
    let agree = |(x, y): (Mention, Mention)| match [x.role, y.role].map(|it| it == Role::Outside) {
        [false, false] => x.name == y.name,
        [true, true] => true,
        _ => x.name != y.name,
    };
    let [x, y] = [a, b].map(|it| it.terms(it.front()).collect::<Phrase<'_>>());
    mentions(a).into_iter().cartesian_product(mentions(b)).all(agree) && !matcher.are_contrasted(&x, &y)
}

/// Every "safe mode" or "state Red" of a sentence.
fn mentions(sentence: &Sentence<'_>) -> Vec<Mention> {
    let tokens = &sentence.tokens;
    let mention = |noun: usize| {
        let is_name = |it: &Token| {
            it.is_content()
                && (it.kind == TokenKind::Name || !(it.says(Cue::Entering) || it.says(Cue::Ending)))
        };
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
        let name = stems(sentence, range.clone().filter(|&at| at != noun));
        (!name.is_empty() && !is_property).then(|| Mention {
            role: role(sentence, &range),
            name,
            tokens: range,
        })
    };
    tokens.iter().positions(|it| it.says(Cue::Mode)).filter_map(mention).collect()
}

fn role(sentence: &Sentence<'_>, mention: &Range<usize>) -> Role {
    let reverses = |it: &Token| it.has(Tags::NEGATION) || it.says(Cue::Ending);
    let lead = sentence.tokens[..mention.start]
        .iter()
        .rev()
        .take(MAX_NAME_WORDS + 1)
        .take_while(|it| it.kind != TokenKind::Comma && !it.has(Tags::MODAL));
    let has_reversing_word = lead
        .take_while(|it| !it.is_content() || reverses(it) || it.says(Cue::Entering))
        .any(|it| reverses(it) || it.has(Tags::BEFORE | Tags::EXCEPT | Tags::UNLESS));
    let is_over = match &sentence.tokens[mention.end..] {
        [is, state, ..] if is.has(Tags::BE | Tags::AUXILIARY) => {
            reverses(state) || state.has(Tags::BLOCKING) || state.is("off")
        }
        rest => rest.first().is_some_and(reverses),
    };
    match (has_reversing_word || is_over, is_entry(sentence, mention)) {
        (true, _) => Role::Outside,
        (false, true) => Role::Entry,
        (false, false) => Role::Within,
    }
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
