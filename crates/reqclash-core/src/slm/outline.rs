//! A frame on one line, as the structured context of a prompt.

use itertools::{Itertools, chain};

use super::template::quote;
use crate::Span;
use crate::frame::{Clause, Frame};

pub(super) fn of(text: &str) -> String {
    Frame::parse(text).clauses.iter().map(|it| clause(it, text)).join("; ")
}

fn clause(clause: &Clause, text: &str) -> String {
    let part = |role: &str, span: &Span| format!("{role} {}", quote(&span.quote(text)));
    let action = if clause.negated && !clause.denies_by_verb() { "negated action" } else { "action" };
    chain!(
        clause.conditions.iter().map(|condition| part("condition", &condition.span)),
        clause.actor.iter().map(|span| part("actor", span)),
        clause.action.iter().map(|span| part(action, span)),
        clause.objects.iter().map(|span| part("object", span)),
        clause.attributes.iter().map(|span| part("attribute", span)),
        clause.quantities.iter().map(|it| format!("{} {}", it.dimension, it.interval)),
    )
    .join(", ")
}
