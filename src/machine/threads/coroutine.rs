//! A host stack for each Java thread, so that a thread can block in the middle of a rule or a native.
//!
//! The machine has one owner at a time. Whoever switches stacks lends its `&mut Vm` across the switch, and does not
//! touch it until the switch comes back.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::io;

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{CoroutineResult, Yielder};

use crate::machine::Vm;

/// Reserved, not resident. Java calls use none of it; nested calls from natives, loaders and initializers do.
const STACK_SIZE: usize = 4 << 20;
/// What is kept free for the Rust code between two checks of the depth.
const MARGIN: usize = 512 << 10;
const POOLED_STACKS: usize = 8;

thread_local! {
    /// Mapping a stack costs more than running a small case.
    static POOL: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

pub struct Coroutine {
    inner: corosensei::Coroutine<*mut Vm, (), ()>,
}

/// The running coroutine, as seen from inside it.
#[derive(Clone, Copy, Default)]
pub struct Running {
    yielder: *const Yielder<*mut Vm, ()>,
    lowest_address: usize,
}

impl Coroutine {
    pub fn new(body: fn(&mut Vm)) -> io::Result<Coroutine> {
        let stack = POOL.with_borrow_mut(Vec::pop).map_or_else(|| DefaultStack::new(STACK_SIZE), Ok)?;
        let lowest_address = stack.limit().get() + MARGIN;
        let inner = corosensei::Coroutine::with_stack(stack, move |yielder, vm: *mut Vm| {
            // SAFETY: `resume` lends the machine, and its caller is suspended for as long as this runs.
            let vm = unsafe { &mut *vm };
            vm.threads.running = Running { yielder, lowest_address };
            body(vm);
        });
        Ok(Coroutine { inner })
    }

    /// Runs until the coroutine suspends, and gives it back unless it has ended.
    pub fn resume(mut self, vm: &mut Vm) -> Option<Coroutine> {
        let result = self.inner.resume(vm);
        vm.threads.running = Running::default();
        if let CoroutineResult::Yield(()) = result {
            return Some(self);
        }
        POOL.with_borrow_mut(|pool| pool.extend((pool.len() < POOLED_STACKS).then(|| self.inner.into_stack())));
        None
    }
}

impl Running {
    pub fn is_low(self) -> bool {
        let here = 0u8;
        (&raw const here).addr() < self.lowest_address
    }
}

/// Goes back to the caller of [`Coroutine::resume`].
pub fn suspend(vm: &mut Vm) {
    let running = vm.threads.running;
    // SAFETY: `running` is set only while its coroutine runs, and the yielder lives on that coroutine's stack.
    let yielder = unsafe { running.yielder.as_ref() }.expect("only a Java thread suspends");
    // Letting the pointer escape tells the compiler that the machine changes during the switch.
    std::hint::black_box(&raw mut *vm);
    yielder.suspend(());
    vm.threads.running = running;
}
