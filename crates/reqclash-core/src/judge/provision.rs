//! A clause made ready for comparison: its words weighed, and its context filled in.

use super::align::{Aligner, Word};
use crate::Span;
use crate::frame::{Clause, Condition, Frame, Role};
use crate::specification::is_unnamed;

/// Of a longer requirement, the first clauses and words are compared, and the models see the rest.
const MOST_CLAUSES: usize = 24;
const MOST_WORDS: usize = 400;

/// A condition of a clause, its own or inherited.
#[derive(Clone, Debug)]
pub(super) struct Premise<'s> {
    pub text: &'s str,
    pub condition: &'s Condition,
    pub words: Vec<Word<'s>>,
    pub is_inherited: bool,
    /// Whether it speaks of a command without saying which. Its words are then the title's, if there is one.
    pub is_unnamed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Provision<'s> {
    pub text: &'s str,
    pub frame: &'s Frame,
    pub clause: &'s Clause,
    /// What is demanded, in the order of the text. A verb such as "prevent" has become the clause's "not".
    pub effect: Vec<Word<'s>>,
    pub premises: Vec<Premise<'s>>,
}

impl<'s> Provision<'s> {
    /// One for each clause of a statement.
    pub(super) fn all_of(statement: usize, aligner: &Aligner<'s>) -> Vec<Self> {
        let specification = aligner.vocabulary.specification;
        let own = &specification.statements()[statement];
        let premise = |requirement: usize, condition: &'s Condition| {
            let frame = &specification.frames()[requirement];
            let is_unnamed = is_unnamed(frame, condition);
            let title = own.title.iter().filter(|_| is_unnamed).flat_map(|title| &title.terms);
            let words = title
                .chain(frame.terms_in(condition.span))
                .take(MOST_WORDS)
                .map(|term| aligner.word(term, Role::Condition))
                .collect();
            let text = &specification.requirements()[requirement].text;
            Premise { text, condition, words, is_inherited: requirement != own.first(), is_unnamed }
        };
        let inherited = specification.ancestors(own.first()).flat_map(|ancestor| {
            let conditions =
                specification.frames()[ancestor].clauses.iter().take(1).flat_map(|clause| &clause.conditions);
            conditions.filter(|it| it.narrows()).map(move |condition| premise(ancestor, condition))
        });
        let inherited: Vec<_> = inherited.collect();
        let (text, frame) = (specification.text(statement), specification.frame(statement));
        let provision = |clause: &'s Clause| {
            let premises = clause
                .conditions
                .iter()
                .map(|condition| premise(own.first(), condition))
                .chain(inherited.iter().cloned());
            Self {
                text,
                frame,
                clause,
                effect: effect(frame, clause, aligner),
                premises: premises.take(MOST_CLAUSES).collect(),
            }
        };
        frame.clauses.iter().take(MOST_CLAUSES).map(provision).collect()
    }

    /// The premises that say in which situations the clause applies.
    pub(super) fn narrowing(&self) -> impl Iterator<Item = &Premise<'s>> {
        self.premises.iter().filter(|premise| premise.condition.narrows())
    }

    /// Every term of the requirement, except the "forbidden" of "it is forbidden to".
    pub(super) fn all_words(&self, aligner: &Aligner<'_>) -> Vec<Word<'s>> {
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

    pub(super) fn words_in(&self, span: Span, aligner: &Aligner<'_>) -> Vec<Word<'s>> {
        self.frame.terms_in(span).take(MOST_WORDS).map(|term| aligner.word(term, term.role)).collect()
    }

    /// Words of the text in quotation marks, shortened in the middle if they are many.
    pub(super) fn quote(&self, span: Span) -> String {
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
