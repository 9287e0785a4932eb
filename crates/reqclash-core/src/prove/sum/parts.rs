//! The parts of a limit: those that are listed, and those of a whole that are inferred from what is near in topic.

use itertools::Itertools;

use super::limit::{Entry, Scope};
use super::{Part, Search, compatible, rate_of};
use crate::frame::Token;
use crate::lexicon::Cue;
use crate::prove::MAX_MEMBERS;
use crate::prove::amount::Amount;
use crate::prove::phrase::Phrase;

/// The least score for an amount to be that of a part which the limit lists.
const MIN_LISTED: f32 = 0.3;
/// The least similarity to the name of a declared part, or to a plural name that has one amount already.
const MIN_NAMED: f32 = 0.6;
/// The score of a name that is in an amount's sentence, but is not what the amount measures.
const MENTIONED: f32 = 0.7;
/// The least score for an amount to be inferred as a part of a whole.
const MIN_INFERRED: f32 = 0.28;
/// With a lower one, it needs such a link to the whole or to another part.
const MIN_LINKED: f32 = 0.5;
/// With less than this, no link is enough.
const MIN_RELATED: f32 = 0.15;
/// The least relatedness of a running time to the store that must last, or to the part that runs.
const MIN_RUNNING_TIME: f32 = 0.3;

impl<'s> Search<'s, '_, '_, '_> {
    pub(super) fn parts(&self, scope: Scope) -> Vec<Part<'s>> {
        // A store says nothing of what draws on it. The requirement that says how long it must last does.
        let lasts = self.lasting_time().filter(|_| scope == Scope::Store);
        let whole = lasts.unwrap_or(self.limit);
        let candidates = self.near.iter().filter_map(|it| self.part(&it.amount, lasts)).collect_vec();
        let mut parts =
            self.listed(whole, &candidates, if scope == Scope::Declared { MIN_NAMED } else { 0.0 });
        match scope {
            Scope::Declared | Scope::Total => return parts,
            Scope::Store if !whole.listed.is_empty() && parts.len() > 1 => return parts,
            Scope::List => parts.retain(|it| self.is_plausible(it)),
            _ => self.infer(&whole.amount, &candidates, &mut parts),
        }
        if parts.len() > 1 && self.are_plausible(&parts) { parts } else { Vec::new() }
    }

    fn lasting_time(&self) -> Option<&'s Entry<'s>> {
        let is_running_time = |it: &&Entry<'_>| {
            it.amount.period.is_none() && (!it.listed.is_empty() || !it.amount.quantity.interval.is_point())
        };
        let scored = self
            .times()
            .filter(is_running_time)
            .map(|it| (it, self.relatedness(&self.limit.amount, &it.amount)));
        Some(scored.filter(|it| it.1 >= MIN_RUNNING_TIME).max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    /// The best candidate for each thing that `whole` lists. Parts of one whole tend to be stated alike.
    fn listed(&self, whole: &Entry<'_>, candidates: &[Part<'s>], least_by_name: f32) -> Vec<Part<'s>> {
        let mut names = whole.listed.iter().take(MAX_MEMBERS).map(|name| (name, least_by_name)).collect_vec();
        let mut parts = Vec::<Part<'s>>::new();
        while parts.len() < MAX_MEMBERS {
            let scored = |((at, &(name, least)), part): ((usize, &(&Phrase<'_>, f32)), &Part<'s>)| {
                let words = part.amount.sentence.frame.terms.iter().collect();
                let mentioned = MENTIONED * self.matcher.coverage(name, &words);
                let by_name = self.matcher.similarity(name, &part.amount.thing).max(mentioned);
                let members = parts.iter().map(|it| it.amount).chain([&whole.amount]);
                let by_topic = members.map(|it| self.relatedness(it, part.amount)).fold(0.0, f32::max);
                (by_name >= least).then_some((at, Part { similarity: by_name.midpoint(by_topic), ..*part }))
            };
            let open = candidates.iter().filter(|it| self.is_separate(it, &parts)).collect_vec();
            let matches = names.iter().enumerate().cartesian_product(open).filter_map(scored);
            let best = matches.max_by(|a, b| a.1.similarity.total_cmp(&b.1.similarity));
            let Some((at, part)) = best.filter(|it| it.1.similarity >= MIN_LISTED) else { break };
            let (name, _) = names.remove(at);
            let is_plural =
                name.terms.last().is_some_and(|it| it.word.ends_with('s')) && part.amount.count.is_none();
            names.extend(is_plural.then_some((name, MIN_NAMED)));
            parts.push(part);
        }
        parts
    }

    /// Adds the candidates that are near to a whole in topic, and are their things' own.
    fn infer(&self, whole: &Amount<'_>, candidates: &[Part<'s>], parts: &mut Vec<Part<'s>>) {
        let is_own = |it: &&Part<'_>| {
            let Amount { sentence, count, at, .. } = it.amount;
            // In "a 5 kg pump", the figure describes a noun.
            let describes = sentence.tokens.get(at + 1).is_some_and(Token::is_content);
            sentence.has_cue(sentence.whole(), Cue::Having) || count.is_some() || describes
        };
        let scored = candidates
            .iter()
            .filter(is_own)
            .map(|it| Part { similarity: self.relatedness(whole, it.amount), ..*it });
        let near = scored.filter(|it| it.similarity >= MIN_RELATED && self.is_plausible(it));
        let head = |part: &Part<'_>| {
            part.amount
                .thing
                .terms
                .last()
                .filter(|it| !it.is_light() && !it.says(Cue::Having))
                .map(|it| it.stem)
        };
        for part in near.sorted_by(|a, b| b.similarity.total_cmp(&a.similarity)) {
            // "The standard battery" and "the extended battery" are likely to be alternatives.
            let is_variant = head(&part).is_some() && parts.iter().any(|it| head(it) == head(&part));
            let mut members = parts.iter().map(|it| it.amount).chain([whole]);
            let belongs =
                part.similarity >= MIN_INFERRED || members.any(|it| self.link(it, part.amount) >= MIN_LINKED);
            if belongs && !is_variant && parts.len() < 2 * MAX_MEMBERS && self.is_separate(&part, parts) {
                parts.push(part);
            }
        }
    }

    /// An amount as a term of the limit's sum, if its dimension and its period allow that.
    pub(super) fn part(&self, amount: &'s Amount<'s>, lasts: Option<&'s Entry<'s>>) -> Option<Part<'s>> {
        let limit = &self.limit.amount;
        let time = if amount.dimension == limit.dimension {
            None
        } else {
            rate_of(limit.dimension).filter(|&rate| rate == amount.dimension)?;
            Some(
                self.time_stated_with(amount)
                    .or(lasts.map(|it| &it.amount))
                    .or_else(|| self.running_time(amount))?,
            )
        };
        let periods = match (limit.period, time.map_or(amount.period, |it| it.period)) {
            (Some(whole), Some(own)) => Some(whole / own).filter(|&it| it >= 1.0)?,
            (None, None) => 1.0,
            _ => return None,
        };
        // A rate that is stated for a while only, such as an inrush, does not add to the others.
        let is_brief = time.is_none()
            && ["power", "current"].contains(&amount.dimension)
            && self.time_stated_with(amount).is_some();
        (!is_brief && compatible::counts_against(amount, limit, self.matcher)).then_some(Part {
            amount,
            time,
            periods,
            similarity: 0.0,
        })
    }

    fn time_stated_with(&self, amount: &Amount<'_>) -> Option<&'s Amount<'s>> {
        self.times().map(|it| &it.amount).find(|it| std::ptr::addr_eq(it.sentence, amount.sentence))
    }

    /// How long a rate goes on: by the limit's sentence, or by one about the same thing.
    fn running_time(&self, rate: &Amount<'_>) -> Option<&'s Amount<'s>> {
        self.time_stated_with(&self.limit.amount).or_else(|| {
            let score = |it: &Amount<'_>| self.matcher.similarity(&it.thing, &rate.thing);
            let periodic = self
                .times()
                .map(|it| &it.amount)
                .filter(|it| it.period.is_some() && score(it) >= MIN_RUNNING_TIME);
            periodic.max_by(|a, b| score(a).total_cmp(&score(b)))
        })
    }
}
