//! Two clauses side by side: all that the rules look at.

use itertools::Itertools;

use super::align::{Aligner, Alignment, Tie, modifies};
use super::clause::ResolvedClause;
use super::situation::Situation;
use crate::frame::{Overlap, Quantity, Role};
use crate::lexicon::Tags;

pub(in crate::judge) struct Comparison<'c, 's> {
    pub aligner: &'c Aligner<'s>,
    pub clauses: [&'c ResolvedClause<'s>; 2],
    /// What the two demand.
    pub effect: Alignment<'s>,
    pub situation: Situation,
}

impl<'c, 's> Comparison<'c, 's> {
    pub(in crate::judge) fn new(clauses: [&'c ResolvedClause<'s>; 2], aligner: &'c Aligner<'s>) -> Self {
        let effect = aligner.align(&clauses[0].effect, &clauses[1].effect);
        Self { aligner, clauses, effect, situation: Situation::of(clauses, aligner) }
    }

    /// The two requirements lined up in full, and not only these clauses.
    pub(in crate::judge) fn whole_texts(&self) -> Alignment<'s> {
        let [a, b] = self.clauses.map(|it| it.all_words(self.aligner));
        self.aligner.align(&a, &b)
    }

    /// How well the two agree on what they govern, from 0 to 1.
    pub(in crate::judge) fn agreement(&self) -> f32 {
        let [worse, better] = self.effect.covers();
        0.4 * worse + 0.6 * better
    }

    /// The side that says "not", if just one does.
    pub(in crate::judge) fn denier(&self) -> Option<usize> {
        self.clauses.iter().positions(|it| it.clause.negated).exactly_one().ok()
    }

    pub(in crate::judge) fn both_affirm(&self) -> bool {
        self.clauses.iter().all(|it| !it.clause.negated)
    }

    /// Whether the limits of both are limits on something that happens, be it a stop.
    pub(in crate::judge) fn limits_bind(&self) -> bool {
        self.clauses.iter().all(|it| !it.clause.negated || it.clause.denies_by_verb())
    }

    /// Whether both only make something possible. Any number of things can be.
    pub(in crate::judge) fn both_enable(&self) -> bool {
        self.clauses.iter().all(|it| it.clause.is_ability && !it.clause.negated)
    }

    /// Whether the words at these indices pick out a thing ("the front door") and say nothing about it.
    pub(in crate::judge) fn picks_out(&self, at: [usize; 2]) -> bool {
        let is_actor = self.effect.words(at).iter().all(|word| word.role == Role::Actor);
        // In "to the open position", the modifier is the value.
        let qualifies = |side: usize| {
            let words = &self.effect.sides[side];
            modifies(words, at[side])
                && !(words[at[side]].word.role == Role::Attribute
                    && (words[at[side] + 1].word.term.has(Tags::SLOT)
                        || self.clauses[side].clause.assigns && words[at[side] + 1].word.term.is_light()))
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
        let opposites = self.effect.tied(Tie::Opposite).filter(move |at| !differ(at) && !self.picks_out(*at));
        let negated = self.effect.tied(Tie::Same).chain(self.effect.tied(Tie::Synonym)).filter(differ);
        opposites.chain(negated.filter(|at| !self.is_prefixed_modifier(*at)).take(1))
    }

    /// The "volatile" of "non-volatile memory".
    fn is_prefixed_modifier(&self, at: [usize; 2]) -> bool {
        let words = self.effect.words(at);
        self.picks_out(at)
            && (0..2)
                .any(|side| self.clauses[side].text[..words[side].term.span.bytes().start].ends_with('-'))
    }

    /// How much of one action is in the other. A light or missing verb fits any.
    pub(in crate::judge) fn action_cover(&self) -> f32 {
        let covers = [0, 1].map(|side| {
            self.effect.cover_of(side, |word| word.role == Role::Action && !word.term.is_light())
        });
        covers.into_iter().map(|cover| cover.unwrap_or(0.6)).fold(0.0, f32::max)
    }

    /// Whether a "not" and an opposite cancel out, or neither is there.
    pub(in crate::judge) fn point_the_same_way(&self) -> bool {
        self.denier().is_some() == self.reversals().next().is_some()
    }

    /// The limits on the same kind of thing that are not equal, the farthest apart first.
    pub(in crate::judge) fn differing_limits(&self) -> impl Iterator<Item = (Overlap, [&'s Quantity; 2])> {
        let [a, b] = self.clauses.map(|it| it.clause.quantities.as_slice());
        let unanswered = |own: &'s [Quantity], others: &'s [Quantity]| {
            own.iter().filter(move |it| others.iter().all(|other| it.overlap(other) != Some(Overlap::Equal)))
        };
        let comparable = |(a, b): (&'s Quantity, &'s Quantity)| {
            let count_the_same = a.counts.zip(b.counts).is_none_or(|(x, y)| x == y || self.agreement() > 0.5);
            Some((a.overlap(b).filter(|_| count_the_same)?, [a, b]))
        };
        let pairs = unanswered(a, b).cartesian_product(unanswered(b, a)).filter_map(comparable);
        pairs.sorted_by_key(|(overlap, _)| (*overlap != Overlap::Disjoint, *overlap != Overlap::Nested))
    }
}
