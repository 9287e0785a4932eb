//! `reqclash study`.

mod bad_input;
mod outputs;
mod resuming;

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use crate::Project;
use crate::slm::server::{Request, Response, Server};

const PAIRS: &str = include_str!("../../../../../examples/pairs.csv");
const STUDY: &str = "study pairs.csv --output out";
const GRAPH_ONLY: &str = "--only retrieval --retriever graph";

/// The flags that make a server the only judge, behind the graph.
fn server_flags(server: &Server) -> String {
    let judge = "--only slm --slm scripted --prompt zero-shot --slm-concurrency 1";
    format!("--retriever graph -k 11 {judge} --slm-url {}", server.url)
}

/// Finds one of the example's four conflicts, and nothing else.
fn finds_the_horn_conflict(request: &Request) -> Response {
    let is_conflict = ["sound its horn", "depart in silence"].iter().all(|it| request.prompt().contains(it));
    Response::verdict(if is_conflict { "conflict" } else { "neutral" })
}

impl Project {
    fn of_pairs(pairs: &str) -> Self {
        Self::with(&[("pairs.csv", pairs)])
    }

    #[track_caller]
    fn study(&self, flags: &str) -> Value {
        let run = self.run(&format!("{STUDY} {flags}"));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        self.results()
    }

    fn output(&self, name: &str) -> String {
        fs::read_to_string(self.path("out").join(name)).unwrap()
    }

    fn results(&self) -> Value {
        serde_json::from_str(&self.output("results.json")).unwrap()
    }

    fn table(&self, name: &str) -> Vec<HashMap<String, String>> {
        csv::Reader::from_reader(self.output(name).as_bytes()).deserialize().map(Result::unwrap).collect()
    }
}
