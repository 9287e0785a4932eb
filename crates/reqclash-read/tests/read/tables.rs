//! What a table's rows are, in any format: requirements with attributes, headings, or deleted entries.

use reqclash_read::Place;

use crate::*;

#[test]
fn every_other_column_is_an_attribute() {
    let document =
        csv("Key,Labels,Labels,Description,\"Due\nDate\",Notes\nK-1,heat,lid,The lid shall lock.,June,\n");
    assert_eq!(attributes(&document, 0), ["Key=K-1", "Labels=heat", "Labels=lid", "Due Date=June"]);
    assert_eq!(attributes(&csv("K-1,The lid shall lock.,Draft\n"), 0), ["1=K-1", "3=Draft"]);
}

#[test]
fn only_a_place_in_a_text_file_has_a_line() {
    assert_eq!(csv("id,text\nK-1,The lid shall lock.\n").records[0].place.line(), Some(2));
    for place in
        [Place::Row { sheet: "Lid".into(), row: 2 }, Place::Page(2), Place::Named("paragraph 2".into())]
    {
        assert_eq!(place.line(), None);
    }
}

#[test]
fn a_text_in_html_is_read_as_it_is_shown() {
    let document = csv("ID,Description\n7,<div>The lid&nbsp;<b>shall</b> lock.</div>\n8,<div></div>\n");
    assert_eq!(texts(&document), ["The lid shall lock."]);
}

#[test]
fn a_summary_that_is_a_requirement_replaces_a_blank_text() {
    let document =
        csv("Key,Summary,Description\nK-1,Lid,The lid shall lock.\nK-2,The fan shall run.,\nK-3,Lamp,\n");
    assert_eq!(texts(&document), ["The lid shall lock.", "The fan shall run."]);
}

#[test]
fn a_title_block_is_not_the_header() {
    let document = csv("Author,Ann,Date,June,Version,2\nID,Text,,,,\nK-1,The lid shall lock.,,,,\n");
    assert_eq!(attributes(&document, 0), ["ID=K-1"]);
}

#[test]
fn a_placeholder_is_deleted_but_a_requirement_about_deleting_is_not() {
    let with = |text| csv(format!("id\ttext\nK-1\tThe lid shall lock.\nK-2\t{text}\n"));
    for text in [
        "Deleted",
        "<deleted>",
        "Intentionally left blank.",
        "Deleted in issue 3",
        "Not used",
        "Superseded by K-1",
        "[Deleted] The fan shall run.",
    ] {
        assert!(skipped(&with(text))[0].starts_with("3 deleted: "), "{text}");
    }
    for text in
        ["Deleted logs shall be kept.", "Reserved: these bits shall be zero.", "Removed shelves are counted."]
    {
        assert_eq!(ids(&with(text)), ["K-1", "K-2"], "{text}");
    }
}

#[test]
fn a_column_can_exclude_a_row() {
    for (name, kept, left, why) in [
        ("Status", "Approved", "OBSOLETE", "deleted"),
        ("active", "True", "False", "inactive"),
        ("normative", "True", "False", "not normative"),
        ("Object Type", "Requirement", "Information", "not normative"),
    ] {
        let document =
            csv(format!("id,text,{name}\nK-1,The lid shall lock.,{kept}\nK-2,The fan shall run.,{left}\n"));
        assert_eq!(ids(&document), ["K-1"]);
        assert!(skipped(&document)[0].starts_with(&format!("3 {why}: ")), "{name}");
    }
    let document = csv("id,text,Category,Test status\nK-1,The lid shall lock.,Information,Obsolete\n");
    assert_eq!(ids(&document), ["K-1"]);
}

#[test]
fn headings_are_skipped_and_name_the_section() {
    for (heading, id) in [
        ("Firing,,", "K-1"),
        (",Firing,", "K-1"),
        ("3,Firing,", "3.1"),
        ("3,Firing,", "K-1"),
        ("K-0,Firing,Heading", "K-1"),
    ] {
        let document =
            csv(format!("id,text,type\n{heading}\n{id},The lid shall lock.,\nK-2,The fan shall run.,\n"));
        assert_eq!(sections(&document), [Some("Firing"); 2], "{heading}");
        assert!(skipped(&document)[0].starts_with("2 heading: "));
    }
    assert_eq!(sections(&csv("text\n3.1 Firing\nThe lid shall lock.\n")), [Some("3.1 Firing")]);
}

#[test]
fn a_terse_requirement_is_no_heading() {
    let document = csv("id,text\nK-1,The lid shall lock.\nK-2,Round lid\nK-3,The fan shall run.\n");
    assert_eq!(ids(&document), ["K-1", "K-2", "K-3"]);
}

#[test]
fn a_doorstop_export_gives_headings_and_parents() {
    let document = csv("uid,level,text,links,header,normative\nK1,1.0,,,Lid,False\n\
        K2,1.1,The lid shall lock.,,,True\nK3,1.2,The lock shall hold.,\"S9\nK2:f00d\",,True\n");
    assert_eq!(sections(&document), [Some("Lid"); 2]);
    assert_eq!(parents(&document), [None, Some("K2")]);
}
