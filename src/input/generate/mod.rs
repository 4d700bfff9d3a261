//! Builds valid inputs. It walks the layout once, drawing each value from the range that the rules leave
//! it. A row that runs into a dead end is drawn again, a little further from the wanted style each time.

mod deck;
mod graph;
mod number;
mod scale;
mod shape;
mod style;
mod text;
mod total;

use super::Rng;
use super::check::accept_into;
use super::data::Data;
use super::draft::Draft;
use super::error::{FormatError, Origin};
use super::expr::{Expr, Value};
use super::interval::Interval;
use super::model::{End, LONG_RUN, MAX_CELLS, Model, Node, ROOT, ScopeId, VarId};
use super::write::write;
pub use scale::{Scale, Scales};
pub use shape::{Shape, shapes};
use style::Style;
pub use style::mixed;

/// Tries at one row before the row around it is given up.
const ROW_TRIES: u32 = 48;
/// Values that may be thrown away in all, plus `WASTE_PER_VALUE` for each that is kept.
const WASTE: usize = 100_000;
const WASTE_PER_VALUE: usize = 16;

/// How hard to try at one input.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// Give up before the input strays so far from the style that it no longer deserves its name.
    Faithful,
    AnyValidInput,
}

/// On failure, the constraint that could not be met.
type Step<T = ()> = Result<T, Origin>;

/// Makes an input and validates it. Each variable stays within its entry of `wishes` where it can.
fn generate(
    model: &Model,
    wishes: &[Interval],
    style: &Style,
    effort: Effort,
    rng: &mut Rng,
) -> Step<Vec<u8>> {
    let mut failure = Origin::Layout;
    let (tries, budget) = match effort {
        Effort::Faithful => (number::FREE_SLACK, 3 * WASTE),
        Effort::AnyValidInput => (300, 16 * WASTE),
    };
    let mut wasted = 0;
    for slack in 0..tries {
        // Large attempts that keep failing are cut short by skipping to the styles that favour small sizes.
        let slack = if wasted > WASTE && effort == Effort::AnyValidInput {
            slack.max(number::FREE_SLACK)
        } else {
            slack
        };
        let mut generator = Generator::new(model, wishes, style, rng, slack);
        let built = generator.row(ROOT, &model.body);
        wasted += generator.drawn.min(WASTE);
        let data = generator.finish();
        let input = built.map(|()| write(model, &data));
        match input.and_then(|input| accept_into(model, &input, data).map(|_| input)) {
            Ok(input) => return Ok(input),
            Err(origin) if origin != Origin::Layout => failure = origin,
            Err(_) => {}
        }
        if wasted >= budget {
            break;
        }
    }
    Err(failure)
}

fn unmet(model: &Model, origin: Origin) -> FormatError {
    let message = format!(
        "found no input that satisfies {} after many tries",
        model.quote(origin)
    );
    model.error(origin, None, message).help(match origin {
        Origin::Layout => "check that no line can be read in two ways, such as one branch as another",
        Origin::Constraint(_) => {
            "if it can hold at all, say it with bounds or a word such as `sorted`, or add a generator program"
        }
    })
}

struct Generator<'a> {
    model: &'a Model,
    draft: Draft<'a>,
    wishes: &'a [Interval],
    style: &'a Style,
    rng: &'a mut Rng,
    /// How many failures lie behind the rows being drawn.
    slack: u32,
    drawn: usize,
    wasted: usize,
    previous: Value,
    /// By variable: the seed of its repeated values in the current run of its loop.
    salts: Vec<u64>,
    decks: Vec<deck::Deck>,
    edges: Vec<graph::Edges>,
    tallies: Vec<total::Tally>,
    /// The sums of `tallies` at the start of each open row.
    saved: Vec<Value>,
}

impl<'a> Generator<'a> {
    fn new(
        model: &'a Model,
        wishes: &'a [Interval],
        style: &'a Style,
        rng: &'a mut Rng,
        slack: u32,
    ) -> Self {
        Self {
            model,
            draft: Draft::new(model),
            wishes,
            style,
            rng,
            slack,
            drawn: 0,
            wasted: 0,
            previous: 0,
            salts: Vec::new(),
            decks: model
                .arrangements
                .iter()
                .map(|_| deck::Deck::default())
                .collect(),
            edges: model
                .graphs
                .iter()
                .map(|_| graph::Edges::default())
                .collect(),
            tallies: total::tallies(model),
            saved: Vec::new(),
        }
    }

    fn finish(self) -> Data {
        self.draft.data
    }

    fn waste(&mut self, cost: usize) {
        self.drawn += cost;
        self.wasted += cost;
    }

    fn nodes(&mut self, nodes: &[Node]) -> Step {
        for node in nodes {
            match node {
                Node::Line(items) => self.nodes(items)?,
                Node::Value(var) => self.value(*var)?,
                Node::Loop(scope, body) => self.run(*scope, body)?,
                Node::OneOf(choice, branches) => {
                    let branch = self.number(*choice)?;
                    self.draft.data.choose(self.model, *choice, branch);
                    self.nodes(std::slice::from_ref(&branches[branch as usize]))?;
                }
                Node::Literal(_) | Node::Echo(_) => {}
            }
        }
        Ok(())
    }

    fn value(&mut self, id: VarId) -> Step {
        let var = &self.model.vars[id];
        self.drawn += 1;
        if !self.tallies.is_empty() {
            self.close_totals(|total| total.order < var.order, var.scope)?;
        }
        if let Some(language) = var.language() {
            self.text(id, language)?;
        } else {
            let value = match (var.guide.edge, var.guide.arrangement) {
                (Some((graph, end)), _) => self.edge_end(graph, end)?,
                (_, Some(arrangement)) => self.arranged(id, arrangement)?,
                _ => self.number(id)?,
            };
            self.draft.data.columns[id].push(value);
            self.previous = value;
        }
        Ok(())
    }

    /// One run of a loop.
    fn run(&mut self, id: ScopeId, body: &[Node]) -> Step {
        let scope = &self.model.scopes[id];
        if let (End::Line(_) | End::Eof, &Expr::Var(rounds)) = (&scope.end, &scope.count) {
            self.value(rounds)?;
        }
        let count = self
            .draft
            .place()
            .value(&scope.count)
            .ok()
            .and_then(|count| usize::try_from(count).ok());
        let room = MAX_CELLS.saturating_sub(self.drawn - self.wasted);
        let rows = self.draft.open(
            id,
            count.filter(|&count| count <= room).ok_or(Origin::Layout)?,
        );
        if rows.is_empty() {
            return Ok(());
        }

        self.draft.rows[id] = rows.start as u32;
        self.deal(id)?;
        self.lay_edges(id)?;
        let plain = (rows.len() >= LONG_RUN && self.slack == 0)
            .then(|| self.model.plain_row(body))
            .flatten();
        if let Some((vars, _)) = plain.filter(|(vars, _)| vars.iter().all(|&var| self.is_bulk(var)))
        {
            return vars
                .into_iter()
                .try_for_each(|var| self.bulk(var, rows.clone()));
        }
        for row in rows {
            self.draft.rows[id] = row as u32;
            self.persist(id, body)?;
        }
        self.sort_rows(id);
        Ok(())
    }

    /// Draws the current row of a loop until it comes out right.
    fn persist(&mut self, scope: ScopeId, body: &[Node]) -> Step {
        let (slack, saved) = (self.slack, self.saved.len());
        self.saved
            .extend(self.tallies.iter().map(|tally| tally.sum));
        let outcome = loop {
            let (drawn, wasted) = (self.drawn, self.wasted);
            let Err(origin) = self.row(scope, body) else {
                break Ok(());
            };
            self.drawn += 1;
            self.wasted = wasted + (self.drawn - drawn);
            self.draft
                .data
                .clear_from(self.model, scope, self.draft.rows[scope] as usize);
            self.tallies
                .iter_mut()
                .zip(&self.saved[saved..])
                .for_each(|(tally, &sum)| tally.sum = sum);
            self.turn_edges(scope);
            // Using up a card is progress, so it does not count as a try.
            self.slack += u32::from(!self.reject_cards(scope));
            if self.slack - slack >= ROW_TRIES
                || self.wasted > WASTE + WASTE_PER_VALUE * (self.drawn - self.wasted)
            {
                break Err(origin);
            }
        };
        self.slack = slack;
        self.saved.truncate(saved);
        outcome
    }

    fn row(&mut self, scope: ScopeId, body: &[Node]) -> Step {
        if self.tallies.is_empty() {
            return self.nodes(body);
        }
        self.open_totals(scope);
        self.nodes(body)?;
        self.add_terms(scope);
        self.close_totals(|total| total.scope == scope, scope)
    }
}
