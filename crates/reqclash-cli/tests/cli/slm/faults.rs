//! Every way in which a server fails leaves a pair not judged, and never neutral.

use serde_json::{Value, json};

use super::{Response, Server, finds_the_brake_conflict, project};
use crate::Run;

/// Checks the one pair against a server that always fails in one way. Gives the number of requests.
#[track_caller]
fn fails(words: &str, response: impl Fn() -> Response + Send + Sync + 'static) -> usize {
    let server = Server::start(move |_| response());
    server.check("pair.csv").assert_not_judged(words);
    server.requests().len()
}

fn ending(finish_reason: &str) -> Value {
    json!({"message": {"content": "{\"verdict\": \"neutral\"}"}, "finish_reason": finish_reason})
}

#[test]
fn a_refused_empty_cut_off_or_unreadable_reply_is_not_judged() {
    fails("refused", || Response::choice(json!({"message": {"content": null, "refusal": "No."}})));
    fails("refused", || Response::choice(ending("content_filter")));
    fails("cut off", || Response::choice(ending("length")));
    fails("empty", || Response::text(" \n"));
    fails("empty", || Response::choice(json!({"message": {"content": null}})));
    fails("not the JSON", || Response::text("They are not neutral."));
    fails("not the JSON", || Response::text("} {\"verdict\": \"neutral\""));
    fails("none of the labels", || Response::verdict("unsure"));
    fails("no chat completion", || Response::status(200, "<html>Welcome</html>"));
}

#[test]
fn each_server_s_error_for_a_long_prompt_is_recognised() {
    let llama_cpp = json!({"error": {"message": "request exceeds the available context size"}});
    let vllm = json!({"object": "error", "message": "This model's maximum context length is 4096 tokens."});
    let lm_studio = json!({"error": "the model is loaded with context length of only 4096 tokens"});
    for (status, body) in [(400, llama_cpp), (400, vllm), (200, lm_studio)] {
        assert_eq!(fails("too long", move || Response::status(status, &body)), 1);
    }
}

#[test]
fn a_prompt_that_the_server_truncates_silently_is_not_judged() {
    let project = project();
    let long =
        format!("id,text\nL-1,The lid shall lock.\nL-2,The lid shall lock {}.\n", "very ".repeat(1500));
    std::fs::write(project.path("long.csv"), long).unwrap();
    Run::of(&mut Server::start(finds_the_brake_conflict).command(&project, "long.csv"))
        .assert_not_judged("too long");
}

#[test]
fn an_error_is_quoted_and_not_retried() {
    // A bad request is sent once more, without the fields that turn thinking off.
    for (status, requests) in [(200, 1), (400, 2), (404, 1), (500, 1)] {
        assert_eq!(
            fails("no such model", move || Response::status(status, json!({"error": "no such model"}))),
            requests
        );
    }
}

#[test]
fn a_busy_server_is_retried_three_times() {
    assert_eq!(fails("stays busy", || Response::with_header(429, "retry-after: 0")), 4);
}

#[test]
fn a_pair_is_judged_if_the_server_recovers() {
    let server = Server::start(|request| match request.number {
        0 => Response::HangUp,
        1 => Response::status(503, json!({"error": {"message": "Loading model"}})),
        2 => Response::with_header(429, "retry-after: 0"),
        _ => finds_the_brake_conflict(request),
    });
    assert_eq!((server.check("pair.csv").status, server.requests().len()), (Some(1), 4));
}

#[test]
fn a_model_that_is_loading_is_awaited_for_longer_than_a_busy_server() {
    let server = Server::start(|request| match request.number {
        ..5 => Response::status(503, json!({"error": {"message": "Loading model"}})),
        _ => finds_the_brake_conflict(request),
    });
    assert_eq!(server.check("pair.csv").status, Some(1));
}

#[test]
fn a_server_without_log_probabilities_is_asked_without() {
    let server = Server::start(|request| match request.body.get("logprobs") {
        Some(_) => Response::status(400, json!({"error": "logprobs are not supported"})),
        None => finds_the_brake_conflict(request),
    });
    let run = server.check("brakes.csv --slm-concurrency 1");
    assert_eq!((run.status, server.requests().len()), (Some(1), 4));
}

#[test]
fn a_silent_server_times_out() {
    Server::start(|_| Response::Silence)
        .check("pair.csv --slm-timeout 0.2")
        .assert_not_judged("within 200ms");
}

#[test]
fn a_server_that_cannot_be_reached_is_named() {
    // Nothing can listen on port 0.
    let run =
        project().run(&format!("check pair.csv {} --slm a --slm-url http://127.0.0.1:0", super::SLM_ONLY));
    run.assert_not_judged("Cannot reach http://127.0.0.1:0/v1");
}

#[test]
fn a_failing_server_is_given_up_and_the_next_run_asks_only_for_the_rest() {
    let server = Server::start(|request| match request.number {
        2..7 => Response::status(500, "out of memory"),
        _ => finds_the_brake_conflict(request),
    });
    let project = project();
    let check = || Run::of(&mut server.command(&project, "lamps.csv --slm-concurrency 1"));
    let first = check();
    first.assert_not_judged("given up after several failures in a row");
    assert_eq!((first.findings().len(), first.count("not_judged"), server.requests().len()), (2, 13, 7));
    assert_eq!((check().findings().len(), server.requests().len()), (15, 20));
}

#[test]
fn the_text_report_shows_a_few_pairs_for_each_reason() {
    let server = Server::start(|_| Response::text(""));
    let args = format!("check lamps.csv --retriever all-pairs --judge slm --slm a --slm-url {}", server.url);
    let report = project().run(&args).stdout;
    assert_eq!(report.matches("not judged: The model's reply was empty.").count(), 5, "{report}");
    assert!(
        report.contains("10 more pairs") && report.contains("read 1500 tokens and wrote 105"),
        "{report}"
    );
}
