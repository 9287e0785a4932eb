use serde_json::json;

use super::http::{call, send};
use super::{Review, decided, project};

#[test]
fn nothing_is_served_or_changed_without_the_token() {
    let project = project();
    let (review, other) = (Review::of(&project), Review::of(&project));
    let longer = format!("{}0", review.token);
    for token in ["", &review.token[..31], &longer, &other.token] {
        for path in ["", "main.js", "api/overview", "nothing"] {
            call(&review.address, "GET", &format!("/{token}/{path}"), None).assert_refused(403, "token");
        }
        let choice = json!({"finding": "F1", "state": "accepted", "why": ""});
        call(&review.address, "POST", &format!("/{token}/api/decide"), Some(choice))
            .assert_refused(403, "token");
    }
    call(&review.address, "GET", "/", None).assert_refused(403, "token");
    assert!(decided(&project).is_empty());
}

#[test]
fn other_hosts_and_origins_are_refused_even_with_the_token() {
    let project = project();
    let review = Review::of(&project);
    let (address, request) = (review.address.as_str(), format!("GET /{}/api/overview", review.token));
    let get = |headers: &[(&str, &str)]| send(address, &request, headers, None);
    assert!(address.starts_with("127.0.0.1:"));
    for host in ["other.example", "127.0.0.1.other.example:80", "localhost.other.example", ""] {
        get(&[("Host", host)]).assert_refused(403, "localhost");
    }
    for origin in ["http://other.example", "null", "http://127.0.0.1:1", &format!("https://{address}")] {
        get(&[("Host", address), ("Origin", origin)]).assert_refused(403, "other sites");
    }
    assert_eq!(get(&[("Host", address), ("Origin", &format!("http://{address}"))]).status, 200);
    assert_eq!(get(&[("Host", "localhost:9000"), ("Origin", "http://localhost:9000")]).status, 200);
}

#[test]
fn every_answer_forbids_foreign_content_referrers_and_caching() {
    let project = project();
    let review = Review::of(&project);
    let refusal = call(&review.address, "GET", "/", None);
    for reply in [review.get(""), review.get("main.js"), review.get("api/overview"), refusal] {
        let policy = &reply.headers["content-security-policy"];
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"), "{policy}");
        assert_eq!(reply.headers["referrer-policy"], "no-referrer");
        assert_eq!(reply.headers["cache-control"], "no-store");
    }
}
