//! `reqclash.toml`: where it is found, what it sets, and what is refused.

mod trust;

use crate::{BRAKES, Project, Run};

const RULES: &str = "retriever = 'graph'\njudge = 'rules'\n";
const STATUSES: &str = "id,text,Status\nL-1,The lid shall lock.,Approved\nL-2,The lid shall never lock.,Rejected\nL-3,The lid shall not lock.,Draft\n";

/// `more` starts on line 4.
fn project(more: &str) -> Project {
    let settings = format!("{RULES}paths = ['spec/brakes.csv']\n{more}");
    Project::with(&[("reqclash.toml", &settings), ("spec/brakes.csv", BRAKES), (".git/HEAD", "")])
}

fn run_in(project: &Project, folder: &str, args: &str) -> Run {
    Run::of(project.command(args).current_dir(project.path(folder)))
}

#[test]
fn version_1_configures_a_check_anywhere_in_the_repository() {
    let project = Project::with(&[
        ("reqclash.toml", include_str!("version-1.toml")),
        ("spec/lid.csv", STATUSES),
        ("spec/old/horn.csv", "id,text,Status\nH-1,The horn shall sound.,Draft\n"),
        ("src/deep/main.c", ""),
        (".git/HEAD", ""),
    ]);
    for folder in ["", "spec", "src/deep"] {
        let run = run_in(&project, folder, "check");
        assert_eq!((run.status, run.findings()), (Some(0), vec!["L-1 L-3 conflict[negation]".to_owned()]));
        assert_eq!(run.json()["counts"]["requirements"], 2, "in {folder:?}");
    }
}

#[test]
fn the_search_ends_at_the_git_root_and_then_tries_beside_the_specification() {
    let project = Project::with(&[
        ("reqclash.toml", "broken"),
        ("repo/.git", ""),
        ("loose/brakes.csv", BRAKES),
        ("repo/a/brakes.csv", BRAKES),
        ("repo/a/reqclash.toml", RULES),
        ("repo/b/lid.csv", STATUSES),
        ("repo/b/reqclash.toml", RULES),
    ]);
    assert_eq!(run_in(&project, "loose", "read brakes.csv").status, Some(0));
    let run = run_in(&project, "repo", "check a/brakes.csv");
    assert_eq!((run.status, run.stderr.replace('\\', "/")), (Some(1), "settings: a/reqclash.toml\n".into()));
    run_in(&project, "repo", "check a b").assert_refused(&[
        &"a/reqclash.toml and b/reqclash.toml".replace('/', std::path::MAIN_SEPARATOR_STR),
        "--config",
    ]);
    assert_eq!(run_in(&project, "repo", "check a b --config b/reqclash.toml").status, Some(1));
    assert_eq!(project.run("read loose --no-config").status, Some(0));
    project.run("read loose --config gone.toml").assert_refused(&["gone.toml: cannot read"]);
}

#[test]
fn each_command_takes_the_keys_that_it_has_flags_for() {
    let project = project("output = 'report.json'\ndecisions = 'ours.toml'\nfail-on = 'never'");
    assert!(project.run("read").stdout.contains("Read 3 requirements"));
    assert!(project.run("explain B-1 B-3").stdout.contains("conflict"));
    project.run("explain B-1").assert_refused(&["<B>"]);
    let ask = Run::of(project.command("ask").arg("The horn shall not sound twice."));
    assert_eq!((ask.status, ask.stdout.contains("conflict[")), (Some(0), true));
    assert!(!project.path("report.json").exists());
    assert_eq!(run_in(&project, "spec", "decide --all --as accepted").status, Some(0));
    assert_eq!(run_in(&project, "spec", "check --fail-on conflict").status, Some(0));
    assert!(project.path("ours.toml").exists() && project.path("report.json").exists());
    let help = project.run("study --help").stdout;
    assert!(help.contains("--output") && !help.contains("--config"), "{help}");
}

#[test]
fn a_flag_overrides_its_own_setting_and_those_that_conflict_with_it() {
    let project =
        project("country = 'France'\nfail-on = 'never'\noutput = 'report.txt'\nslm = 'flan-t5-small'");
    let run = project.run("check --grid-intensity 123 --fail-on conflict --format json --judge rules");
    assert_eq!(run.status, Some(1), "{}", run.stderr);
    assert!(run.json()["footprint"].to_string().contains("123"));
    project.run("read -- other.csv").assert_refused(&["other.csv"]);
}

#[test]
fn a_switch_can_be_turned_off() {
    let project = project("quiet = true\nshow-dismissed = false");
    assert!(!project.run("check").stdout.contains("Footprint"));
    assert!(project.run("check --unset quiet").stdout.contains("Footprint"));
    project.run("check --unset quite").assert_refused(&["did you mean `quiet`"]);
}

#[test]
fn a_mistake_is_refused_with_its_line_and_a_remedy() {
    for (line, remedy) in [
        ("fail_on = 'never'", "did you mean `fail-on`?"),
        ("zzz = 1", "check --help"),
        ("fail-on = 'nevr'", "did you mean \"never\"?"),
        ("rows = 7", "auto, requirements, prose"),
        ("k = -1", "a whole number"),
        ("k = 0", "at least 1"),
        ("k = [1, 2]", "not a list"),
        ("min-confidence = 50", "between 0 and 1"),
        ("country = 'Narnia'", "Narnia"),
        ("votes = 3", "--slm"),
        ("offline = 'yes'", "true or false"),
        ("where = 'Status'", "Status=Approved"),
        ("fail-on = never", "as in fail-on = \"conflict\""),
        ("judge = 'nli'", "once"),
        ("[check]", "no sections"),
        ("all = true", "pass --all"),
        ("version = 2\nfuture = true", "update reqclash"),
        ("version = '1'", "write version = 1"),
    ] {
        project(line).run("check").assert_refused(&["reqclash.toml:4: ", remedy]);
    }
    let both = project("country = 'France'\ngrid-intensity = 50");
    both.run("check").assert_refused(&["reqclash.toml:5: ", "cannot be used with"]);
    let lone_url = project("slm-url = 'http://127.0.0.1:0'");
    lone_url
        .run("check --config reqclash.toml --unset judge")
        .assert_refused(&["reqclash.toml:4: ", "needs --slm "]);
}

#[test]
fn a_bad_flag_is_not_blamed_on_the_file() {
    let run = project("").run("check -k 0");
    run.assert_refused(&["error: k, the number of neighbours"]);
}
