//! Finds, in the specification as it is now, the requirements that a decision quotes.

use std::cell::OnceCell;

use reqclash_core::{Requirement, normalise};
use rustc_hash::{FxHashMap, FxHashSet};

use super::likeness::{Concordance, overlap, words};
use super::{Decisions, Quote};
use crate::check::Subject;

/// In another file, the same id needs this share of its words to be the same requirement.
const RELATED: f32 = 0.3;
/// How many requirements with one text or id are tried.
const COPIES: usize = 16;

pub(super) struct Today<'a> {
    decisions: &'a Decisions,
    requirements: &'a [Requirement],
    /// Each file that was read, and its name in the decisions.
    sources: FxHashMap<&'a str, String>,
    /// Those names.
    read: FxHashSet<String>,
    by_text: FxHashMap<String, Vec<usize>>,
    by_id: FxHashMap<&'a str, Vec<usize>>,
    concordance: OnceCell<Concordance>,
}

impl<'a> Today<'a> {
    pub(super) fn new(decisions: &'a Decisions, subject: &'a Subject) -> Self {
        let requirements = subject.specification.requirements();
        let sources: FxHashMap<_, _> =
            subject.hashes.iter().map(|(source, _)| (source.as_str(), decisions.source(source))).collect();
        let read = sources.values().cloned().collect();
        let (mut by_text, mut by_id) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (at, it) in requirements.iter().enumerate() {
            by_text.entry(normalise(&it.text)).or_default().push(at);
            by_id.entry(it.id.as_str()).or_default().push(at);
        }
        Self { decisions, requirements, sources, read, by_text, by_id, concordance: OnceCell::new() }
    }

    /// Whether the requirement's file was read, or is gone.
    pub(super) fn covers(&self, quote: &Quote) -> bool {
        self.read.contains(&quote.source) || !self.decisions.folder().join(&quote.source).exists()
    }

    /// The requirements that `quote` may have become: by its text, its id, or else its words.
    pub(super) fn successors(&self, quote: &Quote, partner: &Quote) -> Vec<usize> {
        let requirements = self.requirements;
        let mut same_text = self.by_text.get(&normalise(&quote.text)).cloned().unwrap_or_default();
        same_text.sort_by_key(|&at| requirements[at].id != quote.id);
        // Of two copies, one may have been edited.
        if same_text.len() > usize::from(normalise(&quote.text) == normalise(&partner.text)) {
            same_text.truncate(COPIES);
            return same_text;
        }
        let own = words(&quote.text);
        let is_heir = |&at: &usize| {
            self.sources.get(&*requirements[at].source) == Some(&quote.source)
                || overlap(&own, &words(&requirements[at].text)) >= RELATED
        };
        let same_id = self.by_id.get(quote.id.as_str()).into_iter().flatten().copied().filter(is_heir);
        let concordance =
            self.concordance.get_or_init(|| Concordance::of(requirements.iter().map(|it| &*it.text)));
        same_id.take(COPIES).chain(concordance.edit_of(&own, &words(&partner.text))).collect()
    }
}
