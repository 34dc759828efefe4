//! The n-gram combiner and reducer: a streaming merge of blocks that are sorted by first gram.
//!
//! Blocks that do not overlap are chained into one run, so there are only as many runs as
//! blocks overlap at one gram, however many blocks there are.

use std::ops::Range;

use super::block::unpack;
use super::records::{Format, RecordWriter, Records};
use super::{bad_record, read_records};
use crate::error::Result;
use crate::output::{Output, Sink};
use crate::rows::{self, Selected, Selection, Threshold};

/// How many records' worth of input is gathered between two merges.
const RECORDS_IN_A_ROUND: usize = 8;

#[derive(clap::Args)]
pub struct ReduceOptions {
    #[command(flatten)]
    selection: Selection,
    /// Write many rows in each record, as Hadoop's typed bytes
    #[arg(long)]
    typed_bytes: bool,
    #[command(flatten)]
    records: Records,
}

pub fn combine(options: &Records, out: &mut Output) -> Result<()> {
    let mut blocks = RecordWriter::new(out, Format::Block, options.record_size);
    merge_input(options, &Threshold::new(1), &mut blocks)?;
    blocks.end_run()
}

pub fn reduce(options: &ReduceOptions, out: &mut Output) -> Result<()> {
    let threshold = Threshold::new(options.selection.min_count);
    let write_answer = |sink: &mut dyn Sink| {
        let mut selected = Selected::new(sink, options.selection.top, &threshold);
        merge_input(&options.records, &threshold, &mut selected)?;
        selected.finish()
    };
    if !options.typed_bytes {
        return write_answer(out);
    }
    let mut records = RecordWriter::new(out, Format::TypedBytes, options.records.record_size);
    write_answer(&mut records)?;
    records.end_run()
}

fn merge_input(options: &Records, threshold: &Threshold, sink: &mut dyn Sink) -> Result<()> {
    let mut merger = Merger::default();
    let (mut gathered, mut round_size) = (0, 0);
    read_records(|block| {
        merger.add(block)?;
        gathered += block.len();
        if gathered >= round_size {
            sink.write(merger.merge_final_rows(threshold.get())?)?;
            // A round moves the rows that stay, so it must not be small beside them.
            let held: usize = merger.runs.iter().map(|run| run.rows.len()).sum();
            (gathered, round_size) = (0, held.max(RECORDS_IN_A_ROUND * options.record_size));
        }
        Ok(())
    })?;
    sink.write(merger.merge_all(threshold.get())?)
}

#[derive(Default)]
struct Run {
    rows: Vec<u8>,
    last_gram: Range<usize>,
}

#[derive(Default)]
struct Merger {
    runs: Vec<Run>,
    /// The run that took the newest block.
    newest: usize,
    /// The first gram of that block. No later block has a lower gram.
    key: Vec<u8>,
    merged: Vec<u8>,
}

impl Merger {
    fn add(&mut self, block: &[u8]) -> Result<()> {
        let key = rows::first_gram(block);
        if key < &self.key[..] {
            return Err(bad_record(block, "is out of order; sort blocks by their first gram"));
        }
        self.key.clear();
        self.key.extend_from_slice(key);
        let fits = |run: &Run| &run.rows[run.last_gram.clone()] <= key;
        if !self.runs.get(self.newest).is_some_and(fits) {
            self.newest = self.runs.iter().position(fits).unwrap_or(self.runs.len());
            if self.newest == self.runs.len() {
                self.runs.push(Run::default());
            }
        }
        let run = &mut self.runs[self.newest];
        run.last_gram = unpack(block, &mut run.rows)
            .ok_or_else(|| bad_record(block, "is not ascending grams, each with a count"))?;
        Ok(())
    }

    /// Takes out and merges the rows below the key.
    fn merge_final_rows(&mut self, min_count: u64) -> Result<&[u8]> {
        // The key's own rows are summed too, or a common gram in blocks of one would pile up.
        self.merged.clear();
        let cut = |run: &Run, test: fn(&[u8], &[u8]) -> bool| {
            rows::partition_point(&run.rows, |gram| test(gram, &self.key))
        };
        let at_key: Vec<_> =
            self.runs.iter().map(|run| cut(run, <[u8]>::lt)..cut(run, <[u8]>::le)).collect();
        let parts = || self.runs.iter().zip(&at_key);
        rows::merge(parts().map(|(run, at)| &run.rows[..at.start]), min_count, &mut self.merged)?;
        let mut open = Run { rows: Vec::new(), last_gram: 0..self.key.len() };
        rows::merge(parts().map(|(run, at)| &run.rows[at.clone()]), 0, &mut open.rows)?;

        for (run, at) in self.runs.iter_mut().zip(at_key) {
            run.remove_start(at.end);
        }
        self.runs.retain(|run| !run.rows.is_empty());
        self.newest = self.runs.len();
        self.runs.push(open);
        Ok(&self.merged)
    }

    fn merge_all(&mut self, min_count: u64) -> Result<&[u8]> {
        self.merged.clear();
        rows::merge(self.runs.iter().map(|run| &run.rows[..]), min_count, &mut self.merged)?;
        Ok(&self.merged)
    }
}

impl Run {
    fn remove_start(&mut self, size: usize) {
        self.rows.drain(..size);
        let Range { start, end } = self.last_gram;
        self.last_gram = start.saturating_sub(size)..end.saturating_sub(size);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_grams_below_the_newest_key_are_final() {
        let mut merger = Merger::default();
        merger.add(b"a\t1\x10b\x10z").unwrap();
        merger.add(b"b\t2\x10c").unwrap();
        assert_eq!(merger.merge_final_rows(1).unwrap(), b"a\t1\n");
        merger.add(b"b\t4\x10z").unwrap();
        assert_eq!(merger.merge_all(2).unwrap(), b"b\t7\nz\t2\n");
    }
}
