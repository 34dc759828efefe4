//! The inner loops, once for each kind of vector instructions.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(avx512)]
#[clippy::msrv = "1.89"]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod histogram;
mod portable;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::text::Rules;

/// How far `scan_letters` may write beyond its copy.
pub const SCAN_ROOM: usize = 2048;
/// How far `decode` may look beyond its text.
pub const PADDING: usize = 66;
/// Stands for any character beyond 16 bits. As a surrogate, it is no character itself.
pub const SUPPLEMENTARY: u16 = 0xd800;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum VectorChoice {
    /// The fastest that this processor has
    Auto,
    Avx512,
    Avx2,
    Portable,
}

/// What 64 bytes are, one bit a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Masks {
    /// Part of a token wherever it stands. Bytes that are not ASCII always are.
    pub token: u64,
    pub apostrophe: u64,
    pub line_end: u64,
}

/// A set of inner loops. One can be had only if this processor runs it.
#[derive(Clone, Copy)]
pub struct Kernels {
    scan_letters: unsafe fn(&[u8], &mut [u64; 26], &mut [u8]) -> usize,
    decode: unsafe fn(&[u8], &mut [u16]) -> usize,
    classify: unsafe fn(&mut [u8], Rules, &mut [Masks]),
}

impl Kernels {
    pub fn new(choice: VectorChoice) -> Result<Self> {
        Self::detect(choice).ok_or_else(|| {
            Error::Failed("Those vector instructions are not available; use --vector auto.".into())
        })
    }

    fn detect(choice: VectorChoice) -> Option<Self> {
        use VectorChoice::*;
        match choice {
            Auto => [Avx512, Avx2, Portable].into_iter().find_map(Self::detect),
            #[cfg(avx512)]
            Avx512 if avx512::available() => Some(avx512::KERNELS),
            #[cfg(target_arch = "x86_64")]
            Avx2 if avx2::available() => Some(avx2::KERNELS),
            Portable => Some(portable::KERNELS),
            _ => None,
        }
    }

    /// Adds to `counts` how often each of a to z occurs, in either case.
    ///
    /// Also copies each run of non-ASCII bytes to `out`, with the byte after it or else a zero, and
    /// returns the size of the copy. That is valid UTF-8 exactly if `bytes` is. `out` needs
    /// `SCAN_ROOM` bytes more than `bytes`.
    pub fn scan_letters(&self, bytes: &[u8], counts: &mut [u64; 26], out: &mut [u8]) -> usize {
        // SAFETY: `detect` found the instructions.
        unsafe { (self.scan_letters)(bytes, counts, out) }
    }

    /// Writes the code of each character beyond ASCII, or `SUPPLEMENTARY`, and returns their
    /// number. `padded` is valid UTF-8 and `PADDING` zeros; `codes` needs half its length.
    pub fn decode(&self, padded: &[u8], codes: &mut [u16]) -> usize {
        // SAFETY: `detect` found the instructions.
        unsafe { (self.decode)(padded, codes) }
    }

    /// Lower-cases ASCII unless case is kept, turns CR into LF, and describes each whole 64 bytes
    /// in one `Masks`.
    pub fn classify(&self, bytes: &mut [u8], rules: Rules, masks: &mut [Masks]) {
        // SAFETY: `detect` found the instructions.
        unsafe { (self.classify)(bytes, rules, masks) }
    }
}

/// Which of the first 64 bytes continue a character.
#[inline(never)]
pub fn continuation_bytes(text: &[u8]) -> u64 {
    portable::mask::<_, 64>(text.first_chunk().unwrap(), |byte| byte & 0xc0 == 0x80)
}

/// Which of 64 items pass the test.
#[inline(always)]
pub fn passing<T: Copy>(items: &[T; 64], test: impl Fn(T) -> bool) -> u64 {
    portable::mask(items, test)
}

/// The positions of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[inline(always)]
pub fn add_one_each(counts: &mut [u64], places: &[u32]) {
    // Eight places are read before the first count is written, so no read waits for a write.
    let eights = places.chunks_exact(8);
    eights.remainder().iter().for_each(|&at| counts[at as usize] += 1);
    for eight in eights {
        <[u32; 8]>::try_from(eight).unwrap().into_iter().for_each(|at| counts[at as usize] += 1);
    }
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch neither changes anything nor faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(item.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

#[inline(always)]
fn controls_in(bytes: &[u8; 16]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE2, and the load reads just the array.
    unsafe {
        use std::arch::x86_64::*;
        let bytes = _mm_loadu_si128(bytes.as_ptr().cast());
        let controls = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1f)));
        _mm_movemask_epi8(controls) as u64
    }
    #[cfg(not(target_arch = "x86_64"))]
    portable::mask(bytes, |byte| byte < b' ')
}

/// Where the first byte below the space is, or else the end. Rows are so short that a call to
/// `memchr` would take longer than the search.
#[inline(always)]
pub fn first_control(bytes: &[u8]) -> usize {
    let mut at = 0;
    while let Some(chunk) = bytes[at..].first_chunk::<48>() {
        let parts = chunk.chunks_exact(16).map(|part| controls_in(part.try_into().unwrap()));
        let found = parts.rfold(0, |found, part| found << 16 | part);
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += chunk.len();
    }
    at + bytes[at..].iter().take_while(|&&byte| byte >= b' ').count()
}
