//! `reqclash review`: its server over HTTP, and in `browser` its page.

mod access;
mod api;
mod browser;
mod http;
mod starting;
mod webdriver;

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use http::Reply;
use serde_json::{Value, json};

use crate::{NO_MODEL, Project, Running};

/// Three conflicts, of which the brake's comes first in the file.
const SPEC: &str = "id,text\n\
    B-1,The brake shall engage within 500 ms.\n\
    B-2,The brake shall engage no sooner than 2 s.\n\
    B-3,The brake shall weigh at most 2 kg.\n\
    H-1,The horn shall sound within 1 s.\n\
    H-2,The horn shall sound no sooner than 3 s.\n\
    L-1,The lid shall lock within 4 s.\n\
    L-2,The lid shall lock no sooner than 9 s.\n";
const DECISIONS: &str = "reqclash-decisions.toml";

impl Running {
    /// Starts the command, and waits for the first line of its output that contains `words`.
    fn until(command: &mut Command, words: &str) -> (Self, String) {
        let mut running = Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(running.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let Some(line) = lines.find(|line| line.contains(words)) else {
            panic!("it ended early: {}", io::read_to_string(running.0.stderr.take().unwrap()).unwrap())
        };
        (running, line)
    }
}

/// A review of a project's `spec.csv`.
struct Review {
    _server: Running,
    url: String,
    address: String,
    token: String,
}

impl Review {
    fn of(project: &Project) -> Self {
        Self::start(&mut project.command(&format!("review spec.csv --no-open --by tester {NO_MODEL}")))
    }

    fn start(command: &mut Command) -> Self {
        let (server, url) = Running::until(command, "http://");
        let parts: Vec<_> = url.split('/').map(str::to_owned).collect();
        Self { _server: server, address: parts[2].clone(), token: parts[3].clone(), url }
    }

    fn get(&self, path: &str) -> Reply {
        http::call(&self.address, "GET", &format!("/{}/{path}", self.token), None)
    }

    fn post(&self, path: &str, body: Value) -> Reply {
        http::call(&self.address, "POST", &format!("/{}/{path}", self.token), Some(body))
    }

    fn decide(&self, finding: &str, state: &str) -> Reply {
        self.post("api/decide", json!({"finding": finding, "state": state, "why": ""}))
    }
}

fn project() -> Project {
    Project::with(&[("spec.csv", SPEC)])
}

/// What `check` finds in the file of decisions, as `F1 state by why`.
fn decided(project: &Project) -> Vec<String> {
    let report = project.run(&format!("check spec.csv --format json {NO_MODEL}")).json();
    let line = |it: &Value| {
        let decision = it["decision"].as_object()?;
        let words = [&it["id"], &decision["state"], &decision["by"], &decision["why"]];
        Some(words.map(|word| word.as_str().unwrap()).join(" ").trim().to_owned())
    };
    report["findings"].as_array().unwrap().iter().filter_map(line).collect()
}

fn decide_in_a_terminal(project: &Project, args: &str) {
    let run = project.run(&format!("decide spec.csv --by colleague {args} {NO_MODEL}"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
}

fn damage_decisions(project: &Project) {
    fs::write(project.path(DECISIONS), "not = [toml").unwrap();
}

/// Tries until `attempt` succeeds. The limit only ends a test that hangs.
#[track_caller]
fn eventually<T>(attempt: impl Fn() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(problem) => assert!(start.elapsed() < Duration::from_secs(60), "{problem}"),
        }
        thread::sleep(Duration::from_millis(25));
    }
}
