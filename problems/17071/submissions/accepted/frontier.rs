// Keeps the points first reached in this second, and marks each with a bit for the second's parity.
const MAX: usize = 500_000;

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<usize> = line.split_whitespace().map(|s| s.parse().unwrap()).collect();
    let (n, k) = (numbers[0], numbers[1]);

    let mut marks = vec![0u8; MAX + 1];
    marks[n] = 1;
    let mut frontier = vec![n];
    for t in 0.. {
        let hider = k + t * (t + 1) / 2;
        if hider > MAX {
            break;
        }
        let (this_bit, next_bit) = if t % 2 == 0 { (1, 2) } else { (2, 1) };
        if marks[hider] & this_bit != 0 {
            println!("{t}");
            return;
        }
        let mut next = Vec::new();
        for x in frontier {
            for y in [x.wrapping_sub(1), x + 1, x * 2] {
                if y <= MAX && marks[y] & next_bit == 0 {
                    marks[y] |= next_bit;
                    next.push(y);
                }
            }
        }
        frontier = next;
    }
    println!("-1");
}
