//! The C++ that the words about a sequence share.

use crate::input::cpp_code::{Code, WordCode};
use crate::input::model::Statement;

const TUPLES: &str = r"
// These are the rows, under the current row of `per`, in which all the columns have a value.
struct Tuples {
  std::vector<Column*> columns;
  std::vector<size_t> rows;

  Tuples(const Loop& per, Columns parts) : columns(parts) {
    Range range = columns[0]->loop.Under(per);
    for (size_t row = range.begin; row < range.end; row++) {
      bool whole = true;
      for (Column* column : columns) whole = whole && column->Has(row);
      if (whole) rows.push_back(row);
    }
  }
  int Compare(size_t a, size_t b) const {
    for (Column* column : columns) {
      if (int order = column->TextAt(a).compare(column->TextAt(b))) return order;
      if (column->numbers[a] != column->numbers[b]) return column->numbers[a] < column->numbers[b] ? -1 : 1;
    }
    return 0;
  }
  void Sort() {
    std::sort(rows.begin(), rows.end(), [&](size_t a, size_t b) {
      int order = Compare(a, b);
      return order ? order < 0 : a < b;
    });
  }
  void ExpectAscending(bool strictly) const {
    for (size_t at = 1; at < rows.size(); at++) {
      int order = Compare(rows[at - 1], rows[at]);
      columns[0]->loop.Blame(rows[at]);
      Expect(strictly ? order < 0 : order <= 0);
    }
  }
};";

/// Calls the function that `definition` defines on the statement's tuples.
pub fn cpp(statement: &Statement, code: Code, definition: &'static str) -> WordCode {
    let (per, columns) = (code.scope(statement.per), code.columns(&statement.vars));
    WordCode {
        definitions: vec![TUPLES, definition],
        check: format!("Check_{}(Tuples({per}, {columns}));", statement.word),
    }
}
