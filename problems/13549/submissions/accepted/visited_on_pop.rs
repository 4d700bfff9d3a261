// 0-1 BFS that marks a point when it leaves the deque, so the order of the moves does not matter.
use std::collections::VecDeque;

const MAX: usize = 100_000;

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<usize> = line.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let (n, k) = (numbers[0], numbers[1]);

    let mut done = vec![false; MAX + 1];
    let mut deque = VecDeque::from([(n, 0)]);
    while let Some((x, time)) = deque.pop_front() {
        if x == k {
            println!("{time}");
            break;
        }
        if x > MAX || done[x] {
            continue;
        }
        done[x] = true;
        deque.push_back((x + 1, time + 1));
        if x > 0 {
            deque.push_back((x - 1, time + 1));
            deque.push_front((x * 2, time));
        }
    }
}
