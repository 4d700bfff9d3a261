// Keeps each BFS level as a map from a point to its number of ways.
use std::collections::BTreeMap;

const MAX: usize = 100_000;

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<usize> = line.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let (n, k) = (numbers[0], numbers[1]);

    let mut visited = vec![false; MAX + 1];
    let mut level = BTreeMap::from([(n, 1u64)]);
    let mut time = 0;
    while !level.contains_key(&k) {
        for &x in level.keys() {
            visited[x] = true;
        }
        let mut next = BTreeMap::new();
        for (x, ways) in level {
            for y in [x.wrapping_sub(1), x + 1, x * 2] {
                if y <= MAX && !visited[y] {
                    *next.entry(y).or_insert(0) += ways;
                }
            }
        }
        level = next;
        time += 1;
    }
    println!("{time}\n{}", level[&k]);
}
