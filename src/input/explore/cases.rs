//! A file that is nothing but a list of cases: how to make one with a single case, and how to pack
//! such files into one.

use super::dictionary::Dictionary;
use super::explorer::Explorer;
use crate::input::check::accept;
use crate::input::choices::Rng;
use crate::input::expr::Expr;
use crate::input::generate::{Scale, Scales};
use crate::input::ids::VarId;
use crate::input::interval::Interval;
use crate::input::model::{End, Model, Node};

/// The layout allows that the rounds of its one loop are cases. Only answers can show that they are.
pub struct Cases<'a> {
    model: &'a Model,
    count: VarId,
    end: &'a End,
}

impl<'a> Cases<'a> {
    pub(in crate::input) fn of(model: &'a Model) -> Option<Self> {
        let (scope, stated) = match &model.body[..] {
            [Node::Loop(scope, _)] => (&model.scopes[*scope], None),
            [Node::Line(items), Node::Loop(scope, _)] => match items[..] {
                [Node::Value(var)] => (&model.scopes[*scope], Some(var)),
                _ => return None,
            },
            _ => return None,
        };
        let Expr::Var(count) = scope.count else {
            return None;
        };
        let range = model.vars[count].range;
        let expected = (scope.end == End::Count).then_some(count);
        (stated == expected && range.contains(1) && range.contains(2)).then_some(Self {
            model,
            count,
            end: &scope.end,
        })
    }

    fn model_of_one(&self) -> Model {
        let mut model = self.model.clone();
        model.vars[self.count].range = Interval::point(1);
        model
    }

    /// Returns an explorer of the inputs that have one case.
    pub fn explorer(&self, dictionary: Dictionary, budget: usize, rng: Rng) -> Explorer {
        Explorer::new(self.model_of_one(), dictionary, budget, rng)
    }

    /// Draws small inputs that have one case each.
    pub fn draw(&self, count: usize, rng: &mut Rng) -> Vec<Vec<u8>> {
        let (model, scales) = (self.model_of_one(), Scales::default());
        (0..count)
            .map_while(|_| scales.probe(&model, Scale::Small, rng).ok())
            .collect()
    }

    pub fn holds_one(&self, input: &[u8]) -> bool {
        accept(self.model, input).is_ok_and(|data| data.get((self.count, 0)) == Some(1))
    }

    /// Joins inputs of one case each, from the front, into a valid input of at most `most_bytes`.
    /// It returns that input and how many it holds, which is at least one.
    pub fn pack(&self, singles: &[&[u8]], most_bytes: usize) -> Option<(Vec<u8>, usize)> {
        let most = usize::try_from(self.model.vars[self.count].range.hi).unwrap_or(usize::MAX);
        let mut bytes = 0;
        let fitting = singles.iter().take(most).take_while(|single| {
            bytes += single.len();
            bytes <= most_bytes
        });
        let mut count = fitting.count();
        while count > 0 {
            let input = self.join(&singles[..count]);
            if accept(self.model, &input).is_ok() {
                return Some((input, count));
            }
            count = count * 3 / 4;
        }
        None
    }

    fn join(&self, singles: &[&[u8]]) -> Vec<u8> {
        let (head, tail) = match self.end {
            End::Count => (format!("{}\n", singles.len()), Vec::new()),
            End::Line(line) => (String::new(), [&line[..], b"\n"].concat()),
            End::Eof => (String::new(), Vec::new()),
        };
        let mut input = head.into_bytes();
        for single in singles {
            let start = if *self.end == End::Count {
                "1\n".len()
            } else {
                0
            };
            input.extend_from_slice(
                single
                    .get(start..single.len() - tail.len())
                    .unwrap_or_default(),
            );
        }
        input.extend(tail);
        input
    }
}
