//! One specification, saved in every format. The workbooks, the Word file and the PDF come from LibreOffice.

use std::fs::{self, File};
use std::path::Path;

use crate::{NO_MODEL, Project, Run};

fn fixtures() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/kiln"))
}

fn findings(run: &Run) -> (Vec<String>, Vec<String>) {
    let report = run.json();
    assert_eq!(report["counts"]["requirements"], 8);
    let fingerprints = report["findings"].as_array().unwrap().iter().map(|it| it["fingerprint"].to_string());
    (run.findings(), fingerprints.collect())
}

#[test]
fn every_format_gives_the_same_findings_named_or_piped() {
    let project = Project::with(&[]);
    let check = || project.command(&format!("check {NO_MODEL} --format json"));
    let expected = findings(&Run::of(check().arg(fixtures().join("kiln.csv"))));
    assert_eq!(
        expected.0,
        ["K-1 K-6 conflict[bound]", "K-2 K-7 conflict[negation]", "K-4 K-8 duplicate[paraphrase]"]
    );
    let paths: Vec<_> = fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), 16);
    for path in paths {
        assert_eq!(findings(&Run::of(check().arg(&path))), expected, "{path:?}");
        if path.is_file() {
            let piped = Run::of(check().arg("-").stdin(File::open(&path).unwrap()));
            assert_eq!(findings(&piped), expected, "{path:?} on standard input");
        }
    }
}

#[test]
fn a_file_that_is_cut_short_gets_a_message() {
    let project = Project::with(&[]);
    for extension in ["xlsx", "xls", "ods", "docx", "pdf", "reqif", "reqifz", "json"] {
        let name = format!("kiln.{extension}");
        let whole = fs::read(fixtures().join(&name)).unwrap();
        fs::write(project.path(&name), &whole[..whole.len() / 2]).unwrap();
        let run = project.run(&format!("read {name}"));
        run.assert_refused(&[&name, "damaged"]);
        assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
    }
}

#[test]
fn a_file_beyond_the_size_limit_is_refused_unread() {
    let project = Project::with(&[]);
    File::create(project.path("huge.csv")).unwrap().set_len(600 << 20).unwrap();
    project.run("read huge.csv").assert_refused(&["huge.csv", "512 MiB"]);
}
