//! A field is an instruction and then its result, between marks that may lie paragraphs apart.

use crate::{limit, wording};

const CONTENTS: &[&str] = &["toc", "index", "toa"];

/// The fields that are open, outermost first.
#[derive(Default)]
pub(super) struct Fields(Vec<Field>);

enum Field {
    Instruction(String),
    Result { is_contents: bool },
}

impl Fields {
    pub(super) fn mark(&mut self, kind: &str) {
        match kind {
            "begin" if self.0.len() < limit::DEPTH => self.0.push(Field::Instruction(String::new())),
            "separate" => self.0.last_mut().into_iter().for_each(Field::end_instruction),
            "end" => drop(self.0.pop()),
            _ => {}
        }
    }

    pub(super) fn instruct(&mut self, text: &str) {
        if let Some(Field::Instruction(instruction)) = self.0.last_mut() {
            instruction.push_str(text);
        }
    }

    /// Keeps a field that lost its other marks from swallowing the rest of the document.
    pub(super) fn end_paragraph(&mut self) {
        self.0.iter_mut().for_each(Field::end_instruction);
    }

    pub(super) fn is_in_instruction(&self) -> bool {
        self.0.iter().any(|field| matches!(field, Field::Instruction(_)))
    }

    pub(super) fn is_in_contents(&self) -> bool {
        self.0.iter().any(|field| matches!(field, Field::Result { is_contents: true }))
    }
}

impl Field {
    fn end_instruction(&mut self) {
        if let Self::Instruction(instruction) = self {
            *self = Self::Result { is_contents: wording::opens_with(instruction, CONTENTS) };
        }
    }
}
