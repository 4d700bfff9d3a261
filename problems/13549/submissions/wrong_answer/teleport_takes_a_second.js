// Mistake: charges a second for a teleport, as the first problem of the series does.
const MAX = 100000;
const [n, k] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ").map(Number);

const dist = new Int32Array(MAX + 1).fill(-1);
dist[n] = 0;
const queue = [n];
for (let head = 0; dist[k] === -1; head++) {
  const x = queue[head];
  for (const y of [x * 2, x - 1, x + 1]) {
    if (y >= 0 && y <= MAX && dist[y] === -1) {
      dist[y] = dist[x] + 1;
      queue.push(y);
    }
  }
}
console.log(String(dist[k]));
