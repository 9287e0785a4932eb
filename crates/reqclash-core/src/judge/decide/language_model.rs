//! The language model's step. Its answer replaces the result so far.

use itertools::Itertools;

use crate::Error;
use crate::cost::Ledger;
use crate::judge::judgement::{self, Judgement, LargeModel, StepResult};
use crate::models::Models;
use crate::spec::{Specification, StatementId};

/// Has the model judge the pairs that wait for it.
pub(in crate::judge) fn ask(
    all: &mut [Judgement],
    specification: &Specification,
    models: &mut Models<'_>,
    ledger: &mut Ledger,
) -> Result<(), Error> {
    let queue = judgement::queue(all, LargeModel::Language);
    let input =
        |judgement: &&mut Judgement| judgement.pair().statements().map(|it| in_context(specification, it));
    let inputs = queue.iter().map(input).collect_vec();
    let texts = inputs.iter().map(|input| input.each_ref().map(String::as_str)).collect_vec();
    for (judgement, answer) in queue.into_iter().zip_eq(models.ask_language_model(&texts, ledger)?) {
        judgement.record(StepResult::LanguageModel(Box::new(answer)));
    }
    Ok(())
}

/// A statement's text, after the title that names its command and the conditions that it inherits.
fn in_context(specification: &Specification, statement: StatementId) -> String {
    let (requirements, own) = (specification.requirements(), specification.statement(statement).first());
    let text =
        requirements.inherited_conditions(own).chain([specification.text(statement).to_owned()]).join(", ");
    match requirements.naming_title(own) {
        Some(title) => format!("{title}: {text}"),
        None => text,
    }
}
