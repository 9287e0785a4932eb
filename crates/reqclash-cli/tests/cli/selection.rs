//! Which files and requirements are checked, and how the others are reported.

use crate::{BRAKES, NO_MODEL, Project, Run};

const VARIANTS: &str = "id,text,Status,Variant\n\
    V-1,The brake shall engage within 500 ms.,Approved,City\n\
    V-2,The brake shall engage no sooner than 2 s.,Approved,Cargo\n\
    V-3,The horn shall sound.,Approved,\n\
    V-4,The horn shall not sound.,Draft,\"City, Cargo\"\n";

fn check(project: &Project, args: &str) -> Run {
    project.run(&format!("check {NO_MODEL} --format json {args}"))
}

fn skipped(run: &Run) -> Vec<String> {
    let line = |it: &serde_json::Value| {
        format!("{}: {}", it["location"].as_str().unwrap(), it["reason"].as_str().unwrap())
    };
    run.json()["skipped"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_folder_is_checked_across_its_files_and_the_rest_is_accounted_for() {
    let project = Project::with(&[
        ("spec/a.md", "R-1: The horn shall sound.\n"),
        ("spec/more/b.txt", "R-1: The horn shall not sound.\n"),
        ("spec/.gitignore", "build/\n"),
        ("spec/build/a.md", "R-1: The horn shall sound.\n"),
        ("spec/old/a.md", "R-1: The horn shall sound.\n"),
        ("spec/LICENSE.txt", "The licensor shall not be liable.\n"),
        ("spec/~$a.docx", "locked"),
        ("spec/broken.xlsx", "PK\u{3}\u{4} and no more"),
        ("spec/logo.png", ""),
    ]);
    for report in ["report.json", "report.txt"] {
        project.run(&format!("check spec/a.md spec/more {NO_MODEL} -o spec/{report}"));
    }
    let run = check(&project, "spec spec/a.md --exclude old/");
    assert_eq!(run.findings(), ["R-1 R-1 conflict[negation]"]);
    assert!(run.stderr.contains("broken.xlsx") && run.stderr.contains("not checked"), "{}", run.stderr);
    assert_eq!(run.json()["counts"]["skipped"], 8);
    let listed = skipped(&project.run("read spec --exclude old/ --format json"));
    let expected = [
        "a licence",
        "damaged",
        "ignored by git",
        "name the file",
        "excluded by",
        "by reqclash",
        "by reqclash",
        "lock file",
    ];
    assert_eq!(listed.len(), expected.len(), "{listed:#?}");
    assert!(listed.iter().zip(expected).all(|(line, words)| line.contains(words)), "{listed:#?}");
}

#[test]
fn a_folder_without_requirements_is_refused() {
    let project = Project::with(&[("docs/notes.md", "Lunch is at noon.\n"), ("brakes.csv", BRAKES)]);
    check(&project, "brakes.csv docs").assert_refused(&["docs", "no requirement found"]);
    check(&project, "brakes.csv --exclude *.csv").assert_refused(&["no requirement"]);
}

#[test]
fn a_filter_takes_any_column_in_any_case() {
    let project = Project::with(&[("v.csv", VARIANTS)]);
    assert_eq!(check(&project, "v.csv --where status=approved").findings(), ["V-1 V-2 conflict[bound]"]);
    assert_eq!(check(&project, "v.csv --where Variant!=Cargo").findings(), [""; 0]);
    assert_eq!(check(&project, "v.csv --where Status=Draft --where Status=Approved").findings().len(), 2);
    let listed = skipped(&project.run("read v.csv --where Status=Approved --format json"));
    assert_eq!(listed, ["v.csv:5: V-4 does not pass the filter Status=Approved"]);
    check(&project, "v.csv --where State=Approved").assert_refused(&["State", "\"Status\""]);
    check(&project, "v.csv --where Status=Aproved").assert_refused(&["\"Approved\", \"Draft\""]);
}

#[test]
fn variants_are_compared_with_common_requirements_but_not_with_each_other() {
    let run = check(&Project::with(&[("v.csv", VARIANTS)]), "v.csv --group-by Variant");
    assert_eq!(run.findings(), ["V-3 V-4 conflict[negation]"]);
}

#[test]
fn a_condition_is_inherited_from_a_parent_in_another_file_that_a_filter_excludes() {
    let project = Project::with(&[
        (
            "system.csv",
            "id,text,Level\nS-1,\"When the door is open, the lift shall be safe.\",system\n\
            S-2,\"When the door is closed, the lift shall serve calls.\",system\n",
        ),
        (
            "motor.csv",
            "id,text,Parent,Level\nM-1,The motor shall not run.,S-1,part\nM-2,The motor shall run.,S-2,part\n",
        ),
    ]);
    assert_eq!(check(&project, "motor.csv").findings(), ["M-1 M-2 conflict[negation]"]);
    assert_eq!(check(&project, "motor.csv system.csv --where Level=part").findings(), [""; 0]);
}

#[test]
fn wildcards_and_backslashes_work_as_they_are_typed_on_windows() {
    let row = |name| format!("id,text\n{name}-1,The {name} shall lock.\n");
    let project = Project::with(&[
        ("spec/a [draft].csv", &row("lid")),
        ("spec/b.csv", &row("door")),
        ("spec/old/c.csv", &row("gate")),
    ]);
    let count = |args: &str| {
        project.run(&format!("read {args} --format json")).json()["requirements"].as_array().unwrap().len()
    };
    let runs = [
        "spec/*.csv",
        "spec/*[draft].csv",
        r"spec --exclude spec\old",
        r"spec --exclude .\spec\old\",
        "spec",
    ];
    assert_eq!(runs.map(count), [2, 1, 2, 2, 3]);
    project.run("read spec/*.pdf").assert_refused(&["spec/*.pdf", "no such file"]);
}

#[test]
#[cfg(unix)]
fn a_wildcard_in_a_found_file_cannot_lead_out_of_its_folder() {
    let outside = Project::with(&[("secret.csv", crate::BRAKES)]);
    let project = Project::with(&[("reqclash.toml", "paths = [\"*.csv\"]"), ("a.csv", crate::BRAKES)]);
    assert_eq!(project.run("read").status, Some(0));
    std::os::unix::fs::symlink(outside.path("secret.csv"), project.path("b.csv")).unwrap();
    project.run("read").assert_refused(&["leads out"]);
}

#[test]
fn the_decisions_in_a_folder_are_skipped_as_reqclashs_own() {
    let project = Project::with(&[("spec/a.csv", crate::BRAKES)]);
    project.run(&format!("decide spec --all --as accepted --by QA {NO_MODEL}"));
    let listed = skipped(&project.run("read spec --format json"));
    assert!(matches!(&listed[..], [only] if only.contains("reqclash's own")), "{listed:?}");
}
