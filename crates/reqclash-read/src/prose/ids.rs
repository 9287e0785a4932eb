//! Tells an id from a name with digits in it, such as "RS-232", by how many others share its prefix.

use std::collections::{HashMap, HashSet};

use crate::text::{id, label, wording};

/// A first word without punctuation after it is an id if this many share its prefix. Two may be product names.
const FEWEST_BARE_IDS: usize = 3;
/// A word in brackets or in a heading is an id if this many share its prefix.
const FEWEST_MARKED_IDS: usize = 2;

/// The words that open or close a document's passages and might be ids.
#[derive(Default)]
pub(super) struct Ids {
    /// The candidates by their prefix, which is what precedes the first digit.
    by_prefix: HashMap<String, HashSet<String>>,
    /// How many passages each candidate closes.
    closings: HashMap<String, usize>,
    /// The prefixes that some normative passage has.
    normative: HashSet<String>,
}

impl Ids {
    pub(super) fn among<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let mut ids = Self::default();
        for text in texts {
            let closing = label::trailing_id(text);
            for (id, _) in
                [label::leading_id(text).or_else(|| label::bare_id(text)), closing].into_iter().flatten()
            {
                ids.by_prefix.entry(id::prefix(id).to_owned()).or_default().insert(id.to_owned());
                if !ids.normative.contains(id::prefix(id)) && wording::is_normative(text) {
                    ids.normative.insert(id::prefix(id).to_owned());
                }
            }
            if let Some((id, _)) = closing {
                *ids.closings.entry(id.to_owned()).or_default() += 1;
            }
        }
        ids
    }

    /// The id that opens `text`, and the rest.
    pub(super) fn leading<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        // "USB 3:" may open a sentence about USB 3, so an id with a space needs some proof.
        let is_proven = |id: &str| {
            self.normative.contains(id::prefix(id)) || self.count_with_prefix(id) >= FEWEST_BARE_IDS
        };
        let found = label::leading_id(text)
            .filter(|(id, _)| !id.contains(' ') || is_proven(id))
            .or_else(|| label::bare_id(text).filter(|(id, _)| self.count_with_prefix(id) >= FEWEST_BARE_IDS));
        found.map(|(id, rest)| (id, rest.trim_start()))
    }

    /// The id that closes `text`, and the rest. One that closes several passages is a reference.
    pub(super) fn trailing<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        label::trailing_id(text).filter(|(id, _)| {
            self.count_with_prefix(id) >= FEWEST_MARKED_IDS && self.closings.get(*id) == Some(&1)
        })
    }

    /// The requirement that a heading names, and its title. "RS-232 Interface" names none.
    pub(super) fn in_heading<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let is_set_off = |id: &str| text.strip_prefix(id).is_none_or(|rest| rest.starts_with(':'));
        let leading = self.leading(text).filter(|(id, _)| !id::is_section_number(id));
        leading
            .filter(|(id, _)| self.count_with_prefix(id) >= FEWEST_MARKED_IDS || is_set_off(id))
            .or_else(|| self.trailing(text))
    }

    /// Whether a passage is an entry of a bibliography: it names a year, and none like it is normative.
    pub(super) fn is_citation(&self, id: &str, text: &str) -> bool {
        let is_year = |word: &str| word.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
        let mut fields =
            text.split([',', '(', ')', '.']).filter_map(|field| field.split_whitespace().next_back());
        !self.normative.contains(id::prefix(id))
            && text.matches([',', '"', '“', '(']).count() > 1
            && fields.any(is_year)
    }

    fn count_with_prefix(&self, id: &str) -> usize {
        self.by_prefix.get(id::prefix(id)).map_or(0, HashSet::len)
    }
}
