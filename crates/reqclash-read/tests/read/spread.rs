//! A requirement whose meaning is spread over columns, lines, a list or a table.

use crate::*;

#[test]
fn a_condition_in_its_own_column_opens_the_sentence() {
    let document = csv(
        "ID,Precondition,Requirement\nK-1,While the kiln is hot,The lid shall lock.\nK-2,The lid is open,the fan shall stop.\nK-3,n/a,The lamp shall glow.\n",
    );
    assert_eq!(
        texts(&document),
        [
            "While the kiln is hot, the lid shall lock.",
            "When the lid is open, the fan shall stop.",
            "The lamp shall glow."
        ]
    );
}

#[test]
fn limits_in_their_own_columns_close_it() {
    let document = csv(
        "ID,Requirement,Min,Max,Unit\nK-1,Wall temperature,-5,60,°C\nK-2,The fan current shall not exceed,,2,A\n\
        K-3,The shelf shall carry a load.,20,,kg\nK-4,The lid shall lock within 2 s.,,2,s\nK-5,The lamp shall glow.,,,\n",
    );
    assert_eq!(
        texts(&document),
        [
            "Wall temperature shall be from -5 to 60 °C.",
            "The fan current shall not exceed 2 A.",
            "The shelf shall carry a load: at least 20 kg.",
            "The lid shall lock within 2 s.",
            "The lamp shall glow."
        ]
    );
}

#[test]
fn a_row_under_the_header_may_begin_every_sentence() {
    let document = csv(
        "No,Requirement,,Sprint\n,The kiln shall let a,to,\n1,potter or teacher,start a firing,1\n2,caretaker of the site,read the log,2\n",
    );
    assert_eq!(
        listed(&document),
        [
            "1: The kiln shall let a potter or teacher to start a firing",
            "2: The kiln shall let a caretaker of the site to read the log"
        ]
    );
}

#[test]
fn chosen_columns_are_joined_and_one_that_is_left_out_is_named() {
    let table = "ID,Trigger,Who,What\nK-1,the lid opens,The fan,shall stop within a second\n";
    let read = |names: &[&str]| {
        let options =
            Options { text_columns: names.iter().map(|&it| it.into()).collect(), ..Options::default() };
        try_read("a.csv", table, &options).unwrap()
    };
    assert_eq!(
        texts(&read(&["Trigger", "Who", "What"])),
        ["When the lid opens, the fan shall stop within a second"]
    );
    let [notice] = &read(&["Who", "What"]).notices[..] else { panic!() };
    assert!(notice.text.contains("column 2 \"Trigger\"") && notice.options == [OptionName::TextColumn]);
}

#[test]
fn a_summary_with_shall_outranks_a_remark_in_the_description() {
    let document = csv(
        "Key,Summary,Description\nK-1,Lid,The lid shall lock.\nK-2,The fan shall run.,Asked for by the night class.\nK-3,Lamp,The lamp shall glow.\n",
    );
    assert_eq!(texts(&document), ["The lid shall lock.", "The fan shall run.", "The lamp shall glow."]);
    assert!(attributes(&document, 1).contains(&"Description=Asked for by the night class.".to_owned()));
}

#[test]
fn each_further_header_opens_a_table_with_its_own_columns() {
    let document = csv(
        "ID,Requirement,Priority,\nF-1,The lid shall lock.,High,\nQualities,,,\nID,Category,Requirement text,Priority\nN-1,Noise,The fan shall be quiet.,Low\n",
    );
    assert_eq!(listed(&document), ["F-1: The lid shall lock.", "N-1: The fan shall be quiet."]);
    assert_eq!(sections(&document), [None, Some("Qualities")]);
}

#[test]
fn containers_test_cases_and_declined_rows_stay_out() {
    let document = csv(
        "ID,Item Type,Description,Resolution\nK-1,Set,This set holds the lid.,\nK-2,Text,The lid shall lock.,\n\
        K-3,Text,The kiln is used daily.,\nK-4,Test Case,The tester shall pull.,\nK-5,Story,The lid shall creak.,Won’t Do\nRationale,,Hands must stay safe.,\n",
    );
    assert_eq!(ids(&document), ["K-2"]);
}

#[test]
fn a_formula_error_and_a_row_that_slipped_sideways_are_unread() {
    let document = csv(
        "ID,Requirement,Owner2,Area,Comment\nK-1,The lid shall lock.,,,\nK-2,#REF!,,,\nK-3,,,The fan shall run.,\nK-4,,,,This shall be written later.\nK-5,The lamp shall glow.,,,\n",
    );
    assert_eq!(unread(&document), ["3", "4"]);
}

#[test]
fn the_clauses_of_ears_are_one_requirement_however_they_are_laid_out() {
    let clauses = [
        "WHEN the lid opens",
        "AND the kiln is hot",
        "THEN the buzzer SHALL sound",
        "AND the fan SHALL stop",
    ];
    for (name, start, between) in
        [("a.md", "", "\n"), ("a.md", "", "\n\n"), ("a.md", "- ", "\n- "), ("a.txt", "", "\n")]
    {
        let document = file(name, &format!("{start}{}\n\nTHE lamp SHALL glow\n", clauses.join(between)));
        assert_eq!(texts(&document), [&clauses.join(" "), "THE lamp SHALL glow"], "{name} {between:?}");
    }
}

#[test]
fn a_list_stays_with_its_lead_in_without_a_shall() {
    let document = file(
        "a.md",
        "### K-1 — Lock\n\nThe lid shall lock.\n\n### K-2 — Loads\n\nRefuse:\n\n- wet clay;\n- metal.\n",
    );
    assert_eq!(listed(&document)[1], "K-2: Refuse:\n- wet clay;\n- metal.");
}

#[test]
fn a_table_stays_with_the_requirement_that_introduces_it() {
    let document = file(
        "a.md",
        "K-1: The kiln shall meet these limits:\n\n| Quantity | Limit |\n|-|-|\n| Noise | at most 40 dB |\n\n\
        K-2: The fan shall run as in Table 2.\n\nTable 2: Speeds\n\n| Mode | Min | Max |\n|-|-|-|\n| Firing | 2 Hz | 9 Hz |\n\n\
        K-3: The lamp shall glow.\n\n| Issue | Date |\n|-|-|\n| 1 | May |\n",
    );
    assert_eq!(
        texts(&document),
        [
            "The kiln shall meet these limits:\n- Noise: at most 40 dB",
            "The fan shall run as in Table 2.\n- Firing: Min 2 Hz, Max 9 Hz",
            "The lamp shall glow."
        ]
    );
}

#[test]
fn a_condition_above_a_list_or_a_table_of_requirements_opens_each() {
    for (lead_in, below) in [
        ("While the kiln is hot:", "- K-1: The lid shall lock."),
        ("The following requirements apply only while the kiln is hot:", "- The lid shall lock."),
        ("While the kiln is hot:", "| ID | Text |\n|-|-|\n| K-1 | The lid shall lock. |"),
        ("## K-1: Lid", "- **Precondition:** While the kiln is hot.\n- **Response:** The lid shall lock."),
    ] {
        let document = file("a.md", &format!("{lead_in}\n\n{below}\n\n## Fan\n\nThe fan shall run.\n"));
        assert_eq!(
            texts(&document),
            ["While the kiln is hot, the lid shall lock.", "The fan shall run."],
            "{below}"
        );
    }
}

#[test]
fn a_sentence_goes_on_below_its_list_and_over_paragraphs() {
    for (name, content, whole) in [
        (
            "a.md",
            "When:\n\n- it is hot, and\n- it is dark,\n\nthe lamp shall glow.",
            "When:\n- it is hot, and\n- it is dark,\nthe lamp shall glow.",
        ),
        (
            "a.md",
            "When it is hot,\n\nthe lid shall lock\n\nwithin 2 s.",
            "When it is hot, the lid shall lock within 2 s.",
        ),
        ("a.md", "The lid shall lock. Except in test mode.", "The lid shall lock. Except in test mode."),
        (
            "a.txt",
            "THE lid SHALL lock\nUNLESS the key is turned\n",
            "THE lid SHALL lock UNLESS the key is turned",
        ),
        (
            "a.txt",
            "   A relay MUST drop it if:\n\n   o  it is late, or\n\n   o  it is torn.\n",
            "A relay MUST drop it if:\no  it is late, or\no  it is torn.",
        ),
        ("a.txt", "   Relays that lack\n   SHA-256 MUST abort.\n", "Relays that lack SHA-256 MUST abort."),
        (
            "a.txt",
            "   Relays that use\n   [RFC8446] MUST NOT send it.\n",
            "Relays that use [RFC8446] MUST NOT send it.",
        ),
    ] {
        assert_eq!(listed(&file(name, content)), [whole]);
    }
}

#[test]
fn a_column_is_joined_only_if_its_cells_fit_its_name() {
    let document =
        csv("ID,Requirement,When,Condition,Unit,Value\nK-1,The fan shall run.,Q3 2031,New,Workshop,8\n");
    assert_eq!((texts(&document), document.notices.len()), (vec!["The fan shall run."], 0));
    let document = csv("ID,The kiln shall…,Operating mode,Min [V],Max [V]\nK-1,take a supply,standby,9,16\n");
    assert_eq!(listed(&document), ["K-1: In standby, the kiln shall take a supply from 9 to 16 V."]);
}

#[test]
fn a_row_without_an_id_may_go_on_with_the_sentence_above() {
    let document = csv(
        "ID,Text\nK-1,The lid shall lock within 2 s\n,of the start.\nK-2,The kiln shall refuse:\n,a) wet clay\n,b) metal\n",
    );
    assert_eq!(
        texts(&document),
        ["The lid shall lock within 2 s of the start.", "The kiln shall refuse:\na) wet clay\nb) metal"]
    );
}

#[test]
fn a_history_below_the_requirements_is_skipped() {
    let document = csv(
        "ID,Requirement\nK-1,The lid shall lock.\nVersion,Description\n1.0,The first issue of this list.\n",
    );
    assert_eq!(ids(&document), ["K-1"]);
}
