use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::{hint::black_box, thread, time::Instant};

fn down(n: u64) -> u64 {
    let frame = black_box([1u8; 64]);
    if n == 0 { 0 } else { down(n - 1) + black_box(&frame)[0] as u64 }
}

#[cfg(ONLINE_JUDGE)]
fn main() {
    let began = Instant::now();
    let text = std::fs::read_to_string("/dev/stdin").unwrap();
    let numbers: HashSet<u64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let big = thread::Builder::new().stack_size(1 << 30).spawn(|| down(50_000)).unwrap().join().unwrap();
    let plain = thread::spawn(|| down(50_000)).join().unwrap();
    assert_eq!(big + plain, down(100_000));
    eprintln!("{:?}", began.elapsed());
    writeln!(BufWriter::new(std::io::stdout().lock()), "{}", numbers.iter().sum::<u64>()).unwrap();
}
