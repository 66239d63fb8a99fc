//! Cutting a transform into pieces that fit fast memory.
//!
//! A transform whose length is a product is made of shorter ones, a round of them for each factor. Stockham's
//! way of that needs no reordering, and is used at two levels. A *pass* reads and writes the whole array once,
//! and transforms pieces that fit a cache or a work-group. It does so in *stages*, whose pieces fit registers.
//! Such a piece is a *butterfly*, and its length is the stage's *radix*. Before each round but the first, the
//! elements are multiplied by roots of 1, the *twiddles*.
//!
//! A piece with a greater prime factor than any radix is multiplied by a *chirp*, `exp(-πi * t² / len)`. That
//! turns its transform into a convolution, which can be padded to any length. This is Bluestein's method.

/// The greatest prime that is a radix.
pub const MAX_PRIME: usize = 13;

/// What suits a kernel.
pub struct Limits {
    /// The longest piece whose elements are neighbours in memory.
    pub row: usize,
    /// The longest whose elements lie apart, so that several pieces must be read together.
    pub column: usize,
    /// The longest that a piece with a chirp is padded to. It is a power of two.
    pub padded: usize,
    /// The greatest radix that isn't a prime, for a piece of some padded length.
    pub radix: fn(usize) -> usize,
    /// Padded lengths are one of these, times a power of two. The first is 1.
    pub odd_factors: &'static [usize],
}

/// How a pass transforms each piece.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stages {
    pub len: usize,
    pub radices: Vec<usize>,
}

impl Stages {
    pub fn padded(&self) -> usize {
        self.radices.iter().product()
    }

    pub fn has_chirp(&self) -> bool {
        self.padded() != self.len
    }

    /// Each radix, and the product of those before it.
    pub fn each(&self) -> impl Iterator<Item = (usize, usize)> {
        self.radices
            .iter()
            .scan(1, |done, &radix| Some((radix, std::mem::replace(done, *done * radix))))
    }
}

/// What a pass's pieces are. Only a GPU's pass over whole rows can have the forms that real.rs uses.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Complex,
    /// It reads pairs of real numbers, and writes half of their spectrum, which has one more element.
    ToHalf,
    /// The reverse of that.
    FromHalf,
}

/// A pass over a contiguous array. With a step of `s`, piece `p` starts at `(p - p % s) * len + p % s`, and
/// each of its elements lies `s` after the last.
pub struct Pass {
    pub stages: Stages,
    pub form: Form,
    pub pieces: usize,
    pub read_step: usize,
    /// The product of the lengths of the earlier passes.
    pub done: usize,
    /// The stride of the axis.
    pub inner: usize,
}

impl Pass {
    pub fn write_step(&self) -> usize {
        self.done * self.inner
    }
}

impl Limits {
    /// The passes along the middle axis of a shape that isn't empty, unless a prime factor is too long for one.
    pub fn passes(&self, [outer, len, inner]: [usize; 3]) -> Option<Vec<Pass>> {
        let mut done = 1;
        let pass = |piece: usize| {
            let is_smooth = primes(piece).iter().all(|&prime| prime <= MAX_PRIME);
            let padded = if is_smooth { piece } else { self.padding(piece) };
            let radices = factors(&primes(padded), (self.radix)(padded));
            let stages = Stages { len: piece, radices };
            let (read_step, before) = (len / piece * inner, done);
            done *= piece;
            Pass {
                stages,
                form: Form::Complex,
                pieces: outer * read_step,
                read_step,
                done: before,
                inner,
            }
        };
        Some(self.pieces(len, inner)?.into_iter().map(pass).collect())
    }

    /// The length of the pieces in each pass.
    fn pieces(&self, len: usize, inner: usize) -> Option<Vec<usize>> {
        let (primes, chirped) = (primes(len), self.padded / 2);
        let (rough, smooth) = primes.split_at(primes.partition_point(|&prime| prime > MAX_PRIME));
        match (rough, smooth) {
            ([], _) => {
                Some(factors(smooth, if inner == 1 && len <= self.row { len } else { self.column }))
            }
            _ if len <= chirped => Some(vec![len]),
            ([greatest, ..], _) if *greatest > chirped => None,
            (_, []) => Some(factors(rough, chirped)),
            _ => Some([factors(smooth, self.column), factors(rough, chirped)].concat()),
        }
    }

    /// The length of the convolution for a transform of `len`.
    pub fn padding(&self, len: usize) -> usize {
        let with =
            |&odd: &usize| (2 * len - 1).div_ceil(odd).next_power_of_two().saturating_mul(odd);
        self.odd_factors.iter().map(with).fold(usize::MAX, usize::min)
    }
}

/// The prime factors, the greatest first.
fn primes(mut number: usize) -> Vec<usize> {
    let (mut primes, mut divisor) = (Vec::new(), 2);
    while divisor * divisor <= number {
        if number % divisor == 0 {
            primes.push(divisor);
            number /= divisor;
        } else {
            divisor += 1;
        }
    }
    primes.extend((number > 1).then_some(number));
    primes.reverse();
    primes
}

/// Joins the primes into few factors of like size, the greatest first. Only a prime may exceed `most`.
fn factors(primes: &[usize], most: usize) -> Vec<usize> {
    let mut count = 1;
    loop {
        let mut factors = vec![1; count];
        for prime in primes {
            factors[count - 1] *= prime;
            factors.sort_unstable_by(|a, b| b.cmp(a));
        }
        if factors.iter().all(|factor| *factor <= most || primes.contains(factor)) {
            return factors;
        }
        count += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_stay_within_their_limits() {
        let limits =
            Limits { row: 512, column: 64, padded: 256, radix: |_| 10, odd_factors: &[1, 3, 5] };
        for (len, inner) in
            (1..5000).chain([3usize.pow(18), 1 << 30]).zip([1, 1, 3].into_iter().cycle())
        {
            let Some(passes) = limits.passes([1, len, inner]) else {
                assert!(primes(len)[0] > 128, "{len}");
                continue;
            };
            assert_eq!(passes.iter().map(|pass| pass.stages.len).product::<usize>(), len);
            for Pass { stages, read_step, .. } in passes {
                let lens = match (stages.has_chirp(), read_step) {
                    (true, _) => 2 * stages.len - 1..=limits.padded,
                    (false, 1) => 1..=limits.row,
                    (false, _) => 1..=limits.column,
                };
                assert!(lens.contains(&stages.padded()), "{len}");
                assert!(stages.radices.iter().all(|radix| matches!(radix, 1..=11 | 13)), "{len}");
            }
        }
    }
}
