//! Turns text into tokens: words, numbers, marks and whole quantities.
//!
//! `lexer` cuts the text up, `alias` rewrites phrases, and `quantities` folds each quantity into one token.

mod alias;
mod figure;
mod lexer;
mod quantities;

pub(crate) use alias::Aliases;
pub(super) use figure::unit_of;
pub(super) use lexer::tokenize;
use smol_str::{SmolStr, StrExt};

use super::{Quantity, Span};
use crate::lexicon::{Cue, Stem, Tags, number_word};

/// The tokens of a text, and the quantity that each [`TokenKind::Quantity`] among them stands for.
pub(crate) fn read(text: &str, aliases: &Aliases) -> (Vec<Token>, Vec<Quantity>) {
    quantities::fold(&aliases.rewrite(lexer::tokenize(text)))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TokenKind {
    Word,
    /// An identifier, a quotation, or a word capitalised in mid-sentence.
    Name,
    Number(f64),
    /// A quantity with its comparator and unit. A deadline is measured from an event: "within 2 s of a stop".
    Quantity {
        is_deadline: bool,
    },
    /// `<TO_BE_DEFINED>`, "TBD".
    Placeholder,
    Comma,
    Colon,
    SentenceEnd,
    /// The marker of a list item.
    Bullet,
    OpenBracket,
    CloseBracket,
    Symbol,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    /// The text as written, or as an alias rewrote it.
    pub written: SmolStr,
    pub lower: SmolStr,
    pub stem: Stem,
    pub tags: Tags,
    pub kind: TokenKind,
    pub span: Span,
    /// Whether `written` stands at `span` in the text, which it does not after an alias.
    pub is_verbatim: bool,
}

impl Token {
    pub(super) fn new(written: &str, kind: TokenKind, span: Span) -> Self {
        let lower = if written.contains('’') {
            written.replace('’', "'").to_lowercase_smolstr()
        } else {
            written.to_lowercase_smolstr()
        };
        let stem = Stem::of(&lower);
        let tags = Tags::of(&lower, stem);
        let kind = match kind {
            TokenKind::Word if tags.contains(Tags::PLACEHOLDER) => TokenKind::Placeholder,
            TokenKind::Word => number_in_words(&lower).map_or(kind, TokenKind::Number),
            _ => kind,
        };
        Self { written: written.into(), lower, stem, tags, kind, span, is_verbatim: true }
    }

    pub(crate) fn is(&self, word: &str) -> bool {
        self.lower == word && self.kind != TokenKind::Name
    }

    pub(crate) fn has(&self, tags: Tags) -> bool {
        self.tags.intersects(tags)
    }

    pub(crate) fn says(&self, cue: Cue) -> bool {
        cue.lists(&self.lower, self.stem)
    }

    /// Whether the token is a content word, as opposed to a function word, a mark or a quantity.
    pub(crate) fn is_content(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Name | TokenKind::Number(_) | TokenKind::Placeholder)
            && !self.has(Tags::FUNCTION)
    }

    pub(crate) fn is_quantity(&self) -> bool {
        matches!(self.kind, TokenKind::Quantity { .. })
    }

    pub(crate) fn is_adverb(&self) -> bool {
        (self.has(Tags::FILLER | Tags::ONLY) && !self.is("following") && !self.is("possible"))
            || self.is("first")
            || (self.ends_in("ly") && !self.has(Tags::NOT_ADVERB))
    }

    /// Whether it is a verb's particle, such as the "off" of "switch off the pump".
    pub(crate) fn is_particle(&self) -> bool {
        ["off", "out", "up", "down"].iter().any(|word| self.is(word))
    }

    pub(crate) fn is_participle(&self) -> bool {
        self.has(Tags::PARTICIPLE) || self.ends_in("ed")
    }

    pub(crate) fn is_gerund(&self) -> bool {
        self.ends_in("ing")
    }

    /// Whether the word has the -s of a plural or of a third person.
    pub(crate) fn has_s(&self) -> bool {
        self.ends_in("s") && !self.lower.ends_with("ss")
    }

    /// Whether the token could be the base form of a known verb, as after "shall".
    pub(super) fn is_bare_verb(&self) -> bool {
        let is_derived =
            ["ion", "ment", "ure", "ance", "ence", "er", "or", "al", "ity", "able", "ive", "age"].iter().any(
                |suffix| self.lower.strip_suffix(suffix).is_some_and(|root| Stem::of(root) == self.stem),
            );
        self.has(Tags::ANY_VERB)
            && !(self.ends_in("ed")
                || (self.lower.len() > 5 && self.lower.ends_with("ing"))
                || self.has_s()
                || is_derived
                || self.ends_in("ion"))
    }

    /// The span of the word after the last hyphen, which is a compound's head.
    pub(super) fn last_part(&self) -> Span {
        let start = self.span.bytes().start;
        let hyphen = self.written.rfind('-').filter(|_| self.is_verbatim);
        hyphen.map_or(self.span, |at| Span::new(start + at + 1, start + self.written.len()))
    }

    fn ends_in(&self, suffix: &str) -> bool {
        self.kind == TokenKind::Word
            && self.lower.len() > suffix.len() + 1
            && self.lower.ends_with(suffix)
            && !self.has(Tags::NOT_INFLECTED)
    }

    /// Makes the token a name, which is content whatever it spells.
    pub(super) fn make_name(&mut self) {
        self.kind = TokenKind::Name;
        self.tags -= Tags::FUNCTION | Tags::ALL | Tags::SOME | Tags::LATER;
    }
}

/// The span from the first token to the last.
pub(crate) fn span_of(tokens: &[Token]) -> Option<Span> {
    Some(tokens.first()?.span.to(tokens.last()?.span))
}

/// The value of a word such as "twelve" or "forty-five".
fn number_in_words(word: &str) -> Option<f64> {
    word.split('-').map(number_word).sum()
}
