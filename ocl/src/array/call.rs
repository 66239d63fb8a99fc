//! Starting a call of an algorithm: its queue, and the checks of its buffers.

use super::Number;
use super::expr::Operand;
use crate::error::{Result, ensure};
use crate::exec::{Launcher, Mode};
use crate::internal::{as_operation, on_behalf_of_caller};
use crate::objects::Buffer;

/// Runs a call that is made of others. Errors of the device, traces and reports name this one, and its caller.
#[track_caller]
pub(super) fn compound<R>(call: &'static str, work: impl FnOnce() -> Result<R>) -> Result<R> {
    on_behalf_of_caller(|| as_operation(call, work))
}

impl Launcher<'_> {
    /// As [`Launcher::start`], with the first queue among the buffers as the default, once they are known
    /// to be usable. An output keeps what the call doesn't write, unless that says it
    /// [`overwrites`](Self::overwrites) it.
    #[track_caller]
    pub(super) fn run<R>(
        call: &'static str,
        outputs: &[Operand],
        inputs: &[Operand],
        work: impl FnOnce(&mut Launcher) -> Result<R>,
    ) -> Result<R> {
        let queue = outputs.iter().chain(inputs).find_map(|buffer| buffer.queue);
        Launcher::start(call, queue, |launcher| {
            launcher.take_buffers(outputs, inputs)?;
            work(launcher)
        })
    }

    /// Checks the call's buffers, and declares them.
    #[inline]
    pub(super) fn take_buffers(&mut self, outputs: &[Operand], inputs: &[Operand]) -> Result<()> {
        for buffer in outputs.iter().chain(inputs) {
            buffer.check_in(self.call, self.context)?;
            self.check_len(buffer.span().end, u64::MAX)?;
        }
        for output in outputs {
            output.check_writable(self.call)?;
            self.declare(output.mem, output.span_bytes(), Mode::Write);
        }
        for input in inputs {
            input.check_readable(self.call)?;
            self.declare(input.mem, input.span_bytes(), Mode::Read);
        }
        Ok(())
    }

    /// Says that the call writes every element of one of its outputs. That ends an earlier failure there,
    /// and saves new memory its zeros, unless the output is a view with gaps.
    #[inline]
    pub(super) fn overwrites(&mut self, output: &Operand) {
        if output.span().len() == output.len {
            self.declare(output.mem, output.span_bytes(), Mode::Overwrite);
        }
    }

    /// A buffer for the call's result, with arbitrary contents.
    pub(super) fn output<T: Number>(&self, len: usize) -> Result<Buffer<T>> {
        ensure!(len > 0, self.call, "the result would be empty, and a buffer can't be");
        Buffer::from_core(self.allocate(T::STORED_C_TYPE, len)?, Some(self.queue.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algo;
    use crate::exec::{Capabilities, DeviceState};
    use crate::objects::Queue;

    /// No driver at hand lacks them, so one is said to.
    #[test]
    fn results_are_the_same_without_64_bit_integers() -> Result<()> {
        let queue = Queue::builder().build()?;
        let real = Capabilities::of("test", *queue.device().as_core())?;
        let variant = real.variant.within(real.variant.group);
        DeviceState::of(&queue, &|_| Ok(Capabilities { has_longs: false, variant, ..real }))?;

        let words = algo::uniform::<u32>(&queue, 40_001, 0)?;
        let mut host = words.to_vec()?;
        assert_eq!(host[..4], [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
        algo::sort(&words)?;
        let high = algo::compact(&words, algo::expr(&words).gt(1 << 30))?.unwrap();
        host.sort_unstable();
        host.retain(|&word| word > 1 << 30);
        assert!(high.to_vec()? == host);
        assert!(algo::sum(&Buffer::from_slice(&queue, &[1u64])?).is_err());
        Ok(())
    }
}
