//! Packs many rows into each Hadoop record, since Streaming's cost is per record.

use clap::builder::RangedU64ValueParser;

use super::block;
use crate::error::{Error, Result};
use crate::output::Sink;
use crate::rows::{end_of_row, first_gram, partition_point};

const TYPED_STRING: u8 = 7;

#[derive(clap::Args)]
pub struct Records {
    /// A record ends with the row that takes it past this size
    #[arg(long, value_name = "BYTES", default_value_t = 64 << 10)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1 << 26))]
    pub record_size: usize,
}

#[derive(Clone, Copy)]
pub enum Format {
    /// One line of grams and counts. Hadoop's key is the first gram.
    Block,
    /// A key and a value that Hadoop turns back into rows when it adds a tab and a line end.
    TypedBytes,
}

pub struct RecordWriter<'a> {
    out: &'a mut dyn Sink,
    format: Format,
    record_size: usize,
    /// Ascending. No record has grams on both sides of one.
    split_points: Vec<Vec<u8>>,
    pending: Vec<u8>,
    encoded: Vec<u8>,
}

impl<'a> RecordWriter<'a> {
    pub fn new(out: &'a mut dyn Sink, format: Format, record_size: usize) -> Self {
        let (split_points, pending, encoded) = Default::default();
        Self { out, format, record_size, split_points, pending, encoded }
    }

    pub fn split_at(self, split_points: Vec<Vec<u8>>) -> Self {
        Self { split_points, ..self }
    }

    /// Writes the rows that are left. The next rows may start again from the lowest gram.
    pub fn end_run(&mut self) -> Result<()> {
        self.write_until(0)
    }

    fn write_until(&mut self, kept: usize) -> Result<()> {
        let mut rows = &self.pending[..];
        self.encoded.clear();
        while rows.len() > kept {
            let record;
            (record, rows) = rows.split_at(self.next_record_size(rows));
            encode(record, self.format, &mut self.encoded)?;
        }
        self.pending.drain(..self.pending.len() - rows.len());
        self.out.write(&self.encoded)
    }

    fn next_record_size(&self, rows: &[u8]) -> usize {
        let rows = &rows[..end_of_row(rows, self.record_size)];
        let first = first_gram(rows);
        let reducer = self.split_points.partition_point(|point| &point[..] <= first);
        let next_point = self.split_points.get(reducer);
        next_point.map_or(rows.len(), |point| partition_point(rows, |gram| gram < &point[..]))
    }
}

impl Sink for RecordWriter<'_> {
    fn write(&mut self, rows: &[u8]) -> Result<()> {
        self.pending.extend_from_slice(rows);
        self.write_until(self.record_size)
    }
}

fn encode(rows: &[u8], format: Format, out: &mut Vec<u8>) -> Result<()> {
    match format {
        Format::Block => block::pack(rows, out),
        Format::TypedBytes => {
            let rows = &rows[..rows.len() - 1];
            let tab = memchr::memrchr(b'\t', rows).expect("every row has a tab");
            for string in [&rows[..tab], &rows[tab + 1..]] {
                let size = i32::try_from(string.len())
                    .map_err(|_| Error::Failed("A gram is too long for Hadoop.".into()))?;
                out.push(TYPED_STRING);
                out.extend_from_slice(&size.to_be_bytes());
                out.extend_from_slice(string);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(format: Format, points: &[&str]) -> Vec<u8> {
        let mut out = Vec::new();
        let points = points.iter().map(|point| point.as_bytes().to_vec()).collect();
        let mut writer = RecordWriter::new(&mut out, format, 100).split_at(points);
        writer.write(b"a\t1\nb\t2\n").unwrap();
        writer.write(b"c\t30\n").unwrap();
        writer.end_run().unwrap();
        out
    }

    #[test]
    fn a_gram_equal_to_a_split_point_starts_a_block() {
        assert_eq!(written(Format::Block, &["", "b", "x"]), b"a\t1\nb\t2\x10c\t30\n");
    }

    #[test]
    fn typed_bytes_leave_the_last_tab_and_line_end_to_hadoop() {
        assert_eq!(
            written(Format::TypedBytes, &[]),
            b"\x07\0\0\0\x09a\t1\nb\t2\nc\x07\0\0\0\x0230"
        );
    }
}
