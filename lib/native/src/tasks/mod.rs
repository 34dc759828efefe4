//! Hadoop Streaming tasks: one thread, from standard input to standard output.

mod block;
mod letters;
mod ngrams_map;
mod ngrams_merge;
mod records;

use std::io;

use crate::error::{Error, Result};
use crate::input::{BlockReader, Boundary};
use crate::output::{Output, Sink};
use crate::progress::Progress;
use crate::text::validate;

const READ_SIZE: usize = 128 << 10;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Text to letter counts
    LettersMap(letters::MapOptions),
    /// Add up the counts of each letter
    LettersSum,
    /// Copy the records
    Identity,
    /// Add up the counts of each letter, and divide by $grambench_letters_total
    LettersDivide,
    /// Text to blocks of n-gram counts
    NgramsMap(ngrams_map::Options),
    /// Merge blocks into blocks
    NgramsCombine(records::Records),
    /// Merge blocks into the answer
    NgramsReduce(ngrams_merge::ReduceOptions),
}

pub fn run(task: &Task) -> Result<()> {
    widen_pipes();
    let out = &mut Output::create(None)?;
    match task {
        Task::LettersMap(options) => letters::map(options, out),
        Task::LettersSum => letters::sum(out),
        Task::Identity => read_lines(|lines| out.write(lines)),
        Task::LettersDivide => letters::divide(out),
        Task::NgramsMap(options) => ngrams_map::map(options, out),
        Task::NgramsCombine(options) => ngrams_merge::combine(options, out),
        Task::NgramsReduce(options) => ngrams_merge::reduce(options, out),
    }
}

/// With the usual 64 KiB, the task and its JVM would take turns in place of working side by side.
fn widen_pipes() {
    #[cfg(target_os = "linux")]
    for pipe in [libc::STDIN_FILENO, libc::STDOUT_FILENO] {
        // SAFETY: this touches no memory. If it is refused, the pipe stays as it was.
        unsafe { libc::fcntl(pipe, libc::F_SETPIPE_SZ, 1 << 20) };
    }
}

fn read_blocks(size: usize, at: Boundary, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let progress = Progress::hadoop_status();
    progress.begin("read", 0);
    BlockReader::new(size, at).read(io::stdin().lock(), "standard input", 0, |block| {
        progress.advance(block.len());
        take(block)
    })
}

/// Hands over whole lines of valid UTF-8, many at a time.
fn read_lines(mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    read_blocks(READ_SIZE, Boundary::Line, |lines| take(validate(lines)?.as_bytes()))
}

/// Hands over each line that is not empty, without its end.
fn read_records(mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    read_lines(|lines| {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', lines).chain([lines.len()]) {
            if start < end {
                take(&lines[start..end])?;
            }
            start = end + 1;
        }
        Ok(())
    })
}

#[inline]
fn parse_count(digits: &[u8]) -> Option<u64> {
    let count = digits.iter().try_fold(0u64, |count, &digit| {
        count.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
    });
    count.filter(|_| !digits.is_empty())
}

/// `fault` completes "The record ...".
#[cold]
fn bad_record(record: &[u8], fault: &str) -> Error {
    let start = String::from_utf8_lossy(&record[..record.len().min(60)]);
    Error::Failed(format!("The record that starts {start:?} {fault}."))
}
