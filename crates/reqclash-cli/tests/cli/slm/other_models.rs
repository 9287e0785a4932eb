//! flan-t5-small in this process. These tests show that each step runs, not that its verdicts are right.

use std::fs;

use super::{SLM_ONLY, project};
use crate::{Project, Run};

fn check(project: &Project, args: &str) -> Run {
    Run::of(&mut project.online(&format!("check {args} {SLM_ONLY} --slm flan-t5-small")))
}

#[test]
#[ignore = "needs flan-t5-small"]
fn the_model_is_asked_once_whatever_the_votes_and_not_loaded_for_a_cached_reply() {
    let project = project();
    let (cold, warm) = (check(&project, "brakes.csv"), check(&project, "brakes.csv --votes 3"));
    assert_eq!([&cold, &warm].map(|run| run.count("slm_judged")), [3, 3]);
    assert_eq!(cold.json()["findings"], warm.json()["findings"]);
    assert_eq!([&cold, &warm].map(|run| run.count("tokens_in") > 0), [true, false]);
    assert_eq!([&cold, &warm].map(|run| run.stage("load").is_some()), [true, false]);
    assert_eq!(cold.json()["models"][0]["name"], "google/flan-t5-small");
    assert!(cold.stage("slm").unwrap()["wh"].as_f64().unwrap() > 0.0);
}

#[test]
#[ignore = "needs flan-t5-small"]
fn examples_cost_tokens_in_and_reasoning_costs_tokens_out() {
    let [zero_shot, few_shot, cot] =
        ["zero-shot", "few-shot", "cot"].map(|it| check(&project(), &format!("pair.csv --prompt {it}")));
    assert_eq!([&zero_shot, &few_shot, &cot].map(|run| run.count("slm_judged")), [1, 1, 1]);
    assert!(few_shot.count("tokens_in") > zero_shot.count("tokens_in"));
    assert!(cot.count("tokens_out") > zero_shot.count("tokens_out"));
}

#[test]
#[ignore = "needs flan-t5-small"]
fn the_verdict_is_the_label_that_the_model_prefers() {
    let project = project();
    for (word, findings) in [("duplicate", &["L-1 L-2 duplicate[paraphrase]"][..]), ("neutral", &[])] {
        fs::write(project.path("echo.txt"), format!("{{a}} {{b}}\nRepeat this word: {word}")).unwrap();
        assert_eq!(check(&project, "pair.csv --prompt-file echo.txt").findings(), findings);
    }
}

#[test]
#[ignore = "needs flan-t5-small"]
fn a_pair_that_is_too_long_is_not_judged_and_the_others_are() {
    let project = project();
    let long = format!("{}L-3,The lid shall lock {}.\n", super::PAIR, "tightly and ".repeat(3000));
    fs::write(project.path("long.csv"), long).unwrap();
    for prompt in ["zero-shot", "cot"] {
        let run = check(&project, &format!("long.csv --prompt {prompt}"));
        run.assert_not_judged("too long for the language model");
        assert_eq!((run.count("slm_judged"), run.count("not_judged")), (1, 2));
    }
}
