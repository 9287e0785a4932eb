//! Can the conditions of two clauses hold together?

use itertools::Itertools;

use super::align::{Aligner, Alignment, Tie};
use super::clause::{ResolvedClause, ResolvedCondition};
use crate::frame::Span;
use crate::frame::{Form, Overlap, Quantity, Trigger};
use crate::lexicon::Tags;

/// Two conditions speak of the same thing if this much of the shorter is in the longer.
const SAME_THING: f32 = 0.7;

/// How two simple conditions relate, from the most to the least compatible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    Same,
    /// Different thresholds on one thing, which some value passes both of.
    Overlapping([Span; 2]),
    Unrelated,
    /// One template with another word: probably different occasions.
    Lookalike,
    Exclusive,
}

/// What the conditions of two clauses come to.
#[derive(Clone, Debug, Default)]
pub(in crate::judge) struct Situation {
    /// They provably never apply together.
    pub is_exclusive: bool,
    /// The side whose "only when" the other side lies outside of, and that condition.
    pub outside_only: Option<(usize, Span)>,
    /// Whether each side has any condition.
    pub is_conditional: [bool; 2],
    /// Whether every condition of each side is also one of the other's.
    pub is_implied: [bool; 2],
    pub has_lookalikes: bool,
    /// Both wait for a command that they do not name.
    pub is_unnamed: bool,
    /// Two different thresholds on one thing.
    pub thresholds: Option<[Span; 2]>,
}

impl Situation {
    pub(in crate::judge) fn of(clauses: [&ResolvedClause<'_>; 2], aligner: &Aligner<'_>) -> Self {
        let conditions = clauses.map(|clause| clause.narrowing().collect_vec());
        let relations = conditions[0]
            .iter()
            .map(|a| conditions[1].iter().map(|b| relate(a, b, aligner)).collect_vec())
            .collect_vec();
        let row = |side: usize, at: usize| -> Vec<Relation> {
            if side == 0 { relations[at].clone() } else { relations.iter().map(|row| row[at]).collect() }
        };
        let is_shared = [0, 1].map(|side| {
            (0..conditions[side].len()).map(|at| row(side, at).contains(&Relation::Same)).collect_vec()
        });
        let mut situation = Self {
            is_exclusive: is_excepted(clauses, aligner) || is_excepted([clauses[1], clauses[0]], aligner),
            is_conditional: conditions.each_ref().map(|side| !side.is_empty()),
            is_implied: is_shared.each_ref().map(|side| side.iter().all(|&shared| shared)),
            is_unnamed: conditions.iter().all(|side| side.iter().any(|resolved| resolved.is_unnamed)),
            ..Self::default()
        };
        // One alternative may be excluded while another still holds.
        let must_hold = |side: usize, at: usize| {
            let mut alternatives =
                conditions[side].iter().positions(|resolved| resolved.condition.is_alternative);
            !conditions[side][at].condition.is_alternative
                || alternatives.all(|at| !is_shared[side][at] && row(side, at).contains(&Relation::Exclusive))
        };
        for (i, j) in (0..conditions[0].len()).cartesian_product(0..conditions[1].len()) {
            let pair = [conditions[0][i], conditions[1][j]];
            let only = pair.iter().position(|resolved| resolved.condition.only && !resolved.is_inherited);
            match (relations[i][j], only) {
                _ if is_shared[0][i] || is_shared[1][j] => {}
                (Relation::Exclusive | Relation::Lookalike, Some(side)) => {
                    situation.outside_only = Some((side, pair[side].condition.span))
                }
                (Relation::Exclusive, None) if must_hold(0, i) && must_hold(1, j) => {
                    situation.is_exclusive = true
                }
                (Relation::Exclusive | Relation::Lookalike, None) => situation.has_lookalikes = true,
                (Relation::Overlapping(spans), _) if pair.iter().all(|resolved| !resolved.is_inherited) => {
                    situation.thresholds = Some(spans)
                }
                _ => {}
            }
        }
        situation
    }

    pub(in crate::judge) fn is_same(&self) -> bool {
        self.is_implied == [true; 2]
    }
}

fn relate(a: &ResolvedCondition<'_>, b: &ResolvedCondition<'_>, aligner: &Aligner<'_>) -> Relation {
    let alignment = aligner.align(&a.words, &b.words);
    let [worse, better] = alignment.covers();
    let is_swapped = alignment.swaps.iter().any(|swap| swap.likeness < 0.5 || swap.is_tight && worse > 0.8);
    let is_reversed = (a.condition.negated != b.condition.negated) != (reversals(&alignment) % 2 == 1);
    let has_alternatives = alignment.tied(Tie::Alternative).next().is_some();
    let is_bare = a.words.is_empty() || b.words.is_empty();

    let limits = a.condition.quantities.iter().cartesian_product(&b.condition.quantities);
    let limits = limits.filter_map(|(x, y)| Some((x.overlap(y)?, x, y))).collect_vec();
    let differing = limits.iter().filter(|(_, x, _)| {
        !limits.iter().any(|(overlap, other, _)| *overlap == Overlap::Equal && other == x)
    });
    // Whoever fails five times has failed three times.
    let accumulates =
        |it: &Quantity| it.interval.is_point() && matches!(it.dimension.as_str(), "time" | "count");
    // Two temperatures near each other in a specification are likelier to be one than two durations are.
    let is_physical = |it: &Quantity| !matches!(it.dimension.as_str(), "time" | "count");
    let are_apart = |(overlap, x, y): &(Overlap, &Quantity, &Quantity)| {
        *overlap == Overlap::Disjoint && !(accumulates(x) && accumulates(y))
    };
    if let Some(limit @ (_, x, y)) = differing.max_by_key(|limit| are_apart(limit))
        && (is_bare
            || (better >= 0.4 || is_physical(x) && !are_apart(limit))
                && !alignment.swaps.iter().any(|swap| swap.is_modifier))
    {
        let is_apart = are_apart(limit) || is_reversed && !is_swapped && reversals(&alignment) == 0;
        return if is_apart { Relation::Exclusive } else { Relation::Overlapping([x.span, y.span]) };
    }
    if a.condition.quantities.is_empty() != b.condition.quantities.is_empty() && is_reversed {
        return Relation::Unrelated;
    }
    if names_other_occasion(&alignment, is_swapped || has_alternatives)
        || better >= 0.5 && are_success_and_failure([a, b])
    {
        return Relation::Exclusive;
    }
    match better >= SAME_THING && !is_swapped
        || a.words.is_empty() && b.words.is_empty() && !limits.is_empty()
    {
        true if is_reversed || has_alternatives => Relation::Exclusive,
        // "Once the sum is computed" is not the Compute Sum command.
        true if worse < 0.9 && names_command(a) != names_command(b) => Relation::Unrelated,
        true if worse >= 0.5 || is_bare => Relation::Same,
        false if is_swapped && (better >= 0.3 || a.words.len().max(b.words.len()) == 1) => {
            Relation::Lookalike
        }
        _ => Relation::Unrelated,
    }
}

fn names_command(resolved: &ResolvedCondition<'_>) -> bool {
    resolved
        .words
        .iter()
        .tuple_windows()
        .any(|(name, kind)| name.term.form == Form::Name && kind.term.has(Tags::COMMAND_NOUN))
}

/// Opposites, and an "other" on one side alone.
fn reversals(alignment: &Alignment<'_>) -> usize {
    let others = (0..2).filter(|&side| alignment.extras(side).any(|word| word.term.has(Tags::OTHER)));
    alignment.tied(Tie::Opposite).count() + others.count() % 2
}

/// Whether one is about the case that goes well, and the other about one that goes wrong.
fn are_success_and_failure(conditions: [&ResolvedCondition<'_>; 2]) -> bool {
    let goes_well = conditions.map(|resolved| {
        let says = |tags: Tags| resolved.words.iter().any(|word| word.term.has(tags));
        (says(Tags::SUCCESS) != says(Tags::FAILURE))
            .then(|| says(Tags::SUCCESS) != resolved.condition.negated)
    });
    matches!(goes_well, [Some(a), Some(b)] if a != b)
}

/// Whether both speak of a command or a mode, and name different ones.
fn names_other_occasion(alignment: &Alignment<'_>, is_swapped: bool) -> bool {
    let shares = |tags: Tags| alignment.sides[0].iter().any(|it| it.is_matched() && it.word.term.has(tags));
    let has_name = |side: usize| {
        alignment.sides[side]
            .iter()
            .any(|it| it.word.term.form == Form::Name && !it.word.term.has(Tags::COMMAND_NOUN))
    };
    let adds_name =
        |side: usize| alignment.extras(side).any(|word| word.term.form == Form::Name) && has_name(1 - side);
    shares(Tags::COMMAND_NOUN | Tags::MODE) && (is_swapped || reversals(alignment) > 0)
        || shares(Tags::COMMAND_NOUN) && (adds_name(0) || adds_name(1))
}

/// Whether the first states an exception, with "except" or "unless", that the second is about.
fn is_excepted([general, special]: [&ResolvedClause<'_>; 2], aligner: &Aligner<'_>) -> bool {
    let is_exception = |resolved: &&ResolvedCondition<'_>| {
        let is_unless = resolved.condition.negated
            && resolved
                .condition
                .span
                .of(resolved.text)
                .get(..6)
                .is_some_and(|word| word.eq_ignore_ascii_case("unless"));
        resolved.condition.trigger == Trigger::Exception || is_unless
    };
    let mut exceptions = general.conditions.iter().filter(is_exception).peekable();
    if exceptions.peek().is_none() {
        return false;
    }
    let affirmed = special
        .narrowing()
        .filter(|resolved| !resolved.condition.negated)
        .flat_map(|resolved| &resolved.words);
    let affirmed = affirmed.chain(&special.effect).copied().collect_vec();
    exceptions.any(|exception| {
        let alignment = aligner.align(&exception.words, &affirmed);
        alignment.cover(0) >= SAME_THING
            && reversals(&alignment) == 0
            && exception.condition.quantities.is_empty()
    })
}

#[cfg(test)]
mod tests {
    use crate::judge::test_support::compare;

    #[track_caller]
    fn assert_exclusive(expected: bool, conditions: &[(&str, &str)]) {
        for (a, b) in conditions {
            let texts = [format!("{a}, the fan shall run."), format!("{b}, the fan shall not run.")];
            assert_eq!(
                compare(&texts[0], &texts[1], |pair| pair.situation.is_exclusive),
                expected,
                "{a} / {b}"
            );
        }
    }

    #[test]
    fn these_never_hold_together() {
        assert_exclusive(
            true,
            &[
                ("Upon a Boost command", "Upon a Purge command"),
                ("While in continuous mode", "While in indexing mode"),
                ("If the lid is latched", "If the lid is not latched"),
                ("While the lid is open", "While the lid is closed"),
                ("When the humidity rises above 70 %", "When the humidity falls below 55 %"),
                ("If the self-test succeeds", "If the self-test fails"),
                ("When a valid order arrives", "When an order with an unknown code arrives"),
                ("Unless the filter is blocked", "If the filter is blocked"),
                ("If the lid is open and the room is dark", "If the lid is closed and the room is dark"),
            ],
        );
    }

    #[test]
    fn these_can() {
        assert_exclusive(
            false,
            &[
                ("While the room is above 0 °C", "While the room is below 5 °C"),
                ("While the lid is open", "While the room is dark"),
                ("If the cell is hotter than 38 °C", "While the cell is not full"),
                ("After 3 failed starts", "After 5 failed starts"),
                ("If the lid is open or the room is dark", "If the lid is closed"),
                ("Upon a Boost command or a Purge command", "Upon a Purge command"),
            ],
        );
    }
}
