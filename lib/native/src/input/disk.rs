//! A slow disk, for setting one core beside workers that have one each.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// It reads ahead while the threads count, so each block only has a time at which it arrives.
pub struct Disk {
    bytes_a_second: NonZeroU64,
    began: Instant,
    delivered: AtomicU64,
}

impl Disk {
    pub fn new(bytes_a_second: NonZeroU64) -> Self {
        Self { bytes_a_second, began: Instant::now(), delivered: AtomicU64::new(0) }
    }

    pub fn wait_for(&self, bytes: usize) {
        let through = self.delivered.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64;
        let arrives = Duration::from_secs_f64(through as f64 / self.bytes_a_second.get() as f64);
        thread::sleep(arrives.saturating_sub(self.began.elapsed()));
    }
}
