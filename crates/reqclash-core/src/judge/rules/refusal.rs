//! On one and the same command, one refuses the very case that the other carries out:
//! "if the entry is a folder, reject the command", against "remove the folder".
//!
//! The two share almost no words, so the classifier would miss them. This rule therefore decides alone.

use super::{Clash, Comparison, by_side};
use crate::frame::Role;
use crate::lexicon::Tags;
use crate::{Kind, Verdict};

pub(in crate::judge) fn check(pair: &Comparison<'_, '_>) -> Option<Clash> {
    let side = pair.negated_side()?;
    let (refusing, executing) = (pair.clauses[side], pair.clauses[1 - side]);
    let refuses_command =
        refusing.effect.iter().rfind(|word| word.role == Role::Object)?.term.has(Tags::COMMAND_NOUN);
    let is_same_command = pair.situation.is_conditional[1 - side]
        && pair.situation.is_subset_of_other[1 - side]
        && !pair.situation.is_unnamed;
    if !refuses_command || !is_same_command {
        return None;
    }
    let object = executing.frame.terms_in(*executing.parsed.objects.first()?).last()?;
    let case = refusing
        .narrowing()
        .find(|it| !it.parsed.negated && !it.is_inherited && it.parsed.class == Some(object.stem))?;
    let (refused, done) = (case.parsed.span, executing.parsed.action_span()?);
    let conclusion = "on the same command, one refuses the case that the other carries out";
    Some(Clash {
        support: 1.0,
        ..Clash::new(Verdict::Conflict, Kind::Negation, pair, by_side(side, refused, done), conclusion)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_support::{assert_fires, assert_silent};

    #[test]
    fn rejecting_and_executing_one_case_of_a_command_conflict() {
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
