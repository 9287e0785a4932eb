//! A real llama-server with a tiny model, which shows that the protocol works. `.ci/llama-server` runs these.

use std::process::Command;
use std::{env, fs};

use super::{SLM_ONLY, project};
use crate::{Project, Run};

fn command(project: &Project, args: &str) -> Command {
    let url = env::var("SLM_URL").expect("SLM_URL names a running llama-server");
    project.command(&format!("check {args} {SLM_ONLY} --slm tiny --slm-url {url}"))
}

#[test]
#[ignore = "needs a llama-server"]
fn each_prompt_gets_a_verdict_with_log_probabilities_and_token_counts() {
    let runs = ["zero-shot", "few-shot", "cot"]
        .map(|prompt| Run::of(&mut command(&project(), &format!("pair.csv --prompt {prompt}"))));
    for run in &runs {
        // A server that left out either would cause a warning.
        assert_eq!((run.count("slm_judged"), run.stderr.as_str()), (1, ""), "{}", run.stdout);
    }
    let [zero_shot, few_shot, cot] = runs;
    assert!(few_shot.count("tokens_in") > zero_shot.count("tokens_in"));
    assert!(cot.count("tokens_out") > zero_shot.count("tokens_out"));
}

#[test]
#[ignore = "needs a llama-server"]
fn the_server_s_process_is_in_the_footprint() {
    let pid = env::var("SLM_PID").expect("SLM_PID is the server's process");
    let run = Run::of(&mut command(&project(), &format!("pair.csv --votes 3 --slm-pid {pid}")));
    let stage = run.stage("slm").unwrap();
    let own_wh = 4.0 * stage["cpu_seconds"].as_f64().unwrap() / 3600.0;
    assert!(stage["wh"].as_f64().unwrap() > 2.0 * own_wh, "{stage}");
}

#[test]
#[ignore = "needs a llama-server"]
fn a_prompt_beyond_the_context_is_not_judged() {
    let project = project();
    let long =
        format!("id,text\nL-1,The lid shall lock.\nL-2,The lid shall lock {}.\n", "very ".repeat(3000));
    fs::write(project.path("long.csv"), long).unwrap();
    Run::of(&mut command(&project, "long.csv")).assert_not_judged("too long");
}

#[test]
#[ignore = "needs a llama-server"]
fn a_wrong_key_is_named_as_the_cause() {
    let run = Run::of(command(&project(), "pair.csv").env("REQCLASH_SLM_KEY", "wrong"));
    run.assert_not_judged("check REQCLASH_SLM_KEY");
}
