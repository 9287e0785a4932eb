//! Lines up two runs of terms, word by word.

mod swap;

use itertools::Itertools;
pub(in crate::judge) use swap::Swap;

use super::embeddings::Embeddings;
use crate::frame::{Form, Role, Term};
use crate::lexicon::Kinship;
use crate::spec::{Distinction, Vocabulary};

/// Word vectors nearer than this say something about likeness, and nearer than that say all they can.
const UNLIKE: f32 = 0.4;
const ALIKE: f32 = 0.8;
/// The likeness of a word that the other side has too, but less often.
const REPEAT: f32 = 0.6;

/// A term in one clause.
#[derive(Clone, Copy, Debug)]
pub(in crate::judge) struct Word<'s> {
    pub term: &'s Term,
    pub role: Role,
    pub weight: f32,
}

/// How a word is answered on the other side, best first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(in crate::judge) enum Tie {
    Same,
    Synonym,
    Opposite,
    /// Another value of the same slot.
    Alternative,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::judge) struct Aligned<'s> {
    pub word: Word<'s>,
    /// The tie, and the partner's index on the other side.
    pub tie: Option<(Tie, usize)>,
    /// For a word with no tie: how near the nearest such word on the other side is, from 0 to 1.
    pub likeness: f32,
}

impl Aligned<'_> {
    pub(in crate::judge) fn is_matched(&self) -> bool {
        matches!(self.tie, Some((Tie::Same | Tie::Synonym, _)))
    }

    /// Whether the word names something that the other side lacks.
    pub(in crate::judge) fn is_extra(&self) -> bool {
        self.tie.is_none() && !self.word.term.is_light()
    }

    fn credit(&self) -> f32 {
        if self.tie.is_some() { 1.0 } else { 0.8 * self.likeness }
    }
}

/// Two runs of words, each tied to the other.
#[derive(Clone, Debug)]
pub(in crate::judge) struct Alignment<'s> {
    pub sides: [Vec<Aligned<'s>>; 2],
    pub swaps: Vec<Swap>,
    /// Of each side. Nearly every rule asks for it.
    cover: [f32; 2],
}

/// All that is known about words.
pub(in crate::judge) struct Aligner<'a> {
    pub vocabulary: Vocabulary<'a>,
    pub embeddings: Option<Embeddings<'a>>,
}

impl Aligner<'_> {
    pub(in crate::judge) fn word<'s>(&self, term: &'s Term, role: Role) -> Word<'s> {
        Word { term, role, weight: self.vocabulary.weight(term) }
    }

    pub(in crate::judge) fn align<'s>(&self, a: &[Word<'s>], b: &[Word<'s>]) -> Alignment<'s> {
        let [mut left, mut right] = tie_same_words([a, b]);
        let is_open = |it: &(usize, &mut Aligned<'_>)| !matches!(it.1.tie, Some((Tie::Same, _)));
        for (i, x) in left.iter_mut().enumerate().filter(is_open) {
            for (j, y) in right.iter_mut().enumerate().filter(is_open) {
                match self.tie(x.word.term, y.word.term) {
                    Some(tie) => {
                        x.tie = x.tie.filter(|(old, _)| *old <= tie).or(Some((tie, j)));
                        y.tie = y.tie.filter(|(old, _)| *old <= tie).or(Some((tie, i)));
                    }
                    None if self.embeddings.is_none() => {}
                    None => {
                        let likeness = self.likeness(x.word.term, y.word.term);
                        (x.likeness, y.likeness) = (x.likeness.max(likeness), y.likeness.max(likeness));
                    }
                }
            }
        }
        for (side, others) in [(&mut left, b), (&mut right, a)] {
            let is_repeat = |it: &&mut Aligned<'_>| {
                it.word.role != Role::Action
                    && others.iter().any(|other| other.term.stem == it.word.term.stem)
            };
            side.iter_mut().filter(is_repeat).for_each(|it| it.likeness = it.likeness.max(REPEAT));
        }
        let mut alignment =
            Alignment { swaps: self.swaps(&left, &right), sides: [left, right], cover: [0.0; 2] };
        alignment.cover = [0, 1].map(|side| alignment.cover_of(side, |_| true).unwrap_or(0.0));
        alignment
    }

    fn tie(&self, a: &Term, b: &Term) -> Option<Tie> {
        match (self.vocabulary.distinction(a.stem, b.stem), a.senses.kinship(b.senses)) {
            _ if a.stem == b.stem => None,
            (Some(Distinction::Distinct), _) => None,
            (Some(Distinction::Exclusive), _) | (_, Some(Kinship::Alternatives)) => Some(Tie::Alternative),
            (_, Some(Kinship::Opposites)) => Some(Tie::Opposite),
            // In a name, every word is chosen: the Report command is not the Send command.
            (_, Some(Kinship::Synonyms)) => {
                (a.form == Form::Word || b.form == Form::Word).then_some(Tie::Synonym)
            }
            _ if a.negates(b) || b.negates(a) => Some(Tie::Opposite),
            // A doubled or undoubled letter is a slip of the pen.
            _ if a.word.len() > 4
                && a.form != Form::Number
                && a.word.as_bytes().first() == b.word.as_bytes().first()
                && a.word.chars().dedup().eq(b.word.chars().dedup())
                && !a.word.contains(char::is_numeric) =>
            {
                Some(Tie::Synonym)
            }
            _ => None,
        }
    }

    fn likeness(&self, a: &Term, b: &Term) -> f32 {
        let cosine = || {
            let words =
                &self.embeddings.as_ref().filter(|_| a.form == Form::Word || b.form == Form::Word)?.words;
            Some(words.cosine(self.vocabulary.number(a.stem)?, self.vocabulary.number(b.stem)?))
        };
        let likeness = cosine().map_or(0.0, |cosine| ((cosine - UNLIKE) / (ALIKE - UNLIKE)).clamp(0.0, 1.0));
        if likeness > 0.0 && self.are_distinct(a, b) { 0.0 } else { likeness }
    }

    fn are_distinct(&self, a: &Term, b: &Term) -> bool {
        self.vocabulary.distinction(a.stem, b.stem).is_some()
            || self.vocabulary.are_used_together(a.stem, b.stem)
    }
}

/// Ties each word to at most one with its stem: first those in the same role, then those in any.
fn tie_same_words<'s>(sides: [&[Word<'s>]; 2]) -> [Vec<Aligned<'s>>; 2] {
    let is_verb = |word: &Word<'_>| word.role == Role::Action && !word.term.is_light();
    // "Audit the books" may be "run an audit", but "define the limits" is not "change the defined limits".
    let both_have_verbs = sides.iter().all(|side| side.iter().any(is_verb));
    let [mut left, mut right] = sides
        .map(|side| side.iter().map(|&word| Aligned { word, tie: None, likeness: 0.0 }).collect::<Vec<_>>());
    for in_role in [true, false] {
        for (i, x) in left
            .iter_mut()
            .enumerate()
            .filter(|(_, x)| x.tie.is_none() && x.word.term.form != Form::Placeholder)
        {
            let fits = |y: &Aligned<'_>| {
                let unseats_verb = both_have_verbs
                    && is_verb(&x.word) != is_verb(&y.word)
                    && x.word.role.max(y.word.role) != Role::Condition;
                let may_move = !in_role && !unseats_verb;
                y.tie.is_none()
                    && y.word.term.stem == x.word.term.stem
                    && (y.word.role == x.word.role || may_move)
            };
            if let Some(j) = right.iter().position(fits) {
                (x.tie, right[j].tie) = (Some((Tie::Same, j)), Some((Tie::Same, i)));
            }
        }
    }
    [left, right]
}

/// Whether the word at `at` has more of its noun phrase behind it.
pub(in crate::judge) fn modifies(side: &[Aligned<'_>], at: usize) -> bool {
    side.get(at + 1).is_some_and(|next| {
        next.word.term.phrase == side[at].word.term.phrase && next.word.role == side[at].word.role
    })
}

impl<'s> Alignment<'s> {
    /// The share of one side's weight that the other side answers, among the words that `counts`.
    pub(in crate::judge) fn cover_of(&self, side: usize, counts: impl Fn(&Word<'_>) -> bool) -> Option<f32> {
        let words = self.sides[side].iter().filter(|it| counts(&it.word));
        let (answered, all) = words.fold((0.0, 0.0), |(answered, all), it| {
            (answered + it.credit() * it.word.weight, all + it.word.weight)
        });
        (all > 0.0).then(|| answered / all)
    }

    pub(in crate::judge) fn cover(&self, side: usize) -> f32 {
        self.cover[side]
    }

    /// The cover of the side that is answered worse, and of the one that is answered better.
    pub(in crate::judge) fn covers(&self) -> [f32; 2] {
        let (a, b) = (self.cover(0), self.cover(1));
        [a.min(b), a.max(b)]
    }

    /// The weight of the words that both sides have.
    pub(in crate::judge) fn shared_weight(&self) -> f32 {
        let of = |side: &Vec<Aligned<'_>>| {
            side.iter().filter(|it| it.is_matched()).map(|it| it.word.weight).sum::<f32>()
        };
        of(&self.sides[0]).min(of(&self.sides[1]))
    }

    /// The indices of each two words with this tie.
    pub(in crate::judge) fn tied(&self, wanted: Tie) -> impl Iterator<Item = [usize; 2]> {
        let partner = move |(at, it): (usize, &Aligned<'_>)| {
            it.tie.filter(|(tie, _)| *tie == wanted).map(|(_, other)| [at, other])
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
