//! StrictDoc documents, in the present syntax and the former.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::*;

const PRESENT: &str = "\
[DOCUMENT]
TITLE: Kiln
OPTIONS:
  MARKUP: RST

[GRAMMAR]
ELEMENTS:
- TAG: HAZARD
  RELATIONS:
  - TYPE: Parent

[[SECTION]]
TITLE: Safety

[TEXT]
STATEMENT: >>>
Potters should read this first.
<<<

[[REQUIREMENT]]
UID: K-1
STATUS: Active
TITLE: Lid lock
STATEMENT: The lid shall lock.
RATIONALE: >>>
Burns.
<<<

[HAZARD]
UID: K-2
DESCRIPTION: The latch shall hold.

[[/REQUIREMENT]]

[[/SECTION]]

[REQUIREMENT]
UID: K-3
STATEMENT: The lamp shall light.
RELATIONS:
- TYPE: File
  VALUE: K-1
- TYPE: Parent
  VALUE: K-2
  ROLE: Refines
- TYPE: Child
  VALUE: K-4

[REQUIREMENT]
UID: K-4
STATEMENT: The lamp shall be red.

[REQUIREMENT]
UID: K-5
STATUS: Deleted
STATEMENT: The lamp shall be green.

[REQUIREMENT]
UID: K-6

[DOCUMENT_FROM_FILE]
FILE: fan.sdoc
";

const FORMER: &str = "\
[DOCUMENT]
TITLE: Kiln

[SECTION]
TITLE: Cooling

[FREETEXT]
[REQUIREMENT]
[/FREETEXT]

[COMPOSITE_REQUIREMENT]
UID: K-1
STATEMENT: The kiln shall cool.

[REQUIREMENT]
UID: K-2
STATEMENT: The fan shall run.

[/COMPOSITE_REQUIREMENT]

[/SECTION]

[REQUIREMENT]
UID: K-3
REFS:
- TYPE: Parent
  VALUE: K-2
STATEMENT: The fan shall be quiet.
";

fn sdoc(content: &str) -> Result<Document, Error> {
    try_read("kiln.sdoc", content, &Options::default())
}

#[test]
fn nodes_of_any_tag_keep_their_ids_sections_parents_and_fields() {
    let document = sdoc(PRESENT).unwrap();
    assert_eq!(ids(&document), ["K-1", "K-2", "K-3", "K-4"]);
    assert_eq!(places(&document), ["20", "29", "37", "49"]);
    assert_eq!(sections(&document), [Some("Safety"), Some("Safety"), None, None]);
    assert_eq!(parents(&document), [None, Some("K-1"), Some("K-2"), Some("K-3")]);
    assert_eq!(document.records[0].title.as_deref(), Some("Lid lock"));
    assert!(document.records[0].attributes.contains(&("RATIONALE".into(), "Burns.".into())));
}

#[test]
fn every_other_node_is_skipped_with_a_reason() {
    assert_eq!(
        skipped(&sdoc(PRESENT).unwrap()),
        [
            "12 heading: \"Safety\"",
            "15 text node: \"Potters should read this first.\"",
            "53 inactive or deleted: \"K-5 The lamp shall be green.\"",
            "58 node without a statement: \"K-6\"",
            "61 included file; name it too, or its folder: \"fan.sdoc\"",
        ]
    );
}

#[test]
fn the_former_syntax_is_read_too() {
    let document = sdoc(FORMER).unwrap();
    assert_eq!(sections(&document), [Some("Cooling"), Some("Cooling"), None]);
    assert_eq!(parents(&document), [None, Some("K-1"), Some("K-2")]);
}

#[test]
fn a_statement_of_several_lines_is_unwrapped_and_keeps_its_list() {
    let statement =
        "The **kiln** shall\nlog, as in [LINK: K-9]:\n\n* the ``peak``\n  heat\n* the time\n\n[NOTE]";
    let document = sdoc(&format!("[REQUIREMENT]\nSTATEMENT: >>>\n{statement}\n<<<\n")).unwrap();
    assert_eq!(texts(&document), ["The kiln shall log, as in K-9:\n- the peak heat\n- the time\n[NOTE]"]);
}

#[test]
fn a_power_is_not_taken_for_bold_type() {
    let document = sdoc("[REQUIREMENT]\nSTATEMENT: The log shall hold 2**8 curves.\n").unwrap();
    assert_eq!(texts(&document), ["The log shall hold 2**8 curves."]);
}

#[test]
fn a_refusal_names_its_cause_and_line() {
    for (content, parts) in [
        ("[REQUIREMENT]\nSTATEMENT: >>>\nThe lid", [":2: ", "no closing <<<"]),
        ("[REQUIREMENT]\nSTATEMENT: The lid\nshall lock.", [":3: ", "neither a [TAG]"]),
        ("[DOCUMENT]\nTITLE: Kiln\n\n[TEXT]\nSTATEMENT: Soon.", ["no requirement found", "1 skipped"]),
        (&"[SECTION]\n".repeat(300), [":257: ", "nested deeper"]),
    ] {
        let message = sdoc(content).unwrap_err().to_string();
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn lines_in_any_order_are_refused_or_give_valid_records(
        lines in vec(select(PRESENT.lines().chain(FORMER.lines()).collect::<Vec<_>>()), 0..20),
        cut in 0..12_usize,
    ) {
        let content = format!("{FORMER}{}", lines.join("\n"));
        if let Ok(document) = sdoc(&content[..content.len() - cut]) {
            prop_assert!(texts(&document).iter().all(|text| !text.is_empty()));
            prop_assert!(parents(&document).into_iter().flatten().all(|parent| ids(&document).contains(&parent)));
        }
    }
}
