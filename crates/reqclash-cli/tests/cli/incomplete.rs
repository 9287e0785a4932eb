//! Input that cannot be read makes a check incomplete, and no input or decision is lost through it.

use std::fs;

use crate::{NO_MODEL, Project, Run};

const RUN: &str = "id,text\nA-1,The fan shall run while the kiln cools.\n";
const BAN: &str =
    "id,text,Was\nB-1,The fan shall not run while the kiln cools.,The lamp shall glow at night.\n";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

fn check(project: &Project, args: &str) -> Run {
    project.run(&format!("check {NO_MODEL} {args}"))
}

#[test]
fn a_file_that_may_hold_requirements_and_cannot_be_read_gives_status_3_until_it_is_excluded() {
    for (name, content) in [
        ("b.csv", "id,text\nB-1,The lid shall lock.\nB-1,The lamp shall glow.\n"),
        ("b.csv", "id,text\nB-1,\"The lid shall lo"),
        ("b.csv", "id,text\nB-1,The lid shall lock.\nB-2,#REF!\n"),
        ("b.csv", "id,text\nB-1,#N/A\n"),
        ("b.csv", "id,text,Max\nB-1,The current shall not exceed,Err:502\n"),
        ("b.csv", "ID,Subject,Modal,Action\nB-1,The fan,shall not,run\n"),
        ("b.csv", POINTER),
        ("b.xlsx", POINTER),
        ("b.xlsx", ""),
        ("b.doc", "old"),
        ("b.tex", "\\item The lid shall lock.\n"),
        ("b.yml", "active: true\ntext: \"The lid locks"),
        ("b.yaml", "kiln:\n  - The lid shall lock.\n"),
        ("b.json", "[{\"text\": \"The lid shall lo"),
    ] {
        let project = Project::with(&[("spec/a.csv", RUN), (&format!("spec/{name}"), content)]);
        let run = check(&project, "spec --fail-on never --format json");
        assert_eq!(run.status, Some(3), "{content}");
        assert!(run.json()["unread"][0]["location"].as_str().unwrap().contains(name));
        assert_eq!(check(&project, &format!("spec --exclude {name}")).status, Some(0));
    }
}

#[test]
fn the_other_files_of_a_repository_do_not() {
    let project = Project::with(&[
        ("a.csv", RUN),
        ("README.md", "# Kiln\n\nRun the check before a release.\n"),
        ("empty.md", ""),
        ("chart.yaml", "# The name must be set.\nname: {{ .Name }\n"),
        ("ci.yml", "steps:\n  - run: make\n"),
        ("tsconfig.json", "{ // strict\n \"a\": 1, }"),
        ("index.html", "<html><p>Kiln</p></html>"),
        ("Cargo.toml", "[package]\n"),
        ("sizes.csv", "width,height\n1,2\n"),
        ("main.rs", "// The lid shall lock.\n"),
    ]);
    for args in [".", ". --text-column text"] {
        let run = check(&project, args);
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    }
}

#[test]
fn one_unread_part_can_be_excluded_and_an_included_file_is_read_if_it_is_there() {
    let project = Project::with(&[
        ("a.csv", &format!("{RUN}A-2,#REF!\n")),
        ("doc/a.rst", "The lid shall lock.\n\n.. include:: parts/b.rst\n"),
        ("doc/parts/b.rst", "The lamp shall glow.\n"),
    ]);
    let statuses = ["a.csv", "a.csv --exclude a.csv:3", "doc/a.rst", "doc"]
        .map(|args| check(&project, args).status.unwrap());
    assert_eq!(statuses, [3, 0, 3, 0]);
}

#[test]
fn every_format_says_so_before_any_finding() {
    let project = Project::with(&[("spec/a.csv", RUN), ("spec/b.csv", BAN), ("spec/c.xlsx", "")]);
    for format in ["text", "json", "html", "sarif", "junit", "csv", "markdown"] {
        let report = check(&project, &format!("spec --format {format}")).stdout;
        let [unread, finding] =
            ["c.xlsx", "shall not run"].map(|words| report.find(words).or(report.find("B-1")).unwrap());
        assert!(report.contains("c.xlsx") && unread < finding, "{report}");
    }
    assert!(
        check(&project, "spec -q").stdout.starts_with("Incomplete: 1 part of the input could not be read.")
    );
    assert!(check(&project, "spec --format junit").stdout.contains("errors=\"1\""));
    assert_eq!(
        check(&project, "spec --format sarif").json()["runs"][0]["invocations"][0]["executionSuccessful"],
        false
    );
    check(&project, "spec -o out.xlsx");
    let rows = reqclash_read::read_cells(&project.path("out.xlsx"), &["Status", "Reason"]).unwrap().unwrap();
    assert_eq!(rows[0].get("Status"), "not read");
}

#[test]
fn hidden_files_are_listed_and_kiros_requirements_are_read() {
    let ban = "The fan shall not run while the kiln cools.\n";
    let project = Project::with(&[
        ("a.csv", RUN),
        (".old/b.md", ban),
        (".kiro/specs/fan/requirements.md", ban),
        (".kiro/specs/fan/design.md", ban),
    ]);
    assert_eq!(check(&project, ". --format json").json()["counts"]["requirements"], 2);
    assert_eq!(check(&project, ".kiro --format json").json()["counts"]["requirements"], 2);
    let reading = project.run("read .").stdout;
    assert!(reading.contains("skipped: .old: hidden") && reading.contains("design.md: hidden"), "{reading}");
}

#[test]
fn output_replaces_only_an_earlier_report_and_never_what_could_be_an_input() {
    let refused = "id,text\nB-1,The lid shall lock.\nB-1,The lamp shall glow.\n";
    let files = [
        ("spec/a.csv", RUN),
        ("spec/b.csv", refused),
        ("spec/c.csv", BAN),
        ("spec/README.md", "Kiln"),
        ("other.csv", BAN),
    ];
    let project = Project::with(&files);
    for (name, content) in &files[1..] {
        check(&project, &format!("spec --where id=A-1 -o {name}")).assert_refused(&["could be an input"]);
        assert_eq!(fs::read_to_string(project.path(name)).unwrap(), *content);
    }
    for command in
        ["check --retriever graph --judge rules", "read", "explain A-1 B-1 --retriever graph --judge rules"]
    {
        for name in ["out.txt", "out.json", "out.txt", "out.json"] {
            let run = project.run(&format!("{command} spec --exclude b.csv -o spec/{name}"));
            assert!(matches!(run.status, Some(0 | 1)), "{}", run.stderr);
        }
        assert_eq!(check(&project, "spec --exclude b.csv --format json").json()["counts"]["requirements"], 2);
    }
}

#[test]
fn a_specification_may_speak_of_reqclash_and_of_pairs() {
    let project = Project::with(&[(
        "a.md",
        "# reqclash pilot\n\nThe tool shall list all possible pairs; it may be slow.\n",
    )]);
    assert_eq!(check(&project, ". --format json").json()["counts"]["requirements"], 1);
}

/// Confirms the conflict between two files, changes something, and tells whether pruning keeps the decision.
fn survives_pruning(change: impl FnOnce(&Project), args: &str) -> bool {
    let project = Project::with(&[("spec/a.csv", RUN), ("spec/more/b.csv", BAN)]);
    let decide = |args: &str| {
        assert_eq!(project.run(&format!("decide spec {NO_MODEL} --by QA {args}")).status, Some(0))
    };
    decide("--all --as confirmed");
    change(&project);
    decide(&format!("--prune {args}"));
    fs::read_to_string(project.path("spec/reqclash-decisions.toml")).unwrap().contains("confirmed")
}

#[test]
fn pruning_keeps_a_decision_on_what_was_not_read() {
    let rewrite = |text: &'static str| {
        move |project: &Project| fs::write(project.path("spec/more/b.csv"), text).unwrap()
    };
    assert!(!survives_pruning(rewrite("id,text\nB-1,The lamp shall glow.\n"), ""));
    assert!(survives_pruning(rewrite("id,text\nB-1,#REF!\nB-2,The lamp shall glow.\n"), ""));
    assert!(survives_pruning(rewrite(""), ""));
    let other_column = |project: &Project| {
        fs::write(
            project.path("spec/a.csv"),
            "id,text,Was\nA-1,The fan shall run while the kiln cools.,The lid shall lock.\n",
        )
        .unwrap()
    };
    assert!(survives_pruning(other_column, "--text-column Was"));
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_that_leads_nowhere_or_to_another_folder_is_unread() {
        for target in ["../gone.csv", "../elsewhere"] {
            let project = Project::with(&[("spec/a.csv", RUN), ("elsewhere/b.csv", BAN)]);
            symlink(target, project.path("spec/b.csv")).unwrap();
            assert_eq!(check(&project, "spec").status, Some(3));
        }
        let moved = |project: &Project| {
            fs::remove_dir_all(project.path("spec/more")).unwrap();
            symlink("../gone", project.path("spec/more")).unwrap();
        };
        assert!(survives_pruning(moved, ""));
    }

    #[test]
    fn decisions_are_written_through_a_link_whose_target_is_not_there_yet() {
        let project = Project::with(&[("a.csv", RUN), ("b.csv", BAN), ("team/README", "")]);
        symlink("team/decisions.toml", project.path("reqclash-decisions.toml")).unwrap();
        project.run(&format!("decide a.csv b.csv {NO_MODEL} --by QA --all --as accepted"));
        assert!(
            project.path("reqclash-decisions.toml").is_symlink()
                && project.path("team/decisions.toml").is_file()
        );
    }

    #[test]
    fn standard_output_by_name_is_appended_to() {
        let project = Project::with(&[("a.csv", RUN), ("log", "Earlier\n")]);
        let log = fs::File::options().append(true).open(project.path("log")).unwrap();
        project.command(&format!("check a.csv {NO_MODEL} -o /dev/stdout")).stdout(log).status().unwrap();
        assert!(fs::read_to_string(project.path("log")).unwrap().starts_with("Earlier\nNo finding"));
    }
}
