//! Where the report goes.

use std::fs;
use std::process::Stdio;

use crate::{BRAKES, NO_MODEL, Project};

#[test]
fn a_file_takes_its_format_from_its_extension_and_nothing_is_left_beside_it() {
    let project = Project::with(&[("brakes.csv", BRAKES), ("out.json", "old")]);
    let run = project.run(&format!("check brakes.csv {NO_MODEL} --output out.json"));
    assert_eq!((run.status, run.stdout.as_str()), (Some(1), ""));
    assert!(fs::read_to_string(project.path("out.json")).unwrap().starts_with('{'));
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[test]
fn an_input_is_never_overwritten_under_any_name() {
    let project = Project::with(&[("brakes.csv", BRAKES)]);
    fs::hard_link(project.path("brakes.csv"), project.path("link.txt")).unwrap();
    for output in ["./brakes.csv", "link.txt"] {
        project
            .run(&format!("check brakes.csv {NO_MODEL} -o {output}"))
            .assert_refused(&["overwrite an input"]);
    }
    assert_eq!(fs::read_to_string(project.path("brakes.csv")).unwrap(), BRAKES);
}

#[test]
fn a_failed_run_leaves_the_old_report_and_a_bad_folder_is_refused_before_any_model() {
    let project = Project::with(&[("brakes.csv", BRAKES), ("out.txt", "old")]);
    project.run("check missing.csv -o out.txt").assert_refused(&["missing.csv"]);
    assert_eq!(fs::read_to_string(project.path("out.txt")).unwrap(), "old");
    project.run("check brakes.csv -o nowhere/out.txt").assert_refused(&["nowhere", "cannot write"]);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let rows: String = (0..3000).map(|number| format!("R-{number},The lamp shall flash.\n")).collect();
    let project = Project::with(&[("many.csv", &format!("id,text\n{rows}"))]);
    let mut child =
        project.command("read many.csv").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn text_ends_with_one_line_of_footprint_unless_the_stages_are_asked_for() {
    let project = Project::with(&[("b.csv", BRAKES)]);
    let text = |flags| project.run(&format!("check b.csv {NO_MODEL} {flags}")).stdout;
    assert!(
        text("").lines().last().is_some_and(|line| line.starts_with("Footprint: ") && line.contains("Wh"))
    );
    assert!(!text("").contains("retrieve") && text("--footprint").contains("\n  retrieve "));
}
