//! The C++ that the words about a graph share.

use crate::input::cpp_code::{Code, WordCode};
use crate::input::model::Graph;

const GRAPH: &str = r"
// These are the edges in the current run of a loop. Their ends are numbered afresh from 0, so
// vertices without an edge cost nothing. Earlier checks have bounded the labels and the edges.
struct Graph {
  typedef std::pair<size_t, size_t> Edge;
  Loop& loop;
  Value vertices;
  std::vector<Edge> edges;
  size_t touched = 0;

  Graph(Loop& own, Operand count, Formula from, Formula to) : loop(own), vertices(count) {
    std::vector<Int> ends;
    EACH_ROW(loop) for (Formula end : {from, to}) {
      Value label = end();
      if (!label.Small()) vertices = Missing();
      ends.push_back(label.number);
    }
    if (!vertices.Small()) return;
    std::vector<Int> labels = ends;
    std::sort(labels.begin(), labels.end());
    labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
    touched = labels.size();
    auto rank = [&](Int label) { return size_t(std::lower_bound(labels.begin(), labels.end(), label) - labels.begin()); };
    for (size_t at = 0; at < ends.size(); at += 2) edges.push_back({rank(ends[at]), rank(ends[at + 1])});
  }
  void Blame(size_t edge) const { loop.Blame(loop.Run().begin + edge); }
  // Counts the edges that join two pieces. The first of the others is blamed for its cycle.
  size_t Joins() const {
    std::vector<size_t> parent(touched);
    for (size_t v = 0; v < touched; v++) parent[v] = v;
    auto root = [&](size_t v) {
      while (parent[v] != v) v = parent[v] = parent[parent[v]];
      return v;
    };
    size_t joins = 0;
    for (size_t next = 0; next < edges.size(); next++) {
      size_t a = root(edges[next].first), b = root(edges[next].second);
      if (a != b) parent[a] = b, joins++;
      else if (joins == next) Blame(next);
    }
    return joins;
  }
  void ExpectNoLoopOrRepeat(bool directed) const {
    std::set<Edge> seen;
    for (size_t at = 0; at < edges.size(); at++) {
      Edge edge = edges[at];
      if (!directed && edge.first > edge.second) std::swap(edge.first, edge.second);
      Blame(at);
      Expect(edge.first != edge.second && seen.insert(edge).second);
    }
  }
};";

/// Calls the function that `definition` defines on the graph.
pub fn cpp(graph: &Graph, code: Code, word: &str, definition: &'static str) -> WordCode {
    let (scope, vertices) = (code.scope(graph.scope), code.expr(&graph.vertices));
    let [from, to] = graph.ends.each_ref().map(|end| code.formula(&end.label));
    WordCode {
        definitions: vec![GRAPH, definition],
        check: format!("Check_{word}(Graph({scope}, {vertices}, {from}, {to}));"),
    }
}
