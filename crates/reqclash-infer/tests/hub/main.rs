//! Downloads from a scripted hub: whatever goes wrong, the cache holds the whole model or none.

mod revisions;
mod server;

use std::fs;
use std::sync::{Barrier, Mutex, Once};
use std::thread;

use reqclash_infer::{Error, Hub, ModelFiles};
use server::{COMMIT, Fault, MODEL, Script, Server, WEIGHTS, endpoint_that_hangs_up, sha256, weights};
use tempfile::{TempDir, tempdir};

const FOLDER_REMEDY: &str = "the path of a folder that holds the model's config.json";

fn client(endpoint: &str) -> (Hub, TempDir) {
    let cache = tempdir().unwrap();
    (Hub::new(endpoint, cache.path()), cache)
}

fn fetch(hub: &Hub) -> Result<ModelFiles, Error> {
    hub.fetch(MODEL, &|_| {})
}

#[track_caller]
fn assert_whole(result: Result<ModelFiles, Error>) {
    assert!(fs::read(result.unwrap().folder().join(WEIGHTS)).unwrap() == weights());
}

#[track_caller]
fn assert_fails(hub: &Hub, phrases: &[&str]) {
    let message = fetch(hub).unwrap_err().to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
    assert!(matches!(fetch(&hub.clone().offline(true)), Err(Error::NotCached { .. })));
}

#[test]
fn a_download_lands_in_the_usual_cache_layout() {
    let (hub, cache) = client(&Server::with_faults([]).endpoint);
    let files = fetch(&hub).unwrap();
    let root = cache.path().join("models--owner--model");
    assert_eq!((files.name(), files.revision()), (MODEL, COMMIT));
    assert_eq!(files.folder(), root.join("snapshots").join(COMMIT));
    assert_eq!(fs::read_to_string(root.join("refs/main")).unwrap(), COMMIT);
    assert!(files.folder().join("1_Pooling/config.json").is_file());
    assert!(root.join(".no_exist").join(COMMIT).join("modules.json").is_file());
    assert_eq!(root.join("blobs").join(sha256(&weights())).is_file(), cfg!(unix));
    assert_whole(Ok(files));
}

#[test]
fn progress_rises_from_zero_to_the_size_of_the_file() {
    let (hub, _cache) = client(&Server::with_faults([]).endpoint);
    let (seen, size) = (Mutex::new(Vec::new()), weights().len() as u64);
    hub.fetch(MODEL, &|download| {
        if download.file == WEIGHTS {
            assert_eq!((download.model, download.total), (MODEL, Some(size)));
            seen.lock().unwrap().push(download.done);
        }
    })
    .unwrap();
    let seen = seen.into_inner().unwrap();
    assert!(seen.is_sorted() && seen.iter().any(|done| (1..size).contains(done)));
    assert_eq!((seen.first(), seen.last()), (Some(&0), Some(&size)));
}

#[test]
fn a_cached_model_costs_no_request() {
    let server = Server::with_faults([]);
    let (hub, _cache) = client(&server.endpoint);
    fetch(&hub).unwrap();
    let requests = server.request_count();
    assert_whole(fetch(&hub));
    assert_whole(fetch(&hub.offline(true)));
    assert_eq!(server.request_count(), requests);
}

#[test]
fn offline_with_no_model_sends_no_request_and_says_how_to_supply_a_folder() {
    let server = Server::with_faults([]);
    let (hub, _cache) = client(&server.endpoint);
    assert_fails(&hub.offline(true), &[MODEL, "offline", FOLDER_REMEDY]);
    assert_eq!(server.request_count(), 0);
}

#[test]
fn an_unreachable_hub_with_no_cached_model_says_how_to_supply_a_folder() {
    let endpoint = endpoint_that_hangs_up();
    let (hub, _cache) = client(&endpoint);
    assert_fails(&hub, &[MODEL, &endpoint, FOLDER_REMEDY]);
}

#[test]
fn an_interrupted_download_is_resumed() {
    for fault in [Fault::Cut(300_000), Fault::CutUnannounced(300_000)] {
        let server = Server::with_faults([fault]);
        let (hub, _cache) = client(&server.endpoint);
        assert_whole(fetch(&hub));
        assert_eq!(server.weight_downloads(), [0, 300_000]);
    }
}

#[test]
fn a_download_that_keeps_breaking_is_not_used_and_the_next_run_resumes_it() {
    let server = Server::with_faults([Fault::Cut(1000); 4]);
    let (hub, _cache) = client(&server.endpoint);
    assert_fails(&hub, &[WEIGHTS, "4000 bytes", "run again"]);
    assert_whole(fetch(&hub));
    assert_eq!(server.weight_downloads(), [0, 1000, 2000, 3000, 4000]);
}

#[test]
fn a_server_that_cannot_resume_starts_the_file_afresh() {
    let (hub, _cache) = client(&Server::with_faults([Fault::Cut(1000), Fault::IgnoredRange]).endpoint);
    assert_whole(fetch(&hub));
}

#[test]
fn altered_bytes_and_an_error_page_are_thrown_away() {
    let server = Server::with_faults([Fault::Cut(1000), Fault::FlippedBit, Fault::Status(503)]);
    let (hub, _cache) = client(&server.endpoint);
    assert_whole(fetch(&hub));
    assert_eq!(server.weight_downloads(), [0, 1000, 0, 0]);
}

#[test]
fn a_busy_hub_is_asked_four_times() {
    let (hub, _cache) = client(&Server::start(Script { busy: 7, ..Script::default() }).endpoint);
    assert_fails(&hub, &["HTTP 429", "try again in a few minutes"]);
    assert_whole(fetch(&hub));
}

#[test]
fn a_mirror_may_redirect_with_a_whole_url() {
    let server = Server::start(Script { has_absolute_redirects: true, ..Script::default() });
    let (hub, _cache) = client(&server.endpoint);
    assert_whole(fetch(&hub));
}

#[test]
fn a_stale_token_does_not_block_a_public_model() {
    let (hub, _cache) = client(&Server::with_faults([]).endpoint);
    assert_whole(fetch(&hub.token("stale")));
}

#[test]
#[cfg(unix)]
fn a_blob_that_was_moved_to_the_shared_store_is_still_intact() {
    let (hub, cache) = client(&Server::with_faults([]).endpoint);
    let files = fetch(&hub).unwrap();
    let (blob, shared) =
        (files.folder().join(WEIGHTS).canonicalize().unwrap(), cache.path().join("ab".repeat(32)));
    fs::rename(&blob, &shared).unwrap();
    std::os::unix::fs::symlink(&shared, &blob).unwrap();
    let integrity = || files.integrity().unwrap().into_iter().find(|it| it.0 == WEIGHTS).unwrap().1;
    assert_eq!(integrity(), reqclash_infer::Integrity::Intact);
    fs::write(&shared, "other bytes").unwrap();
    assert_eq!(integrity(), reqclash_infer::Integrity::Altered);
}

#[test]
fn concurrent_first_runs_share_one_download() {
    const RUNS: usize = 4;
    let server = Server::with_faults([]);
    let (hub, _cache) = client(&server.endpoint);
    // Every run has found the weights missing before any starts on them.
    let barrier = Barrier::new(RUNS);
    let run = || {
        let once = Once::new();
        assert_whole(hub.fetch(MODEL, &|download| {
            if download.file == WEIGHTS {
                once.call_once(|| _ = barrier.wait());
            }
        }));
    };
    thread::scope(|scope| (0..RUNS).for_each(|_| _ = scope.spawn(run)));
    assert_eq!(server.weight_downloads(), [0]);
}

#[test]
#[cfg(unix)]
fn a_deleted_blob_is_downloaded_again() {
    let (hub, _cache) = client(&Server::with_faults([]).endpoint);
    fs::remove_file(fetch(&hub).unwrap().folder().join(WEIGHTS).canonicalize().unwrap()).unwrap();
    assert_whole(fetch(&hub));
}

#[test]
fn an_unsupported_architecture_is_refused_before_its_weights_are_downloaded() {
    let mut script = Script::default();
    script.files.insert("config.json", br#"{"model_type": "llama"}"#.to_vec());
    let server = Server::start(script);
    let (hub, _cache) = client(&server.endpoint);
    assert_fails(&hub, &["`llama`", "`bert` and `mpnet`"]);
    assert!(server.weight_downloads().is_empty());
}

#[test]
fn a_required_file_that_the_model_lacks_is_named() {
    for file in [WEIGHTS, "config.json"] {
        let mut script = Script::default();
        script.files.remove(file);
        let (hub, _cache) = client(&Server::start(script).endpoint);
        assert_fails(&hub, &[&format!("has no {file}"), FOLDER_REMEDY]);
    }
}

#[test]
fn a_private_model_needs_its_token() {
    let server = Server::start(Script { token: Some("sesame"), ..Script::default() });
    let (hub, _cache) = client(&server.endpoint);
    assert_fails(&hub, &["check the spelling", "HF_TOKEN"]);
    assert_fails(&hub.clone().token("stale"), &["with the token from the caller", "renew"]);
    assert_whole(fetch(&hub.token("sesame")));
}

#[test]
fn a_malformed_commit_from_the_hub_never_becomes_a_path() {
    let server = Server::start(Script { refs: [("main", "../up")].into(), ..Script::default() });
    let (hub, cache) = client(&server.endpoint);
    assert_fails(&hub, &["no valid commit"]);
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
}

#[test]
fn a_cache_that_cannot_be_written_is_named_with_the_remedy() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let hub = Hub::new(&Server::with_faults([]).endpoint, file.path());
    assert_fails(&hub, &[file.path().to_str().unwrap(), "HF_HUB_CACHE"]);
}
