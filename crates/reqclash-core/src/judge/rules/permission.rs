//! One restricts an action to an actor, a value or a situation, and the other goes beyond that.

use super::{Clash, Comparison, by_side};
use crate::frame::{Only, Overlap, Role, Span, Trigger};
use crate::{Kind, Verdict};

/// A word of the permitted actor counts as present in the other clause if a word there is this similar.
const SAME_ACTOR: f32 = 0.5;
/// With more new words than this, the other clause is about another topic, and does not just add a value.
const MAX_EXTRA_WORDS: usize = 4;
/// Below this agreement, an ability with no condition is taken for another ability than the restricted one.
const SAME_ABILITY: f32 = 0.95;
/// The share of the support that remains for a different action, if the actor is restricted. It is high because such a
/// restriction covers related actions: "only admins may change it" also rules out that others reset it.
const OTHER_ACTION_FOR_ACTOR: f32 = 0.7;
/// The share that remains for a different action, if a value or a situation is restricted.
const OTHER_ACTION: f32 = 0.4;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    (0..2)
        .filter_map(|side| restricted_by(side, pair))
        .max_by(|a, b| a.support.total_cmp(&b.support))
        .filter(|_| pair.neither_is_negated())
}

fn restricted_by(side: usize, pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (restricting, other) = (pair.clauses[side], pair.clauses[1 - side]);
    let is_named = |span: Span| {
        pair.effect.sides[side]
            .iter()
            .all(|it| !span.contains(it.word.term.span) || !it.is_extra() || it.similarity >= SAME_ACTOR)
    };
    let extra = || {
        let words =
            pair.effect.extras(1 - side).filter(|word| matches!(word.role, Role::Object | Role::Attribute));
        // "Only one at a time" is a limit, and not a choice among values.
        let is_choice = restricting.frame.quantities.is_empty()
            && pair.effect.extras(1 - side).count() <= MAX_EXTRA_WORDS;
        words.map(|word| word.term.span).reduce(Span::to).filter(|_| is_choice)
    };
    let beyond_limit = || {
        pair.differing_limits()
            .find(|(overlap, _)| *overlap != Overlap::Partial)
            .map(|(_, limits)| limits[1 - side].span)
    };
    let (permitted, beyond) = match restricting.parsed.only {
        Some(Only::Actor(actor)) if !is_named(actor) => (actor, other.parsed.actor?),
        Some(Only::Value(value)) => (value, beyond_limit().or_else(extra)?),
        _ if pair.both_are_abilities()
            && !pair.situation.is_conditional[1 - side]
            && pair.agreement() < SAME_ABILITY =>
        {
            return None;
        }
        _ => {
            let outside = pair
                .situation
                .violated_only_when
                .filter(|(with_only, _)| *with_only == side)
                .map(|(_, span)| span);
            let unmet = restricting
                .parsed
                .conditions
                .iter()
                .find(|it| {
                    it.only && it.trigger != Trigger::After && !pair.situation.is_subset_of_other[side]
                })
                .map(|it| it.span);
            (
                outside.or(unmet)?,
                other.parsed.conditions.first().map(|it| it.span).or(other.parsed.action_span())?,
            )
        }
    };
    let conclusion = "one goes beyond what the other permits";
    let rest = |side: usize, span: Span| {
        pair.effect.coverage_of(side, |word| word.role != Role::Actor && !span.contains(word.term.span))
    };
    let support =
        rest(side, permitted).unwrap_or(0.0).midpoint(rest(1 - side, beyond).unwrap_or(pair.agreement()));
    let least = if matches!(restricting.parsed.only, Some(Only::Actor(_))) {
        OTHER_ACTION_FOR_ACTOR
    } else {
        OTHER_ACTION
    };
    let support = support * (least + (1.0 - least) * pair.action_coverage());
    Some(Clash {
        support,
        ..Clash::new(Verdict::Conflict, Kind::Permission, pair, by_side(side, permitted, beyond), conclusion)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn only_excludes_other_actors_values_and_situations() {
        assert_fires(
            check,
            Verdict::Conflict,
            "Only the owner may delete a project.",
            "Guests shall be able to delete a project.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The kiosk shall accept only coins.",
            "The kiosk shall accept coins and cards.",
        );
        assert_fires(
            check,
            Verdict::Conflict,
            "The door shall unlock only while the oven is cold.",
            "While the oven is hot, the door shall unlock.",
        );
    }

    #[test]
    fn permitting_the_named_actor_or_forbidding_others_does_not_clash() {
        assert_silent(
            check,
            "Only the owner may delete a project.",
            "The owner shall be able to delete a project.",
        );
        assert_silent(check, "Only the owner may delete a project.", "Guests shall not delete a project.");
    }
}
