//! What a server is said to have cost.

use serde_json::{Value, json};

use super::{Response, Server, sensible};
use crate::Run;

/// The energy of the language model's stage, unless this machine's counters cover the server anyway.
fn estimate(run: &Run) -> Option<Value> {
    let stage = run.stage("slm").unwrap();
    let is_counted = run.json()["footprint"]["assumptions"].to_string().contains("the counters include it");
    assert_eq!(is_counted, stage["method"] == "measured");
    (!is_counted).then_some(stage)
}

#[test]
fn a_server_that_nothing_covers_is_not_measured_and_neither_is_the_total() {
    let run = Server::start(sensible).check("brakes.csv");
    let Some(stage) = estimate(&run) else { return };
    for cost in [&stage, &run.json()["footprint"]] {
        assert_eq!(json!([cost["wh"], cost["g_co2e"], cost["method"]]), json!([null, null, "not measured"]));
    }
    assert!(run.stage("read").unwrap()["wh"].is_number());
}

#[test]
fn joules_per_token_give_an_estimate() {
    let run = Server::start(sensible).check("brakes.csv --joules-per-token 3600");
    let Some(stage) = estimate(&run) else { return };
    for cost in [&stage, &run.json()["footprint"]] {
        assert_eq!(
            (cost["wh"].as_f64().map(f64::floor), &cost["method"]),
            (Some(321.0), &json!("estimated"))
        );
    }
}

#[test]
fn a_server_that_counts_no_tokens_does_not_cost_zero() {
    let body = json!({"choices": [{"message": {"content": "{\"verdict\": \"neutral\"}"}}]});
    let run = Server::start(move |_| Response::status(200, &body)).check("pair.csv --joules-per-token 1");
    assert!(run.stderr.contains("does not count the tokens"), "{}", run.stderr);
    assert!(estimate(&run).is_none_or(|stage| stage["wh"].is_null()));
}
