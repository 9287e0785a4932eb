//! What has become of the decided pairs that a check did not find again.

use std::cell::OnceCell;

use itertools::Itertools;
use reqclash_core::{Outcome, normalise};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Decisions, Quote, Record};
use crate::Error;
use crate::check::Subject;

/// With no id to go by, a text is an edit of another if they share this much of their words.
const SIMILAR: f32 = 0.6;
/// In another file, the same id needs this much to be the same requirement.
const RELATED: f32 = 0.3;
/// How many requirements with one text or id are tried.
const COPIES: usize = 16;

#[derive(Default)]
pub(crate) struct History {
    /// By the index of the finding that the pair has turned into.
    pub lapsed: FxHashMap<usize, Vec<Record>>,
    pub resolved: Vec<Record>,
    pub unexamined: Vec<Record>,
}

/// What a check may have left out without a trace.
#[derive(Clone, Copy)]
pub(crate) struct Coverage {
    pub has_all_sheets: bool,
    /// Whether it was stopped before it had found all its candidates.
    pub is_cut_short: bool,
}

impl History {
    pub(crate) fn new(
        decisions: &Decisions,
        subject: &Subject,
        outcome: &Outcome,
        coverage: Coverage,
    ) -> Result<Self, Error> {
        let mut records = decisions.load()?;
        outcome.findings.iter().for_each(|finding| _ = records.remove(&finding.fingerprint));
        let mut history = Self::default();
        if records.is_empty() {
            return Ok(history);
        }
        let today = Today::new(decisions, subject);
        let fingerprint = |pair| subject.specification.fingerprint_of(pair);
        let findings: FxHashMap<_, _> =
            outcome.findings.iter().enumerate().map(|(at, it)| (it.fingerprint.as_str(), at)).collect();
        let unjudged: FxHashSet<_> =
            outcome.not_judged.iter().map(|it| fingerprint(it.requirements)).collect();
        for record in records.into_values() {
            let [a, b] = [(&record.a, &record.b), (&record.b, &record.a)]
                .map(|(own, other)| today.successors(own, other));
            let pairs =
                a.iter().cartesian_product(&b).filter(|(a, b)| a != b).map(|(&a, &b)| [a, b]).collect_vec();
            let fingerprints = pairs.iter().map(|&pair| fingerprint(pair)).collect_vec();
            let is_unchanged = fingerprints.contains(&record.fingerprint);
            let is_in_view = |quote: &Quote, successors: &[usize]| {
                today.covers(quote) && (coverage.has_all_sheets || !successors.is_empty())
            };
            let is_examined = !coverage.is_cut_short
                && is_in_view(&record.a, &a)
                && is_in_view(&record.b, &b)
                && pairs.iter().all(|pair| subject.group_of(pair).is_some())
                && !fingerprints.iter().any(|it| unjudged.contains(it));
            match fingerprints.iter().find_map(|it| findings.get(it.as_str())).filter(|_| !is_unchanged) {
                Some(&finding) => history.lapsed.entry(finding).or_default().push(record),
                // If the texts are the same, only the settings can have made the finding go away.
                None if is_examined && !is_unchanged => history.resolved.push(record),
                None => history.unexamined.push(record),
            }
        }
        history
            .lapsed
            .values_mut()
            .for_each(|records| records.sort_by(|a, b| b.decision.at.cmp(&a.decision.at)));
        Ok(history)
    }
}

/// The specification as it is now.
struct Today<'a> {
    decisions: &'a Decisions,
    subject: &'a Subject,
    /// Each file that was read, as the decisions name it.
    sources: FxHashMap<&'a str, String>,
    by_text: FxHashMap<String, Vec<usize>>,
    by_id: FxHashMap<&'a str, Vec<usize>>,
    words: OnceCell<Vec<Words>>,
}

type Words = FxHashSet<String>;

impl<'a> Today<'a> {
    fn new(decisions: &'a Decisions, subject: &'a Subject) -> Self {
        let sources =
            subject.hashes.iter().map(|(source, _)| (source.as_str(), decisions.source(source))).collect();
        let (mut by_text, mut by_id) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (at, it) in subject.specification.requirements().iter().enumerate() {
            by_text.entry(normalise(&it.text)).or_default().push(at);
            by_id.entry(it.id.as_str()).or_default().push(at);
        }
        Self { decisions, subject, sources, by_text, by_id, words: OnceCell::new() }
    }

    /// Whether the requirement's file was read, or is gone.
    fn covers(&self, quote: &Quote) -> bool {
        self.sources.values().contains(&quote.source) || !self.decisions.folder().join(&quote.source).exists()
    }

    /// The requirements that `quote` may have become: by its text, its id, or else its words.
    fn successors(&self, quote: &Quote, partner: &Quote) -> Vec<usize> {
        let requirements = self.subject.specification.requirements();
        let own = words(&quote.text);
        let is_heir = |&at: &usize| {
            self.sources.get(&*requirements[at].source) == Some(&quote.source)
                || overlap(&own, &words(&requirements[at].text)) >= RELATED
        };
        let mut same_text = self.by_text.get(&normalise(&quote.text)).cloned().unwrap_or_default();
        same_text.sort_by_key(|&at| requirements[at].id != quote.id);
        let same_id = self.by_id.get(quote.id.as_str()).into_iter().flatten().copied().filter(is_heir);
        // Of two copies, one may have been edited.
        if same_text.len() > usize::from(normalise(&quote.text) == normalise(&partner.text)) {
            same_text.truncate(COPIES);
            return same_text;
        }
        let all = self.words.get_or_init(|| requirements.iter().map(|it| words(&it.text)).collect());
        let partners = words(&partner.text);
        let others =
            all.iter().enumerate().filter(|(_, it)| **it != partners).map(|(at, it)| (at, overlap(&own, it)));
        let similar = others
            .filter(|&(_, share)| share >= SIMILAR)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(at, _)| at);
        same_id.take(COPIES).chain(similar).collect()
    }
}

fn words(text: &str) -> Words {
    normalise(text)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn overlap(a: &Words, b: &Words) -> f32 {
    let shared = a.intersection(b).count();
    shared as f32 / (a.len() + b.len() - shared).max(1) as f32
}
