//! What is known of integers: the range of each, and inequalities `a <= b + gap` between two.
//!
//! All of it is about the numbers themselves, not their bits. A truth value is 0 or 1.

use std::collections::HashMap;

use crate::lang::ir::{Op, Type};

/// How many inequalities one proof may look at, so that the time stays in step with the code's length.
const PROOF_STEPS: usize = 64;
/// How deep it looks into a condition.
const CONDITION_DEPTH: u32 = 8;

/// Two are equal only if their values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Value(usize);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Unknown,
    Constant(i128),
    Compose(Vec<Value>),
    Part(Value, usize),
    /// With the type of the result.
    Apply(Op, Vec<Value>, Type),
}

struct Entry {
    origin: Origin,
    /// The least and the greatest that it can be.
    range: [i128; 2],
    /// It is at most each of these values plus its gap.
    ceilings: Vec<(Value, i128)>,
}

#[derive(Default)]
pub(super) struct Known {
    entries: Vec<Entry>,
    by_origin: HashMap<Origin, Value>,
    /// For each change of an entry, its range and its number of ceilings before.
    changes: Vec<(Value, [i128; 2], usize)>,
}

/// The comparison that holds if this one has that truth, as its operands' order and `a <= b + gap`.
fn inequality(op: Op, truth: bool, [a, b]: [Value; 2]) -> Option<(Value, Value, i128)> {
    Some(match (op, truth) {
        (Op::Lt, true) | (Op::Ge, false) => (a, b, -1),
        (Op::Le, true) | (Op::Gt, false) => (a, b, 0),
        (Op::Gt, true) | (Op::Le, false) => (b, a, -1),
        (Op::Ge, true) | (Op::Lt, false) => (b, a, 0),
        _ => return None,
    })
}

impl Known {
    pub fn mark(&self) -> usize {
        self.changes.len()
    }

    /// Forgets all that was learnt after the mark.
    pub fn return_to(&mut self, mark: usize) {
        for (value, range, ceilings) in self.changes.drain(mark..).rev() {
            self.entries[value.0].range = range;
            self.entries[value.0].ceilings.truncate(ceilings);
        }
    }

    fn add(&mut self, origin: Origin, range: [i128; 2]) -> Value {
        self.entries.push(Entry { origin, range, ceilings: Vec::new() });
        Value(self.entries.len() - 1)
    }

    fn numbered(&mut self, origin: Origin, range: [i128; 2]) -> Value {
        if let Some(&value) = self.by_origin.get(&origin) {
            return value;
        }
        let value = self.add(origin.clone(), range);
        self.by_origin.insert(origin, value);
        value
    }

    pub fn unknown(&mut self, ty: &Type) -> Value {
        self.add(Origin::Unknown, ty.range())
    }

    pub fn constant(&mut self, number: i128) -> Value {
        self.numbered(Origin::Constant(number), [number; 2])
    }

    pub fn compose(&mut self, parts: Vec<Value>, ty: &Type) -> Value {
        self.add(Origin::Compose(parts), ty.range())
    }

    /// A field, an element, or the length of a view's axis.
    pub fn part(&mut self, whole: Value, at: usize, ty: &Type) -> Value {
        match &self.entries[whole.0].origin {
            Origin::Compose(parts) => parts[at],
            _ => self.numbered(Origin::Part(whole, at), ty.range()),
        }
    }

    fn range(&self, value: Value) -> [i128; 2] {
        self.entries[value.0].range
    }

    fn change(&mut self, value: Value) -> &mut Entry {
        let entry = &mut self.entries[value.0];
        self.changes.push((value, entry.range, entry.ceilings.len()));
        entry
    }

    fn learn_range(&mut self, value: Value, [low, high]: [i128; 2]) {
        let [least, greatest] = self.range(value);
        // An empty range would mean that the code never runs. It is left out, so that none is empty.
        if (low > least || high < greatest) && low.max(least) <= high.min(greatest) {
            self.change(value).range = [low.max(least), high.min(greatest)];
        }
    }

    /// It is a length, or an index of a launch.
    pub fn is_small(&mut self, value: Value) {
        self.learn_range(value, [0, isize::MAX as i128]);
    }

    /// `a <= b + gap`.
    fn learn(&mut self, a: Value, b: Value, gap: i128) {
        self.learn_range(a, [i128::MIN, self.range(b)[1] + gap]);
        self.learn_range(b, [self.range(a)[0] - gap, i128::MAX]);
        // The ranges say all that there is to say of a constant.
        let is_constant =
            |value: Value| matches!(self.entries[value.0].origin, Origin::Constant(_));
        let mut latest = self.entries[a.0].ceilings.iter().rev().take(PROOF_STEPS);
        if !is_constant(a) && !is_constant(b) && !latest.any(|&known| known == (b, gap)) {
            self.change(a).ceilings.push((b, gap));
        }
    }

    /// Whether `a <= b + gap` follows from a chain of inequalities.
    fn is_at_most(&self, a: Value, b: Value, gap: i128) -> bool {
        let (mut reached, mut next, mut steps) = (vec![(a, 0)], 0, PROOF_STEPS);
        while let Some(&(value, above)) = reached.get(next) {
            if value == b && above <= gap || self.range(value)[1] + above <= self.range(b)[0] + gap
            {
                return true;
            }
            for &(ceiling, more) in self.entries[value.0].ceilings.iter().rev().take(steps) {
                if !reached.iter().any(|&(seen, by)| seen == ceiling && by <= above + more) {
                    reached.push((ceiling, above + more));
                }
                steps -= 1;
            }
            next += 1;
        }
        false
    }

    /// The operands and the result are integers or truth values.
    pub fn apply(&mut self, op: Op, operands: &[Value], ty: &Type) -> Value {
        let [least, greatest] = ty.range();
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        let ([a_low, a_high], [b_low, b_high]) = (self.range(a), self.range(b));
        let result = self.numbered(Origin::Apply(op, operands.to_vec(), ty.clone()), ty.range());
        // A result that wraps from above is less than the true one, and one from below is greater.
        match op {
            Op::Add => {
                if a_low + b_low >= least {
                    self.learn(result, a, b_high);
                    self.learn(result, b, a_high);
                }
                if a_high + b_high <= greatest {
                    self.learn(a, result, -b_low);
                    self.learn(b, result, -a_low);
                }
            }
            Op::Sub => {
                if self.is_at_most(b, a, -least) {
                    self.learn(result, a, -b_low);
                }
                if a_high - b_low <= greatest {
                    self.learn(a, result, b_high);
                }
            }
            Op::Mul if a_low >= 0 && b_low >= 0 && a_high.saturating_mul(b_high) <= greatest => {
                self.learn_range(result, [a_low * b_low, a_high * b_high]);
            }
            Op::Div if a_low >= 0 && b_low > 0 => {
                self.learn_range(result, [a_low / b_high, a_high / b_low]);
                self.learn(result, a, 0);
            }
            Op::Rem if a_low >= 0 && b_low > 0 => {
                self.learn_range(result, [0, a_high]);
                self.learn(result, b, -1);
            }
            Op::Shr if a_low >= 0 => {
                let count = if b_low == b_high { b_low & i128::from(ty.bits() - 1) } else { 0 };
                self.learn_range(result, [0, a_high >> count]);
                self.learn(result, a, 0);
            }
            Op::And => {
                for (mask, low) in [(a, a_low), (b, b_low)] {
                    if low >= 0 {
                        self.learn_range(result, [0, greatest]);
                        self.learn(result, mask, 0);
                    }
                }
            }
            Op::Or | Op::Xor if a_low >= 0 && b_low >= 0 => {
                let ones = ((a_high | b_high) as u128 + 1).next_power_of_two() as i128 - 1;
                self.learn_range(result, [if op == Op::Or { a_low.max(b_low) } else { 0 }, ones]);
            }
            Op::Min => {
                self.learn_range(result, [a_low.min(b_low), greatest]);
                [a, b].into_iter().for_each(|operand| self.learn(result, operand, 0));
            }
            Op::Max => {
                self.learn_range(result, [least, a_high.max(b_high)]);
                [a, b].into_iter().for_each(|operand| self.learn(operand, result, 0));
            }
            Op::Select => {
                let [low, high] = self.range(operands[1]);
                self.learn_range(result, [low.min(b_low), high.max(b_high)]);
            }
            Op::Cast(_) => {
                if a_low >= least {
                    self.learn(result, a, 0);
                }
                if a_high <= greatest {
                    self.learn(a, result, 0);
                }
            }
            _ => {}
        }
        result
    }

    /// The operation that gives a truth value, with its first and its last operand.
    fn condition(&self, value: Value, depth: u32) -> Option<(Op, [Value; 2])> {
        match &self.entries[value.0].origin {
            Origin::Apply(op, operands, Type::Bool) if depth < CONDITION_DEPTH => {
                Some((*op, [operands[0], operands[operands.len() - 1]]))
            }
            _ => None,
        }
    }

    pub fn assume(&mut self, condition: Value, truth: bool) {
        self.assume_at(condition, truth, 0);
    }

    fn assume_at(&mut self, condition: Value, truth: bool, depth: u32) {
        let Some((op, [a, b])) = self.condition(condition, depth) else { return };
        match (op, truth) {
            (Op::Not, _) => self.assume_at(a, !truth, depth + 1),
            (Op::And, true) | (Op::Or, false) => {
                [a, b].into_iter().for_each(|part| self.assume_at(part, truth, depth + 1));
            }
            (Op::Eq, true) | (Op::Ne, false) => {
                [(a, b), (b, a)].into_iter().for_each(|(a, b)| self.learn(a, b, 0));
            }
            (Op::Eq, false) | (Op::Ne, true) => {
                for (a, b) in [(a, b), (b, a)] {
                    if self.is_at_most(a, b, 0) {
                        self.learn(a, b, -1);
                    }
                }
            }
            _ => inequality(op, truth, [a, b])
                .into_iter()
                .for_each(|(a, b, gap)| self.learn(a, b, gap)),
        }
    }

    /// Whether the condition is sure to have this truth.
    pub fn proves(&self, condition: Value, truth: bool) -> bool {
        self.proves_at(condition, truth, 0)
    }

    fn proves_at(&self, condition: Value, truth: bool, depth: u32) -> bool {
        let Some((op, [a, b])) = self.condition(condition, depth) else { return false };
        let part = |part| self.proves_at(part, truth, depth + 1);
        match (op, truth) {
            (Op::Not, _) => self.proves_at(a, !truth, depth + 1),
            (Op::And, true) | (Op::Or, false) => part(a) && part(b),
            (Op::And, false) | (Op::Or, true) => part(a) || part(b),
            (Op::Eq, false) | (Op::Ne, true) => {
                self.is_at_most(a, b, -1) || self.is_at_most(b, a, -1)
            }
            _ => {
                inequality(op, truth, [a, b]).is_some_and(|(a, b, gap)| self.is_at_most(a, b, gap))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::internal::Scalar;

    /// Builds random formulas of actual numbers, and assumes only what is true of those. All that is
    /// then known must be true too.
    #[test]
    fn nothing_false_is_ever_known() {
        let mut state = 1u64;
        let mut below = move |end: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % end
        };
        let types = [Scalar::Uchar, Scalar::Char, Scalar::Ulong, Scalar::Long].map(Type::Number);
        for _ in 0..3000 {
            let (mut known, mut all) = (Known::default(), Vec::<(Value, i128, &Type)>::new());
            let (mut mark, usual) = (0, below(4));
            for turn in 0..40 {
                let ty = &types[if below(4) == 0 { below(4) } else { usual }];
                let wrapped = |number: i128| ty.integer(number as u64);
                let peers = Vec::from_iter(all.iter().filter(|(.., own)| *own == ty).copied());
                if peers.len() < 2 || turn % 8 == 0 {
                    let number = wrapped([0, ty.range()[1], 9][below(3)] + below(7) as i128 - 3);
                    let value =
                        if below(2) == 0 { known.unknown(ty) } else { known.constant(number) };
                    all.push((value, number, ty));
                    continue;
                }
                let [(a, x, _), (b, y, _)] = [(); 2].map(|()| peers[below(peers.len())]);
                let tests = [
                    (Op::Lt, x < y),
                    (Op::Le, x <= y),
                    (Op::Gt, x > y),
                    (Op::Ge, x >= y),
                    (Op::Eq, x == y),
                    (Op::Ne, x != y),
                ];
                let [(first, p), (second, q)] = [(); 2].map(|()| tests[below(6)]);
                let [first, second] =
                    [first, second].map(|op| known.apply(op, &[a, b], &Type::Bool));
                let (op, operands, truth) = [
                    (Op::And, vec![first, second], p & q),
                    (Op::Or, vec![first, second], p | q),
                    (Op::Not, vec![first], !p),
                ][below(3)]
                .clone();
                let test = known.apply(op, &operands, &Type::Bool);
                assert!(!known.proves(test, !truth));
                match below(8) {
                    0 => known.return_to(mark),
                    1 => mark = known.mark(),
                    2..5 => known.assume(test, truth),
                    _ => {}
                }

                let (other, z, _) = all[below(all.len())];
                let (op, operands, number) = match below(13) {
                    0 => (Op::Add, vec![a, b], x + y),
                    1 => (Op::Sub, vec![a, b], x - y),
                    2 => (Op::Mul, vec![a, b], x.wrapping_mul(y)),
                    3 => (Op::Div, vec![a, b], x.checked_div(y).unwrap_or(77)),
                    4 => (Op::Rem, vec![a, b], x.checked_rem(y).unwrap_or(77)),
                    5 => (Op::Shr, vec![a, other], x >> (z & i128::from(ty.bits() - 1))),
                    6 => (Op::And, vec![a, b], x & y),
                    7 => (Op::Or, vec![a, b], x | y),
                    8 => (Op::Xor, vec![a, b], x ^ y),
                    9 => (Op::Min, vec![a, b], x.min(y)),
                    10 => (Op::Max, vec![a, b], x.max(y)),
                    11 => (Op::Select, vec![test, a, b], if truth { x } else { y }),
                    _ => (Op::Cast(ty.scalar().unwrap()), vec![other], z),
                };
                all.push((known.apply(op, &operands, ty), wrapped(number), ty));
                for &(value, number, _) in &all {
                    let [low, high] = known.range(value);
                    assert!((low..=high).contains(&number), "after {op:?} of {x}, {y} and {z}");
                }
                let (last, number, _) = all[all.len() - 1];
                assert!(!known.is_at_most(last, other, number - z - 1));
                assert!(!known.is_at_most(other, last, z - number - 1));
            }
        }
    }
}
