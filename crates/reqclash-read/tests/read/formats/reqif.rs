//! ReqIF documents and archives, in the shapes that requirements tools export.

use std::io::{Cursor, Write};

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::*;

const LID: &str = "The lid shall lock above 80 °C.";
const FAN: &str = "The fan shall run while the kiln cools.";
const LAMP: &str = "The lamp shall show that the kiln is hot.";

const DEFINITIONS: &str = r#"
<DATATYPES><DATATYPE-DEFINITION-ENUMERATION IDENTIFIER="states"><SPECIFIED-VALUES>
  <ENUM-VALUE IDENTIFIER="e1" LONG-NAME="Draft"/><ENUM-VALUE IDENTIFIER="e2" LONG-NAME="Approved"/>
  <ENUM-VALUE IDENTIFIER="e3" LONG-NAME="Obsolete"/>
</SPECIFIED-VALUES></DATATYPE-DEFINITION-ENUMERATION></DATATYPES>
<SPEC-TYPES>
  <SPEC-OBJECT-TYPE IDENTIFIER="head" LONG-NAME="Heading"/>
  <SPEC-OBJECT-TYPE IDENTIFIER="req" LONG-NAME="Kiln Requirement"><SPEC-ATTRIBUTES>
    <ATTRIBUTE-DEFINITION-STRING IDENTIFIER="id" LONG-NAME="ReqIF.ForeignID"/>
    <ATTRIBUTE-DEFINITION-XHTML IDENTIFIER="text" LONG-NAME="ReqIF.Text"/>
    <ATTRIBUTE-DEFINITION-STRING IDENTIFIER="chapter" LONG-NAME="ReqIF.ChapterName"/>
    <ATTRIBUTE-DEFINITION-STRING IDENTIFIER="prefix" LONG-NAME="ReqIF.Prefix"/>
    <ATTRIBUTE-DEFINITION-BOOLEAN IDENTIFIER="gone" LONG-NAME="ReqIF.ForeignDeleted"/>
    <ATTRIBUTE-DEFINITION-ENUMERATION IDENTIFIER="status" LONG-NAME="Status"><DEFAULT-VALUE>
      <ATTRIBUTE-VALUE-ENUMERATION><VALUES><ENUM-VALUE-REF>e1</ENUM-VALUE-REF></VALUES></ATTRIBUTE-VALUE-ENUMERATION>
    </DEFAULT-VALUE></ATTRIBUTE-DEFINITION-ENUMERATION>
  </SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE>
</SPEC-TYPES>"#;

fn value(form: &str, definition: &str, inline: &str, inner: &str) -> String {
    format!(
        "<ATTRIBUTE-VALUE-{form} {inline}><DEFINITION><ATTRIBUTE-DEFINITION-{form}-REF>{definition}\
         </ATTRIBUTE-DEFINITION-{form}-REF></DEFINITION>{inner}</ATTRIBUTE-VALUE-{form}>"
    )
}

fn string(definition: &str, text: &str) -> String {
    value("STRING", definition, &format!("THE-VALUE='{text}'"), "")
}

fn xhtml(definition: &str, markup: &str) -> String {
    let inner = format!("<THE-VALUE><div xmlns='http://www.w3.org/1999/xhtml'>{markup}</div></THE-VALUE>");
    value("XHTML", definition, "", &inner)
}

fn status(choice: &str) -> String {
    value("ENUMERATION", "status", "", &format!("<VALUES><ENUM-VALUE-REF>{choice}</ENUM-VALUE-REF></VALUES>"))
}

fn object(key: &str, kind: &str, values: &[String]) -> String {
    format!(
        "<SPEC-OBJECT IDENTIFIER='_{key}'><TYPE><SPEC-OBJECT-TYPE-REF>{kind}</SPEC-OBJECT-TYPE-REF></TYPE>\
         <VALUES>{}</VALUES></SPEC-OBJECT>\n",
        values.concat()
    )
}

fn requirement(id: &str, markup: &str) -> String {
    object(id, "req", &[string("id", id), xhtml("text", markup)])
}

fn chapter(title: &str) -> String {
    object(title, "req", &[string("chapter", title)])
}

fn row(key: &str, children: &[String]) -> String {
    format!(
        "<SPEC-HIERARCHY><OBJECT><SPEC-OBJECT-REF>_{key}</SPEC-OBJECT-REF></OBJECT>\
         <CHILDREN>{}</CHILDREN></SPEC-HIERARCHY>",
        children.concat()
    )
}

fn leaves(keys: &[&str]) -> Vec<String> {
    keys.iter().map(|key| row(key, &[])).collect()
}

fn module(name: &str, prefix: &str, rows: &[String]) -> String {
    format!(
        "<SPECIFICATION LONG-NAME='{name}'><VALUES>{}</VALUES><CHILDREN>{}</CHILDREN></SPECIFICATION>",
        string("prefix", prefix),
        rows.concat()
    )
}

fn export(objects: &[String], modules: &[String]) -> String {
    format!(
        "<?xml version='1.0' encoding='UTF-8'?>\n<REQ-IF xmlns='http://www.omg.org/spec/ReqIF/20110401/reqif.xsd'>\
         <CORE-CONTENT><REQ-IF-CONTENT>{}\n<SPEC-OBJECTS>{}</SPEC-OBJECTS><SPECIFICATIONS>{}</SPECIFICATIONS>\
         </REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>",
        DEFINITIONS.replace('\n', ""),
        objects.concat(),
        modules.concat()
    )
}

fn single(id: &str, markup: &str) -> String {
    export(&[requirement(id, markup)], &[module("Kiln", "", &leaves(&[id]))])
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
fn reqif(content: impl AsRef<[u8]>) -> Document {
    try_read("kiln.reqif", content, &Options::default()).unwrap()
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, options: &Options, cause: &str) {
    let message = try_read("kiln.reqif", content, options).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn the_hierarchy_gives_order_sections_and_parents_and_loose_objects_come_last() {
    let objects =
        [requirement("K-3", LAMP), requirement("K-2", FAN), requirement("K-1", LID), chapter("Safety")];
    let rows = [row("Safety", &[row("K-1", &leaves(&["K-2", "missing"]))]), row("K-1", &[])];
    let document = reqif(export(&objects, &[module("Kiln", "", &rows)]));
    assert_eq!(ids(&document), ["K-1", "K-2", "K-3"]);
    assert_eq!(parents(&document), [None, Some("K-1"), None]);
    assert_eq!(sections(&document), [Some("Safety"), Some("Safety"), None]);
    assert_eq!(places(&document), ["Kiln, row 2", "Kiln, row 3", "line 3, outside the hierarchy"]);
    assert_eq!(skipped(&document), ["Kiln, row 1 heading: \"Safety\""]);
}

#[test]
fn in_a_flat_module_a_heading_covers_what_follows() {
    let objects = [chapter("Lid"), requirement("K-1", LID), chapter("Fan"), requirement("K-2", FAN)];
    let document = reqif(export(&objects, &[module("Kiln", "", &leaves(&["Lid", "K-1", "Fan", "K-2"]))]));
    assert_eq!(sections(&document), [Some("Lid"), Some("Fan")]);
}

#[test]
fn modules_that_count_from_one_keep_their_own_ids_and_parents() {
    let numbered = |key, number, text| object(key, "req", &[string("id", number), xhtml("text", text)]);
    let objects = [numbered("a", "1", LID), numbered("b", "1", FAN), numbered("c", "2", LAMP)];
    let read = |first, second| {
        let modules =
            [module("Lid", first, &leaves(&["a"])), module("Fan", second, &[row("b", &leaves(&["c"]))])];
        reqif(export(&objects, &modules))
    };
    assert_eq!(ids(&read("LID-", "FAN-")), ["LID-1", "FAN-1", "FAN-2"]);
    assert_eq!(parents(&read("", "")), [None, None, Some("1 (2)")]);
}

#[test]
fn where_headings_have_a_type_a_chapter_name_is_a_title_or_the_requirement_itself() {
    let document = reqif(export(
        &[
            object("a", "head", &[string("chapter", "Safety"), xhtml("text", "About heat.")]),
            object("b", "req", &[string("chapter", "Lid lock"), xhtml("text", LID)]),
            object("c", "req", &[string("chapter", FAN)]),
        ],
        &[module("Kiln", "", &[row("a", &leaves(&["b", "c"]))])],
    ));
    assert_eq!(texts(&document), [LID, FAN]);
    assert_eq!(document.records[0].title.as_deref(), Some("Lid lock"));
    assert_eq!(sections(&document), [Some("Safety"); 2]);
}

#[test]
fn every_object_that_is_left_out_has_a_reason() {
    let deleted = value("BOOLEAN", "gone", "THE-VALUE='true'", "");
    let objects = [
        requirement("K-1", LID),
        object("K-2", "req", &[xhtml("text", FAN), deleted]),
        object("K-3", "req", &[xhtml("text", FAN), status("e3")]),
        requirement("K-4", " <br/> "),
        requirement("K-5", "<object data='a.ole'><object data='a.png'>OLE Object</object></object>"),
        object("core", "req", &[string("id", "K-1"), xhtml("text", LID)]),
    ];
    let document = reqif(export(&objects, &[module("Kiln", "", &leaves(&["K-1"]))]));
    let reasons =
        document.skipped.iter().map(|skipped| skipped.reason.split(':').next().unwrap()).collect_vec();
    assert_eq!(
        reasons,
        [
            "deleted",
            "deleted",
            "object without text",
            "picture or attachment",
            "copy of an object in the hierarchy"
        ]
    );
}

#[test]
fn choices_defaults_and_the_type_are_attributes_by_name() {
    let objects =
        [object("a", "req", &[xhtml("text", LID), status("e2")]), object("b", "req", &[xhtml("text", FAN)])];
    let document = reqif(export(&objects, &[]));
    let listed =
        |record: &reqclash_read::Record| record.attributes.iter().map(|(k, v)| format!("{k}={v}")).join(" ");
    assert_eq!(
        document.records.iter().map(listed).collect_vec(),
        ["Status=Approved Type=Kiln Requirement", "Status=Draft Type=Kiln Requirement"]
    );
}

#[test]
fn formatting_becomes_plain_text() {
    for (markup, text) in [
        ("<p>The <b>li</b>d\n  locks.</p><p>It<br/>clicks.</p>", "The lid locks.\nIt\nclicks."),
        (
            "Log:<ul><li><p>heat</p><ol start='3'><li>top</li></ol></li><li/></ul>Done",
            "Log:\n- heat\n  3. top\nDone",
        ),
        ("Log:<ol type='a'><li>heat</li><li>time</li></ol>", "Log:\na) heat\nb) time"),
        (
            "<table><tr><th>Cone</th><th>°C</th></tr><tr><td><p>6</p></td><td>1222</td></tr></table>",
            "Cone | °C\n6 | 1222",
        ),
        (
            "2 m<sup>2</sup>, 10<sup>-3</sup>, 2<sup>n</sup>, 1<sup>st</sup>, 9 <sup>o</sup>C",
            "2 m², 10⁻³, 2^n, 1st, 9 °C",
        ),
        ("CO<sub>2</sub> at T<sub>max</sub>", "CO2 at T_max"),
        ("Wait <del>5</del><span style='text-decoration: line-through'>6</span> <ins>7</ins> s", "Wait 7 s"),
        ("Follow<object data='curve.png'>No picture</object>", "Follow [embedded object]"),
        ("At&nbsp;&le; 5&#11;bar\u{b}&amp;\u{a0}dry", "At ≤ 5 bar & dry"),
        ("Below 5 &Omega; &rarr; 2<sup>+</sup>", "Below 5 Ω → 2⁺"),
    ] {
        assert_eq!(texts(&reqif(single("K-1", markup))), [text]);
    }
}

#[test]
fn html_in_a_string_is_formatting_but_quoted_xml_is_not() {
    let strings = ["&lt;p>Lock&lt;br>it&amp;nbsp;now&lt;/p>", "Send &lt;heat>9&lt;/heat>&#10;if a &lt; b"];
    let objects = strings.map(|text| object(&text.len().to_string(), "req", &[string("text", text)]));
    assert_eq!(texts(&reqif(export(&objects, &[]))), ["Lock\nit now", "Send <heat>9</heat>\nif a < b"]);
}

#[test]
fn attributes_without_names_are_chosen_by_content_for_each_type() {
    let objects = [
        object(
            "a",
            "one",
            &[string("x1", "Seen at the spring fair"), string("x2", LID), string("x3", "K-1")],
        ),
        object("b", "two", &[string("y1", FAN), string("x3", "K-2")]),
        object("c", "three", &[xhtml("z1", LID), xhtml("_7f_OBJECTTEXT", "Lamp on"), string("x3", "K-3")]),
    ];
    let document = reqif(export(&objects[..2], &[]));
    assert_eq!((ids(&document), texts(&document)), (vec!["K-1", "K-2"], vec![LID, FAN]));
    assert_eq!(texts(&reqif(export(&objects[2..], &[]))), ["Lamp on"]);
}

#[test]
fn options_pick_attributes_and_an_unknown_one_lists_them() {
    let content =
        export(&[object("a", "own", &[xhtml("text", LID), string("Plan B", FAN), string("Bin", "b")])], &[]);
    let document = try_read("kiln.reqif", &content, &columns(Some("3"), Some("plan b"))).unwrap();
    assert_eq!((ids(&document), texts(&document)), (vec!["b"], vec![FAN]));
    assert_refused(&content, &columns(None, Some("Glaze")), r#"from 1 "ReqIF.Text", 2 "Plan B", 3 "Bin""#);
}

#[test]
fn prefixes_encodings_and_a_comment_before_the_declaration_change_nothing() {
    let plain = export(&[object("a", "req", &[string("text", LID)])], &[]);
    let prefixed =
        plain.replace('<', "<r:").replace("<r:/", "</r:").replace("<r:?", "<?").replace("xmlns", "xmlns:r");
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    for content in [prefixed.into_bytes(), format!("<!-- kiln --> {plain}").into_bytes(), utf16] {
        assert_eq!(reqif(content), reqif(&plain));
    }
}

#[test]
fn every_document_of_an_archive_is_read_and_of_archives_in_it() {
    let inner = zipped(&[("fan.xml", single("K-2", FAN).as_bytes())]);
    let lid = single("K-1", LID);
    let document = reqif(zipped(&[
        ("lid.reqif", lid.as_bytes()),
        ("__MACOSX/._lid.reqif", b"\0"),
        ("attached.xml", b"<glaze/>"),
        ("more.reqifz", &inner),
    ]));
    assert_eq!(places(&document), ["lid.reqif, Kiln, row 1", "more.reqifz, Kiln, row 1"]);
}

#[test]
fn a_refusal_names_its_cause() {
    let whole = single("K-1", LID).into_bytes();
    let cut = &whole[..whole.len() / 2];
    for (content, cause) in [
        (Vec::new(), "the file is empty"),
        (cut.to_vec(), "damaged or cut short"),
        (zipped(&[("lid.reqif", cut)]), "in lid.reqif"),
        (zipped(&[("kiln.png", b"")]), "no ReqIF objects"),
        ((0..5).fold(whole.clone(), |inner, _| zipped(&[("a.reqifz", &inner)])), "unpack it"),
        (export(&[chapter("Safety")], &[]).into(), "every object is a heading"),
        (single("K-1", &"<b>".repeat(300)).into(), "nested deeper"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><REQ-IF/>".into(), "DOCTYPE"),
        ("<RIF/>".into(), "forerunner"),
    ] {
        assert_refused(content, &Options::default(), cause);
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_damaged_export_is_refused_or_accounts_for_every_object(
        at in any::<Index>(),
        length in select([0, 1, 9, usize::MAX].as_slice()),
        patch in select(["", "é", "&", "&#1;", "&é;", "\u{1}", "<!--", "<sup>2</sup>", "<ol><li/></ol>"].as_slice()),
    ) {
        let objects = [chapter("Safety"), requirement("K-1", LID), requirement("K-2", "<ul><li>Vent</li></ul>")];
        let mut content = export(&objects, &[module("Kiln", "", &[row("Safety", &leaves(&["K-1"]))])]).into_bytes();
        let start = at.index(content.len());
        content.splice(start..start.saturating_add(length).min(content.len()), patch.bytes());
        if let Ok(document) = try_read("kiln.reqif", content, &Options::default()) {
            prop_assert_eq!(document.records.len() + document.skipped.len(), objects.len());
            prop_assert!(texts(&document).iter().all(|text| !text.is_empty()));
        }
    }
}

#[test]
fn an_attribute_may_say_that_an_object_is_a_heading_or_a_note() {
    let kind =
        |id, kind, text| object(id, "req", &[string("id", id), string("kind", kind), xhtml("text", text)]);
    let objects = [
        kind("3.1", "Heading", "Lids"),
        kind("3.1.1", "Heading", LID),
        kind("3.1.2", "Note", "It may be hot."),
    ];
    let document =
        file("a.reqif", &export(&objects, &[module("Kiln", "", &leaves(&["3.1", "3.1.1", "3.1.2"]))]));
    assert_eq!((texts(&document), sections(&document)), (vec![LID], vec![Some("3.1 Lids")]));
}

#[test]
fn the_cells_of_a_table_belong_to_the_requirement_before_it() {
    let cells = [
        ("K-1", "The kiln shall keep these limits."),
        ("a", "Part"),
        ("b", "Limit"),
        ("c", "Door"),
        ("d", "max. 60 °C"),
    ];
    let frames = ["table", "head", "body"].map(|key| object(key, "req", &[]));
    let objects = cells.map(|(id, text)| requirement(id, text)).into_iter().chain(frames).collect_vec();
    let table = row("table", &[row("head", &leaves(&["a", "b"])), row("body", &leaves(&["c", "d"]))]);
    let table = table.replace("<SPEC-HIERARCHY>", "<SPEC-HIERARCHY IS-TABLE-INTERNAL='true'>");
    let document = file("a.reqif", &export(&objects, &[module("Kiln", "", &[row("K-1", &[]), table])]));
    assert_eq!(listed(&document), ["K-1: The kiln shall keep these limits.\n- Door: max. 60 °C"]);
}
