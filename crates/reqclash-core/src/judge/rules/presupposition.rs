//! One says that a thing must not exist, and the other assumes that it does.

use super::{Clash, Comparison, by_side};
use crate::frame::{Role, Span};
use crate::lexicon::Tags;
use crate::{Kind, Verdict};

/// This much of the forbidden thing must appear in the other requirement.
const MIN_COVERAGE: f32 = 0.6;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    (0..2).find_map(|side| forbidden_by(side, pair))
}

fn forbidden_by(side: usize, pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (forbidding, relying) = (pair.clauses[side], pair.clauses[1 - side]);
    let creates = |tags| {
        forbidding
            .effect
            .iter()
            .any(|word| word.term.has(tags) && (word.role == Role::Action || word.term.word.ends_with("ion")))
    };
    // That one role may not create a thing does not mean that there is none.
    let is_one_role = forbidding.parsed.actor.is_some_and(|actor| {
        forbidding.parsed.is_ability
            || forbidding.parsed.heads.subject.is_some_and(|subject| !actor.contains(subject))
    });
    let is_negated_too = relying.parsed.negated && !relying.parsed.is_negated_by_verb();
    if !forbidding.parsed.negated
        || pair.situation.is_conditional[side]
        || !creates(Tags::EXISTENCE)
        || is_one_role
        || is_negated_too
    {
        return None;
    }
    let thing: Vec<_> = forbidding
        .effect
        .iter()
        .filter(|word| !word.term.has(Tags::EXISTENCE) && word.role > Role::Action)
        .copied()
        .collect();
    // Its words must stand together: "user threads and kernel objects" names no kernel thread.
    let words = relying.all_words(pair.aligner);
    let mentions = words
        .chunk_by(|a, b| a.term.phrase == b.term.phrase)
        .map(|phrase| pair.aligner.align(&thing, phrase));
    let coverages = mentions
        .filter_map(|mention| Some((mention.coverage_of(0, |word| word.role == Role::Object)?, mention)));
    let (coverage, mention) =
        coverages.filter(|(coverage, _)| *coverage >= MIN_COVERAGE).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let support = coverage.midpoint(pair.aligner.align(&thing, &words).coverage(0));
    let used = mention.sides[1]
        .iter()
        .filter(|it| it.is_matched() && !it.word.term.negated)
        .map(|it| it.word.term.span)
        .reduce(Span::to)?;
    let negated_span = forbidding.parsed.negated_span()?;
    let conclusion = "one relies on what the other rules out";
    Some(Clash {
        support,
        ..Clash::new(
            Verdict::Conflict,
            Kind::Presupposition,
            pair,
            by_side(side, negated_span, used),
            conclusion,
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn what_must_not_exist_cannot_be_used() {
        assert_fires(
            check,
            Verdict::Conflict,
            "The gate shall contain no microphone.",
            "When the microphone hears an alarm, the gate shall open.",
        );
    }

    #[test]
    fn a_thing_that_one_role_may_not_create_may_still_exist() {
        assert_silent(
            check,
            "The panel shall not allow a loader to create recipes.",
            "The oven shall follow the recipe.",
        );
    }
}
