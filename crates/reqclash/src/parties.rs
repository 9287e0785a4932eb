//! A check of one party's document against the other's.

use std::path::{self, Path, PathBuf};

use itertools::Itertools;
use reqclash_core::atomic::resolve;
use reqclash_core::spec::Reading;
use reqclash_core::{Finding, Message, Outcome};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::loaded::LoadedSpecification;
use crate::{Error, ErrorKind, Party, Setting, Side};

/// The two sides of a check [against](crate::Check::against) other files.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Parties {
    /// How many requirements are theirs.
    pub theirs: usize,
    /// How many are ours.
    pub ours: usize,
    /// Our requirements that are in no finding, and that none of theirs resembles. This is only a hint: one may be
    /// answered in other words, and one that is not listed may be unanswered.
    pub unmatched: Vec<Side>,
}

impl Parties {
    pub(crate) fn new(loaded: &LoadedSpecification, outcome: &Outcome) -> Option<Self> {
        let in_findings: FxHashSet<_> = outcome.findings.iter().flat_map(Finding::requirements).collect();
        let unmatched = loaded
            .of_party(Party::Ours)
            .filter(|it| !in_findings.contains(it) && !outcome.with_counterpart.contains(it));
        loaded.has_two_parties.then(|| Self {
            theirs: loaded.of_party(Party::Theirs).count(),
            ours: loaded.of_party(Party::Ours).count(),
            unmatched: unmatched.map(|it| Side::new(&loaded.requirements[it], &[])).collect(),
        })
    }
}

/// Gives each requirement the party of the innermost path that holds its file, if there are any paths of `ours`.
pub(crate) fn assign(reading: &mut Reading, theirs: &[PathBuf], ours: &[PathBuf]) {
    if ours.is_empty() {
        return;
    }
    // A file is within a path as both are spelt, or else once links and `..` are resolved.
    let forms = |path: &Path| [path::absolute(path).unwrap_or_else(|_| path.to_owned()), resolve(path)];
    let roots = [(Party::Ours, ours), (Party::Theirs, theirs)].into_iter();
    let roots = roots.flat_map(|(party, paths)| paths.iter().map(move |it| (party, forms(it)))).collect_vec();
    for file in reading.requirements.chunk_by_mut(|a, b| a.source == b.source) {
        let path = forms(Path::new(if &*file[0].source == "<stdin>" { "-" } else { &file[0].source }));
        let holders =
            roots.iter().filter(|(_, root)| path.iter().zip(root).any(|(path, root)| path.starts_with(root)));
        let party = holders.max_by_key(|(_, [_, root])| root.iter().count()).map_or(Party::Theirs, |it| it.0);
        file.iter_mut().for_each(|it| it.party = Some(party));
    }
}

/// With an empty side, a check would pass without having compared anything.
pub(crate) fn ensure_both(loaded: &LoadedSpecification) -> Result<(), Error> {
    let Some(empty) =
        [Party::Theirs, Party::Ours].into_iter().find(|&it| loaded.of_party(it).next().is_none())
    else {
        return Ok(());
    };
    let text = format!(
        "no requirement is {empty}; name different files on the two sides, and see that no filter leaves one side out"
    );
    Err(ErrorKind::Input.because(Message::new(text, &[Setting::Against])))
}
