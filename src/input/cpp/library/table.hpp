// ---- The input as a table. A loop has a row for each round, and a column has a cell in each row
// of its loop. In an expression, a column stands for its cell in the loop's current row.

struct Invalid {
  size_t line;  // This is 0 if no single line is to blame.
  std::string message;
};
size_t blamed_line = 0;
std::string_view constraint;

void Checking(std::string_view text) { constraint = text, blamed_line = 0; }
void Expect(bool holds) {
  if (!holds) throw Invalid{blamed_line, "the input breaks `" + std::string(constraint) + "`"};
}
void Require(Operand condition) { Expect(!condition.Is(0)); }

struct Cells {
  std::vector<Int> numbers;
  std::vector<char> present;
  std::vector<std::string_view> texts;

  bool Has(size_t row) const { return row < present.size() && present[row]; }
  std::string_view TextAt(size_t row) const { return row < texts.size() ? texts[row] : ""sv; }
  Value Get(size_t row) const {
    if (!Has(row)) return Missing();
    return row < texts.size() ? Text(texts[row]) : Value(numbers[row]);
  }
  void Forget(size_t row) {
    if (row < numbers.size()) numbers.resize(row), present.resize(row);
    if (row < texts.size()) texts.resize(row);
  }
};

struct Range {
  size_t begin, end;
};

struct Loop {
  Loop* parent = nullptr;
  std::vector<Loop*> children;
  std::vector<Cells*> columns;
  std::vector<size_t> starts;  // The first row under each row of the parent.
  std::vector<size_t> lines;   // The line on which each row starts.
  size_t row = 0;

  Loop() : lines(1) {}
  explicit Loop(Loop* outer) : parent(outer) { outer->children.push_back(this); }
  size_t Start(size_t parent_row) const { return parent_row < starts.size() ? starts[parent_row] : lines.size(); }
  // Returns the rows that lie under the current row of an outer loop.
  Range Under(const Loop& outer) const {
    if (this == &outer) return {row, row + 1};
    Range above = parent->Under(outer);
    return {Start(above.begin), Start(above.end)};
  }
  Range Run() const { return Under(*parent); }
  Value Position() const { return Int(row) - Int(Start(parent->row)) + 1; }
  void Blame(size_t at) const { blamed_line = lines[at]; }

  void First() { row = Start(parent->row); }
  bool More() const {
    bool more = row < Start(parent->row + 1);
    more ? Blame(row) : parent->Blame(parent->row);
    return more;
  }
  void Next() { row++; }

  // Forgets what was read under this row of the parent, and under the later ones.
  void Forget(size_t parent_row) {
    lines.resize(Start(parent_row));
    if (parent_row < starts.size()) starts.resize(parent_row);
    for (Cells* column : columns) column->Forget(lines.size());
    for (Loop* child : children) child->Forget(lines.size());
  }
};
#define EACH_ROW(loop) for (loop.First(); loop.More(); loop.Next())

struct Column : Cells {
  Loop& loop;
  const char* name;

  Column(Loop& own, const char* label) : loop(own), name(label) { own.columns.push_back(this); }
  operator Value() const { return Get(loop.row); }
  void Set(Int number) {
    numbers.resize(loop.row), present.resize(loop.row);
    numbers.push_back(number), present.push_back(true);
  }
  // Subscripts select from the innermost loops.
  Value At(std::initializer_list<Value> positions) const {
    size_t row = Outer(positions.size()).row, depth = positions.size();
    for (Operand position : positions) {
      const Loop& inner = Outer(--depth);
      size_t first = inner.Start(row);
      if (!IsPosition(position, inner.Start(row + 1) - first)) return Missing();
      row = first + size_t(position.number) - 1;
    }
    return Get(row);
  }
  const Loop& Outer(size_t steps) const {
    const Loop* outer = &loop;
    while (steps--) outer = outer->parent;
    return *outer;
  }
  // Adds a term to a total, which stops at the ends of the 128-bit range.
  void Add(Operand term) {
    Int step = term.Small() ? term.number : Present(term) ? kMaxInt : 0, &sum = numbers[loop.row];
    if (__builtin_add_overflow(sum, step, &sum)) sum = step < 0 ? kMinInt : kMaxInt;
  }
};
typedef std::initializer_list<Column*> Columns;
