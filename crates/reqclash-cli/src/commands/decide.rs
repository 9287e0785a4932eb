//! `reqclash decide`

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use itertools::Itertools;
use reqclash::{Check, Decision, Finding, Report, Side, State, Status};
use reqclash_core::spec;

use crate::args::{PipelineArgs, ReviewerArgs, SinceArgs};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::output::report::{Import, Sheet};
use crate::output::text::summary;
use crate::output::text::wording::{counted, listed};
use crate::terminal::safe_line;
use crate::{progress, terminal};

/// A shorter prefix of a fingerprint could match by accident.
const MIN_FINGERPRINT_PREFIX: usize = 6;

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("what").required(true).args(["finding", "all", "import", "prune"])))]
pub(super) struct DecideArgs {
    /// A finding, by its fingerprint, its number (F3) or its requirement ids; may be repeated. With ids, it may also
    /// be a conflict that the check does not find
    #[arg(long, short, requires = "state")]
    finding: Vec<String>,
    /// Every finding that has no decision, to adopt reqclash on an existing specification
    #[arg(long, requires = "state")]
    all: bool,
    /// Take the decisions from a CSV or XLSX report that has been filled in
    #[arg(long, value_name = "FILE", conflicts_with = "state")]
    import: Option<PathBuf>,
    /// Remove the decisions on findings that are resolved
    #[arg(long, conflicts_with = "state")]
    prune: bool,
    /// The decision
    #[arg(long = "as", value_name = "DECISION")]
    state: Option<Choice>,
    /// The reason for the decision
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    why: String,
    #[command(flatten)]
    reviewer: ReviewerArgs,
    #[command(flatten)]
    since: SinceArgs,
    #[command(flatten)]
    pipeline: PipelineArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Choice {
    /// It is real, and fails the check until it is fixed
    Confirmed,
    /// It is not real
    FalseAlarm,
    /// It is real, and may stay
    Accepted,
    /// Withdraw the decision
    Undecided,
}

pub(super) fn run(args: &DecideArgs) -> anyhow::Result<Exit> {
    let paths = &args.pipeline.input.paths();
    let decisions = args.reviewer.decisions.for_input(&args.pipeline.input);
    let sheet = args.import.as_deref().map(Sheet::read).transpose()?;
    let check = progress::attach(args.pipeline.check()?).decisions(decisions.clone());
    let report = args.since.apply(check.clone()).files(paths)?;
    terminal::print_notices(&report.notices);
    let file = safe_line(&decisions.path().to_string_lossy());
    if args.prune {
        let removed = counted(decisions.prune(&report)?, "decision");
        Destination::Stdout.write(|out, _| writeln!(out, "Removed {removed} from {file}."))?;
        terminal::warn(
            summary::unread(&report)
                .map(|unread| format!("{unread} Until it is, no finding counts as resolved")),
        );
        return Ok(Exit::Success);
    }
    let manual = args.manual_findings(&check, &report)?;
    let changes = match sheet {
        Some(sheet) => {
            let Import { changes, notices } = sheet.import(&report, &args.reviewer.name(), &args.why);
            terminal::warn(notices);
            changes
        }
        None => args.changes(&report, &manual)?,
    };
    decisions.record(changes.iter().cloned())?;
    Destination::Stdout.write(|out, _| {
        for (finding, decision) in &changes {
            let is_added = manual.iter().any(|it| it.fingerprint == finding.fingerprint);
            writeln!(out, "{}", safe_line(&describe(finding, decision.as_ref(), is_added)))?;
        }
        writeln!(out, "Recorded {} in {file}.", counted(changes.len(), "change"))
    })?;
    Ok(Exit::Success)
}

fn describe(finding: &Finding, decision: Option<&Decision>, is_added: bool) -> String {
    let (id, verdict, ids) = (&finding.id, finding.verdict, listed(finding.sides().map(|side| &side.id)));
    let state = decision.map_or("undecided".to_owned(), |it| it.state.to_string());
    match &finding.decision {
        _ if is_added => format!("Added the conflict of {ids}, which this check does not report: {state}"),
        Some(old) => format!("{id} ({verdict} of {ids}): {state}; it was {old}"),
        None => format!("{id} ({verdict} of {ids}): {state}"),
    }
}

impl DecideArgs {
    /// A finding for each list of ids that is decided to be real, and that the report lacks.
    fn manual_findings(&self, check: &Check, report: &Report) -> anyhow::Result<Vec<Finding>> {
        let is_real = matches!(self.state, Some(Choice::Confirmed | Choice::Accepted));
        let is_unreported =
            |name: &str| name.contains(',') && !all_findings(report).any(|it| is_named(it, name));
        let lists = self.finding.iter().filter(|name| is_real && is_unreported(name));
        let paths = &self.pipeline.input.paths();
        let finding = |list: &String| {
            let requirements = check.read(paths)?.requirements;
            let is_id =
                |name: &str| requirements.iter().any(|it| spec::is_named(name.trim(), &it.source, &it.id));
            let finding = check.manual_finding(split_ids(list, is_id), paths);
            finding.with_context(|| format!("there is no finding {list:?}, and none can be added"))
        };
        lists.map(finding).try_collect()
    }

    fn changes<'r>(
        &self,
        report: &'r Report,
        manual: &'r [Finding],
    ) -> anyhow::Result<Vec<(&'r Finding, Option<Decision>)>> {
        let state = match self.state {
            Some(Choice::Confirmed) => Some(State::Confirmed),
            Some(Choice::FalseAlarm) => Some(State::FalseAlarm),
            Some(Choice::Accepted) => Some(State::Accepted),
            Some(Choice::Undecided) | None => None,
        };
        ensure!(
            state.is_some() || !self.all,
            "--all takes the undecided findings; withdraw a decision with --finding"
        );
        let decision = state.map(|state| Decision::new(state, self.reviewer.name(), &self.why));
        let undecided = report.findings.iter().filter(|finding| self.all && finding.status != Status::Known);
        let findings: Vec<_> = self
            .finding
            .iter()
            .map(|name| find(all_findings(report).chain(manual), name))
            .chain(undecided.map(Ok))
            .try_collect()?;
        Ok(findings.into_iter().map(|finding| (finding, decision.clone())).collect())
    }
}

/// A finding that is older than the change must not be taken for one that the check misses.
fn all_findings(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().chain(report.since.iter().flat_map(|it| &it.older))
}

/// Whether the finding has this number, this start of a fingerprint, or these requirement ids.
fn is_named(finding: &Finding, name: &str) -> bool {
    finding.id.eq_ignore_ascii_case(name)
        || (name.len() >= MIN_FINGERPRINT_PREFIX && finding.fingerprint.starts_with(name))
        || lists_sides(name, &finding.sides().collect_vec())
}

fn find<'r>(findings: impl Iterator<Item = &'r Finding>, name: &str) -> anyhow::Result<&'r Finding> {
    match findings.filter(|it| is_named(it, name)).unique_by(|it| &it.fingerprint).collect_vec()[..] {
        [only] => Ok(only),
        [] => bail!("there is no finding {name:?}; give the files and flags of the check that showed it"),
        ref several => bail!(
            "{name:?} may be {}; give a fingerprint",
            several.iter().map(|it| &it.fingerprint).join(" or ")
        ),
    }
}

/// Whether `list` names each of `sides` once, in any order. An id may contain a comma, so every comma is tried
/// as the separator.
fn lists_sides(list: &str, sides: &[&Side]) -> bool {
    let names = |name: &str, side: &Side| spec::is_named(name.trim(), &side.source, &side.id);
    if let [only] = sides {
        return names(list, only);
    }
    list.match_indices(',').any(|(comma, _)| {
        let mut first = sides.iter().positions(|side| names(&list[..comma], side));
        first.any(|at| lists_sides(&list[comma + 1..], &[&sides[..at], &sides[at + 1..]].concat()))
    })
}

/// Splits a list at its commas, except for those within an id.
fn split_ids(list: &str, is_id: impl Fn(&str) -> bool) -> Vec<&str> {
    let (mut ids, mut rest) = (Vec::new(), list);
    while !is_id(rest)
        && let Some(first) = rest.find(',')
    {
        let comma = rest.match_indices(',').map(|(at, _)| at).find(|&at| is_id(&rest[..at])).unwrap_or(first);
        ids.push(rest[..comma].trim());
        rest = &rest[comma + 1..];
    }
    ids.push(rest.trim());
    ids
}
