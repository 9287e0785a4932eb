//! Budgets, Ctrl-C and dry runs.

use serde_json::Value;

use crate::{DRONE, NO_MODEL, Project, Run};

fn count(report: &Value, name: &str) -> u64 {
    report["counts"][name].as_u64().unwrap()
}

#[test]
fn a_dry_run_predicts_the_pairs_and_each_run_on_a_budget_resumes_the_last() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    let run = |args: &str| Run::of(&mut project.online(&format!("check drone.csv --format json {args}")));
    let forecast = run("--dry-run").json();
    let pairs = forecast["entailment_pairs"].as_u64().unwrap();
    assert!(pairs > 4 && forecast["entailment"]["seconds"].as_f64().unwrap() > 0.0, "{forecast}");

    for judged in [2, 4] {
        let stopped = run("--budget 2pairs");
        let report = stopped.json();
        assert_eq!((stopped.status, &report["stopped"]), (Some(3), &"budget".into()));
        assert_eq!([count(&report, "model_judged"), count(&report, "not_judged")], [judged, pairs - judged]);
    }
    assert_eq!(run("--dry-run").json()["entailment_pairs"], pairs - 4);
    let finished = run(&format!("--budget {}pairs", pairs - 4));
    assert_eq!((finished.status, count(&finished.json(), "model_judged")), (Some(1), pairs));
}

#[test]
fn a_dry_run_needs_no_large_model() {
    let run = Project::with(&[("drone.csv", DRONE)])
        .run("check drone.csv --dry-run --retriever graph -k 1 --judge nli");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(run.stdout.contains("The entailment model would judge"), "{}", run.stdout);
}

#[test]
fn a_check_that_is_stopped_before_judging_is_incomplete_and_resolves_nothing() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    project.run(&format!("decide drone.csv {NO_MODEL} --all --as confirmed"));
    std::fs::write(project.path("drone.csv"), DRONE.replace("shall", "must")).unwrap();
    let run = project.run(&format!("check drone.csv {NO_MODEL} --budget 0.000001s"));
    assert_eq!(run.status, Some(3));
    assert!(
        run.stdout.starts_with("No finding so far") && run.stdout.contains("did not cover"),
        "{}",
        run.stdout
    );
    project.run("check drone.csv --budget 2").assert_refused(&["2Wh or 10min"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_findings_so_far() {
    use std::process::{Command, Stdio};

    let project = Project::with(&[("drone.csv", DRONE)]);
    let mut check = project.online("check drone.csv --retriever all-pairs --judge nli --format json");
    let mut child = check.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // The cache is opened after the handler is set, and all pairs would take minutes.
    while !project.path("cache").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(
        Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["stopped"]), (Some(3), &"interrupt".into()));
}
