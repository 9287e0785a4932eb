//! The reasons why two amounts must not be added, or why one does not count against a limit.

use itertools::Itertools;

use crate::frame::{Overlap, Token};
use crate::lexicon::{Cue, Tags};
use crate::prove::amount::Amount;
use crate::prove::mode;
use crate::prove::phrase::{Matcher, Phrase};
use crate::prove::sentence::Sentence;

/// Two amounts whose things are this similar are taken for one part, stated twice.
const SAME_THING: f32 = 0.8;

/// Whether a figure is not simply what its thing takes up: it is a load that it bears, a peak, one of several, or denied.
/// A word that the limit has too qualifies both alike.
pub(super) fn is_qualified(amount: &Amount<'_>, limit: Option<&Amount<'_>>) -> bool {
    let sentence = amount.sentence;
    let is_in_limit =
        |word: &Token| limit.is_some_and(|it| it.sentence.tokens.iter().any(|own| own.stem == word.stem));
    let qualifies = |it: &Token| it.says(Cue::Qualifying) && !is_in_limit(it) && amount.dimension != "time";
    let has_duty_cycle = sentence.tokens.windows(2).any(|it| it[0].is("duty") && it[1].is("cycle"));
    let near = amount.at.saturating_sub(1)..sentence.tokens.len().min(amount.at + 2);
    let is_denied = sentence.find(sentence.verb..amount.at, |it| it.has(Tags::NEGATION)).is_some()
        && amount.quantity.interval.is_point();
    let is_one_of_several = sentence.find(near, |it| it.has(Tags::OR)).is_some()
        || sentence.quantities(sentence.main()).any(|(at, it)| {
            at != amount.at && it.dimension == amount.quantity.dimension && it.dimension != "time"
        });
    sentence.find(sentence.verb..sentence.main().end, qualifies).is_some()
        || has_duty_cycle
        || is_denied
        || is_one_of_several
}

/// Whether an amount applies where the limit does, and is neither the whole itself nor left out of it.
pub(super) fn counts_against(amount: &Amount<'_>, limit: &Amount<'_>, matcher: &Matcher<'_, '_>) -> bool {
    let is_the_whole = amount.count.is_none()
        && amount.dimension != "time"
        && limit.is_of(&amount.thing)
        && left_out(amount.sentence).terms.is_empty();
    amount.sentence.statement != limit.sentence.statement
        && amount.unit.currency().zip(limit.unit.currency()).is_none_or(|(a, b)| a == b)
        && !is_the_whole
        && !is_named_in(amount, &left_out(limit.sentence))
        && !is_qualified(amount, Some(limit))
        && apply_together(amount.sentence, limit.sentence, matcher)
}

/// Whether two amounts are of different things that are both present. `relations` are sentences for which [`relates`].
pub(super) fn are_separate(
    a: &Amount<'_>,
    b: &Amount<'_>,
    relations: &[&Sentence<'_>],
    matcher: &Matcher<'_, '_>,
) -> bool {
    let is_same_thing = a.dimension != "time" && matcher.similarity(&a.thing, &b.thing) >= SAME_THING;
    let keeps_apart = |sentence: &&Sentence<'_>| {
        let words = sentence.terms(sentence.whole()).collect();
        let names = |it: &Amount<'_>| matcher.coverage(&it.thing, &words) > 0.5 && is_named_in(it, &words);
        // Things that run side by side add up in power, and not in time.
        names(a) && names(b) && (a.dimension == "time" || sentence.find(sentence.whole(), excludes).is_some())
    };
    a.sentence.statement != b.sentence.statement
        && !is_same_thing
        && !is_named_in(a, &included(b.sentence))
        && !is_named_in(b, &included(a.sentence))
        && apply_together(a.sentence, b.sentence, matcher)
        && !relations.iter().any(keeps_apart)
}

/// Whether a sentence may say that two things are alternatives, or run side by side.
pub(super) fn relates(sentence: &Sentence<'_>) -> bool {
    sentence.tokens.iter().any(|it| excludes(it) || it.says(Cue::Parallel))
}

fn excludes(token: &Token) -> bool {
    token.is("either") || token.is("never")
}

/// Whether nothing shows that their situations differ: other modes, hours, voltages or thresholds, or opposite words.
fn apply_together(a: &Sentence<'_>, b: &Sentence<'_>, matcher: &Matcher<'_, '_>) -> bool {
    let [x, y] = [a, b].map(|it| {
        let conditions =
            it.frame.clauses.iter().flat_map(|clause| &clause.conditions).flat_map(|it| &it.quantities);
        conditions
            .filter(|it| it.dimension != "time")
            .chain(it.frame.quantities.iter().filter(|it| it.dimension == "voltage"))
    });
    let have_other_figures = x.cartesian_product(y).any(|(x, y)| x.overlap(y) == Some(Overlap::Disjoint));
    let have_other_hours = a.frame.hours.zip(b.frame.hours).is_some_and(|(x, y)| !x.overlap(y));
    !have_other_figures && !have_other_hours && mode::are_compatible(a, b, matcher)
}

/// Whether the last word of what an amount measures is among some words.
fn is_named_in(amount: &Amount<'_>, words: &Phrase<'_>) -> bool {
    amount.thing.terms.last().is_some_and(|head| words.has(head.stem))
}

/// The "camera" of "the payload, including the camera, shall".
fn included<'s>(sentence: &Sentence<'s>) -> Phrase<'s> {
    words_after(sentence, |it| it.is("including") || it.is("inclusive"))
}

/// The "battery" of "the mass, excluding the battery, shall".
fn left_out<'s>(sentence: &Sentence<'s>) -> Phrase<'s> {
    words_after(sentence, |it| it.has(Tags::EXCEPT) || it.is("without") || it.is("exclusive"))
}

/// The words from a marker to the end of its phrase.
fn words_after<'s>(sentence: &Sentence<'s>, is_marker: impl Fn(&Token) -> bool) -> Phrase<'s> {
    let Some(marker) = sentence.find(sentence.whole(), is_marker) else { return Phrase::default() };
    let rest = sentence.up_to_comma(marker + 1..sentence.tokens.len());
    let end = sentence.find(rest.clone(), |it| it.has(Tags::MODAL | Tags::SUBORDINATOR));
    sentence.terms(rest.start..end.unwrap_or(rest.end)).collect()
}
