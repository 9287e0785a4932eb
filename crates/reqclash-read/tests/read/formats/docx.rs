//! Word documents, built here from their XML.

use std::io::{Cursor, Write};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::*;

const TRANSITIONAL: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";

const STYLES: &str = r#"
    <style styleId="berschrift1"><name val="heading 1"/><pPr><numPr><numId val="1"/></numPr></pPr></style>
    <style styleId="Clause"><pPr><outlineLvl val="1"/><numPr><numId val="1"/></numPr></pPr></style>
    <style styleId="Subclause"><basedOn val="Clause"/></style>
    <style styleId="Req"><basedOn val="Req"/><pPr><numPr><numId val="2"/></numPr></pPr></style>
    <style styleId="Verzeichnis1"><name val="toc 1"/></style>
    <style styleId="Guidance"><rPr><vanish/></rPr></style>"#;

const NUMBERING: &str = r#"
    <abstractNum abstractNumId="1">
      <lvl ilvl="0"><start val="1"/><lvlText val="%1"/></lvl>
      <lvl ilvl="1"><start val="1"/><pStyle val="Clause"/><lvlText val="%1.%2"/></lvl>
      <lvl ilvl="2"><start val="1"/><lvlText val="%1.%2.%3"/></lvl>
    </abstractNum>
    <abstractNum abstractNumId="2">
      <styleLink val="Reqs"/>
      <lvl ilvl="0"><start val="1"/><numFmt val="decimalZero"/><lvlText val="[REQ-%1]"/></lvl>
      <lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%2)"/></lvl>
      <lvl ilvl="2"><start val="4"/><numFmt val="lowerRoman"/><lvlText val="(%3)"/></lvl>
    </abstractNum>
    <abstractNum abstractNumId="3"><numStyleLink val="Reqs"/></abstractNum>
    <num numId="1"><abstractNumId val="1"/></num>
    <num numId="2"><abstractNumId val="2"/></num>
    <num numId="3"><abstractNumId val="3"/></num>
    <num numId="4"><abstractNumId val="2"/><lvlOverride ilvl="0"><startOverride val="50"/></lvlOverride></num>"#;

fn package(namespace: &str, body: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let body = format!("<body>{body}</body>");
    for (part, content) in [("document", &*body), ("styles", STYLES), ("numbering", NUMBERING)] {
        zip.start_file(format!("word/{part}.xml"), SimpleFileOptions::default()).unwrap();
        write!(zip, r#"<{part} xmlns="{namespace}" xmlns:x="urn:other">{content}</{part}>"#).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
fn docx(body: &[String]) -> Document {
    try_read("spec.docx", package(TRANSITIONAL, &body.concat()), &Options::default()).unwrap()
}

fn run(properties: &str, text: &str) -> String {
    format!("<r><rPr>{properties}</rPr><t>{text}</t></r>")
}

fn paragraph(properties: &str, runs: &[String]) -> String {
    format!("<p><pPr>{properties}</pPr>{}</p>", runs.concat())
}

fn styled(style: &str, text: &str) -> String {
    paragraph(&format!(r#"<pStyle val="{style}"/>"#), &[run("", text)])
}

fn plain(text: &str) -> String {
    styled("Normal", text)
}

fn numbered(list: u8, level: u8, text: &str) -> String {
    paragraph(&format!(r#"<numPr><ilvl val="{level}"/><numId val="{list}"/></numPr>"#), &[run("", text)])
}

fn field(instruction: &str, result: &str) -> String {
    let [begin, separate, end] =
        ["begin", "separate", "end"].map(|it| format!(r#"<r><fldChar fldCharType="{it}"/></r>"#));
    format!("{begin}<r><instrText>{instruction}</instrText></r>{separate}{result}{end}")
}

fn table(rows: &[&[String]]) -> String {
    let row = |cells: &&[String]| format!("<tr><tc>{}</tc></tr>", cells.join("</tc><tc>"));
    format!("<tbl>{}</tbl>", rows.iter().map(row).collect::<String>())
}

#[test]
fn headings_give_sections_and_places() {
    let document = docx(&[
        plain("The kiln shall be round."),
        styled("berschrift1", "Safety"),
        styled("Subclause", "Lid"),
        plain("The lid is heavy."),
        plain(""),
        plain("The lid shall lock."),
        paragraph(r#"<outlineLvl val="0"/>"#, &[run("", "Cooling")]),
        plain("The fan shall run."),
        paragraph("", &[run("<b/>", "A.2 Glazes")]),
        plain("The glaze shall shine."),
    ]);
    let expected = [
        "paragraph 1",
        "section 1.1, paragraph 2",
        "section \"Cooling\", paragraph 1",
        "section A.2, paragraph 1",
    ];
    assert_eq!(places(&document), expected);
    assert_eq!(sections(&document), [None, Some("1.1 Lid"), Some("Cooling"), Some("A.2 Glazes")]);
}

#[test]
fn automatic_numbers_are_those_that_word_shows() {
    let text = "The lid shall lock.";
    let document = docx(&[
        styled("Req", text),
        numbered(3, 0, text),
        numbered(4, 0, text),
        numbered(4, 0, text),
        numbered(1, 2, text),
        styled("berschrift1", "Fan"),
        styled("Clause", "Speed"),
        numbered(1, 2, text),
    ]);
    assert_eq!(ids(&document), ["REQ-01", "REQ-02", "REQ-50", "REQ-51", "1.1.1", "2.1.1"]);
}

#[test]
fn a_list_stays_with_its_lead_in() {
    let document = docx(&[
        styled("Req", "The panel shall show:"),
        paragraph("", &[run("<strike/>", "the date")]),
        numbered(2, 1, "the heat"),
        numbered(2, 2, "in degrees"),
        numbered(2, 1, "the time"),
        styled("Req", "The log shall hold:"),
        numbered(2, 1, "each firing"),
    ]);
    let expected = [
        "The panel shall show:\na) the heat\n(iv) in degrees\nb) the time",
        "The log shall hold:\na) each firing",
    ];
    assert_eq!(texts(&document), expected);
}

#[test]
fn tracked_changes_are_accepted_and_removed_text_is_listed() {
    let gone = r#"<pStyle val="Req"/><rPr><del/></rPr>"#;
    let document = docx(&[
        paragraph(gone, &[format!("<moveFrom>{}</moveFrom>", run("", "The fan shall stop."))]),
        paragraph(
            gone,
            &[run("", "The lid shall lock in "), "<del><r><delText>9</delText></r></del>".into()],
        ),
        paragraph(
            r#"<pStyle val="Req"/>"#,
            &[
                format!("<ins>{}</ins>", run(r#"<strike val="0"/>"#, "2 s")),
                run("<dstrike/>", " or so"),
                run("", "."),
            ],
        ),
        styled("Guidance", "Authors shall be brief."),
    ]);
    assert_eq!((ids(&document), texts(&document)), (vec!["REQ-01"], vec!["The lid shall lock in 2 s."]));
    assert_eq!(
        skipped(&document),
        [
            "at the start tracked deletion: \"The fan shall stop.\"",
            "paragraph 1 tracked deletion: \"9\"",
            "paragraph 1 struck out: \"or so\"",
            "after paragraph 1 hidden text: \"Authors shall be brief.\"",
        ]
    );
}

#[test]
fn ids_may_be_hidden_tabbed_or_after_a_line_break() {
    let document = docx(&[
        paragraph("", &[run("<vanish/>", "SR7 "), run("", "The lid shall lock.")]),
        paragraph("", &["<r><t>F1</t><tab/><t>The fan shall run.</t><br/><t>F2: The fan shall</t><br/><t>stop.</t></r>".into()]),
    ]);
    assert_eq!(ids(&document), ["SR7", "F1", "F2"]);
    assert_eq!(texts(&document), ["The lid shall lock.", "The fan shall run.", "The fan shall stop."]);
}

#[test]
fn fields_links_controls_and_symbols_read_as_they_print() {
    let document = docx(&[paragraph(
        "",
        &[
            format!("<hyperlink>{}</hyperlink>", run("", "The flue ")),
            format!("<sdt><sdtPr/><sdtContent>{}</sdtContent></sdt>", run("", "shall pass ")),
            format!(
                "<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{}</sdtContent></sdt>",
                run("", "Click here")
            ),
            r#"<r><sym font="Symbol" char="F0A3"/></r>"#.into(),
            field(
                &format!("IF</instrText></r>{}<r><instrText>", field("REF a", &run("", "1"))),
                &run("", " 10"),
            ),
            run(r#"<vertAlign val="superscript"/>"#, "-3"),
            run(r#"<rFonts ascii="Symbol"/>"#, " m"),
            run("", "g/m"),
            run(r#"<position val="8"/>"#, "3"),
            run("", " of CO"),
            run(r#"<vertAlign val="subscript"/>"#, "2"),
            run("", " in "),
            "<x:oMath><x:f><x:num><x:t>1</x:t></x:num><x:den><x:t>2</x:t></x:den></x:f></x:oMath>".into(),
            run("", " h."),
        ],
    )]);
    assert_eq!(texts(&document), ["The flue shall pass ≤ 10⁻³ µg/m³ of CO2 in 1/2 h."]);
}

#[test]
fn the_table_of_contents_is_skipped_and_a_text_box_is_read_once() {
    let text_box = format!("<x:shape><txbxContent>{}</txbxContent></x:shape>", plain("The lid shall lock."));
    let document = docx(&[
        styled("Verzeichnis1", "What the lid shall do"),
        paragraph("", &[field(" TOC \\h", &run("", "What the fan shall do"))]),
        paragraph(
            "",
            &[
                run("", "See the box."),
                format!(
                    "<r><x:AlternateContent><x:Choice>{text_box}</x:Choice><x:Fallback>{text_box}</x:Fallback></x:AlternateContent></r>"
                ),
            ],
        ),
    ]);
    assert_eq!(places(&document), ["paragraph 1, text box"]);
    assert_eq!(skipped(&document).iter().filter(|it| it.contains("table of contents")).count(), 2);
}

#[test]
fn merged_and_nested_cells_keep_their_columns() {
    let merged = |kind| format!(r#"<tcPr><vMerge val="{kind}"/></tcPr>"#);
    let limits = table(&[&[plain("low"), plain("600 °C")], &[plain("high"), plain("900 °C")]]);
    let document = docx(&[table(&[
        &[plain("Section"), plain("Owner"), plain("ID"), plain("Requirement")],
        &[
            merged("restart") + &plain("Heat"),
            plain("Ann"),
            styled("Req", ""),
            plain("The kiln shall hold:") + &limits,
        ],
        &[
            merged("continue"),
            plain(""),
            styled("Req", ""),
            plain("The lid shall lock.") + &plain("It is heavy."),
        ],
        &[
            r#"<tcPr><gridSpan val="2"/></tcPr>"#.to_owned() + &plain("Air"),
            styled("Req", ""),
            plain("The fan shall run."),
        ],
    ])]);
    assert_eq!(ids(&document), ["REQ-01", "REQ-02", "REQ-03"]);
    assert_eq!(
        texts(&document)[..2],
        ["The kiln shall hold:\nlow | 600 °C\nhigh | 900 °C", "The lid shall lock.\nIt is heavy."]
    );
    assert_eq!(sections(&document), [Some("Heat"), Some("Heat"), Some("Air")]);
    assert_eq!(places(&document)[2], "table 1, row 4");
}

#[test]
fn the_strict_namespace_reads_the_same() {
    let file =
        package("http://purl.oclc.org/ooxml/wordprocessingml/main", &styled("Req", "The lid shall lock."));
    assert_eq!(ids(&try_read("spec.docx", file, &Options::default()).unwrap()), ["REQ-01"]);
}

#[test]
fn a_broken_file_gets_a_message() {
    let message = |file: &[u8]| try_read("spec.docx", file, &Options::default()).unwrap_err().to_string();
    assert!(message(&package(TRANSITIONAL, "")[..200]).contains("damaged"));
    assert!(message(&package(TRANSITIONAL, "<p>")).contains("damaged"));
    assert!(message(&package(TRANSITIONAL, &"<tbl><tr><tc>".repeat(500))).contains("nested"));
}

#[rustfmt::skip]
const ELEMENTS: &[&str] = &[
    "p", "p", "r", "r", "pPr", "rPr", "tbl", "tr", "tc", "tcPr", "del", "sdt", "txbxContent", "numPr", "x:oMath",
    "x:AlternateContent",
];
#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "<p><r><t>The lid shall lock.</t></r></p>", "<t>K-1: é</t>", "<br/>", "<tab/>", "<vanish/>", "<vMerge/>",
    r#"<gridSpan val="4000000000"/>"#, r#"<numId val="4"/>"#, r#"<ilvl val="9"/>"#, r#"<pStyle val="Req"/>"#,
    r#"<fldChar fldCharType="begin"/>"#, r#"<fldChar fldCharType="end"/>"#, r#"<sym char="D800"/>"#,
];

fn any_body() -> impl Strategy<Value = String> {
    select(LEAVES).prop_map(String::from).prop_recursive(7, 80, 4, |inner| {
        (select(ELEMENTS), vec(inner, 0..5))
            .prop_map(|(name, inner)| format!("<{name}>{}</{name}>", inner.concat()))
    })
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn any_document_whole_or_damaged_is_refused_or_read(body in any_body(), at: Index, byte: u8) {
        let whole = package(TRANSITIONAL, &body);
        let mut altered = whole.clone();
        *at.get_mut(&mut altered) = byte;
        for file in [&whole, &altered, &whole[..at.index(whole.len())]] {
            if let Ok(document) = try_read("spec.docx", file, &Options::default()) {
                prop_assert!(texts(&document).iter().all(|text| !text.is_empty()));
            }
        }
    }
}

#[test]
fn a_note_in_a_numbered_heading_style_is_skipped() {
    let clauses =
        ["The lid shall lock.", "Note: The lid may be hot.", "Intentionally deleted.", "The fan shall run."];
    let document =
        docx(&[vec![styled("berschrift1", "Kiln")], clauses.map(|it| styled("Clause", it)).into()].concat());
    assert_eq!((ids(&document), sections(&document)), (vec!["1.1", "1.4"], vec![Some("1 Kiln"); 2]));
}
