//! Which findings a change brought, and which it removed.
//!
//! The requirements decide that, and not the two lists of findings alone. The judge also reads a pair's headings and
//! neighbours, so it may change its mind about two requirements that nobody has touched.

use itertools::Itertools;
use reqclash_core::spec::{RequirementId, normalise, normalise_keeping_units};
use reqclash_core::{Finding, Step};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Report;
use crate::decisions::is_edit;
use crate::loaded::{DRAFT_ID, LoadedSpecification};

/// A requirement may have many copies, and a few of their combinations are enough to find a group that compares them.
const MAX_COMBINATIONS: usize = 4096;

/// Two versions of a specification.
pub(crate) struct Comparison<'a> {
    old: Version<'a>,
    new: Version<'a>,
}

struct Version<'a> {
    loaded: &'a LoadedSpecification,
    /// The selected requirements that have each text and inherited context, in the order of the files.
    by_key: FxHashMap<String, Vec<RequirementId>>,
}

/// How the findings of two versions differ.
#[derive(Default)]
pub(crate) struct Difference {
    /// The members of the new version's findings that the change did not bring.
    unchanged: FxHashSet<Vec<RequirementId>>,
    /// The fingerprints of those that were findings before, in other words.
    reworded: FxHashSet<String>,
    pub removed: Vec<crate::Finding>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(old: &'a LoadedSpecification, new: &'a LoadedSpecification) -> Self {
        let (old, new) = rayon::join(|| Version::new(old), || Version::new(new));
        Self { old, new }
    }

    /// The old requirements that have lost their wording, or one of their copies.
    pub(crate) fn gone(&self) -> FxHashSet<RequirementId> {
        let fewer = self.old.by_key.iter().filter(|(key, copies)| self.new.copies(key).len() < copies.len());
        fewer.flat_map(|(_, copies)| copies).copied().collect()
    }

    /// `before` needs only the old findings that hold a requirement that is [gone](Self::gone).
    pub(crate) fn of_findings(&self, before: Vec<Finding>, now: &[Finding]) -> Difference {
        let (unchanged, brought): (Vec<_>, Vec<_>) =
            now.iter().partition(|it| self.new.has_kept(it, &self.old));
        let mut difference = Difference {
            unchanged: unchanged.iter().map(|it| it.requirements().collect()).collect(),
            ..Difference::default()
        };
        // An edit leaves some member's text or id as it was, by which its finding is looked up.
        let index =
            brought.iter().flat_map(|&it| self.new.names(it).map(move |name| (name, it))).into_group_map();
        let mut removed = Vec::new();
        for old in before {
            let mut related = self.old.names(&old).filter_map(|name| index.get(&name)).flatten().copied();
            if let Some(new) = related
                .clone()
                .find(|new| self.old.texts(&old) == self.new.texts(new) && new.verdict >= old.verdict)
            {
                // Only the context has changed, as when a requirement moves to another parent.
                difference.unchanged.insert(new.requirements().collect());
            } else if let Some(new) = related.find(|new| self.is_rewording(&old, new)) {
                difference.reworded.insert(new.fingerprint.clone());
            } else if !self.old.has_kept(&old, &self.new) {
                removed.push(old);
            }
        }
        difference.removed = crate::Finding::numbered(&self.old.loaded.requirements, removed, 'G');
        difference
    }

    fn is_rewording(&self, old: &Finding, new: &Finding) -> bool {
        let mut unmatched = new.requirements().map(|it| &self.new.loaded.requirements[it]).collect_vec();
        let mut edited = old.requirements().map(|it| &self.old.loaded.requirements[it]).collect_vec();
        edited.retain(|old| {
            let same = unmatched.iter().position(|new| normalise(&new.text) == normalise(&old.text));
            same.map(|at| unmatched.remove(at)).is_none()
        });
        edited.len() == unmatched.len()
            && edited.iter().all(|old| {
                unmatched
                    .iter()
                    .any(|new| new.id == old.id || new.id == DRAFT_ID || is_edit(&old.text, &new.text))
            })
    }
}

impl<'a> Version<'a> {
    fn new(loaded: &'a LoadedSpecification) -> Self {
        let mut by_key = FxHashMap::<_, Vec<_>>::default();
        loaded.selected().for_each(|it| by_key.entry(loaded.requirements.content(it)).or_default().push(it));
        Self { loaded, by_key }
    }

    fn copies(&self, key: &str) -> &[RequirementId] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    /// Whether the `other` version has all members of this version's finding, and compares them.
    fn has_kept(&self, finding: &Finding, other: &Self) -> bool {
        let keys = finding.requirements().map(|it| self.loaded.requirements.content(it)).collect_vec();
        // Each further copy of a text is one finding, which the other version has only if it has as many copies.
        let is_surplus = |(member, key): (RequirementId, &String)| {
            self.copies(key).iter().position(|&it| it == member) >= Some(other.copies(key).len())
        };
        let is_of_copies = keys.iter().all_equal() && finding.decided_by != Step::Reviewer;
        let combinations = keys.iter().map(|key| other.copies(key).iter().copied()).multi_cartesian_product();
        !(is_of_copies && finding.requirements().zip(&keys).any(is_surplus))
            && combinations
                .take(MAX_COMBINATIONS)
                .any(|members| members.iter().all_unique() && other.loaded.group_of(&members).is_some())
    }

    /// The members' own texts, sorted.
    fn texts(&self, finding: &Finding) -> Vec<String> {
        let texts = finding.requirements().map(|it| &self.loaded.requirements[it].text);
        texts.map(|text| normalise_keeping_units(text)).sorted().collect()
    }

    /// The members' texts and ids.
    fn names(&self, finding: &Finding) -> impl Iterator<Item = String> + Clone + use<> {
        let ids = finding.requirements().map(|it| self.loaded.requirements[it].id.clone());
        ids.chain(self.texts(finding)).collect_vec().into_iter()
    }
}

impl Difference {
    pub(crate) fn stays(&self, finding: &Finding) -> bool {
        self.unchanged.contains(&finding.requirements().collect_vec())
    }

    pub(crate) fn mark_reworded(&self, report: &mut Report) {
        report.findings.iter_mut().for_each(|it| it.reworded = self.reworded.contains(&it.fingerprint));
    }
}
