//! JSON to trees. serde_json parses; what is added here is the line on which each value starts.

use std::cell::Cell;
use std::{fmt, io};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{Node, Value};
use crate::text::normalize;
use crate::{Limit, Place, Problem, limit};

/// One tree for a JSON file, and one for each line of JSON Lines.
pub(crate) fn parse(text: &str) -> Result<Vec<Node>, Problem> {
    let progress = Progress::default();
    let mut parser = serde_json::Deserializer::from_reader(ByteReader {
        rest: text.as_bytes(),
        line: 1,
        progress: &progress,
    });
    parser.disable_recursion_limit();
    let mut roots = Vec::new();
    loop {
        let root = Builder { progress: &progress, depth: 0 }.deserialize(&mut parser).map_err(|error| {
            let place = Some(Place::Line(progress.line.get()));
            match progress.exceeded.get() {
                Some(limit) => Problem::LimitExceeded { limit, place },
                None => Problem::Damaged { format: "JSON", place, detail: error.to_string() },
            }
        })?;
        roots.push(root);
        if parser.end().is_ok() {
            return Ok(roots);
        }
    }
}

#[derive(Default)]
struct Progress {
    /// The line of the last byte that the parser took.
    line: Cell<u64>,
    values: Cell<usize>,
    exceeded: Cell<Option<Limit>>,
}

/// Hands the parser one byte at a time, so that its position is known.
struct ByteReader<'a> {
    rest: &'a [u8],
    line: u64,
    progress: &'a Progress,
}

impl io::Read for ByteReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(slot), Some((&byte, rest))) = (buffer.first_mut(), self.rest.split_first()) else {
            return Ok(0);
        };
        (*slot, self.rest) = (byte, rest);
        self.progress.line.set(self.line);
        self.line += u64::from(byte == b'\n');
        Ok(1)
    }
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    progress: &'a Progress,
    depth: usize,
}

impl Builder<'_> {
    fn scalar<E>(self, text: String) -> Result<Node, E> {
        Ok(Node { line: self.progress.line.get(), value: Value::Scalar(text) })
    }

    fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        self.progress.values.update(|values| values + 1);
        let limit = match self.progress.values.get() {
            _ if self.depth > limit::DEPTH => Limit::Depth,
            ..=limit::CELLS => return parser.deserialize_any(self),
            _ => Limit::Cells,
        };
        self.progress.exceeded.set(Some(limit));
        Err(de::Error::custom(limit))
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        self.scalar(String::new())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node, E> {
        self.scalar(value.to_string())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node, E> {
        self.scalar(value.to_string())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node, E> {
        self.scalar(value.to_string())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        self.scalar(value.to_string())
    }

    fn visit_str<E>(self, value: &str) -> Result<Node, E> {
        self.scalar(normalize::field(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let line = self.progress.line.get();
        let mut elements = Vec::new();
        while let Some(element) = list.next_element_seed(self.inner())? {
            elements.push(element);
        }
        Ok(Node { line, value: Value::List(elements) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let line = self.progress.line.get();
        let mut fields = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            fields.push((normalize::field(&key), map.next_value_seed(self.inner())?));
        }
        Ok(Node { line, value: Value::Map(fields) })
    }
}
