//! From the text of a layout and its constraints to a `Model`.

mod clause;
mod layout;
mod types;

use super::error::{FormatError, FormatPart};
use super::model::Model;
use super::resolve::{self, Arguments, Names, Resolver, add_rules};
use super::syntax::{self, MAX_CONSTRAINT_TOKENS, MAX_CONSTRAINTS, MAX_LAYOUT_TOKENS, Tokens};
use super::words;
use clause::Clause;

pub fn parse(layout: &str, constraints: &[&str]) -> Result<Model, FormatError> {
    if let Some(extra) = constraints.get(MAX_CONSTRAINTS) {
        let message = format!("there are more than {MAX_CONSTRAINTS} constraints");
        return Err(FormatError::new(
            FormatPart::Constraint(MAX_CONSTRAINTS),
            0..extra.len(),
            message,
        ));
    }
    let (mut trees, mut clauses) = (Vec::new(), Vec::new());
    for (index, source) in constraints.iter().enumerate() {
        let mut tokens = Tokens::new(FormatPart::Constraint(index), source, MAX_CONSTRAINT_TOKENS)?;
        trees.push(syntax::constraint(&mut tokens)?);
        clause::split(index, trees[index].clone(), &mut clauses);
    }
    // Types come first: how the layout reads a name depends on what the constraints declare it to be.
    let kinds = types::declared_kinds(&clauses)?;
    let (mut model, names) = layout::parse(
        Tokens::new(FormatPart::Layout, layout, MAX_LAYOUT_TOKENS)?,
        &kinds,
    )?;
    model.sources = constraints
        .iter()
        .map(|&source| source.to_owned())
        .collect();
    let mut clauses = Vec::new();
    for (index, mut tree) in trees.into_iter().enumerate() {
        resolve::bind_indices(&model, &names, FormatPart::Constraint(index), &mut tree)?;
        clause::split(index, tree, &mut clauses);
    }
    for clause in &clauses {
        apply(&mut model, &names, clause)?;
    }
    Ok(model)
}

/// Adds one clause to the model: as rules, or as a statement of the word that it names.
fn apply(model: &mut Model, names: &Names, clause: &Clause) -> Result<(), FormatError> {
    let mut resolver = Resolver {
        model,
        names,
        origin: FormatPart::Constraint(clause.constraint),
        words: &words::names(),
    };
    if let Some(statement) = resolver.relation(&clause.ast, clause.constraint)? {
        model.statements.push(statement);
        return Ok(());
    }
    let Some((word, call)) = types::word_of(clause) else {
        let condition = resolver.truth(&clause.ast)?;
        return add_rules(&mut resolver, condition, &clause.ast.span);
    };
    let statement = word.parse(&mut Arguments::new(word.name(), call, resolver))?;
    model.statements.push(statement);
    Ok(())
}
