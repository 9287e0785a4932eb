//! Which amounts are limits on a sum, and what they say of its parts.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{compatible, rate_of};
use crate::frame::{Token, TokenKind};
use crate::lexicon::{Cue, Tags};
use crate::prove::amount::{Amount, Bound, names_no_thing};
use crate::prove::phrase::Phrase;
use crate::prove::sentence::Sentence;
use crate::spec::Requirements;

/// So many sentences that say what a thing consists of are read.
const MAX_COMPOSITIONS: usize = 500;

/// What a limit is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    /// The parts that a glossary or another requirement lists.
    Declared,
    /// The things that it lists, which it says add up.
    Total,
    /// The things that it lists, which seem to add up.
    List,
    /// A thing with all of its parts, listed or not.
    Whole,
    /// Whatever draws on a battery or a tank.
    Store,
    /// The stages before a deadline.
    Deadline,
}

/// An amount, and the things that belong to it.
pub(super) struct Entry<'s> {
    pub amount: Amount<'s>,
    pub listed: Vec<Phrase<'s>>,
    /// Present if it is a limit on a sum.
    pub scope: Option<Scope>,
}

/// A whole, and its parts.
type Composition<'s> = (Phrase<'s>, Vec<Phrase<'s>>);

pub(super) fn entries<'s>(
    amounts: Vec<Amount<'s>>,
    sentences: &'s [Sentence<'s>],
    requirements: &'s Requirements,
) -> Vec<Entry<'s>> {
    let in_glossary = requirements.parts().iter().map(|(whole, parts)| {
        (whole.terms.iter().collect(), parts.iter().map(|part| part.terms.iter().collect()).collect())
    });
    let stated = sentences.iter().filter_map(composition).take(MAX_COMPOSITIONS);
    let compositions: Vec<Composition<'s>> = in_glossary.chain(stated).collect();
    let largest: FxHashMap<_, _> = amounts
        .iter()
        .map(|it| (it.dimension, it.value))
        .into_grouping_map()
        .max_by(|_, a, b| a.total_cmp(b))
        .into_iter()
        .collect();
    let entry = |amount: Amount<'s>| {
        let declared = compositions.iter().find(|(whole, _)| !amount.can_be_part() && amount.is_of(whole));
        let listed = declared.map_or_else(
            || list(amount.sentence, outside_conditions(amount.sentence)),
            |(_, parts)| parts.clone(),
        );
        let is_largest = largest[amount.dimension] == amount.value;
        let scope = if declared.is_some() {
            Some(Scope::Declared)
        } else {
            scope(&amount, !listed.is_empty(), is_largest)
        };
        Entry { amount, listed, scope }
    };
    amounts.into_iter().map(entry).collect()
}

/// Reads "the satellite shall consist of a platform and a payload".
fn composition<'s>(sentence: &Sentence<'s>) -> Option<Composition<'s>> {
    let verb = sentence.find(sentence.verb..sentence.main().end, |it| it.says(Cue::Consisting))?;
    let parts = list(sentence, verb + 1..sentence.main().end);
    (!parts.is_empty()).then(|| (sentence.terms(sentence.subject()).collect(), parts))
}

fn scope(amount: &Amount<'_>, has_list: bool, is_largest: bool) -> Option<Scope> {
    let sentence = amount.sentence;
    let has_cue = |cue| sentence.has_cue(sentence.whole(), cue);
    let has_word =
        |range, words: &[&str]| sentence.find(range, |it| words.iter().any(|word| it.is(word))).is_some();
    let is_store = rate_of(amount.dimension).is_some() && has_cue(Cue::Capacity);
    if is_store && amount.bound != Bound::AtLeast && amount.count.is_none() {
        return Some(Scope::Store);
    }
    let is_on_each = has_word(sentence.verb..amount.at, &["each", "individually"]) || amount.count.is_some();
    if amount.can_be_part() || is_on_each {
        return None;
    }
    let is_total = has_cue(Cue::Total);
    let is_whole = sentence.has_cue(sentence.subject(), Cue::Whole)
        || has_word(sentence.whole(), &["everything", "including", "included"])
        || (!has_list && (is_total || has_word(sentence.subject(), &["all"])));
    // No part is larger than its whole, so the largest mass or power is likely to be that of the whole product.
    let is_product = is_largest
        && ["mass", "power"].contains(&amount.dimension)
        && has_cue(Cue::Having)
        && !compatible::is_qualified(amount, None);
    match amount.dimension {
        "time" if !(is_total && has_list) => Some(Scope::Deadline),
        _ if is_whole && amount.dimension != "time" => Some(Scope::Whole),
        _ if is_total => Some(Scope::Total),
        _ if has_list => Some(Scope::List),
        _ => is_product.then_some(Scope::Whole),
    }
}

fn outside_conditions(sentence: &Sentence<'_>) -> Range<usize> {
    let opens_with_condition = sentence.tokens[0].has(Tags::SUBORDINATOR);
    (if opens_with_condition { sentence.main().start } else { 0 })..sentence.main().end
}

/// The items of the longest list in a range, as in "the pump, the fan and their cables".
fn list<'s>(sentence: &Sentence<'s>, range: Range<usize>) -> Vec<Phrase<'s>> {
    let runs = sentence.runs(range);
    let gap_after = |at: usize| {
        let gap = &sentence.tokens[runs[at].end..runs[at + 1].start];
        gap.iter().filter(|it| !it.has(Tags::DETERMINER) && !it.is("itself")).collect_vec()
    };
    let is_comma = |it: &Token| it.kind == TokenKind::Comma;
    let ending_after = |at: usize| {
        let is_and = gap_after(at)
            .into_iter()
            .filter(|it| !is_comma(it))
            .exactly_one()
            .is_ok_and(|it| it.has(Tags::AND));
        let is_item = |&at: &usize| {
            matches!(gap_after(at)[..], [only] if is_comma(only)) && runs[at].end + 1 != sentence.front().end
        };
        is_and.then(|| &runs[(0..at).rev().take_while(is_item).last().unwrap_or(at)..at + 2])
    };
    let longest = (0..runs.len().saturating_sub(1)).rev().filter_map(ending_after).max_by_key(|it| it.len());
    let name = |run: &Range<usize>| sentence.terms(run.clone()).filter(|it| !names_no_thing(it)).collect();
    longest.into_iter().flatten().map(name).collect()
}
