//! One says that a thing must not exist, and the other takes it for granted.

use super::{Clash, Comparison, sided};
use crate::frame::Role;
use crate::lexicon::Tags;
use crate::{Kind, Span, Verdict};

/// This much of the forbidden thing must appear in the other requirement.
const MENTIONED: f32 = 0.6;

pub(super) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    (0..2).find_map(|side| forbidden_by(side, pair))
}

fn forbidden_by(side: usize, pair: &Comparison<'_, '_>) -> Option<Clash> {
    let (forbidder, user) = (pair.provisions[side], pair.provisions[1 - side]);
    let creates = |tags| {
        forbidder
            .effect
            .iter()
            .any(|word| word.term.has(tags) && (word.role == Role::Action || word.term.word.ends_with("ion")))
    };
    let denies_too = user.clause.negated
        && user.effect.iter().any(|word| word.role == Role::Action && word.term.has(Tags::EXISTENCE));
    if !forbidder.clause.negated
        || pair.situation.is_conditional[side]
        || !creates(Tags::EXISTENCE)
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
    let mention = pair.aligner.align(&thing, &user.all_words(pair.aligner));
    let support = mention
        .cover_of(0, |word| word.role == Role::Object)
        .filter(|&cover| cover >= MENTIONED)?
        .midpoint(mention.cover(0));
    let used = mention.sides[1]
        .iter()
        .filter(|it| it.is_matched() && !it.word.term.negated)
        .map(|it| it.word.term.span)
        .reduce(Span::to)?;
    let denial =
        forbidder.clause.negations.iter().copied().chain(forbidder.clause.deed()).reduce(Span::to)?;
    let reason =
        format!("One says {}, yet the other relies on {}.", forbidder.quote(denial), user.quote(used));
    Some(Clash {
        support,
        ..Clash::new(Verdict::Conflict, Kind::Presupposition, pair, sided(side, denial, used), reason)
    })
}
