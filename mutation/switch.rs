//! Added to the woven crate. `MUTANT` picks the mutant that is on. `MUTANTS_REACHED` names a file that lists those reached.

use std::io::Write;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

const UNSEEN: u8 = 0;
const OFF: u8 = 1;
const ON: u8 = 2;

static STATES: [AtomicU8; 1 << 16] = [const { AtomicU8::new(UNSEEN) }; 1 << 16];

#[inline(never)]
pub fn is_on(number: usize) -> bool {
    match STATES[number].load(Relaxed) {
        UNSEEN => first_reached(number),
        state => state == ON,
    }
}

#[cold]
fn first_reached(number: usize) -> bool {
    if let Some(path) = std::env::var_os("MUTANTS_REACHED") {
        let mut list = std::fs::File::options().append(true).open(path).expect("the runner made the file");
        list.write_all(format!("{number}\n").as_bytes()).expect("the file is writable");
    }
    let is_on = std::env::var("MUTANT").is_ok_and(|chosen| chosen == number.to_string());
    STATES[number].store(if is_on { ON } else { OFF }, Relaxed);
    is_on
}
