//! Writes a relation as C++, which looks rows up by the same plans as our own search.

use super::check::{MAX_PAIRS, too_many_pairs};
use super::plan::{Limit, Plan, plans};
use crate::input::arithmetic::Op;
use crate::input::cpp_code::{Code, WordCode, block, string};
use crate::input::expr::Expr;
use crate::input::model::{Relation, Statement};

const SEARCH: &str = r#"
Value Other = 0;  // This is the position of the row that a search is looking at.

// A way proposes the rows that may match, by keys that must be equal and a number within limits.
struct Way {
  enum Limit { kAtLeast, kAtMost, kExcept };
  struct Key {
    Formula other, own;
    bool is_text;
  };
  typedef std::tuple<uint64_t, Int, size_t> Entry;
  std::vector<Formula> filters, guards;  // These must hold for the other row, and for the row itself.
  std::vector<Key> keys;
  Formula order = nullptr;
  std::vector<std::pair<Limit, Formula>> limits;
  std::set<Entry> entries;
  std::set<size_t> unordered;  // These rows overflow or divide by zero.

  // Hashes one side of the keys. It returns the state of the worst of them.
  Value::State Hash(bool own, uint64_t& hash) const {
    for (Formula condition : own ? guards : filters)
      if (!condition().Is(1)) return Value::kMissing;
    Value::State state = Value::kSmall;
    for (const Key& key : keys) {
      Value value = own ? key.own() : key.other();
      state = std::max(state, value.state);
      std::string_view bytes(reinterpret_cast<const char*>(&value.number), sizeof value.number);
      hash = hash * 1000003 + std::hash<std::string_view>()(key.is_text ? value.text : bytes);
    }
    return state;
  }
  void Set(size_t position, bool member) {
    Other = Int(position);
    uint64_t hash = 0;
    Value number = order ? order() : Value(0);
    Value::State state = std::max(Hash(false, hash), number.state);
    if (state == Value::kMissing) return;
    Entry entry(hash, number.number, position);
    if (state == Value::kSmall) member ? void(entries.insert(entry)) : void(entries.erase(entry));
    else member ? void(unordered.insert(position)) : void(unordered.erase(position));
  }
  template <class Test>
  bool Finds(Test test) const {
    uint64_t hash = 0;
    Value::State state = Hash(true, hash);
    Int least = kMinInt, most = kMaxInt;
    Value hole = Missing();
    for (const auto& limit : limits) {
      Value value = limit.second();
      state = std::max(state, value.state);
      if (limit.first == kAtLeast) least = std::max(least, value.number);
      if (limit.first == kAtMost) most = std::min(most, value.number);
      if (limit.first == kExcept) hole = value;
    }
    if (state == Value::kMissing) return false;
    auto scan = [&](const Entry& first, const Entry& last) {
      for (auto at = entries.lower_bound(first); at != entries.end() && *at <= last; ++at)
        if (test(std::get<2>(*at))) return true;
      return false;
    };
    auto within = [&](Int from, Int to) { return scan({hash, from, 0}, {hash, to, SIZE_MAX}); };
    auto ordered = [&] {
      if (state != Value::kSmall) return scan({0, kMinInt, 0}, {UINT64_MAX, kMaxInt, SIZE_MAX});
      if (!hole.Small()) return within(least, most);
      return (hole.number > least && within(least, std::min(most, hole.number - 1))) ||
             (hole.number < most && within(std::max(least, hole.number + 1), most));
    };
    return ordered() || std::any_of(unordered.begin(), unordered.end(), test);
  }
};

// All runs of a loop share an allowance of pairs that are tried in vain.
struct Allowance {
  size_t left;
  std::string_view excess;

  void Spend() {
    if (left-- == 0) throw Invalid{blamed_line, "cannot check `" + std::string(constraint) + "`: " + std::string(excess)};
  }
};

// A search looks for a row of the loop's current run at which `condition` has the wanted value.
struct Search {
  enum Among { kEarlier = 1, kItself = 2, kLater = 4 };
  const Loop& loop;
  bool earlier, itself, later, wanted, started = false;
  Formula condition;
  std::vector<Way> ways;
  size_t passed = 0;

  Search(const Loop& rows, int among, Formula formula, bool value)
      : loop(rows), earlier(among & kEarlier), itself(among & kItself), later(among & kLater), wanted(value), condition(formula) {}
  Way& NewWay() { return ways.emplace_back(); }
  Way& LastWay() { return ways.back(); }
  void Set(size_t position, bool member) {
    for (Way& way : ways) way.Set(position, member);
  }
  bool Finds(Allowance& pairs) {
    if (later && !started)
      for (size_t position = loop.Run().end - loop.Run().begin; position; position--) Set(position, true);
    started = true;
    size_t own = earlier && itself && later ? 0 : size_t(loop.Position().number);
    // Rows join or leave as the position passes them, so that none is tried in vain.
    while (earlier != later && passed + later < own) Set(++passed, earlier);
    auto test = [&](size_t position) {
      Other = Int(position);
      if (!(position < own ? earlier : position > own ? later : itself)) return false;
      if (condition().Is(wanted)) return true;
      pairs.Spend();
      return false;
    };
    for (const Way& way : ways)
      if (way.Finds(test)) return true;
    return false;
  }
};"#;

pub fn cpp(statement: &Statement, relation: &Relation, code: Code) -> WordCode {
    let among = [
        (relation.among.earlier, "Search::kEarlier"),
        (relation.among.itself, "Search::kItself"),
        (relation.among.later, "Search::kLater"),
    ];
    let among = Vec::from_iter(among.iter().filter(|part| part.0).map(|part| part.1)).join(" | ");
    let (scope, wanted) = (code.scope(relation.searched), relation.wanted);
    let condition = code.formula(&relation.condition);
    let excess = string(too_many_pairs());
    let mut lines = vec![
        format!("static Allowance Pairs{{{MAX_PAIRS}, {excess}}};"),
        format!("Search Rows({scope}, {among}, {condition}, {wanted});"),
    ];
    for plan in plans(code.model, relation) {
        lines.extend(way(&plan, code));
    }
    let mut check = match relation.needs_match {
        true => {
            let applies = has_own_values(&relation.matching(), code);
            format!("Expect(Rows.Finds(Pairs) || !({applies}));")
        }
        false => "Expect(!Rows.Finds(Pairs));".to_owned(),
    };
    if relation.unless != Expr::Const(0) {
        let unless = code.expr(&relation.unless);
        check = format!("if (Value({unless}).Is(0)) {check}");
    }
    lines.push(code.each_row(statement.per, statement.scope, &check));
    WordCode {
        definitions: vec![SEARCH],
        check: block("", &lines.join("\n")),
    }
}

fn way(plan: &Plan, code: Code) -> Vec<String> {
    let mut parts = Vec::new();
    for (list, conditions) in [("filters", &plan.filters), ("guards", &plan.guards)] {
        let add = |condition| format!("{list}.push_back({})", code.formula(condition));
        parts.extend(conditions.iter().map(add));
    }
    for key in &plan.keys {
        let [other, own] = key.sides.each_ref().map(|side| code.formula(side));
        parts.push(format!(
            "keys.push_back({{{other}, {own}, {}}})",
            key.is_text
        ));
    }
    if let Some(order) = &plan.order {
        parts.push(format!("order = {}", code.formula(order)));
    }
    for (limit, value) in &plan.limits {
        let limit = match limit {
            Limit::AtLeast => "kAtLeast",
            Limit::AtMost => "kAtMost",
            Limit::Except => "kExcept",
        };
        let value = code.formula(value);
        parts.push(format!("limits.push_back({{Way::{limit}, {value}}})"));
    }
    let parts = parts.iter().map(|part| format!("Rows.LastWay().{part};"));
    let start = "Rows.NewWay();".to_owned();
    std::iter::once(start).chain(parts).collect()
}

/// Returns the condition that a row has the values that some way of matching compares.
fn has_own_values(matching: &Expr, code: Code) -> String {
    if let Expr::Bin(op @ (Op::And | Op::Or), a, b) = matching {
        let (a, b) = (has_own_values(a, code), has_own_values(b, code));
        return format!("({a}) {} ({b})", if *op == Op::And { "&&" } else { "||" });
    }
    let mut tests = Vec::new();
    matching.walk(&mut |e| {
        let is_cell = matches!(e, Expr::Var(_) | Expr::At(..) | Expr::Char(..));
        if is_cell && !e.any(|e| *e == Expr::Other) {
            tests.push(format!("Present({})", code.expr(e)));
        }
    });
    match tests.is_empty() {
        true => "true".to_owned(),
        false => tests.join(" && "),
    }
}
