//! The language-model judge: against a scripted server, a model in this process, and a real llama-server.

mod faults;
mod footprint;
mod llama_server;
mod other_models;
mod replies;
mod requests;
pub(crate) mod server;
mod thinking;

use std::process::Command;

use server::{Request, Response, Server};

use crate::{BRAKES, Project, Run};

/// Every pair goes to the language model, and no other model is needed.
const SLM_ONLY: &str = "--retriever all-pairs --judge slm --format json";
const PAIR: &str = "id,text\nL-1,The lid shall lock.\nL-2,The lid shall never lock.\n";

/// `pair.csv` holds one pair, `brakes.csv` three, and `lamps.csv` fifteen.
fn project() -> Project {
    let lamps: String = (1..=6).map(|n| format!("M-{n},Lamp {n} shall blink.\n")).collect();
    Project::with(&[("pair.csv", PAIR), ("brakes.csv", BRAKES), ("lamps.csv", &format!("id,text\n{lamps}"))])
}

/// A model that finds the one conflict in `brakes.csv`.
fn finds_the_brake_conflict(request: &Request) -> Response {
    Response::verdict(if request.prompt().contains("horn") { "neutral" } else { "conflict" })
}

impl Server {
    fn command(&self, project: &Project, args: &str) -> Command {
        let mut command =
            project.command(&format!("check {args} {SLM_ONLY} --slm tiny --slm-url {}", self.url));
        command.env_remove("REQCLASH_SLM_KEY");
        command
    }

    fn check(&self, args: &str) -> Run {
        Run::of(&mut self.command(&project(), args))
    }
}

impl Run {
    fn count(&self, name: &str) -> u64 {
        self.json()["counts"][name].as_u64().unwrap()
    }

    /// The last pair without a verdict has these words in its reason.
    #[track_caller]
    fn assert_not_judged(&self, words: &str) {
        assert_eq!(self.status, Some(3), "{words}: {}{}", self.stdout, self.stderr);
        let reason = self.json()["not_judged"].as_array().unwrap().last().unwrap()["reason"].to_string();
        assert!(reason.contains(words), "no {words:?} in: {reason}");
    }

    fn stage(&self, name: &str) -> Option<serde_json::Value> {
        self.json()["footprint"]["stages"].as_array().unwrap().iter().find(|it| it["name"] == name).cloned()
    }
}
