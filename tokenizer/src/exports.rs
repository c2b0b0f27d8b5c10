//! The wasm module's exports. They pass only numbers, so a Worker can run the module with no glue code.

use crate::{Job, Tokenizer};
use std::cell::RefCell;

thread_local! {
    static TOKENIZER: RefCell<Tokenizer> = RefCell::default();
    static JOB: RefCell<Job> = RefCell::default();
}

/// Starts on a text of `length` bytes, and returns where the caller must write it.
#[unsafe(no_mangle)]
extern "C" fn begin(length: usize) -> *mut u8 {
    JOB.take();
    JOB.set(Job::new(vec![0; length]));
    JOB.with_borrow_mut(|job| job.text.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn step() -> bool {
    TOKENIZER.with_borrow_mut(|tokenizer| JOB.with_borrow_mut(|job| tokenizer.step(job)))
}

#[unsafe(no_mangle)]
extern "C" fn ends() -> *const u32 {
    JOB.with_borrow(|job| job.ends().as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn count() -> usize {
    JOB.with_borrow(|job| job.ends().len())
}
