//! What is sent, where, and how often.

use std::fs;
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::json;

use super::{Response, SLM_ONLY, Server, finds_the_brake_conflict, project};
use crate::{Project, Run};

fn prompt(project: &Project, args: &str) -> String {
    let server = Server::start(finds_the_brake_conflict);
    let run = Run::of(&mut server.command(project, args));
    server.requests().last().unwrap_or_else(|| panic!("{}", run.stderr)).prompt().to_owned()
}

#[test]
fn a_request_is_deterministic_constrained_and_names_the_preset_in_full() {
    let server = Server::start(finds_the_brake_conflict);
    project()
        .run(&format!("check pair.csv {SLM_ONLY} --slm mistral-7b --slm-url {} --prompt cot", server.url));
    let request = &server.requests()[0];
    assert!(request.head.starts_with("post /v1/chat/completions "), "{}", request.head);
    assert_eq!(request.body["model"], "mistralai/Mistral-7B-Instruct-v0.3");
    assert_eq!((&request.body["temperature"], &request.body["logprobs"]), (&json!(0), &json!(true)));
    let properties = &request.body["response_format"]["json_schema"]["schema"]["properties"];
    assert_eq!(properties.as_object().unwrap().keys().collect::<Vec<_>>(), ["reasoning", "verdict"]);
    assert_eq!(properties["verdict"]["enum"], json!(["conflict", "mismatch", "duplicate", "neutral"]));
}

#[test]
fn each_prompt_ends_with_the_pair() {
    for (name, mark) in [("zero-shot", "neutral:"), ("few-shot", "Examples:"), ("cot", "\"reasoning\"")] {
        let prompt = prompt(&project(), &format!("pair.csv --prompt {name}"));
        let prefix = prompt.strip_suffix("A: \"The lid shall lock.\"\nB: \"The lid shall never lock.\"");
        assert!(prefix.is_some_and(|prefix| prefix.contains(mark)), "{prompt}");
    }
}

#[test]
fn a_prompt_carries_inherited_conditions_and_on_request_the_frames() {
    let text = "id,text\n\
        D-1,\"When the ramp is down, the door shall beep.\"\n\
        D-1.1,The door shall open within 500 ms.\n";
    let prompt = prompt(&Project::with(&[("doors.csv", text)]), "doors.csv --prompt-frames");
    assert!(prompt.contains("\"When the ramp is down, The door shall open within 500 ms.\""), "{prompt}");
    assert!(prompt.contains("action \"open\"") && prompt.contains("time ≤ 0.5"), "{prompt}");
}

#[test]
fn a_user_s_template_replaces_the_prompt() {
    let project = project();
    fs::write(project.path("own.txt"), "[embedded] Unused.\r\nPick {labels}: {b} / {a}\r\n").unwrap();
    assert_eq!(
        prompt(&project, "pair.csv --prompt-file own.txt"),
        "Pick conflict, mismatch, duplicate or neutral: \"The lid shall never lock.\" / \"The lid shall lock.\""
    );
}

#[test]
fn replies_are_cached_by_model_url_prompt_and_vote() {
    let (project, server, other) =
        (project(), Server::start(finds_the_brake_conflict), Server::start(finds_the_brake_conflict));
    let check = |server: &Server, args: &str| {
        let before = server.requests().len();
        let run = project.run(&format!("check brakes.csv {SLM_ONLY} --slm-url {} --slm {args}", server.url));
        assert_eq!(run.findings(), ["B-1 B-3 conflict[contradiction]"]);
        let sent = (server.requests().len() - before) as u64;
        assert_eq!(run.count("tokens_in"), 100 * sent);
        sent
    };
    let runs = ["a", "a", "b", "a --prompt few-shot", "a --votes 3", "a --no-cache"];
    assert_eq!(runs.map(|args| check(&server, args)), [3, 0, 3, 3, 6, 3]);
    assert_eq!(check(&other, "a"), 3);
}

#[test]
fn as_many_requests_are_open_as_allowed_and_no_more() {
    static OPEN: AtomicUsize = AtomicUsize::new(0);
    static THREE: Barrier = Barrier::new(3);
    let server = Server::start(|_| {
        let is_allowed = OPEN.fetch_add(1, SeqCst) < 3;
        THREE.wait();
        OPEN.fetch_sub(1, SeqCst);
        if is_allowed { Response::verdict("neutral") } else { Response::status(400, "too many") }
    });
    let run = server.check("lamps.csv --slm-concurrency 3");
    assert_eq!((run.status, run.count("slm_judged")), (Some(0), 15));
}

#[test]
fn the_key_is_sent_but_never_printed() {
    let server = Server::start(|_| Response::status(401, json!({"error": {"message": "bad key sk-hush"}})));
    let with_key = |key| Run::of(server.command(&project(), "pair.csv").env("REQCLASH_SLM_KEY", key));
    let (denied, unusable) = (with_key("sk-hush"), with_key("sk-hush\nmore"));
    assert!(server.requests()[0].head.contains("authorization: bearer sk-hush\r\n"));
    denied.assert_not_judged("bad key [key]); check REQCLASH_SLM_KEY");
    unusable.assert_refused(&["REQCLASH_SLM_KEY"]);
    assert!([denied, unusable].iter().all(|run| !format!("{}{}", run.stdout, run.stderr).contains("hush")));
}

#[test]
fn text_goes_neither_through_a_proxy_to_loopback_nor_after_a_redirect() {
    let other_server = Server::start(finds_the_brake_conflict);
    let location = format!("location: {}/v1/chat/completions", other_server.url);
    let server = Server::start(move |it| Response::with_header([302, 307, 308][it.number], &location));
    let project = project();
    let mut command = server.command(&project, "brakes.csv");
    command.env("ALL_PROXY", &other_server.url).env_remove("NO_PROXY").env_remove("no_proxy");
    Run::of(&mut command).assert_not_judged("redirects");
    assert_eq!((server.requests().len(), other_server.requests().len()), (3, 0));
}

#[test]
fn plain_http_to_another_machine_goes_only_through_a_proxy_for_plain_http() {
    let requests = |variable: &str, exceptions: &str| {
        let (project, proxy) = (project(), Server::start(|_| Response::status(403, "")));
        // A name under .invalid never resolves.
        let mut command =
            project.command(&format!("check pair.csv {SLM_ONLY} --slm a --slm-url http://gpu.invalid"));
        for name in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        Run::of(command.env(variable, &proxy.url).env("NO_PROXY", exceptions))
            .assert_not_judged("Cannot reach");
        proxy.requests().len()
    };
    assert_eq!(
        [requests("HTTPS_PROXY", ""), requests("HTTP_PROXY", "a, invalid"), requests("HTTP_PROXY", "")],
        [0, 0, 1]
    );
}

#[test]
fn unusable_settings_are_refused_before_anything_is_sent() {
    let (project, server) = (project(), Server::start(finds_the_brake_conflict));
    fs::write(project.path("half.txt"), "Judge {a}.").unwrap();
    let with_server = [
        ("--votes 0", "votes"),
        ("--slm-concurrency 0", "concurrency"),
        ("--slm-max-tokens 0", "tokens"),
        ("--slm-timeout 0", "time-out"),
        ("--slm-timeout NaN", "--slm-timeout"),
        ("--joules-per-token 0", "above zero"),
        ("--slm-pid 4294967295", "process 4294967295"),
        ("--prompt-file none.txt", "none.txt"),
        ("--prompt-file half.txt", "it has no {b}"),
        ("--prompt-file half.txt --output half.txt", "half.txt"),
    ];
    for (args, words) in with_server {
        Run::of(&mut server.command(&project, &format!("pair.csv {args}"))).assert_refused(&[words]);
    }
    let without = [
        ("--slm llama-3-8b", "--slm-url"),
        ("--slm a --slm-url nowhere", "must look like"),
        ("--slm flan-t5-small --joules-per-token 1", "--slm-url"),
        ("--slm flan-t5-small --judge rules", "`cascade` or `slm`"),
        ("--votes 3", "--slm MODEL"),
        ("--judge slm --retriever graph", "google/flan-t5-base"),
    ];
    for (args, words) in without {
        project.run(&format!("check pair.csv {args}")).assert_refused(&[words]);
    }
    assert_eq!(server.requests().len(), 0);
    assert_eq!(fs::read_to_string(project.path("half.txt")).unwrap(), "Judge {a}.");
}
