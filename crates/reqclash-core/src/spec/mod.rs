//! What is checked: requirements, framed and set in their context.
//!
//! Files are loaded into [`Requirements`]. Those that are to be compared become the [`Statement`]s of a
//! [`Specification`], which is what retrieval and judging see.

mod context;
mod glossary;
mod group;
mod ids;
mod load;
mod parents;
mod requirement;
mod selection;
mod term_statistics;

use std::sync::Arc;

pub(crate) use context::Context;
pub(crate) use glossary::Distinction;
pub use glossary::{Glossary, GlossaryError};
pub use group::Group;
pub(crate) use ids::PerStatement;
pub use ids::{RequirementId, StatementId};
use itertools::Itertools;
pub use load::{Reading, Skipped};
use rayon::prelude::*;
pub use reqclash_read::SkipKind;
pub use requirement::{
    Party, Requirement, Requirements, is_named, normalise, normalise_keeping_units, unit_case,
};
pub use selection::{Filter, Selection, SelectionError};
pub(crate) use term_statistics::TermStatistics;

use crate::frame::{Frame, Token, read_tokens};

/// Statements that may all be compared with each other, or each with those of the other side.
#[derive(Debug)]
pub struct Specification {
    requirements: Arc<Requirements>,
    /// They are sorted by content, so that a tie between two ids is broken the same way in any order of the file.
    statements: PerStatement<Statement>,
    has_two_sides: bool,
    has_two_documents: bool,
}

/// One text in one context, however many requirements repeat it.
#[derive(Debug)]
pub struct Statement {
    /// The requirements that state it, in the order of the files.
    pub copies: Vec<RequirementId>,
    /// The least id among them, which does not depend on the order of the rows.
    pub(crate) least_id: String,
    /// 0, or 1 for the second side of two. A text that both sides have is a statement on each.
    pub(crate) side: usize,
    /// The normalised text, then its context.
    pub(crate) key: String,
    /// The frame of the title, if the title names a command that the text leaves unnamed.
    pub(crate) title: Option<Frame>,
}

impl Statement {
    /// Sorts statements by their least ids, the shorter first, so that R-2 comes before R-10.
    pub(crate) fn id_order(&self) -> (usize, String) {
        (self.least_id.len(), self.least_id.clone())
    }

    /// The requirement that stands for all copies.
    pub fn first(&self) -> RequirementId {
        self.copies[0]
    }
}

impl Specification {
    /// The statements of all these requirements.
    pub fn new(requirements: Vec<Requirement>, glossary: &Glossary) -> Self {
        let requirements = Arc::new(Requirements::new(requirements, glossary));
        Self::of_group(&requirements, &Group::Whole(requirements.ids().collect_vec()))
    }

    /// The statements of one group of requirements. The others still give their children context.
    pub fn of_group(requirements: &Arc<Requirements>, group: &Group) -> Self {
        let members = group
            .sides()
            .iter()
            .enumerate()
            .flat_map(|(side, all)| all.iter().map(move |&it| (side, it)))
            .collect_vec();
        let mut keyed: Vec<_> =
            members.par_iter().map(|&(side, it)| ((requirements.key(it), side), it)).collect();
        keyed.par_sort_unstable();
        let frame = |title| Frame::parse_with(title, &requirements.aliases);
        let statement = |copies: &[((String, usize), RequirementId)]| Statement {
            least_id: copies
                .iter()
                .map(|&(_, it)| &requirements[it].id)
                .min_by_key(|id| (id.len(), *id))
                .cloned()
                .unwrap_or_default(),
            side: copies[0].0.1,
            key: copies[0].0.0.clone(),
            title: requirements.naming_title(copies[0].1).map(frame),
            copies: copies.iter().map(|&(_, copy)| copy).collect(),
        };
        let statements = keyed.chunk_by(|a, b| a.0 == b.0).map(statement).collect();
        Self {
            requirements: Arc::clone(requirements),
            statements: PerStatement(statements),
            has_two_sides: group.sides().len() > 1,
            has_two_documents: matches!(group, Group::Documents(_)),
        }
    }

    /// Whether statements are compared only with those of the other side.
    pub fn has_two_sides(&self) -> bool {
        self.has_two_sides
    }

    /// Whether its sides are [two documents](Group::Documents).
    pub(crate) fn has_two_documents(&self) -> bool {
        self.has_two_documents
    }

    /// Whether two statements may be compared.
    pub(crate) fn compares(&self, a: StatementId, b: StatementId) -> bool {
        a != b && (!self.has_two_sides || self.statements[a].side != self.statements[b].side)
    }

    /// Whether some statements may be in one finding. Unless it is a document, the first side holds several
    /// variants, which never meet.
    pub(crate) fn compares_set(&self, statements: &[StatementId]) -> bool {
        let on_first = statements.iter().filter(|&&it| self.statements[it].side == 0).count();
        let most = if self.has_two_documents { statements.len() - 1 } else { 1 };
        !self.has_two_sides || (1..=most).contains(&on_first)
    }

    /// The tokens of a statement, which its frame does not keep.
    pub(crate) fn tokens(&self, statement: StatementId) -> Vec<Token> {
        read_tokens(self.text(statement), &self.requirements.aliases).0
    }

    /// All requirements, including those of other groups.
    pub fn requirements(&self) -> &Requirements {
        &self.requirements
    }

    /// The number of statements.
    #[expect(clippy::len_without_is_empty, reason = "no caller treats an empty specification specially")]
    pub fn len(&self) -> usize {
        self.statements.0.len()
    }

    /// Every statement, in order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = StatementId> + Clone + use<> {
        StatementId::all(self.len())
    }

    /// One statement.
    pub fn statement(&self, id: StatementId) -> &Statement {
        &self.statements[id]
    }

    /// The text of a statement.
    pub fn text(&self, statement: StatementId) -> &str {
        &self.requirements[self.statements[statement].first()].text
    }

    /// The frame of a statement.
    pub fn frame(&self, statement: StatementId) -> &Frame {
        self.requirements.frame(self.statements[statement].first())
    }

    /// The statement with a requirement's text and context, if the group has one.
    pub fn statement_of(&self, requirement: RequirementId) -> Option<StatementId> {
        let key = self.requirements.key(requirement);
        let first = self.statements.0.partition_point(|statement| statement.key < key);
        let equal =
            (first..self.len()).map(StatementId::new).take_while(|&it| self.statements[it].key == key);
        equal.find_or_first(|&it| self.statements[it].copies.binary_search(&requirement).is_ok())
    }

    /// Computes a value for each statement, in parallel.
    pub(crate) fn map<T: Send>(&self, value: impl Fn(StatementId) -> T + Sync) -> PerStatement<T> {
        PerStatement((0..self.len()).into_par_iter().map(|at| value(StatementId::new(at))).collect())
    }
}
