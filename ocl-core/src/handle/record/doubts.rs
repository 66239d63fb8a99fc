//! Which parts of an allocation were computed by launches that may have failed, or from their results.

use std::mem;
use std::ops::Range;

use super::{Mode, Suspects, overlap};

/// More parts than this become one, which covers the gaps between them too.
const MAX_PARTS: usize = 64;

#[derive(Default)]
pub(super) struct Doubts(Vec<(Range<usize>, Suspects)>);

impl Doubts {
    /// Forgets the launches that are known not to have failed, and says whether that was all.
    pub fn are_cleared(&mut self) -> bool {
        self.0.retain(|(_, suspects)| !suspects.are_cleared());
        self.0.is_empty()
    }

    /// Adds the suspects of a range to `others`.
    pub fn about(&self, bytes: &Range<usize>, mut others: Option<Suspects>) -> Option<Suspects> {
        for (_, suspects) in self.0.iter().filter(|(part, _)| overlap(part, bytes)) {
            others = Suspects::join(others, Some(suspects));
        }
        others
    }

    /// The range, extended over the parts that it overlaps.
    pub fn around(&self, bytes: &Range<usize>) -> Range<usize> {
        let parts = self.0.iter().filter(|(part, _)| overlap(part, bytes));
        parts.fold(bytes.clone(), |all, (part, _)| all.start.min(part.start)..all.end.max(part.end))
    }

    /// Notes a command's access. The `suspects` are those of all that it reads, and its own.
    pub fn change(&mut self, bytes: &Range<usize>, mode: Mode, suspects: Option<&Suspects>) {
        match mode {
            Mode::Read => return,
            Mode::Overwrite | Mode::Update => self.remove(bytes),
            Mode::Write => {}
        }
        let Some(suspects) = suspects else { return };
        let same = self.0.iter().position(|(part, _)| part == bytes);
        let earlier = same.map(|at| self.0.swap_remove(at).1);
        self.0.extend(Suspects::join(earlier, Some(suspects)).map(|all| (bytes.clone(), all)));
        if self.0.len() > MAX_PARTS && !self.are_cleared() && self.0.len() > MAX_PARTS / 2 {
            let span = |all: Range<usize>, (part, _): &(Range<usize>, _)| {
                all.start.min(part.start)..all.end.max(part.end)
            };
            let around = self.0.iter().fold(bytes.clone(), span);
            self.0 = Vec::from_iter(self.about(&around, None).map(|all| (around, all)));
        }
    }

    fn remove(&mut self, bytes: &Range<usize>) {
        if !self.0.iter().any(|(part, _)| overlap(part, bytes)) {
            return;
        }
        for (part, suspects) in mem::take(&mut self.0) {
            let before = part.start..part.end.min(bytes.start);
            for rest in [before, part.start.max(bytes.end)..part.end] {
                if !rest.is_empty() {
                    self.0.push((rest, suspects.clone()));
                }
            }
        }
    }
}
