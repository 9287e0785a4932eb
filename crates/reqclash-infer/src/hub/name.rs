//! Names on the hub, `owner/model` or `owner/model@revision`, and the commits of the default models.

use crate::Error;

/// The commit that each default model's name means without a revision. Fitted weights, recorded reference
/// outputs and published figures hold for these commits, so a change on the hub must not reach users unasked.
const PINNED: [(&str, &str); 6] = [
    ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    ("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"),
    ("cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"),
    ("facebook/bart-large-mnli", "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce"),
    ("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"),
    ("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab"),
];

/// The default branch of every repository on the hub.
pub(super) const MAIN: &str = "main";

/// The lengths of a full commit hash, in SHA-1 and in SHA-256.
const COMMIT_LENGTHS: [usize; 2] = [40, 64];

/// A model's name on the hub, whose parts are safe to use in paths and URLs.
#[derive(Clone, Copy)]
pub(super) struct HubName<'a> {
    /// The whole name, as the user wrote it.
    pub(super) given: &'a str,
    pub(super) repository: &'a str,
    pub(super) revision: Revision<'a>,
}

/// Which commit of a repository a name means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Revision<'a> {
    /// A full commit hash, from the name or from [`PINNED`].
    Commit(&'a str),
    /// A branch, a tag or a shortened hash, which the hub resolves to a commit.
    Ref(&'a str),
    /// No revision is named or pinned, so any commit that was `main` when it was cached will do.
    Unspecified,
}

impl<'a> HubName<'a> {
    pub(super) fn parse(given: &'a str) -> Result<Self, Error> {
        let (repository, revision) = match given.split_once('@') {
            Some((repository, revision)) => (repository, Some(revision)),
            None => (given, PINNED.iter().find(|(name, _)| *name == given).map(|(_, commit)| *commit)),
        };
        if !repository.splitn(2, '/').all(is_plain_word) {
            return Err(Error::InvalidName { name: given.to_owned() });
        }
        let revision = match revision {
            None => Revision::Unspecified,
            Some(commit) if is_commit(commit) => Revision::Commit(commit),
            Some(name) if name.split('/').all(is_plain_word) => Revision::Ref(name),
            Some(_) => return Err(Error::MalformedRevision { model: given.to_owned() }),
        };
        Ok(Self { given, repository, revision })
    }
}

impl<'a> Revision<'a> {
    /// The revision as the hub and the cache's `refs` folder know it.
    pub(super) fn as_str(self) -> &'a str {
        match self {
            Self::Commit(name) | Self::Ref(name) => name,
            Self::Unspecified => MAIN,
        }
    }
}

fn is_commit(revision: &str) -> bool {
    COMMIT_LENGTHS.contains(&revision.len())
        && revision.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
}

/// Whether `word` is safe as one component of a path or a URL.
pub(super) fn is_plain_word(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn revision(name: &str) -> Revision<'_> {
        HubName::parse(name).unwrap().revision
    }

    #[test]
    fn paths_are_not_taken_for_hub_names() {
        for name in ["gpt2", "intfloat/e5-small-v2", "owner/model_1.5"] {
            assert_eq!(revision(name), Revision::Unspecified);
        }
        for path in ["", "./model", "/model", "a/b/c", "a/..", "a/", "my model", "@main", "./model@main"] {
            assert!(matches!(HubName::parse(path), Err(Error::InvalidName { .. })), "{path}");
        }
    }

    #[test]
    fn only_a_full_hash_is_a_commit() {
        let commit = PINNED[0].1;
        assert_eq!(revision(&format!("a/b@{commit}")), Revision::Commit(commit));
        for name in [MAIN, "v1.0", "refs/pr/7", &commit[..7]] {
            assert_eq!(revision(&format!("a/b@{name}")), Revision::Ref(name));
        }
    }

    #[test]
    fn a_default_model_is_pinned_unless_a_revision_is_named() {
        for (name, commit) in PINNED {
            assert_eq!(revision(name), Revision::Commit(commit));
            assert_eq!(revision(&format!("{name}@main")), Revision::Ref(MAIN));
        }
    }
}
