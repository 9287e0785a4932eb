//! Which amounts count against a limit.
//!
//! A limit may list its parts, or a glossary may. Otherwise the parts of "the whole", and the stages before a
//! deadline, are inferred from what is near in topic and in size.

use std::ops::Range;

use itertools::Itertools;

use super::amount::{Amount, Bound, names_no_thing};
use super::mode::mentions;
use super::phrase::{Matcher, Phrase, Shortlist};
use super::sentence::Sentence;
use super::{MAX_MEMBERS, MIN_MEMBERS};
use crate::Error;
use crate::frame::{Frame, Term, Token, TokenKind};
use crate::lexicon::{Cue, Tags};
use crate::spec::Requirements;

/// The least score for an amount to be that of a part which the limit lists.
const MIN_LISTED: f32 = 0.3;
/// The score of a name that is in an amount's sentence, but is not what the amount measures.
const MENTIONED: f32 = 0.7;
/// The least score for an amount to be inferred as a part of a whole.
const MIN_INFERRED: f32 = 0.28;
/// The least relatedness of a stage to the deadline or to another stage.
const MIN_STAGE: f32 = 0.55;
/// A rare word in both adds this much to that.
const SHARED_WORD: f32 = 0.25;
/// A word is rare if at most one in so many statements has it.
const RARE_ONE_IN: usize = 11;
/// The least relatedness of a stage to the deadline itself.
const MIN_STAGE_TO_DEADLINE: f32 = 0.1;
/// The least relatedness of a running time to the store that must last, or to the part that runs.
const MIN_RUNNING_TIME: f32 = 0.3;
/// Two amounts whose things are this similar are taken for one part, stated twice.
const SAME_THING: f32 = 0.8;
/// Inferred parts that come to more than this many times the limit were more likely inferred wrongly.
const MAX_INFERRED_EXCESS: f64 = 1.6;
/// An inferred part is at least this share of the limit.
const MIN_INFERRED_SHARE: f64 = 0.01;

/// The dimensions in which parts add up.
const ADDITIVE: [&str; 13] = [
    "mass",
    "power",
    "energy",
    "current",
    "charge",
    "money",
    "data",
    "data/time",
    "volume",
    "volume/time",
    "area",
    "length",
    "time",
];
/// Each dimension that is a rate times a time, with that of the rate.
const PRODUCTS: [(&str, &str); 4] =
    [("energy", "power"), ("charge", "current"), ("volume", "volume/time"), ("data", "data/time")];

/// One term of a sum.
#[derive(Clone, Copy)]
pub(super) struct Part<'s> {
    pub amount: &'s Amount<'s>,
    /// For how long, if the amount is a rate.
    pub time: Option<&'s Amount<'s>>,
    /// How many of its periods the limit's period has.
    pub periods: f64,
    /// How sure it is that it counts against the limit, from 0 to 1.
    pub similarity: f32,
}

impl<'s> Part<'s> {
    /// In the limit's base unit.
    pub(super) fn value(&self) -> f64 {
        // A charge is kept in ampere-hours.
        let per_hour = if self.amount.dimension == "current" { 3600.0 } else { 1.0 };
        self.amount.times()
            * self.amount.value
            * self.periods
            * self.time.map_or(1.0, |it| it.value / per_hour)
    }

    pub(super) fn amounts(&self) -> impl Iterator<Item = &'s Amount<'s>> + use<'s> {
        [self.amount].into_iter().chain(self.time)
    }
}

/// An amount, and the things that its sentence lists.
struct Entry<'s> {
    amount: Amount<'s>,
    listed: Vec<Phrase<'s>>,
    /// Whether a glossary lists them.
    is_declared: bool,
}

/// The amounts of a specification that can be limits or parts.
pub(super) struct Parts<'s> {
    entries: Vec<Entry<'s>>,
    shortlist: Shortlist,
}

impl<'s> Parts<'s> {
    pub(super) fn new(
        amounts: Vec<Amount<'s>>,
        requirements: &'s Requirements,
        matcher: &mut Matcher<'_, '_>,
    ) -> Result<Self, Error> {
        let declared = requirements.parts();
        let entry = |amount: Amount<'s>| {
            let is_whole = |whole: &Frame| whole.terms.iter().all(|it| amount.thing.has(it.stem));
            let declared = declared.iter().find(|(whole, _)| is_whole(whole)).filter(|_| !amount.is_needed());
            let listed = match declared {
                Some((_, parts)) => parts.iter().map(|part| part.terms.iter().collect()).collect(),
                None => list(amount.sentence)
                    .into_iter()
                    .map(|it| amount.sentence.terms(it).filter(|it| !names_no_thing(it)).collect())
                    .collect(),
            };
            Entry { is_declared: declared.is_some(), listed, amount }
        };
        let mut entries =
            amounts.into_iter().filter(|it| ADDITIVE.contains(&it.dimension)).map(entry).collect_vec();
        // Stages are related by their statements, which have vectors already.
        let limited = entries
            .iter()
            .filter(|it| it.is_total() || it.is_store())
            .map(|it| it.amount.dimension)
            .unique()
            .collect_vec();
        let is_compared = |it: &Entry<'_>| {
            limited.iter().any(|&of| {
                of == it.amount.dimension
                    || (rate_of(of).is_some()
                        && [rate_of(of), Some("time")].contains(&Some(it.amount.dimension)))
            })
        };
        let compared = entries.iter_mut().filter(|it| is_compared(it));
        matcher.embed(compared.flat_map(|it| it.listed.iter_mut().chain([&mut it.amount.thing])))?;
        Ok(Self {
            shortlist: Shortlist::new(entries.iter().map(|it| &it.amount.sentence.frame.terms)),
            entries,
        })
    }

    /// Each limit that has parts, with all of them.
    pub(super) fn of_each_limit(
        &'s self,
        matcher: &'s Matcher<'_, '_>,
    ) -> impl Iterator<Item = (&'s Amount<'s>, Vec<Part<'s>>)> {
        self.entries.iter().filter_map(move |limit| {
            let is_deadline = limit.amount.dimension == "time" && !limit.amount.is_needed();
            let near = || {
                let near = self
                    .shortlist
                    .near(&limit.amount.sentence.frame.terms)
                    .into_iter()
                    .map(|at| &self.entries[at]);
                near.filter(|it| it.amount.is_needed() && !std::ptr::eq(*it, limit)).collect_vec()
            };
            let search = || Search { limit, near: near(), matcher };
            let parts = if limit.is_store()
                || (limit.is_total() && !is_deadline)
                || (limit.is_total() && limit.listed.len() > 1)
            {
                search().parts()
            } else if is_deadline {
                search().stages()
            } else {
                return None;
            };
            Some((&limit.amount, parts))
        })
    }
}

impl Entry<'_> {
    fn has_cue(&self, cue: Cue) -> bool {
        self.amount.sentence.has_cue(self.amount.sentence.whole(), cue)
    }

    /// Whether it is on a thing with all of its parts, listed or not.
    fn is_whole(&self) -> bool {
        let sentence = self.amount.sentence;

        let subject = sentence.subject();
        sentence.has_cue(subject.clone(), Cue::Whole)
            || sentence
                .find(sentence.whole(), |it| it.is("everything") || it.is("including") || it.is("included"))
                .is_some()
            || sentence.find(subject, |it| it.is("all")).is_some() && self.listed.is_empty()
            || self.has_cue(Cue::Total) && self.listed.is_empty()
    }

    /// Whether it is an upper limit on a sum.
    fn is_total(&self) -> bool {
        !self.amount.is_needed()
            && (self.is_declared
                || self.has_cue(Cue::Total)
                || self.is_whole()
                || self.listed.len() > 1 && self.amount.dimension != "time")
    }

    /// Whether it says how much a battery or a tank holds at most.
    fn is_store(&self) -> bool {
        rate_of(self.amount.dimension).is_some()
            && self.amount.bound != Bound::AtLeast
            && self.has_cue(Cue::Capacity)
    }
}

fn rate_of(dimension: &str) -> Option<&'static str> {
    PRODUCTS.iter().find(|(product, _)| *product == dimension).map(|&(_, rate)| rate)
}

/// The items of the longest list in a sentence, as in "the pump, the fan and their cables".
fn list(sentence: &Sentence<'_>) -> Vec<Range<usize>> {
    let (tokens, runs) = (&sentence.tokens, sentence.runs(sentence.whole()));
    let separators = |a: &Range<usize>, b: &Range<usize>| {
        tokens[a.end..b.start].iter().filter(|it| !it.has(Tags::DETERMINER) && !it.is("itself")).collect_vec()
    };
    let ending_at = |last: usize| {
        let is_and = matches!(separators(&runs[last - 1], &runs[last])[..], [and] | [Token { kind: TokenKind::Comma, .. }, and] if and.has(Tags::AND));
        let after_comma = |&at: &usize| {
            matches!(separators(&runs[at], &runs[at + 1])[..], [Token { kind: TokenKind::Comma, .. }])
                && runs[at].end != sentence.front().end.saturating_sub(1)
        };
        is_and.then(|| {
            runs[(0..last - 1).rev().take_while(after_comma).last().unwrap_or(last - 1)..=last].to_vec()
        })
    };
    (1..runs.len()).rev().filter_map(ending_at).max_by_key(Vec::len).unwrap_or_default()
}

/// The search for the parts of one limit.
struct Search<'s, 'm, 'x, 'p> {
    limit: &'s Entry<'s>,
    /// The exact amounts and lower bounds that may count against it.
    near: Vec<&'s Entry<'s>>,
    matcher: &'m Matcher<'x, 'p>,
}

impl<'s> Search<'s, '_, '_, '_> {
    fn relatedness(&self, a: &Amount<'_>, b: &Amount<'_>) -> f32 {
        self.matcher.relatedness(a.sentence.statement, b.sentence.statement)
    }

    fn times(&self) -> impl Iterator<Item = &'s Entry<'s>> {
        self.near.iter().copied().filter(|it| it.amount.dimension == "time")
    }

    fn parts(&self) -> Vec<Part<'s>> {
        let limit = self.limit;
        // A store says nothing of what draws on it. The requirement that says how long it must last does.
        let lasts = self
            .times()
            .filter(|it| limit.is_store() && it.listed.len() > 1)
            .map(|it| (it, self.relatedness(&limit.amount, &it.amount)));
        let lasts =
            lasts.filter(|it| it.1 >= MIN_RUNNING_TIME).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0);
        let whole = lasts.unwrap_or(limit);
        let candidates = self.near.iter().filter_map(|it| self.part(&it.amount, lasts)).collect_vec();
        let mut parts = self.listed(whole, &candidates);
        if !(limit.is_declared || limit.is_store() || limit.has_cue(Cue::Total) || limit.is_whole()) {
            // That the listed things add up is an inference too.
            parts.retain(|it| self.is_plausible(it));
            return self.if_plausible(parts);
        }
        if limit.is_declared || !(limit.is_whole() || limit.is_store() && lasts.is_none()) {
            return parts;
        }
        let is_own = |it: &&Part<'_>| {
            it.amount.sentence.has_cue(it.amount.sentence.whole(), Cue::Having) || it.amount.count.is_some()
        };
        let inferred = candidates
            .iter()
            .filter(is_own)
            .map(|it| Part { similarity: self.relatedness(&limit.amount, it.amount), ..*it });
        for part in inferred
            .filter(|it| it.similarity >= MIN_INFERRED && self.is_plausible(it))
            .sorted_by(|a, b| b.similarity.total_cmp(&a.similarity))
        {
            if self.is_separate(&part, &parts) {
                parts.push(part);
            }
        }
        self.if_plausible(parts)
    }

    /// The best candidate for each thing that `whole` lists. Parts of one whole tend to be stated alike.
    fn listed(&self, whole: &Entry<'_>, candidates: &[Part<'s>]) -> Vec<Part<'s>> {
        let (mut names, mut parts) =
            (whole.listed.iter().take(MAX_MEMBERS).collect_vec(), Vec::<Part<'s>>::new());
        loop {
            let scored = |((at, name), part): ((usize, &&Phrase<'_>), &Part<'s>)| {
                let words = part.amount.sentence.frame.terms.iter().collect();
                let by_name = self
                    .matcher
                    .similarity(name, &part.amount.thing)
                    .max(MENTIONED * self.matcher.coverage(name, &words));
                let members = parts.iter().map(|it| it.amount).chain([&whole.amount]);
                let by_topic = members.map(|it| self.relatedness(it, part.amount)).fold(0.0, f32::max);
                (at, Part { similarity: by_name.midpoint(by_topic), ..*part })
            };
            let open = candidates.iter().filter(|it| self.is_separate(it, &parts)).collect_vec();
            let best = names
                .iter()
                .enumerate()
                .cartesian_product(open)
                .map(scored)
                .max_by(|a, b| a.1.similarity.total_cmp(&b.1.similarity));
            let Some((name, part)) = best.filter(|it| it.1.similarity >= MIN_LISTED) else { return parts };
            names.remove(name);
            parts.push(part);
        }
    }

    /// An amount as a term of the limit's sum, if its dimension and its period allow that.
    fn part(&self, amount: &'s Amount<'s>, lasts: Option<&'s Entry<'s>>) -> Option<Part<'s>> {
        let limit = &self.limit.amount;
        let time = if amount.dimension == limit.dimension {
            None
        } else {
            rate_of(limit.dimension).filter(|&rate| rate == amount.dimension)?;
            Some(lasts.map(|it| &it.amount).or_else(|| self.running_time(amount))?)
        };
        let periods = match (limit.period, time.map_or(amount.period, |it| it.period)) {
            (Some(whole), Some(own)) => Some(whole / own).filter(|&it| it >= 1.0)?,
            (None, None) => 1.0,
            _ => return None,
        };
        let is_elsewhere = amount.sentence.statement != limit.sentence.statement;
        is_elsewhere.then_some(Part { amount, time, periods, similarity: 0.0 })
    }

    /// How long a rate goes on: by its own sentence, by the limit's, or by one about the same thing.
    fn running_time(&self, rate: &Amount<'_>) -> Option<&'s Amount<'s>> {
        let stated_with = |other: &Amount<'_>| {
            self.times().find(|it| std::ptr::addr_eq(it.amount.sentence, other.sentence))
        };
        let elsewhere = || {
            let score = |it: &Entry<'_>| self.matcher.similarity(&it.amount.thing, &rate.thing);
            let periodic =
                self.times().filter(|it| it.amount.period.is_some() && score(it) >= MIN_RUNNING_TIME);
            periodic.max_by(|a, b| score(a).total_cmp(&score(b)))
        };
        stated_with(rate).or_else(|| stated_with(&self.limit.amount)).or_else(elsewhere).map(|it| &it.amount)
    }

    /// The durations that hang together with a deadline, each near to it or to another of them.
    fn stages(&self) -> Vec<Part<'s>> {
        let limit = &self.limit.amount;
        let mut open = self
            .times()
            .filter(|it| is_stage(&it.amount))
            .filter_map(|it| self.part(&it.amount, None))
            .collect_vec();
        open.retain(|it| {
            self.is_plausible(it) && self.relatedness(limit, it.amount) >= MIN_STAGE_TO_DEADLINE
        });
        // "Within 2 min after the upload ends" does not count the upload.
        let start = limit.sentence.up_to_comma(limit.at + 1..limit.sentence.tokens.len());
        let ended: Phrase<'_> = limit
            .sentence
            .terms(start.clone())
            .filter(|_| limit.sentence.has_cue(start.clone(), Cue::Aspect))
            .collect();
        open.retain(|it| {
            it.amount.thing.terms.iter().all(|term| term.says(Cue::Aspect) || !ended.has(term.stem))
        });
        let mut stages = Vec::<Part<'s>>::new();
        while stages.len() < MAX_MEMBERS {
            let nearest = |part: &Part<'_>| {
                let members = stages.iter().map(|it| it.amount).chain([limit]);
                members.map(|it| self.link(it, part.amount)).fold(0.0, f32::max)
            };
            let scored = open
                .iter()
                .filter(|it| self.is_separate(it, &stages))
                .map(|it| Part { similarity: nearest(it), ..*it });
            match scored.max_by(|a, b| a.similarity.total_cmp(&b.similarity)) {
                Some(next) if next.similarity >= MIN_STAGE => stages.push(next),
                _ => break,
            }
        }
        self.if_plausible(stages)
    }

    /// How likely it is that two times are of one process. A stage usually names the one before it.
    fn link(&self, a: &Amount<'_>, b: &Amount<'_>) -> f32 {
        let statistics = self.matcher.statistics;
        let most = (statistics.specification.len() / RARE_ONE_IN).max(MIN_MEMBERS);
        let is_rare = |it: &&Term| {
            !it.is_light()
                && !it.says(Cue::Sequence)
                && !it.says(Cue::Lasting)
                && statistics.statements(it.stem).len() <= most
        };
        let mut rare = a.sentence.frame.terms.iter().filter(is_rare);
        let names_other = rare.any(|term| b.sentence.frame.terms.iter().any(|it| it.stem == term.stem));
        self.relatedness(a, b) + if names_other { SHARED_WORD } else { 0.0 }
    }

    /// Whether a part is none of the others under another name, and applies together with them.
    fn is_separate(&self, part: &Part<'_>, others: &[Part<'_>]) -> bool {
        let modes = |it: &Amount<'_>| mentions(it.sentence).into_iter().map(|it| it.name).collect_vec();
        let own_modes = modes(part.amount);
        let is_other = |other: &Amount<'_>| {
            let is_same_thing = other.dimension != "time"
                && self.matcher.similarity(&other.thing, &part.amount.thing) >= SAME_THING;
            let other_modes = modes(other);
            let share_mode = own_modes.is_empty() || other_modes.is_empty() || own_modes == other_modes;
            other.sentence.statement != part.amount.sentence.statement && !is_same_thing && share_mode
        };
        others.iter().all(|it| is_other(it.amount))
            && (part.amount.count.is_some() || self.limit.listed.len() > 1 || is_other(&self.limit.amount))
    }

    fn is_plausible(&self, part: &Part<'_>) -> bool {
        (MIN_INFERRED_SHARE..1.0).contains(&(part.value() / self.limit.amount.value))
    }

    fn if_plausible(&self, parts: Vec<Part<'s>>) -> Vec<Part<'s>> {
        let sum: f64 = parts.iter().map(Part::value).sum();
        if sum <= MAX_INFERRED_EXCESS * self.limit.amount.value { parts } else { Vec::new() }
    }
}

/// Whether a time is how long something lasts, in a sentence that places it among other stages.
fn is_stage(amount: &Amount<'_>) -> bool {
    let sentence = amount.sentence;
    let is_link = |it: &Token| it.has(Tags::BEFORE | Tags::EVENT | Tags::LATER) || it.says(Cue::Sequence);
    let is_delay = sentence.tokens.get(amount.at + 1).is_some_and(|next| next.is("after"))
        || sentence.tokens[..amount.at].last().is_some_and(|it| it.is("of"));
    let lasts = amount.quantity.is_duration || is_delay || sentence.has_cue(sentence.whole(), Cue::Lasting);
    let is_following = sentence.find(sentence.whole(), is_link).is_some();
    amount.period.is_none()
        && ((lasts && is_following) || sentence.find(sentence.verb..amount.at, |it| it.is("take")).is_some())
}
