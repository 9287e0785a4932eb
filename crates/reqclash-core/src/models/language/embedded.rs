//! A T5 model in this process. It writes no JSON: its label is the likeliest of those offered.

use itertools::Itertools;
use reqclash_infer::{Choice, Error, Generation, Generator, TooLong};

use super::answer::{CUT_OFF, EMPTY};
use super::template::Question;
use super::{Answer, Labels, ModelVerdict};

/// How many questions are run together, before their answers are passed on.
const BATCH: usize = 16;
/// The longest reasoning that the model may write.
const REASONING_TOKENS: usize = 128;
const TOO_LONG: &str = "the prompt is too long for the language model; split the longer text";

pub(super) fn ask(
    model: &Generator,
    labels: Labels,
    questions: &[&Question],
    mut receive: impl FnMut(usize, Answer),
) -> Result<(), Error> {
    for (number, batch) in questions.chunks(BATCH).enumerate() {
        let batch_prepared = reason(model, batch)?;
        let prompts =
            batch_prepared.iter().filter_map(|prepared| prepared.prompt.as_deref().ok()).collect_vec();
        let mut choices = model.choose(&prompts, &labels.words())?.into_iter();
        for (at, prepared) in batch_prepared.into_iter().enumerate() {
            let choice = match &prepared.prompt {
                Ok(_) => choices.next().and_then(Result::ok).ok_or(TOO_LONG),
                Err(why) => Err(*why),
            };
            receive(number * BATCH + at, prepared.finish(choice, labels));
        }
    }
    Ok(())
}

/// A question with its reasoning, if any, ready for the model to choose a label.
struct Prepared {
    prompt: Result<String, &'static str>,
    reasoning: Option<Generation>,
}

/// Generates the reasoning, if the template has a place for it. All questions come from one template.
fn reason(model: &Generator, questions: &[&Question]) -> Result<Vec<Prepared>, Error> {
    let starts = questions.iter().map(|question| question.before_reasoning.as_str()).collect_vec();
    let Some(ends) = questions.iter().map(|it| it.after_reasoning.as_deref()).collect::<Option<Vec<_>>>()
    else {
        return Ok(starts
            .iter()
            .map(|&it| Prepared { prompt: Ok(it.to_owned()), reasoning: None })
            .collect());
    };
    let prepared =
        |(before_reasoning, reasoning, after_reasoning): (&&str, Result<Generation, TooLong>, &str)| {
            Prepared {
                prompt: match &reasoning {
                    Err(_) => Err(TOO_LONG),
                    Ok(it) if !it.is_complete => Err(CUT_OFF),
                    Ok(it) if it.text.trim().is_empty() => Err(EMPTY),
                    Ok(it) => Ok(format!("{before_reasoning}{}{after_reasoning}", it.text)),
                },
                reasoning: reasoning.ok(),
            }
        };
    Ok(itertools::izip!(&starts, model.generate(&starts, REASONING_TOKENS)?, ends).map(prepared).collect())
}

impl Prepared {
    fn finish(self, choice: Result<Choice, &str>, labels: Labels) -> Answer {
        let reasoning = self.reasoning.as_ref();
        Answer {
            tokens_in: reasoning.map_or(0, |it| it.tokens_in) + choice.as_ref().map_or(0, |it| it.tokens_in),
            tokens_out: reasoning.map_or(0, |it| it.tokens_out)
                + choice.as_ref().map_or(0, |it| it.tokens_out),
            result: choice
                .and_then(|choice| likeliest_verdict(&choice.probabilities, labels, self.reasoning))
                .map_err(Into::into),
        }
    }
}

fn likeliest_verdict(
    probabilities: &[f32],
    labels: Labels,
    reasoning: Option<Generation>,
) -> Result<ModelVerdict, &'static str> {
    let likeliest = probabilities.iter().position_max_by(|a, b| a.total_cmp(b));
    let (at, &neutral) = likeliest
        .zip(probabilities.last().filter(|neutral| neutral.is_finite()))
        .ok_or("the model gives the labels no probabilities")?;
    Ok(ModelVerdict::new(labels.all()[at].verdict, neutral, reasoning.map(|it| it.text)))
}
