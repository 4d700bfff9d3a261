// BFS that adds up the counts, and stops when K leaves the queue.
const MAX = 100000;
const [n, k] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ").map(Number);

const dist = new Int32Array(MAX + 1).fill(-1);
const ways = new Int32Array(MAX + 1);
dist[n] = 0;
ways[n] = 1;
const queue = [n];
for (let head = 0; queue[head] !== k; head++) {
  const x = queue[head];
  for (const y of [x - 1, x + 1, x * 2]) {
    if (y < 0 || y > MAX) continue;
    if (dist[y] === -1) {
      dist[y] = dist[x] + 1;
      queue.push(y);
    }
    if (dist[y] === dist[x] + 1) ways[y] += ways[x];
  }
}
console.log(`${dist[k]}\n${ways[k]}`);
