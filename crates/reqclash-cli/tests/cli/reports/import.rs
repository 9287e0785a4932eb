//! `reqclash decide --import`

use std::fs;

use itertools::Itertools;

use super::{PLANT, assert_contains};
use crate::{Project, Run};

const NONE: &str = "-";

fn table(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.deserialize().try_collect().unwrap()
}

fn joined(rows: &[Vec<String>], delimiter: &str) -> String {
    let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
    rows.iter().map(|row| row.iter().map(quoted).join(delimiter)).join("\r\n")
}

/// The sheet with cells set, each given by its finding and its column.
fn filled(csv: &str, cells: &[(&str, &str, &str)]) -> String {
    let mut rows = table(csv);
    for &(finding, column, value) in cells {
        let column = rows[0].iter().position(|name| name == column).unwrap();
        rows.iter_mut().find(|row| row[0] == finding).unwrap()[column] = value.to_owned();
    }
    joined(&rows, ",")
}

/// The sheet as a spreadsheet program might save it: reordered, with semicolons, and in Latin-1.
pub(super) fn resaved(csv: &str) -> Vec<u8> {
    let mut rows = table(csv);
    rows[1..].reverse();
    rows.iter_mut().for_each(|row| row.reverse());
    joined(&rows, ";").chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()
}

impl Project {
    fn import(&self, sheet: impl AsRef<[u8]>) -> Run {
        fs::write(self.path("sheet"), sheet).unwrap();
        self.decide("--import sheet --by chair")
    }

    /// The decision on each finding, as `state/by/why`.
    fn decision_lines(&self) -> Vec<String> {
        let report = self.check_spec("--format json").json();
        let decision = |finding: &serde_json::Value| match finding["decision"].as_object() {
            Some(it) => ["state", "by", "why"].map(|key| it[key].as_str().unwrap()).join("/"),
            None => NONE.to_owned(),
        };
        report["findings"].as_array().unwrap().iter().map(decision).collect()
    }
}

#[test]
fn a_sheet_is_read_back_however_it_was_saved() {
    let cells = [
        ("F1", "Decision", " False Alarm"),
        ("F1", "By", "Qualität"),
        ("F1", "Why", "a; b"),
        ("F3", "Decision", "accepted"),
    ];
    let sheet = filled(&Project::plant().report("out.csv"), &cells);
    let utf16 = format!("\u{feff}{}", joined(&table(&sheet), "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Agenda").unwrap();
    book.add_worksheet().write_row_matrix(3, 1, table(&sheet)).unwrap();
    for bytes in [resaved(&sheet), utf16, book.save_to_buffer().unwrap(), sheet.into_bytes()] {
        let project = Project::plant();
        assert_eq!(project.import(bytes).stderr, "");
        assert_eq!(project.decision_lines(), ["false-alarm/Qualität/a; b", NONE, "accepted/chair/"]);
    }
}

#[test]
fn one_bad_row_is_named_and_nothing_is_imported() {
    let project = Project::plant();
    let sheet = filled(
        &project.report("out.csv"),
        &[("F1", "Decision", "accepted"), ("F2", "Decision", "confirmed")],
    );
    project.import(filled(&sheet, &[("F2", "Decision", "maybe")])).assert_refused(&[
        "line 3",
        "\"maybe\"",
        "false alarm",
    ]);
    project
        .import(filled(&sheet, &[("F2", "Fingerprint", "")]))
        .assert_refused(&["line 3", "no fingerprint"]);
    project
        .import(filled(&sheet, &[("F2", "Fingerprint", &table(&sheet)[1][1])]))
        .assert_refused(&["line 2", "line 3"]);
    project.import(PLANT).assert_refused(&["no columns Fingerprint and Decision"]);
    assert_eq!(project.decision_lines(), [NONE; 3]);
}

#[test]
fn an_untouched_sheet_undoes_nothing() {
    for name in ["out.csv", "out.xlsx"] {
        let project = Project::plant();
        project.decide("-f F1 -f F2 --as accepted --by @safety --why==legacy");
        project.report(name);
        project.decide("-f F1 -f F3 --as confirmed --by test");
        project.decide("-f F2 --as undecided");
        let run = project.decide(&format!("--import {name}"));
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
        assert_eq!(project.decision_lines(), ["confirmed/test/", NONE, "confirmed/test/"]);
    }
}

#[test]
fn a_decision_can_be_reworded_or_withdrawn_and_a_blank_leaves_it() {
    let project = Project::plant();
    project.decide("--all --as accepted --by safety --why legacy");
    let cells = [("F1", "Why", "until June"), ("F2", "Decision", "undecided"), ("F3", "Decision", "")];
    let sheet = filled(&project.report("out.csv"), &cells);
    project.import(&sheet);
    assert_eq!(project.decision_lines(), ["accepted/safety/until June", NONE, "accepted/safety/legacy"]);
    let again = project.import(&sheet);
    assert_eq!(again.stderr, "");
    assert_contains(&again.stdout, &["Recorded 0 changes"]);
}

#[test]
fn outdated_rows_are_listed_and_the_rest_is_imported() {
    let project = Project::plant();
    let sheet =
        filled(&project.report("out.csv"), &["F1", "F2", "F3"].map(|it| (it, "Decision", "accepted")));
    project.decide("-f F1 --as confirmed --by test");
    project.edit_spec(&PLANT.replace("5 s", "6 s"));
    assert_contains(
        &project.import(sheet).stderr,
        &[
            "line 2: not imported, as F1 has been decided anew",
            "line 3: not imported, as its finding has changed",
        ],
    );
    assert_eq!(project.decision_lines(), ["confirmed/test/", NONE, "accepted/chair/"]);
}

#[test]
fn a_reason_without_a_decision_is_pointed_out() {
    let project = Project::plant();
    let run = project.import(filled(&project.report("out.csv"), &[("F2", "Why", "two valves")]));
    assert_contains(&run.stderr, &["line 3", "a reason and no decision"]);
}

#[test]
fn a_filled_in_column_that_is_not_kept_is_named() {
    let project = Project::plant();
    let mut rows = table(&filled(&project.report("out.csv"), &[("F1", "Decision", "confirmed")]));
    for (row, cells) in rows.iter_mut().zip([["Owner", "Due", ""], ["brakes team", "", "ask again"]]) {
        row.extend(cells.map(str::to_owned));
    }
    let run = project.import(joined(&rows[..2], ","));
    assert_contains(&run.stderr, &[r#"under "Owner" and "column 21" is not kept"#]);
    assert_eq!(project.decision_lines()[0], "confirmed/chair/");
}
