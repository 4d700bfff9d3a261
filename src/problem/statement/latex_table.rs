//! Lays a table out for LaTeX, which wraps no cell and skips no column by itself.

/// A table of more characters than this across gets columns that wrap.
const LINE: usize = 75;
const MOST_SPANNED: usize = 100;

#[derive(Clone, Default)]
pub struct Cell {
    pub latex: String,
    /// About how many characters it shows.
    pub length: usize,
    pub columns: usize,
    pub rows: usize,
}

pub fn table(rows: &[Vec<Cell>]) -> String {
    let rows = without_row_spans(rows);
    let mut lengths = Vec::new();
    for row in &rows {
        let spread = |cell: &Cell| vec![cell.length / cell.columns; cell.columns];
        let own = Vec::from_iter(row.iter().flat_map(spread));
        lengths.resize(lengths.len().max(own.len()), 1);
        for (longest, length) in lengths.iter_mut().zip(own) {
            *longest = length.max(*longest);
        }
    }
    if lengths.is_empty() {
        return String::new();
    }
    let is_wide = lengths.iter().map(|length| length + 2).sum::<usize>() > LINE;
    // A short column keeps room for its words, and the long ones share the rest.
    let weights = Vec::from_iter(lengths.iter().map(|length| (length + 2).min(40) as f64));
    let room = (0.97 - 0.03 * weights.len() as f64).max(0.5) / weights.iter().sum::<f64>();
    let kind = |first: usize, count: usize| match is_wide {
        true => format!(
            "p{{{:.3}\\textwidth}}|",
            room * weights[first..][..count].iter().sum::<f64>()
        ),
        false => "l|".into(),
    };
    let columns = String::from_iter((0..lengths.len()).map(|column| kind(column, 1)));
    let mut latex = format!("\\begin{{tabular}}{{|{columns}}}\n\\hline\n");
    for row in &rows {
        let (mut cells, mut first) = (Vec::new(), 0);
        for Cell { latex, columns, .. } in row {
            cells.push(match columns {
                1 => latex.clone(),
                _ => format!(
                    "\\multicolumn{{{columns}}}{{|{}}}{{{latex}}}",
                    kind(first, *columns)
                ),
            });
            first += columns;
        }
        latex += &format!("{} \\\\ \\hline\n", cells.join(" & "));
    }
    latex + "\\end{tabular}"
}

/// A cell that reaches over several rows is repeated in each.
fn without_row_spans(rows: &[Vec<Cell>]) -> Vec<Vec<Cell>> {
    let mut filled: Vec<Vec<Cell>> = Vec::new();
    for row in rows {
        let mut own = row.iter().map(|cell| Cell {
            columns: cell.columns.clamp(1, MOST_SPANNED),
            ..cell.clone()
        });
        let (mut cells, mut column, mut column_above) = (Vec::new(), 0, 0);
        for above in filled.last().into_iter().flatten() {
            if above.rows > 1 {
                while column < column_above {
                    cells.push(own.next().unwrap_or(Cell {
                        columns: 1,
                        ..Cell::default()
                    }));
                    column = cells.iter().map(|it| it.columns).sum();
                }
                column += above.columns;
                cells.push(Cell {
                    rows: above.rows - 1,
                    ..above.clone()
                });
            }
            column_above += above.columns;
        }
        cells.extend(own);
        filled.push(cells);
    }
    filled
}
