//! The same demand, with equal limits, in the same situation.

use super::{Clash, Comparison};
use crate::frame::{Form, Modality, Overlap, Quantity};
use crate::judge::compare::align::Tie;
use crate::{Kind, Verdict};

/// This much of each must be in the other.
const ANSWERED: f32 = 0.7;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let [a, b] = pair.clauses.map(|it| it.clause);
    let answered = |own: &[Quantity], others: &[Quantity]| {
        own.iter().all(|it| others.iter().any(|other| it.overlap(other) == Some(Overlap::Equal)))
    };
    let has_unknown = pair.effect.sides.iter().flatten().any(|it| it.word.term.form == Form::Placeholder);
    let contrasts = pair.effect.tied(Tie::Alternative).next().is_some()
        || pair.effect.tied(Tie::Opposite).any(|at| pair.picks_out(at));
    let is_same = pair.effect.covers()[0] >= ANSWERED
        && pair.effect.swaps.iter().all(|swap| swap.likeness > 0.3)
        && a.only.is_some() == b.only.is_some()
        && (a.modality == Modality::Recommended) == (b.modality == Modality::Recommended)
        && pair.situation.is_same()
        && pair.point_the_same_way()
        && answered(&a.quantities, &b.quantities)
        && answered(&b.quantities, &a.quantities)
        && !(has_unknown || contrasts);
    let spans = [a.action_span()?, b.action_span()?];
    is_same.then(|| {
        Clash::new(
            Verdict::Duplicate,
            Kind::Paraphrase,
            pair,
            spans,
            "They say the same in other words.".to_owned(),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn voice_synonyms_and_units_do_not_change_the_meaning() {
        assert_fires(
            check,
            Verdict::Duplicate,
            "The kiosk shall display the fare within 2 s.",
            "The fare shall be shown by the kiosk in at most 2000 ms.",
        );
    }

    #[test]
    fn another_limit_or_an_unknown_does() {
        assert_silent(
            check,
            "The kiosk shall show the fare within 2 s.",
            "The kiosk shall show the fare within 3 s.",
        );
        assert_silent(check, "The queue shall hold <SIZE> jobs.", "The queue must hold <SIZE> jobs.");
    }
}
