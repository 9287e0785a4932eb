//! The fields of a request that not every server accepts.

use serde_json::{Value, json};

use super::Fault;

/// How many alternatives are asked for at each token. Every known server allows 20.
const ALTERNATIVES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extra {
    Logprobs,
    /// Turns thinking off in Ollama.
    ReasoningEffort,
    /// Turns thinking off in vLLM and llama.cpp.
    TemplateArguments,
}

impl Extra {
    pub(super) const ALL: [Self; 3] = [Self::Logprobs, Self::ReasoningEffort, Self::TemplateArguments];

    pub(super) fn add_to(self, body: &mut Value) {
        body[self.field()] = match self {
            Self::Logprobs => {
                body["top_logprobs"] = ALTERNATIVES.into();
                true.into()
            }
            Self::ReasoningEffort => "none".into(),
            Self::TemplateArguments => json!({"enable_thinking": false}),
        };
    }

    /// Those of the `sent` fields that may have caused the fault: any that it names or, after a bad request that names
    /// none, the two that are not part of OpenAI's API for every model.
    pub(super) fn suspected(sent: &[Self], fault: &Fault) -> Vec<Self> {
        let Fault::Rejected { status, message } = fault else { return Vec::new() };
        let (named, others): (Vec<_>, Vec<_>) =
            sent.iter().partition(|it| message.to_lowercase().contains(it.field()));
        if named.is_empty() && matches!(status, 400 | 422) {
            return others.into_iter().filter(|&it| it != Self::Logprobs).collect();
        }
        named
    }

    fn field(self) -> &'static str {
        match self {
            Self::Logprobs => "logprobs",
            Self::ReasoningEffort => "reasoning_effort",
            Self::TemplateArguments => "chat_template_kwargs",
        }
    }
}
