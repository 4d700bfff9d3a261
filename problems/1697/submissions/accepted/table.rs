// Fills a table upwards: a point above N is reached by a step, a teleport, or a teleport and a step back.
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<usize> = line.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let (n, k) = (numbers[0], numbers[1]);

    let mut time = vec![0; k + 1];
    for x in 0..=k {
        time[x] = if x <= n {
            n - x
        } else if x % 2 == 0 {
            time[x - 1].min(time[x / 2]) + 1
        } else if x == 1 {
            1
        } else {
            (time[x - 1] + 1).min(time[x / 2 + 1] + 2)
        };
    }
    println!("{}", time[k]);
}
