//! What a language model is shown of a statement, and the finding that its judgement amounts to.

use itertools::Itertools;

use super::Vocabulary;
use crate::retrieve::Candidate;
use crate::slm::Judgement;
use crate::{Finding, Kind, Step, Verdict};

impl Vocabulary<'_> {
    /// A statement's text, after the title that names its trigger and the conditions that it inherits.
    pub(crate) fn in_context(&self, statement: usize) -> String {
        let specification = self.specification;
        let own = specification.statements()[statement].first();
        let conditions = |ancestor: usize| {
            let conditions = specification.frames()[ancestor].clauses.iter().flat_map(|it| &it.conditions);
            let text = &specification.requirements()[ancestor].text;
            conditions.filter(|it| it.narrows()).map(|it| it.span.quote(text))
        };
        let inherited = specification.ancestors(own).collect_vec().into_iter().rev().flat_map(conditions);
        let text = inherited.unique().chain([specification.text(statement).to_owned()]).join(", ");
        match specification.naming_title(own) {
            Some(title) => format!("{title}: {text}"),
            None => text,
        }
    }

    /// The language model's finding, unless it judges the pair neutral. Where it confirms a `first`
    /// opinion, that one's marks and reason are kept, since they say more.
    pub(crate) fn by_language_model(
        &self,
        pair: Candidate,
        judgement: Judgement,
        first: Option<Finding>,
    ) -> Option<Finding> {
        let verdict = judgement.verdict?;
        let (kind, claim) = match verdict {
            Verdict::Conflict => (Kind::Contradiction, "no system can meet both"),
            Verdict::Mismatch => (Kind::Wording, "they state one obligation in different terms"),
            Verdict::Duplicate => (Kind::Paraphrase, "they mean the same"),
        };
        let reason = match judgement.reasoning {
            Some(it) => format!("The language model reasons: {}", it.split_whitespace().join(" ")),
            None => format!("The language model finds that {claim}."),
        };
        let confirmed = first.filter(|first| first.verdict == verdict);
        let finding = confirmed.unwrap_or_else(|| self.finding(pair, verdict, kind, reason));
        Some(Finding { confidence: judgement.confidence, decided_by: Step::Slm, ..finding })
    }
}
