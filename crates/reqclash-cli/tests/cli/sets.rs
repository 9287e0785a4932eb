//! Conflicts among three or more requirements, through every command and report.

use std::fs;

use itertools::Itertools;
use serde_json::Value;

use crate::{BRAKES, NO_MODEL, Project, Run};

pub(crate) const LOADS: &str = "id,text\n\
    P-1,The fan and the lamps shall together draw no more than 100 W.\n\
    P-2,The fan shall draw 60 W.\n\
    P-3,The hood shall have three lamps of 15 W each.\n";
const PROOF: &str = "60 W + 3 × 15 W = 105 W";
const DECISIONS: &str = "reqclash-decisions.toml";

fn ids(finding: &Value) -> String {
    let sides = [&finding["a"], &finding["b"]].into_iter().chain(finding["others"].as_array().unwrap());
    sides.map(|it| it["id"].as_str().unwrap()).join(" ")
}

fn check(project: &Project) -> Value {
    project.run(&format!("check . --format json {NO_MODEL}")).json()
}

#[test]
fn every_report_has_the_proof_and_every_member() {
    let project = Project::with(&[("p.csv", LOADS)]);
    for format in ["text", "json", "markdown", "html", "sarif", "junit", "csv"] {
        let run = project.run(&format!("check p.csv --format {format} {NO_MODEL}"));
        assert_eq!(run.status, Some(1), "{}", run.stderr);
        let report = run.stdout.replace('\\', "");
        assert!(report.contains(PROOF) && report.contains("p.csv"), "{report}");
        assert!(report.contains("The hood shall have") || format == "sarif", "{report}");
    }
}

#[test]
fn a_pair_has_no_others() {
    let report = check(&Project::with(&[("p.csv", LOADS), ("b.csv", BRAKES)]));
    let findings = report["findings"].as_array().unwrap().iter().map(ids).sorted().collect_vec();
    assert_eq!(findings, ["B-1 B-3", "P-1 P-2 P-3"]);
}

#[test]
fn a_decision_on_a_set_is_known_then_reopened_and_then_resolved() {
    let project = Project::with(&[("p.csv", LOADS)]);
    project.decided(". --finding P-3,P-1,P-2 --as accepted");
    assert_eq!(check(&project)["findings"][0]["status"], "known");
    project.edit("p.csv", "15 W", "16 W");
    let finding = &check(&project)["findings"][0];
    assert_eq!(
        (finding["status"].as_str(), ids(&finding["lapsed"][0]).as_str()),
        (Some("reopened"), "P-1 P-2 P-3")
    );
    project.edit("p.csv", "16 W", "10 W");
    assert_eq!(ids(&check(&project)["resolved"][0]), "P-1 P-2 P-3");
}

#[test]
fn the_decisions_have_format_2_only_while_they_hold_a_set() {
    let project = Project::with(&[("p.csv", LOADS), ("b.csv", BRAKES)]);
    let stored = || fs::read_to_string(project.path(DECISIONS)).unwrap();
    project.decided(". --finding B-1,B-3 --as confirmed");
    let of_pair = stored();
    project.decided(". --finding P-1,P-2,P-3 --as accepted");
    assert!(of_pair.contains("format = 1") && stored().contains("format = 2"));
    assert!(check(&project)["findings"].as_array().unwrap().iter().all(|it| it["status"] == "known"));
    project.decided(". --finding P-1,P-2,P-3 --as undecided");
    assert_eq!(stored(), of_pair);
}

#[test]
fn decisions_of_format_2_apply() {
    let project = Project::with(&[("p.csv", LOADS), (DECISIONS, include_str!("decisions-2.toml"))]);
    assert_eq!(check(&project)["findings"][0]["decision"]["why"], "The lamps are dimmed.");
}

#[test]
fn a_set_is_decided_in_a_sheet() {
    let project = Project::with(&[("p.csv", LOADS)]);
    project.run(&format!("check p.csv -o f.csv {NO_MODEL}"));
    let mut rows: Vec<Vec<String>> = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(project.path("f.csv"))
        .unwrap()
        .deserialize()
        .try_collect()
        .unwrap();
    let column = rows[0].iter().position(|name| name == "Decision").unwrap();
    rows[1][column] = "accepted".into();
    let mut sheet = csv::Writer::from_path(project.path("f.csv")).unwrap();
    rows.iter().for_each(|row| sheet.write_record(row).unwrap());
    drop(sheet);
    project.decided("p.csv --import f.csv");
    assert_eq!(project.run(&format!("check p.csv {NO_MODEL}")).status, Some(0));
}

#[test]
fn any_two_members_explain_the_set() {
    let explanation = Project::with(&[("p.csv", LOADS)])
        .run(&format!("explain P-3 P-2 p.csv --format json {NO_MODEL}"))
        .json();
    let proof = explanation["steps"].as_array().unwrap().iter().find(|it| it["step"] == "prove").unwrap();
    assert!(proof["outcome"].as_str().unwrap().starts_with(PROOF));
    assert_eq!(
        (ids(&explanation).as_str(), explanation["verdict"].as_str()),
        ("P-3 P-2 P-1", Some("conflict"))
    );
}

#[test]
fn a_draft_may_complete_a_set() {
    let project = Project::with(&[("p.csv", &LOADS.replace("P-2,The fan shall draw 60 W.\n", ""))]);
    let ask = |draft| {
        Run::of(project.command("ask").arg(draft).args(format!("p.csv --format json {NO_MODEL}").split(' ')))
            .json()
    };
    assert_eq!(ids(&ask("The fan shall draw 56 W.")["findings"][0]), "draft P-1 P-3");
    assert!(
        ask("The fan shall draw 55 W.")["findings"].as_array().unwrap().iter().all(|it| it["kind"] != "sum")
    );
}

#[test]
fn parts_of_different_variants_do_not_add_up() {
    let rows = LOADS
        .lines()
        .zip(["variant", "", "small", "large"])
        .map(|(row, variant)| format!("{row},{variant}\n"));
    let project = Project::with(&[("p.csv", &rows.collect::<String>())]);
    assert_eq!(project.run(&format!("check p.csv --group-by variant {NO_MODEL}")).status, Some(0));
}

#[test]
fn with_the_models_a_chain_is_found_across_two_vocabularies() {
    let spec = "id,text\n\
        C-1,\"If the power goes out, the fridge must keep cooling.\"\n\
        S-1,On a power failure the controller shall enter ECO mode.\n\
        S-2,In ECO mode the refrigerator shall be switched off.\n";
    let report = Run::of(&mut Project::with(&[("s.csv", spec)]).online("check s.csv --format json")).json();
    assert_eq!(report["findings"].as_array().unwrap().iter().map(ids).collect_vec(), ["C-1 S-1 S-2"]);
}
