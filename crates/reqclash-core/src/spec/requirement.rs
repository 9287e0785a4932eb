//! Requirements as their files state them, with their frames and their parents.

use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::glossary::Distinctions;
use super::{Glossary, RequirementId};
use crate::frame::{Aliases, Frame};
use crate::lexicon::Stem;

/// A requirement inherits from this many ancestors at most, which also ends a cycle of parents.
const MAX_ANCESTORS: usize = 8;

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
}

impl Requirement {
    /// A requirement that comes from no file.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        let id = id.into();
        Self {
            location: id.clone(),
            line: None,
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
    pub(super) aliases: Aliases,
    pub(super) distinctions: Distinctions,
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

        let names = requirements.iter().map(|it| (&it.source, &it.id));
        let by_name: FxHashMap<_, _> = names.zip(RequirementId::all(requirements.len())).collect();
        let parent = |it: &Requirement| {
            by_name.get(&(it.parent_source.as_ref().unwrap_or(&it.source), it.parent.as_ref()?)).copied()
        };
        let parents = requirements.iter().map(parent).collect();
        Self { requirements, frames, parents, aliases, distinctions }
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
        let keys = members.into_iter().map(|member| self.key(member)).sorted().join("\0");
        hex::encode(&Sha256::digest(keys)[..10])
    }

    /// The normalised text of a requirement, then that of its context. Fingerprints depend on it.
    pub(crate) fn key(&self, requirement: RequirementId) -> String {
        let texts = self.with_ancestors(requirement).map(|it| self[it].text.as_str());
        texts.chain(self.naming_title(requirement)).map(normalise).join("\n")
    }

    /// A requirement's parent, its parent's parent, and so on.
    pub(crate) fn ancestors(&self, requirement: RequirementId) -> impl Iterator<Item = RequirementId> {
        let parent = |child: &RequirementId| self.parents[child.index()];
        std::iter::successors(parent(&requirement), parent).take(MAX_ANCESTORS)
    }

    /// If the requirement or an ancestor says "upon a command" without naming the command, the title of that one.
    pub(crate) fn naming_title(&self, requirement: RequirementId) -> Option<&str> {
        let has_unnamed_command = |&it: &RequirementId| {
            let frame = self.frame(it);
            let mut conditions = frame.clauses.iter().flat_map(|clause| &clause.conditions);
            conditions.any(|condition| frame.is_unnamed_command(condition))
        };
        self[self.with_ancestors(requirement).filter(has_unnamed_command).last()?].title.as_deref()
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
