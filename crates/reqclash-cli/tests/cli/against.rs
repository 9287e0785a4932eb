//! `--against`: one party's document against the other's.

use itertools::Itertools;
use serde_json::json;

use crate::{NO_MODEL, Project, Run};

const THEIRS: &str = "id,text\n\
    S-1,The brake shall engage no sooner than 2 s.\n\
    S-2,The horn shall sound within 1 s.\n\
    S-3,The horn shall sound no sooner than 3 s.\n";
const OURS: &str = "id,text\n\
    C-1,The brake shall engage within 500 ms.\n\
    C-2,Invoices shall be archived.\n\
    C-3,The horn shall be painted red.\n";

fn project() -> Project {
    Project::with(&[("spec/supplier.csv", THEIRS), ("spec/customer.csv", OURS)])
}

fn check(project: &Project, flags: &str) -> Run {
    project.run(&format!("check spec/supplier.csv --against spec/customer.csv {NO_MODEL} {flags}"))
}

#[test]
fn only_a_finding_with_a_member_on_each_side_is_reported() {
    let run = check(&project(), "--format json");
    assert_eq!((run.status, run.findings()), (Some(1), vec!["S-1 C-1 conflict[bound]".to_owned()]));
    let report = run.json();
    assert_eq!([&report["findings"][0]["a"]["party"], &report["inputs"][1]["party"]], ["theirs", "ours"]);
    assert_eq!(report["counts"]["possible_pairs"], 9);
    let unmatched = report["against"]["unmatched"].as_array().unwrap();
    assert_eq!(unmatched.iter().map(|it| &it["id"]).collect_vec(), ["C-2"]);
}

#[test]
fn every_format_says_which_side_is_which_and_hints_at_what_has_no_counterpart() {
    let project = project();
    check(&project, "").assert_says(&[
        "(S-1, theirs)",
        "(C-1, ours)",
        "only a hint",
        "C-2",
        "3 requirements of theirs",
    ]);
    for format in ["html", "markdown", "sarif", "junit", "csv"] {
        let run = check(&project, &format!("--format {format}"));
        run.assert_says(&["supplier.csv:2 (theirs)", "customer.csv:2 (ours)", "only a hint", "Invoices"]);
    }
}

#[test]
fn siblings_do_not_crowd_out_a_counterpart() {
    let siblings = |prefix: &str, limit: &str| {
        let sibling =
            |at| format!("{prefix}-{at},The brake shall engage {limit} on test rig {prefix}{at}.\n");
        format!("id,text\n{prefix}-0,The brake shall engage {limit}.\n{}", (1..4).map(sibling).join(""))
    };
    let project = Project::with(&[
        ("spec/supplier.csv", &siblings("S", "no sooner than 2 s").replace("brake", "hydraulic wheel brake")),
        ("spec/customer.csv", &siblings("C", "within 500 ms")),
    ]);
    let retrieval = |against| {
        let run = project
            .run(&format!("explain S-0 C-0 spec/supplier.csv {against} spec/customer.csv -k 1 {NO_MODEL}"));
        run.stdout.contains("The pair is a candidate")
    };
    assert_eq!([retrieval(""), retrieval("--against")], [false, true]);
}

#[test]
fn a_text_on_both_sides_is_one_duplicate_and_a_sum_may_have_several_members_on_each() {
    let project = Project::with(&[
        (
            "spec/supplier.csv",
            "id,text\nS-1,The camera shall draw at least 40 W.\nS-2,The radio shall draw at least 40 W.\n",
        ),
        (
            "spec/customer.csv",
            "id,text\nC-1,The camera shall draw at least 40 W.\nC-2,The heater shall draw at least 30 W.\n\
             C-3,\"The camera, the radio and the heater together shall draw at most 100 W.\"\n",
        ),
    ]);
    let report = check(&project, "--format json").json();
    let [sum, copy] = &report["findings"].as_array().unwrap()[..] else { panic!("{}", report["findings"]) };
    assert!(sum["reason"].as_str().unwrap().contains("110 W"), "{sum}");
    assert_eq!([&copy["verdict"], &copy["a"]["id"], &copy["b"]["id"]], ["duplicate", "S-1", "C-1"]);
}

#[test]
fn a_file_belongs_to_the_innermost_path_and_neither_side_may_be_empty() {
    let project = project();
    for paths in ["spec --against spec/customer.csv", "./spec/supplier.csv --against spec"] {
        let run = project.run(&format!("check {paths} {NO_MODEL} --format json"));
        assert_eq!(run.json()["findings"].as_array().unwrap().len(), 1, "{paths}");
        assert_eq!(run.json()["against"]["unmatched"][0]["id"], "C-2", "{paths}");
    }
    project.run(&format!("check spec --against spec {NO_MODEL}")).assert_refused(&["no requirement is ours"]);
    check(&project, "--where id=C-1").assert_refused(&["no requirement is theirs", "--against"]);
}

#[test]
fn variants_are_kept_apart_on_both_sides() {
    let row = |id, limit, variant| format!("{id},The brake shall engage {limit}.,{variant}\n");
    let theirs = [row("S-1", "no sooner than 2 s", "van"), row("S-2", "no sooner than 3 s", "bus")].concat();
    let project = Project::with(&[
        ("spec/supplier.csv", &format!("id,text,variant\n{theirs}")),
        ("spec/customer.csv", &format!("id,text,variant\n{}", row("C-1", "within 1 s", "bus"))),
    ]);
    assert_eq!(check(&project, "--group-by variant --format json").findings(), ["S-2 C-1 conflict[bound]"]);
}

#[test]
fn decisions_are_shared_with_the_plain_check_and_the_settings_may_name_both_sides() {
    let project = project();
    project.run(&format!("decide spec -f S-2,S-3 --as accepted {NO_MODEL}"));
    project.write("reqclash.toml", "paths = [\"spec/supplier.csv\"]\nagainst = [\"spec/customer.csv\"]\n");
    project.run(&format!("decide --all --as accepted {NO_MODEL}")).assert_says(&["Recorded 1 change"]);
    let report = project.run(&format!("check {NO_MODEL} --format json")).json();
    assert_eq!((&report["resolved"], &report["unexamined"][0]["a"]["id"]), (&json!([]), &json!("S-2")));
    assert_eq!(project.run(&format!("check spec --no-config {NO_MODEL}")).status, Some(0));
}

#[test]
fn decisions_stay_in_the_project_when_the_other_document_is_elsewhere() {
    let project = Project::with(&[("work/spec/s.csv", THEIRS), ("mail/c.csv", OURS)]);
    let run = |args: &str| {
        Run::of(project.command(&format!("{args} {NO_MODEL}")).current_dir(project.path("work")))
    };
    for sides in ["spec --against ../mail", "../mail --against spec"] {
        run(&format!("decide {sides} -f S-1,C-1 --as accepted --by QA"));
        assert_eq!(run(&format!("check {sides}")).status, Some(0));
    }
    let has_decisions = |folder: &str| project.path(folder).join("reqclash-decisions.toml").exists();
    assert_eq!(["work/spec", "mail", ""].map(has_decisions), [true, false, false]);
}

#[test]
fn a_side_may_be_named_by_way_of_the_parent_folder() {
    let run =
        project().run(&format!("check spec --against spec/../spec/customer.csv {NO_MODEL} --format json"));
    assert_eq!(run.findings(), ["S-1 C-1 conflict[bound]"]);
}
