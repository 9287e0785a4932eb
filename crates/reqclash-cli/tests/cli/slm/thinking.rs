//! Models that think before they answer, as each server presents them.

use serde_json::{Value, json};

use super::{Request, Response, Server, finds_the_brake_conflict};

fn cut_off(message: Value) -> Response {
    Response::choice(json!({"message": message, "finish_reason": "length"}))
}

fn thinks_unless(is_off: bool, request: &Request) -> Response {
    if is_off {
        finds_the_brake_conflict(request)
    } else {
        cut_off(json!({"content": "", "reasoning": "First, I"}))
    }
}

#[test]
fn thinking_is_turned_off_in_the_way_of_each_server() {
    let ollama = Server::start(|it| thinks_unless(it.body["reasoning_effort"] == "none", it));
    let vllm = Server::start(|it| match it.body.get("reasoning_effort") {
        Some(_) => Response::status(
            400,
            json!({"message": "reasoning_effort: Input should be 'low', 'medium' or 'high'"}),
        ),
        None => thinks_unless(it.body["chat_template_kwargs"]["enable_thinking"] == false, it),
    });
    let strict = Server::start(|it| match it.body.get("chat_template_kwargs") {
        Some(_) => Response::status(422, json!({"detail": "Extra inputs are not permitted"})),
        None => finds_the_brake_conflict(it),
    });
    for (server, requests) in [(ollama, 3), (vllm, 4), (strict, 4)] {
        let run = server.check("brakes.csv --slm-concurrency 1");
        assert_eq!((run.status, server.requests().len()), (Some(1), requests), "{}", run.stdout);
        assert_eq!(server.requests().last().unwrap().body["logprobs"], true);
    }
}

#[test]
fn a_model_that_only_thinks_is_given_up_with_the_remedy() {
    for message in
        [json!({"content": null, "reasoning_content": "First, I"}), json!({"content": "<think>First, I"})]
    {
        let server = Server::start(move |_| cut_off(message.clone()));
        let run = server.check("lamps.csv --slm-concurrency 1");
        run.assert_not_judged("thinks before it answers");
        run.assert_not_judged("--slm-max-tokens");
        assert_eq!(server.requests().len(), 5);
    }
}

#[test]
fn with_more_tokens_it_may_think() {
    let server = Server::start(|it| thinks_unless(it.body["max_tokens"] == 4000, it));
    assert_eq!(server.check("pair.csv --slm-max-tokens 4000").status, Some(1));
}

#[test]
fn an_answer_that_is_given_as_reasoning_is_read() {
    let message = json!({"content": "", "reasoning_content": r#"{"verdict": "conflict"}"#});
    let server =
        Server::start(move |_| Response::choice(json!({"message": message, "finish_reason": "stop"})));
    assert_eq!(server.check("pair.csv").findings(), ["L-1 L-2 conflict[contradiction]"]);
}
