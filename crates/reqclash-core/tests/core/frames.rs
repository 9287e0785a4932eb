//! How sentences are parsed into clauses.

use itertools::Itertools;
use reqclash_core::frame::{Clause, Frame, Modality, Span};

/// Each clause as `conditions | actor | action | objects | attributes`, with "¬" for a negation.
#[track_caller]
fn assert_frames(text: &str, expected: &[&str]) {
    let words = |spans: &[Span]| spans.iter().map(|span| span.quote(text)).join("; ");
    let not = |negated: bool| if negated { "¬" } else { "" };
    let line = |it: &Clause| {
        let conditions =
            it.conditions.iter().map(|it| format!("{}{}", not(it.negated), it.span.quote(text))).join("; ");
        let action = format!("{}{}", not(it.negated), words(it.action.as_slice()));
        [conditions, words(it.actor.as_slice()), action, words(&it.objects), words(&it.attributes)].join("|")
    };
    assert_eq!(Frame::parse(text).clauses.iter().map(line).collect_vec(), expected);
}

#[test]
fn conditions_may_precede_or_follow_the_main_clause() {
    assert_frames(
        "While docked, when the lid opens, the robot shall stop the brush.",
        &["While docked; when the lid opens|the robot|¬stop|the brush|"],
    );
    assert_frames(
        "If the tank is dry then the pump shall sound the horn.",
        &["If the tank is dry|the pump|sound|the horn|"],
    );
    assert_frames(
        "The pump shall sound the horn unless it is muted.",
        &["¬unless it is muted|The pump|sound|the horn|"],
    );
}

#[test]
fn the_passive_gives_the_roles_of_the_active() {
    assert_frames("The log shall be signed by the gateway.", &["|by the gateway|signed|The log|"]);
}

#[test]
fn the_action_is_the_verb_inside_a_wrapper() {
    assert_frames("The portal shall allow nurses to edit notes.", &["|nurses|edit|notes|"]);
    assert_frames("Nurses shall be able to edit notes.", &["|Nurses|edit|notes|"]);
    assert_frames("The portal shall provide a mechanism to edit notes.", &["|The portal|edit|notes|"]);
    assert_frames("The portal shall prevent guests from editing notes.", &["|guests|¬editing|notes|"]);
    assert_frames("As a nurse, I want to edit notes so that they stay correct.", &["|a nurse|edit|notes|"]);
}

#[test]
fn capital_modals_and_identifiers_are_read() {
    assert_frames("The _VehicleCore_ MUST NOT send BMS_Cmd.", &["|The _VehicleCore_|¬send|BMS_Cmd|"]);
    let terms = Frame::parse("The _VehicleCore_ MUST NOT send BMS_Cmd.").terms;
    assert_eq!(
        terms.iter().map(|term| term.word.as_str()).collect_vec(),
        ["vehicle", "core", "send", "bms", "cmd"]
    );
    assert_eq!(Frame::parse("Clients SHOULD retry.").clauses[0].modality, Modality::Recommended);
}

#[test]
fn each_verb_and_each_otherwise_is_a_clause() {
    assert_frames(
        "The PLC shall close the valve and start the fan.",
        &["|The PLC|close|the valve|", "|The PLC|start|the fan|"],
    );
    assert_frames(
        "If the key is valid, the gate shall open; otherwise it shall beep.",
        &["If the key is valid|the gate|open||", "¬If the key is valid|the gate|beep||"],
    );
}

#[test]
fn the_lead_in_decides_whether_items_are_objects_verbs_or_conditions() {
    assert_frames("The log shall hold:\na) the time\nb) the place", &["|The log|hold|the time; the place|"]);
    assert_frames(
        "The PLC shall:\n- close the valve\n- start the fan",
        &["|The PLC|close|the valve|", "|The PLC|start|the fan|"],
    );
    let are_alternatives = |text| Frame::parse(text).clauses[0].conditions.last().unwrap().is_alternative;
    assert!(are_alternatives("The PLC shall trip if any of these holds: a) it is hot b) it is wet"));
    assert!(!are_alternatives("The PLC shall trip if all of these hold: a) it is hot b) it is wet"));
}

#[test]
fn a_negated_limit_is_the_opposite_limit() {
    let frame = Frame::parse("The cart shall not move faster than 3.6 km/h.");
    assert!(!frame.clauses[0].negated);
    assert_eq!(frame.clauses[0].quantities[0].interval.to_string(), "≤ 1");
}
