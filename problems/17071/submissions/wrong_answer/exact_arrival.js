// Mistake: only counts a meeting in the very second that the search first gets to the point.
const MAX = 500000;
const [n, k] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ").map(Number);

function search() {
  const visited = [new Uint8Array(MAX + 1), new Uint8Array(MAX + 1)];
  visited[0][n] = 1;
  let level = [n];
  for (let t = 0, hider = k; hider <= MAX; t++, hider += t) {
    if (level.includes(hider)) return t;
    const seen = visited[(t + 1) % 2];
    const next = [];
    for (const x of level) {
      for (const y of [x - 1, x + 1, x * 2]) {
        if (y >= 0 && y <= MAX && !seen[y]) {
          seen[y] = 1;
          next.push(y);
        }
      }
    }
    level = next;
  }
  return -1;
}

console.log(String(search()));
