//! The report formats, and the import of decisions from a sheet.

mod documents;
mod import;
mod pipelines;
mod sheets;

use std::fs;

use crate::{BRAKES, NO_MODEL, Project, Run};

/// A conflict, a mismatch and a duplicate.
const PLANT: &str = "id,text\n\
    P-1,The brake shall engage within 500 ms.\n\
    P-2,The brake shall engage no sooner than 2 s.\n\
    P-3,The valve shall close within 2 s.\n\
    P-4,The valve shall close within 5 s.\n\
    P-5,The horn shall sound twice.\n\
    P-6,The horn shall sound twice.\n";

const EXTENSIONS: [&str; 8] = ["html", "htm", "sarif", "sarif.json", "xml", "md", "csv", "xlsx"];

impl Project {
    fn plant() -> Self {
        Self::with(&[("spec/plant.csv", PLANT)])
    }

    /// A duplicate whose two requirements have this text.
    fn twice(text: &str) -> Self {
        let text = text.replace('"', "\"\"");
        Self::with(&[("spec/plant.csv", &format!("id,text\nP-1,\"{text}\"\nP-2,\"{text}\"\n"))])
    }

    /// The conflict is dismissed, the mismatch is reopened, and the duplicate is resolved.
    fn reviewed() -> Self {
        let project = Self::plant();
        assert_eq!(project.decide("--all --as accepted --by safety --why legacy").status, Some(0));
        project.edit_spec(&PLANT.replace("5 s", "6 s").replace("P-6,The horn shall sound twice.\n", ""));
        project
    }

    fn edit_spec(&self, text: &str) {
        fs::write(self.path("spec/plant.csv"), text).unwrap();
    }

    fn check_spec(&self, args: &str) -> Run {
        self.run(&format!("check spec {NO_MODEL} {args}"))
    }

    fn decide(&self, args: &str) -> Run {
        self.run(&format!("decide spec {NO_MODEL} {args}"))
    }

    /// A report as text. For a workbook, that is the cells of both sheets.
    #[track_caller]
    fn report(&self, name: &str) -> String {
        let run = self.check_spec(&format!("-o {name}"));
        assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("", ""));
        if !name.ends_with(".xlsx") {
            return fs::read_to_string(self.path(name)).unwrap();
        }
        let cells = |header| reqclash_read::read_cells(&self.path(name), header).unwrap().unwrap();
        format!("{:?}{:?}", cells(&["Fingerprint"]), cells(&["Result"]))
    }
}

#[track_caller]
fn assert_contains(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in: {text}"));
}

#[test]
fn every_format_records_the_run_and_the_history_of_its_findings() {
    let project = Project::reviewed();
    project.write("spec/reqclash.toml", "show-dismissed = true\nquiet = true\n");
    let json = project.check_spec("--format json").json();
    let hash = json["inputs"][0]["sha256"].as_str().unwrap();
    let version = concat!("reqclash ", env!("CARGO_PKG_VERSION"));
    for extension in EXTENSIONS {
        let report = project.report(&format!("out.{extension}"));
        assert_contains(
            &report,
            &[version, hash, "judge = rules", "Model", "Pairs never examined", "Pairs not judged"],
        );
        assert_contains(
            &report.to_lowercase(),
            &["accepted", "safety", "legacy", "reopened", "resolved", "p-6"],
        );
    }
}

#[test]
fn the_extension_picks_the_format_unless_the_flag_does() {
    let project = Project::plant();
    for (name, opening) in [
        ("a.HTM", "<!doctype"),
        ("a.md.sarif.json", "{\n  \"$schema"),
        ("a.json", "{\n  \"schema"),
        ("a.xml", "<?xml"),
    ] {
        assert!(project.report(name).starts_with(opening), "{name}");
    }
    project.check_spec("--format markdown -o a.csv");
    assert!(fs::read_to_string(project.path("a.csv")).unwrap().starts_with("<!-- reqclash"));
}

#[test]
fn reports_in_a_checked_folder_are_skipped_without_a_warning() {
    let project = Project::with(&[("spec/brakes.csv", BRAKES)]);
    EXTENSIONS.iter().for_each(|extension| _ = project.report(&format!("spec/out.{extension}")));
    project.check_spec("--quiet -o spec/quiet.txt");
    fs::write(project.path("spec/resaved.csv"), import::resaved(&project.report("out.csv"))).unwrap();
    let mut book = rust_xlsxwriter::Workbook::new();
    let rows =
        [["Decision", "Fingerprint", "Text A", "Text B"], ["", "fp-1", "It shall go.", "It shall stop."]];
    book.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
    book.save(project.path("spec/resaved.xlsx")).unwrap();

    let run = project.check_spec("--format json");
    assert_eq!((run.stderr.as_str(), &run.json()["counts"]["requirements"]), ("", &3.into()));
    for name in ["quiet.txt", "out.sarif.json", "out.xml", "resaved.csv", "resaved.xlsx"] {
        project.run(&format!("read spec/{name}")).assert_refused(&["a report by reqclash"]);
    }
}
