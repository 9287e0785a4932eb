//! JSON and JSON Lines. No schema is assumed: each list of objects becomes a table whose columns are
//! their fields, and is read like any other.

mod item;
mod list;

use crate::parsed::Parsed;
use crate::syntax::tree::{self, Node, Value};
use crate::table::{Grid, read_grids};
use crate::text::wording::is_requirement;
use crate::{Options, Problem, limit};
use item::Item;

pub(crate) fn read(text: &str, options: &Options) -> Result<Parsed, Problem> {
    let root = match <[Node; 1]>::try_from(tree::json::parse(text)?) {
        Ok([root]) if root.text().is_none() => root,
        Ok(line) => Node { line: 1, value: Value::List(line.into()) },
        Err(lines) => Node { line: 1, value: Value::List(lines) },
    };
    if let Some(parsed) = super::needs::json::read(&root, options) {
        return Some(parsed).filter(|parsed| !parsed.entries.is_empty()).ok_or(Problem::NoNeedWithText);
    }

    let mut search = Search { grids: Vec::new(), rest: Parsed::default(), budget: limit::CELLS };
    search.visit("", &root)?;
    let parsed = read_grids(&search.grids, "list", false, options)?;
    if parsed.entries.is_empty() && search.grids.len() != 1 {
        let why = "this JSON holds no list of sentences, nor of objects with a text";
        return Err(Problem::NoSpecification { why: why.to_owned() });
    }
    search.rest.append(parsed);
    Ok(search.rest)
}

/// Looks for lists through the objects that wrap them.
struct Search {
    grids: Vec<Grid>,
    rest: Parsed,
    /// How many more cells the grids may have.
    budget: usize,
}

impl Search {
    fn visit(&mut self, name: &str, node: &Node) -> Result<(), Problem> {
        let lone = Item { key: None, node };
        let items = if lone.stands_alone() { vec![lone] } else { item::collection(node) };
        if !items.is_empty() {
            self.grids.push(list::grid(name, node.place(), &items, &mut self.budget)?);
        } else if let Some(text) = node.text().filter(|text| is_requirement(text)) {
            self.rest.skip(node.place(), "outside the lists of requirements", text);
        } else {
            node.fields().iter().try_for_each(|(name, node)| self.visit(name, node))?;
        }
        Ok(())
    }
}
