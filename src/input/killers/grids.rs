//! Killers for grids of characters or numbers: one long corridor, and nearly uniform fields.

use super::killer::{Killer, Recipe, around};
use super::runs::{Run, runs};
use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::Data;
use crate::input::expr::Expr;
use crate::input::generate::balanced;
use crate::input::ids::VarId;
use crate::input::model::Model;
use crate::input::roles::{self, Board, Roles};

/// A letter that may occur no more often than this marks a place, such as the start.
const MAX_MARKERS: Value = 10;

/// A terrain says which cells are floor. The first and the last cell always are.
#[derive(Debug, Clone, Copy)]
pub enum Terrain {
    /// The corridor runs along every `period`th row, turning at alternate sides.
    Corridor { period: usize },
    /// This `percent` of the cells is floor, at random.
    Scattered { percent: u64 },
    /// The numbers rise along one winding path through all cells.
    Slope,
}

impl Terrain {
    /// Returns the height of a cell, where 0 is floor and `Value::MAX` is wall.
    fn height(
        self,
        [row, column]: [usize; 2],
        [rows, columns]: [usize; 2],
        rng: &mut Rng,
    ) -> Value {
        let is_floor = match self {
            Self::Corridor { period } => {
                let period = period.max(2);
                let is_past_last = row / period == (rows - 1) / period;
                let turns_right = is_past_last || (row / period).is_multiple_of(2);
                row.is_multiple_of(period) || column == if turns_right { columns - 1 } else { 0 }
            }
            Self::Scattered { percent } => {
                let is_corner = row + column == 0 || row + column + 2 == rows + columns;
                is_corner || rng.below(100) < percent
            }
            Self::Slope if row.is_multiple_of(2) => return (row * columns + column) as Value,
            Self::Slope => return (row * columns + columns - 1 - column) as Value,
        };
        if is_floor { 0 } else { Value::MAX }
    }
}

/// `Grid` gives a terrain to a board. Floor is the lowest number or the likeliest letter,
/// unless the grid is `inverted`.
#[derive(Debug, Clone)]
pub struct Grid {
    pub board: Board,
    pub terrain: Terrain,
    pub inverted: bool,
}

impl Recipe for Grid {
    fn with_other_parameter(&self, rng: &mut Rng) -> Option<(Self, String)> {
        let (terrain, words) = match self.terrain {
            Terrain::Corridor { period } => {
                let period = around(period as Value, rng).max(2) as usize;
                (Terrain::Corridor { period }, format!("period {period}"))
            }
            Terrain::Scattered { .. } => {
                let percent = rng.below(101);
                (Terrain::Scattered { percent }, format!("{percent}% floor"))
            }
            Terrain::Slope => return None,
        };
        let varied = Self {
            terrain,
            ..self.clone()
        };
        Some((varied, words))
    }

    fn apply(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        if model.vars[self.board.cells].is_text() {
            self.draw_letters(model, data, rng);
        } else {
            self.draw_numbers(model, data, rng);
        }
        // Like the markers, the places go to the first and the last corner in turn.
        for (index, place) in self.board.places.iter().enumerate() {
            for &var in place {
                let scope = model.vars[var].scope;
                for row in 0..data.extents[scope].len {
                    let range = Run::of_row(model, data, scope, row).range(model, data, var);
                    data.columns[var].set(row, [range.lo, range.hi][index % 2]);
                }
            }
        }
    }
}

impl Grid {
    fn draw_letters(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        let markers = markers(model, self.board.cells);
        let Some(mut letters) = floor_and_wall(model, self.board.cells) else {
            return;
        };
        letters.rotate_left(self.inverted.into());
        for run in runs(model, data, model.vars[self.board.cells].scope) {
            let column = &mut data.columns[self.board.cells];
            for (y, row) in run.rows.clone().enumerate() {
                let text = column.text_mut(row);
                let size = [run.rows.len(), text.len()];
                for (x, cell) in text.iter_mut().enumerate() {
                    *cell = letters[usize::from(self.terrain.height([y, x], size, rng) > 0)];
                }
            }
            // The markers go to the first and the last corner in turn, so that they are far apart.
            for (index, &marker) in markers.iter().enumerate() {
                let place = match index % 2 {
                    0 => column.text_mut(run.rows.start).get_mut(index / 2),
                    _ => column
                        .text_mut(run.rows.end - 1)
                        .iter_mut()
                        .nth_back(index / 2),
                };
                place.into_iter().for_each(|cell| *cell = marker);
            }
        }
    }

    fn draw_numbers(&self, model: &Model, data: &mut Data, rng: &mut Rng) {
        let scope = model.vars[self.board.cells].scope;
        let outer = model.scopes[scope].parent;
        for line in runs(model, data, scope) {
            let grid_row = line.context[model.scopes[outer].parent] as usize;
            let rows = data.extents[outer].under(grid_row);
            let y = line.context[outer] as usize - rows.start;
            let (range, size) = (
                line.range(model, data, self.board.cells),
                [rows.len(), line.rows.len()],
            );
            for (x, row) in line.rows.enumerate() {
                let height = self
                    .terrain
                    .height([y, x], size, rng)
                    .min(range.hi - range.lo);
                let value = if self.inverted {
                    range.hi - height
                } else {
                    range.lo + height
                };
                data.columns[self.board.cells].set(row, value);
            }
        }
    }
}

/// Lists the letters that a count keeps rare, each as often as it must occur and at least once.
fn markers(model: &Model, var: VarId) -> Vec<u8> {
    let mut markers = Vec::new();
    for total in model.totals.iter().filter(|total| total.term.mentions(var)) {
        let range = model.vars[total.var].range;
        if let (Expr::Letters(_, alphabet), Some(language)) =
            (&total.term, model.vars[var].language())
            && range.hi <= MAX_MARKERS
        {
            let letters = language.letters.iter().filter(|&&c| alphabet.contains(c));
            markers.extend(letters.cycle().take(range.nearest(1) as usize));
        }
    }
    markers
}

/// Chooses two letters that are no markers. By custom `.` is floor and `#` is wall.
fn floor_and_wall(model: &Model, var: VarId) -> Option<[u8; 2]> {
    let markers = markers(model, var);
    let mut letters = model.vars[var].language()?.letters.clone();
    letters.retain(|letter| !markers.contains(letter) && *letter != b' ');
    letters.sort_by_key(|&letter| (letter != b'.', letter != b'#'));
    letters.first_chunk().copied()
}

pub fn killers(model: &Model, roles: &Roles) -> Vec<Killer> {
    let Some(board) = &roles.board else {
        return Vec::new();
    };
    let var = board.cells;
    let corridor = Terrain::Corridor { period: 2 };
    let mut terrains = vec![
        ("corridor", corridor, false),
        ("open-grid", Terrain::Scattered { percent: 98 }, false),
        // Just above the share at which the floor falls apart, routes are long and branch often.
        ("maze", Terrain::Scattered { percent: 65 }, false),
        ("sparse-grid", Terrain::Scattered { percent: 2 }, false),
    ];
    if floor_and_wall(model, var).is_none_or(|[floor, _]| floor != b'.') {
        terrains.push(("corridor-inverted", corridor, true));
    }
    if model.vars[var].is_number() && model.vars[var].range.width() > roles::LONG_LOOP {
        terrains.push(("winding-slope", Terrain::Slope, false));
    }
    let goals = balanced(model);
    let killer = |(name, terrain, inverted)| {
        let grid = Grid {
            board: board.clone(),
            terrain,
            inverted,
        };
        Killer::large(name, grid, &goals)
    };
    terrains.into_iter().map(killer).collect()
}
