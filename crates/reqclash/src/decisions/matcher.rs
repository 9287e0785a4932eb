//! Matches the requirements that a decision quotes to those of the current specification.

use std::cell::OnceCell;
use std::io::ErrorKind;

use itertools::Itertools;
use reqclash_core::spec::{RequirementId, Requirements, SkipKind, normalise};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Decisions;
use super::edits::{MIN_EDIT_OVERLAP, WordIndex, Words};
use crate::loaded::LoadedSpecification;
use crate::{Quote, Record};

/// Files may reuse an id, so the same id in another file must also share this fraction of the words.
const MIN_MOVED_OVERLAP: f32 = 0.3;
/// At most this many requirements with one text or id are tried, since every combination is fingerprinted.
const MAX_COPIES: usize = 16;

pub(super) struct RequirementMatcher<'a> {
    decisions: &'a Decisions,
    loaded: &'a LoadedSpecification,
    requirements: &'a Requirements,
    /// The name in the decisions of each file that was read.
    stored_names: FxHashMap<&'a str, String>,
    /// The files that were read, by their names in the decisions.
    read_files: FxHashSet<String>,
    by_text: FxHashMap<String, Vec<RequirementId>>,
    by_id: FxHashMap<&'a str, Vec<RequirementId>>,
    /// Built only when a quoted text is no longer in the specification.
    word_index: OnceCell<WordIndex>,
    /// What other settings would have read, also built only then.
    unchosen: OnceCell<Unchosen>,
}

/// Normalised texts that the files hold, and that are not requirements under these settings.
struct Unchosen {
    attributes: FxHashSet<String>,
    /// All that was skipped, as one text for each file.
    skipped: FxHashMap<String, String>,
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
            loaded,
            unchosen: OnceCell::new(),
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
        let file = || self.decisions.folder().join(&quote.source).symlink_metadata();
        self.read_files.contains(&quote.source) || file().is_err_and(|it| it.kind() == ErrorKind::NotFound)
    }

    /// Whether the quoted text is still in its file, in a column or on a sheet that this check did not read.
    pub(super) fn is_passed_over(&self, quote: &Quote, matches: &[RequirementId]) -> bool {
        let (text, words) = (normalise(&quote.text), Words::of(&quote.text));
        if matches.iter().any(|&at| normalise(&self.requirements[at].text) == text) {
            return false;
        }
        let has_closer_attribute = |&at: &RequirementId| {
            let least = words.overlap(&Words::of(&self.requirements[at].text)).max(MIN_EDIT_OVERLAP);
            self.requirements[at].attributes.iter().any(|(_, value)| words.overlap(&Words::of(value)) > least)
        };
        let unchosen = self.unchosen.get_or_init(|| self.unchosen());
        unchosen.attributes.contains(&text)
            || unchosen.skipped.get(&quote.source).is_some_and(|skipped| skipped.contains(&text))
            || matches.iter().any(has_closer_attribute)
    }

    fn unchosen(&self) -> Unchosen {
        let values = self.requirements.iter().flat_map(|(_, it)| &it.attributes).map(|(_, value)| value);
        let mut skipped = FxHashMap::<_, String>::default();
        for it in self.loaded.skipped.iter().filter(|it| it.kind == SkipKind::NotChosen) {
            if let Some(name) = self.stored_names.get(&*it.source) {
                skipped.entry(name.clone()).or_default().extend([&normalise(&it.text), "\n"]);
            }
        }
        Unchosen {
            attributes: values.filter(|value| value.contains(' ')).map(|value| normalise(value)).collect(),
            skipped,
        }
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
        let own = Words::of(&quote.text);
        let is_same_requirement = |&at: &RequirementId| {
            self.stored_names.get(&*requirements[at].source) == Some(&quote.source)
                || own.overlap(&Words::of(&requirements[at].text)) >= MIN_MOVED_OVERLAP
        };
        let same_id = self.by_id.get(quote.id.as_str()).into_iter().flatten().copied();
        let index =
            self.word_index.get_or_init(|| WordIndex::new(requirements.iter().map(|(_, it)| &*it.text)));
        let edits = index.edits(&own, &others.map(|other| Words::of(&other.text)).collect_vec());
        same_id
            .filter(is_same_requirement)
            .take(MAX_COPIES)
            .chain(edits.into_iter().take(MAX_COPIES).map(RequirementId::new))
            .collect()
    }
}
