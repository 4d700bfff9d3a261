// Mistake: looks for K only after a move, so it goes for a walk when N = K.
const MAX = 100000;
const [n, k] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ").map(Number);

function search() {
  const parent = new Int32Array(MAX + 1).fill(-1);
  parent[n] = n;
  const queue = [n];
  for (const x of queue) {
    for (const y of [x - 1, x + 1, x * 2]) {
      if (y === k) {
        const route = [k];
        for (let at = x; at !== n; at = parent[at]) route.push(at);
        route.push(n);
        return route.reverse();
      }
      if (y >= 0 && y <= MAX && parent[y] === -1) {
        parent[y] = x;
        queue.push(y);
      }
    }
  }
  return [];
}

const route = search();
console.log(`${route.length - 1}\n${route.join(" ")}`);
