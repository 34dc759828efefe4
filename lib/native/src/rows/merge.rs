//! Merges sorted rows that are in memory, with a tree of losers.

use std::hint::black_box;

use super::{first_gram, push_count, push_start, read_count};
use crate::error::{Error, Result};

/// How much of a gram is compared as numbers. Few grams agree beyond it.
const HEAD: usize = 32;

/// The start of a gram, padded with zeros. The last bit is set if the gram may go on.
#[derive(Clone, Copy)]
struct Head([u64; 4]);

impl Head {
    #[inline(always)]
    fn new(bytes: &[u8; HEAD], gram_size: usize) -> Self {
        static KEEP: [[u8; HEAD]; 2] = [[0xff; HEAD], [0; HEAD]];
        let keep = &KEEP.as_flattened()[HEAD - gram_size.min(HEAD - 1)..];
        let number = |bytes: &[u8]| u64::from_ne_bytes(*bytes.first_chunk().unwrap());
        let part = |at: usize| (number(&bytes[at..]) & number(&keep[at..])).to_be();
        Self([part(0), part(8), part(16), part(24) | u64::from(gram_size >= HEAD)])
    }

    #[inline(always)]
    fn difference(self, other: Self) -> u64 {
        (0..4).fold(0, |difference, i| difference | self.0[i] ^ other.0[i])
    }

    /// 1 if this is the whole gram, else 0.
    #[inline(always)]
    fn whole(self) -> u64 {
        !self.0[3] & 1
    }

    #[inline(always)]
    fn precedes(self, other: Self) -> bool {
        let wide =
            |head: Self, at: usize| u128::from(head.0[at]) << 64 | u128::from(head.0[at + 1]);
        wide(self, 0) < wide(other, 0) + u128::from(wide(self, 2) < wide(other, 2))
    }
}

#[derive(Clone, Copy)]
struct Row<'a> {
    head: Head,
    /// The row and all that follow it; empty after the last row.
    text: &'a [u8],
    gram_size: usize,
}

impl<'a> Row<'a> {
    #[inline(always)]
    fn first(text: &'a [u8]) -> Self {
        let gram_size = first_gram(text).len();
        let mut padded;
        let bytes = match text.first_chunk() {
            Some(bytes) => bytes,
            None => {
                padded = [0; HEAD];
                padded[..text.len()].copy_from_slice(text);
                &padded
            }
        };
        let mut head = Head::new(bytes, gram_size);
        // The end of a run follows every gram, as no UTF-8 has the byte 0xff.
        head.0[0] |= if text.is_empty() { u64::MAX } else { 0 };
        Self { head, text, gram_size }
    }

    fn gram(&self) -> &'a [u8] {
        &self.text[..self.gram_size]
    }
}

/// A run's first row with its count. The second is parsed early, so that no match waits for it.
struct Cursor<'a> {
    row: Row<'a>,
    count: u64,
    next: Row<'a>,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn at(row: Row<'a>) -> Self {
        let rest = row.text.get(row.gram_size + 1..).unwrap_or_default();
        let (count, size) = if rest.is_empty() { (0, 0) } else { read_count(rest) };
        Self { row, count, next: Row::first(&rest[size..]) }
    }
}

struct Tournament<'a> {
    cursors: Vec<Cursor<'a>>,
    /// The loser of each match. Match `i` is played by the winners of `2i` and `2i + 1`.
    losers: Vec<usize>,
    winner: usize,
}

impl<'a> Tournament<'a> {
    fn new(cursors: Vec<Cursor<'a>>) -> Self {
        let size = cursors.len();
        let mut losers = vec![0; size];
        let mut winners: Vec<usize> = (0..size).chain(0..size).collect();
        for i in (1..size).rev() {
            let (a, b) = (winners[2 * i], winners[2 * i + 1]);
            let in_order = cursors[a].row.gram() < cursors[b].row.gram();
            (winners[i], losers[i]) = if in_order { (a, b) } else { (b, a) };
        }
        Self { cursors, losers, winner: winners[1] }
    }

    #[inline(always)]
    fn first(&self) -> &Row<'a> {
        &self.cursors[self.winner].row
    }

    /// Removes the first row, and returns its count.
    #[inline(always)]
    fn pop(&mut self) -> u64 {
        let mut winner = self.winner;
        let cursor = &mut self.cursors[winner];
        let count = cursor.count;
        *cursor = Cursor::at(cursor.next);
        let mut game = (self.cursors.len() + winner) / 2;
        while game > 0 {
            let rival = self.losers[game];
            let (a, b) = (&self.cursors[rival].row, &self.cursors[winner].row);
            let undecided = black_box(a.head.difference(b.head) | a.head.whole()) == 0;
            let lost = if undecided { a.gram() < b.gram() } else { a.head.precedes(b.head) };
            // Either is as likely to win, so they are swapped by arithmetic and not by a branch.
            // `black_box` keeps the compiler from bringing the branches back.
            let swap = (rival ^ winner) & black_box(usize::from(lost)).wrapping_neg();
            self.losers[game] = rival ^ swap;
            winner ^= swap;
            game /= 2;
        }
        self.winner = winner;
        count
    }
}

/// Appends one row for each gram of `runs` that totals `min_count`. A run may repeat a gram.
#[inline(never)]
pub fn merge<'a>(
    runs: impl IntoIterator<Item = &'a [u8]>,
    min_count: u64,
    out: &mut Vec<u8>,
) -> Result<()> {
    let runs = runs.into_iter().filter(|run| !run.is_empty());
    let cursors: Vec<_> = runs.map(|run| Cursor::at(Row::first(run))).collect();
    if cursors.is_empty() {
        return Ok(());
    }
    let mut tournament = Tournament::new(cursors);
    while !tournament.first().text.is_empty() {
        let row = *tournament.first();
        let same = |next: &Row| {
            next.head.difference(row.head) == 0
                && (row.head.whole() == 1 || next.gram() == row.gram())
        };
        let mut total = tournament.pop();
        while same(tournament.first()) {
            let sum = total.checked_add(tournament.pop());
            total = sum.ok_or_else(|| Error::Failed("A count exceeds 64 bits.".into()))?;
        }
        if total >= min_count {
            push_start(out, row.text, row.gram_size + 1);
            push_count(out, total);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(runs: &[&str], min_count: u64) -> Result<String> {
        let mut out = Vec::new();
        merge(runs.iter().map(|run| run.as_bytes()), min_count, &mut out)?;
        Ok(String::from_utf8(out).unwrap())
    }

    #[test]
    fn counts_are_summed_before_the_threshold_applies() {
        let runs = ["a\t1\na\t1\nb\t1\n", "", "a b\t4294967296\nc\t1\n", "a b\t1\nc\t9\n"];
        assert_eq!(merged(&runs, 2).unwrap(), "a\t2\na b\t4294967297\nc\t10\n");
    }

    #[test]
    fn grams_may_differ_at_any_byte() {
        for size in 1..2 * HEAD {
            let stem = "x".repeat(size);
            let rows = ["", "a", "b"].map(|end| format!("{stem}{end}\t1\n"));
            assert_eq!(merged(&[&rows[2], &rows[0], &rows[1]], 1).unwrap(), rows.concat());
        }
    }

    #[test]
    fn an_overflow_is_an_error() {
        assert!(merged(&["a\t18446744073709551615\n", "a\t1\n"], 1).is_err());
    }
}
