//! Reviewing a finding once, and what becomes of the decision as the specification changes.

use std::fs;
use std::process::Stdio;

use crate::{BRAKES, NO_MODEL, Project, Run};

const FILE: &str = "reqclash-decisions.toml";

impl Project {
    pub(crate) fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old));
        fs::write(self.path(name), text.replace(old, new)).unwrap();
    }

    #[track_caller]
    pub(crate) fn decided(&self, args: &str) {
        let run = self.run(&format!("decide {NO_MODEL} --by QA {args}"));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
    }

    /// The exit status, and the status of each finding followed by what else became of decisions.
    fn statuses(&self, args: &str) -> (i32, String) {
        let run = self.run(&format!("check {NO_MODEL} --format json {args}"));
        let report = run.json();
        let statuses = report["findings"].as_array().unwrap().iter().map(|it| it["status"].as_str().unwrap());
        let others =
            ["resolved", "unexamined"].map(|name| vec![name; report[name].as_array().unwrap().len()]);
        (run.status.unwrap(), statuses.chain(others.concat()).collect::<Vec<_>>().join(" "))
    }
}

fn dismissed(name: &str, text: &str) -> Project {
    let project = Project::with(&[(name, text)]);
    project.decided(&format!("{name} --all --as false-alarm --why harmless"));
    project
}

#[test]
fn a_finding_is_dismissed_reopened_confirmed_resolved_and_pruned() {
    let project = Project::with(&[("b.csv", BRAKES)]);
    assert_eq!(project.statuses("b.csv"), (1, "new".into()));
    project.decided("b.csv --finding B-3,B-1 --as false-alarm --why two-brakes");
    assert_eq!(project.statuses("b.csv"), (0, "known".into()));
    assert!(project.run(&format!("check b.csv {NO_MODEL}")).stdout.starts_with("No open finding"));

    project.edit("b.csv", "2 s", "3 s");
    assert_eq!(project.statuses("b.csv"), (1, "reopened".into()));
    assert!(project.run(&format!("check b.csv {NO_MODEL}")).stdout.contains("two-brakes"));
    project.decided("b.csv --finding F1 --as confirmed");
    assert_eq!(project.statuses("b.csv"), (1, "known".into()));
    project.decided("b.csv --prune");

    project.edit("b.csv", "the brake shall engage no sooner than 3 s", "the lamp shall glow");
    assert_eq!(project.statuses("b.csv"), (0, "resolved".into()));
    project.decided("b.csv --prune");
    assert_eq!(project.statuses("b.csv"), (0, String::new()));
}

#[test]
fn a_decision_survives_reordering_renumbering_and_another_format() {
    let project = dismissed("b.csv", BRAKES);
    fs::remove_file(project.path("b.csv")).unwrap();
    let moved = "N-1: \"Soft stop\": the brake shall engage\nno sooner than 2 s.\n\nN-2: The brake shall engage within 500 ms.\n";
    fs::write(project.path("b.md"), moved).unwrap();
    assert_eq!(project.statuses("b.md"), (0, "known".into()));
}

#[test]
fn a_decision_lapses_when_a_parent_or_a_text_without_an_id_is_edited() {
    let project = dismissed("b.csv", &format!("{}B,The cart shall be safe.\n", BRAKES.replace("B-1", "B.1")));
    project.edit("b.csv", "safe", "quiet");
    assert_eq!(project.statuses("b.csv"), (1, "reopened".into()));

    let project = dismissed(
        "b.txt",
        "The front brake shall engage within 1 s.\nThe front brake shall engage no sooner than 2 s.\n",
    );
    project.edit("b.txt", "2 s", "4 s");
    assert_eq!(project.statuses("b.txt"), (1, "reopened".into()));
}

#[test]
fn what_a_check_did_not_examine_is_neither_resolved_nor_pruned() {
    let project = dismissed("b.csv", BRAKES);
    fs::write(project.path("other.txt"), "B-1: The lamp shall glow.\nB-3: The bell shall ring.\n").unwrap();
    let unexamined = (0, "unexamined".to_owned());
    assert_eq!(project.statuses("b.csv --min-confidence 1"), unexamined);
    assert_eq!(project.statuses("other.txt"), unexamined);
    project.edit("b.csv", "2 s", "3 s");
    for args in ["b.csv --where id!=B-3", "b.csv --group-by id", ". --exclude b.csv"] {
        assert_eq!(project.statuses(args), unexamined, "{args}");
        project.decided(&format!("{args} --prune"));
    }
    assert_eq!(project.statuses("b.csv"), (1, "reopened".into()));
}

#[test]
fn the_file_is_beside_the_specification_and_is_found_from_any_folder() {
    let project = dismissed("spec/b.csv", BRAKES);
    assert!(fs::read_to_string(project.path("spec").join(FILE)).unwrap().contains("source = \"b.csv\""));
    assert_eq!(project.statuses("spec"), (0, "known".into()));
    assert_eq!(
        Run::of(project.command(&format!("check b.csv {NO_MODEL}")).current_dir(project.path("spec"))).status,
        Some(0)
    );
    project.decided("spec --finding b.csv#B-1,B-3 --as undecided");
    assert_eq!(project.statuses("spec"), (1, "new".into()));
    project.run(&format!("decide spec {NO_MODEL} --finding F9 --as accepted")).assert_refused(&["F9"]);
}

#[test]
fn a_finding_is_named_by_ids_that_contain_commas() {
    let spec = "id,text\n\"1,a\",The lid shall lock.\n\"2,b\",The lid shall not lock.\n";
    let project = Project::with(&[("s.csv", spec)]);
    for ids in ["1,a", "1,a,1,a", "1,a,2,b,1,a"] {
        project
            .run(&format!("decide s.csv {NO_MODEL} -f {ids} --as accepted"))
            .assert_refused(&["no finding"]);
    }
    project.decided("s.csv --finding 2,b,1,a --as accepted");
    assert_eq!(project.statuses("s.csv"), (0, "known".into()));
}

#[test]
fn writers_at_the_same_time_lose_nothing() {
    let things = ["lid", "door", "valve", "hatch", "gate", "vent", "tray", "flap"];
    let pairs = things.map(|it| format!("The {it} shall open.\nThe {it} shall not open.\n")).concat();
    let project = Project::with(&[("s.txt", &pairs)]);
    let decide = |n| {
        project
            .command(&format!("decide s.txt {NO_MODEL} -f F{n} --as accepted"))
            .stdout(Stdio::null())
            .spawn()
    };
    let writers: Vec<_> = (1..=things.len()).map(decide).collect();
    assert!(writers.into_iter().all(|writer| writer.unwrap().wait().unwrap().success()));
    assert_eq!(project.statuses("s.txt"), (0, ["known"; 8].join(" ")));
    let text = fs::read_to_string(project.path(FILE)).unwrap();
    let tables: Vec<_> =
        text.lines().filter(|line| line.starts_with("[decision.")).map(|it| &it[..30]).collect();
    assert!(tables.len() > things.len() && tables.is_sorted(), "{text}");
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_untouched() {
    let valid = include_str!("decisions-1.toml");
    for (text, words) in [
        (valid.replace("format = 1", "format = 3"), "upgrade"),
        (valid.replace("state =", "<<<<<<< HEAD\nstate ="), "line 6"),
        (valid.replace("why =", "how ="), "how"),
        (String::new(), "damaged"),
    ] {
        let project = Project::with(&[("b.csv", BRAKES), (FILE, &text)]);
        for command in ["check", "decide --all --as accepted"] {
            project.run(&format!("{command} b.csv {NO_MODEL}")).assert_refused(&[FILE, words]);
        }
        assert_eq!(fs::read_to_string(project.path(FILE)).unwrap(), text);
    }
}

#[test]
fn format_1_is_read_and_rewritten_unchanged() {
    let stored = include_str!("decisions-1.toml");
    let project = Project::with(&[("b.csv", BRAKES), (FILE, stored)]);
    let report = project.run(&format!("check b.csv {NO_MODEL} --format json")).json();
    let decision = &report["findings"][0]["decision"];
    assert_eq!(
        [&decision["state"], &decision["by"], &decision["why"]],
        ["accepted", "Safety board", "Two \"modes\"."]
    );
    project.decided("b.csv --prune");
    assert_eq!(fs::read_to_string(project.path(FILE)).unwrap(), stored);
}

#[cfg(unix)]
#[test]
fn a_lock_that_was_left_is_used_again_but_a_link_is_not_followed() {
    let project = Project::with(&[("b.csv", BRAKES)]);
    let lock = project.path(&format!(".{FILE}.lock"));
    std::os::unix::fs::symlink("elsewhere", &lock).unwrap();
    project.run(&format!("decide b.csv {NO_MODEL} --all --as accepted")).assert_refused(&[".lock", "delete"]);
    assert!(!project.path("elsewhere").exists());

    fs::remove_file(&lock).unwrap();
    fs::write(&lock, "").unwrap();
    project.decided("b.csv --all --as accepted");
    assert!(!lock.exists());
}

#[test]
fn milli_is_not_mega() {
    let limit = |unit| {
        format!(
            "id,text\nP-1,The heater shall draw at most 5 {unit}.\nP-2,The heater shall draw at least 9 MW.\n"
        )
    };
    let project = dismissed("p.csv", &limit("mW"));
    fs::write(project.path("p.csv"), limit("MW")).unwrap();
    assert_eq!(project.statuses("p.csv"), (1, "reopened".into()));
    project.decided("p.csv --all --as accepted");
    project.decided("p.csv --prune");
    assert_eq!(project.statuses("p.csv"), (0, "known".into()));

    for units in [["mW", "MW"], ["MW", "mW"]] {
        let rows = units.map(|unit| format!("{unit},The heater shall draw at most 5 {unit}.\n")).concat();
        let project =
            Project::with(&[("p.csv", &format!("id,text\n{rows}W,The heater shall draw at least 2 W.\n"))]);
        let findings = project.run(&format!("check p.csv {NO_MODEL} --format json")).findings();
        let serious: Vec<_> = findings.iter().filter(|it| !it.contains("mismatch")).collect();
        assert_eq!(serious, ["mW W conflict[bound]"]);
    }
}

#[test]
fn a_reason_that_starts_like_an_escaped_formula_comes_back_unchanged() {
    let project = Project::with(&[("b.csv", BRAKES)]);
    project.decided("b.csv --all --as accepted --why '=1");
    for sheet in ["out.csv", "out.xlsx"] {
        project.run(&format!("check b.csv {NO_MODEL} -o {sheet}"));
        let run = project.run(&format!("decide b.csv {NO_MODEL} --by QA --import {sheet}"));
        assert!(run.stdout.contains("Recorded 0 changes"), "{}", run.stdout);
    }
}
