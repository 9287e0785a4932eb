//! Names with a revision, and the pinned commits of the default models.

use std::fs;
use std::path::Path;

use reqclash_infer::{Error, Hub};

use crate::client;
use crate::server::{COMMIT, Fault, MODEL, Script, Server, WEIGHTS, endpoint_that_hangs_up};

const OTHER_COMMIT: &str = "fedcba9876543210fedcba9876543210fedcba98";
const MINILM: &str = "sentence-transformers/all-MiniLM-L6-v2";
const MINILM_PIN: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";

fn serve(model: &'static str, refs: &[(&'static str, &'static str)]) -> Server {
    Server::start(Script { model, refs: refs.iter().copied().collect(), ..Script::default() })
}

#[track_caller]
fn commit(hub: &Hub, name: &str) -> String {
    let files = hub.fetch(name, &|_| {}).unwrap();
    assert_eq!(files.name(), name);
    assert!(files.folder().ends_with(Path::new("snapshots").join(files.revision())));
    files.revision().to_owned()
}

fn cached_ref(hub: &Hub, model: &str, name: &str) -> Option<String> {
    fs::read_to_string(hub.cache_of(model).unwrap().join("refs").join(name)).ok()
}

#[track_caller]
fn assert_refused(hub: &Hub, name: &str, phrases: &[&str]) -> Error {
    let error = hub.fetch(name, &|_| {}).unwrap_err();
    assert!(phrases.iter().all(|phrase| error.to_string().contains(phrase)), "{error}");
    error
}

#[test]
fn a_commit_is_downloaded_once_and_writes_no_ref() {
    let server = serve(MODEL, &[("main", COMMIT), ("old", OTHER_COMMIT)]);
    let (hub, _cache) = client(&server.endpoint);
    let name = format!("{MODEL}@{OTHER_COMMIT}");
    assert_eq!(commit(&hub, &name), OTHER_COMMIT);
    assert!(!hub.cache_of(&name).unwrap().join("refs").exists());

    let requests = server.request_count();
    assert_eq!(commit(&hub, &name), OTHER_COMMIT);
    assert_eq!(commit(&hub.offline(true), &name), OTHER_COMMIT);
    assert_eq!(server.request_count(), requests);
}

#[test]
fn a_branch_or_tag_gets_its_own_ref_and_leaves_main_alone() {
    let server = serve(MODEL, &[("main", COMMIT), ("v1.0", OTHER_COMMIT), ("refs%2Fpr%2F7", OTHER_COMMIT)]);
    let (hub, _cache) = client(&server.endpoint);
    assert_eq!(commit(&hub, MODEL), COMMIT);
    for revision in ["v1.0", "refs/pr/7"] {
        let name = format!("{MODEL}@{revision}");
        assert_eq!(commit(&hub, &name), OTHER_COMMIT);
        assert_eq!(commit(&hub.clone().offline(true), &name), OTHER_COMMIT);
        assert_eq!(cached_ref(&hub, MODEL, revision).unwrap(), OTHER_COMMIT);
    }
    assert_eq!(cached_ref(&hub, MODEL, "main").unwrap(), COMMIT);
    assert_eq!(server.weight_downloads().len(), if cfg!(unix) { 1 } else { 2 });
}

#[test]
fn a_named_branch_is_followed_while_the_hub_can_be_reached() {
    let (before, cache) = client(&serve(MODEL, &[("main", COMMIT)]).endpoint);
    let after = Hub::new(&serve(MODEL, &[("main", OTHER_COMMIT)]).endpoint, cache.path());
    let name = format!("{MODEL}@main");
    assert_eq!(commit(&before, &name), COMMIT);
    assert_eq!(commit(&after, MODEL), COMMIT);
    assert_eq!(commit(&after, &name), OTHER_COMMIT);
    assert_eq!(cached_ref(&after, MODEL, "main").unwrap(), OTHER_COMMIT);
    assert_eq!(commit(&Hub::new(&endpoint_that_hangs_up(), cache.path()), &name), OTHER_COMMIT);
}

#[test]
fn a_ref_moves_only_once_its_new_commit_is_whole() {
    let (hub, cache) = client(&serve(MODEL, &[("main", COMMIT)]).endpoint);
    let name = format!("{MODEL}@main");
    commit(&hub, &name);
    let (refs, faults) = ([("main", OTHER_COMMIT)].into(), [Fault::Cut(10); 4].into());
    let mut script = Script { refs, faults, ..Script::default() };
    script.files.insert(WEIGHTS, vec![1; 100]);
    assert_refused(&Hub::new(&Server::start(script).endpoint, cache.path()), &name, &["run again"]);
    assert_eq!(commit(&hub.offline(true), &name), COMMIT);
}

#[test]
fn a_default_model_is_its_pinned_commit_wherever_main_points() {
    let (hub, _cache) = client(&serve(MINILM, &[("main", COMMIT), ("old", MINILM_PIN)]).endpoint);
    assert_eq!(commit(&hub, MINILM), MINILM_PIN);
    assert_eq!(cached_ref(&hub, MINILM, "main"), None);
    assert_eq!(commit(&hub, &format!("{MINILM}@main")), COMMIT);
    assert_eq!(commit(&hub, MINILM), MINILM_PIN);
    assert_eq!(commit(&hub.clone().offline(true), MINILM), MINILM_PIN);
    assert_eq!(cached_ref(&hub, MINILM, "main").unwrap(), COMMIT);
}

#[test]
fn without_a_network_another_cached_commit_is_offered_but_not_used() {
    let (hub, cache) = client(&serve(MINILM, &[("main", COMMIT)]).endpoint);
    let cached_name = format!("{MINILM}@{COMMIT}");
    commit(&hub, &cached_name);
    for hub in [hub.offline(true), Hub::new(&endpoint_that_hangs_up(), cache.path())] {
        let error = assert_refused(&hub, MINILM, &[MINILM_PIN, "not in the cache", &cached_name]);
        assert!(matches!(error, Error::OtherCommitCached { .. }));
        assert_eq!(commit(&hub, &cached_name), COMMIT);
    }
}

#[test]
fn an_unknown_revision_is_told_from_an_unknown_model() {
    let (hub, cache) = client(&serve(MODEL, &[("main", COMMIT)]).endpoint);
    for revision in ["v9", OTHER_COMMIT] {
        let phrases = [&format!("no revision `{revision}`"), "`owner/model@main`"];
        assert_refused(&hub, &format!("{MODEL}@{revision}"), &phrases);
    }
    assert_refused(&hub, "owner/other@v9", &["no such model"]);
    assert_refused(
        &Hub::new(&serve(MODEL, &[]).endpoint, cache.path()),
        "owner/model@v9",
        &["no such model"],
    );
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
}

#[test]
fn a_mirror_cannot_pass_another_commit_for_the_pinned_one() {
    let server = Server::start(Script { model: MINILM, ignores_revisions: true, ..Script::default() });
    let (hub, _cache) = client(&server.endpoint);
    assert_refused(&hub, MINILM, &[&format!("no revision `{MINILM_PIN}`"), &format!("{MINILM}@main")]);
}

#[test]
fn a_malformed_revision_is_refused_without_a_request() {
    let server = Server::with_faults([]);
    let (hub, _cache) = client(&server.endpoint);
    for revision in ["", "..", "../up", "a//b", "/main", "main/", "a b", "a@b", "main?x=1"] {
        assert_refused(&hub, &format!("{MODEL}@{revision}"), &["no valid revision", "a branch or a tag"]);
    }
    assert_eq!(server.request_count(), 0);
}
