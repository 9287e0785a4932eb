//! `reqclash models`, on copies of MiniLM, which is downloaded on first use.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Project, Run};

const MINILM: &str = "sentence-transformers/all-MiniLM-L6-v2";
const OTHER_COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const FILES: [&str; 6] = [
    "config.json",
    "tokenizer.json",
    "model.safetensors",
    "modules.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
];

fn snapshot(project: &Project) -> PathBuf {
    let run = Run::of(&mut project.online(&format!("models fetch {MINILM} --format json")));
    run.json()["models"][0]["folder"].as_str().expect(&run.stderr).into()
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::copy(from, to).unwrap();
}

fn names(run: &Run) -> Vec<String> {
    run.json()["models"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn list_shows_the_defaults_and_the_presets_on_a_bare_machine() {
    let run = Project::with(&[]).run("models list");
    assert_eq!(run.status, Some(0));
    for lines in [
        &format!("{MINILM}: not cached\n  role     embedding\n"),
        "cross-encoder/nli-deberta-v3-base: not cached\n  role     entailment\n",
        "(flan-t5-small): not cached\n  role     language\n",
        "(mistral-7b): needs a server\n",
    ] {
        assert!(run.stdout.contains(lines), "{}", run.stdout);
    }
}

#[test]
fn fetch_takes_the_models_of_the_settings_and_says_what_it_cannot_get() {
    let project = Project::with(&[("reqclash.toml", "embedding-model = 'our/own'\njudge = 'slm'")]);
    let run = project.run("models fetch --format json");
    assert_eq!(names(&run), ["our/own", "google/flan-t5-base"]);
    assert_eq!((run.status, run.stderr.contains("HF_HUB_OFFLINE")), (Some(2), true));
    assert_eq!(
        names(&project.run("models fetch --format json --no-config")),
        [MINILM, "cross-encoder/nli-deberta-v3-base"]
    );
    assert!(project.run("models fetch llama-3-8b").stderr.contains("chat server"));
}

fn write_empty_model(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    FILES[..3].iter().for_each(|file| fs::write(folder.join(file), r#"{"model_type": "bert"}"#).unwrap());
}

/// Puts an empty model into the project's cache, as the commit of `main`.
fn cache_as_main(project: &Project, model: &str, commit: &str) {
    let home = project.path(&format!("models/models--{}", model.replace('/', "--")));
    write_empty_model(&home.join("snapshots").join(commit));
    fs::create_dir_all(home.join("refs")).unwrap();
    fs::write(home.join("refs/main"), commit).unwrap();
}

#[test]
fn no_default_model_follows_the_main_branch() {
    let project = Project::with(&[]);
    let defaults = names(&project.run("models list --format json"));
    defaults.iter().for_each(|name| cache_as_main(&project, name, OTHER_COMMIT));
    let run = project.run("models list --format json");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(run.json()["models"].as_array().unwrap().iter().all(|model| model["cached"] == false));
}

#[test]
fn another_commit_of_a_default_model_is_used_only_if_it_is_named() {
    let project = Project::with(&[]);
    cache_as_main(&project, MINILM, OTHER_COMMIT);
    let by_commit = format!("{MINILM}@{OTHER_COMMIT}");
    for action in ["fetch", "verify"] {
        let run = project.run(&format!("models {action} {MINILM}"));
        assert_eq!((run.status, run.stderr.contains(&by_commit)), (Some(2), true), "{}", run.stderr);
    }
    for name in [by_commit, format!("{MINILM}@main")] {
        for action in ["list", "fetch"] {
            let run = project.run(&format!("models {action} {name} --format json"));
            assert_eq!((run.status, names(&run)), (Some(0), vec![name.clone()]), "{}", run.stderr);
            assert_eq!(run.json()["models"][0]["revision"], OTHER_COMMIT);
        }
        let stderr = project.run(&format!("models verify {name}")).stderr;
        assert!(
            stderr.contains(&format!("all-MiniLM-L6-v2, and run `reqclash models fetch {name}`")),
            "{stderr}"
        );
    }
    let run = project.run(&format!("models list {MINILM}@"));
    assert_eq!((run.status, run.stderr.contains("no valid revision")), (Some(2), true), "{}", run.stderr);
}

#[test]
fn a_folder_comes_before_a_hub_name_with_or_without_a_revision() {
    let project = Project::with(&[]);
    for name in [MINILM, "owner/model@v1"] {
        write_empty_model(&project.path(name));
        assert_eq!(
            project.run(&format!("models list {name} --format json")).json()["models"][0]["folder"],
            name
        );
    }
}

#[cfg(unix)]
#[test]
fn verify_finds_one_changed_byte_in_the_cache() {
    let project = Project::with(&[]);
    let snapshot = snapshot(&project);
    let home = project.path("models/models--sentence-transformers--all-MiniLM-L6-v2");
    let own = home.join("snapshots").join(snapshot.file_name().unwrap());
    fs::create_dir_all(own.join("1_Pooling")).unwrap();
    for file in FILES {
        let link = fs::read_link(snapshot.join(file)).unwrap();
        copy(&snapshot.join(file), &home.join("blobs").join(link.file_name().unwrap()));
        std::os::unix::fs::symlink(link, own.join(file)).unwrap();
    }
    let run = project.run(&format!("models verify {MINILM}"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(run.stdout.contains("right for 6 files\n  trial    loads and answers"), "{}", run.stdout);

    for file in ["tokenizer.json", "model.safetensors"] {
        let mut bytes = fs::read(own.join(file)).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(own.join(file), bytes).unwrap();
    }
    let run = project.run(&format!("models verify {MINILM} --format json"));
    let verification = &run.json()["models"][0]["verification"];
    assert_eq!(verification["altered"], serde_json::json!(FILES[1..3]));
    assert!(["intact", "no_hash", "answers"].iter().all(|field| verification.get(field).is_some()));
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains(&format!("delete {}, and run", home.display())), "{}", run.stderr);
}

#[test]
fn a_copied_folder_has_no_hashes_but_must_still_answer() {
    let project = Project::with(&[]);
    let snapshot = snapshot(&project);
    FILES.iter().for_each(|file| copy(&snapshot.join(file), &project.path("copy").join(file)));
    let run = project.run("models verify copy");
    assert_eq!((run.status, run.stdout.contains("none to check for config.json")), (Some(0), true));
    assert!(project.run("models list --entailment-model copy").stderr.contains("no entailment model"));

    fs::File::options()
        .write(true)
        .open(project.path("copy/model.safetensors"))
        .unwrap()
        .set_len(1 << 20)
        .unwrap();
    let run = project.run("models verify copy");
    assert_eq!((run.status, run.stderr.contains("copy the folder again")), (Some(2), true), "{}", run.stderr);
}

#[test]
fn clean_deletes_the_converted_weights_of_other_models_and_formats_only() {
    let project = Project::with(&[("assets/reqclash/old/layer", "1234"), ("assets/other-tool/data", "kept")]);
    let run = |action: &str| {
        let mut command = project.online(&format!("models {action} --format json"));
        Run::of(command.env("HF_ASSETS_CACHE", project.path("assets"))).json()
    };
    let folders = || fs::read_dir(project.path("assets/reqclash")).unwrap().count();
    snapshot(&project);
    run(&format!("verify {MINILM}"));
    let with_minilm = folders();

    assert_eq!(run(&format!("clean {MINILM}"))["freed_bytes"], 4);
    assert_eq!(folders(), with_minilm - 1);
    assert!(run("clean mis/spelt")["freed_bytes"].is_null());
    assert_eq!(folders(), with_minilm - 1);
    run("clean --embedding-model our/other --judge rules");
    assert_eq!((folders(), project.path("assets/other-tool/data").exists()), (0, true));
}
