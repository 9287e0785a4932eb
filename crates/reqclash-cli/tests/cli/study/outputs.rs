//! What a study writes.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{GRAPH_ONLY, PAIRS, STUDY, finds_the_horn_conflict, server_flags};
use crate::slm::server::{Request, Response, Server};
use crate::{Project, Run};

#[test]
fn retrieval_alone_needs_no_judge_and_reports_flawed_labels() {
    let flaws = "The ferry shall float.,The ferry shall float.,Conflict\n\
        The ferry shall depart in silence.,The ferry shall sound its horn before leaving the dock.,Neutral\n";
    let project = Project::of_pairs(&format!("{PAIRS}{flaws}"));
    let run = project.run(&format!("{STUDY} {GRAPH_ONLY} --grid-intensity 500"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(run.stdout.contains("report.html") && run.stderr.contains("contradictory labels"));

    let dataset = &project.table("datasets.csv")[0];
    let counts = ["conflict_rows", "conflict_pairs", "self_pairs", "contradictory_pairs", "unlabelled_pairs"];
    assert_eq!(counts.map(|column| &dataset[column]), ["5", "4", "1", "1", "12"]);
    let recall = project.table("recall.csv");
    assert_eq!((recall.len(), recall[11]["recall"].as_str()), (12, "1"));

    let emissions = project.table("emissions.csv");
    assert_eq!(
        emissions.iter().map(|it| &it["run_id"]).join(" "),
        "pairs/graph/indexing pairs/graph/querying"
    );
    let [kg, kwh] =
        ["emissions", "energy_consumed"].map(|column| emissions[1][column].parse::<f64>().unwrap());
    assert!((kg / kwh - 0.5).abs() < 1e-9, "{kg} kg for {kwh} kWh");
    assert!(project.table("classification.csv").is_empty() && project.output("report.html").contains("<svg"));
}

#[test]
fn a_judge_is_scored_beside_the_baseline_and_an_unmeasured_server_never_costs_zero() {
    let (project, server) = (Project::of_pairs(PAIRS), Server::start(finds_the_horn_conflict));
    let results = project.study(&server_flags(&server));
    let (judge, baseline) = (&results["classification"][0], &results["classification"][1]);
    assert_eq!((&judge["end_to_end"]["conflict_f1"], &judge["tokens_in"]), (&json!(0.4), &json!(100.0)));
    assert_eq!(
        (&baseline["judge"], &baseline["end_to_end"]["f1"]),
        (&json!("all neutral"), &json!(62.0 / 128.0))
    );
    // One more request warms the server up.
    assert_eq!(judge["inferences"], server.requests().len() - 1);
    assert_eq!(judge["inferences"], project.table("predictions.csv").len());
    assert_eq!(results["savings"][0]["exhaustive"]["inferences"], 66);
    // Where the machine has energy counters, they cover a server on loopback.
    if judge["total"]["method"] == "measured" {
        assert!(judge["total"]["kwh"].is_number(), "{judge}");
    } else {
        assert_eq!(
            (&judge["total"]["kwh"], &results["judges"][0]["eco_score"]),
            (&Value::Null, &Value::Null)
        );
        assert_eq!(project.table("savings.csv")[0]["energy_saved_share"], "");
    }
}

#[test]
fn a_sample_keeps_the_conflicts_and_is_marked_as_a_projection() {
    let (project, server) = (Project::of_pairs(PAIRS), Server::start(finds_the_horn_conflict));
    let judge = &project.study(&format!("{} --sample 10", server_flags(&server)))["classification"][0];
    assert_eq!(
        (server.requests().len(), &judge["asked"], &judge["projected"]),
        (11, &json!(10), &json!(true))
    );
    assert_eq!(judge["end_to_end"]["conflict_f1"], 0.4);
    assert!(project.output("report.html").contains("at most 10 pairs"));
}

#[test]
fn an_unreadable_reply_is_not_judged_and_never_neutral() {
    let script = |it: &Request| {
        if it.prompt().contains("in silence") { Response::text("Hm.") } else { finds_the_horn_conflict(it) }
    };
    let (project, server) = (Project::of_pairs(PAIRS), Server::start(script));
    let run = project.run(&format!("{STUDY} {}", server_flags(&server)));
    assert_eq!(run.status, Some(3), "{}", run.stderr);
    let mut failed = project.table("predictions.csv");
    failed.retain(|it| it["text1"].contains("in silence") || it["text2"].contains("in silence"));
    assert!(!failed.is_empty());
    assert!(failed.iter().all(|it| it["prediction"].is_empty() && it["not_judged_reason"].contains("JSON")));
    assert_eq!(project.results()["classification"][0]["not_judged"], failed.len());
}

#[test]
fn users_text_stays_text_in_the_report_and_in_the_tables() {
    let pairs = "Text1,Text2,Class\n\
        =1+1 The lid shall lock.,+The lid shall hum.,Conflict\n\
        -The lid shall shut.,@SUM(A1) The lid shall glow.,Duplicate\n";
    let server = Server::start(|_| Response::text(r#"{"reasoning": "=2+2", "verdict": "duplicate"}"#));
    let project = Project::with(&[("@a&lt;'b.csv", pairs)]);
    let flags = server_flags(&server).replace("scripted", "=<script>\"");
    let run = project.run(&format!("study @a&lt;'b.csv --output out {flags}"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);

    let report = project.output("report.html");
    assert!(report.contains("=&lt;script&gt;&quot;") && report.contains("@a&amp;lt;"));
    assert!(!report.contains("<script") && !report.contains("@a&lt;"));
    let predictions = project.table("predictions.csv");
    let starts =
        |row: usize| ["dataset", "judge", "text1", "text2", "reasoning"].map(|it| &predictions[row][it][..2]);
    assert_eq!([starts(0), starts(1)], [["'@", "'=", "'=", "'+", "'="], ["'@", "'=", "'-", "'@", "'="]]);
    assert_eq!(predictions[1]["prediction"], "Duplicate");
}

/// Runs a small study with real models, and returns the table of its judges.
fn study_with_models(flags: &str, models: usize) -> Vec<HashMap<String, String>> {
    let project = Project::of_pairs(PAIRS);
    let run = Run::of(&mut project.online(&format!("{STUDY} {flags} --sample 3 -k 3")));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(!project.path("cache").exists());
    assert_eq!(project.results()["revisions"].as_object().unwrap().len(), models);
    project.table("classification.csv")
}

fn number(row: &HashMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn the_cascade_beats_the_baseline_and_is_charged_in_full_without_the_cache() {
    let rows = study_with_models("--only cascade --vector-model sentence-transformers/all-MiniLM-L6-v2", 2);
    let [cascade, baseline, ..] = &rows[..] else { panic!("{rows:?}") };
    assert_eq!([&cascade["judge"], &baseline["judge"]], ["cascade", "all neutral"]);
    assert!(number(cascade, "total_kwh") > 0.0);
    assert!(number(cascade, "f1_end_to_end") > number(baseline, "f1_end_to_end") + 0.1, "{rows:?}");
}

#[test]
#[ignore = "needs flan-t5-small"]
fn with_other_models_each_retriever_is_charged_in_full_without_the_cache() {
    let flags = "--only slm --slm flan-t5-small --prompt zero-shot \
        --vector-model sentence-transformers/all-MiniLM-L6-v2";
    let mut rows = study_with_models(flags, 2);
    rows.retain(|row| row["judge"] == "google/flan-t5-small");
    assert_eq!(rows.iter().map(|row| &row["retriever"]).join(" "), "graph vector hybrid");
    assert!(rows.iter().all(|row| number(row, "total_kwh") > 0.0), "{rows:?}");
}
