//! Structs of lengths and strides, as the bytes of a kernel's argument.

/// The fields so far, which all have 32 bits, or all 64.
pub(super) struct Words {
    bytes: Vec<u8>,
    are_long: bool,
}

impl Words {
    #[inline]
    pub fn new(are_long: bool) -> Words {
        Words { bytes: Vec::with_capacity(256), are_long }
    }

    #[inline]
    pub fn push(&mut self, len: usize) {
        self.push_bits(len as u64);
    }

    #[inline]
    pub fn push_stride(&mut self, stride: isize) {
        self.push_bits(stride as u64);
    }

    /// A length, and the `magic` and the `shift` of Granlund and Montgomery's division by a multiplication:
    /// `n / len` is `(mul_hi(n, magic) + n) >> shift`, for `n` below 2^31.
    #[inline]
    pub fn push_divisor(&mut self, len: usize) {
        let divisor = (len as u64).clamp(1, 1 << 31);
        let power = divisor.next_power_of_two();
        self.push(len);
        self.push_bits(((power - divisor) << 32) / divisor + 1);
        self.push_bits(power.ilog2().into());
    }

    #[inline]
    fn push_bits(&mut self, bits: u64) {
        match self.are_long {
            true => self.bytes.extend_from_slice(&bits.to_ne_bytes()),
            false => self.bytes.extend_from_slice(&(bits as u32).to_ne_bytes()),
        }
    }

    #[inline]
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
