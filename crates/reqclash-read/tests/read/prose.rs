//! What every format of prose has in common, shown in Markdown, and tables that hold a whole document.

use reqclash_read::Rows;

use crate::*;

fn md(content: &str) -> Document {
    try_read("spec.md", content, &Options::default()).unwrap()
}

#[test]
fn a_heading_gives_its_id_and_title_to_the_text_below() {
    let document = md("## K-1: Locking\n\nThe lid shall lock.\n\nStatus: Approved\n\n\
        ## 2 Venting (K-2)\n\n### 2.1 Fan\n\nThe fan shall run.\n\n## RS-232 Link\n\nThe link shall be isolated.\n");
    assert_eq!(ids(&document)[..2], ["K-1", "K-2"]);
    assert_eq!(document.records[0].title.as_deref(), Some("Locking"));
    assert_eq!(document.records[0].attributes, [("Status".to_owned(), "Approved".to_owned())]);
    assert_eq!(sections(&document)[2], Some("RS-232 Link"));
}

#[test]
fn items_with_a_modal_of_their_own_are_children_of_their_lead_in() {
    let document =
        md("K-1: When hot, the kiln shall meet these:\n\n- The lid shall lock.\n- The fan shall run.\n\n\
        K-2: The log shall hold\n\n- the heat\n- the time\n");
    assert_eq!(parents(&document), [None, Some("K-1"), Some("K-1"), None]);
    assert_eq!(texts(&document)[3], "The log shall hold\n- the heat\n- the time");
}

#[test]
fn a_numbered_paragraph_keeps_its_number_if_it_is_normative() {
    let document = md(
        "About kilns.\n\n2.1 The kiln is round.\n\n3.2 Lid lock – The lid shall lock.\n\n3.3 Intentionally deleted.\n",
    );
    assert_eq!((ids(&document), texts(&document)), (vec!["3.2"], vec!["The lid shall lock."]));
    assert_eq!(skipped(&document)[2], r#"7 deleted: "3.3 Intentionally deleted.""#);
}

#[test]
fn an_id_may_close_its_sentence_unless_it_is_a_reference() {
    let document = md(
        "The lid shall lock. [K-1]\n\nThe fan shall run. [K-2]\n\nThe lamp shall glow (SYS-1).\n\nThe bell shall ring (SYS-1).\n",
    );
    assert_eq!(ids(&document)[..2], ["K-1", "K-2"]);
    assert_eq!(texts(&document)[2], "The lamp shall glow (SYS-1).");
}

#[test]
fn an_id_that_a_document_repeats_is_numbered() {
    assert_eq!(ids(&txt("K1: Lid locks.\nK1: Fan runs.\n")), ["K1", "K1 (2)"]);
}

#[test]
fn cards_and_tables_of_requirements_are_read_and_a_glossary_is_not() {
    let document =
        md("| ID | K-1 |\n|---|---|\n| Description | The lid shall lock. |\n| Priority | High |\n\n\
        | Requirement | Heritage |\n|---|---|\n| K-2: The fan shall run. | Yes |\n\n\
        | Term | Meaning |\n|---|---|\n| Cone | A measure of the heat work done. |\n");
    assert_eq!(
        (ids(&document), texts(&document)),
        (vec!["K-1", "K-2"], vec!["The lid shall lock.", "The fan shall run."])
    );
}

#[test]
fn in_a_document_with_many_ids_a_sentence_with_only_will_is_skipped() {
    let numbered: String = (1..=10).map(|n| format!("K-{n}: Zone {n} shall heat.\n\n")).collect();
    let document = md(&format!("This chapter will list the zones.\n\n{numbered}The lid must lock.\n"));
    assert_eq!((document.records.len(), document.skipped.len()), (11, 1));
}

#[test]
fn a_document_exported_as_rows_is_prose_unless_the_user_says_otherwise() {
    let chapter = |n: usize| {
        format!(
            "{n},Zone {n}\n{n}.1,Zone {n} lies at the back.\n{n}.2,Zone {n} shall report:\n{n}.2.a,Its heat.\n\
             {n}.2.b,Its power.\n{n}.3,Note: it may hum.\n"
        )
    };
    let file = format!("id,text\n{}", (1..=5).map(chapter).collect::<String>());
    let document = csv(&file);
    assert_eq!(ids(&document), ["1.2", "2.2", "3.2", "4.2", "5.2"]);
    assert_eq!(texts(&document)[0], "Zone 1 shall report:\n- Its heat.\n- Its power.");
    assert_eq!(document.skipped.len(), 25);
    assert!(document.notices[0].text.contains("to read every row"));
    let every_row = Options { rows: Rows::Requirements, ..Options::default() };
    assert!(try_read("spec.csv", &file, &every_row).unwrap().records.len() >= 25);
}

#[test]
fn another_language_gets_a_warning_and_terse_english_does_not() {
    let german = csv("id,text\n1,Der Ofen muss bei geöffnetem Deckel die Heizung sofort abschalten.\n\
        2,Die Steuerung darf nicht ohne Bestätigung durch den Bediener starten.\n");
    assert!(german.notices[0].text.contains("2 of 2 requirements, the first at line 2, are not in English"));
    let terse = csv("id,text\n1,Lid locks above 50 °C\n2,Operator can export firing curves as CSV\n");
    assert_eq!(terse.notices, []);
}

#[test]
fn a_requirement_of_absurd_length_is_refused_at_its_place() {
    let file = format!("id,text\n1,The lid shall lock.\n2,The fan shall {}run.\n", "really ".repeat(8000));
    assert_says(try_read("a.csv", file, &Options::default()), &[":3:", "50000 characters"]);
}

#[test]
fn a_placeholder_is_skipped_as_it_is_in_a_table() {
    let document = md("K-1: Not used.\n\nK-2: Deleted in issue 3.\n\nK-3: Deleted logs shall be kept.\n");
    assert_eq!(ids(&document), ["K-3"]);
    assert_eq!(
        skipped(&document),
        ["1 deleted: \"K-1 Not used.\"", "3 deleted: \"K-2 Deleted in issue 3.\""]
    );
}
