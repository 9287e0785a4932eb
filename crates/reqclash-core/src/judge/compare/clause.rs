//! A clause made ready for comparison: its words weighed, and its context filled in.

use super::align::{Aligner, Word};
use crate::frame::{Clause, Condition, Frame, Role, Span};
use crate::spec::{RequirementId, StatementId};

/// Of a longer requirement, the first clauses and words are compared, and the models see the rest.
const MOST_CLAUSES: usize = 24;
const MOST_WORDS: usize = 400;

/// A condition of a clause, its own or inherited.
#[derive(Clone, Debug)]
pub(in crate::judge) struct ResolvedCondition<'s> {
    pub text: &'s str,
    pub condition: &'s Condition,
    pub words: Vec<Word<'s>>,
    pub is_inherited: bool,
    /// Whether it speaks of a command without saying which. Its words are then the title's, if there is one.
    pub is_unnamed: bool,
}

#[derive(Clone, Debug)]
pub(in crate::judge) struct ResolvedClause<'s> {
    pub text: &'s str,
    pub frame: &'s Frame,
    pub clause: &'s Clause,
    /// What is demanded, in the order of the text. A verb such as "prevent" has become the clause's "not".
    pub effect: Vec<Word<'s>>,
    pub conditions: Vec<ResolvedCondition<'s>>,
}

impl<'s> ResolvedClause<'s> {
    /// One for each clause of a statement.
    pub(in crate::judge) fn all_of(statement: StatementId, aligner: &Aligner<'s>) -> Vec<Self> {
        let specification = aligner.vocabulary.specification;
        let (requirements, own) = (specification.requirements(), specification.statement(statement));
        let resolve = |requirement: RequirementId, condition: &'s Condition| {
            let frame = requirements.frame(requirement);
            let is_unnamed = frame.is_unnamed_command(condition);
            let title = own.title.iter().filter(|_| is_unnamed).flat_map(|title| &title.terms);
            let words = title
                .chain(frame.terms_in(condition.span))
                .take(MOST_WORDS)
                .map(|term| aligner.word(term, Role::Condition))
                .collect();
            let text = &requirements[requirement].text;
            ResolvedCondition { text, condition, words, is_inherited: requirement != own.first(), is_unnamed }
        };
        let inherited = requirements.ancestors(own.first()).flat_map(|ancestor| {
            let conditions =
                requirements.frame(ancestor).clauses.iter().take(1).flat_map(|clause| &clause.conditions);
            conditions.filter(|it| it.narrows()).map(move |condition| resolve(ancestor, condition))
        });
        let inherited: Vec<_> = inherited.collect();
        let (text, frame) = (specification.text(statement), specification.frame(statement));
        let resolve_clause = |clause: &'s Clause| {
            let conditions = clause
                .conditions
                .iter()
                .map(|condition| resolve(own.first(), condition))
                .chain(inherited.iter().cloned());
            Self {
                text,
                frame,
                clause,
                effect: effect(frame, clause, aligner),
                conditions: conditions.take(MOST_CLAUSES).collect(),
            }
        };
        frame.clauses.iter().take(MOST_CLAUSES).map(resolve_clause).collect()
    }

    /// The conditions that say in which situations the clause applies.
    pub(in crate::judge) fn narrowing(&self) -> impl Iterator<Item = &ResolvedCondition<'s>> {
        self.conditions.iter().filter(|resolved| resolved.condition.narrows())
    }

    /// Every term of the requirement, except the "forbidden" of "it is forbidden to".
    pub(in crate::judge) fn all_words(&self, aligner: &Aligner<'_>) -> Vec<Word<'s>> {
        let is_negation = |span| {
            self.frame.clauses.iter().any(|it| it.negations.contains(&span) && it.action != Some(span))
        };
        self.frame
            .terms
            .iter()
            .take(MOST_WORDS)
            .filter(|term| !is_negation(term.span))
            .map(|term| aligner.word(term, term.role))
            .collect()
    }

    pub(in crate::judge) fn words_in(&self, span: Span, aligner: &Aligner<'_>) -> Vec<Word<'s>> {
        self.frame.terms_in(span).take(MOST_WORDS).map(|term| aligner.word(term, term.role)).collect()
    }

    /// Words of the text in quotation marks, shortened in the middle if they are many.
    pub(in crate::judge) fn quote(&self, span: Span) -> String {
        let words: Vec<_> = span.of(self.text).split_whitespace().collect();
        match words.len() {
            ..=12 => format!("“{}”", words.join(" ")),
            length => format!("“{} … {}”", words[..7].join(" "), words[length - 4..].join(" ")),
        }
    }
}

fn effect<'s>(frame: &'s Frame, clause: &Clause, aligner: &Aligner<'_>) -> Vec<Word<'s>> {
    let action = clause.action.filter(|_| !clause.denies_by_verb());
    let parts = [
        (clause.actor.as_slice(), Role::Actor),
        (action.as_slice(), Role::Action),
        (&clause.objects, Role::Object),
        (&clause.attributes, Role::Attribute),
    ];
    let mut words: Vec<_> = parts
        .iter()
        .flat_map(|&(spans, role)| {
            spans.iter().flat_map(|&span| frame.terms_in(span)).map(move |term| aligner.word(term, role))
        })
        .take(MOST_WORDS)
        .collect();
    words.sort_by_key(|word| word.term.span);
    if let Some(condition) = clause.conditions.first().filter(|_| clause.refers_back) {
        let phrase = frame.terms_in(condition.span).next().map(|term| term.phrase);
        let named = frame.terms_in(condition.span).take_while(|term| Some(term.phrase) == phrase).take(3);
        words.extend(named.map(|term| aligner.word(term, Role::Object)));
    }
    words
}
