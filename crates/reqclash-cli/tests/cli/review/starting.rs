use std::net::TcpListener;

use super::{damage_decisions, project};
use crate::NO_MODEL;

#[test]
fn standard_input_is_refused() {
    project().run(&format!("review - --no-open {NO_MODEL}")).assert_refused(&["standard input", "to a file"]);
}

#[test]
fn a_port_that_is_taken_is_refused() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    project()
        .run(&format!("review spec.csv --no-open --port {port} {NO_MODEL}"))
        .assert_refused(&[&port, "--port"]);
}

#[test]
fn damaged_decisions_are_refused() {
    let project = project();
    damage_decisions(&project);
    project.run(&format!("review spec.csv --no-open {NO_MODEL}")).assert_refused(&[super::DECISIONS]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_gets_the_token_in_a_private_file_and_not_on_its_command_line() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let project = project();
    fs::write(project.path("xdg-open"), "#!/bin/sh\nprintf %s \"$*\" >noting && /bin/mv noting opened\n")
        .unwrap();
    fs::set_permissions(project.path("xdg-open"), fs::Permissions::from_mode(0o700)).unwrap();
    let mut command = project.command(&format!("review spec.csv --by tester {NO_MODEL}"));
    let review = super::Review::start(command.env("PATH", project.path("")).env("TMPDIR", project.path("")));

    let file = super::eventually(|| fs::read_to_string(project.path("opened")).map_err(|it| it.to_string()));
    assert!(!file.contains(&review.token));
    assert!(fs::read_to_string(&file).unwrap().contains(&review.url));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o077, 0);
}
