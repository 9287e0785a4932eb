//! Plain text: lists of lines, and documents in prose.

use crate::*;

#[test]
fn a_leading_id_is_taken_off_and_makes_the_line_a_requirement() {
    let document = txt(
        "REQ-1: Round lid\n[R2] The fan runs.\n3.2.1 The lid shall lock.\n- K_4 - the lamp glows\n5) The bell rings.\n",
    );
    assert_eq!(ids(&document), ["REQ-1", "R2", "3.2.1", "K_4", "5"]);
    assert_eq!(
        texts(&document),
        ["Round lid", "The fan runs.", "The lid shall lock.", "the lamp glows", "The bell rings."]
    );
}

#[test]
fn a_subject_with_digits_is_not_an_id() {
    let lines =
        ["RS-485 links shall be isolated.", "CO2 Sensors shall be sealed.", "2.5 kg of clay shall fit."];
    assert_eq!(texts(&txt(&lines.join("\n"))), lines);
}

#[test]
fn a_list_has_one_requirement_a_line_with_or_without_full_stops() {
    let lines = [
        "The lid shall lock",
        "the fan must run",
        "The lamp shall glow. The colour is red.",
        "Users may vent it",
    ];
    assert_eq!(texts(&txt(&lines.join("\n"))), lines);
}

#[test]
fn prose_gives_its_normative_sentences_and_lists_the_rest() {
    let document = txt("Kiln\n====\n\n2.1 Heating\nThe kiln is electric. The element shall stay within\n\
        2.5 K of the set point, e.g. Cone 6. It shall then hold.\nPotters like that. The fan is\nrequired to run.\n\n\
        Note: the shelf may warp.\n\n## Lid\nThe lid must lock.\n");
    assert_eq!(
        texts(&document),
        [
            "The element shall stay within 2.5 K of the set point, e.g. Cone 6. It shall then hold.",
            "The fan is required to run.",
            "The lid must lock.",
        ]
    );
    assert_eq!(places(&document), ["5", "7", "13"]);
    assert_eq!(sections(&document), [Some("2.1 Heating"), Some("2.1 Heating"), Some("Lid")]);
    assert_eq!(
        skipped(&document),
        [
            r#"1 heading: "Kiln""#,
            r#"4 heading: "2.1 Heating""#,
            r#"5 no id, and no word such as "shall": "The kiln is electric.""#,
            r#"7 no id, and no word such as "shall": "Potters like that.""#,
            r#"10 remark: "Note: the shelf may warp.""#,
            r#"12 heading: "Lid""#,
        ]
    );
}

#[test]
fn a_lead_in_and_its_list_are_one_requirement() {
    let document =
        txt("1. The log shall hold:\n\n  1. the heat of\n     each zone\n  2. the time\n2. The fan shall:\n\
        a) start\nb) stop\n\nWhen the lid opens:\n- the element shall switch off\nThe lamp shall glow.\n");
    assert_eq!(
        texts(&document),
        [
            "The log shall hold:\n1. the heat of each zone\n2. the time",
            "The fan shall:\na) start\nb) stop",
            "When the lid opens:\n- the element shall switch off",
            "The lamp shall glow.",
        ]
    );
}

#[test]
fn bullets_under_a_heading_stand_alone() {
    let document = txt("Safety:\n- The lid shall lock.\n- The fan shall run.\n");
    assert_eq!(texts(&document), ["The lid shall lock.", "The fan shall run."]);
    assert_eq!(sections(&document), [Some("Safety"); 2]);
}

#[test]
fn an_id_may_stand_above_its_text() {
    let document = txt(
        "K-1: Locking\nThe lid shall lock\nwhen hot.\nRationale: it may burn.\n\nK-1.1\nThe lock shall hold.\n\nK-2:\n",
    );
    assert_eq!(texts(&document), ["The lid shall lock when hot.", "The lock shall hold."]);
    assert_eq!(document.records[0].title.as_deref(), Some("Locking"));
    assert_eq!(parents(&document), [None, Some("K-1")]);
    assert_eq!(skipped(&document), [r#"4 remark: "Rationale: it may burn.""#, r#"9 id without text: "K-2""#]);
}

#[test]
fn numbering_that_restarts_is_not_a_repeated_id() {
    let document = txt("Lid\n1. The lid shall lock.\n\nFan\n1. The fan shall run.\n");
    assert_eq!(sections(&document), [Some("Lid"), Some("Fan")]);
}

#[test]
fn a_line_that_reaches_the_margin_continues_on_the_next() {
    let document = txt("K-1: The kiln shall store each firing curve and the board\n\
        shall keep it through a power cut of any length, in sealed\nmemory.\n\
        K-2: The potter shall be able to copy a curve to any spare\nUSB stick, and shall see its name on the small front panel\n\
        display.\n\nThe lid shall lock.\n");
    assert_eq!(places(&document), ["1", "4", "8"]);
    assert!(document.skipped.is_empty(), "{document:?}");
}

#[test]
fn in_a_list_a_line_that_opens_with_a_pronoun_is_its_own_requirement() {
    let lines = ["The lid shall lock.", "It shall be possible to vent the kiln."];
    assert_eq!(texts(&txt(&lines.join("\n"))), lines);
}

#[test]
fn column_options_are_ignored() {
    let file = "K-1: The lid shall lock.\n";
    assert_eq!(try_read("spec.txt", file, &columns(Some("key"), Some("3"))).unwrap(), txt(file));
}

#[test]
fn a_line_that_ends_on_a_preposition_goes_on_unless_another_requirement_follows() {
    let lines = ["Potters shall log in", "Curves shall be kept in", "EEPROM banks"];
    for name in ["spec.txt", "spec.md"] {
        let document = try_read(name, lines.join("\n"), &Options::default()).unwrap();
        assert_eq!(
            texts(&document),
            ["Potters shall log in", "Curves shall be kept in EEPROM banks"],
            "{name}"
        );
    }
}
