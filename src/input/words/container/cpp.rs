//! The C++ that the words about a container share.

use super::events::{Event, adders, events};
use crate::input::cpp_code::{Code, WordCode};
use crate::input::model::Statement;

const CONTAINER: &str = r"
typedef std::pair<Int, std::string_view> Item;

struct Contents {
  std::map<Item, size_t> copies;
  std::vector<Item> added;  // The last of these is the latest item that is still there.

  bool Holds(const Item& item) const { return copies.count(item); }
  void Add(const Item& item) { copies[item]++, added.push_back(item); }
  void Remove(Item item) {
    if (!--copies[item]) copies.erase(item);
    if (added.back() == item) added.pop_back();
    while (!added.empty() && !Holds(added.back())) added.pop_back();
  }
};

// An event happens in each row where its column has a value. A pop happens in some branches only.
struct Event {
  enum Kind { kAdd, kRemove, kPop } kind;
  const Column* column;
  uint64_t branches = 0;
};

struct History {
  const Loop &per, &loop;
  std::vector<Column*> earlier;  // These fill the container before the loop starts.
  std::vector<Event> events;

  typedef bool (*Allows)(const Contents&, const Item&);
  void Replay(Allows adding, Allows removing) const {
    Contents contents;
    auto apply = [&](const Event& event, size_t row) {
      if (!event.column->Has(row)) return;
      event.column->loop.Blame(row);
      Item item(event.column->numbers[row], event.column->TextAt(row));
      if (event.kind == Event::kAdd) Expect(adding(contents, item)), contents.Add(item);
      else if (event.kind == Event::kRemove) Expect(removing(contents, item)), contents.Remove(item);
      else if (event.branches >> int(item.first) & 1) Expect(!contents.added.empty()), contents.Remove(contents.added.back());
    };
    for (Column* column : earlier)
      for (Range rows = column->loop.Under(per); rows.begin < rows.end; rows.begin++) apply({Event::kAdd, column}, rows.begin);
    for (Range rows = loop.Run(); rows.begin < rows.end; rows.begin++)
      for (const Event& event : events) apply(event, rows.begin);
  }
};";

/// Calls the function that `definition` defines on the statement's history.
pub fn cpp(statement: &Statement, code: Code, definition: &'static str) -> WordCode {
    let mut earlier = adders(statement).to_vec();
    earlier.retain(|&var| code.model.vars[var].scope != statement.scope);
    earlier.sort_unstable();
    let event = |event: Event| {
        let column = code.var(event.var());
        match event {
            Event::Add(_) => format!("{{Event::kAdd, &{column}}}"),
            Event::Remove(_) => format!("{{Event::kRemove, &{column}}}"),
            Event::Pop(mask) => format!("{{Event::kPop, &{column}, {:#b}}}", mask.branches),
        }
    };
    let events = Vec::from_iter(events(statement, code.model).into_iter().map(event)).join(", ");
    let (per, scope) = (code.scope(statement.per), code.scope(statement.scope));
    let (word, earlier) = (statement.word, code.columns(&earlier));
    WordCode {
        definitions: vec![CONTAINER, definition],
        check: format!("Check_{word}(History{{{per}, {scope}, {earlier}, {{{events}}}}});"),
    }
}
