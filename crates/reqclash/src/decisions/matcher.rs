//! Matches the requirements that a decision quotes to those of the current specification.

use std::cell::OnceCell;

use itertools::Itertools;
use reqclash_core::spec::{RequirementId, Requirements, normalise};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Decisions;
use crate::loaded::LoadedSpecification;
use crate::{Quote, Record};

/// A text counts as an edit of another if they share at least this fraction of their words.
const MIN_EDIT_OVERLAP: f32 = 0.6;
/// Files may reuse an id, so the same id in another file must also share this fraction of the words.
const MIN_MOVED_OVERLAP: f32 = 0.3;
/// At most this many requirements with one text or id are tried, since every combination is fingerprinted.
const MAX_COPIES: usize = 16;

pub(super) struct RequirementMatcher<'a> {
    decisions: &'a Decisions,
    requirements: &'a Requirements,
    /// The name in the decisions of each file that was read.
    stored_names: FxHashMap<&'a str, String>,
    /// The files that were read, by their names in the decisions.
    read_files: FxHashSet<String>,
    by_text: FxHashMap<String, Vec<RequirementId>>,
    by_id: FxHashMap<&'a str, Vec<RequirementId>>,
    /// Built only when a quoted text is no longer in the specification.
    word_index: OnceCell<WordIndex>,
}

impl<'a> RequirementMatcher<'a> {
    pub(super) fn new(decisions: &'a Decisions, loaded: &'a LoadedSpecification) -> Self {
        let requirements = &*loaded.requirements;
        let sources = loaded.hashes.iter().map(|(source, _)| source.as_str());
        let stored_names: FxHashMap<_, _> = sources.map(|it| (it, decisions.stored_name(it))).collect();
        let read_files = stored_names.values().cloned().collect();
        let (mut by_text, mut by_id) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (at, it) in requirements.iter() {
            by_text.entry(normalise(&it.text)).or_default().push(at);
            by_id.entry(it.id.as_str()).or_default().push(at);
        }
        Self {
            decisions,
            requirements,
            stored_names,
            read_files,
            by_text,
            by_id,
            word_index: OnceCell::new(),
        }
    }

    /// Whether the quote's file was read by this check, or no longer exists.
    pub(super) fn is_read_or_deleted(&self, quote: &Quote) -> bool {
        self.read_files.contains(&quote.source) || !self.decisions.folder().join(&quote.source).exists()
    }

    /// For each quote of `record`, the requirements that it may have become.
    pub(super) fn matches(&self, record: &Record) -> Vec<Vec<RequirementId>> {
        let others = |own| record.quotes().enumerate().filter(move |&(at, _)| at != own).map(|(_, it)| it);
        record.quotes().enumerate().map(|(at, quote)| self.matches_of(quote, others(at))).collect()
    }

    /// Matches by text if it can, and otherwise by id and by shared words. `others` are the record's other quotes.
    fn matches_of<'q>(
        &self,
        quote: &Quote,
        others: impl Iterator<Item = &'q Quote> + Clone,
    ) -> Vec<RequirementId> {
        let (requirements, text) = (self.requirements, normalise(&quote.text));
        let mut same_text = self.by_text.get(&text).cloned().unwrap_or_default();
        // Quotes with one text need a requirement each. If there are fewer, one of them was edited.
        if same_text.len() > others.clone().filter(|other| normalise(&other.text) == text).count() {
            same_text.sort_by_key(|&at| requirements[at].id != quote.id);
            same_text.truncate(MAX_COPIES);
            return same_text;
        }
        let own = words(&quote.text);
        let is_same_requirement = |&at: &RequirementId| {
            self.stored_names.get(&*requirements[at].source) == Some(&quote.source)
                || overlap(&own, &words(&requirements[at].text)) >= MIN_MOVED_OVERLAP
        };
        let same_id = self.by_id.get(quote.id.as_str()).into_iter().flatten().copied();
        let index =
            self.word_index.get_or_init(|| WordIndex::new(requirements.iter().map(|(_, it)| &*it.text)));
        let edit = index.closest_edit(&own, &others.map(|other| words(&other.text)).collect_vec());
        same_id.filter(is_same_requirement).take(MAX_COPIES).chain(edit.map(RequirementId::new)).collect()
    }
}

type Words = FxHashSet<String>;

/// An inverted index, which finds an edited text without comparing it with every text.
struct WordIndex {
    texts: Vec<Words>,
    /// The texts that contain each word, ascending.
    by_word: FxHashMap<String, Vec<usize>>,
}

impl WordIndex {
    fn new<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let texts = texts.map(words).collect_vec();
        let mut by_word = FxHashMap::<_, Vec<_>>::default();
        for (at, words) in texts.iter().enumerate() {
            words.iter().for_each(|word| by_word.entry(word.clone()).or_default().push(at));
        }
        Self { texts, by_word }
    }

    /// The text that overlaps most with `old`, if that is enough for an edit. The `excluded` texts are skipped.
    fn closest_edit(&self, old: &Words, excluded: &[Words]) -> Option<usize> {
        // An edit lacks at most this many of the old words. It therefore contains one of any larger set of
        // them, so it is enough to look up the rarest.
        let max_missing = old.len() - (MIN_EDIT_OVERLAP * old.len() as f32) as usize;
        let postings = old.iter().map(|word| self.by_word.get(word).map_or(&[][..], Vec::as_slice));
        let rarest = postings.k_smallest_by_key(max_missing + 1, |texts| texts.len());
        let candidates = rarest.kmerge().dedup().filter(|&&at| !excluded.contains(&self.texts[at]));
        let overlaps = candidates.map(|&at| (at, overlap(old, &self.texts[at])));
        let edits = overlaps.filter(|&(_, overlap)| overlap >= MIN_EDIT_OVERLAP);
        edits.max_by(|x, y| x.1.total_cmp(&y.1)).map(|(at, _)| at)
    }
}

fn words(text: &str) -> Words {
    normalise(text)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The Jaccard index of two sets of words.
fn overlap(x: &Words, y: &Words) -> f32 {
    let shared = x.intersection(y).count();
    shared as f32 / (x.len() + y.len() - shared).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_found_though_it_has_lost_the_rarest_words() {
        let texts = ["A horn shall sound.", "The lid shall lock, and stay so.", "The lid shall", "Lock"];
        let index = WordIndex::new(texts.into_iter());
        let old = words("The old lid shall creak.");
        assert_eq!(index.closest_edit(&old, &[]), Some(2));
        assert_eq!(index.closest_edit(&old, &[words(texts[2])]), None);
    }
}
