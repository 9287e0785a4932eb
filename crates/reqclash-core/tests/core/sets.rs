//! Conflicts among three or more requirements, with no model.

use itertools::Itertools;
use proptest::prelude::*;
use reqclash_core::spec::{Glossary, Requirement, Specification};
use reqclash_core::{Finding, Kind};

use crate::{findings, specification};

const MASSES: [&str; 4] = [
    "The winch, the cable and the lamps shall together weigh no more than 12 kg.",
    "The winch shall weigh 4.2 kg.",
    "The cable shall have a mass of at least 6900 g.",
    "The rig shall carry two lamps of 750 g each.",
];
const STEPS: [&str; 3] = [
    "The hull shall be rinsed before the primer is sprayed.",
    "The keel bolts shall not be tightened until the primer is sprayed.",
    "The hull shall be rinsed only after the keel bolts are tightened.",
];
const MODES: [&str; 3] = [
    "When the mains supply fails, the controller shall enter economy mode.",
    "In economy mode, the heater shall not run.",
    "If the mains supply fails, the heater shall run.",
];

fn sets_in(specification: &Specification) -> Vec<Finding> {
    findings(specification, 0.5).into_iter().filter(|it| it.members.len() > 2).collect()
}

#[track_caller]
fn assert_proves(texts: &[&str], kind: Kind, members: &[usize], proof: &str) {
    let set = sets_in(&specification(texts)).into_iter().exactly_one().unwrap();
    assert_eq!((set.kind, set.requirements().map(|it| it.index()).collect_vec()), (kind, members.to_vec()));
    assert!(set.reason.contains(proof), "{}", set.reason);
    assert!(members.iter().all(|at| set.reason.contains(&format!("R-{at}"))), "{}", set.reason);
}

/// Each edit replaces a phrase in one of the texts, and by itself leaves no set.
#[track_caller]
fn assert_silent(texts: &[&str], edits: &[(usize, &str, &str)]) {
    for &(at, old, new) in edits {
        let mut texts = texts.iter().map(|it| it.to_string()).collect_vec();
        assert!(texts[at].contains(old));
        texts[at] = texts[at].replace(old, new);
        let sets = sets_in(&specification(&texts));
        assert!(sets.is_empty(), "{new}: {}", sets[0].reason);
    }
}

#[test]
fn parts_add_up_with_their_counts_and_units() {
    assert_proves(
        &MASSES,
        Kind::Sum,
        &[0, 1, 2, 3],
        "4.2 kg + 6.9 kg + 2 × 0.75 kg = 12.6 kg, above the 12 kg of R-0",
    );
}

#[test]
fn a_sum_that_fits_or_need_not_be_reached_is_silent() {
    assert_silent(
        &MASSES,
        &[
            (0, "12 kg", "12.6 kg"),
            (2, "at least", "at most"),
            (1, "shall", "should"),
            (3, " each", " in all"),
        ],
    );
}

#[test]
fn a_part_that_is_not_needed_for_the_excess_is_left_out() {
    let texts = [MASSES[0].replace("12 kg", "11 kg"), MASSES[1].into(), MASSES[2].into(), MASSES[3].into()];
    assert_proves(&texts.each_ref().map(String::as_str), Kind::Sum, &[0, 1, 2], "= 11.1 kg");
}

#[test]
fn parts_of_different_modes_do_not_add_up() {
    let texts = [
        "The fan and the lamp shall together draw at most 100 W.",
        "In day mode, the fan shall draw 60 W.",
        "In day mode, the lamp shall draw 70 W.",
    ];
    assert_proves(&texts, Kind::Sum, &[0, 1, 2], "= 130 W");
    assert_silent(&texts, &[(2, "day", "night")]);
}

#[test]
fn a_figure_that_is_no_part_of_the_total_is_not_added() {
    let texts = [
        "The pump and the fan shall together draw at most 100 W.",
        "The pump shall draw 70 W.",
        "The fan shall draw 50 W.",
    ];
    assert_proves(&texts, Kind::Sum, &[0, 1, 2], "= 120 W");
    assert_silent(
        &texts,
        &[
            (0, "together", "each"),
            (2, "draw", "not draw"),
            (2, "draw", "withstand"),
            (2, "50 W", "20 W or 50 W"),
            (2, "50 W", "a peak of 50 W"),
            (2, "50 W", "50 W for 20 ms"),
            (2, "50 W", "50 W at a duty cycle of 10 %"),
            (2, "W.", "W. The pump and the fan shall never run together."),
        ],
    );
    let when = [
        texts[0],
        "When the room is below 5 °C, the pump shall draw 70 W.",
        "When the room is below 9 °C, the fan shall draw 50 W.",
    ];
    assert_proves(&when, Kind::Sum, &[0, 1, 2], "= 120 W");
    assert_silent(&when, &[(2, "below", "above")]);
}

#[test]
fn the_parts_of_a_whole_are_inferred_and_none_is_counted_twice() {
    let texts = [
        "The total mass of the drone shall not exceed 5 kg.",
        "The drone payload shall weigh 3.5 kg.",
        "The drone camera shall weigh 2 kg.",
    ];
    assert_proves(&texts, Kind::Sum, &[0, 1, 2], "= 5.5 kg");
    assert_silent(
        &texts,
        &[
            (0, "drone shall", "drone, excluding the camera, shall"),
            (1, "payload shall", "payload, including the camera, shall"),
            (1, "drone payload", "drone"),
            (1, "payload", "spare camera"),
            (2, "weigh", "support a weight of"),
        ],
    );
}

#[test]
fn a_requirement_may_say_what_a_whole_consists_of() {
    let texts = [
        "The warm-up shall take at most 2 h.",
        "The warm-up shall consist of a rinse and a calibration.",
        "The rinse shall take 1 h 30 min.",
        "The calibration shall take 45 min.",
    ];
    assert_proves(&texts, Kind::Sum, &[0, 2, 3], "90 min + 45 min = 135 min");
}

#[test]
fn power_times_time_counts_against_energy() {
    let texts = [
        "The battery shall have a capacity of 0.5 kWh.",
        "The pump and the modem shall run on the battery for at least 10 hours.",
        "The pump shall draw 40 W from the battery.",
        "The modem shall draw 15 W from the battery.",
    ];
    assert_proves(&texts, Kind::Sum, &[0, 1, 2, 3], "40 W × 10 hours + 15 W × 10 hours = 0.55 kWh");
    assert_silent(&texts, &[(1, "10 hours", "9 hours"), (0, "of 0.5", "of at least 0.5")]);
}

#[test]
fn a_cost_per_month_counts_twelve_times_in_a_year() {
    let texts = [
        "The hosting and the support shall together cost no more than €9000 a year.",
        "The hosting shall cost €500 per month.",
        "The support shall cost €3500 per year.",
    ];
    assert_proves(&texts, Kind::Sum, &[0, 1, 2], "12 × €500 + €3500 = €9500");
    assert_silent(&texts, &[(2, "€", "$")]);
}

#[test]
fn stages_add_up_against_a_deadline() {
    let texts = [
        "The parcel label shall be printed within a minute and a half of the parcel scan.",
        "After the parcel scan, the address check shall take 1 min.",
        "After the address check, printing the parcel label shall take 45 s.",
    ];
    assert_proves(&texts, Kind::Sum, &[0, 1, 2], "60 s + 45 s = 105 s, above the 90 s");
    assert_silent(
        &texts,
        &[
            (2, "45 s", "30 s"),
            (2, "After the address check", "After the parcel scan"),
            (2, "After the address check", "After it is printed"),
        ],
    );
}

#[test]
fn a_glossary_says_what_the_parts_are() {
    let texts = ["The crane shall cost at most €10.", "The jib shall cost €3.", "The tower shall cost €8."];
    let requirements = texts.iter().enumerate().map(|(at, text)| Requirement::new(format!("R-{at}"), *text));
    let glossary: Glossary = toml::from_str("parts = { crane = ['jib', 'tower'] }").unwrap();
    assert!(sets_in(&specification(&texts)).is_empty());
    assert!(
        sets_in(&Specification::new(requirements.collect(), &glossary))[0]
            .reason
            .starts_with("€3 + €8 = €11")
    );
}

#[test]
fn steps_that_wait_for_each_other_are_a_cycle() {
    assert_proves(
        &STEPS,
        Kind::Cycle,
        &[0, 1, 2],
        "R-1 puts “primer … sprayed” before “keel bolts … tightened”",
    );
    assert_silent(
        &STEPS,
        &[
            (2, "only after", "before"),
            (2, "rinsed", "rinsed again"),
            (2, "tightened", "tightened or replaced"),
            (2, "hull shall be rinsed", "mast shall be stepped"),
        ],
    );
}

#[test]
fn orders_in_different_modes_are_no_cycle() {
    let texts =
        [&format!("In manual mode, {}", STEPS[0]), STEPS[1], &format!("In manual mode, {}", STEPS[2])];
    assert_proves(&texts, Kind::Cycle, &[0, 1, 2], "no step can be first");
    assert_silent(&texts, &[(2, "manual", "automatic")]);
}

#[test]
fn a_loop_of_events_is_no_cycle() {
    let texts = [
        "The lamp shall show amber after it shows green.",
        "The lamp shall show red after it shows amber.",
        "The lamp shall show green after it shows red.",
    ];
    assert!(sets_in(&specification(&texts)).is_empty());
}

#[test]
fn a_situation_leads_through_a_mode_to_what_it_rules_out() {
    assert_proves(
        &MODES,
        Kind::Chain,
        &[0, 1, 2],
        "“When the mains supply fails” leads to economy mode (R-0)",
    );
    assert_eq!(findings(&specification(&MODES), 0.5).len(), 1, "no two members are reported as a pair");
    assert_silent(
        &MODES,
        &[
            (1, "economy", "service"),
            (1, "In economy", "Outside economy"),
            (1, "In economy mode", "When economy mode is disabled"),
            (2, "fails", "is restored after it fails"),
            (2, "the mains supply fails", "a door opens"),
            (2, "heater", "siren"),
            (1, "not run", "not run unless there is frost"),
        ],
    );
}

#[test]
fn one_mode_may_lead_to_another() {
    let texts =
        [&MODES[0].replace("economy", "alert"), "Alert mode shall select economy mode.", MODES[1], MODES[2]];
    assert_proves(&texts, Kind::Chain, &[0, 1, 2, 3], "alert mode (R-0), and that to economy mode (R-1)");
}

#[test]
fn a_capitalised_mode_needs_no_noun() {
    let texts = [
        &MODES[0].replace("economy mode", "Night Setback"),
        "While Night Setback is active, the heater shall not run.",
        MODES[2],
    ];
    assert_proves(&texts, Kind::Chain, &[0, 1, 2], "leads to Night Setback");
}

#[test]
fn a_time_of_day_is_a_situation_across_midnight() {
    let texts = [
        "From 22:00 to 06:00, the plant shall be in economy mode.",
        MODES[1],
        "At 2 am, the heater shall run.",
    ];
    assert_proves(&texts, Kind::Chain, &[0, 1, 2], "“From 22:00 to 06:00” leads to");
    assert_silent(&texts, &[(2, "2 am", "2 pm")]);
}

#[test]
fn the_order_of_the_rows_changes_no_set() {
    let rows = [&MASSES[..], &STEPS, &MODES]
        .concat()
        .into_iter()
        .enumerate()
        .map(|(at, it)| Requirement::new(format!("R-{at}"), it));
    let sets = |rows: Vec<_>| {
        let sets = sets_in(&Specification::new(rows, &Glossary::default()));
        sets.into_iter().map(|it| (it.fingerprint, it.reason)).collect_vec()
    };
    assert_eq!(sets(rows.clone().collect()).len(), 3);
    assert_eq!(sets(rows.clone().collect()), sets(rows.rev().collect()));
}

#[test]
fn a_set_is_found_among_a_thousand_other_figures() {
    let others = (0..1000)
        .map(|at| format!("Crate {at} shall weigh {} kg before crate {} is loaded.", at % 9 + 1, at + 1));
    let texts = MASSES.iter().chain(&STEPS).map(|it| it.to_string()).chain(others).collect_vec();
    assert_eq!(
        sets_in(&specification(&texts)).iter().map(|it| it.kind).sorted().collect_vec(),
        [Kind::Sum, Kind::Cycle]
    );
}

proptest! {
    #![proptest_config(crate::properties::config(300))]

    #[test]
    fn a_sum_is_above_its_limit_by_a_gram_and_never_by_a_rounding_error(a in 1_u32..99_999, b in 1_u32..99_999) {
        let kg = |grams: u32| format!("{}.{:03} kg", grams / 1000, grams % 1000);
        let count = |limit| sets_in(&specification(&[
            format!("The winch and the cable shall together weigh at most {}.", kg(limit)),
            format!("The winch shall weigh {}.", kg(a + 1)),
            format!("The cable shall weigh {}.", kg(b + 1)),
        ])).len();
        prop_assert_eq!([count(a + b + 1), count(a + b + 2)], [1, 0]);
    }

    #[test]
    fn no_arrangement_of_the_provers_words_panics(
        texts in prop::collection::vec(prop::collection::vec(prop::sample::select(WORDS), 1..12), 3..9)
    ) {
        let texts = texts.iter().map(|words| words.join(" ")).chain(MODES.map(String::from)).collect_vec();
        for set in sets_in(&specification(&texts)) {
            prop_assert!(set.requirements().all_unique());
        }
    }
}

const WORDS: &[&str] = &[
    "the",
    "pump",
    "fans",
    "shall",
    "shall",
    "not",
    "before",
    "after",
    "only",
    "until",
    "then",
    "and",
    ",",
    "(",
    ")",
    "in",
    "economy mode",
    "enter",
    "together",
    "whole",
    "two",
    "each",
    "5 kg",
    "at most 9 kg",
    "within 3 s",
    "take 2 s",
    "of",
    "at 02:00",
    "because",
    "capacity",
    "4 Wh",
    "per day",
    "é",
];
