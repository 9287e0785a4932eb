//! Requirements, framed and set in their context.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::frame::{Aliases, Condition, Form, Frame};
use crate::glossary::Contrasts;
use crate::lexicon::{Stem, Tags};
use crate::{Glossary, Requirement};

/// A requirement inherits from this many ancestors at most.
const DEPTH: usize = 8;

/// Requirements with their frames. Retrieval and judging see its [`Statement`]s.
#[derive(Debug)]
pub struct Specification {
    requirements: Vec<Requirement>,
    frames: Vec<Frame>,
    parents: Vec<Option<usize>>,
    statements: Vec<Statement>,
    aliases: Aliases,
    pub(crate) contrasts: Contrasts,
}

/// One text in one context, however many requirements repeat it.
#[derive(Debug)]
pub struct Statement {
    /// The requirements that state it, as indices, in the order of the files.
    pub copies: Vec<usize>,
    /// The normalised text, then its context.
    pub(crate) key: String,
    /// The title, if it has to name a trigger that the text leaves unnamed.
    pub(crate) title: Option<Frame>,
}

impl Specification {
    /// Frames the requirements, and gathers identical ones.
    pub fn new(requirements: Vec<Requirement>, glossary: &Glossary) -> Self {
        let mut this = Self::unselected(requirements, glossary);
        this.select(&(0..this.requirements.len()).collect_vec());
        this
    }

    /// Frames the requirements. There are no statements until some of them are selected.
    pub fn unselected(requirements: Vec<Requirement>, glossary: &Glossary) -> Self {
        let mut aliases = Aliases::default();
        let contrasts = glossary.teach(&mut aliases);
        // In the order of their texts, so that the order of the file decides nothing.
        let definitions =
            requirements.iter().map(|it| it.text.as_str()).filter(|text| text.contains('(')).sorted();
        definitions.for_each(|text| aliases.learn_abbreviations(text));
        let frames = requirements.par_iter().map(|it| Frame::parse_with(&it.text, &aliases)).collect();

        let by_id: FxHashMap<_, _> =
            requirements.iter().enumerate().map(|(at, it)| ((&it.source, &it.id), at)).collect();
        let parent = |it: &Requirement| {
            by_id.get(&(it.parent_source.as_ref().unwrap_or(&it.source), it.parent.as_ref()?)).copied()
        };
        let parents = requirements.iter().map(parent).collect();
        Self { requirements, frames, parents, statements: Vec::new(), aliases, contrasts }
    }

    /// Makes the statements those of some requirements only. The others still lend their children context.
    pub fn select(&mut self, requirements: &[usize]) {
        let selected: usize = self.statements.iter().map(|it| it.copies.len()).sum();
        if [selected, requirements.len()] == [self.requirements.len(); 2] {
            return;
        }
        let mut keyed: Vec<_> = requirements.par_iter().map(|&at| (self.key(at), at)).collect();
        keyed.par_sort_unstable();
        let statement = |copies: &[(String, usize)]| Statement {
            key: copies[0].0.clone(),
            title: self.naming_title(copies[0].1).map(|title| Frame::parse_with(title, &self.aliases)),
            copies: copies.iter().map(|(_, at)| *at).collect(),
        };
        self.statements = keyed.chunk_by(|a, b| a.0 == b.0).map(statement).collect();
    }

    /// In the order of the files.
    pub fn requirements(&self) -> &[Requirement] {
        &self.requirements
    }

    /// One for each requirement.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Sorted by content, so that a tie between indices is broken the same way in any order of the file.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// The text of a statement.
    pub fn text(&self, statement: usize) -> &str {
        &self.requirements[self.statements[statement].first()].text
    }

    /// The frame of a statement.
    pub fn frame(&self, statement: usize) -> &Frame {
        &self.frames[self.statements[statement].first()]
    }

    /// A requirement's parent, its parent's parent, and so on.
    pub(crate) fn ancestors(&self, requirement: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[requirement], |&at| self.parents[at]).take(DEPTH)
    }

    /// A hash of two statements' texts and contexts, in either order.
    pub(crate) fn fingerprint(&self, a: usize, b: usize) -> String {
        fingerprint(&self.statements[a].key, &self.statements[b].key)
    }

    /// The fingerprint that a finding about two requirements would have.
    pub fn fingerprint_of(&self, [a, b]: [usize; 2]) -> String {
        fingerprint(&self.key(a), &self.key(b))
    }

    /// The name of each entity: its shortest spelling.
    pub fn entity_names(&self) -> FxHashMap<Stem, &str> {
        entity_names(self.frames.iter())
    }

    /// The statement that a requirement makes, if it is selected.
    pub fn statement_of(&self, requirement: usize) -> Option<usize> {
        let key = self.key(requirement);
        self.statements.binary_search_by(|statement| statement.key.cmp(&key)).ok()
    }

    fn lineage(&self, requirement: usize) -> impl Iterator<Item = usize> {
        std::iter::once(requirement).chain(self.ancestors(requirement))
    }

    pub(crate) fn key(&self, requirement: usize) -> String {
        let texts = self.lineage(requirement).map(|at| self.requirements[at].text.as_str());
        texts.chain(self.naming_title(requirement)).map(normalise).join("\n")
    }

    /// The title of the requirement, or of the ancestor, that says "upon a command" and not which.
    pub(crate) fn naming_title(&self, requirement: usize) -> Option<&str> {
        let leaves_unnamed = |&at: &usize| {
            let frame = &self.frames[at];
            frame
                .clauses
                .iter()
                .flat_map(|clause| &clause.conditions)
                .any(|condition| is_unnamed(frame, condition))
        };
        self.requirements[self.lineage(requirement).filter(leaves_unnamed).last()?].title.as_deref()
    }
}

impl Statement {
    /// The requirement that stands for all copies.
    pub fn first(&self) -> usize {
        self.copies[0]
    }
}

/// The shortest spelling of each stem.
pub(crate) fn entity_names<'f>(frames: impl Iterator<Item = &'f Frame>) -> FxHashMap<Stem, &'f str> {
    let mut names = FxHashMap::default();
    for term in frames.flat_map(|frame| &frame.terms) {
        let (word, name) = (term.word.as_str(), names.entry(term.stem).or_insert(term.word.as_str()));
        if (word.len(), word) < (name.len(), *name) {
            *name = word;
        }
    }
    names
}

/// Whether a condition says that a command or request arrives, but not which one.
pub(crate) fn is_unnamed(frame: &Frame, condition: &Condition) -> bool {
    let terms = || frame.terms_in(condition.span);
    let is_generic =
        terms().all(|term| term.has(Tags::SIGNAL | Tags::ARRIVAL) || term.form == Form::Placeholder);
    is_generic && terms().any(|term| term.has(Tags::SIGNAL))
}

/// Stored decisions are bound to it: never change it.
fn fingerprint(a: &str, b: &str) -> String {
    let hash = Sha256::new().chain_update(a.min(b)).chain_update([0]).chain_update(a.max(b));
    hex::encode(&hash.finalize()[..10])
}

/// Lower case, plain quotes and hyphens, single spaces, no final stop. Fingerprints depend on it: never change it.
pub fn normalise(text: &str) -> String {
    let mut plain = text.to_lowercase();
    if !plain.is_ascii() {
        plain = plain.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace(['‑', '–', '−'], "-");
    }
    plain.split_whitespace().join(" ").trim_end_matches(['.', ' ']).to_owned()
}
