//! Released flags and JSON fields must keep working. Add to these lists, and never remove from them.

use std::fs;

use serde_json::Value;

use crate::slm::server::{Response, Server};
use crate::{BRAKES, NO_MODEL, Project, Run};

const REPORT: &str = "schema version findings resolved unexamined not_judged stopped counts inputs settings \
    models notices footprint";
const FINDING: &str = "id fingerprint group verdict kind confidence decided_by reason situation entities \
    status decision lapsed a b";
const SIDE: &str = "id text source location spans";
const COUNTS: &str = "requirements skipped possible_pairs candidates never_examined model_judged slm_judged \
    not_judged tokens_in tokens_out";
const COST: &str = "seconds cpu_seconds wh g_co2e method";
const REQUIREMENT: &str = "id text source location title section parent attributes clauses entities";

/// Each JSON pointer leads to an object with these fields.
#[track_caller]
fn assert_fields(json: &Value, objects: &[(&str, &str)]) {
    for (pointer, fields) in objects {
        for field in fields.split_whitespace() {
            assert!(json.pointer(&format!("{pointer}/{field}")).is_some(), "{pointer}/{field} is gone");
        }
    }
}

fn brakes() -> Project {
    Project::with(&[("b.csv", BRAKES)])
}

#[test]
fn each_command_takes_its_flags() {
    let project = Project::with(&[]);
    let mut commands = "";
    for line in include_str!("flags.txt").lines() {
        if line.starts_with('[') {
            commands = line.trim_matches(['[', ']']);
        } else if line.starts_with('-') {
            let (flag, values) = line.split_at(line.find('=').map_or(line.len(), |at| at + 1));
            for (command, value) in itertools::iproduct!(commands.split(' '), values.split('|')) {
                // What comes before --help is parsed, and nothing is run.
                let run = project.run(&format!("{command} {flag}{value} --help"));
                assert_eq!(run.status, Some(0), "{command} {flag}{value}: {}", run.stderr);
            }
        }
    }
}

#[test]
fn check_and_ask_keep_their_fields() {
    let project = brakes();
    let ask = format!("ask {NO_MODEL} --format json");
    for run in [
        project.run(&format!("check b.csv {NO_MODEL} --format json")),
        Run::of(project.command(&ask).args(["The horn shall not sound twice.", "b.csv"])),
    ] {
        assert_fields(
            &run.json(),
            &[
                ("", REPORT),
                ("/findings/0", FINDING),
                ("/findings/0/a", SIDE),
                ("/counts", COUNTS),
                ("/inputs/0", "source sha256"),
                ("/footprint", COST),
                ("/footprint", "stages every_pair g_per_kwh assumptions"),
                ("/footprint/stages/0", COST),
                ("/footprint/stages/0", "name"),
            ],
        );
    }
}

#[test]
fn an_earlier_decision_keeps_its_fields() {
    let project = brakes();
    project.run(&format!("decide b.csv {NO_MODEL} --all --as accepted"));
    fs::write(project.path("b.csv"), BRAKES.replace("2 s", "3 s")).unwrap();
    assert_fields(
        &project.run(&format!("check b.csv {NO_MODEL} --format json")).json()["findings"][0]["lapsed"][0],
        &[
            ("", "fingerprint verdict decision a b"),
            ("/decision", "state by at why"),
            ("/a", "source id text"),
        ],
    );
}

#[test]
fn a_model_and_an_unjudged_pair_keep_their_fields() {
    let server = Server::start(|_| Response::text(""));
    let judge = format!("--retriever graph --judge slm --slm tiny --slm-url {}", server.url);
    assert_fields(
        &brakes().run(&format!("check b.csv {judge} --format json")).json(),
        &[("/models/0", "name revision"), ("/not_judged/0", "reason a b")],
    );
}

#[test]
fn read_keeps_its_fields() {
    let spec = "id,text\nR-1,\"When it rains, the lid shall close within 2 s.\"\nR-2,\n";
    assert_fields(
        &Project::with(&[("r.csv", spec)]).run("read r.csv --format json").json(),
        &[
            ("", "schema requirements skipped notices"),
            ("/skipped/0", "location reason"),
            ("/requirements/0", REQUIREMENT),
            ("/requirements/0/entities/0", "name role"),
            (
                "/requirements/0/clauses/0",
                "conditions actor modality ability negated action objects attributes",
            ),
            ("/requirements/0/clauses/0/conditions/0", "text trigger negated alternative quantities"),
            ("/requirements/0/clauses/0/quantities/0", "text dimension min max"),
        ],
    );
}

#[test]
fn explain_keeps_its_fields() {
    assert_fields(
        &brakes().run(&format!("explain B-1 B-3 b.csv {NO_MODEL} --format json")).json(),
        &[
            ("", "schema a b entities graph_similarity vector_similarity steps confidence verdict notices"),
            ("/a", REQUIREMENT),
            ("/steps/0", "step outcome"),
        ],
    );
}

#[test]
fn a_dry_run_keeps_its_fields() {
    assert_fields(
        &brakes().run(&format!("check b.csv {NO_MODEL} --dry-run --format json")).json(),
        &[
            ("", "schema inputs requirements possible_pairs candidates entailment_pairs slm_pairs notices"),
            ("/entailment", COST),
            ("/footprint", COST),
        ],
    );
}

#[test]
fn models_keeps_its_fields() {
    assert_fields(
        &Project::with(&[]).run("models list --format json").json(),
        &[
            ("", "schema"),
            ("/models/0", "name preset role needs_server cached revision bytes folder verification problem"),
        ],
    );
}
