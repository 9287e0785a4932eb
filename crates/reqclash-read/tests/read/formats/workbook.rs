//! Workbooks: which sheets are read, and what becomes of merged cells, numbers and formulas.

use std::io::{Cursor, Write};

use proptest::prelude::*;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::*;

const LID: &str = "ID|Requirement\nK-1|The lid shall lock.";
const STYLES: &str = "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='&quot;K&quot;\\-000'/></numFmts>\
    <fonts><font><b/></font><font><strike/></font></fonts>\
    <cellXfs><xf/><xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='2'/><xf fontId='1'/><xf numFmtId='10'/></cellXfs></styleSheet>";

fn zipped(members: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet is a name, which starts with `.` if it is hidden, and lines of cells between `|`.
/// A cell or a line that starts with `<` is XML.
fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let cell = |cell: &str| match cell.parse::<f64>() {
        _ if cell.starts_with('<') => cell.to_owned(),
        Ok(_) => format!("<c><v>{cell}</v></c>"),
        Err(_) => format!("<c t='inlineStr'><is><t>{cell}</t></is></c>"),
    };
    let relation = |id: &str, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!("<Relationship Id='{id}' Type='{kinds}/{kind}' Target='{target}'/>")
    };
    let (mut members, mut tabs, mut relations) = (Vec::new(), String::new(), String::new());
    for (index, (name, lines)) in sheets.iter().enumerate() {
        let (merges, rows): (Vec<_>, Vec<_>) = lines.lines().partition(|line| line.starts_with("<mergeCell"));
        let rows: Vec<_> = rows
            .iter()
            .map(|row| format!("<row>{}</row>", row.split('|').map(cell).collect::<String>()))
            .collect();
        let (rows, merges) = (rows.concat(), merges.concat());
        let sheet =
            format!("<worksheet><sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells></worksheet>");
        members.push((format!("xl/worksheets/{index}.xml"), sheet));
        let (name, state) = name.strip_prefix('.').map_or((*name, "visible"), |name| (name, "hidden"));
        tabs += &format!("<sheet name='{name}' state='{state}' r:id='s{index}'/>");
        relations += &relation(&format!("s{index}"), "worksheet", &format!("worksheets/{index}.xml"));
    }
    let root = relation("book", "officeDocument", "xl/workbook.xml");
    members.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml".into(), format!("<workbook xmlns:r='r'><sheets>{tabs}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{relations}</Relationships>")),
        ("xl/styles.xml".into(), STYLES.into()),
    ]);
    zipped(&members)
}

fn ods(rows: &str, manifest: &str) -> Vec<u8> {
    let content = format!("<document><spreadsheet><table name='Lid'>{rows}</table></spreadsheet></document>");
    zipped(&[("content.xml".into(), content), ("META-INF/manifest.xml".into(), manifest.into())])
}

fn try_book(sheets: &[(&str, &str)], chosen: &[&str]) -> Result<Document, Error> {
    let sheets_wanted = chosen.iter().map(|&name| name.into()).collect();
    try_read("spec.xlsx", xlsx(sheets), &Options { sheets: sheets_wanted, ..Options::default() })
}

#[track_caller]
fn book(sheets: &[(&str, &str)]) -> Document {
    try_book(sheets, &[]).unwrap()
}

#[test]
fn only_sheets_of_requirements_are_read() {
    let document = book(&[
        ("Kiln", "Kiln specification\nThis document shall not be copied.\nAuthor|Ann"),
        ("Change log", "ID|Date|Description\nK-1|June|Now says that the lid shall lock."),
        ("Lid", LID),
        (".Old", "ID|Requirement\nK-1|The lid shall rattle."),
        ("Words", "Term|Description\nCone|A clay marker that bends at a known heat."),
        ("History", "ID|Requirement\nK-2|The kiln shall keep ten firings."),
        ("Trace", "ID|Requirement|Test\nK-1|The lid shall lock.|T-1"),
        ("Sheet9", ""),
    ]);
    assert_eq!(places(&document), ["Lid:2", "History:2"]);
    assert_eq!(attributes(&document, 0), ["ID=K-1", "Sheet=Lid"]);
    assert_eq!(
        skipped(&document),
        [
            r#"Kiln:1 sheet without requirements: "Kiln""#,
            r#"Change log:1 sheet without requirements: "Change log""#,
            r#"Old:1 hidden sheet: "Old""#,
            r#"Words:1 sheet without requirements: "Words""#,
            r#"Trace:1 sheet that repeats requirements above: "Trace""#,
        ]
    );
}

#[test]
fn sheets_can_be_chosen_by_name_or_number() {
    let sheets = [("Lid", LID), (".Fan", "K-2|The fan shall run.")];
    for chosen in ["fan", "2"] {
        assert_eq!(ids(&try_book(&sheets, &[chosen]).unwrap()), ["K-2"]);
    }
    assert_suggests(
        try_book(&sheets, &["3"]),
        OptionName::Sheet,
        &["no sheet \"3\"", "1 \"Lid\", 2 \"Fan\" (hidden)"],
    );
    assert_suggests(try_book(&sheets[1..], &[]), OptionName::Sheet, &["choose a sheet", "(hidden)"]);
}

#[test]
fn a_problem_in_a_sheet_of_requirements_is_an_error() {
    let twice = "ID|Old text|New text\nK-2|The fan shall run.|The fan shall spin.";
    assert_suggests(
        try_book(&[("Lid", LID), ("Fan", twice)], &[]),
        OptionName::TextColumn,
        &["in the sheet \"Fan\"", "ambiguous"],
    );
    assert_says(
        try_book(&[("Lid", &format!("{LID}\nK-1|The fan shall run."))], &[]),
        &[":Lid:3:", "repeated"],
    );
}

#[test]
fn sheets_may_use_the_same_ids() {
    let fan = "ID|Text\n1|The fan shall run.\n1.1|The fan shall be quiet.";
    let document = book(&[("Lid", "ID|Text\n1|The lid shall lock."), ("Fan", fan)]);
    assert_eq!(ids(&document), ["1", "Fan:1", "1.1"]);
    assert_eq!(parents(&document), [None, None, Some("Fan:1")]);
}

#[test]
fn a_merged_id_or_section_applies_to_each_row_and_a_merged_text_counts_once() {
    let document = book(&[(
        "Lid",
        "Section|No.|Text|Test\nLid|K-1|The lid shall lock.|T-1\n||The lid shall seal.|T-2\n\
         |K-2|The fan shall run.|T-3\n|||T-4\n\
         <mergeCell ref='A2:A5'/>\n<mergeCell ref='B2:B3'/>\n<mergeCell ref='B4:B5'/>\n<mergeCell ref='C4:C5'/>",
    )]);
    assert_eq!(ids(&document), ["K-1", "K-1 (2)", "K-2"]);
    assert_eq!(sections(&document), [Some("Lid"); 3]);
    assert!(skipped(&document)[0].starts_with("Lid:5 shares the merged text above"));
}

#[test]
fn values_read_as_they_are_shown() {
    let document = book(&[(
        "Lid",
        "ID|Text|Due\n7.0|The lid shall lock.|<c s='1'><v>47848</v></c>\n\
         <c><f>1.1+0.1</f><v>1.2000000000000002</v></c>|<c t='str'><f>X9</f><v>The fan shall run.</v></c>\n\
         8|<c t='e'><f>X0</f><v>#REF!</v></c>\n<c s='2'><v>9</v></c>|The lamp shall glow.",
    )]);
    assert_eq!(ids(&document), ["7", "1.2", "K-009"]);
    assert_eq!(texts(&document)[1], "The fan shall run.");
    assert_eq!(attributes(&document, 0)[1], "Due=2030-12-31");
    assert!(skipped(&document)[0].starts_with("Lid:4 a formula's error"));
}

#[test]
fn a_formula_without_its_result_is_refused_only_as_id_or_text() {
    let formula = "<c><f>X9</f><v/></c>";
    assert_says(try_book(&[("Lid", &format!("ID|Text\nK-1|{formula}"))], &[]), &[":Lid:2:", "save it again"]);
    assert_eq!(ids(&book(&[("Lid", &format!("{LID}|{formula}"))])), ["K-1"]);
}

#[test]
fn a_stray_cell_in_the_far_corner_adds_only_one_row() {
    let document = book(&[("Lid", &format!("{LID}\n<c r='XFD1048576'><v>1</v></c>"))]);
    assert_eq!(skipped(&document), [r#"Lid:1048576 row without text: "1""#]);
}

#[test]
fn delimited_text_may_be_named_as_a_workbook() {
    assert_eq!(ids(&try_read("spec.xls", LID.replace('|', "\t"), &Options::default()).unwrap()), ["K-1"]);
}

#[test]
fn an_archive_that_unpacks_to_too_much_is_refused() {
    let mut bytes = xlsx(&[("Lid", LID)]);
    let entry = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&0xf000_0000_u32.to_le_bytes());
    assert_says(try_read("spec.xlsx", bytes, &Options::default()), &["unpacks to more"]);
}

#[test]
fn open_document_has_repeats_spans_and_comments() {
    let rows = "<table-row number-rows-repeated='2'><table-cell number-columns-repeated='1024'/></table-row>\
        <table-row><table-cell><p>ID</p></table-cell><table-cell><p>Text</p></table-cell></table-row>\
        <table-row><table-cell value='7.0' number-rows-spanned='2'><p>7,0</p></table-cell>\
        <table-cell><annotation><p>Why?</p></annotation><p>The lid<s/><span>shall</span>:</p><p>lock</p></table-cell></table-row>\
        <table-row><covered-table-cell/><table-cell><p>The fan shall run.</p></table-cell></table-row>\
        <table-row number-rows-repeated='1048571'><table-cell number-columns-repeated='1024'/></table-row>";
    let document = try_read("spec.ods", ods(rows, ""), &Options::default()).unwrap();
    assert_eq!(ids(&document), ["7", "7 (2)"]);
    assert_eq!(texts(&document), ["The lid shall:\nlock", "The fan shall run."]);
    assert_eq!(places(&document), ["Lid:4", "Lid:5"]);
}

#[test]
fn open_document_may_be_protected_or_too_large() {
    assert_says(try_read("spec.ods", ods("", "<encryption-data/>"), &Options::default()), &["password"]);
    let rows = &format!(
        "<table-row><table-cell number-columns-repeated='4000000000'><p>{}</p></table-cell></table-row>",
        "x".repeat(9000)
    );
    assert_says(try_read("spec.ods", ods(rows, ""), &Options::default()), &["million cells"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_workbook_that_is_cut_or_altered_is_refused_or_read_alike(at: prop::sample::Index, byte: Option<u8>) {
        let mut bytes = xlsx(&[("Lid", LID)]);
        let at = at.index(bytes.len());
        match byte {
            Some(byte) => bytes[at] = byte,
            None => bytes.truncate(at),
        }
        if let Ok(document) = try_read("spec.xlsx", bytes, &Options::default()) {
            prop_assert_eq!(texts(&document), ["The lid shall lock."]);
        }
    }
}

#[test]
fn struck_out_cells_and_words_are_left_out() {
    let runs = "<r><rPr><strike/></rPr><t xml:space='preserve'>5 </t></r><r><rPr><b/></rPr><t>8 s.</t></r>";
    let rows = format!(
        "ID|Requirement\nK-1|<c t='inlineStr'><is><r><t xml:space='preserve'>It shall lock in </t></r>{runs}</is></c>\n\
        K-2|<c s='4' t='inlineStr'><is><t>It shall creak.</t></is></c>\n\
        K-3|<c s='4' t='inlineStr'><is><r><t>Never</t></r><r><rPr><b/></rPr><t>It shall glow.</t></r></is></c>"
    );
    assert_eq!(
        texts(&try_book(&[("Lid", &rows)], &[]).unwrap()),
        ["It shall lock in 8 s.", "It shall glow."]
    );

    let style = "<style name='old'><text-properties text-line-through-style='solid'/></style>";
    let row = "<table-row><table-cell><p>The lid shall lock in <span style-name='old'>5</span> 8 s.</p></table-cell></table-row>";
    let document = try_read("a.ods", ods(&format!("{style}{row}"), ""), &Options::default()).unwrap();
    assert_eq!(texts(&document), ["The lid shall lock in 8 s."]);
}

#[test]
fn an_id_keeps_the_zero_that_its_format_shows() {
    let rows = "No.|Requirement\n1.1|The lid shall lock.\n<c s='3'><v>1.1</v></c>|The fan shall run.";
    assert_eq!(ids(&try_book(&[("Lid", rows)], &[]).unwrap()), ["1.1", "1.10"]);
}

#[test]
fn a_stray_column_at_the_far_right_takes_no_room() {
    let row = |number| format!("K-{number}|The lid shall lock.|<c r='XFD{number}'><v>1</v></c>");
    let rows =
        ["ID|Requirement".to_owned()].into_iter().chain((2..=700).map(row)).collect::<Vec<_>>().join("\n");
    assert_eq!(try_book(&[("Lid", &rows)], &[]).unwrap().records.len(), 699);
}

#[test]
fn a_percentage_is_read_as_it_is_shown() {
    let rows = "ID|Requirement|Min|Unit\nK-1|The uptime shall be|<c s='5'><v>0.995</v></c>|%";
    assert_eq!(texts(&try_book(&[("Lid", rows)], &[]).unwrap()), ["The uptime shall be at least 99.5%."]);
}
