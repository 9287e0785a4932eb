//! `ask` and `explain`.

use serde_json::json;

use crate::{BRAKES, DRONE, NO_MODEL, Project, Run};

fn ask(project: &Project, draft: &str) -> Run {
    Run::of(project.command(&format!("ask {NO_MODEL} --format json")).args([draft, "b.csv"]))
}

#[test]
fn a_draft_gets_its_own_findings_and_no_others() {
    let project = Project::with(&[("b.csv", BRAKES)]);
    let run = ask(&project, "The horn shall not sound twice.");
    assert_eq!((run.status, run.findings()), (Some(1), vec!["draft B-2 conflict[negation]".to_owned()]));
    assert_eq!(ask(&project, "The lamp shall glow.").status, Some(0));
    assert_eq!(
        ask(&project, "The brake shall engage within 500 ms.").findings(),
        ["draft B-1 duplicate[identical]", "draft B-3 conflict[bound]"]
    );
    ask(&project, " ").assert_refused(&["empty"]);
}

/// `run` takes a command line. `args` are the files and flags.
#[track_caller]
pub(crate) fn assert_explain_agrees_with_check(run: impl Fn(&str) -> Run, args: &str) {
    let report = run(&format!("check {args} --format json")).json();
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.len() > 3);
    for finding in findings {
        let [a, b] = ["a", "b"].map(|side| finding[side]["id"].as_str().unwrap());
        for ids in [format!("{a} {b}"), format!("{b} {a}")] {
            let explanation = run(&format!("explain {ids} {args} --format json")).json();
            for field in ["verdict", "confidence"] {
                assert_eq!(explanation[field], finding[field], "the {field} of {ids}");
            }
        }
    }
}

#[test]
fn explain_and_check_agree_in_verdict_and_confidence_on_every_finding() {
    let project = Project::with(&[("d.csv", DRONE)]);
    assert_explain_agrees_with_check(|line| project.run(line), &format!("d.csv {NO_MODEL}"));
}

#[test]
fn they_agree_too_where_a_later_group_judges_a_pair_among_fewer_candidates() {
    let (header, rows) = DRONE.split_once('\n').unwrap();
    let variants = ["all", "all", "quad", "all", "wing"].into_iter().cycle();
    let rows: String =
        rows.lines().zip(variants).flat_map(|(row, variant)| [row, ",", variant, "\n"]).collect();
    let project = Project::with(&[("d.csv", &format!("{header},Variant\n{rows}"))]);
    assert_explain_agrees_with_check(
        |line| project.run(line),
        &format!("d.csv --group-by Variant {NO_MODEL}"),
    );
}

#[test]
fn an_explanation_shows_an_override_as_a_step_of_its_own() {
    let spec = "id,text\nL-1,The lid shall lock within 2 s.\nL-2,The lid shall lock within 5 s.\n";
    let explanation = Project::with(&[("l.csv", spec)])
        .run(&format!("explain L-1 L-2 l.csv {NO_MODEL} --format json"))
        .json();
    let steps: Vec<_> = explanation["steps"].as_array().unwrap().iter().map(|it| &it["step"]).collect();
    assert_eq!(steps, ["retrieve", "align", "rules", "weigh", "one-figure", "choose", "result"]);
    assert_eq!(explanation["confidence"], 0.95);
}

#[test]
fn an_explanation_names_the_step_that_dropped_a_pair() {
    let spec = "id,text\nL-1,\"When the door is open, the lamp shall glow.\"\n\
        L-2,\"When the door is closed, the lamp shall not glow.\"\nL-3,A bell must ring.\n";
    let project = Project::with(&[("l.csv", spec), ("m.csv", spec)]);
    for (args, words) in [
        ("L-1 L-2 l.csv", "cannot hold together"),
        ("L-1 L-3 l.csv", "no candidate"),
        ("L-1 L-2 l.csv --where id=L-1", "never compared"),
        ("l.csv#L-1 m.csv#L-1 l.csv m.csv", "Reported as a duplicate"),
    ] {
        let run = project.run(&format!("explain {args} {NO_MODEL}"));
        assert!(run.stdout.contains(words), "{args}: {}{}", run.stdout, run.stderr);
    }
    project.run("explain L-1 L-2 l.csv m.csv").assert_refused(&["l.csv#L-1 or m.csv#L-1"]);
    project.run("explain L-1 L-9 l.csv").assert_refused(&["L-9"]);
}

#[test]
fn an_explanation_warns_of_a_file_that_was_not_read() {
    let project = Project::with(&[("spec/b.csv", BRAKES), ("spec/torn.xlsx", "PK\x03\x04")]);
    let run = project.run(&format!("explain B-1 B-3 spec {NO_MODEL} --format json"));
    assert!(run.stderr.contains("torn.xlsx"), "{}", run.stderr);
    assert!(run.json()["notices"][0].as_str().unwrap().contains("torn.xlsx"));
}

fn reword(project: &Project, draft: &str, flags: &str) -> Run {
    Run::of(project.command(&format!("ask {NO_MODEL} {flags}")).args([draft, "b.csv"]))
}

#[test]
fn a_rewording_does_not_clash_with_its_old_self_and_names_what_it_resolves() {
    let project = Project::with(&[("b.csv", BRAKES)]);
    let mended = reword(&project, "The brake shall be painted red.", "--replaces B-1 --format json");
    assert_eq!((mended.status, mended.findings()), (Some(0), vec![]));
    assert_eq!(mended.json()["would_resolve"][0]["b"]["id"], "B-3");
    assert_eq!(mended.json()["nearest"][0]["id"], "B-3");

    let still = reword(&project, "The brake shall engage within 1 s.", "--replaces B-1 --format json");
    assert_eq!(still.findings(), ["draft B-3 conflict[bound]"]);
    assert_eq!(
        (&still.json()["would_resolve"], &still.json()["findings"][0]["reworded"]),
        (&json!([]), &json!(true))
    );
    reword(&project, "The brake shall engage.", "--replaces B-7").assert_refused(&["\"B-7\""]);
}

#[test]
fn a_rewording_keeps_the_variant_of_what_it_replaces() {
    let spec = "id,text,variant\n\
        V-1,The brake shall engage within 1 s.,van\n\
        V-2,The brake shall engage no sooner than 2 s.,bus\n\
        V-3,The brake shall be red.,bus\n";
    let project = Project::with(&[("b.csv", spec)]);
    let findings = |id| {
        let flags = format!("--replaces {id} --group-by variant --format json");
        reword(&project, "The brake shall engage within 900 ms.", &flags).findings()
    };
    assert_eq!([findings("V-1"), findings("V-3")], [vec![], vec!["draft V-2 conflict[bound]"]]);
}

#[test]
fn a_draft_without_a_finding_shows_the_nearest_requirements() {
    let project = Project::with(&[("b.csv", BRAKES)]);
    reword(&project, "The horn shall be red.", "").assert_says(&[
        "Nearest to the draft",
        "B-2 (b.csv:3)",
        "No finding",
    ]);
    reword(&project, "asdf qwer", "").assert_says(&["No requirement is near the draft"]);
}
