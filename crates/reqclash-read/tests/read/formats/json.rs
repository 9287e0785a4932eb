//! JSON in the shapes that scripts and tools write, and sphinx-needs' own.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::*;

const LID: &str = "The lid shall lock.";
const FAN: &str = "The fan shall run.";

/// With `'` for `"`, and `LID` and `FAN` for two requirements.
fn try_json(content: &str) -> Result<Document, Error> {
    let content =
        content.replace('\'', "\"").replace("LID", &format!("{LID:?}")).replace("FAN", &format!("{FAN:?}"));
    try_read("spec.json", content, &Options::default())
}

#[track_caller]
fn json(content: &str) -> Document {
    try_json(content).unwrap()
}

#[test]
fn every_shape_reads_alike() {
    for file in [
        "[{'id': 'K-1', 'text': LID}, {'Text': FAN, 'ID': 'K-2'}]",
        "{'id': 'K-1', 'text': LID}\n\n{'id': 'K-2', 'text': FAN}\n",
        "{'description': 'A kiln', 'data': {'rules': [{'id': 'K-1', 'x': LID}, {'id': 'K-2', 'x': FAN}]}}",
        "{'id': 'S-1', 'text': 'What it shall do', 'items': [{'id': 'K-1', 'x': LID}, {'id': 'K-2', 'x': FAN}]}",
        "[{'id': 'K-1', 'x': LID, 'reviewNote': FAN}, {'id': 'K-2', 'x': FAN, 'reviewNote': LID}]",
        "{'K-1': LID, 'K-2': FAN}",
        "{'requirements': {'K-1': {'text': LID}, 'K-2': {'text': FAN}}}",
        "{'lid': [{'id': 'K-1', 'text': LID}], 'fan': [{'id': 'K-2', 'text': FAN}]}",
        "[['id', 'text'], ['K-1', LID], ['K-2', FAN]]",
    ] {
        let document = json(file);
        assert_eq!((ids(&document), texts(&document)), (vec!["K-1", "K-2"], vec![LID, FAN]), "{file}");
    }
    assert_eq!(texts(&json("[LID, FAN]")), [LID, FAN]);
    assert_eq!(texts(&json("{'id': 'K-1', 'text': LID}")), [LID]);
}

#[test]
fn a_place_is_a_line_unless_all_are_on_one() {
    assert_eq!(places(&json("[\n{\n'text': LID, 'id': 1\n},\n\n{'text': FAN, 'id': 2}]")), ["2", "6"]);
    assert_eq!(places(&json("{'rules': [LID, FAN]}")), ["rules item 1", "rules item 2"]);
}

#[test]
fn nesting_gives_sections_and_parents() {
    let document = json(
        "{'sections': [{'title': 'Lid', 'description': 'About the lid', 'requirements': [
            {'id': 'K-1', 'text': LID, 'children': [{'id': 'K-2', 'text': FAN}]}]}]}",
    );
    assert_eq!(sections(&document), [Some("Lid"); 2]);
    assert_eq!(parents(&document), [None, Some("K-1")]);
    assert_eq!(skipped(&document), [r#"1 heading: "Lid""#]);
}

#[test]
fn a_jira_export_gives_its_nested_fields_and_rich_text() {
    let document = json(
        "{'total': 1, 'issues': [{'id': '501', 'key': 'K-1', 'fields': {
            'summary': 'Lid', 'status': {'id': '3', 'name': 'Done'}, 'labels': ['a', 'b'], 'assignee': null,
            'description': {'type': 'doc', 'content': [{'type': 'paragraph', 'content': [
                {'type': 'text', 'text': 'The lid '}, {'type': 'text', 'text': 'shall lock.'}]}]}}}]}",
    );
    assert_eq!((ids(&document), texts(&document)), (vec!["K-1"], vec![LID]));
    assert_eq!(
        attributes(&document, 0),
        ["id=501", "key=K-1", "summary=Lid", "status=Done", "labels=a", "labels=b"]
    );
}

#[test]
fn other_lists_and_deleted_items_are_listed() {
    let document = json(
        "{'glossary': [{'term': 'Cone', 'description': 'A marker that bends when hot.'}],
          'requirements': [{'id': 1, 'text': LID},
                           {'id': 2, 'text': FAN, 'deleted': true}]}",
    );
    assert_eq!(
        skipped(&document),
        [r#"1 list without requirements: "glossary""#, r#"3 deleted: "2 | The fan shall run. | true""#]
    );
}

#[test]
fn other_json_is_refused() {
    assert_says(try_json("{'name': 'kiln', 'description': 'Fires the pots', 'files': ['a']}"), &["no list"]);
    assert_says(try_json("[LID,\nFAN"), &[":2:", "damaged"]);
    assert_says(try_json(&"[".repeat(300)), &["nested deeper"]);
}

#[test]
fn needs_of_the_current_version_are_read() {
    let document = json(
        "{'current_version': '2', 'versions': {'2': {'needs': {
            'K_1': {'content': 'The lid **shall**\\nlock.', 'title': 'Lid', 'section_name': 'Safety'},
            'K_2': {'content': '', 'title': FAN, 'links': ['K_1']},
            'K_3': {'description': '', 'title': 'Lamp'},
            'X_1': {'description': LID, 'is_external': true}}},
          '1': {'needs': {'K_1': {'description': FAN}}}}}",
    );
    assert_eq!((ids(&document), texts(&document)), (vec!["K_1", "K_2"], vec![LID, FAN]));
    assert_eq!((sections(&document)[0], parents(&document)[1]), (Some("Safety"), None));
    assert_eq!(
        skipped(&document),
        [
            r#"4 need without text: "K_3 Lamp""#,
            r#"5 external need: "X_1""#,
            r#"6 not the current version: "1""#
        ]
    );
}

#[test]
fn needs_without_text_suggest_their_titles() {
    let result = try_json("{'versions': {'1': {'needs': {'K_1': {'content': '', 'title': 'Lamp'}}}}}");
    assert_suggests(result, OptionName::TextColumn, &["no requirement found", "\"title\""]);
}

fn tree() -> impl Strategy<Value = String> {
    let leaf = select(&["LID", "FAN", "'K-1'", "' '", "1", "null", "'doc'"]).prop_map(String::from);
    leaf.prop_recursive(4, 24, 4, |inner| {
        let name = select(&["id", "text", "children", "fields", "type", "K-1", "", "versions", "needs"]);
        let field = (name, inner.clone()).prop_map(|(name, value)| format!("'{name}': {value}"));
        prop_oneof![
            vec(inner, 0..4).prop_map(|elements| format!("[{}]", elements.join(",\n"))),
            vec(field, 0..4).prop_map(|fields| format!("{{{}}}", fields.join(","))),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_tree_whole_or_cut_is_refused_or_gives_texts(file in tree(), length in 0..400_usize) {
        if let Ok(document) = try_json(file.get(..length).unwrap_or(&file)) {
            prop_assert!(texts(&document).iter().all(|text| !text.is_empty() && *text == text.trim()));
        }
    }
}
