use std::fs;

use itertools::Itertools;
use serde_json::json;

use super::{DECISIONS, Review, SPEC, damage_decisions, decide_in_a_terminal, decided, project};
use crate::terms::TWO_NAMES;
use crate::{NO_MODEL, Project};

#[test]
fn every_file_of_the_page_is_served() {
    let project = project();
    let review = Review::of(&project);
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/review/page")).unwrap() {
        let file = file.unwrap();
        let name = file.file_name().into_string().unwrap().replace("index.html", "");
        assert_eq!(review.get(&name).body, fs::read_to_string(file.path()).unwrap(), "{name}");
    }
}

#[test]
fn decisions_from_the_page_and_from_a_terminal_are_both_kept() {
    let project = project();
    let review = Review::of(&project);
    decide_in_a_terminal(&project, "-f F2 --as confirmed");
    assert_eq!(review.get("api/overview").json()["report"]["findings"][1]["status"], "known");
    review.post("api/decide", json!({"finding": "F1", "state": "false-alarm", "why": " two modes "})).json();
    assert_eq!(decided(&project), ["F1 false-alarm tester two modes", "F2 confirmed colleague"]);

    decide_in_a_terminal(&project, "-f F3 --as accepted");
    assert_eq!(review.get("api/standings").json()[2]["decision"]["by"], "colleague");
    review.post("api/decide", json!({"finding": "F2", "state": null})).json();
    assert_eq!(decided(&project), ["F1 false-alarm tester two modes", "F3 accepted colleague"]);
}

#[test]
fn undo_restores_the_earlier_decision_with_its_author() {
    let project = project();
    decide_in_a_terminal(&project, "-f F1 --as confirmed --why real");
    let before = fs::read_to_string(project.path(DECISIONS)).unwrap();
    let review = Review::of(&project);
    review.decide("F1", "accepted").json();
    review.decide("F2", "accepted").json();
    assert_eq!(review.post("api/undo", json!({})).json(), "F2");
    assert_eq!(review.post("api/undo", json!({})).json(), "F1");
    assert_eq!(fs::read_to_string(project.path(DECISIONS)).unwrap(), before);
    review.post("api/undo", json!({})).assert_refused(422, "nothing to undo");
}

#[test]
fn undo_keeps_what_another_writer_has_decided_since() {
    let project = project();
    let review = Review::of(&project);
    review.decide("F1", "accepted").json();
    decide_in_a_terminal(&project, "-f F1 --as confirmed");
    review.post("api/undo", json!({})).assert_refused(422, "changed elsewhere");
    assert_eq!(decided(&project), ["F1 confirmed colleague"]);
}

#[test]
fn a_bad_request_or_a_damaged_file_is_refused_and_changes_nothing() {
    let project = project();
    let review = Review::of(&project);
    review.decide("F9", "accepted").assert_refused(422, "no finding");
    review.decide("F1", "maybe").assert_refused(422, "false-alarm");
    damage_decisions(&project);
    review.decide("F1", "accepted").assert_refused(422, DECISIONS);
    fs::remove_file(project.path(DECISIONS)).unwrap();
    assert_eq!(review.get("api/standings").json()[0]["status"], "new");
    review.post("api/undo", json!({})).assert_refused(422, "nothing to undo");
}

#[test]
fn a_folder_that_has_gone_is_reported_and_nothing_counts_as_decided() {
    let project = project();
    fs::create_dir(project.path("share")).unwrap();
    let args = format!("review spec.csv --no-open --decisions share/decisions.toml {NO_MODEL}");
    let review = Review::start(&mut project.command(&args));
    fs::remove_dir(project.path("share")).unwrap();
    review.decide("F1", "accepted").assert_refused(422, "cannot write");
    assert_eq!(review.get("api/standings").json()[0]["status"], "new");
}

#[test]
fn a_neighbourhood_has_roles_and_the_nearest_other_requirements() {
    let project = project();
    let review = Review::of(&project);
    let graph = review.get("api/neighbourhood?finding=F1").json();
    assert_eq!([&graph["a"]["id"], &graph["b"]["id"], &graph["neighbours"][0]["id"]], ["B-1", "B-2", "B-3"]);
    assert!(graph["a"]["entities"].as_array().unwrap().contains(&json!({"name": "brake", "role": "actor"})));
}

#[test]
fn a_draft_is_checked_and_an_empty_one_refused() {
    let project = project();
    let review = Review::of(&project);
    let report = review.post("api/ask", json!({"text": "The brake shall weigh at least 5 kg."})).json();
    assert_eq!([&report["findings"][0]["b"]["id"], &report["findings"][0]["verdict"]], ["B-3", "conflict"]);
    review.post("api/ask", json!({"text": " "})).assert_refused(422, "empty");
}

#[test]
fn an_accepted_name_goes_into_the_glossary_and_no_finding_changes_its_number() {
    let project = Project::with(&[(
        "spec.csv",
        &format!("{TWO_NAMES}H-1,The lid shall be red.\nH-2,The lid shall not be red.\n"),
    )]);
    let review = Review::of(&project);
    let numbers = || {
        let findings = review.get("api/overview").json()["report"]["findings"].as_array().unwrap().clone();
        findings
            .iter()
            .map(|it| format!("{} {}", it["id"], it["a"]["id"]).replace('"', ""))
            .sorted()
            .collect_vec()
    };
    let before = numbers();
    review.post("api/synonyms", json!({"names": ["MR", " "]})).assert_refused(422, "two different names");
    assert_eq!(
        review.post("api/synonyms", json!({"names": ["mobile robot", "MR"]})).json(),
        "reqclash-glossary.toml"
    );
    assert_eq!(before, ["F1 H-1"]);
    assert_eq!(numbers(), ["F1 H-1", "F2 C-1"]);
    assert_eq!(review.get("api/neighbourhood?finding=F2").json()["b"]["id"], "S-1");
    assert_eq!(review.get("api/terms").json()["names"], json!([]));
}

#[test]
fn a_write_is_refused_unless_it_names_the_stored_decision() {
    let project = project();
    let review = Review::of(&project);
    decide_in_a_terminal(&project, "-f F1 --as confirmed --why real");
    let write = |state, replaces| {
        review.post("api/decide", json!({"finding": "F1", "state": state, "replaces": replaces}))
    };
    write(json!("accepted"), json!(null)).assert_refused(409, "confirmed, by colleague");
    write(json!(null), json!(null)).assert_refused(409, ": real");
    assert_eq!(decided(&project), ["F1 confirmed colleague real"]);
    write(json!("accepted"), review.get("api/standings").json()[0]["decision"].take()).json();
    assert_eq!(decided(&project), ["F1 accepted tester"]);
}

#[test]
fn an_edit_is_checked_before_a_write_and_a_number_never_passes_to_other_texts() {
    let project = project();
    let review = Review::of(&project);
    project.write("spec.csv", &SPEC.replace("500 ms", "1500 ms"));
    review.decide("F1", "accepted").assert_refused(422, "F1 is reworded or gone");
    review.decide("F2", "accepted").json();
    let ids = || review.get("api/overview").json()["report"]["findings"][0]["id"].take();
    assert_eq!(ids(), "F4");

    project.write("spec.csv", "id,text\nB-1,\"cut");
    review.decide("F4", "accepted").assert_refused(422, "spec.csv");
    assert!(review.get("api/progress").json()["problem"].is_string());
    project.write("spec.csv", SPEC);
    assert_eq!((ids(), &review.get("api/progress").json()["problem"]), (json!("F1"), &json!(null)));
    assert_eq!(review.post("api/undo", json!({})).json(), "F2");
}

#[test]
fn a_conflict_is_added_once_and_its_withdrawal_can_be_undone() {
    let project = project();
    let review = Review::of(&project);
    let add = || review.post("api/add", json!({"ids": ["B-3", "L-1"], "why": "too heavy"}));
    assert_eq!(add().json(), "F4");
    add().assert_refused(422, "F4 already");
    let added = decided(&project);
    assert!(added[0].ends_with("confirmed tester too heavy"));
    review.post("api/decide", json!({"finding": "F4", "state": null})).json();
    assert_eq!(review.get("api/overview").json()["report"]["findings"].as_array().unwrap().len(), 3);
    review.post("api/undo", json!({})).json();
    assert_eq!(decided(&project), added);
}

#[test]
fn a_review_may_be_against_another_document_and_since_an_older_copy() {
    let theirs = "id,text\nS-1,The brake shall weigh at least 3 kg.\n";
    let changed = format!("{theirs}S-2,The brake shall weigh at least 4 kg.\n");
    let project = Project::with(&[("spec.csv", SPEC), ("old.csv", theirs), ("new.csv", &changed)]);
    let args = format!("review new.csv --against spec.csv --since old.csv --no-open {NO_MODEL}");
    let report = Review::start(&mut project.command(&args)).get("api/overview").json()["report"].take();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!([&report["findings"][0]["a"]["id"], &report["findings"][0]["b"]["party"]], ["S-2", "ours"]);
}

#[test]
fn a_conflict_that_is_older_than_the_change_is_confirmed_as_the_check_found_it() {
    let project = Project::with(&[("spec.csv", SPEC), ("old.csv", SPEC)]);
    let args = format!("review spec.csv --since old.csv --no-open --by tester {NO_MODEL}");
    let review = Review::start(&mut project.command(&args));
    let add = |ids: [&str; 2]| review.post("api/add", json!({"ids": ids, "why": ""})).json();
    let has_manual = || fs::read_to_string(project.path(DECISIONS)).unwrap().contains("manual = true");
    assert_eq!((add(["B-1", "B-2"]), has_manual()), (json!(null), false));
    assert_eq!(decided(&project).len(), 1);
    add(["B-3", "L-1"]);
    assert!(has_manual());
}
