//! Conflicts that a reviewer has found and the check has not.

use std::fs;

use crate::{NO_MODEL, Project, Run};

const SPEC: &str = "id,text\n\
    W-1,The cabin shall be sealed against dust at all times.\n\
    W-2,Passengers shall get fresh air through open windows.\n\
    W-3,The horn shall sound within 1 s.\n\
    W-4,The horn shall sound within 2 s.\n";
const DECISIONS: &str = "reqclash-decisions.toml";

fn decide(project: &Project, args: &str) -> Run {
    project.run(&format!("decide s.csv --by tester {args} {NO_MODEL}"))
}

fn recorded() -> Project {
    let project = Project::with(&[("s.csv", SPEC)]);
    decide(&project, "-f W-2,W-1 --as confirmed").assert_says(&["Added the conflict of W-1 and W-2"]);
    project
}

/// The exit status, the status of each conflict, and how many findings are resolved.
fn standing(project: &Project) -> String {
    let run = project.run(&format!("check s.csv {NO_MODEL} --format json"));
    let report = run.json();
    let conflicts = report["findings"].as_array().unwrap().iter().filter(|it| it["verdict"] == "conflict");
    let statuses: Vec<_> = conflicts.map(|it| it["status"].as_str().unwrap()).collect();
    format!("{} {statuses:?} {}", run.status.unwrap(), report["resolved"].as_array().unwrap().len())
}

#[test]
fn it_fails_the_check_survives_renumbering_and_can_be_accepted() {
    let project = recorded();
    project.write("s.csv", &SPEC.replace("W-", "CAB-"));
    assert_eq!(standing(&project), r#"1 ["known"] 0"#);
    project.run(&format!("check s.csv {NO_MODEL}")).assert_says(&[
        "conflict[manual]",
        "CAB-2",
        "found by a reviewer",
    ]);
    decide(&project, "-f F1 --as accepted").assert_says(&["accepted; it was confirmed, by tester"]);
    assert_eq!(standing(&project), r#"0 ["known"] 0"#);
}

#[test]
fn a_small_edit_reopens_it_until_it_is_confirmed_again_or_withdrawn() {
    let project = recorded();
    project.write("s.csv", &SPEC.replace("fresh", "cool"));
    assert_eq!(standing(&project), r#"1 ["reopened"] 0"#);
    decide(&project, "-f W-1,W-2 --as confirmed");
    assert_eq!(standing(&project), r#"1 ["known"] 0"#);
    decide(&project, "-f W-1,W-2 --as undecided");
    assert_eq!(standing(&project), "0 [] 0");
}

#[test]
fn rewriting_or_deleting_a_requirement_resolves_it() {
    let project = recorded();
    let old = "W-2,Passengers shall get fresh air through open windows.\n";
    for (new, fate) in
        [("W-2,A filter shall clean the intake.\n", "now says “A filter"), ("", "W-2 was deleted")]
    {
        project.write("s.csv", &SPEC.replace(old, new));
        assert_eq!(standing(&project), "0 [] 1");
        project.run(&format!("check s.csv {NO_MODEL}")).assert_says(&[fate]);
    }
}

#[test]
fn it_stays_a_conflict_where_the_judge_sees_only_a_mismatch() {
    let project = Project::with(&[("s.csv", SPEC)]);
    project.run("decide s.csv -f W-3,W-4 --as confirmed --retriever graph --judge rules --min-confidence 1");
    assert_eq!(standing(&project), r#"1 ["known"] 0"#);
}

#[test]
fn a_filter_leaves_it_uncovered_and_bad_names_are_refused() {
    let project = recorded();
    let report = project.run(&format!("check s.csv --where id!=W-1 {NO_MODEL} --format json")).json();
    assert_eq!(report["unexamined"][0]["manual"], true);
    let before = fs::read(project.path(DECISIONS)).unwrap();
    decide(&project, "-f W-1,W-9 --as confirmed").assert_refused(&["\"W-9\""]);
    decide(&project, "-f W-1,W-1 --as confirmed").assert_refused(&["different requirements"]);
    decide(&project, "-f W-1,W-3 --as false-alarm").assert_refused(&["no finding"]);
    decide(&project, "-f W-1,W-3 --as confirmed --where id!=W-1").assert_refused(&["never compares"]);
    assert_eq!(fs::read(project.path(DECISIONS)).unwrap(), before);
}

#[test]
fn a_stored_one_opens_in_every_later_version() {
    let project = Project::with(&[("s.csv", SPEC), (DECISIONS, include_str!("decisions-2-manual.toml"))]);
    assert_eq!(standing(&project), r#"1 ["known"] 0"#);
}

#[test]
fn its_ids_may_contain_commas() {
    let project = Project::with(&[("s.csv", &SPEC.replace("W-1", "\"1,a\"").replace("W-2", "\"2,b\""))]);
    decide(&project, "-f 2,b,1,a --as confirmed").assert_says(&["Added the conflict of 1,a and 2,b"]);
}

#[test]
fn a_sibling_does_not_take_the_place_of_a_deleted_requirement() {
    let project = recorded();
    project.write("s.csv", &SPEC.replace("W-1,The cabin", "W-7,The toolbox"));
    assert_eq!(standing(&project), "0 [] 1");
    project.write("s.csv", &SPEC.replace("W-", "CAB-").replace("fresh", "cool"));
    assert_eq!(standing(&project), r#"1 ["reopened"] 0"#);
}
