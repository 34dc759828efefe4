//! A block: sorted rows as one line, in which a gram leaves out what the one before it has said.
//!
//! The first row stands in full, so that Hadoop finds its key. Each later row starts with the byte
//! `MARK + k`, where its first `k` bytes are those of the gram before, and leaves out a count of 1.
//! No gram has a control character, so the marks need no escape.

use std::ops::Range;

use super::parse_count;
use crate::rows::{first_gram, push_start, read_count};
use crate::simd::first_control;

const MARK: u8 = 0x10;
const MOST_SHARED: usize = 15;

/// Appends the rows as a block, with its line end.
pub fn pack(mut rows: &[u8], out: &mut Vec<u8>) {
    let mut before = None;
    while !rows.is_empty() {
        let (size, start) = (first_gram(rows).len(), head(rows));
        let (count, digits) = read_count(&rows[size + 1..]);
        let end = if count == 1 && before.is_some() { size } else { size + digits };
        let mut shared = 0;
        if let Some(before) = before {
            shared = (u128::trailing_zeros(start ^ before) as usize / 8).min(MOST_SHARED).min(size);
            // Half a character would make the block invalid UTF-8.
            while rows[shared] & 0xc0 == 0x80 {
                shared -= 1;
            }
            out.push(MARK + shared as u8);
        }
        push_start(out, &rows[shared..], end - shared);
        (before, rows) = (Some(start), &rows[size + 1 + digits..]);
    }
    out.push(b'\n');
}

/// Appends a block's rows, and gives the place of the last gram; or `None` if it is malformed.
pub fn unpack(mut block: &[u8], rows: &mut Vec<u8>) -> Option<Range<usize>> {
    let mut before = rows.len()..rows.len();
    let (mut start, mut shared) = (0_u128, 0);
    loop {
        let size = first_control(block);
        let (old, new) = (rows[before.clone()].get(shared..)?, &block[..size]);
        // The first byte decides, unless more was shared than a mark can say.
        if old.first() >= new.first() && old >= new {
            return None;
        }
        let is_first = before.is_empty();
        before = rows.len()..rows.len() + shared + size;
        rows.extend_from_slice(&start.to_le_bytes());
        rows.truncate(before.start + shared);
        start = start & ((1 << (8 * shared)) - 1) | head(block) << (8 * shared);

        let mut end = size;
        if block.get(size) == Some(&b'\t') {
            end += 1 + first_control(&block[size + 1..]);
            parse_count(&block[size + 1..end])?;
            push_start(rows, block, end);
            rows.push(b'\n');
        } else if is_first {
            return None;
        } else {
            push_start(rows, block, end);
            rows.extend_from_slice(b"\t1\n");
        }
        let Some((mark, rest)) = block[end..].split_first() else { return Some(before) };
        (shared, block) = (mark.checked_sub(MARK)?.into(), rest);
    }
}

/// The first 16 bytes, padded with zeros. The first is the lowest.
#[inline(always)]
fn head(bytes: &[u8]) -> u128 {
    match bytes.first_chunk() {
        Some(&chunk) => u128::from_le_bytes(chunk),
        None => bytes.iter().rfold(0, |head, &byte| head << 8 | u128::from(byte)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(rows: &str) -> String {
        let mut block = Vec::new();
        pack(rows.as_bytes(), &mut block);
        String::from_utf8(block).unwrap()
    }

    #[test]
    fn a_gram_leaves_out_its_shared_start_and_a_count_of_one() {
        let rows = "of the\t1\nof this\t30\nof time\t1\nto\t1\n";
        assert_eq!(packed(rows), "of the\t1\x15is\t30\x14ime\x10to\n");
    }

    #[test]
    fn grams_may_differ_at_any_byte() {
        for size in 1..70 {
            let stem = "x".repeat(size);
            let ends = ["\t1", " a\t10", " è\t1", " é\t1", " éa\t2", "y\t1"];
            let rows = ends.map(|end| format!("{stem}{end}\n")).concat();
            let mut back = Vec::new();
            let last = unpack(packed(&rows).trim_end_matches('\n').as_bytes(), &mut back).unwrap();
            assert_eq!(back, rows.as_bytes());
            assert_eq!(back[last], *format!("{stem}y").as_bytes());
        }
    }

    #[test]
    fn malformed_blocks_are_refused() {
        let ends =
            ["", "\t", "\tx", "\t1\t", "\t1\tc", "\t1\x10a", "\t1\x10b", "\t1\x11", "\t1\x12c"];
        for block in ends.map(|end| format!("b{end}")).iter().chain([&"\t1".into()]) {
            assert!(unpack(block.as_bytes(), &mut Vec::new()).is_none(), "{block:?}");
        }
    }
}
