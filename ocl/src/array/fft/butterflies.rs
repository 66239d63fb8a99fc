//! Writes the transforms that fit registers, as C without loops.

use std::fmt::Write;

use super::tables::exact_root;

/// Appends `butterfly_N(Z *v)` for the radix N, which transforms `v` in place. It uses pass.cl.
pub fn write(text: &mut String, radix: usize) {
    let mut body = Body::default();
    let operands = Vec::from_iter((0..radix).map(|at| body.name(format!("v[{at}]"))));
    for (at, result) in body.transform(&operands).iter().enumerate() {
        // Writing to a `String` can't fail.
        let _ = writeln!(body.text, "    v[{at}] = {result};");
    }
    let _ = writeln!(text, "INLINE void butterfly_{radix}(Z *v) {{\n{}}}", body.text);
}

#[derive(Default)]
struct Body {
    text: String,
    variables: usize,
}

impl Body {
    /// Declares a variable with this value.
    fn name(&mut self, value: String) -> String {
        self.variables += 1;
        let _ = writeln!(self.text, "    const Z z{} = {value};", self.variables);
        format!("z{}", self.variables)
    }

    fn sum_and_difference(&mut self, a: &str, b: &str) -> [String; 2] {
        ["plus", "minus"].map(|op| self.name(format!("{op}({a}, {b})")))
    }

    fn transform(&mut self, z: &[String]) -> Vec<String> {
        let len = z.len();
        match (z, [4, 2, 3, 5].into_iter().find(|&factor| factor < len && len % factor == 0)) {
            ([a, b], _) => self.sum_and_difference(a, b).into(),
            (_, Some(factor)) => self.composite(z, factor),
            (_, None) => self.odd(z),
        }
    }

    /// Cooley and Tukey's method.
    fn composite(&mut self, z: &[String], factor: usize) -> Vec<String> {
        let (len, rest) = (z.len(), z.len() / factor);
        let comb = |first: usize| Vec::from_iter(z[first..].iter().step_by(factor).cloned());
        let combs = Vec::from_iter((0..factor).map(|first| self.transform(&comb(first))));
        let across = Vec::from_iter((0..rest).map(|k| {
            let twiddled =
                Vec::from_iter((0..factor).map(|r| self.twiddled(&combs[r][k], r * k, len)));
            self.transform(&twiddled)
        }));
        (0..len).map(|at| across[at % rest][at / rest].clone()).collect()
    }

    /// Opposite elements have the same cosines, and opposite sines.
    fn odd(&mut self, z: &[String]) -> Vec<String> {
        let (len, mut results) = (z.len(), z.to_vec());
        let pairs =
            Vec::from_iter((1..=len / 2).map(|t| self.sum_and_difference(&z[t], &z[len - t])));
        for (k, [sum, _]) in (1..).zip(&pairs) {
            results[0] = self.name(format!("plus({}, {sum})", results[0]));
            let (mut even, mut odd) = (z[0].clone(), String::new());
            for (t, [sum, difference]) in (1..).zip(&pairs) {
                let root = exact_root(k * t, len);
                even = format!("plus_scaled({even}, {sum}, REAL({:?}))", root.re);
                odd = match t {
                    1 => format!("scaled({difference}, REAL({:?}))", -root.im),
                    _ => format!("plus_scaled({odd}, {difference}, REAL({:?}))", -root.im),
                };
            }
            let (even, odd) = (self.name(even), self.name(format!("turned({odd})")));
            [results[k], results[len - k]] = self.sum_and_difference(&even, &odd);
        }
        results
    }

    fn twiddled(&mut self, z: &str, power: usize, order: usize) -> String {
        let root = exact_root(power, order);
        self.name(match 4 * power % order {
            0 => (0..4 * power / order).fold(z.into(), |z, _| format!("turned({z})")),
            _ => format!("times({z}, spread((Pair)(REAL({:?}), REAL({:?}))))", root.re, root.im),
        })
    }
}
