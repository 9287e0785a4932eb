//! One reserves an action for an actor, a value or a situation, and the other goes beyond that.

use super::{Clash, Comparison, sided};
use crate::frame::{Only, Overlap, Role, Span, Trigger};
use crate::{Kind, Verdict};

/// A word for the reserved party counts as answered by one this like it.
const NAMED: f32 = 0.5;
const MOST_EXTRAS: usize = 4;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    (0..2)
        .filter_map(|side| reserved_by(side, pair))
        .max_by(|a, b| a.support.total_cmp(&b.support))
        .filter(|_| pair.both_affirm())
}

fn reserved_by(side: usize, pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (keeper, other) = (pair.clauses[side], pair.clauses[1 - side]);
    let is_named = |span: Span| {
        pair.effect.sides[side]
            .iter()
            .all(|it| !span.contains(it.word.term.span) || !it.is_extra() || it.likeness >= NAMED)
    };
    let extra = || {
        let words =
            pair.effect.extras(1 - side).filter(|word| matches!(word.role, Role::Object | Role::Attribute));
        // "Only one at a time" is a limit, and many new words are another subject.
        let is_choice =
            keeper.frame.quantities.is_empty() && pair.effect.extras(1 - side).count() <= MOST_EXTRAS;
        words.map(|word| word.term.span).reduce(Span::to).filter(|_| is_choice)
    };
    let beyond_limit = || {
        pair.differing_limits()
            .find(|(overlap, _)| *overlap != Overlap::Partial)
            .map(|(_, limits)| limits[1 - side].span)
    };
    let (reserved, beyond) = match keeper.clause.only {
        Some(Only::Actor(actor)) if !is_named(actor) => (actor, other.clause.actor?),
        Some(Only::Value(value)) => (value, beyond_limit().or_else(extra)?),
        _ if pair.both_enable() && !pair.situation.is_conditional[1 - side] && pair.agreement() < 0.95 => {
            return None;
        }
        _ => {
            let outside =
                pair.situation.outside_only.filter(|(keeper, _)| *keeper == side).map(|(_, span)| span);
            let unmet = keeper
                .clause
                .conditions
                .iter()
                .find(|it| it.only && it.trigger != Trigger::After && !pair.situation.is_implied[side])
                .map(|it| it.span);
            (
                outside.or(unmet)?,
                other.clause.conditions.first().map(|it| it.span).or(other.clause.action_span())?,
            )
        }
    };
    let reason = format!(
        "One restricts it to {}, the other goes beyond that with {}.",
        keeper.quote(reserved),
        other.quote(beyond)
    );
    let rest = |side: usize, span: Span| {
        pair.effect.cover_of(side, |word| word.role != Role::Actor && !span.contains(word.term.span))
    };
    let support =
        rest(side, reserved).unwrap_or(0.0).midpoint(rest(1 - side, beyond).unwrap_or(pair.agreement()));
    // Whoever may not change a thing may not raise or reset it either.
    let least = if matches!(keeper.clause.only, Some(Only::Actor(_))) { 0.7 } else { 0.4 };
    let support = support * (least + (1.0 - least) * pair.action_cover());
    Some(Clash {
        support,
        ..Clash::new(Verdict::Conflict, Kind::Permission, pair, sided(side, reserved, beyond), reason)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn only_shuts_out_other_actors_values_and_situations() {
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
    fn the_reserved_party_may_act_and_others_may_be_barred() {
        assert_silent(
            check,
            "Only the owner may delete a project.",
            "The owner shall be able to delete a project.",
        );
        assert_silent(check, "Only the owner may delete a project.", "Guests shall not delete a project.");
    }
}
