//! Cycles: steps that wait for each other in a ring, so that none can be first.

use std::ops::Range;

use itertools::Itertools;

use super::phrase::{Matcher, Phrase, Shortlist};
use super::sentence::Sentence;
use super::{MAX_MEMBERS, MIN_MEMBERS, Proof, mode};
use crate::frame::{Term, Token};
use crate::lexicon::{Cue, Tags};
use crate::{Error, Kind};

/// Two steps may be one if they are this similar.
const MIN_LINK: f32 = 0.3;
/// The links of a ring must be this similar on average. One loose link is likely right if it closes a ring of tight ones.
const MIN_MEAN_LINK: f32 = 0.5;
/// A step is linked to at most this many others.
const MAX_LINKS: usize = 3;
/// A step with more content words is a description, and too like any other on its topic.
const MAX_STEP_WORDS: usize = 8;
/// The similarity of a step to its neighbour of this rank is what unrelated steps reach in this specification.
const BACKGROUND_RANK: usize = 5;

/// A sentence that puts one step before another.
struct Order<'s> {
    sentence: &'s Sentence<'s>,
    /// The earlier step, and the later one.
    steps: [Phrase<'s>; 2],
    ranges: [Range<usize>; 2],
    /// Whether the later step must wait. A plain "after" may only say what sets a step off, as in a loop that is meant.
    is_precondition: bool,
}

impl<'s> Order<'s> {
    fn read(sentence: &'s Sentence<'s>) -> Option<Self> {
        let (ranges, is_precondition) = trailing(sentence).or_else(|| fronted(sentence))?;
        let step = |range: Range<usize>| {
            let terms = sentence.terms(range).filter(|term| !names_no_step(term));
            terms.collect::<Phrase<'s>>()
        };
        let steps = ranges.clone().map(step);
        let are_names = steps.iter().all(|it| (1..=MAX_STEP_WORDS).contains(&it.terms.len()));
        // "Until A or B" need not wait for A, and "A again" is another step than A.
        let weakens_order = |it: &Token| it.has(Tags::OR) || it.says(Cue::Repeated);
        let is_strict = ranges.iter().all(|it| sentence.find(it.clone(), weakens_order).is_none());
        (are_names && is_strict).then_some(Self { sentence, steps, ranges, is_precondition })
    }

    /// The words of a step, without the "shall not be" that the order has accounted for.
    fn quote(&self, step: usize) -> String {
        let tokens = &self.sentence.tokens;
        let names_step = |&at: &usize| self.sentence.terms([at]).any(|term| !names_no_step(term));
        let (first, last) =
            self.ranges[step].clone().filter(names_step).minmax().into_option().expect("a step has words");
        let is_grammar =
            |at: usize| tokens[at].has(Tags::MODAL | Tags::NEGATION | Tags::BE | Tags::AUXILIARY);
        self.sentence.quote_some((first..=last).filter(|&at| !is_grammar(at)))
    }
}

fn names_no_step(term: &Term) -> bool {
    [Cue::Aspect, Cue::Preceding, Cue::Following].iter().any(|&cue| term.says(cue))
}

/// Reads "A before B", "B only after A", "not B until A", "B waits for A", "A precedes B" and "A, then B".
fn trailing(sentence: &Sentence<'_>) -> Option<([Range<usize>; 2], bool)> {
    let (start, end) = (sentence.subject().start, sentence.tokens.len());
    let is_marker = |it: &Token| {
        it.has(Tags::BEFORE | Tags::LATER)
            || ["after", "once", "until"].iter().any(|word| it.is(word))
            || it.says(Cue::Preceding)
            || it.says(Cue::Following)
    };
    let awaits = |&at: &usize| {
        let [before, word] = [at - 1, at].map(|it| &sentence.tokens[it]);
        (word.is("for") && before.lower.starts_with("wait")) || (word.is("if") && before.has(Tags::ONLY))
    };
    let at = (sentence.verb + 1..end).find(|at| is_marker(&sentence.tokens[*at]) || awaits(at))?;
    let (marker, own) = (&sentence.tokens[at], &sentence.tokens[start..at]);
    let is_negated = own.iter().any(|it| it.has(Tags::NEGATION));
    let is_only = own.iter().any(|it| it.has(Tags::ONLY));
    let (left, mut right) = (start..at, sentence.up_to_comma(at + 1..end));
    right.end = sentence.find(right.clone(), |it| it.has(Tags::SUBORDINATOR)).unwrap_or(right.end);
    let (is_left_first, is_precondition) = if awaits(&at) {
        (!is_negated).then_some((false, true))?
    } else if marker.has(Tags::BEFORE) {
        (!is_negated, true)
    } else if marker.is("until") {
        (is_negated || own.iter().any(|it| it.has(Tags::BLOCKING) || it.lower.starts_with("wait")))
            .then_some((false, true))?
    } else if is_negated {
        return None;
    } else if marker.has(Tags::LATER) {
        // "B afterwards" closes the sentence, and "then B" opens its second half.
        let and = (sentence.verb..at).rfind(|&it| sentence.tokens[it].has(Tags::AND));
        let is_last = sentence.terms(right.clone()).next().is_none();
        return Some((and.filter(|_| is_last).map_or([left, right], |and| [start..and, and + 1..at]), true));
    } else if marker.says(Cue::Preceding) {
        (true, true)
    } else {
        let is_passive = marker.says(Cue::Following) && marker.is_participle();
        (is_passive, is_only || marker.says(Cue::Following))
    };
    Some((if is_left_first { [left, right] } else { [right, left] }, is_precondition))
}

/// Reads "Before B, A" and "Only after A, B".
fn fronted(sentence: &Sentence<'_>) -> Option<([Range<usize>; 2], bool)> {
    let (front, main) = (sentence.front(), sentence.main());
    let is_negated = sentence.find(main.clone(), |it| it.has(Tags::NEGATION)).is_some();
    match &sentence.tokens[front.clone()] {
        [first, ..] if first.has(Tags::BEFORE) && !is_negated => Some(([main, 1..front.end], true)),
        [first, ..] if (first.has(Tags::BEFORE) || first.is("until")) && is_negated => {
            Some(([1..front.end, main], true))
        }
        [only, after, ..] if only.has(Tags::ONLY) && after.has(Tags::EVENT) => {
            Some(([2..front.end, main], true))
        }
        _ => None,
    }
}

pub(super) fn prove(sentences: &[Sentence<'_>], matcher: &mut Matcher<'_, '_>) -> Result<Vec<Proof>, Error> {
    let mut orders = sentences.iter().filter_map(Order::read).collect_vec();
    if orders.len() < MIN_MEMBERS {
        return Ok(Vec::new());
    }
    matcher.embed(orders.iter_mut().flat_map(|it| &mut it.steps))?;
    let links = links(&orders, matcher);
    let mut rings = Vec::new();
    (0..orders.len()).for_each(|start| extend(&mut vec![(start, 0.0)], &links, &mut rings));
    let is_proof = |ring: &Ring| {
        let mean = ring.iter().map(|(_, link)| link).sum::<f32>() / ring.len() as f32;
        let waits = ring.iter().filter(|&&(at, _)| orders[at].is_precondition).count();
        let apply_together = || {
            ring.iter()
                .tuple_combinations()
                .all(|(a, b)| mode::are_compatible(orders[a.0].sentence, orders[b.0].sentence, matcher))
        };
        (mean >= MIN_MEAN_LINK && waits + 1 >= ring.len() && apply_together()).then_some(mean)
    };
    // Of rings that share an order, the one whose links fall least short of the best into each order is kept.
    // A ring of two is a pair, and so the judge's to report.
    let best = links.iter().flatten().copied().into_grouping_map().max_by(|_, a, b| a.total_cmp(b));
    let shortfall = |ring: &Ring| ring.iter().map(|(at, link)| best[at] - link).sum::<f32>();
    let ranked = rings.iter().filter_map(|ring| Some((ring, is_proof(ring)?)));
    let ranked = ranked.sorted_by(|a, b| shortfall(a.0).total_cmp(&shortfall(b.0)).then(b.1.total_cmp(&a.1)));
    let mut is_used = vec![false; orders.len()];
    let kept = ranked.filter(|(ring, _)| {
        let is_new = ring.iter().all(|&(at, _)| !is_used[at]);
        ring.iter().for_each(|&(at, _)| is_used[at] |= is_new);
        is_new
    });
    Ok(kept
        .map(|(ring, mean)| proof(ring.iter().map(|&(at, _)| &orders[at]).collect(), mean, matcher))
        .collect())
}

/// Orders, each with the similarity of the link that leads to it.
type Ring = Vec<(usize, f32)>;

/// For each order, those whose earlier step is probably its later one.
fn links(orders: &[Order<'_>], matcher: &Matcher<'_, '_>) -> Vec<Vec<(usize, f32)>> {
    let shortlist = Shortlist::new(orders.iter().map(|it| it.steps[0].terms.iter().copied()));
    let of = |from: &Order<'_>| {
        let similarity = |own: usize, at: usize, other: usize| {
            let steps = [&from.steps[own], &orders[at].steps[other]];
            // "Start" is dropped from a step, so "the pump" is its start, and another step than "the pump stops".
            let stops = steps.map(|step| step.terms.iter().any(|it| it.has(Tags::BLOCKING)));
            if stops[0] == stops[1] { matcher.similarity(steps[0], steps[1]) } else { 0.0 }
        };
        let near = shortlist.near(from.steps[1].terms.iter().copied()).into_iter();
        let near = near.filter(|&at| orders[at].sentence.statement != from.sentence.statement);
        let ranked =
            near.map(|at| (at, similarity(1, at, 0))).sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
        let background =
            ranked.iter().map(|it| it.1).dedup().nth(BACKGROUND_RANK - 1).unwrap_or(0.0).max(MIN_LINK);
        // Two orders that share their first or their last step run side by side.
        let is_link = |&(at, link): &(usize, f32)| {
            link > background && link > similarity(0, at, 0).max(similarity(1, at, 1))
        };
        let rescaled =
            |(at, link)| (at, MIN_LINK + (1.0 - MIN_LINK) * (link - background) / (1.0 - background));
        ranked.into_iter().take(MAX_LINKS).filter(is_link).map(rescaled).collect()
    };
    orders.iter().map(of).collect()
}

/// Finds every ring that goes on from `path`, and in which its first order has the least index.
fn extend(path: &mut Ring, links: &[Vec<(usize, f32)>], rings: &mut Vec<Ring>) {
    let (first, last) = (path[0].0, path[path.len() - 1].0);
    for &(next, link) in &links[last] {
        if next == first {
            rings.push([(first, link)].into_iter().chain(path[1..].iter().copied()).collect());
        } else if next > first && path.len() < MAX_MEMBERS && path.iter().all(|&(at, _)| at != next) {
            path.push((next, link));
            extend(path, links, rings);
            path.pop();
        }
    }
}

fn proof(mut ring: Vec<&Order<'_>>, similarity: f32, matcher: &Matcher<'_, '_>) -> Proof {
    let first = ring.iter().position_min_by_key(|it| matcher.place(it.sentence));
    ring.rotate_left(first.unwrap_or_default());
    let step = |it: &&Order<'_>| {
        format!("{} puts “{}” before “{}”", matcher.name(it.sentence), it.quote(0), it.quote(1))
    };
    let spans = |it: &&Order<'_>| {
        let spans = it.steps.iter().flat_map(|step| &step.terms).map(|term| term.span);
        (it.sentence.statement, spans.collect())
    };
    Proof {
        kind: Kind::Cycle,
        members: ring.iter().map(spans).collect(),
        reason: format!("{}. So no step can be first.", ring.iter().map(step).join("; ")),
        similarity,
    }
}
