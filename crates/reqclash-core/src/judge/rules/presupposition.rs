//! One says that a thing must not exist, and the other takes it for granted.

use super::{Clash, Comparison, sided};
use crate::frame::{Role, Span};
use crate::lexicon::Tags;
use crate::{Kind, Verdict};

/// This much of the forbidden thing must appear in the other requirement.
const MENTIONED: f32 = 0.6;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    (0..2).find_map(|side| forbidden_by(side, pair))
}

fn forbidden_by(side: usize, pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (forbidder, user) = (pair.clauses[side], pair.clauses[1 - side]);
    let creates = |tags| {
        forbidder
            .effect
            .iter()
            .any(|word| word.term.has(tags) && (word.role == Role::Action || word.term.word.ends_with("ion")))
    };
    // That one role may not create a thing does not mean that there is none.
    let is_one_role = forbidder.clause.actor.is_some_and(|actor| {
        forbidder.clause.is_ability
            || forbidder.clause.heads.subject.is_some_and(|subject| !actor.contains(subject))
    });
    let denies_too = user.clause.negated && !user.clause.denies_by_verb();
    if !forbidder.clause.negated
        || pair.situation.is_conditional[side]
        || !creates(Tags::EXISTENCE)
        || is_one_role
        || denies_too
    {
        return None;
    }
    let thing: Vec<_> = forbidder
        .effect
        .iter()
        .filter(|word| !word.term.has(Tags::EXISTENCE) && word.role > Role::Action)
        .copied()
        .collect();
    // Its words must stand together: "user threads and kernel objects" names no kernel thread.
    let words = user.all_words(pair.aligner);
    let mentions = words
        .chunk_by(|a, b| a.term.phrase == b.term.phrase)
        .map(|phrase| pair.aligner.align(&thing, phrase));
    let covers = mentions
        .filter_map(|mention| Some((mention.cover_of(0, |word| word.role == Role::Object)?, mention)));
    let (cover, mention) =
        covers.filter(|(cover, _)| *cover >= MENTIONED).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let support = cover.midpoint(pair.aligner.align(&thing, &words).cover(0));
    let used = mention.sides[1]
        .iter()
        .filter(|it| it.is_matched() && !it.word.term.negated)
        .map(|it| it.word.term.span)
        .reduce(Span::to)?;
    let denial = forbidder.clause.denial()?;
    let reason =
        format!("One says {}, yet the other relies on {}.", forbidder.quote(denial), user.quote(used));
    Some(Clash {
        support,
        ..Clash::new(Verdict::Conflict, Kind::Presupposition, pair, sided(side, denial, used), reason)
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
    fn a_ban_for_one_role_leaves_the_thing_in_existence() {
        assert_silent(
            check,
            "The panel shall not allow a loader to create recipes.",
            "The oven shall follow the recipe.",
        );
    }
}
