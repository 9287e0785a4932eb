//! The JSON and the exit statuses that other programs rely on.

use serde_json::json;

use crate::{BRAKES, DRONE, NO_MODEL, Project};

#[test]
fn a_finding_names_both_sides_and_marks_characters_not_bytes() {
    let report = Project::with(&[("brakes.csv", BRAKES)])
        .run(&format!("check brakes.csv --format json {NO_MODEL}"))
        .json();
    let finding = &report["findings"][0];
    assert_eq!(
        (&report["schema"], &finding["verdict"], &finding["kind"]),
        (&json!(1), &json!("conflict"), &json!("bound"))
    );
    assert_eq!(finding["decided_by"], "rule");
    assert_eq!(
        finding["a"],
        json!({"id": "B-1", "text": "The brake shall engage within 500 ms.", "source": "brakes.csv", "location": "brakes.csv:2", "spans": [[23, 36]]})
    );
    assert_eq!(finding["b"]["spans"], json!([[36, 54]]));
    assert_eq!(
        report["counts"],
        json!({"requirements": 3, "skipped": 0, "possible_pairs": 3, "candidates": 1, "model_judged": 0, "slm_judged": 0, "never_examined": 2, "not_judged": 0, "tokens_in": 0, "tokens_out": 0})
    );
}

#[test]
fn the_stages_add_up_and_carbon_follows_the_grid() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    let footprint = &project
        .run(&format!("check drone.csv --format json --grid-intensity 200 {NO_MODEL}"))
        .json()["footprint"];
    let stages = footprint["stages"].as_array().unwrap();
    assert_eq!(
        stages.iter().map(|stage| &stage["name"]).collect::<Vec<_>>(),
        ["read", "frame", "retrieve", "judge"]
    );
    let wh = footprint["wh"].as_f64().unwrap();
    assert!(
        wh > 0.0
            && (stages.iter().map(|stage| stage["wh"].as_f64().unwrap()).sum::<f64>() - wh).abs() < 1e-12
    );
    assert!((footprint["g_co2e"].as_f64().unwrap() - wh * 0.2).abs() < 1e-12);
}

#[test]
fn the_exit_status_follows_fail_on() {
    let mismatch = "id,text\nD-1,The door shall open within 2 s.\nD-2,The door shall open within 5 s.\n";
    let project = Project::with(&[("brakes.csv", BRAKES), ("doors.csv", mismatch)]);
    for (args, status) in [
        ("brakes.csv", 1),
        ("brakes.csv --fail-on never", 0),
        ("doors.csv", 0),
        ("doors.csv --fail-on mismatch", 1),
        ("doors.csv --fail-on duplicate", 1),
    ] {
        assert_eq!(project.run(&format!("check {args} {NO_MODEL}")).status, Some(status), "{args}");
    }
}

#[test]
fn files_are_checked_against_each_other_and_one_named_twice_counts_once() {
    let project = Project::with(&[
        ("a.txt", "R-1: The lid shall lock.\n"),
        ("b.tsv", "id\ttext\nR-1\tThe lid shall not lock.\n"),
    ]);
    let run = project.run(&format!("check a.txt b.tsv ./a.txt --format json {NO_MODEL}"));
    assert_eq!(run.findings(), ["R-1 R-1 conflict[negation]"]);
}

#[test]
fn all_pairs_and_k_set_the_number_of_candidates() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    let counts = |args: &str| {
        project.run(&format!("check drone.csv --format json --judge rules {args}")).json()["counts"].clone()
    };
    let all = counts("--retriever all-pairs");
    assert_eq!(all["candidates"], all["possible_pairs"]);
    assert!((21..=42).contains(&counts("--retriever graph -k 1")["candidates"].as_u64().unwrap()));
}

#[test]
fn read_shows_context_frames_and_what_was_skipped() {
    let jira = "Summary,Requirement ID,Description\n\
        Eject,CD10,\"Upon an Eject command, the changer shall open the tray within 2 s.\"\n\
        Locked,CD10.1,The tray shall not be opened while it is locked.\n\
        Spare,CD11,\n";
    let project = Project::with(&[("jira.csv", jira)]);
    let reading = project.run("read jira.csv --format json").json();
    assert_eq!(
        (&reading["requirements"][1]["title"], &reading["requirements"][1]["parent"]),
        (&json!("Locked"), &json!("CD10"))
    );
    assert_eq!(reading["skipped"][0]["location"], "jira.csv:4");
    insta::assert_snapshot!(project.run("read jira.csv").stdout);
}
