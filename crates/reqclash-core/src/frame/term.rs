//! Content words: the knowledge graph's entities, and what the judge aligns.

use serde::Serialize;
use smol_str::{SmolStr, StrExt};

use super::tokens::{Token, TokenKind};
use super::{Clause, Span};
use crate::lexicon::{Cue, Senses, Stem, Tags};

const NEGATING_PREFIXES: [&str; 7] = ["un", "in", "im", "dis", "de", "non", "il"];

/// The role of a term in its requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// Who acts.
    Actor,
    /// What is done.
    Action,
    /// What it is done to.
    Object,
    /// How, where, or to which value.
    Attribute,
    /// When.
    Condition,
}

impl Role {
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [Self::Actor, Self::Action, Self::Object, Self::Attribute, Self::Condition];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TermKind {
    Word,
    /// An identifier, a quotation or a capitalised word.
    Name,
    /// A label such as the 2 of "channel 2".
    Number,
    /// A "TBD" or `<NAME>`, which may stand for something else each time.
    Placeholder,
}

/// A content word, or one part of a compound such as `BMS_HeaterCmd`.
#[derive(Clone, Debug)]
pub struct Term {
    /// The word in lower case.
    pub word: SmolStr,
    /// The key that all its inflections share.
    pub stem: Stem,
    /// Its place in the text.
    pub span: Span,
    /// Its role in the first clause that holds it.
    pub role: Role,
    pub(crate) kind: TermKind,
    pub(crate) tags: Tags,
    pub(crate) senses: Senses,
    /// The number of its phrase. Terms with no function word between them have the same number.
    pub(crate) phrase: u32,
    /// Whether a "without", a "non-", or a "not" other than the clause's own negates it.
    pub(crate) negated: bool,
    /// The length of a prefix that may negate the rest, as in "unlock", or else 0.
    prefix: u8,
}

impl Term {
    pub(crate) fn has(&self, tags: Tags) -> bool {
        self.tags.intersects(tags)
    }

    pub(crate) fn says(&self, cue: Cue) -> bool {
        cue.lists(&self.word, self.stem)
    }

    /// Whether it is a node of the knowledge graph. A placeholder stands for something else each time.
    pub fn is_entity(&self) -> bool {
        self.kind != TermKind::Placeholder
    }

    /// Whether it is the other with a negating prefix.
    #[inline]
    pub(crate) fn negates(&self, other: &Self) -> bool {
        self.prefix > 0 && {
            let root = &self.word[usize::from(self.prefix)..];
            root.len() > 3
                && other.word.starts_with(&root[..root.ceil_char_boundary(3)])
                && Stem::of(root) == other.stem
        }
    }

    /// Whether it is a light word such as "provide" or "capability", which says little about the topic.
    pub(crate) fn is_light(&self) -> bool {
        self.has(Tags::LIGHT) && self.kind != TermKind::Name
    }
}

/// The terms among the tokens, each with the role that the clauses give it.
pub(super) fn extract(tokens: &[Token], clauses: &[Clause]) -> Vec<Term> {
    let mut terms = Vec::new();
    let (mut phrase, mut negated) = (0, false);
    for (at, token) in tokens.iter().enumerate() {
        if token.is_content() || is_particle(tokens, at) {
            let role = role_of(token.span, clauses);
            let mut prefixed = false;
            let parts = parts(token);
            let is_compound = parts.len() > 1;
            for (word, span) in parts {
                if word == "non" {
                    prefixed = true;
                    continue;
                }
                let stem = Stem::of(&word);
                let tags = Tags::of(&word, stem);
                if !(is_compound && matches!(word.as_str(), "of" | "the" | "and" | "to")) {
                    let (kind, senses) = (kind_of(token), Senses::of_word(&word, stem));
                    let prefix = NEGATING_PREFIXES.iter().find(|prefix| word.starts_with(**prefix));
                    terms.push(Term {
                        prefix: prefix.map_or(0, |prefix| prefix.len() as u8),
                        word,
                        stem,
                        span,
                        role,
                        kind,
                        tags,
                        senses,
                        phrase,
                        negated: negated || prefixed,
                    });
                }
            }
            if role == Role::Action {
                phrase += 1;
            }
        } else if token.has(Tags::NEGATION) || token.is("without") {
            negated = !clauses.iter().any(|clause| clause.negations.contains(&token.span));
            phrase += 1;
        } else if token.kind != TokenKind::Symbol || token.is("=") {
            negated &= token.has(Tags::DETERMINER | Tags::BE | Tags::FILLER);
            phrase += 1;
        }
    }
    terms
}

/// Whether the token is the "on" of "switch on the pump" or "is on", which is a value and not a preposition.
fn is_particle(tokens: &[Token], at: usize) -> bool {
    let after_switch = || {
        tokens[..at].last().is_some_and(|verb| ["switch", "turn", "power"].map(Stem::of).contains(&verb.stem))
    };
    let ends_phrase = || {
        tokens
            .get(at + 1)
            .is_none_or(|next| !(next.is_content() || next.has(Tags::DETERMINER | Tags::PRONOUN)))
    };
    (tokens[at].is("on") || tokens[at].is("up")) && (after_switch() || ends_phrase())
}

fn kind_of(token: &Token) -> TermKind {
    match token.kind {
        TokenKind::Name => TermKind::Name,
        TokenKind::Number(_) => TermKind::Number,
        TokenKind::Placeholder => TermKind::Placeholder,
        _ => TermKind::Word,
    }
}

fn role_of(span: Span, clauses: &[Clause]) -> Role {
    let role_in = |clause: &Clause| {
        let holds = |parts: &[Span]| parts.iter().any(|part| part.contains(span));
        [
            (clause.conditions.iter().any(|condition| condition.span.contains(span)), Role::Condition),
            (holds(clause.action.as_slice()), Role::Action),
            (holds(clause.actor.as_slice()), Role::Actor),
            (holds(&clause.objects), Role::Object),
        ]
        .into_iter()
        .find_map(|(holds, role)| holds.then_some(role))
    };
    clauses.iter().find_map(role_in).unwrap_or(Role::Attribute)
}

/// The words of a compound, cut at hyphens, underscores and inner capitals.
fn parts(token: &Token) -> Vec<(SmolStr, Span)> {
    let written = token.written.as_str();
    if !matches!(token.kind, TokenKind::Word | TokenKind::Name)
        || written.starts_with(|c: char| c.is_ascii_digit())
    {
        return vec![(token.lower.clone(), token.span)];
    }
    let mut ranges = Vec::<std::ops::Range<usize>>::new();
    let mut lower_run = 0;
    for (at, c) in written.char_indices().filter(|(_, c)| !matches!(c, '-' | '_' | '‑')) {
        match ranges.last_mut() {
            Some(range) if range.end == at && !(c.is_uppercase() && lower_run > 1) => {
                range.end += c.len_utf8()
            }
            _ => ranges.push(at..at + c.len_utf8()),
        }
        lower_run = if c.is_lowercase() { lower_run + 1 } else { 0 };
    }
    let place = |range: &std::ops::Range<usize>| {
        let start = token.span.bytes().start;
        if token.is_verbatim && ranges.len() > 1 {
            Span::new(start + range.start, start + range.end)
        } else {
            token.span
        }
    };
    ranges.iter().map(|range| (written[range.clone()].to_lowercase_smolstr(), place(range))).collect()
}
