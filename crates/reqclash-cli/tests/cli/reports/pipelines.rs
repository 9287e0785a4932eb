//! SARIF and JUnit.

use serde_json::{Value, json};

use super::{PLANT, assert_contains};
use crate::slm::server::{Response, Server};
use crate::{NO_MODEL, Project, Run};

fn results(run: &Run) -> Vec<Value> {
    run.json()["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn sarif_has_both_locations_as_relative_uris_and_the_fingerprint() {
    let project = Project::with(&[("spec/ö #1.csv", PLANT)]);
    let run = Run::of(
        project
            .command(&format!("check {NO_MODEL} --format sarif"))
            .arg(project.path("spec").canonicalize().unwrap()),
    );
    let result = &results(&run)[0];
    let at = |line: u8| json!({"artifactLocation": {"uri": "spec/%C3%B6%20%231.csv"}, "region": {"startLine": line}});
    assert_eq!(result["locations"][0]["physicalLocation"], at(2));
    assert_eq!(result["relatedLocations"][0]["physicalLocation"], at(3));
    let fingerprint = &project.check_spec("--format json").json()["findings"][0]["fingerprint"];
    assert_eq!(&result["partialFingerprints"]["reqclash/v1"], fingerprint);
}

#[test]
fn sarif_gives_github_a_file_a_line_and_an_identity_for_a_row_of_a_workbook_and_for_a_draft() {
    let project = Project::plant();
    std::fs::write(project.path("kiln.xlsx"), include_bytes!("../kiln/kiln.xlsx")).unwrap();
    let result = &results(&project.run(&format!("check kiln.xlsx {NO_MODEL} --format sarif")))[0];
    let (location, fingerprints) = (&result["locations"][0], &result["partialFingerprints"]);
    let first_line = json!({"artifactLocation": {"uri": "kiln.xlsx"}, "region": {"startLine": 1}});
    assert_eq!(location["physicalLocation"], first_line);
    let place = location["logicalLocations"][0]["fullyQualifiedName"].as_str().unwrap();
    assert!(place.starts_with("kiln.xlsx:") && result["message"]["text"].as_str().unwrap().contains(place));
    assert_eq!(
        fingerprints["primaryLocationLineHash"],
        format!("{}:1", fingerprints["reqclash/v1"].as_str().unwrap())
    );

    let mut ask = project.command(&format!("ask {NO_MODEL} --format sarif"));
    let asked = Run::of(ask.args(["The horn shall not sound twice.", "spec"]));
    assert_eq!(
        results(&asked)[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "spec/plant.csv"
    );
}

#[test]
fn sarif_holds_dismissed_and_resolved_findings_only_on_request() {
    let project = Project::reviewed();
    assert_eq!(results(&project.check_spec("--format sarif")).len(), 1);
    let results = results(&project.check_spec("--format sarif --show-dismissed"));
    let state = |it: &Value| json!([it["ruleId"], it["baselineState"], it["suppressions"][0]["status"]]);
    assert_eq!(
        results.iter().map(state).collect::<Value>(),
        json!([
            ["conflict", "unchanged", "accepted"],
            ["mismatch", "updated", null],
            ["duplicate", "absent", null]
        ])
    );
}

#[test]
fn sarif_makes_no_placeholder_or_link_of_a_text() {
    let results =
        results(&Project::twice("The panel shall show {0} and [this](1).").check_spec("--format sarif"));
    assert_contains(results[0]["message"]["text"].as_str().unwrap(), &[r"show {{0}} and \[this\](1)."]);
}

#[test]
fn junit_fails_what_fails_the_run_and_skips_what_is_dismissed() {
    let (plant, reviewed) = (Project::plant(), Project::reviewed());
    for (project, fail_on, [failures, skipped]) in [
        (&plant, "conflict", [1, 0]),
        (&plant, "duplicate", [3, 0]),
        (&plant, "never", [0, 0]),
        (&reviewed, "duplicate", [1, 1]),
    ] {
        let xml = project.check_spec(&format!("--format junit --fail-on {fail_on}")).stdout;
        assert_contains(
            &xml,
            &[&format!(r#"tests="4" skipped="{skipped}" errors="0" failures="{failures}""#)],
        );
        assert_eq!(["<failure ", "<skipped "].map(|tag| xml.matches(tag).count()), [failures, skipped]);
    }
}

#[test]
fn junit_is_well_formed_and_shows_markup_as_text() {
    let text = "The panel shall show </failure><b a='1'> & \"stop\".";
    let xml = Project::twice(text).check_spec("--format junit --fail-on duplicate").stdout;
    assert!(xml.starts_with(r#"<?xml version="1.0" encoding="UTF-8"?><!-- reqclash"#), "{xml}");
    let report = quick_junit::Report::deserialize_from_str(&xml).unwrap();
    let case = &report.test_suites[0].test_cases[1];
    assert_eq!(case.classname.as_deref(), Some("reqclash.duplicate"));
    assert!(case.name.starts_with("P-1 and P-2 ("), "{case:?}");
    let quick_junit::TestCaseStatus::NonSuccess { description: Some(details), .. } = &case.status else {
        panic!("{case:?}")
    };
    assert_contains(details, &[&format!("(P-1): {text}\n"), &format!("(P-2): {text}\n")]);
}

#[test]
fn junit_has_a_passing_case_for_a_clean_run() {
    let project = Project::plant();
    project.edit_spec("id,text\nP-1,The horn shall sound.\nP-2,The valve shall close.\n");
    assert_contains(
        &project.report("out.xml"),
        &[r#"tests="1" skipped="0" failures="0""#, "<testcase ", "No finding"],
    );
}

#[test]
fn junit_replaces_what_xml_forbids() {
    let xml = Project::twice("The operator panel of the plant shall show a\u{1}b\u{ffff} and ]]> at once.")
        .report("out.xml");
    assert_contains(&xml, &["a\u{fffd}b\u{fffd} and ]]&gt;"]);
    assert!(!xml.contains(['\u{1}', '\u{ffff}']));
}

#[test]
fn a_pair_that_is_not_judged_is_an_error() {
    let project = Project::plant();
    let server = Server::start(|_| Response::text("No idea."));
    let judge = format!("--retriever all-pairs --judge slm --slm tiny --slm-url {}", server.url);
    let report = |format| project.run(&format!("check spec {judge} --format {format}"));
    assert_contains(&report("junit").stdout, &["<error message=", r#"type="not-judged""#]);
    let invocation = &report("sarif").json()["runs"][0]["invocations"][0];
    assert_eq!(invocation["toolExecutionNotifications"][0]["level"], "error");
    assert_eq!(invocation["executionSuccessful"], true, "GitHub would discard the findings");
    assert_contains(&report("html").stdout, &["<h2>Not judged", r#"<h1 class="incomplete">Incomplete: "#]);
    assert_contains(&report("markdown").stdout, &["<summary>Not judged"]);
}
