//! With the servers in `GRAPH_URL` and `VECTOR_URL`, which `scripts/stores` sets, and the default embedding model.

use std::{env, fs};

use serde_json::Value;

use super::brakes;
use crate::{DRONE, NO_MODEL, Project, Run};

fn url(variable: &str) -> String {
    env::var(variable).unwrap_or_else(|_| panic!("set {variable}, or run this in scripts/stores"))
}

fn graph(namespace: &str) -> String {
    format!("--graph-url {} --namespace test_cli_{namespace}", url("GRAPH_URL"))
}

fn both(namespace: &str) -> String {
    format!("{} --vector-url {}", graph(namespace), url("VECTOR_URL"))
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn a_check_has_the_same_findings_and_records_the_stores_and_their_cost() {
    let project = Project::with(&[("spec.csv", DRONE)]);
    let check = |flags: &str| {
        Run::of(&mut project.online(&format!("check spec.csv --judge rules --format json {flags}"))).json()
    };
    let (embedded, served) = (check(""), check(&both("check")));
    assert_eq!((&served["findings"], &served["counts"]), (&embedded["findings"], &embedded["counts"]));
    assert_eq!(served["settings"]["namespace"], "test_cli_check");
    assert_eq!(served["settings"]["nprobe"], "128");
    let stages = served["footprint"]["stages"].as_array().unwrap();
    for cost in [stages.iter().find(|it| it["name"] == "store").unwrap(), &served["footprint"]] {
        assert!(
            cost["method"] == "measured" || (cost["method"] == "not measured" && cost["wh"].is_null()),
            "{cost}"
        );
    }
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn groups_filters_ask_and_explain_give_the_same_results_and_only_an_edit_removes_anything() {
    let rows = [
        "A,The brake shall engage within 1 s.,x",
        "B,The brake shall engage no sooner than 2 s.,x",
        "C,The brake shall engage no sooner than 3 s.,y",
        "D,The brake shall hold.,y",
    ];
    let project = Project::with(&[("spec.csv", &format!("id,text,unit\n{}\n", rows.join("\n")))]);
    let run = |args: &[&str], stores: &str| {
        Run::of(
            project
                .command(args[0])
                .args(&args[1..])
                .args(format!("spec.csv {NO_MODEL} --format json {stores}").split_whitespace()),
        )
    };
    let stores = graph("parts");
    for args in [
        &["check"][..],
        &["check", "--where", "unit=x"],
        &["check", "--group-by", "unit"],
        &["ask", "The brake shall engage within 5 ms."],
        &["explain", "A", "C"],
        &["check"],
    ] {
        let (embedded, served) = (run(args, ""), run(args, &stores));
        let results =
            |run: &Run| ["findings", "counts", "steps", "notices"].map(|key| run.json()[key].clone());
        assert_eq!(results(&served), results(&embedded), "{args:?}");
    }
    fs::write(project.path("spec.csv"), format!("id,text,unit\n{}\n", rows[1..].join("\n"))).unwrap();
    assert!(run(&["check"], &stores).stderr.contains("removed 1 requirement from the namespace"));
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn a_wrong_password_is_refused() {
    let project = brakes();
    let mut command = project.command(&format!("check spec.csv {}", graph("login")));
    Run::of(command.env("REQCLASH_GRAPH_PASSWORD", "not-this-one")).assert_refused(&["refused the login"]);
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn a_missing_database_is_named_with_the_remedy() {
    let origin = url("GRAPH_URL").split('/').take(3).collect::<Vec<_>>().join("/");
    let run =
        brakes().run(&format!("check spec.csv --graph-url {origin}/nowhere --namespace test_cli_missing"));
    run.assert_refused(&["nowhere", "the name of a database that it has"]);
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn a_study_has_the_same_recall_and_its_journal_keeps_to_one_back_end() {
    let project = Project::with(&[("pairs.csv", include_str!("../../../../../examples/pairs.csv"))]);
    let study = |output: &str, stores: &str| {
        let flags = "--only retrieval --vector-model sentence-transformers/all-MiniLM-L6-v2";
        Run::of(&mut project.online(&format!("study pairs.csv --output {output} {flags} {stores}")))
    };
    let searches = |output: &str, stores: &str| {
        let run = study(output, stores);
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        let results: Value =
            serde_json::from_slice(&fs::read(project.path(output).join("results.json")).unwrap()).unwrap();
        results["retrieval"][0]["searches"].as_array().unwrap().clone()
    };
    let (embedded, served) = (searches("embedded", ""), searches("served", &both("study")));
    assert_eq!(served.len(), 3);
    for (embedded, served) in embedded.iter().zip(&served) {
        assert_eq!(
            (&served["recall"], &served["candidates"]),
            (&embedded["recall"], &embedded["candidates"])
        );
        assert!(["indexing", "querying"].iter().all(|work| served[work]["cost"]["method"] != "estimated"));
    }
    study("embedded", &both("study")).assert_refused(&["other settings", "graph-url"]);
    study("served", "").assert_refused(&["other settings", "graph-url"]);
    study("served", &format!("{} --nprobe 1", both("study"))).assert_refused(&["other settings (nprobe)"]);
}
