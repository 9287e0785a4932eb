//! Replaces one phrase with another: "prior to" with "before", an abbreviation with its long form, and a glossary's
//! synonym with the first name of its group.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::lexer::tokenize;
use super::{Token, TokenKind, span_of};
use crate::lexicon::{Stem, Table, Tags};

/// A word in brackets is taken for an abbreviation only if it has this many letters.
const ABBREVIATION_LETTERS: RangeInclusive<usize> = 2..=6;

static BUILT_IN: LazyLock<Aliases> = LazyLock::new(|| {
    let mut aliases = Aliases::default();
    for entry in Table::Phrases.entries() {
        let (replacement, phrases) = entry.split_once('=').expect("each entry has a replacement");
        phrases.split('|').for_each(|phrase| aliases.add(phrase, replacement));
    }
    aliases
});

#[derive(Clone, Debug)]
struct Alias {
    phrase: Vec<Token>,
    replacement: Vec<Token>,
    /// The spelling of an abbreviation, which must match exactly: "CAN" is not "can".
    exact_spelling: Option<String>,
}

/// Phrases and their replacements, keyed by the phrase's first word, the longest phrase first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Aliases(FxHashMap<Stem, Vec<Alias>>);

impl Aliases {
    pub(crate) fn add(&mut self, phrase: &str, replacement: &str) {
        self.insert(phrase, tokenize(replacement), None);
    }

    /// Replaces a phrase with `name`, joined into one word, and returns that word's stem.
    pub(crate) fn add_name(&mut self, phrase: &str, name: &str) -> Stem {
        let joined: String = name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
        let mut name = Token::new(&joined, TokenKind::Name, Default::default());
        name.make_name();
        let stem = name.stem;
        self.insert(phrase, vec![name], None);
        stem
    }

    /// Learns each abbreviation that `text` defines, as in "state of charge (SOC)".
    pub(crate) fn learn_abbreviations(&mut self, text: &str) {
        for (at, _) in text.match_indices('(') {
            let Some((short, _)) = text[at + 1..].split_once(')') else { break };
            if ABBREVIATION_LETTERS.contains(&short.len())
                && short.bytes().all(|byte| byte.is_ascii_alphabetic())
                && short.bytes().filter(u8::is_ascii_uppercase).count() >= 2
                && let Some(long) = long_form(&text[..at], short)
            {
                self.insert(short, tokenize(&long.to_lowercase()), Some(short.to_owned()));
            }
        }
    }

    fn insert(&mut self, phrase: &str, replacement: Vec<Token>, exact_spelling: Option<String>) {
        let phrase = tokenize(phrase);
        let Some(first) = phrase.first().map(|token| token.stem) else { return };
        let aliases = self.0.entry(first).or_default();
        if aliases
            .iter()
            .all(|alias| alias.phrase.iter().map(|it| &it.lower).ne(phrase.iter().map(|it| &it.lower)))
        {
            aliases.push(Alias { phrase, replacement, exact_spelling });
            aliases.sort_by_key(|alias| std::cmp::Reverse(alias.phrase.len()));
        }
    }

    /// Applies these aliases, and then the built-in ones.
    pub(super) fn rewrite(&self, tokens: Vec<Token>) -> Vec<Token> {
        BUILT_IN.apply(if self.0.is_empty() { tokens } else { self.apply(tokens) })
    }

    fn apply(&self, tokens: Vec<Token>) -> Vec<Token> {
        let mut rewritten = Vec::with_capacity(tokens.len());
        let mut rest = tokens.as_slice();
        while let Some(first) = rest.first() {
            let alias = self
                .0
                .get(&first.stem)
                .into_iter()
                .flatten()
                .find(|alias| alias.matches(rest, rewritten.last()));
            let (phrase, tail) = rest.split_at(alias.map_or(1, |alias| alias.phrase.len()));
            match alias.zip(span_of(phrase)) {
                Some((alias, span)) => rewritten.extend(alias.replacement.iter().map(|token| Token {
                    span,
                    is_verbatim: false,
                    ..token.clone()
                })),
                None => rewritten.push(first.clone()),
            }
            rest = tail;
        }
        rewritten
    }
}

impl Alias {
    fn matches(&self, tokens: &[Token], before: Option<&Token>) -> bool {
        // "A monthly report" is a kind of report, and the "no" of "no longer than" belongs to a limit.
        let is_adjective = self.replacement.first().is_some_and(|token| token.is("once"))
            && before.is_some_and(|token| token.has(Tags::DETERMINER));
        let is_limit = self.phrase.iter().any(|token| token.is("no"))
            && tokens.iter().skip(self.phrase.len()).take(2).any(|token| token.is("than"));
        let is_function_word = self.replacement.first().is_some_and(|token| token.has(Tags::FUNCTION));
        // In "the force needed to", nothing is demanded, so a participle is never replaced with a modal.
        let is_modal = self.replacement.first().is_some_and(|token| token.has(Tags::MODAL));
        // "Monthly" has the stem of "month", and "excluding" that of "exclude", so such words must match exactly.
        let fits = |(own, token): (&Token, &Token)| {
            own.stem == token.stem
                && (own.lower == token.lower
                    || !(own.lower.ends_with("ly")
                        || own.is_gerund()
                        || own.is_participle()
                        || (is_modal && token.is_participle())))
        };
        tokens.len() >= self.phrase.len()
            && self.phrase.iter().zip(tokens).all(fits)
            && self.exact_spelling.as_ref().is_none_or(|spelling| tokens[0].written == *spelling)
            && !(is_adjective || is_limit || (is_function_word && tokens[0].kind == TokenKind::Name))
    }
}

/// The last words of `before`, if their initials spell `short`. They are hyphenated, so that an "of" among them is not
/// taken for a preposition.
fn long_form(before: &str, short: &str) -> Option<String> {
    let mut initials = short.chars().rev().peekable();
    let mut long = Vec::new();
    for word in before.rsplit([' ', '-', '\n']).filter(|word| !word.is_empty()) {
        let Some(initial) = initials.peek() else { break };
        if word.starts_with(|c: char| c.eq_ignore_ascii_case(initial)) {
            initials.next();
        } else if !Tags::of(word, Stem::of(word)).intersects(Tags::PREPOSITION | Tags::AND) {
            return None;
        }
        long.push(word);
    }
    long.reverse();
    initials.peek().is_none().then(|| long.join("-"))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn read(aliases: &Aliases, text: &str) -> String {
        aliases.rewrite(tokenize(text)).iter().map(|token| &token.lower).join(" ")
    }

    #[test]
    fn phrases_are_rewritten_in_any_inflection() {
        assert_eq!(
            read(&Aliases::default(), "Users are required to sign in prior to paying"),
            "users shall login before paying"
        );
    }

    #[test]
    fn an_abbreviation_is_learnt_from_its_definition_and_matches_only_its_own_case() {
        let mut aliases = Aliases::default();
        aliases.learn_abbreviations("Use the controller area network (CAN) for logs (NOW).");
        assert_eq!(read(&aliases, "CAN can fail NOW"), "controller-area-network can fail now");
    }
}
