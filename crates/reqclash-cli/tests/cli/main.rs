//! The real binary, as a user runs it. The two default models are downloaded on first use.
//!
//! Ignored tests are selected by a word in their path: `other_models` download further models,
//! `reduced_precision` needs a CPU with VNNI or BF16, and `review::browser`, `llama_server` and `on_servers` need
//! the programs that the scripts in `.ci/` start.

mod against;
mod ask_and_explain;
mod bad_input;
mod budget;
mod contract;
mod decisions;
mod formats;
mod incomplete;
mod manual;
mod models;
mod output;
mod promised;
mod reports;
mod review;
mod scale;
mod selection;
mod sets;
mod settings;
mod since;
mod slm;
mod stores;
mod study;
mod terminal;
mod terms;
mod with_models;

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const NO_MODEL: &str = "--retriever graph --judge rules";
const DRONE: &str = include_str!("../../../../examples/drone.csv");
const BRAKES: &str = "id,text\n\
    B-1,The brake shall engage within 500 ms.\n\
    B-2,The horn shall sound twice.\n\
    B-3,“Soft stop”: the brake shall engage no sooner than 2 s.\n";

/// A folder to run in, with a cache of its own.
struct Project(TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A command that can use the machine's models.
    fn online(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reqclash"));
        command.args(args.split_whitespace()).current_dir(self.0.path());
        command.env("REQCLASH_CACHE_DIR", self.path("cache")).env_remove("CLICOLOR_FORCE");
        command
    }

    /// A command that has no model and can get none.
    fn command(&self, args: &str) -> Command {
        let mut command = self.online(args);
        command.env("HF_HUB_CACHE", self.path("models")).env("HF_HUB_OFFLINE", "1");
        command
    }

    fn run(&self, args: &str) -> Run {
        Run::of(&mut self.command(args))
    }
}

/// A process that is killed when the test ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        Self {
            status: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("no JSON; standard error says: {}", self.stderr))
    }

    /// Each finding as `A B verdict[kind]`, sorted.
    fn findings(&self) -> Vec<String> {
        let line = |it: &Value| {
            format!("{} {} {}[{}]", it["a"]["id"], it["b"]["id"], it["verdict"], it["kind"]).replace('"', "")
        };
        let mut lines: Vec<_> = self.json()["findings"].as_array().unwrap().iter().map(line).collect();
        lines.sort();
        lines
    }

    /// Asserts that the output holds each of these phrases, however its lines are wrapped.
    #[track_caller]
    fn assert_says(&self, phrases: &[&str]) {
        let output = self.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        for phrase in phrases {
            assert!(output.contains(phrase), "no {phrase:?} in: {}{}", self.stdout, self.stderr);
        }
    }

    #[track_caller]
    fn assert_refused(&self, naming: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(2), ""), "{}", self.stderr);
        naming
            .iter()
            .for_each(|words| assert!(self.stderr.contains(words), "no {words:?} in: {}", self.stderr));
    }
}
