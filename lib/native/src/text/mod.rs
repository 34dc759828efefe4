//! The counting rules: normal form, lower case and tokens.

mod fold;
mod tokenizer;
pub mod unicode;

pub use tokenizer::{LINE_END, Token, Tokenizer};

use crate::error::{Error, Result};

#[derive(Clone, Copy, clap::Args)]
pub struct Rules {
    #[arg(long, default_value = "words")]
    pub tokens: Tokens,
    /// Do not lower-case the text
    #[arg(long)]
    pub keep_case: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Tokens {
    /// Runs of letters, marks and digits, with inner apostrophes
    Words,
    /// Each letter, mark or digit of the words
    Chars,
    /// Whatever lies between white space and control characters
    Whitespace,
}

impl Tokens {
    /// Whether `c` is part of a token wherever it stands.
    pub fn holds(self, c: char) -> bool {
        match self {
            Self::Words | Self::Chars => unicode::is_letter(c) || unicode::is_mark_or_number(c),
            Self::Whitespace => !c.is_whitespace() && !c.is_control() && c != '\u{feff}',
        }
    }
}

pub fn validate(bytes: &[u8]) -> Result<&str> {
    simdutf8::compat::from_utf8(bytes).map_err(|e| Error::invalid_at(e.valid_up_to()))
}
