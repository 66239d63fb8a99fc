//! The compile-time error for a struct with padding. `format!` doesn't work in constants.

/// Text of bounded length that can be built in a constant.
struct Message {
    bytes: [u8; 512],
    len: usize,
}

impl Message {
    const fn byte(&mut self, byte: u8) {
        if self.len < self.bytes.len() {
            self.bytes[self.len] = byte;
            self.len += 1;
        }
    }

    const fn text(&mut self, text: &str) -> &mut Message {
        let mut index = 0;
        while index < text.len() {
            self.byte(text.as_bytes()[index]);
            index += 1;
        }
        self
    }

    const fn number(&mut self, number: usize) -> &mut Message {
        if number >= 10 {
            self.number(number / 10);
        }
        self.byte(b'0' + (number % 10) as u8);
        self
    }
}

/// Fails the build unless the gap after a field is empty.
#[track_caller]
pub const fn refuse_padding(name: &str, field: &str, gap_bytes: usize) {
    if gap_bytes == 0 {
        return;
    }
    let mut message = Message { bytes: [0; 512], len: 0 };
    message.text("`").text(name).text("` has ").number(gap_bytes).text(" bytes of padding after `");
    message.text(field).text("`; add a field `_pad: [u8; ").number(gap_bytes).text("]` there");
    if gap_bytes > 32 {
        message.text(", as arrays of at most 32 elements");
    }
    match std::str::from_utf8(message.bytes.split_at(message.len).0) {
        Ok(text) => panic!("{}", text),
        Err(_) => panic!("the struct has padding"),
    }
}
