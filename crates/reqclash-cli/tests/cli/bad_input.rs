//! Exit 2, with the file, the place and the remedy.

use crate::{BRAKES, NO_MODEL, Project, Run};

#[test]
fn a_file_without_requirements_is_refused() {
    let project = Project::with(&[
        ("blob.csv", "\u{1}\0\0\u{2}\0\0\0\u{3}"),
        ("empty.csv", ""),
        ("notes.txt", "Lunch is at noon.\n"),
        ("brakes.csv", BRAKES),
    ]);
    for (file, words) in [
        ("missing.csv", "no such file"),
        ("blob.csv", "binary"),
        ("empty.csv", "no requirement found"),
        ("notes.txt", "no requirement found"),
    ] {
        project.run(&format!("check brakes.csv {file}")).assert_refused(&[file, words]);
    }
}

#[test]
fn a_repeated_id_is_shown_in_both_places() {
    let project = Project::with(&[(
        "twice.csv",
        "id,text\nR-1,The lid shall lock.\nR-2,The lid shall be red.\nR-1,The horn shall sound.\n",
    )]);
    project.run("check twice.csv").assert_refused(&["twice.csv", "R-1", "line 2", "line 4"]);
}

#[test]
fn an_ambiguous_column_is_chosen_by_a_flag() {
    let project = Project::with(&[(
        "two.csv",
        "id,Old,New\nR-1,The lid shall lock.,The lid shall open.\nR-2,The horn shall sound.,The horn shall beep.\n",
    )]);
    project.run("read two.csv").assert_refused(&["two.csv", "ambiguous", "--text-column"]);
    assert_eq!(
        project.run("read two.csv --text-column New --format json").json()["requirements"][0]["text"],
        "The lid shall open."
    );
}

#[test]
fn settings_out_of_range_are_refused() {
    let project = Project::with(&[
        ("brakes.csv", BRAKES),
        ("words.toml", "synonym = []\n"),
        ("short.toml", "distinct = [[\"one\"]]\n"),
    ]);
    for (args, words) in [
        ("-k 0", "at least 1"),
        ("--min-confidence 50", "between 0 and 1"),
        ("--alpha NaN", "alpha"),
        ("--watts-per-core -1", "above zero"),
        ("--country Frnace", "France"),
        ("--glossary words.toml", "line 1"),
        ("--glossary short.toml", "two or more"),
    ] {
        project.run(&format!("check brakes.csv {NO_MODEL} {args}")).assert_refused(&[words]);
    }
}

#[test]
fn with_no_model_and_no_network_the_message_says_how_to_supply_a_folder() {
    let project = Project::with(&[("brakes.csv", BRAKES)]);
    project.run("check brakes.csv").assert_refused(&["all-MiniLM-L6-v2", "folder", "--embedding-model"]);
    let closed_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = project.command("check brakes.csv");
    Run::of(command.env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", format!("http://{closed_port}")))
        .assert_refused(&["folder"]);
}

#[test]
fn an_unsupported_architecture_is_named() {
    let config = r#"{"model_type": "gpt2"}"#;
    let project = Project::with(&[
        ("brakes.csv", BRAKES),
        ("config.json", config),
        ("tokenizer.json", "{}"),
        ("model.safetensors", ""),
    ]);
    project.run("check brakes.csv --embedding-model .").assert_refused(&["gpt2"]);
}
