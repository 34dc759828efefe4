//! Sorted `gram<TAB>count<LF>` rows: the form of the answer, of spill runs and of merges.

mod merge;
mod ordered;
mod top;

use memchr::{memchr, memrchr};

pub use merge::merge;
pub use ordered::{Chunk, write_in_order};
pub use top::{Selected, Selection, Threshold};

use crate::simd::first_control;

/// The gram of the first row.
#[inline(always)]
pub fn first_gram(rows: &[u8]) -> &[u8] {
    &rows[..first_control(rows)]
}

pub fn last_gram(rows: &[u8]) -> &[u8] {
    first_gram(&rows[start_of_row(rows, rows.len().saturating_sub(1))..])
}

/// The start of the row that holds byte `at`.
fn start_of_row(rows: &[u8], at: usize) -> usize {
    memrchr(b'\n', &rows[..at]).map_or(0, |end| end + 1)
}

/// The end of the row that holds byte `at`, or of the last row.
pub fn end_of_row(rows: &[u8], at: usize) -> usize {
    let rest = rows.get(at..).unwrap_or_default();
    memchr(b'\n', rest).map_or(rows.len(), |end| at + end + 1)
}

/// The size of the leading rows whose grams pass `test`, by binary search.
pub fn partition_point(rows: &[u8], test: impl Fn(&[u8]) -> bool) -> usize {
    let (mut low, mut high) = (0, rows.len());
    while low < high {
        let start = start_of_row(rows, low + (high - low) / 2);
        if test(first_gram(&rows[start..])) {
            low = end_of_row(rows, start);
        } else {
            high = start;
        }
    }
    low
}

/// The count that follows a tab, and the size of its digits and their line end.
#[inline(always)]
pub fn read_count(bytes: &[u8]) -> (u64, usize) {
    let (mut count, mut size) = (u64::from(bytes[0] - b'0'), 1);
    while bytes[size] != b'\n' {
        count = count * 10 + u64::from(bytes[size] - b'0');
        size += 1;
    }
    (count, size + 1)
}

/// Appends `size` bytes; where it can, by a copy of fixed size, which needs no call.
#[inline(always)]
pub fn push_start(out: &mut Vec<u8>, bytes: &[u8], size: usize) {
    match bytes.first_chunk::<48>() {
        Some(chunk) if size <= chunk.len() => {
            out.extend_from_slice(chunk);
            out.truncate(out.len() - chunk.len() + size);
        }
        _ => out.extend_from_slice(&bytes[..size]),
    }
}

/// Ends a row whose gram and tab are written.
#[inline(always)]
pub fn push_count(out: &mut Vec<u8>, count: u64) {
    if count < 10 {
        out.extend_from_slice(&[b'0' + count as u8, b'\n']);
    } else {
        out.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
        out.push(b'\n');
    }
}

pub fn push_row(out: &mut Vec<u8>, gram: &[u8], count: u64) {
    out.extend_from_slice(gram);
    out.push(b'\t');
    push_count(out, count);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binary_search_cuts_between_rows() {
        let rows = b"a\t1\na b\t20\nc\t3\n";
        for (bound, size) in [("", 0), ("a", 0), ("a ", 4), ("b", 11), ("c", 11), ("d", 15)] {
            assert_eq!(partition_point(rows, |gram| gram < bound.as_bytes()), size);
        }
        assert_eq!(last_gram(rows), b"c");
    }
}
