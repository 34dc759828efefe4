//! The input files, shared out among threads in pieces.

mod blocks;
mod disk;
mod piece;

use std::ffi::OsStr;
use std::fs;
use std::num::{NonZeroU64, NonZeroUsize};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use clap::builder::RangedU64ValueParser;

pub use blocks::{BlockReader, Boundary};
use disk::Disk;
use piece::{Piece, Source};

use crate::error::{Error, Result};
use crate::parallel;
use crate::progress::Progress;
use crate::simd::VectorChoice;

const BLOCKS_IN_A_PIECE: u64 = 8;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ReadMode {
    /// In blocks
    Stream,
    /// Each file into memory at once
    Whole,
}

#[derive(clap::Args)]
pub struct Reading {
    #[arg(long, default_value = "stream")]
    pub read: ReadMode,
    /// [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Read no more than this in a second, as from a slow disk
    #[arg(long, value_name = "BYTES")]
    pub disk: Option<NonZeroU64>,
    /// [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Draw a progress line on standard error after the first second
    #[arg(long)]
    pub progress: bool,
    /// Also count the files named in LIST, each ended by NUL
    #[arg(long, value_name = "LIST")]
    pub files0_from: Option<PathBuf>,
    #[command(flatten)]
    pub scan: Scan,
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Scan {
    /// The vector instructions to use
    #[arg(long, default_value = "auto")]
    pub vector: VectorChoice,
    /// Bytes read at a time
    #[arg(long, value_name = "BYTES", default_value_t = 256 << 10)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1 << 26))]
    pub block_size: usize,
}

/// One thread's count.
pub trait Counter: Send {
    /// Where a file may be cut for another thread to take over.
    const PIECES_END_AT: Boundary;

    /// Takes a block that ends at white space or at the end of its piece, not yet validated.
    fn count(&mut self, block: &[u8]) -> Result<()>;

    fn end_piece(&mut self) {}
}

pub struct Input {
    files: Vec<(PathBuf, u64)>,
    mode: ReadMode,
    block_size: usize,
    disk: Option<Disk>,
}

impl Input {
    /// Looks at every file first, so that a wrong name fails before any work is done.
    pub fn new(options: &Reading) -> Result<Self> {
        let mut paths = options.files.clone();
        if let Some(list) = &options.files0_from {
            let names = fs::read(list).map_err(|e| piece::unreadable(list, e))?;
            let names = names.split(|&byte| byte == 0).filter(|name| !name.is_empty());
            paths.extend(names.map(|name| OsStr::from_bytes(name).into()));
        }
        let files = paths.into_iter().map(with_size).collect::<Result<_>>()?;
        let disk = options.disk.map(Disk::new);
        Ok(Self { files, mode: options.read, block_size: options.scan.block_size, disk })
    }

    /// Feeds the text to the counters, one thread each, and returns them.
    pub fn feed<C: Counter>(&self, counters: Vec<C>, progress: &Progress) -> Result<Vec<C>> {
        progress.begin("counting", self.files.iter().map(|(_, size)| size).sum());
        let queue = Mutex::new(Some(self.pieces().enumerate()));
        let next = || queue.lock().unwrap().as_mut()?.next();
        let failures = Mutex::new(Vec::new());
        let counters = parallel::map(counters, |mut counter| {
            let mut reader = BlockReader::new(self.block_size, Boundary::Word);
            while let Some((number, piece)) = next() {
                let outcome = piece.read(C::PIECES_END_AT, &mut reader, |block| {
                    if let Some(disk) = &self.disk {
                        disk.wait_for(block.len());
                    }
                    progress.advance(block.len());
                    counter.count(block)
                });
                counter.end_piece();
                if let Err(error) = outcome {
                    *queue.lock().unwrap() = None;
                    failures.lock().unwrap().push((number, error));
                }
            }
            counter
        })?;
        // Earlier pieces always finish, so the error is the one a single thread would meet.
        match failures.into_inner().unwrap().into_iter().min_by_key(|(number, _)| *number) {
            Some((_, error)) => Err(error),
            None => Ok(counters),
        }
    }

    fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        let step = self.block_size as u64 * BLOCKS_IN_A_PIECE;
        self.files.iter().flat_map(move |(path, size)| {
            let source = Arc::new(Source::new(path, *size, self.mode));
            let count = size.div_ceil(step).max(1);
            (0..count).map(move |i| Piece {
                source: Arc::clone(&source),
                start: i * step,
                end: (i + 1 < count).then_some((i + 1) * step),
            })
        })
    }
}

fn with_size(path: PathBuf) -> Result<(PathBuf, u64)> {
    let facts = fs::metadata(&path).map_err(|e| piece::unreadable(&path, e))?;
    if !facts.is_file() {
        return Err(Error::Failed(format!("{} is not a regular file.", path.display())));
    }
    Ok((path, facts.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::letters::Tally;
    use crate::simd::Kernels;

    #[test]
    fn a_file_that_is_cut_short_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = "some words\n".repeat(5);
        for mode in [ReadMode::Stream, ReadMode::Whole] {
            let files = vec![(file.path().to_owned(), text.len() as u64)];
            let input = Input { files, mode, block_size: 2, disk: None };
            for left in 0..=text.len() {
                fs::write(&file, &text[..left]).unwrap();
                let tally = Tally::new(Kernels::new(VectorChoice::Auto).unwrap());
                let error = input.feed(vec![tally], &Progress::default()).err();
                let cause = format!("{}: it was cut short", file.path().display());
                let is_named = error.map(|error| error.to_string().contains(&cause));
                assert_eq!(is_named, (left < text.len()).then_some(true));
            }
        }
    }
}
