//! Colour, `--quiet` and completions.

use crate::{BRAKES, NO_MODEL, Project, Run};

#[test]
fn no_color_applies_to_reports_errors_help_and_usage() {
    let project = Project::with(&[("brakes.csv", BRAKES)]);
    for args in [
        &format!("check brakes.csv {NO_MODEL}"),
        "read gone.csv",
        "check --help",
        "check --nonsense",
        "models list",
    ] {
        let has_colour = |no_color| {
            let run = Run::of(project.command(args).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color));
            (run.stdout + &run.stderr).contains('\x1b')
        };
        assert_eq!([has_colour(""), has_colour("1")], [true, false], "{args}");
    }
}

#[test]
fn quiet_leaves_the_findings_the_headline_and_what_was_not_checked() {
    let project = Project::with(&[("spec/brakes.csv", BRAKES), ("spec/torn.xlsx", "PK\x03\x04")]);
    for args in [format!("-q check spec {NO_MODEL}"), format!("check spec {NO_MODEL} --quiet")] {
        let run = project.run(&args);
        assert!(
            run.stdout.contains("\nconflict[bound]")
                && run.stdout.ends_with("read. 1 conflict in 3 requirements.\n")
        );
        assert!(run.stderr.contains("not checked"), "{}", run.stderr);
        assert_eq!(run.status, Some(3));
    }
}

/// util-linux's `script` runs the command in a pseudo-terminal.
#[cfg(target_os = "linux")]
#[test]
fn in_a_terminal_no_color_leaves_a_plain_bar_and_quiet_leaves_no_bar_or_warning() {
    use crate::slm::server::{Response, Server};

    let (project, server) =
        (Project::with(&[("brakes.csv", BRAKES)]), Server::start(|_| Response::verdict("neutral")));
    let screen = |no_color, flag| {
        let line = format!(
            "\"$REQCLASH\" check brakes.csv --retriever all-pairs --judge slm --slm tiny --slm-url {} --no-cache {flag}",
            server.url
        );
        let mut script = std::process::Command::new("script");
        script.args(["-qec", &line, "/dev/null"]).current_dir(project.path(""));
        script.envs([("REQCLASH", env!("CARGO_BIN_EXE_reqclash")), ("TERM", "xterm"), ("SHELL", "/bin/sh")]);
        script.env_remove("NO_COLOR").envs(Option::map(no_color, |value| ("NO_COLOR", value)));
        Run::of(&mut script).stdout
    };
    // A style is the one escape sequence that ends in "m". The others move the cursor.
    let has_style = |screen: &str| {
        screen.split("\x1b[").skip(1).any(|it| it.chars().find(char::is_ascii_alphabetic) == Some('m'))
    };
    assert!(has_style(&screen(None, "")));
    let plain = screen(Some("1"), "");
    assert!(
        plain.contains("Asking the language model") && plain.contains("warning") && !has_style(&plain),
        "{plain}"
    );
    assert_eq!(screen(Some("1"), "--quiet").trim(), "No finding in 3 requirements.");
}

#[test]
fn each_shell_gets_every_flag_whatever_the_settings() {
    let project = Project::with(&[("reqclash.toml", "broken")]);
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = project.run(&format!("completions {shell}")).stdout;
        assert!(["fail-on", "no-config", "models"].iter().all(|word| script.contains(word)), "{shell}");
    }
    project.run("completions dos").assert_refused(&["bash"]);
}
