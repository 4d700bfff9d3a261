// Mistake: doubles a point until it leaves the line, which 0 never does.
const MAX: usize = 100_000;

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<usize> = line.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let (n, k) = (numbers[0], numbers[1]);

    let mut visited = vec![false; MAX + 1];
    let mut level = vec![n];
    for time in 0.. {
        for mut x in std::mem::take(&mut level) {
            while x <= MAX {
                if x == k {
                    println!("{time}");
                    return;
                }
                if !visited[x] {
                    visited[x] = true;
                    level.push(x + 1);
                    level.extend(x.checked_sub(1));
                }
                x *= 2;
            }
        }
    }
}
