// BFS one whole level at a time.
const MAX = 100000;
const [n, k] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ").map(Number);

const visited = new Uint8Array(MAX + 1);
visited[n] = 1;
let level = [n];
let time = 0;
while (!visited[k]) {
  const next = [];
  for (const x of level) {
    for (const y of [x - 1, x + 1, x * 2]) {
      if (y >= 0 && y <= MAX && !visited[y]) {
        visited[y] = 1;
        next.push(y);
      }
    }
  }
  level = next;
  time++;
}
console.log(String(time));
