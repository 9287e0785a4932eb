//! Aligns two sequences of terms, word by word.

mod swap;

use itertools::Itertools;
pub(in crate::judge) use swap::Swap;

use super::embeddings::Embeddings;
use crate::frame::{Role, Term, TermKind};
use crate::lexicon::WordRelation;
use crate::spec::{Distinction, TermStatistics};

/// Two words whose vectors have this cosine or less have a similarity of 0.
const UNRELATED_COSINE: f32 = 0.4;
/// Two words whose vectors have this cosine or more have a similarity of 1.
const SYNONYM_COSINE: f32 = 0.8;
/// The least similarity of a word that the other side has too, but less often.
const REPEAT_SIMILARITY: f32 = 0.6;
/// Scales the similarity of a word with no link, so that word vectors never count as much as a link.
const UNLINKED_DISCOUNT: f32 = 0.8;
/// In a shorter word, a doubled letter often makes another word, as in "red" and "reed".
const MIN_TYPO_LENGTH: usize = 5;
/// Below this similarity, a word is new content. Above it, the word may only reword one on the other side.
pub(in crate::judge) const LOOSELY_SIMILAR: f32 = 0.3;

/// A term in one clause.
#[derive(Clone, Copy, Debug)]
pub(in crate::judge) struct Word<'s> {
    pub term: &'s Term,
    pub role: Role,
    pub weight: f32,
}

/// How a word relates to its partner on the other side, the closest relation first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(in crate::judge) enum Link {
    Same,
    Synonym,
    Opposite,
    /// They are different values of one property, such as two colours.
    Alternative,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::judge) struct Aligned<'s> {
    pub word: Word<'s>,
    /// The link, and the partner's index on the other side.
    pub link: Option<(Link, usize)>,
    /// For a word with no link, its highest similarity to an unmatched word on the other side, from 0 to 1.
    pub similarity: f32,
}

impl Aligned<'_> {
    pub(in crate::judge) fn is_matched(&self) -> bool {
        matches!(self.link, Some((Link::Same | Link::Synonym, _)))
    }

    /// Whether the word names something that the other side lacks.
    pub(in crate::judge) fn is_extra(&self) -> bool {
        self.link.is_none() && !self.word.term.is_light()
    }

    /// How far the other side covers the word, from 0 to 1.
    fn coverage(&self) -> f32 {
        if self.link.is_some() { 1.0 } else { UNLINKED_DISCOUNT * self.similarity }
    }
}

/// Two sequences of words, with the links between them.
#[derive(Clone, Debug)]
pub(in crate::judge) struct Alignment<'s> {
    pub sides: [Vec<Aligned<'s>>; 2],
    pub swaps: Vec<Swap>,
    /// The coverage of each side. It is stored because nearly every rule reads it.
    coverage: [f32; 2],
}

/// Aligns words by their stems, the thesaurus, the glossary and any word vectors.
pub(in crate::judge) struct Aligner<'a> {
    pub statistics: TermStatistics<'a>,
    pub embeddings: Option<Embeddings<'a>>,
}

impl Aligner<'_> {
    pub(in crate::judge) fn word<'s>(&self, term: &'s Term, role: Role) -> Word<'s> {
        Word { term, role, weight: self.statistics.weight(term) }
    }

    pub(in crate::judge) fn align<'s>(&self, a: &[Word<'s>], b: &[Word<'s>]) -> Alignment<'s> {
        let [mut left, mut right] = link_same_words([a, b]);
        let is_not_same = |it: &(usize, &mut Aligned<'_>)| !matches!(it.1.link, Some((Link::Same, _)));
        for (i, x) in left.iter_mut().enumerate().filter(is_not_same) {
            for (j, y) in right.iter_mut().enumerate().filter(is_not_same) {
                match self.link(x.word.term, y.word.term) {
                    Some(link) => {
                        x.link = x.link.filter(|(old, _)| *old <= link).or(Some((link, j)));
                        y.link = y.link.filter(|(old, _)| *old <= link).or(Some((link, i)));
                    }
                    None if self.embeddings.is_none() => {}
                    None => {
                        let similarity = self.similarity(x.word.term, y.word.term);
                        (x.similarity, y.similarity) =
                            (x.similarity.max(similarity), y.similarity.max(similarity));
                    }
                }
            }
        }
        for (side, others) in [(&mut left, b), (&mut right, a)] {
            let is_repeat = |it: &&mut Aligned<'_>| {
                it.word.role != Role::Action
                    && others.iter().any(|other| other.term.stem == it.word.term.stem)
            };
            side.iter_mut()
                .filter(is_repeat)
                .for_each(|it| it.similarity = it.similarity.max(REPEAT_SIMILARITY));
        }
        let mut alignment =
            Alignment { swaps: self.swaps(&left, &right), sides: [left, right], coverage: [0.0; 2] };
        alignment.coverage = [0, 1].map(|side| alignment.coverage_of(side, |_| true).unwrap_or(0.0));
        alignment
    }

    fn link(&self, a: &Term, b: &Term) -> Option<Link> {
        match (self.statistics.distinction(a.stem, b.stem), a.senses.relation(b.senses)) {
            _ if a.stem == b.stem => None,
            (Some(Distinction::Distinct), _) => None,
            (Some(Distinction::Exclusive), _) | (_, Some(WordRelation::Alternatives)) => {
                Some(Link::Alternative)
            }
            (_, Some(WordRelation::Opposites)) => Some(Link::Opposite),
            // Synonyms do not apply between names: the Report command is not the Send command.
            (_, Some(WordRelation::Synonyms)) => {
                (a.kind == TermKind::Word || b.kind == TermKind::Word).then_some(Link::Synonym)
            }
            _ if a.negates(b) || b.negates(a) => Some(Link::Opposite),
            // Words that differ only in a doubled letter are taken for a typo.
            _ if a.word.len() >= MIN_TYPO_LENGTH
                && a.kind != TermKind::Number
                && a.word.as_bytes().first() == b.word.as_bytes().first()
                && a.word.chars().dedup().eq(b.word.chars().dedup())
                && !a.word.contains(char::is_numeric) =>
            {
                Some(Link::Synonym)
            }
            _ => None,
        }
    }

    fn similarity(&self, a: &Term, b: &Term) -> f32 {
        let cosine = || {
            let words = &self
                .embeddings
                .as_ref()
                .filter(|_| a.kind == TermKind::Word || b.kind == TermKind::Word)?
                .words;
            Some(words.cosine(self.statistics.number(a.stem)?, self.statistics.number(b.stem)?))
        };
        let similarity = cosine().map_or(0.0, |cosine| {
            ((cosine - UNRELATED_COSINE) / (SYNONYM_COSINE - UNRELATED_COSINE)).clamp(0.0, 1.0)
        });
        if similarity > 0.0 && self.are_distinct(a, b) { 0.0 } else { similarity }
    }

    fn are_distinct(&self, a: &Term, b: &Term) -> bool {
        self.statistics.distinction(a.stem, b.stem).is_some()
            || self.statistics.are_used_together(a.stem, b.stem)
    }
}

/// Links each word to at most one with its stem: first to one in the same role, then to one in any.
fn link_same_words<'s>(sides: [&[Word<'s>]; 2]) -> [Vec<Aligned<'s>>; 2] {
    let is_verb = |word: &Word<'_>| word.role == Role::Action && !word.term.is_light();
    // "Audit the books" may be "run an audit", but "define the limits" is not "change the defined limits".
    let both_have_verbs = sides.iter().all(|side| side.iter().any(is_verb));
    let [mut left, mut right] = sides.map(|side| {
        side.iter().map(|&word| Aligned { word, link: None, similarity: 0.0 }).collect::<Vec<_>>()
    });
    for in_role in [true, false] {
        for (i, x) in left
            .iter_mut()
            .enumerate()
            .filter(|(_, x)| x.link.is_none() && x.word.term.kind != TermKind::Placeholder)
        {
            let fits = |y: &Aligned<'_>| {
                let changes_verb = both_have_verbs
                    && is_verb(&x.word) != is_verb(&y.word)
                    && x.word.role.max(y.word.role) != Role::Condition;
                let may_move = !in_role && !changes_verb;
                y.link.is_none()
                    && y.word.term.stem == x.word.term.stem
                    && (y.word.role == x.word.role || may_move)
            };
            if let Some(j) = right.iter().position(fits) {
                (x.link, right[j].link) = (Some((Link::Same, j)), Some((Link::Same, i)));
            }
        }
    }
    [left, right]
}

/// Whether the word at `at` is followed by more of its noun phrase.
pub(in crate::judge) fn modifies(side: &[Aligned<'_>], at: usize) -> bool {
    side.get(at + 1).is_some_and(|next| {
        next.word.term.phrase == side[at].word.term.phrase && next.word.role == side[at].word.role
    })
}

impl<'s> Alignment<'s> {
    /// The share of one side's weight that the other side covers, among the words that `counts` accepts.
    pub(in crate::judge) fn coverage_of(
        &self,
        side: usize,
        counts: impl Fn(&Word<'_>) -> bool,
    ) -> Option<f32> {
        let words = self.sides[side].iter().filter(|it| counts(&it.word));
        let (covered, all) = words.fold((0.0, 0.0), |(covered, all), it| {
            (covered + it.coverage() * it.word.weight, all + it.word.weight)
        });
        (all > 0.0).then(|| covered / all)
    }

    pub(in crate::judge) fn coverage(&self, side: usize) -> f32 {
        self.coverage[side]
    }

    /// The coverage of both sides, the lower first.
    pub(in crate::judge) fn coverages(&self) -> [f32; 2] {
        let (a, b) = (self.coverage(0), self.coverage(1));
        [a.min(b), a.max(b)]
    }

    /// The weight of the words that both sides have.
    pub(in crate::judge) fn shared_weight(&self) -> f32 {
        let of = |side: &Vec<Aligned<'_>>| {
            side.iter().filter(|it| it.is_matched()).map(|it| it.word.weight).sum::<f32>()
        };
        of(&self.sides[0]).min(of(&self.sides[1]))
    }

    /// The indices of each two words with this link.
    pub(in crate::judge) fn linked(&self, wanted: Link) -> impl Iterator<Item = [usize; 2]> {
        let partner = move |(at, it): (usize, &Aligned<'_>)| {
            it.link.filter(|(link, _)| *link == wanted).map(|(_, other)| [at, other])
        };
        self.sides[0].iter().enumerate().filter_map(partner)
    }

    pub(in crate::judge) fn words(&self, [a, b]: [usize; 2]) -> [Word<'s>; 2] {
        [self.sides[0][a].word, self.sides[1][b].word]
    }

    /// The words of one side that the other lacks.
    pub(in crate::judge) fn extras(&self, side: usize) -> impl Iterator<Item = Word<'s>> {
        self.sides[side].iter().filter(|it| it.is_extra()).map(|it| it.word)
    }
}
