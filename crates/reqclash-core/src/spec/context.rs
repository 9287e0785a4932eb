//! What a reader needs besides a statement's own text: its heading, and the words that lead up to it.
//!
//! Fingerprints do not depend on any of this.

use itertools::Itertools;

use super::{RequirementId, Requirements, Specification, StatementId};

/// A text that begins with one of these refers to the one before it.
const BACK_REFERENCES: [&str; 12] = [
    "it ",
    "they ",
    "this ",
    "these ",
    "such ",
    "otherwise",
    "if so",
    "if not,",
    "if this ",
    "in this case",
    "in that case",
    "in such ",
];
/// The length of "it shall not be possible to".
const DUMMY_SUBJECT_WORDS: usize = 6;
/// A longer heading or lead is left out. It would be most of a model's input, and is seldom what a text depends on.
const MAX_CONTEXT_BYTES: usize = 300;

/// The context of a statement. A part is missing unless all the statement's copies agree on it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Context {
    /// Its section, and the title that names its command.
    pub heading: Option<String>,
    /// The text that it refers back to, or else the conditions that it inherits.
    pub lead: Option<String>,
}

impl Specification {
    pub(crate) fn context(&self, statement: StatementId) -> Context {
        let agreed = |part: fn(&Requirements, RequirementId) -> String| {
            let mut of_copies =
                self.statement(statement).copies.iter().map(|&it| part(&self.requirements, it));
            of_copies.all_equal_value().ok().filter(|it| (1..=MAX_CONTEXT_BYTES).contains(&it.len()))
        };
        Context { heading: agreed(Requirements::heading), lead: agreed(Requirements::lead) }
    }
}

impl Requirements {
    /// The conditions of a requirement's ancestors, the outermost first.
    pub(crate) fn inherited_conditions(&self, requirement: RequirementId) -> impl Iterator<Item = String> {
        let conditions = move |ancestor| {
            let conditions = self.frame(ancestor).clauses.iter().flat_map(|it| &it.conditions);
            conditions.filter(|it| it.narrows()).map(move |it| it.span.quote(&self[ancestor].text))
        };
        self.ancestors(requirement).collect_vec().into_iter().rev().flat_map(conditions).unique()
    }

    fn heading(&self, requirement: RequirementId) -> String {
        self[requirement].section.as_deref().into_iter().chain(self.naming_title(requirement)).join(": ")
    }

    fn lead(&self, requirement: RequirementId) -> String {
        if let Some(antecedent) = self.antecedent(requirement) {
            return self[antecedent].text.clone();
        }
        let conditions = self.inherited_conditions(requirement).join(", ");
        if conditions.is_empty() { conditions } else { conditions + ":" }
    }

    /// For a text that refers back, its parent or else the requirement before it in the same section.
    fn antecedent(&self, requirement: RequirementId) -> Option<RequirementId> {
        let own = &self[requirement];
        let begins =
            |words: &&str| own.text.get(..words.len()).is_some_and(|it| it.eq_ignore_ascii_case(words));
        BACK_REFERENCES.iter().find(|words| begins(words)).filter(|_| !has_dummy_subject(&own.text))?;
        let previous = requirement.index().checked_sub(1).map(RequirementId::new);
        let is_near = |&it: &RequirementId| self[it].source == own.source && self[it].section == own.section;
        self.ancestors(requirement).next().or(previous.filter(is_near))
    }
}

/// Whether a text begins like "It shall be possible to" or "It is recommended that", where "it" refers to nothing.
fn has_dummy_subject(text: &str) -> bool {
    let words = text.split_whitespace().take(DUMMY_SUBJECT_WORDS).map(str::to_lowercase).collect_vec();
    let is_clause =
        |it: &[String]| matches!((&*it[0], &*it[2]), ("be" | "is" | "not", "to" | "that" | "for"));
    words[0] == "it" && words.windows(3).any(is_clause)
}
