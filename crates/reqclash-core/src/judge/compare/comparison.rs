//! The comparison of two clauses, which is the only input of the rules.

use itertools::Itertools;

use super::align::{Aligner, Alignment, Link, modifies};
use super::clause::ResolvedClause;
use super::situation::Situation;
use crate::frame::{Overlap, Quantity, Role};
use crate::lexicon::Tags;

/// The weight, in the agreement, of the side that is covered worse.
const WORSE_SIDE_WEIGHT: f32 = 0.4;
/// The weight of the side that is covered better. It is higher, so that added detail lowers the agreement less.
const BETTER_SIDE_WEIGHT: f32 = 0.6;
/// The coverage of a light or missing verb, which could stand for any action but confirms none.
const LIGHT_VERB_COVERAGE: f32 = 0.6;
/// Counts of different nouns are compared only above this agreement, where the nouns may name one thing.
const MIN_AGREEMENT_FOR_COUNTS: f32 = 0.5;
/// With less in common, a "not" on one side may be cancelled by a word that the thesaurus does not know.
const MIN_COVERAGE_FOR_POLARITY: f32 = 0.8;

pub(in crate::judge) struct Comparison<'c, 's> {
    pub aligner: &'c Aligner<'s>,
    pub clauses: [&'c ResolvedClause<'s>; 2],
    /// The alignment of what the two demand, without their conditions.
    pub effect: Alignment<'s>,
    pub situation: Situation,
}

impl<'c, 's> Comparison<'c, 's> {
    pub(in crate::judge) fn new(clauses: [&'c ResolvedClause<'s>; 2], aligner: &'c Aligner<'s>) -> Self {
        let effect = aligner.align(&clauses[0].effect, &clauses[1].effect);
        Self { aligner, clauses, effect, situation: Situation::of(clauses, aligner) }
    }

    /// The alignment of the two whole requirements, and not only of these clauses.
    pub(in crate::judge) fn whole_texts(&self) -> Alignment<'s> {
        let [a, b] = self.clauses.map(|it| it.all_words(self.aligner));
        self.aligner.align(&a, &b)
    }

    /// How far the two clauses are about the same thing, from 0 to 1.
    pub(in crate::judge) fn agreement(&self) -> f32 {
        let [worse, better] = self.effect.coverages();
        WORSE_SIDE_WEIGHT * worse + BETTER_SIDE_WEIGHT * better
    }

    /// The side that is negated, if exactly one is.
    pub(in crate::judge) fn negated_side(&self) -> Option<usize> {
        self.clauses.iter().positions(|it| it.parsed.negated).exactly_one().ok()
    }

    pub(in crate::judge) fn neither_is_negated(&self) -> bool {
        self.clauses.iter().all(|it| !it.parsed.negated)
    }

    /// Whether the limits of both apply to an action that happens. A negating verb such as "stop" is such an action.
    pub(in crate::judge) fn limits_apply(&self) -> bool {
        self.clauses.iter().all(|it| !it.parsed.negated || it.parsed.is_negated_by_verb())
    }

    /// Whether both only state an ability. Two abilities do not exclude each other.
    pub(in crate::judge) fn both_are_abilities(&self) -> bool {
        self.clauses.iter().all(|it| it.parsed.is_ability && !it.parsed.negated)
    }

    /// Whether the words at these indices say which thing is meant ("the front door"), as opposed to what is demanded
    /// of it.
    pub(in crate::judge) fn identifies_thing(&self, at: [usize; 2]) -> bool {
        let is_actor = self.effect.words(at).iter().all(|word| word.role == Role::Actor);
        // In "to the open position", the modifier is the value.
        let qualifies = |side: usize| {
            let words = &self.effect.sides[side];
            modifies(words, at[side])
                && !(words[at[side]].word.role == Role::Attribute
                    && (words[at[side] + 1].word.term.has(Tags::SLOT)
                        || (self.clauses[side].parsed.assigns && words[at[side] + 1].word.term.is_light())))
        };
        // "Keep the vent open" sets a state, and "count the frames sent" does not.
        let sets_state = |side: usize| {
            self.effect.sides[side]
                .iter()
                .all(|it| it.word.role != Role::Action || it.word.term.has(Tags::LIGHT | Tags::ASSIGNING))
        };
        let is_object =
            |side: usize| self.effect.sides[side][at[side]].word.role == Role::Object && !sets_state(side);
        is_actor || (0..2).all(qualifies) || (0..2).all(is_object)
    }

    /// The words that turn one demand into its reverse: opposites, or a word with and without "without".
    pub(in crate::judge) fn reversals(&self) -> impl Iterator<Item = [usize; 2]> {
        let differ =
            |at: &[usize; 2]| matches!(self.effect.words(*at), [a, b] if a.term.negated != b.term.negated);
        let opposites =
            self.effect.linked(Link::Opposite).filter(move |at| !differ(at) && !self.identifies_thing(*at));
        let negated = self.effect.linked(Link::Same).chain(self.effect.linked(Link::Synonym)).filter(differ);
        opposites.chain(negated.filter(|at| !self.is_prefixed_modifier(*at)).take(1))
    }

    /// Whether the words are a modifier with a hyphenated prefix, such as the "volatile" of "non-volatile memory".
    fn is_prefixed_modifier(&self, at: [usize; 2]) -> bool {
        let words = self.effect.words(at);
        self.identifies_thing(at)
            && (0..2)
                .any(|side| self.clauses[side].text[..words[side].term.span.bytes().start].ends_with('-'))
    }

    /// How much of one action is in the other, for the side where that is higher.
    pub(in crate::judge) fn action_coverage(&self) -> f32 {
        let coverages = [0, 1].map(|side| {
            self.effect.coverage_of(side, |word| word.role == Role::Action && !word.term.is_light())
        });
        coverages.into_iter().map(|coverage| coverage.unwrap_or(LIGHT_VERB_COVERAGE)).fold(0.0, f32::max)
    }

    /// Whether the two have the same polarity: a "not" and an opposite cancel out, or there is neither.
    pub(in crate::judge) fn have_same_polarity(&self) -> bool {
        self.negated_side().is_some() == self.reversals().next().is_some()
    }

    /// Whether the two have unequal limits in one dimension, or one says the reverse of the other in much the same words.
    pub(in crate::judge) fn demands_differ(&self) -> bool {
        self.differing_limits().next().is_some()
            || (!self.have_same_polarity() && self.effect.coverages()[0] >= MIN_COVERAGE_FOR_POLARITY)
    }

    /// The pairs of unequal limits in one dimension: first the disjoint ones, then the nested ones.
    pub(in crate::judge) fn differing_limits(&self) -> impl Iterator<Item = (Overlap, [&'s Quantity; 2])> {
        let [a, b] = self.clauses.map(|it| it.parsed.quantities.as_slice());
        let without_equal = |own: &'s [Quantity], others: &'s [Quantity]| {
            own.iter().filter(move |it| others.iter().all(|other| it.overlap(other) != Some(Overlap::Equal)))
        };
        let comparable = |(a, b): (&'s Quantity, &'s Quantity)| {
            let count_the_same = a
                .counts
                .zip(b.counts)
                .is_none_or(|(x, y)| x == y || self.agreement() > MIN_AGREEMENT_FOR_COUNTS);
            Some((a.overlap(b).filter(|_| count_the_same)?, [a, b]))
        };
        let pairs = without_equal(a, b).cartesian_product(without_equal(b, a)).filter_map(comparable);
        pairs.sorted_by_key(|(overlap, _)| (*overlap != Overlap::Disjoint, *overlap != Overlap::Nested))
    }
}
