//! The stages before a deadline: durations that hang together with it, each near to it or to another of them.

use itertools::Itertools;

use super::{Part, Search};
use crate::frame::{Term, Token};
use crate::lexicon::{Cue, Stem, Tags};
use crate::prove::MAX_MEMBERS;
use crate::prove::amount::Amount;

/// The least link of a stage to the deadline or to another stage.
const MIN_LINK: f32 = 0.55;
/// The least relatedness of a stage to the deadline itself.
const MIN_RELATEDNESS: f32 = 0.1;

impl<'s> Search<'s, '_, '_, '_> {
    pub(super) fn stages(&self) -> Vec<Part<'s>> {
        let limit = &self.limit.amount;
        let durations =
            self.times().map(|it| &it.amount).filter(|it| is_stage(it, limit) && lies_within(it, limit));
        let near = durations.filter(|it| self.relatedness(limit, it) >= MIN_RELATEDNESS);
        let open = near.filter_map(|it| self.part(it, None)).filter(|it| self.is_plausible(it)).collect_vec();
        let mut stages = Vec::<Part<'s>>::new();
        while stages.len() < MAX_MEMBERS {
            let scored = |part: &Part<'s>| {
                let members = stages.iter().map(|it| it.amount).chain([limit]);
                Part { similarity: members.map(|it| self.link(it, part.amount)).fold(0.0, f32::max), ..*part }
            };
            // Two stages that start at one event run side by side.
            let follows = |part: &&Part<'_>| {
                let own = start(part.amount);
                (own.is_empty() || stages.iter().all(|it| start(it.amount) != own))
                    && self.is_separate(part, &stages)
            };
            let linked = open.iter().map(scored).filter(|it| it.similarity >= MIN_LINK);
            let Some(next) =
                linked.filter(|it| follows(&it)).max_by(|a, b| a.similarity.total_cmp(&b.similarity))
            else {
                break;
            };
            stages.push(next);
        }
        // Far too much time suggests that two processes were joined, at the weakest link.
        if !self.are_plausible(&stages) {
            stages.truncate(
                stages
                    .iter()
                    .position_min_by(|a, b| a.similarity.total_cmp(&b.similarity))
                    .unwrap_or_default(),
            );
        }
        if self.are_plausible(&stages) { stages } else { Vec::new() }
    }
}

/// Whether a time is how long something lasts, in a sentence that places it among other stages or under a total.
fn is_stage(amount: &Amount<'_>, limit: &Amount<'_>) -> bool {
    let sentence = amount.sentence;
    let is_link = |it: &Token| it.has(Tags::BEFORE | Tags::EVENT | Tags::LATER) || it.says(Cue::Sequence);
    let is_delay = sentence.tokens.get(amount.at + 1).is_some_and(|next| next.is("after"))
        || sentence.tokens[..amount.at].last().is_some_and(|it| it.is("of"));
    let lasts = amount.quantity.is_duration || is_delay || sentence.has_cue(sentence.whole(), Cue::Lasting);
    let is_total =
        [Cue::Whole, Cue::Total].into_iter().any(|cue| limit.sentence.has_cue(limit.sentence.subject(), cue));
    let is_placed = is_total || sentence.find(sentence.whole(), is_link).is_some();
    let takes = sentence.find(sentence.verb..amount.at, |it| it.is("take")).is_some();
    amount.period.is_none() && ((lasts && is_placed) || takes)
}

/// In "the gate shall open within 9 s after the scan ends", neither the scan counts, nor what follows the opening.
fn lies_within(stage: &Amount<'_>, limit: &Amount<'_>) -> bool {
    let sentence = limit.sentence;
    let since = sentence.up_to_comma(limit.at + 1..sentence.tokens.len());
    let has_ended = sentence.tokens.get(since.start).is_some_and(|it| it.is("after") || it.is("of"))
        && sentence.has_cue(since.clone(), Cue::Aspect);
    let is_stage = |term: &Term| !term.says(Cue::Aspect) && stage.thing.has(term.stem);
    let is_earlier = has_ended && sentence.terms(since).any(is_stage);
    let action = sentence
        .terms(sentence.verb..limit.at.max(sentence.verb))
        .find(|it| !it.is_light() && !it.says(Cue::Aspect));
    !is_earlier && action.is_none_or(|it| !start(stage).contains(&it.stem))
}

/// The words of the event at which a stage starts: those after its "after", "once" or "when".
fn start(stage: &Amount<'_>) -> Vec<Stem> {
    let sentence = stage.sentence;
    let Some(marker) = sentence.find(sentence.whole(), |it| it.has(Tags::EVENT)) else { return Vec::new() };
    let end =
        if marker < sentence.verb { sentence.front().end.max(marker + 1) } else { sentence.tokens.len() };
    let event = sentence.up_to_comma(marker + 1..end);
    let end =
        sentence.find(event.clone(), |it| it.has(Tags::MODAL | Tags::SUBORDINATOR)).unwrap_or(event.end);
    sentence.terms(event.start..end).map(|it| it.stem).collect()
}
