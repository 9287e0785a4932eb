//! Can the conditions of two clauses hold together?

use itertools::Itertools;

use super::align::{Aligner, Alignment, Link};
use super::clause::{ResolvedClause, ResolvedCondition};
use crate::frame::{Overlap, Quantity, Span, TermKind, Trigger};
use crate::lexicon::Tags;

/// Two conditions are about the same thing if this much of one is in the other.
const SAME_THING: f32 = 0.7;
/// Two such conditions are the same if this much of each is in the other, so that neither adds much.
const MIN_COVERAGE_OF_BOTH: f32 = 0.5;
/// If this much of each is in the other, it does not matter that only one of the two names a command.
const SAME_WORDS: f32 = 0.9;
/// Swapped words that are at least this similar are taken for two words for one thing.
const SYNONYM_SIMILARITY: f32 = 0.5;
/// Above this coverage of both, a tight swap is taken for deliberate, however similar its words are.
const NEAR_COPY: f32 = 0.8;
/// Two limits are on the same thing if this much of one condition is in the other.
const MIN_COVERAGE_FOR_LIMITS: f32 = 0.4;
/// A success and a failure exclude each other only if this much of one is in the other, so that both concern one thing.
const MIN_COVERAGE_FOR_OUTCOMES: f32 = 0.5;
/// With less than this much of either in the other, two conditions with a swap are unrelated, and not lookalikes.
const MIN_COVERAGE_FOR_LOOKALIKES: f32 = 0.3;

/// How two simple conditions relate, from the most to the least compatible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    Same,
    /// They are different thresholds on one thing, and some value passes both.
    Overlapping([Span; 2]),
    Unrelated,
    /// They have the same form with another word, so they probably describe different events.
    Lookalike,
    Exclusive,
}

/// How the conditions of two clauses relate as a whole.
#[derive(Clone, Debug, Default)]
pub(in crate::judge) struct Situation {
    /// Whether the two clauses can never apply together.
    pub is_exclusive: bool,
    /// A side with an "only when" that the other side's conditions do not meet, and the span of that condition.
    pub violated_only_when: Option<(usize, Span)>,
    /// Whether each side has any condition.
    pub is_conditional: [bool; 2],
    /// Whether every condition of each side is also one of the other's.
    pub is_subset_of_other: [bool; 2],
    /// Whether both are triggered by a command that they do not name.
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
            is_exclusive: are_at_other_hours(clauses)
                || is_excepted(clauses, aligner)
                || is_excepted([clauses[1], clauses[0]], aligner),
            is_conditional: conditions.each_ref().map(|side| !side.is_empty()),
            is_subset_of_other: is_shared.each_ref().map(|side| side.iter().all(|&shared| shared)),
            is_unnamed: conditions.iter().all(|side| side.iter().any(|resolved| resolved.is_unnamed)),
            ..Self::default()
        };
        // One alternative may be excluded while another still holds.
        let must_hold = |side: usize, at: usize| {
            let mut alternatives =
                conditions[side].iter().positions(|resolved| resolved.parsed.is_alternative);
            !conditions[side][at].parsed.is_alternative
                || alternatives.all(|at| !is_shared[side][at] && row(side, at).contains(&Relation::Exclusive))
        };
        for (i, j) in (0..conditions[0].len()).cartesian_product(0..conditions[1].len()) {
            let pair = [conditions[0][i], conditions[1][j]];
            let only = pair.iter().position(|resolved| resolved.parsed.only && !resolved.is_inherited);
            match (relations[i][j], only) {
                _ if is_shared[0][i] || is_shared[1][j] => {}
                (Relation::Exclusive | Relation::Lookalike, Some(side)) => {
                    situation.violated_only_when = Some((side, pair[side].parsed.span))
                }
                (Relation::Exclusive, None) if must_hold(0, i) && must_hold(1, j) => {
                    situation.is_exclusive = true
                }
                (Relation::Overlapping(spans), _) if pair.iter().all(|resolved| !resolved.is_inherited) => {
                    situation.thresholds = Some(spans)
                }
                _ => {}
            }
        }
        situation
    }

    pub(in crate::judge) fn is_same(&self) -> bool {
        self.is_subset_of_other == [true; 2]
    }
}

/// Limits decide first, then different commands, modes or outcomes, and then the words.
fn relate(a: &ResolvedCondition<'_>, b: &ResolvedCondition<'_>, aligner: &Aligner<'_>) -> Relation {
    let alignment = aligner.align(&a.words, &b.words);
    let [worse, better] = alignment.coverages();
    let is_swapped = alignment
        .swaps
        .iter()
        .any(|swap| swap.similarity < SYNONYM_SIMILARITY || (swap.is_tight && worse > NEAR_COPY));
    let is_reversed = (a.parsed.negated != b.parsed.negated) != (reversals(&alignment) % 2 == 1);
    let has_alternatives = alignment.linked(Link::Alternative).next().is_some();
    let one_has_no_words = a.words.is_empty() || b.words.is_empty();

    let limits = a.parsed.quantities.iter().cartesian_product(&b.parsed.quantities);
    let limits = limits.filter_map(|(x, y)| Some((x.overlap(y)?, x, y))).collect_vec();
    let differing = limits.iter().filter(|(_, x, _)| {
        !limits.iter().any(|(overlap, other, _)| *overlap == Overlap::Equal && other == x)
    });
    // Counts and durations accumulate, so two thresholds are not exclusive.
    let accumulates =
        |it: &Quantity| it.interval.is_point() && matches!(it.dimension.as_str(), "time" | "count");
    // Durations and counts are common, so only another dimension suggests by itself that two limits are on one thing.
    let is_physical = |it: &Quantity| !matches!(it.dimension.as_str(), "time" | "count");
    let are_apart = |(overlap, x, y): &(Overlap, &Quantity, &Quantity)| {
        *overlap == Overlap::Disjoint && !(accumulates(x) && accumulates(y))
    };
    if let Some(limit @ (_, x, y)) = differing.max_by_key(|limit| are_apart(limit)) {
        let limits_one_thing = better >= MIN_COVERAGE_FOR_LIMITS || (is_physical(x) && !are_apart(limit));
        let has_swapped_modifier = alignment.swaps.iter().any(|swap| swap.is_modifier);
        if one_has_no_words || (limits_one_thing && !has_swapped_modifier) {
            let is_only_negated = is_reversed && !is_swapped && reversals(&alignment) == 0;
            let is_apart = are_apart(limit) || is_only_negated;
            return if is_apart { Relation::Exclusive } else { Relation::Overlapping([x.span, y.span]) };
        }
    }
    let only_one_has_limits = a.parsed.quantities.is_empty() != b.parsed.quantities.is_empty();
    if only_one_has_limits && is_reversed {
        return Relation::Unrelated;
    }
    let are_opposite_outcomes = better >= MIN_COVERAGE_FOR_OUTCOMES && are_success_and_failure([a, b]);
    if name_different_triggers(&alignment, is_swapped || has_alternatives) || are_opposite_outcomes {
        return Relation::Exclusive;
    }
    let are_only_limits = a.words.is_empty() && b.words.is_empty() && !limits.is_empty();
    let is_same_thing = (better >= SAME_THING && !is_swapped) || are_only_limits;
    let are_single_words = a.words.len().max(b.words.len()) == 1;
    match is_same_thing {
        true if is_reversed || has_alternatives => Relation::Exclusive,
        // "Once the sum is computed" is not the Compute Sum command.
        true if worse < SAME_WORDS && names_command(a) != names_command(b) => Relation::Unrelated,
        true if worse >= MIN_COVERAGE_OF_BOTH || one_has_no_words => Relation::Same,
        false if is_swapped && (better >= MIN_COVERAGE_FOR_LOOKALIKES || are_single_words) => {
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
        .any(|(name, kind)| name.term.kind == TermKind::Name && kind.term.has(Tags::COMMAND_NOUN))
}

/// Counts the opposites, and an "other" that only one side has.
fn reversals(alignment: &Alignment<'_>) -> usize {
    let others = (0..2).filter(|&side| alignment.extras(side).any(|word| word.term.has(Tags::OTHER)));
    alignment.linked(Link::Opposite).count() + others.count() % 2
}

/// Whether one condition is about a success, and the other about a failure.
fn are_success_and_failure(conditions: [&ResolvedCondition<'_>; 2]) -> bool {
    let is_success = conditions.map(|resolved| {
        let says = |tags: Tags| resolved.words.iter().any(|word| word.term.has(tags));
        (says(Tags::SUCCESS) != says(Tags::FAILURE)).then(|| says(Tags::SUCCESS) != resolved.parsed.negated)
    });
    matches!(is_success, [Some(a), Some(b)] if a != b)
}

/// Whether both speak of a command or a mode, and name different ones.
fn name_different_triggers(alignment: &Alignment<'_>, is_swapped: bool) -> bool {
    let shares = |tags: Tags| alignment.sides[0].iter().any(|it| it.is_matched() && it.word.term.has(tags));
    let has_name = |side: usize| {
        alignment.sides[side]
            .iter()
            .any(|it| it.word.term.kind == TermKind::Name && !it.word.term.has(Tags::COMMAND_NOUN))
    };
    let adds_name = |side: usize| {
        alignment.extras(side).any(|word| word.term.kind == TermKind::Name) && has_name(1 - side)
    };
    let has_other_word = shares(Tags::COMMAND_NOUN | Tags::MODE) && (is_swapped || reversals(alignment) > 0);
    let has_added_name = shares(Tags::COMMAND_NOUN) && (adds_name(0) || adds_name(1));
    has_other_word || has_added_name
}

/// Whether both hold only at certain times of day, and at none together.
fn are_at_other_hours(clauses: [&ResolvedClause<'_>; 2]) -> bool {
    // After the verb, or as two moments, the times may be what is demanded: "the backup shall run at 02:00".
    let [a, b] = clauses
        .map(|it| it.frame.hours.filter(|hours| it.parsed.modal.is_some_and(|modal| hours.span < modal)));
    a.zip(b).is_some_and(|(a, b)| (a.is_range() || b.is_range()) && !a.overlap(b))
}

/// Whether the first states an exception, with "except" or "unless", that the second is about.
fn is_excepted([general, special]: [&ResolvedClause<'_>; 2], aligner: &Aligner<'_>) -> bool {
    let is_exception = |resolved: &&ResolvedCondition<'_>| {
        let is_unless = resolved.parsed.negated
            && resolved
                .parsed
                .span
                .of(resolved.text)
                .get(.."unless".len())
                .is_some_and(|word| word.eq_ignore_ascii_case("unless"));
        resolved.parsed.trigger == Trigger::Exception || is_unless
    };
    let mut exceptions = general.conditions.iter().filter(is_exception).peekable();
    if exceptions.peek().is_none() {
        return false;
    }
    let affirmed =
        special.narrowing().filter(|resolved| !resolved.parsed.negated).flat_map(|resolved| &resolved.words);
    let affirmed = affirmed.chain(&special.effect).copied().collect_vec();
    exceptions.any(|exception| {
        let alignment = aligner.align(&exception.words, &affirmed);
        alignment.coverage(0) >= SAME_THING
            && reversals(&alignment) == 0
            && exception.parsed.quantities.is_empty()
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
    fn conditions_that_never_hold_together_are_exclusive() {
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
                ("From 22:00 to 06:00", "Between 6 am and 10 pm"),
                ("If the lid is open and the room is dark", "If the lid is closed and the room is dark"),
            ],
        );
    }

    #[test]
    fn conditions_that_can_hold_together_are_not_exclusive() {
        assert_exclusive(
            false,
            &[
                ("While the room is above 0 °C", "While the room is below 5 °C"),
                ("While the lid is open", "While the room is dark"),
                ("If the cell is hotter than 38 °C", "While the cell is not full"),
                ("From 22:00 to 06:00", "Between 05:00 and 07:00"),
                ("After 3 failed starts", "After 5 failed starts"),
                ("If the lid is open or the room is dark", "If the lid is closed"),
                ("Upon a Boost command or a Purge command", "Upon a Purge command"),
            ],
        );
    }
}
