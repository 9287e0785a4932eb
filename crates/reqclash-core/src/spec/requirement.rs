//! Requirements as their files state them, with their frames and their parents.

use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::glossary::Distinctions;
use super::{Glossary, RequirementId, parents};
use crate::frame::{Aliases, Frame};
use crate::lexicon::Stem;

/// A requirement inherits from this many ancestors at most.
const MAX_ANCESTORS: usize = 64;
/// A fingerprint covers this many of them. It must never change.
const FINGERPRINTED_ANCESTORS: usize = 8;
/// The most letters in the symbol of a unit, such as "MBps".
const LONGEST_SYMBOL: usize = 4;

/// Whose document a requirement is in, when one is checked against another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Party {
    /// The document that is checked, such as a supplier's.
    Theirs,
    /// The document that it is checked against.
    Ours,
}

/// One requirement, with what surrounds it in its file.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// Its id, which is unique within its source.
    pub id: String,
    /// The text as written.
    pub text: String,
    /// A short name.
    pub title: Option<String>,
    /// The heading that it stands under.
    pub section: Option<String>,
    /// The id of the requirement that it refines.
    pub parent: Option<String>,
    /// The file of that requirement, if it is another.
    pub parent_source: Option<Arc<str>>,
    /// Its other columns or fields. A name may be repeated.
    pub attributes: Vec<(String, String)>,
    /// The file, as the user named it.
    pub source: Arc<str>,
    /// The file and the place in it: `spec.csv:12`.
    pub location: String,
    /// The line of that place, in a file that has lines.
    pub line: Option<u64>,
    /// Whose it is, if one document is checked against another.
    pub party: Option<Party>,
}

impl Requirement {
    /// A requirement that comes from no file.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        let id = id.into();
        Self {
            location: id.clone(),
            line: None,
            party: None,
            id,
            text: text.into(),
            title: None,
            section: None,
            parent: None,
            parent_source: None,
            attributes: Vec::new(),
            source: "".into(),
        }
    }
}

/// Every requirement of the files, in their order, including those that a filter leaves out.
#[derive(Debug)]
pub struct Requirements {
    requirements: Vec<Requirement>,
    frames: Vec<Frame>,
    parents: Vec<Option<RequirementId>>,
    /// The normalised texts that occur with units in more than one case, as in "5 mW" and "5 MW".
    ambiguous: FxHashSet<String>,
    pub(super) aliases: Aliases,
    pub(super) distinctions: Distinctions,
    parts: Vec<(Frame, Vec<Frame>)>,
}

impl Requirements {
    /// Frames the requirements, and finds their parents.
    pub fn new(requirements: Vec<Requirement>, glossary: &Glossary) -> Self {
        let mut aliases = Aliases::default();
        let distinctions = glossary.register(&mut aliases);
        // They are sorted, so that the order of the file does not decide between two definitions.
        let definitions =
            requirements.iter().map(|it| it.text.as_str()).filter(|text| text.contains('(')).sorted();
        definitions.for_each(|text| aliases.learn_abbreviations(text));
        let frames = requirements.par_iter().map(|it| Frame::parse_with(&it.text, &aliases)).collect();

        let parents =
            parents::indices(&requirements).into_iter().map(|it| it.map(RequirementId::new)).collect();
        let cases: FxHashSet<_> =
            requirements.par_iter().map(|it| (normalise(&it.text), unit_case(&it.text))).collect();
        let ambiguous = cases.into_iter().map(|(text, _)| text).duplicates().collect();
        let frame = |name: &String| Frame::parse_with(name, &aliases);
        let parts = glossary
            .parts
            .iter()
            .map(|(whole, parts)| (frame(whole), parts.iter().map(frame).collect()))
            .collect();
        Self { requirements, frames, parents, ambiguous, aliases, distinctions, parts }
    }

    /// Each thing whose parts the glossary lists, with those parts.
    pub(crate) fn parts(&self) -> &[(Frame, Vec<Frame>)] {
        &self.parts
    }

    /// The id of each requirement, in the order of the files.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = RequirementId> + Clone + use<> {
        RequirementId::all(self.requirements.len())
    }

    /// Each requirement with its id, in the order of the files.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (RequirementId, &Requirement)> + Clone {
        self.ids().zip(&self.requirements)
    }

    /// The frame of a requirement's text.
    pub fn frame(&self, requirement: RequirementId) -> &Frame {
        &self.frames[requirement.index()]
    }

    /// The name of each entity in these requirements: its shortest spelling.
    pub fn entity_names(&self, among: impl Iterator<Item = RequirementId>) -> FxHashMap<Stem, &str> {
        let mut names = FxHashMap::default();
        for term in among.flat_map(|requirement| &self.frame(requirement).terms) {
            let (word, name) = (term.word.as_str(), names.entry(term.stem).or_insert(term.word.as_str()));
            if (word.len(), word) < (name.len(), *name) {
                *name = word;
            }
        }
        names
    }

    /// A hash of some requirements' texts and contexts, in any order. Stored decisions are bound to it, so it
    /// must never change.
    pub fn fingerprint(&self, members: impl IntoIterator<Item = RequirementId>) -> String {
        let keys = members.into_iter().map(|member| self.key_to_depth(member, FINGERPRINTED_ANCESTORS));
        hex::encode(&Sha256::digest(keys.sorted().join("\0"))[..10])
    }

    /// The normalised text of a requirement, then that of its context.
    pub(crate) fn key(&self, requirement: RequirementId) -> String {
        self.key_to_depth(requirement, MAX_ANCESTORS)
    }

    /// A requirement's text and inherited context. Unlike its key, it does not depend on the other requirements, so
    /// it can be compared between two versions of a specification.
    pub fn content(&self, requirement: RequirementId) -> String {
        let texts = self.with_ancestors(requirement).map(|it| self[it].text.as_str());
        texts.chain(self.naming_title(requirement)).map(normalise_keeping_units).join("\n")
    }

    /// The case of a unit is part of it only where nothing else tells two texts apart.
    fn key_to_depth(&self, requirement: RequirementId, ancestors: usize) -> String {
        let chain = || self.with_ancestors(requirement).take(1 + ancestors);
        let key = |text: &str| match normalise(text) {
            plain if self.ambiguous.contains(&plain) => plain + &unit_case(text),
            plain => plain,
        };
        chain().map(|it| self[it].text.as_str()).chain(self.naming_title_among(chain())).map(key).join("\n")
    }

    /// A requirement's parent, its parent's parent, and so on.
    pub(crate) fn ancestors(&self, requirement: RequirementId) -> impl Iterator<Item = RequirementId> {
        let parent = |child: &RequirementId| self.parents[child.index()];
        std::iter::successors(parent(&requirement), parent).take(MAX_ANCESTORS)
    }

    /// If the requirement or an ancestor says "upon a command" without naming the command, the title of that one.
    pub(crate) fn naming_title(&self, requirement: RequirementId) -> Option<&str> {
        self.naming_title_among(self.with_ancestors(requirement))
    }

    fn naming_title_among(&self, chain: impl Iterator<Item = RequirementId>) -> Option<&str> {
        let has_unnamed_command = |&it: &RequirementId| {
            let frame = self.frame(it);
            let mut conditions = frame.clauses.iter().flat_map(|clause| &clause.conditions);
            conditions.any(|condition| frame.is_unnamed_command(condition))
        };
        self[chain.filter(has_unnamed_command).last()?].title.as_deref()
    }

    fn with_ancestors(&self, requirement: RequirementId) -> impl Iterator<Item = RequirementId> {
        std::iter::once(requirement).chain(self.ancestors(requirement))
    }
}

impl Index<RequirementId> for Requirements {
    type Output = Requirement;

    fn index(&self, requirement: RequirementId) -> &Requirement {
        &self.requirements[requirement.index()]
    }
}

/// Whether `name` is this id, alone or as `file#id`. The file's folders may be left out.
pub fn is_named(name: &str, source: &str, id: &str) -> bool {
    let file = name.strip_suffix(id).map(|rest| (rest.is_empty(), rest.strip_suffix('#')));
    file.is_some_and(|(is_bare, file)| {
        is_bare || file.is_some_and(|file| Path::new(source).ends_with(file.trim_start_matches("./")))
    })
}

/// Gives a text lower case, plain quotes and hyphens, single spaces and no final stop. Fingerprints depend on this, so
/// it must never change.
pub fn normalise(text: &str) -> String {
    let mut plain = text.to_lowercase();
    if !plain.is_ascii() {
        plain = plain.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace(['‑', '–', '−'], "-");
    }
    plain.split_whitespace().join(" ").trim_end_matches(['.', ' ']).to_owned()
}

/// As [`normalise`], but 5 mW and 5 MW stay different.
pub fn normalise_keeping_units(text: &str) -> String {
    normalise(text) + &unit_case(text)
}

/// What [`normalise`] loses that changes a figure: which units have the M of mega or the B of byte. It is empty if
/// none has. Fingerprints can depend on this, so it must never change.
pub fn unit_case(text: &str) -> String {
    let after_figures = text.split(|c: char| c.is_ascii_digit()).skip(1).filter(|rest| !rest.is_empty());
    let symbols = after_figures
        .map(|rest| rest.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default());
    let capitals = |(at, symbol): (usize, &str)| {
        let is_mega = symbol.len() > 1 && symbol.starts_with('M');
        let is_byte = symbol.trim_end_matches("ps").ends_with('B');
        (symbol.len() <= LONGEST_SYMBOL && (is_mega || is_byte))
            .then(|| format!("\t{at}{}{}", if is_mega { "M" } else { "" }, if is_byte { "B" } else { "" }))
    };
    symbols.enumerate().filter_map(capitals).collect()
}
