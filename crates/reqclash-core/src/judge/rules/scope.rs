//! One says all that the other says, and adds an item, a qualifier or a condition.

use super::{Clash, Comparison, by_side};
use crate::frame::{Only, Span};
use crate::judge::compare::align::LOOSELY_SIMILAR;
use crate::{Kind, Verdict};

/// At least this much of the shorter clause must be in the longer.
const MIN_COVERAGE: f32 = 0.75;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    if !pair.have_same_polarity()
        || pair.differing_limits().next().is_some()
        || !pair.effect.swaps.iter().all(|swap| swap.similarity > LOOSELY_SIMILAR)
    {
        return None;
    }
    let longer = usize::from(pair.effect.coverage(1) < pair.effect.coverage(0));
    [longer, 1 - longer].into_iter().find_map(|side| added_by(side, pair))
}

fn added_by(side: usize, pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (longer, shorter) = (pair.clauses[side], pair.clauses[1 - side]);
    if pair.effect.coverage(1 - side) < MIN_COVERAGE || !pair.situation.is_subset_of_other[1 - side] {
        return None;
    }
    let words = pair.effect.sides[side]
        .iter()
        .filter(|it| it.is_extra() && it.similarity < LOOSELY_SIMILAR)
        .map(|it| it.word.term.span);
    let limits = longer
        .parsed
        .quantities
        .iter()
        .filter(|it| shorter.parsed.quantities.iter().all(|other| it.overlap(other).is_none()));
    let conditions =
        longer.parsed.conditions.iter().filter(|it| it.narrows() && !pair.situation.is_subset_of_other[side]);
    let only = longer
        .parsed
        .only
        .filter(|_| shorter.parsed.only.is_none())
        .map(|(Only::Actor(span) | Only::Value(span))| span);
    let added = Span::merge(
        words.chain(only).chain(limits.map(|it| it.span)).chain(conditions.map(|it| it.span)).collect(),
        longer.text,
    );
    if added.is_empty() {
        return None;
    }
    let (spans, conclusion) =
        (by_side(side, added, Vec::new()), "otherwise they appear to state the same obligation");
    Some(Clash {
        verdict: Verdict::Mismatch,
        kind: Kind::Scope,
        spans,
        conclusion,
        support: pair.agreement(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn an_added_item_or_condition_changes_the_scope() {
        assert_fires(
            check,
            Verdict::Mismatch,
            "The label shall show the price and the weight.",
            "The label shall show the price, the weight and the origin.",
        );
        assert_fires(
            check,
            Verdict::Mismatch,
            "The pump shall sound the horn.",
            "If the tank is dry, the pump shall sound the horn.",
        );
    }

    #[test]
    fn a_different_item_is_no_addition() {
        assert_silent(check, "The label shall show the price.", "The label shall show the origin.");
    }
}
