//! A clause prepared for comparison, with weighted words and the conditions that it inherits.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::align::{Aligner, Word};
use crate::frame::{Clause, Condition, Frame, Role, Span, Term};
use crate::spec::{RequirementId, StatementId};

/// Only this many clauses of a requirement are compared with another requirement, since the cost is quadratic.
const MAX_CLAUSES: usize = 24;
/// Only this many conditions of a clause are compared, its own first.
const MAX_CONDITIONS: usize = 64;
/// Only this many words of a phrase or text are aligned, since the cost is quadratic.
pub const MAX_WORDS: usize = 400;
/// An "it" or "them" stands for at most this many words from the start of the first condition.
const MAX_ANTECEDENT_WORDS: usize = 3;

/// A condition of a clause, its own or inherited.
#[derive(Clone, Debug)]
pub(in crate::judge) struct ResolvedCondition<'s> {
    pub text: &'s str,
    pub parsed: &'s Condition,
    pub words: Vec<Word<'s>>,
    pub is_inherited: bool,
    /// Whether it speaks of a command without saying which. Its words are then the title's, if there is one.
    pub is_unnamed: bool,
}

#[derive(Clone, Debug)]
pub(in crate::judge) struct ResolvedClause<'s> {
    pub text: &'s str,
    pub frame: &'s Frame,
    pub parsed: &'s Clause,
    /// The words of what is demanded, in the order of the text. A verb such as "prevent" is left out, as a negation.
    pub effect: Vec<Word<'s>>,
    pub conditions: Vec<ResolvedCondition<'s>>,
}

impl<'s> ResolvedClause<'s> {
    /// Resolves each clause of a statement.
    pub(in crate::judge) fn all_of(statement: StatementId, aligner: &Aligner<'s>) -> Vec<Self> {
        let specification = aligner.statistics.specification;
        let (requirements, own) = (specification.requirements(), specification.statement(statement));
        let resolve = |requirement: RequirementId, condition: &'s Condition| {
            let frame = requirements.frame(requirement);
            let is_unnamed = frame.is_unnamed_command(condition);
            let title = own.title.iter().filter(|_| is_unnamed).flat_map(|title| &title.terms);
            let words = title
                .chain(frame.terms_in(condition.span))
                .take(MAX_WORDS)
                .map(|term| aligner.word(term, Role::Condition))
                .collect();
            let text = &requirements[requirement].text;
            ResolvedCondition {
                text,
                parsed: condition,
                words,
                is_inherited: requirement != own.first(),
                is_unnamed,
            }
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
                parsed: clause,
                effect: effect(frame, clause, aligner),
                conditions: conditions.take(MAX_CONDITIONS).collect(),
            }
        };
        frame.clauses.iter().map(resolve_clause).collect()
    }

    /// The indices of the clauses to compare with `others`: all, or of very many those with most words in common.
    pub(in crate::judge) fn worth_comparing(own: &[Self], others: &[Self]) -> Vec<usize> {
        if own.len() <= MAX_CLAUSES {
            return (0..own.len()).collect();
        }
        let theirs: FxHashSet<_> =
            others.iter().flat_map(|it| &it.effect).map(|word| word.term.stem).collect();
        let shared =
            |at: usize| own[at].effect.iter().filter(|word| theirs.contains(&word.term.stem)).count();
        (0..own.len()).k_largest_by_key(MAX_CLAUSES, |&at| (shared(at), Reverse(at))).sorted().collect()
    }

    /// The conditions that say in which situations the clause applies.
    pub(in crate::judge) fn narrowing(&self) -> impl Iterator<Item = &ResolvedCondition<'s>> {
        self.conditions.iter().filter(|resolved| resolved.parsed.narrows())
    }

    /// Every term of the requirement, except the "forbidden" of "it is forbidden to". Of a very long one, only this
    /// clause counts.
    pub(in crate::judge) fn all_words(&self, aligner: &Aligner<'_>) -> Vec<Word<'s>> {
        let is_negation = |span| {
            self.frame.clauses.iter().any(|it| it.negations.contains(&span) && it.action != Some(span))
        };
        let is_compared = |term: &&Term| {
            let mut own = self.effect.iter().chain(self.conditions.iter().flat_map(|it| &it.words));
            (self.frame.clauses.len() <= MAX_CLAUSES && self.frame.terms.len() <= MAX_WORDS)
                || own.any(|word| word.term.span == term.span)
        };
        self.frame
            .terms
            .iter()
            .filter(is_compared)
            .take(MAX_WORDS)
            .filter(|term| !is_negation(term.span))
            .map(|term| aligner.word(term, term.role))
            .collect()
    }

    pub(in crate::judge) fn words_in(&self, span: Span, aligner: &Aligner<'_>) -> Vec<Word<'s>> {
        self.frame.terms_in(span).take(MAX_WORDS).map(|term| aligner.word(term, term.role)).collect()
    }
}

/// Whether a single clause is so long that some of its words are never compared.
pub fn has_overlong_clause(frame: &Frame) -> bool {
    let words = |clause: &Clause| {
        clause
            .objects
            .iter()
            .chain(&clause.attributes)
            .chain(&clause.actor)
            .map(|&span| frame.terms_in(span).count())
            .sum::<usize>()
    };
    frame.terms.len() > MAX_WORDS && frame.clauses.iter().any(|clause| words(clause) > MAX_WORDS)
}

fn effect<'s>(frame: &'s Frame, clause: &Clause, aligner: &Aligner<'_>) -> Vec<Word<'s>> {
    let action = clause.action.filter(|_| !clause.is_negated_by_verb());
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
        .take(MAX_WORDS)
        .collect();
    words.sort_by_key(|word| word.term.span);
    if let Some(condition) = clause.conditions.first().filter(|_| clause.has_pronoun_object) {
        let phrase = frame.terms_in(condition.span).next().map(|term| term.phrase);
        let named = frame
            .terms_in(condition.span)
            .take_while(|term| Some(term.phrase) == phrase)
            .take(MAX_ANTECEDENT_WORDS);
        words.extend(named.map(|term| aligner.word(term, Role::Object)));
    }
    words
}
