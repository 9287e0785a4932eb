//! How replies become findings.

use serde_json::json;

use super::{Response, Server, finds_the_brake_conflict};
use crate::{Project, Run};

#[test]
fn the_model_s_verdicts_are_the_findings_and_its_tokens_are_counted() {
    let server = Server::start(finds_the_brake_conflict);
    let run = server.check("brakes.csv");
    assert_eq!((run.status, run.findings()), (Some(1), vec!["B-1 B-3 conflict[contradiction]".to_owned()]));
    let counts = ["model_judged", "slm_judged", "not_judged", "tokens_in", "tokens_out"];
    assert_eq!(counts.map(|name| run.count(name)), [3, 3, 0, 300, 21]);
    assert_eq!(run.json()["findings"][0]["decided_by"], "slm");
    assert_eq!(run.json()["models"], json!([{"name": "tiny", "revision": format!("{}/v1", server.url)}]));
    assert!(run.stderr.contains("no log-probabilities"), "{}", run.stderr);
}

#[test]
fn confidence_comes_from_the_log_probabilities() {
    let odds = [("conf", 0.6_f64), ("mis", 0.1), ("neutral", 0.1), ("maybe", 0.2)];
    let odds = odds.map(|(token, probability)| json!({"token": token, "logprob": probability.ln()}));
    let tokens = json!([
        {"token": "{\"verdict\": \"", "logprob": 0},
        {"token": "conf", "logprob": odds[0]["logprob"], "top_logprobs": odds},
        {"token": "lict\"}", "logprob": 0},
    ]);
    let choice =
        json!({"message": {"content": "{\"verdict\": \"conflict\"}"}, "logprobs": {"content": tokens}});
    let run = Server::start(move |_| Response::choice(choice.clone())).check("pair.csv");
    assert_eq!((&run.json()["findings"][0]["confidence"], run.stderr.as_str()), (&json!(0.875), ""));
}

#[test]
fn the_reasoning_is_the_reason_even_behind_thoughts_and_a_fence() {
    let reply =
        "<think>{hm}</think>```json\n{\"reasoning\": \"One bans\\nit.\", \"verdict\": \"Mismatch\"}\n```";
    let run = Server::start(|_| Response::text(reply)).check("pair.csv --prompt cot");
    assert_eq!(run.findings(), ["L-1 L-2 mismatch[wording]"]);
    assert_eq!(
        run.json()["findings"][0]["reason"],
        "L-1 and L-2 appear to state one obligation in different terms. The language model reasons: One bans it."
    );
}

#[test]
fn the_majority_of_separate_calls_decides_and_a_tie_does_not() {
    let inconsistent =
        || Server::start(|it| Response::verdict(["neutral", "conflict", "conflict"][it.number]));
    let run = inconsistent().check("pair.csv --votes 3");
    assert_eq!((&run.json()["findings"][0]["confidence"], run.count("tokens_out")), (&json!(0.667), 21));
    inconsistent().check("pair.csv --votes 2").assert_not_judged("majority of the 2 votes");
}

#[test]
fn a_second_opinion_decides_the_doubtful_pairs_and_no_others() {
    let arguable = "id,text
        X-1,The crane shall move only after a horn has sounded.
        X-2,The crane shall move quietly.
        X-3,The gate shall close at dusk.
        X-4,The gate shall stay open for deliveries.
        X-5,The kettle shall beep when the water boils.
        X-6,The kettle shall signal that the water is ready.
        X-7,The printer shall print on both sides.
        X-8,The printer shall print labels on one side.
        X-9,The lid shall lock.
        X-10,The lid shall not lock.";
    let project = Project::with(&[("spec.csv", arguable)]);
    let check = |args: &str| Run::of(&mut project.online(&format!("check spec.csv --format json {args}")));
    let with = |verdict: &'static str| {
        check(&format!("--slm tiny --slm-url {}", Server::start(|_| Response::verdict(verdict)).url))
    };
    let (plain, denying, affirming, failing) = (check(""), with("neutral"), with("conflict"), with("?"));
    let asked = denying.count("slm_judged");
    assert!(0 < asked && asked < plain.count("model_judged"), "{asked}");
    assert_eq!(denying.count("model_judged"), plain.count("model_judged"));

    let by_slm = |run: &Run| {
        run.json()["findings"].as_array().unwrap().iter().filter(|it| it["decided_by"] == "slm").count()
            as u64
    };
    assert_eq!((by_slm(&denying), by_slm(&affirming)), (0, asked));
    assert_eq!(affirming.findings().len() - denying.findings().len(), asked as usize);
    assert_eq!((failing.status, failing.count("not_judged")), (Some(3), asked));
    assert_eq!(failing.findings(), denying.findings());
}
