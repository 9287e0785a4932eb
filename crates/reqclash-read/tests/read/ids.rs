//! The forms in which documents give their ids, and what only looks like one.

use reqclash_read::Rows;

use crate::*;

#[track_caller]
fn md(paragraphs: &[&str]) -> Document {
    file("spec.md", &paragraphs.join("\n\n"))
}

#[test]
fn an_id_may_have_a_space() {
    let document = md(&[
        "[Kreq 01] The lid shall lock. A lamp shall show it.",
        "FR-LID 3: The fan shall run.",
        "NFR 4 — The kiln shall be quiet.",
    ]);
    assert_eq!(
        listed(&document),
        [
            "Kreq 01: The lid shall lock. A lamp shall show it.",
            "FR-LID 3: The fan shall run.",
            "NFR 4: The kiln shall be quiet."
        ]
    );
}

#[test]
fn a_standard_a_step_or_a_file_name_is_no_id() {
    let document = md(&[
        "The lid shall lock.",
        "ISO 9001: Quality management systems",
        "STEP 2: Close the lid",
        "lid2io.c: Lock(now)",
    ]);
    assert_eq!(listed(&document), ["The lid shall lock."]);
}

#[test]
fn an_id_may_follow_its_sentence_or_its_shall() {
    let after = md(&[
        "The lid shall lock. [K001] The fan shall run [K002]. It is loud.",
        "The lamp shall glow.",
        "[K003] The horn shall sound. [K004]",
    ]);
    assert_eq!(
        listed(&after),
        [
            "K001: The lid shall lock.",
            "K002: The fan shall run.",
            "K003: The lamp shall glow.",
            "K004: The horn shall sound."
        ]
    );
    let inside =
        md(&["The kiln is round. The lid shall [K014] lock.", "The fan shall (K015) not run in reverse."]);
    assert_eq!(listed(&inside), ["K014: The lid shall lock.", "K015: The fan shall not run in reverse."]);
}

#[test]
fn a_phrase_or_an_item_with_its_own_id_is_a_child_and_stays_in_its_sentence() {
    let document = md(&[
        "The panel shall show the heat [K1], the time [K2] and the cone. [K3]",
        "The lid shall lock. [K4] The fan shall run. [K5]",
        "The log shall hold: [K6]",
        "- The date. [K7]\n- The potter's name. [K8]",
    ]);
    assert_eq!(
        listed(&document)[..3],
        [
            "K1: The panel shall show the heat",
            "K2: the time",
            "K3: The panel shall show the heat, the time and the cone."
        ]
    );
    assert_eq!(listed(&document)[5], "K6: The log shall hold:\n- The date.\n- The potter's name.");
    assert_eq!(parents(&document), [Some("K3"), Some("K3"), None, None, None, None, Some("K6"), Some("K6")]);
}

#[test]
fn a_citation_stays_in_its_sentence() {
    let sentences = [
        "The link shall use TLS [RFC8446].",
        "The log shall be JSON [RFC8259].",
        "The lid shall lock as in [KM1].",
        "The fan shall run as in [KM2] and [KM3].",
    ];
    assert_eq!(listed(&md(&sentences)), sentences);
}

#[test]
fn among_numbered_requirements_a_numbered_sentence_counts_whatever_its_verb() {
    let document = md(&[
        "This is the kiln.",
        "1.1 The kiln was designed for schools.",
        "2.1 The lid shall lock.",
        "2.2 The lid can be opened by hand.",
        "2.3 Note: The lid is heavy.",
        "2.4 The fan shall run.",
    ]);
    assert_eq!(ids(&document), ["2.1", "2.2", "2.4"]);
}

#[test]
fn every_paragraph_is_read_on_request_except_for_remarks() {
    let options = Options { rows: Rows::Requirements, ..Options::default() };
    let document = try_read(
        "a.md",
        "# Kiln\n\nThe lid locks. It is red.\n\nNote: Old.\n\nThe fan shall run.\n",
        &options,
    )
    .unwrap();
    assert_eq!(texts(&document), ["The lid locks. It is red.", "The fan shall run."]);
}

#[test]
fn bibliographies_glossaries_and_test_cases_stay_out() {
    let document = md(&[
        "K-1: The lid shall lock.",
        "[Ab01] A. Author, \"Kilns and their lids\", Clay Press, 2001.",
        "# Glossary",
        "Cone: What a potter may use to see the heat.",
        "# Test cases",
        "## TC-1: Lid",
        "The tester shall pull the lid.",
        "# References",
        "[GL2] Glazes that may crack",
        "# Fan",
        "The fan should be quiet.",
    ]);
    assert_eq!(listed(&document), ["K-1: The lid shall lock.", "The fan should be quiet."]);
    assert!(document.notices.is_empty());
}

#[test]
fn the_criteria_of_kiro_and_spec_kit_keep_their_numbers() {
    let kiro = md(&[
        "### Requirement 2: Venting",
        "**User Story:** As a potter, I want a vent, so that fumes leave.",
        "#### Acceptance Criteria",
        "1. WHEN the kiln heats THEN the vent SHALL open\n2. THE vent SHALL close at night",
    ]);
    assert_eq!((ids(&kiro), parents(&kiro)), (vec!["2", "2.1", "2.2"], vec![None, Some("2"), Some("2")]));
    let spec_kit = md(&[
        "### User Story 1 - Fire a load (Priority: P1)",
        "**Why this priority**: Nothing else will work without it.",
        "**Acceptance Scenarios**:",
        "1. **Given** a cold kiln, **When** the potter starts it, **Then** the lid locks",
        "### Functional Requirements",
        "- **FR-001**: System MUST log each firing",
    ]);
    assert_eq!(
        listed(&spec_kit),
        [
            "US1.1: Given a cold kiln, When the potter starts it, Then the lid locks",
            "FR-001: System MUST log each firing"
        ]
    );
}

#[test]
fn a_card_may_have_two_fields_in_a_row_or_open_with_its_id() {
    let table = |rows: &[&str]| {
        format!(
            "| {} |\n|{}\n| {} |",
            rows[0],
            "-|".repeat(rows[0].split('|').count()),
            rows[1..].join(" |\n| ")
        )
    };
    let document = md(&[
        &table(&["ID | K-1 | Priority | High", "Description | The lid shall lock. | |"]),
        &table(&["K2 | The fan shall run.", "Rationale | Fumes must leave.", "Likelihood of Change | Low"]),
        &table(&["ID | Text", "REQ-3 | The lamp shall glow."]),
    ]);
    assert_eq!(
        listed(&document),
        ["K-1: The lid shall lock.", "K2: The fan shall run.", "REQ-3: The lamp shall glow."]
    );
    assert!(attributes(&document, 0).contains(&"Priority=High".to_owned()));
}

#[test]
fn a_number_that_touches_its_title_is_no_requirement() {
    assert_eq!(listed(&txt("3.2.10Venting Rules.\n\nThe vent shall open.\n")), ["The vent shall open."]);
}

#[test]
fn strictdoc_markdown_gives_ids_titles_statuses_and_parents() {
    let document = md(&[
        "## Lid",
        "### Lock",
        "**UID**: K-1 \\\n**Status**: Active",
        "**Statement**: The lid shall lock.",
        "### Old",
        "**UID**: K-2 \\\n**Status**: Deleted",
        "The lid shall creak.",
        "### Lamp",
        "**UID**: K-3 \\\n**Relations**:\n- **Type**: Parent \\\n  **ID**: K-1",
        "The lamp shall glow.",
    ]);
    assert_eq!(listed(&document), ["K-1: The lid shall lock.", "K-3: The lamp shall glow."]);
    assert_eq!((parents(&document), sections(&document)), (vec![None, Some("K-1")], vec![Some("Lid"); 2]));
    assert_eq!(document.records[0].title.as_deref(), Some("Lock"));
}

#[test]
fn each_of_two_ids_in_a_sentence_keeps_its_clause() {
    let document = md(&[
        "The fan shall [K1] run, and the lamp shall [K2] glow.",
        "[K3] The kiln is round. The lid shall lock.",
    ]);
    assert_eq!(
        listed(&document),
        [
            "K2: the lamp shall glow.",
            "K1: The fan shall run, and the lamp shall glow.",
            "K3: The kiln is round. The lid shall lock."
        ]
    );
    assert_eq!(ids(&md(&["The fan shall run (K-1). The lamp shall glow (K-2)."])), ["K-1", "K-2"]);
}

#[test]
fn notes_and_test_cases_stay_out_in_any_form() {
    let document = md(&[
        "| K-1 |\n|-|\n| The lid shall lock. |\n| Rationale: Hands must stay safe. |",
        "NOTE 1 The fan may hum.",
        "Note 2 to entry: The fan may rattle.",
        "> [!NOTE]\n> The lamp may flicker.",
        "**Rationale**:",
        "Potters must not be burnt.",
        "| Test | Expected result |\n|-|-|\n| TC-1 | The lid shall lock in 5 s. |",
        "The fan shall run.",
    ]);
    assert_eq!(listed(&document), ["K-1: The lid shall lock.", "The fan shall run."]);
}
