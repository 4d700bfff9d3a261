// ---- Strict reading: single spaces, a newline after every line, and one way to write a number.
// After a fault, every step does nothing until the end, or until a `oneof` tries its next branch.

const Int kMaxValue = Int(1000000000000000) * 1000000000000000;
const size_t kMaxRows = 50000000;

struct Reader {
  std::string_view rest;
  size_t line = 1;
  bool at_line_start = true;
  const char* wanted = nullptr;  // This is set at a fault.
  std::string_view detail;
} reader;

void Want(const char* what, std::string_view detail = "") {
  if (!reader.wanted) reader.wanted = what, reader.detail = detail;
}
bool Sees(char c) { return !reader.rest.empty() && reader.rest[0] == c; }
bool SeesDigit() { return !reader.rest.empty() && '0' <= reader.rest[0] && reader.rest[0] <= '9'; }
bool SeesTokenEnd() { return reader.rest.empty() || Sees(' ') || Sees('\n'); }
bool Take(std::string_view text) {
  if (reader.wanted || reader.rest.substr(0, text.size()) != text) return false;
  reader.rest.remove_prefix(text.size());
  if (!text.empty()) reader.at_line_start = false;
  return true;
}
bool TakeSpace() { return !reader.wanted && (reader.at_line_start || Take(" ")); }

bool TakeNumber(Int& number, int places) {
  if (!TakeSpace()) return false;
  bool negative = Take("-");
  number = 0;
  auto append = [&](int digit) { number = std::min(number * 10 + digit, kMaxValue + 1); };
  auto digits = [&] {
    Int count = 0;
    for (; SeesDigit(); count++, reader.rest.remove_prefix(1)) append(reader.rest[0] - '0');
    return count;
  };
  if (!Take("0") && !digits()) return false;
  reader.at_line_start = false;
  Int shown = 0;
  if (Take(".") && !(shown = digits())) return false;
  if (shown > places || !SeesTokenEnd()) return false;
  for (; shown < places; shown++) append(0);
  if (number > kMaxValue || (negative && !number)) return false;
  if (negative) number = -number;
  return true;
}

void ReadNumber(Column& column, int places = 0) {
  Int number;
  if (TakeNumber(number, places)) column.Set(number);
  else Want(places ? "a decimal number for " : "an integer for ", column.name);
}

void ReadAgain(Operand known, int places = 0) {
  Int number;
  if (!TakeNumber(number, places) || number != known.number) Want("a repeated value or position");
}

void ReadLiteral(Operand word) {
  if (!TakeSpace() || !Take(word.text) || !SeesTokenEnd()) Want("the word ", word.text);
}

// Reads up to one of the characters in `ends`. Only a string that is a whole line may be empty.
void ReadString(Column& column, std::string_view ends = " \n") {
  if (!TakeSpace()) return Want("a string for ", column.name);
  std::string_view text = reader.rest.substr(0, reader.rest.find_first_of(ends));
  if (text.empty() && !(reader.at_line_start && Sees('\n'))) return Want("a string for ", column.name);
  Take(text);
  column.Set(Int(text.size()));
  column.texts.resize(column.loop.row);
  column.texts.push_back(text);
}

void EndLine() {
  if (Take("\n")) reader.line++, reader.at_line_start = true;
  else Want("the end of the line");
}

// This reads one run of a loop. Each of its tests starts a row if there is another.
struct Rounds {
  Loop& loop;
  size_t done = 0, unread = 0;

  explicit Rounds(Loop& own) : loop(own) { own.starts.resize(own.parent->row + 1, own.lines.size()); }
  bool Another() {
    if (reader.wanted) return false;
    loop.row = loop.lines.size(), done++, unread = reader.rest.size();
    loop.lines.push_back(reader.line);
    return true;
  }
  bool UntilCount(Operand count) {
    if (!done) {
      if (count.Small() && 0 <= count.number && count.number + Unsigned(loop.lines.size()) <= kMaxRows)
        wanted = size_t(count.number);
      else Want("a count within its bounds");
    }
    return done < wanted && Another();
  }
  bool UntilEof(Column& count) {
    if (done && unread == reader.rest.size()) Want("the end of the input");
    return reader.rest.empty() ? Finish(count) : Another();
  }
  bool UntilLine(Column& count, std::string_view last) {
    if (reader.rest.substr(0, reader.rest.find('\n')) == last && Take(last)) return EndLine(), Finish(count);
    if (reader.rest.empty()) Want("the line ", last);
    return UntilEof(count);
  }

 private:
  size_t wanted = 0;
  bool Finish(Column& count) {
    if (!reader.wanted) count.Set(Int(done));
    return false;
  }
};
#define REPEAT(loop, until) for (Rounds Round(loop); Round.until;)

// Takes the first branch that reads a whole line. The branches fill these columns and loops.
void ReadOneOf(Column& choice, Columns columns, std::initializer_list<Loop*> loops,
               std::initializer_list<void (*)()> branches) {
  if (reader.wanted) return;
  Reader before = reader, furthest = reader;
  int index = 0;
  for (auto branch : branches) {
    branch();
    if (!reader.wanted) return choice.Set(index);
    if (reader.rest.size() < furthest.rest.size()) furthest = reader;
    for (Column* column : columns) column->Forget(choice.loop.row);
    for (Loop* loop : loops) loop->Forget(choice.loop.row);
    reader = before, index++;
  }
  reader = furthest;
  Want("one of the kinds of line that may stand here");
}

void BeginInput(std::string_view input) { reader = Reader(), reader.rest = input; }

void EndInput() {
  if (!reader.rest.empty()) Want("the end of the input");
  if (reader.wanted) throw Invalid{reader.line, "expected " + (reader.wanted + std::string(reader.detail))};
}
