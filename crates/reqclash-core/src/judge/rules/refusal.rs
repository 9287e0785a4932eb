//! On one and the same command, one refuses the very case that the other carries out:
//! "if the entry is a folder, reject the command", against "remove the folder".
//!
//! The two share almost no words, which is what the fitted model goes by. So this rule decides alone.

use super::{Clash, Comparison, sided};
use crate::frame::Role;
use crate::lexicon::Tags;
use crate::{Kind, Verdict};

pub(in crate::judge) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let side = pair.denier()?;
    let (refuser, doer) = (pair.clauses[side], pair.clauses[1 - side]);
    let refuses_command =
        refuser.effect.iter().rfind(|word| word.role == Role::Object)?.term.has(Tags::COMMAND_NOUN);
    let is_same_command = pair.situation.is_conditional[1 - side]
        && pair.situation.is_implied[1 - side]
        && !pair.situation.is_unnamed;
    if !refuses_command || !is_same_command {
        return None;
    }
    let object = doer.frame.terms_in(*doer.clause.objects.first()?).last()?;
    let case = refuser
        .narrowing()
        .find(|it| !it.condition.negated && !it.is_inherited && it.condition.class == Some(object.stem))?;
    let (refused, done) = (case.condition.span, doer.clause.action_span()?);
    let reason = format!(
        "One refuses the command {}, yet on the same command the other demands {}.",
        refuser.quote(refused),
        doer.quote(done)
    );
    Some(Clash {
        support: 1.0,
        ..Clash::new(Verdict::Conflict, Kind::Negation, pair, sided(side, refused, done), reason)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn a_command_cannot_refuse_the_case_that_it_serves() {
        assert_fires(
            check,
            Verdict::Conflict,
            "Upon a Purge command, if the entry is a folder, the store shall reject the command.",
            "Upon a Purge command, the store shall erase the named folder.",
        );
    }

    #[test]
    fn an_error_case_of_the_same_thing_is_an_exception() {
        assert_silent(
            check,
            "Upon a Purge command, if the folder is locked, the store shall reject the command.",
            "Upon a Purge command, the store shall erase the named folder.",
        );
    }
}
