//! A cursor over tokens that can step back.

use crate::frame::token::Token;

#[derive(Clone, Copy)]
pub(super) struct Reader<'t> {
    pub tokens: &'t [Token],
    pub at: usize,
}

impl<'t> Reader<'t> {
    /// Runs `read`, and steps back if it finds nothing.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    pub(super) fn eat(&mut self, words: &[&str]) -> bool {
        let found = self.peek().is_some_and(|token| words.iter().any(|word| token.is(word)));
        self.at += usize::from(found);
        found
    }

    pub(super) fn peek(&self) -> Option<&'t Token> {
        self.tokens.get(self.at)
    }

    pub(super) fn next(&mut self) -> Option<&'t Token> {
        self.peek().inspect(|_| self.at += 1)
    }
}
