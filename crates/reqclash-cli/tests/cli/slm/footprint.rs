//! The energy that is reported for a chat server.

use serde_json::json;

use super::{Response, Server, finds_the_brake_conflict};
use crate::Run;

/// Checks the cost of the language model's stage, and the total. Energy counters include a server on loopback,
/// so a machine that has them must report a measurement. Any other must report `whole_wh` and `method`.
#[track_caller]
fn assert_energy(run: &Run, whole_wh: Option<f64>, method: &str) {
    let (stage, footprint) = (run.stage("slm").unwrap(), &run.json()["footprint"]);
    let has_counters = footprint["assumptions"].to_string().contains("the counters include it");
    assert_eq!(stage["method"], if has_counters { "measured" } else { method });
    for cost in [&stage, footprint] {
        let wh = cost["wh"].as_f64();
        assert_eq!(cost["g_co2e"].is_number(), wh.is_some(), "{cost}");
        if has_counters {
            // Even a large machine uses far less in this test than the estimate from tokens would give.
            assert!(wh.is_some_and(|wh| wh < 100.0), "{cost}");
        } else {
            assert_eq!((wh.map(f64::floor), &cost["method"]), (whole_wh, &json!(method)));
        }
    }
}

#[test]
fn without_counters_or_an_estimate_neither_the_server_nor_the_total_has_a_figure() {
    let run = Server::start(finds_the_brake_conflict).check("brakes.csv");
    assert_energy(&run, None, "not measured");
    assert!(run.stage("read").unwrap()["wh"].is_number());
}

#[test]
fn joules_per_token_give_an_estimate() {
    // One token is 1 Wh, and each of the three pairs takes 107.
    let run = Server::start(finds_the_brake_conflict).check("brakes.csv --joules-per-token 3600");
    assert_energy(&run, Some(321.0), "estimated");
}

#[test]
fn a_server_that_counts_no_tokens_does_not_cost_zero() {
    let body = json!({"choices": [{"message": {"content": "{\"verdict\": \"neutral\"}"}}]});
    let run = Server::start(move |_| Response::status(200, &body)).check("pair.csv --joules-per-token 1");
    assert!(run.stderr.contains("does not count the tokens"), "{}", run.stderr);
    assert_energy(&run, None, "not measured");
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_graphics_card_is_read_only_for_a_server_on_this_machine() {
    let (project, server) = (super::project(), Server::start(finds_the_brake_conflict));
    let loads_the_driver = |mut command: std::process::Command| {
        Run::of(command.env("LD_DEBUG", "libs")).stderr.contains("libnvidia-ml")
    };
    assert!(loads_the_driver(server.command(&project, "pair.csv")));
    assert!(!loads_the_driver(project.command(&format!("check pair.csv {}", crate::NO_MODEL))));
}
