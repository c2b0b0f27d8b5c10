//! Finds where a JSON object ends, a read at a time, without parsing it.

#[derive(Default)]
pub struct ObjectEnd {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The last byte outside strings that was not white space.
    last_token: u8,
}

impl ObjectEnd {
    /// How many of `bytes` belong to the object, if it ends among them. A broken object ends where it
    /// shows itself, so that one bad line does not swallow those that follow.
    pub fn find(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < bytes.len() {
            let byte = bytes[at];
            if self.in_string {
                match byte {
                    b'\n' => return Some(at),
                    _ if self.escaped => self.escaped = false,
                    b'\\' => self.escaped = true,
                    b'"' => self.in_string = false,
                    _ => {}
                }
            } else if byte > b' ' {
                match byte {
                    b'"' => self.in_string = true,
                    b'{' if !matches!(self.last_token, 0 | b':' | b',' | b'[') => return Some(at),
                    b'{' => self.depth += 1,
                    b'}' if self.depth <= 1 => return Some(at + 1),
                    b'}' => self.depth -= 1,
                    _ => {}
                }
                self.last_token = byte;
            }
            at += 1;
        }
        None
    }
}
