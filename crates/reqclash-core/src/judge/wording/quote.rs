//! Quotes a requirement without changing its meaning.

use itertools::Itertools;

use crate::frame::Span;
use crate::judge::compare::ResolvedClause;
use crate::lexicon::Tags;

/// A reason quotes at most this many places of each text.
const MAX_QUOTES: usize = 3;
/// A longer quotation is shortened in the middle, so that a reason stays readable.
const MAX_WORDS: usize = 16;
/// How many words a shortened quotation keeps from its start, and from its end.
const KEPT_WORDS: [usize; 2] = [8, 6];

/// Some places of a text, each in quotation marks.
pub(super) fn quotes(text: &str, spans: &[Span]) -> String {
    spans.iter().take(MAX_QUOTES).map(|span| format!("“{}”", shortened(span.of(text)))).join(", ")
}

/// The places, widened so that none lacks a "not" that governs it. A place within a condition becomes the condition.
pub(super) fn with_negations(clause: &ResolvedClause<'_>, spans: &[Span]) -> Vec<Span> {
    let (text, parsed) = (clause.text, clause.parsed);
    let widened = |&span: &Span| {
        if let Some(condition) = parsed.conditions.iter().find(|it| it.span.contains(span)) {
            return condition.span;
        }
        // The frame knows verbs such as "prevent", but can miss a "not" in a sentence that it cannot parse.
        let start = parsed.modal.or_else(|| parsed.effect().min()).map_or(0, |it| it.bytes().start);
        let before = words(text).filter(|word| (start..span.bytes().start).contains(&word.bytes().start));
        let unparsed = before.filter(|word| changes_meaning(word.of(text)));
        let unparsed = unparsed.filter(|word| parsed.conditions.iter().all(|it| !it.span.contains(*word)));
        whole_words(parsed.negations.iter().copied().chain(unparsed).fold(span, Span::to), text)
    };
    Span::merge(spans.iter().map(widened).collect(), text)
}

/// The places, each widened to a "not" just before it. This suits what one text adds to another of the same polarity.
pub(super) fn with_adjacent_negations(text: &str, spans: &[Span]) -> Vec<Span> {
    let widened = |&span: &Span| {
        let before = words(text).take_while(|word| word.bytes().end <= span.bytes().start).last();
        whole_words(before.filter(|word| changes_meaning(word.of(text))).map_or(span, |it| it.to(span)), text)
    };
    Span::merge(spans.iter().map(widened).collect(), text)
}

/// Widens "volatile" to "non-volatile", and the "not" of "cannot" to that word.
fn whole_words(span: Span, text: &str) -> Span {
    words(text).filter(|word| word.overlaps(span)).fold(span, Span::to)
}

fn words(text: &str) -> impl Iterator<Item = Span> {
    let is_in_word = |it: char| it.is_alphanumeric() || "-'’".contains(it);
    let letters = text.char_indices().filter(move |&(_, it)| is_in_word(it));
    let letters = letters.map(|(at, it)| Span::new(at, at + it.len_utf8()));
    letters.coalesce(|a, b| if a.gap(b) == 0 { Ok(a.to(b)) } else { Err((a, b)) })
}

fn changes_meaning(word: &str) -> bool {
    let word = word.trim_matches(|it: char| !it.is_alphanumeric()).to_lowercase();
    Tags::of(&word, crate::lexicon::Stem::of(&word))
        .intersects(Tags::NEGATION | Tags::ONLY | Tags::UNLESS | Tags::EXCEPT)
        || ["without", "cannot", "n't", "n’t"].iter().any(|ending| word.ends_with(ending))
}

fn shortened(text: &str) -> String {
    let (words, [head, tail]) = (text.split_whitespace().collect_vec(), KEPT_WORDS);
    if words.len() <= MAX_WORDS || words[head..words.len() - tail].iter().any(|word| changes_meaning(word)) {
        return words.join(" ");
    }
    format!("{} … {}", words[..head].join(" "), words[words.len() - tail..].join(" "))
}
