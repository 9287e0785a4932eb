//! Chains: a situation leads, through modes, to an effect that another requirement rules out in that situation.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::mode::{Mention, Modes, Role};
use super::phrase::{Matcher, Phrase, Shortlist};
use super::sentence::Sentence;
use super::{MAX_MEMBERS, Proof};
use crate::cost::Stage;
use crate::frame::{Hours, Overlap, Quantity, Span, Token};
use crate::lexicon::{Cue, Stem, Tags};
use crate::{Error, Kind};

/// Two situations may be one if they are this similar.
const MIN_SITUATION: f32 = 0.3;
/// Overlapping thresholds in one dimension add this much to that.
const SAME_DIMENSION: f32 = 0.2;
/// An effect and a demand may be about one thing if they are this alike.
const MIN_TOPIC: f32 = 0.2;
/// Without the entailment model, they must be this alike, and only one of them a ban.
const MIN_TOPIC_BY_WORDS: f32 = 0.5;
/// The least probability of a conflict between the two, by the entailment model.
const MIN_CONFLICT: f32 = 0.86;
/// So many ways into one mode are followed.
const MAX_ROUTES: usize = 16;
/// The entailment model reads each effect beside so many demands.
const MAX_DEMANDS: usize = 2;

/// A sentence, divided into when it applies and what it demands.
struct Conditional<'s> {
    sentence: &'s Sentence<'s>,
    /// The mode that it leads into.
    enters: Option<Mention>,
    /// The mode in which it applies, if any conditional leads into that.
    within: Option<Mention>,
    /// The indices of the tokens of its situation.
    when: Vec<usize>,
    situation: Phrase<'s>,
    hours: Option<Hours>,
    demand: Phrase<'s>,
}

impl<'s> Conditional<'s> {
    fn read(
        sentence: &'s Sentence<'s>,
        mentions: &[Mention],
        entered: &FxHashSet<&Vec<Stem>>,
    ) -> Option<Self> {
        let (entries, scopes): (Vec<_>, Vec<_>) =
            mentions.iter().cloned().partition(|it| it.role == Role::Entry);
        if scopes.iter().any(|it| it.role == Role::Outside) {
            return None;
        }
        let (enters, within) =
            (entries.into_iter().next(), scopes.into_iter().find(|it| entered.contains(&it.name)));
        // What follows "until" ends the situation, and an exception may be the very one that is looked for.
        let end = sentence
            .find(sentence.tail(), |it| it.is("until") || it.is("till"))
            .unwrap_or(sentence.tail().end);
        let excepts = |it: &Token| it.is("unless") || it.has(Tags::EXCEPT);
        if sentence.find(sentence.whole(), excepts).is_some() {
            return None;
        }
        let mut when = sentence.front().chain(sentence.tail().start..end).collect_vec();
        if enters.is_some() && sentence.terms(when.iter().copied()).next().is_none() {
            // In "a fault shall select safe mode", the subject is the situation.
            when = sentence.subject().collect();
        }
        let is_outside_mode = |at: &usize| within.as_ref().is_none_or(|it| !it.tokens.contains(at));
        Some(Self {
            situation: sentence.terms(when.iter().copied()).collect(),
            demand: sentence.terms(sentence.main().filter(is_outside_mode)).collect(),
            hours: sentence
                .frame
                .hours
                .filter(|it| sentence.span(sentence.whole()).is_some_and(|own| own.overlaps(it.span))),
            sentence,
            enters,
            within,
            when,
        })
    }

    fn limits(&self) -> impl Iterator<Item = &'s Quantity> + Clone {
        self.when.iter().filter_map(|&at| self.sentence.quantity(at))
    }

    fn is_ban(&self) -> bool {
        let bans = |it: &&Token| it.has(Tags::NEGATION | Tags::BLOCKING) || it.says(Cue::Stopping);
        self.sentence.tokens[self.sentence.main()].iter().filter(bans).count() % 2 == 1
    }

    /// Its main clause as a sentence, without the mode.
    fn demand_text(&self) -> String {
        let main = self.sentence.main();
        let parts = match self.within.as_ref().map(|it| &it.tokens).filter(|it| main.contains(&it.start)) {
            Some(mode) if mode.start < self.sentence.verb => {
                format!("The system {}", self.sentence.quote(self.sentence.verb..main.end))
            }
            Some(mode) => {
                let preposition =
                    (main.start..mode.start).rfind(|&at| self.sentence.tokens[at].has(Tags::PREPOSITION));
                self.sentence.quote(main.start..preposition.unwrap_or(mode.start))
            }
            None => self.sentence.quote(main),
        };
        parts + "."
    }

    fn situation_spans(&self) -> impl Iterator<Item = Span> {
        self.situation
            .terms
            .iter()
            .map(|it| it.span)
            .chain(self.limits().map(|it| it.span))
            .chain(self.hours.map(|it| it.span))
    }
}

/// The conditionals that lead from a situation to an effect, and a demand that applies in the same situation.
struct Chain<'s> {
    /// From the situation to the mode of the effect.
    route: Vec<&'s Conditional<'s>>,
    effect: &'s Conditional<'s>,
    demand: &'s Conditional<'s>,
    situation: f32,
    topic: f32,
}

pub(super) fn prove(sentences: &[Sentence<'_>], matcher: &mut Matcher<'_, '_>) -> Result<Vec<Proof>, Error> {
    let modes = Modes::of(sentences);
    let mentions = sentences.iter().map(|it| modes.in_sentence(it)).collect_vec();
    let names = |role: Role| mentions.iter().flatten().filter(move |it| it.role == role).map(|it| &it.name);
    let entered: FxHashSet<_> = names(Role::Entry).collect();
    if !names(Role::Within).any(|name| entered.contains(&name)) {
        return Ok(Vec::new());
    }
    let mut conditionals = sentences
        .iter()
        .zip(&mentions)
        .filter_map(|(it, own)| Conditional::read(it, own, &entered))
        .collect_vec();
    conditionals.retain(|it| it.within.is_some() || it.hours.is_some() || !it.situation.terms.is_empty());
    matcher.embed(conditionals.iter_mut().flat_map(|it| [&mut it.situation, &mut it.demand]))?;
    let chains = chains(&conditionals, matcher);
    let clashes = clashes(&chains, matcher)?;
    let proven = chains.iter().zip(clashes).filter(|(_, clash)| *clash >= MIN_CONFLICT);
    Ok(proven.map(|(chain, clash)| proof(chain, clash, matcher)).collect())
}

/// For each effect of a mode, the likeliest demands that it may clash with.
fn chains<'s>(conditionals: &'s [Conditional<'s>], matcher: &Matcher<'_, '_>) -> Vec<Chain<'s>> {
    let entries =
        conditionals.iter().filter_map(|it| Some((it.enters.as_ref()?.name.as_slice(), it))).into_group_map();
    let (effects, demands): (Vec<_>, Vec<_>) =
        conditionals.iter().filter(|it| it.enters.is_none()).partition(|it| it.within.is_some());
    let shortlist = Shortlist::new(demands.iter().map(|it| it.demand.terms.iter().copied()));
    let of_effect = |effect: &'s Conditional<'s>| {
        let routes = effect.within.iter().flat_map(|mode| routes(&mode.name, &entries)).collect_vec();
        let chain = |demand: &'s Conditional<'s>| {
            let topic =
                Some(matcher.likeness(&effect.demand, &demand.demand)).filter(|&it| it >= MIN_TOPIC)?;
            let scored = routes.iter().map(|route| (route, same_situation(route[0], demand, matcher)));
            let (route, situation) = scored.rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
            (situation >= MIN_SITUATION).then(|| Chain {
                route: route.clone(),
                effect,
                demand,
                situation,
                topic,
            })
        };
        let near =
            shortlist.near(effect.demand.terms.iter().copied()).into_iter().filter(|_| !routes.is_empty());
        let score = |it: &Chain<'_>| it.situation + it.topic;
        near.filter_map(|at| chain(demands[at]))
            .k_largest_by(MAX_DEMANDS, |a, b| score(a).total_cmp(&score(b)))
    };
    effects.into_iter().flat_map(of_effect).collect()
}

/// The ways into a mode, the shortest first. Each starts at a conditional whose situation is no mode.
fn routes<'s>(
    mode: &[Stem],
    entries: &HashMap<&[Stem], Vec<&'s Conditional<'s>>>,
) -> Vec<Vec<&'s Conditional<'s>>> {
    let into = |mode: &[Stem]| entries.get(mode).into_iter().flatten().copied();
    let (mut open, mut done) = (into(mode).take(MAX_ROUTES).map(|it| vec![it]).collect_vec(), Vec::new());
    // The effect and the demand are members too.
    for _ in 0..MAX_MEMBERS - 2 {
        done.extend(open.extract_if(.., |route| route[0].within.is_none()));
        let longer = |route: &Vec<&'s Conditional<'s>>| {
            let earlier = route[0].within.iter().flat_map(|mode| into(&mode.name));
            earlier.take(MAX_ROUTES).map(|it| [&[it], route.as_slice()].concat()).collect_vec()
        };
        open = open.iter().flat_map(longer).take(MAX_ROUTES).collect();
    }
    done
}

/// How likely it is that the demand applies whenever the entry does, or at some of those times.
fn same_situation(entry: &Conditional<'_>, demand: &Conditional<'_>, matcher: &Matcher<'_, '_>) -> f32 {
    if let Some((a, b)) = entry.hours.zip(demand.hours) {
        return f32::from(a.overlap(b));
    }
    let is_negated = |conditional: &Conditional<'_>| {
        conditional
            .when
            .iter()
            .map(|&at| &conditional.sentence.tokens[at])
            .any(|it| it.has(Tags::NEGATION) || it.is("without"))
    };
    let limits =
        entry.limits().cartesian_product(demand.limits()).filter_map(|(a, b)| a.overlap(b)).collect_vec();
    let is_over =
        |conditional: &Conditional<'_>| conditional.situation.terms.iter().any(|it| it.says(Cue::Ending));
    // A mode that is entered after a delay leaves time for a demand that is limited in time.
    let has_time = |it: &Quantity| it.dimension == "time";
    let leaves_time = entry.sentence.frame.quantities.iter().any(has_time)
        && demand.sentence.frame.quantities.iter().any(|it| it.is_duration);
    if is_negated(entry) != is_negated(demand)
        || (is_over(demand) && !is_over(entry))
        || leaves_time
        || limits.contains(&Overlap::Disjoint)
    {
        return 0.0;
    }
    let bonus = if limits.is_empty() { 0.0 } else { SAME_DIMENSION };
    bonus + matcher.similarity(&entry.situation, &demand.situation)
}

/// For each chain, the probability that its effect and its demand cannot both hold.
fn clashes(chains: &[Chain<'_>], matcher: &mut Matcher<'_, '_>) -> Result<Vec<f32>, Error> {
    let by_words = |it: &Chain<'_>| {
        f32::from(it.topic >= MIN_TOPIC_BY_WORDS && it.effect.is_ban() != it.demand.is_ban())
    };
    let Some((_, models)) = matcher.models.as_mut().filter(|_| !chains.is_empty()) else {
        return Ok(chains.iter().map(by_words).collect());
    };
    let texts = chains.iter().map(|it| [it.effect, it.demand].map(Conditional::demand_text)).collect_vec();
    let inputs = texts.iter().map(|it| it.each_ref().map(String::as_str)).collect_vec();
    let scores = models.entail(&inputs, |_| false, matcher.ledger)?;
    matcher.ledger.enter(Stage::Judge);
    Ok(chains
        .iter()
        .zip(scores)
        .map(|(chain, it)| it.map_or(by_words(chain), |it| it.forward.contradiction))
        .collect())
}

fn proof(chain: &Chain<'_>, clash: f32, matcher: &Matcher<'_, '_>) -> Proof {
    let Chain { route, effect, demand, .. } = chain;
    let mode = |conditional: &Conditional<'_>, mention: &Option<Mention>| {
        mention.as_ref().and_then(|it| conditional.sentence.span(it.tokens.clone()))
    };
    let when = |conditional: &Conditional<'_>| {
        conditional.hours.map_or_else(
            || conditional.sentence.quote_some(conditional.when.iter().copied()),
            |it| it.span.quote(conditional.sentence.text),
        )
    };
    let leads = route.iter().map(|it| {
        let entered = mode(it, &it.enters).map(|span| span.quote(it.sentence.text)).unwrap_or_default();
        format!("{entered} ({})", matcher.name(it.sentence))
    });
    let reason = format!(
        "“{}” leads to {}. There, {} says “{}”. But {} says “{}”, for “{}”.",
        when(route[0]),
        leads.format(", and that to "),
        matcher.name(effect.sentence),
        effect.sentence.quote(effect.sentence.main()),
        matcher.name(demand.sentence),
        demand.sentence.quote(demand.sentence.main()),
        when(demand),
    );
    let of_entry = |it: &&Conditional<'_>| {
        (it.sentence.statement, it.situation_spans().chain(mode(it, &it.enters)).collect())
    };
    let of_demand = |it: &&Conditional<'_>| {
        let spans = it.demand.terms.iter().map(|term| term.span).chain(mode(it, &it.within));
        (it.sentence.statement, spans.chain(it.situation_spans()).collect())
    };
    let members = route.iter().map(of_entry).chain([effect, demand].map(of_demand)).collect();
    Proof { kind: Kind::Chain, members, reason, similarity: chain.situation.midpoint(clash) }
}
