//! The journal, and the files of earlier versions.

use std::fs;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use super::{GRAPH_ONLY, PAIRS, STUDY, finds_the_horn_conflict, server_flags};
use crate::Project;
use crate::slm::server::{Response, Server};

const OLD_PAIRS: &str = include_str!("format-1/pairs.csv");
const OLD_JOURNAL: &str = include_str!("format-1/journal.jsonl");
const OLD_RESULTS: &str = include_str!("format-1/results.json");
const OLD_FLAGS: &str = "--slm flan-t5-small --prompt zero-shot --retriever graph,hybrid";

fn with_journal(journal: &str) -> Project {
    let project = Project::of_pairs(OLD_PAIRS);
    fs::create_dir(project.path("out")).unwrap();
    fs::write(project.path("out/journal.jsonl"), journal).unwrap();
    project
}

#[test]
fn a_study_that_was_killed_neither_loses_nor_recounts_its_work() {
    // The warm-up, a batch of eight, and two requests of the next.
    const ANSWERED: usize = 11;
    let (reach, reached) = mpsc::channel();
    let server = Server::start(move |request| match request.number {
        ANSWERED => reach.send(()).map_or(Response::HangUp, |()| Response::Silence),
        _ => finds_the_horn_conflict(request),
    });
    let (project, flags) =
        (Project::of_pairs(PAIRS), format!("{} --joules-per-token 36000", server_flags(&server)));
    let mut child = project.command(&format!("{STUDY} {flags}")).stderr(Stdio::null()).spawn().unwrap();
    while reached.recv_timeout(Duration::from_millis(100)).is_err() {
        assert_eq!(child.try_wait().unwrap(), None, "the study ended too early");
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!project.path("out/results.json").exists());

    let results = project.study(&flags);
    let judge = &results["classification"][0];
    let pairs = project.table("predictions.csv").len();
    let requests = server.requests().len();
    assert_eq!(requests - (ANSWERED + 1), 1 + pairs - 8);
    assert_eq!(judge["end_to_end"]["conflict_f1"], 0.4);
    // A pair is 107 tokens, and 100 are one kWh. Energy counters, where there are any, replace that estimate.
    let kwh = judge["total"]["kwh"].as_f64().unwrap();
    let expected = if judge["total"]["method"] == "measured" { 0.0 } else { 1.07 * pairs as f64 };
    assert!((kwh - expected).abs() < 0.01, "{kwh} for {pairs}");

    assert_eq!((project.study(&flags), server.requests().len()), (results, requests));
}

#[test]
fn judges_can_follow_a_run_of_retrieval_alone() {
    let (project, server) = (Project::of_pairs(PAIRS), Server::start(finds_the_horn_conflict));
    let first = project.study(&format!("{GRAPH_ONLY} -k 11"));
    assert_eq!(project.study(&server_flags(&server))["retrieval"], first["retrieval"]);
}

#[test]
fn a_journal_of_format_1_gives_its_results_with_no_model_at_hand() {
    let old: reqclash_study::Results = serde_json::from_str(OLD_RESULTS).unwrap();
    let (old, new) = (serde_json::to_value(old).unwrap(), with_journal(OLD_JOURNAL).study(OLD_FLAGS));
    let scores = |results: &Value| -> Vec<_> {
        let rows = results["classification"].as_array().unwrap().iter();
        rows.map(|row| ["judge", "retriever", "end_to_end", "total"].map(|key| row[key].clone())).collect()
    };
    assert_eq!((&new["format"], scores(&new)), (&old["format"], scores(&old)));
}

#[test]
fn a_journal_of_other_settings_or_a_newer_format_is_refused_and_left_as_it_is() {
    let cut_off = format!("{OLD_JOURNAL}{{\"key\":");
    for (journal, flags, message) in [
        (cut_off.as_str(), "--seed 7 -k 2", "other settings (k, seed)"),
        (&cut_off, "--sample 5", "another sample size"),
        (OLD_JOURNAL, "--entailment-model our/own", "another entailment model"),
        (OLD_JOURNAL, "--prompt-frames", "another way of asking google/flan-t5-small"),
        (&OLD_JOURNAL.replacen("\"format\":1", "\"format\":2", 1), "", "has format 2"),
        ("My own notes.", "", "not the journal of a study"),
    ] {
        let project = with_journal(journal);
        project.run(&format!("{STUDY} {OLD_FLAGS} {flags}")).assert_refused(&["journal.jsonl", message]);
        assert_eq!(project.output("journal.jsonl"), journal);
        assert!(!project.path("out/results.json").exists());
    }
    let project = with_journal(OLD_JOURNAL);
    fs::write(project.path("pairs.csv"), PAIRS).unwrap();
    project.run(&format!("{STUDY} {OLD_FLAGS}")).assert_refused(&["other settings (files)"]);
}
