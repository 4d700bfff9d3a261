// Mistake: moves before it looks, so it misses a meeting at the start.
const MAX: usize = 500_000;

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<usize> = line.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let (n, k) = (numbers[0], numbers[1]);

    let mut visited = vec![[false; 2]; MAX + 1];
    visited[n][0] = true;
    let mut frontier = vec![n];
    let mut hider = k;
    for t in 1.. {
        hider += t;
        if hider > MAX {
            break;
        }
        for x in std::mem::take(&mut frontier) {
            for y in [x.wrapping_sub(1), x + 1, x * 2] {
                if y <= MAX && !visited[y][t % 2] {
                    visited[y][t % 2] = true;
                    frontier.push(y);
                }
            }
        }
        if visited[hider][t % 2] {
            println!("{t}");
            return;
        }
    }
    println!("-1");
}
