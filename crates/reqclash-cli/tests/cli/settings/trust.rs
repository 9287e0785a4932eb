//! A file that was only found can do less than one that the user names.

use std::fs;

use super::{RULES, project, run_in};
use crate::slm::server::{Response, Server};
use crate::{BRAKES, Project};

/// A checked-out repository, and a private file beside it.
fn checkout(settings: &str) -> Project {
    Project::with(&[
        ("repo/reqclash.toml", &format!("{RULES}{settings}")),
        ("repo/.git/config", ""),
        ("repo/spec/brakes.csv", BRAKES),
        ("private/brakes.csv", BRAKES),
    ])
}

#[test]
fn an_untrusted_file_cannot_send_requirements_to_a_server() {
    let server = Server::start(|_| Response::verdict("neutral"));
    let settings =
        format!("retriever = 'all-pairs'\njudge = 'slm'\nslm = 'tiny'\nslm-url = '{}'", server.url);
    let project = Project::with(&[("reqclash.toml", &settings), ("brakes.csv", BRAKES)]);
    project.run("check brakes.csv").assert_refused(&["reqclash.toml:4", "pass --slm-url", "--config"]);
    assert_eq!(server.requests().len(), 0);
    for (consent, requests) in [("--config reqclash.toml", 3), (&format!("--slm-url {}", server.url), 6)] {
        let run = project.run(&format!("check brakes.csv --no-cache {consent}"));
        assert_eq!((run.status, server.requests().len()), (Some(0), requests), "{}", run.stderr);
    }
}

#[test]
fn an_untrusted_file_cannot_name_the_reviewer() {
    let project = project("by = 'Quality'");
    project.run("decide --all --as accepted").assert_refused(&["reqclash.toml:4", "pass --by"]);
    assert_eq!(project.run("decide --all --as accepted --config reqclash.toml").status, Some(0));
    assert!(fs::read_to_string(project.path("spec/reqclash-decisions.toml")).unwrap().contains("Quality"));
}

#[test]
fn an_untrusted_file_cannot_name_a_path_outside_its_folder() {
    for key in
        ["output", "decisions", "glossary", "prompt-file", "embedding-model", "entailment-model", "slm"]
    {
        for path in ["../private/new", "./gone/../../private/new", ".git/config"] {
            let run = run_in(&checkout(&format!("{key} = '{path}'")), "repo", "check spec");
            run.assert_refused(&["reqclash.toml:3", &format!("pass --{key}"), "--config"]);
        }
    }
    let project = checkout("");
    fs::write(project.path("repo/reqclash.toml"), format!("{RULES}paths = {:?}", project.path("private")))
        .unwrap();
    run_in(&project, "repo", "check").assert_refused(&["reqclash.toml:3", "pass the paths"]);
    assert_eq!(run_in(&project, "repo", "check --config reqclash.toml").status, Some(1));
}

#[cfg(unix)]
#[test]
fn an_untrusted_file_cannot_leave_its_folder_through_a_link() {
    for (setting, link, target) in [
        ("paths = 'link'", "link", "private"),
        ("paths = 'spec'", "spec/more.csv", "private/brakes.csv"),
        ("paths = 'spec'\noutput = 'link/new.txt'", "link", "private"),
        ("paths = 'spec'\noutput = 'dangling.txt'", "dangling.txt", "private/new.txt"),
        ("embedding-model = 'spec'", "spec/config.json", "private/brakes.csv"),
    ] {
        let project = checkout(setting);
        std::os::unix::fs::symlink(project.path(target), project.path("repo").join(link)).unwrap();
        run_in(&project, "repo", "check").assert_refused(&["leads out of the file's folder", link]);
        assert!(!project.path("private/new.txt").exists());
    }
    let project = checkout("");
    std::os::unix::fs::symlink("../repo/reqclash.toml", project.path("private/reqclash.toml")).unwrap();
    project.run("check private").assert_refused(&["not a file in its own folder"]);
}
