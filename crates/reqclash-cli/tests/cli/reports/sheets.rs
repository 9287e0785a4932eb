//! CSV and XLSX, as they are written.

use std::fs;

use reqclash_read::read_cells;

use crate::{NO_MODEL, Project};

fn text_a(project: &Project, name: &str) -> String {
    read_cells(&project.path(name), &["Text A"]).unwrap().unwrap()[0].get("Text A").to_owned()
}

#[test]
fn a_text_that_looks_like_a_formula_stays_text() {
    for text in ["=1+1", "+5 V", "-5 V", "@home"].map(|opening| format!("{opening} shall be shown.")) {
        let project = Project::twice(&text);
        for (name, cell) in [("out.csv", format!("'{text}")), ("out.xlsx", text)] {
            project.report(name);
            assert_eq!(text_a(&project, name), cell);
        }
    }
}

#[test]
fn a_text_too_long_for_a_cell_is_cut_visibly() {
    let project = Project::twice(&format!("The panel shall show {}.", "😀".repeat(17_000)));
    project.report("out.xlsx");
    let cell = text_a(&project, "out.xlsx");
    assert!(cell.ends_with("[cut: too long for a cell]"));
    assert!((32_000..=32_767).contains(&cell.encode_utf16().count()));
}

#[test]
fn a_workbook_is_written_intact_to_a_pipe() {
    let project = Project::plant();
    let piped = project.command(&format!("check spec {NO_MODEL} --format xlsx")).output().unwrap();
    fs::write(project.path("out.xlsx"), piped.stdout).unwrap();
    assert_eq!(text_a(&project, "out.xlsx"), "The brake shall engage within 500 ms.");
}

#[test]
fn a_fingerprint_cannot_be_taken_for_a_number() {
    let project = Project::plant();
    let report = project.check_spec("--format json").json();
    let fingerprint = report["findings"][0]["fingerprint"].as_str().unwrap();
    assert!(project.report("out.csv").contains(&format!("\nF1,fp-{fingerprint},")));
}
