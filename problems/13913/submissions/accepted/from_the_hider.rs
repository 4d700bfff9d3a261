// BFS backwards from K, so that the links already run in the order to print.
use std::collections::VecDeque;

const MAX: usize = 100_000;

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<usize> = line.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let (n, k) = (numbers[0], numbers[1]);

    let mut next = vec![None; MAX + 1];
    let mut queue = VecDeque::from([k]);
    while let Some(x) = queue.pop_front() {
        let half = if x % 2 == 0 { x / 2 } else { usize::MAX };
        for y in [half, x + 1, x.wrapping_sub(1)] {
            if y <= MAX && y != k && next[y].is_none() {
                next[y] = Some(x);
                queue.push_back(y);
            }
        }
    }
    let route: Vec<String> = std::iter::successors(Some(n), |&x| next[x]).map(|x| x.to_string()).collect();
    println!("{}\n{}", route.len() - 1, route.join(" "));
}
