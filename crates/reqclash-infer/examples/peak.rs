//! Prints how many `f32` multiply-adds one core does in a second when it never waits for memory.

use std::hint::black_box;

use cpu_time::ProcessTime;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

/// Enough independent sums to keep two units busy, and few enough for any CPU's registers.
const SUMS: usize = 12;
const ROUNDS: usize = 200_000_000;

struct MultiplyAdds;

impl SimdOp for MultiplyAdds {
    type Output = usize;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> usize {
        let ops = isa.f32();
        let (factor, mut sums) = black_box((ops.splat(0.5), [ops.zero(); SUMS]));
        for _ in 0..ROUNDS {
            for sum in &mut sums {
                *sum = ops.mul_add(factor, factor, *sum);
            }
        }
        black_box(sums);
        ROUNDS * SUMS * ops.len()
    }
}

fn main() {
    let start = ProcessTime::now();
    println!("{}", MultiplyAdds.dispatch() as f64 / start.elapsed().as_secs_f64());
}
