//! `--since`: the findings that a change has brought.

use std::path::MAIN_SEPARATOR;
use std::process::Command;

use crate::{NO_MODEL, Project, Run};

const OLD: &str = "id,text\n\
    B-1,The brake shall engage within 500 ms.\n\
    B-2,The brake shall engage no sooner than 2 s.\n\
    H-1,The horn shall sound within 1 s.\n\
    H-2,The horn shall sound no sooner than 3 s.\n\
    L-1,The lid shall lock within 4 s.\n";
const LATE_LID: &str = "L-2,The lid shall lock no sooner than 9 s.\n";

fn git(project: &Project, args: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=tester", "-c", "user.email=tester@example.com", "-c", "commit.gpgsign=false"]);
    let run = Run::of(git.args(args.split(' ')).current_dir(project.path("")));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout
}

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    ["init --quiet", "add .", "commit --quiet --message first"]
        .iter()
        .for_each(|args| _ = git(&project, args));
    project
}

fn check(project: &Project, args: &str) -> Run {
    project.run(&format!("check {args} {NO_MODEL} --format json"))
}

/// The exit status, and how many findings are new, removed and untouched.
#[track_caller]
fn counts(run: &Run) -> [usize; 4] {
    let report = run.json();
    let length = |list: &serde_json::Value| list.as_array().unwrap().len();
    let unchanged = report["since"]["unchanged"].as_u64().unwrap() as usize;
    [
        run.status.unwrap() as usize,
        length(&report["findings"]),
        length(&report["since"]["removed"]),
        unchanged,
    ]
}

#[test]
fn only_what_a_change_brings_fails_and_nothing_is_written() {
    let project = committed(&[("spec/a.csv", OLD)]);
    assert_eq!(counts(&check(&project, "spec --since HEAD")), [0, 0, 0, 2]);
    project.write("spec/a.csv", &(OLD.replace("sound no sooner than 3 s", "be red") + LATE_LID));
    let run = check(&project, "spec --since HEAD");
    assert_eq!((counts(&run), run.findings()), ([1, 1, 1, 1], vec!["L-1 L-2 conflict[bound]".to_owned()]));
    assert_eq!(run.json()["since"]["removed"][0]["b"]["location"], format!("spec{MAIN_SEPARATOR}a.csv:5"));
    assert_eq!(git(&project, "status --porcelain"), " M spec/a.csv\n");
    project.run(&format!("check spec --since HEAD {NO_MODEL}")).assert_says(&[
        "1 new conflict in 6 requirements since HEAD.",
        "the conflict of H-1 and H-2",
        "brought 1 finding and removed 1; it left 1 untouched",
    ]);
}

#[test]
fn renumbering_moving_and_another_format_are_no_change() {
    let project = committed(&[("spec/a.csv", OLD)]);
    let texts = OLD.lines().skip(1).map(|row| row.split_once(',').unwrap().1);
    let rows: Vec<_> = texts.zip(1..).map(|(text, at)| format!("- REQ-{}: {text}\n", 9 - at)).collect();
    git(&project, "rm --quiet spec/a.csv");
    project.write("spec/x.md", &format!("# Later\n\n{}{}{}", rows[4], rows[3], rows[0]));
    project.write("spec/deeper/y.md", &format!("# Earlier\n\n{}{}", rows[1], rows[2]));
    assert_eq!(counts(&check(&project, "spec --since HEAD")), [0, 0, 0, 2]);
    project.write("issue-1.csv", OLD);
    assert_eq!(counts(&check(&project, "spec --since issue-1.csv")), [0, 0, 0, 2]);
}

#[test]
fn a_renamed_file_is_followed_and_a_new_one_is_all_new() {
    let project = committed(&[("old name.csv", OLD), ("spec/README.md", "Nothing yet.")]);
    std::fs::rename(project.path("old name.csv"), project.path("new.csv")).unwrap();
    git(&project, "add --all");
    assert_eq!(counts(&check(&project, "new.csv --since HEAD")), [0, 0, 0, 2]);
    project.write("spec/b.csv", OLD);
    for path in ["spec", "spec/b.csv"] {
        let run = check(&project, &format!("{path} --since HEAD"));
        assert_eq!(counts(&run), [1, 2, 0, 0]);
        assert!(run.stderr.contains(&format!("{path} has no requirement in HEAD")), "{}", run.stderr);
    }
}

#[test]
fn an_edit_that_still_clashes_is_reported_and_not_counted_as_removed() {
    let project = committed(&[("a.csv", OLD)]);
    project.write("a.csv", &OLD.replace("500 ms", "600 ms"));
    let run = check(&project, "a.csv --since HEAD");
    assert_eq!((counts(&run), &run.json()["findings"][0]["reworded"]), ([1, 1, 0, 1], &true.into()));
}

#[test]
fn a_further_copy_and_a_newly_approved_requirement_are_changes() {
    let approved = |rows: &str| rows.replace("id,text", "id,text,status").replace(".\n", ".,ok\n");
    let old = approved(OLD) + &LATE_LID.replace('\n', ",draft\n");
    let project = committed(&[("a.csv", &old)]);
    project.write(
        "a.csv",
        &(old.replace("draft", "ok") + &approved("B-9,The brake shall engage within 500 ms.\n")),
    );
    let run = check(&project, "a.csv --since HEAD --where status=ok");
    assert_eq!(run.findings(), ["B-1 B-9 duplicate[identical]", "L-1 L-2 conflict[bound]"]);
}

#[test]
fn excluded_files_and_a_working_folder_below_the_root_hold_for_the_old_version_too() {
    let project =
        committed(&[("doc/spec/a.csv", OLD), ("doc/spec/old/b.csv", &format!("id,text\n{LATE_LID}"))]);
    let mut command =
        project.command(&format!("check spec --exclude spec/old/ --since HEAD {NO_MODEL} --format json"));
    assert_eq!(counts(&Run::of(command.current_dir(project.path("doc")))), [0, 0, 0, 2]);
}

#[test]
fn a_new_delivery_is_checked_against_a_document_that_git_does_not_have() {
    let project = committed(&[("theirs.csv", "id,text\nS-1,The brake shall engage no sooner than 1 s.\n")]);
    project.write("ours.csv", OLD);
    project.write("first.csv", &git(&project, "show HEAD:theirs.csv"));
    project.write("theirs.csv", &(git(&project, "show HEAD:theirs.csv") + LATE_LID));
    for since in ["HEAD", "first.csv"] {
        let run = check(&project, &format!("theirs.csv --against ours.csv --since {since}"));
        assert_eq!(run.findings(), ["L-2 L-1 conflict[bound]"], "{since}");
    }
}

#[test]
fn decide_and_the_settings_take_it_too() {
    let project = committed(&[("a.csv", OLD), ("reqclash.toml", "paths = [\"a.csv\"]\nsince = \"HEAD\"\n")]);
    project.write("a.csv", &(OLD.to_owned() + LATE_LID));
    project
        .run(&format!("decide --all --as accepted {NO_MODEL}"))
        .assert_says(&["L-1 and L-2", "Recorded 1 change"]);
    assert_eq!(counts(&check(&project, "")), [0, 1, 0, 2]);
    project.write("reqclash.toml", "paths = [\"a.csv\"]\nsince = \"../a.csv\"\n");
    check(&project, "").assert_refused(&["reqclash.toml:2", "leads out"]);
}

#[test]
fn an_unknown_revision_no_repository_and_no_git_each_name_their_remedy() {
    let project = committed(&[("a.csv", OLD)]);
    check(&project, "a.csv --since mian").assert_refused(&["\"mian\"", "fetch", "--since"]);
    check(&project, "a.csv --since=--output=x").assert_refused(&["neither a file nor a revision"]);
    let mut without_git = project.command(&format!("check a.csv --since HEAD {NO_MODEL}"));
    Run::of(without_git.env("PATH", project.path("nothing"))).assert_refused(&["install it", "older copy"]);
    check(&Project::with(&[("a.csv", OLD)]), "a.csv --since HEAD")
        .assert_refused(&["no git repository", "older copy"]);
}

#[test]
fn a_damaged_old_version_is_named_as_such() {
    let project = committed(&[("a.csv", "id,text\nB-1,\"The brake shall\n")]);
    project.write("a.csv", OLD);
    check(&project, "a.csv --since HEAD").assert_refused(&["in HEAD, a.csv"]);
}

#[test]
fn a_decision_on_an_older_finding_is_not_a_manual_one() {
    let project = committed(&[("a.csv", OLD)]);
    let decide =
        |state| project.run(&format!("decide a.csv --since HEAD -f B-1,B-2 --as {state} --by QA {NO_MODEL}"));
    decide("accepted");
    decide("confirmed").assert_says(&["confirmed; it was accepted"]);
    project.write("a.csv", &OLD.replace("500 ms", "5000 ms"));
    assert_eq!(check(&project, "a.csv").findings(), ["H-1 H-2 conflict[bound]"]);
}

#[test]
fn a_file_that_is_moved_into_the_folder_is_followed() {
    let project =
        committed(&[("drafts/a.csv", OLD), ("spec/b.csv", "id,text\nI-1,Invoices shall be archived.\n")]);
    git(&project, "mv drafts/a.csv spec");
    assert_eq!(counts(&check(&project, "spec --since HEAD")), [0, 0, 0, 2]);
}

#[test]
fn a_copy_of_a_folder_has_the_older_version_of_both_sides() {
    let (old, new) = ("id,text\nI-1,Invoices shall be archived.\n", format!("id,text\n{LATE_LID}"));
    let project =
        Project::with(&[("old/a.csv", OLD), ("old/c.csv", old), ("spec/a.csv", OLD), ("spec/c.csv", &new)]);
    assert_eq!(counts(&check(&project, "spec --against spec/c.csv --since old")), [1, 1, 0, 0]);
    check(&project, ". --since old").assert_refused(&["would be read as part of", "move it out"]);
}
