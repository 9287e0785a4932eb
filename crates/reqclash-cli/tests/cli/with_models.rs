//! The default settings, with the real models.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use itertools::Itertools;

use crate::{BRAKES, DRONE, Project, Run};

fn loads(run: &Run) -> bool {
    run.json()["footprint"]["stages"].as_array().unwrap().iter().any(|stage| stage["name"] == "load")
}

#[test]
fn the_example_gives_its_findings_cold_and_again_from_the_cache_in_another_order() {
    let (header, rows) = DRONE.split_once('\n').unwrap();
    let reversed = format!("{header}\n{}\n", rows.lines().rev().join("\n"));
    let project = Project::with(&[("drone.csv", DRONE), ("reversed.csv", &reversed)]);
    let cold = Run::of(&mut project.online("check drone.csv --format json"));
    assert_eq!(cold.status, Some(1), "{}", cold.stderr);
    insta::assert_snapshot!(cold.findings().join("\n"));

    let warm = Run::of(&mut project.online("check reversed.csv --format json"));
    let verdicts = |run: &Run| {
        let findings = run.json()["findings"].as_array().unwrap().clone();
        findings
            .iter()
            .map(|it| format!("{} {} {}", it["fingerprint"], it["verdict"], it["confidence"]))
            .sorted()
            .collect_vec()
    };
    assert_eq!(verdicts(&cold), verdicts(&warm));
    assert!(loads(&cold) && !loads(&warm));
}

#[test]
fn a_pair_is_read_in_one_direction_only_where_the_other_could_not_matter() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    let check = |least| {
        Run::of(&mut project.online(&format!("check drone.csv --format json --min-confidence {least}")))
    };
    let likely = |run: &Run| {
        let findings = run.json()["findings"].as_array().unwrap().clone();
        let likely = findings.iter().filter(|it| it["confidence"].as_f64().unwrap() >= 0.8);
        likely.map(|it| format!("{} {}", it["fingerprint"], it["confidence"])).sorted().collect_vec()
    };
    let (strict, lenient) = (check(0.8), check(0.0));
    assert!(loads(&lenient), "no question was spared");
    assert_eq!(likely(&strict), likely(&lenient));
}

#[test]
fn full_precision_gives_the_same_findings_and_an_unknown_one_is_refused() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    let check = |precision| {
        Run::of(project.online("check drone.csv --format json").env("REQCLASH_PRECISION", precision))
    };
    assert_eq!(check("").findings(), check("f32").findings());
    check("fp8").assert_refused(&["REQCLASH_PRECISION", "fp8", "f32"]);

    let verify = Run::of(project.online("models verify").env("REQCLASH_PRECISION", "fp8"));
    assert!(!verify.stderr.contains("damaged"), "{}", verify.stderr);
    verify.assert_refused(&["REQCLASH_PRECISION"]);
}

#[test]
fn the_text_report_reads_like_a_compiler_s() {
    let run = Run::of(
        &mut Project::with(&[("brakes.csv", BRAKES)])
            .online("check brakes.csv --retriever vector --judge rules"),
    );
    let (findings, footprint) = run.stdout.split_once("Footprint").unwrap();
    let without_figure =
        |line: &str| line.split_once("confidence").map_or(line, |(start, _)| start).trim_end().to_owned();
    insta::assert_snapshot!(findings.lines().map(without_figure).join("\n"));
    assert!(footprint.contains("  load ") && footprint.contains("gCO₂e/kWh"), "{footprint}");
}

#[test]
fn a_pair_too_long_for_the_model_is_not_judged_and_that_outranks_a_finding() {
    let long = format!("The lid shall lock {}.", "tightly and ".repeat(700));
    let project = Project::with(&[(
        "lids.csv",
        &format!("id,text\nL-1,The lid shall lock.\nL-2,The lid shall never lock.\nL-3,{long}\n"),
    )]);
    let run = Run::of(
        &mut project.online("check lids.csv --retriever all-pairs --judge nli --no-cache --format json"),
    );
    assert_eq!((run.status, run.findings()), (Some(3), vec!["L-1 L-2 conflict[contradiction]".to_owned()]));
    let report = run.json();
    assert_eq!(
        (&report["counts"]["not_judged"], &report["not_judged"][0]["b"]["id"]),
        (&2.into(), &"L-3".into())
    );
    assert!(!project.path("cache").exists());
}

#[test]
fn a_killed_run_is_resumed_and_an_edit_pays_only_for_itself() {
    let project = Project::with(&[("drone.csv", DRONE)]);
    let check = |args: &str| {
        Run::of(&mut project.online(&format!("check drone.csv --judge rules --format json {args}")))
    };
    let mut doomed = project.online("check drone.csv").stdout(Stdio::null()).spawn().unwrap();
    // The vectors are stored first, and then the entailment model takes its time.
    let stored = || fs::metadata(project.path("cache/outputs-1.sqlite")).map_or(0, |file| file.len());
    while stored() < 200_000 && doomed.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
    }
    _ = doomed.kill();
    doomed.wait().unwrap();
    let resumed = check("");
    assert!(!loads(&resumed));
    assert_eq!(resumed.json()["findings"], check("--no-cache").json()["findings"]);

    fs::write(project.path("drone.csv"), DRONE.replacen("shall", "shall not", 1)).unwrap();
    let before = stored();
    assert_eq!(check("").json()["findings"], check("--no-cache").json()["findings"]);
    assert!(stored() - before < 20_000);
}
