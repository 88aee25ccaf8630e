//! Turns a crash of a lane into a request to the simulator.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::mem::zeroed;
use std::ptr::null_mut;
use std::sync::OnceLock;

use devicertl_virtual_abi::{Op, Registers};
use libc::{REG_RCX, REG_RDI, REG_RDX, REG_RIP, REG_RSI, REG_RSP, sigaction, siginfo_t};

use crate::state::lane::SLACK_BYTES;

const SIGNALS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL];

/// Below the stack pointer, where a function may keep data.
const RED_ZONE_BYTES: usize = 128;

static EARLIER_HANDLERS: OnceLock<[sigaction; SIGNALS.len()]> = OnceLock::new();

thread_local! {
    /// The registers of the kernel that this thread is running, if it is running one.
    pub static RUNNING: Cell<*mut Registers> = const { Cell::new(null_mut()) };
}

pub fn install() {
    EARLIER_HANDLERS.get_or_init(|| {
        // SAFETY: all zeros is a valid `sigaction`, and `handle` has the type that SA_SIGINFO needs.
        SIGNALS.map(|signal| unsafe {
            let (mut action, mut earlier): (sigaction, sigaction) = zeroed();
            action.sa_sigaction = handle as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(signal, &action, &mut earlier);
            earlier
        })
    });
}

unsafe extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let registers = RUNNING.get();
    // SAFETY: the system passes the interrupted context, and `RUNNING` is null or live. A lane's
    // stack has slack below any frame.
    unsafe {
        let saved = &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs;
        let stack_pointer = saved[REG_RSP as usize] as usize;
        let is_lane = registers.as_ref().is_some_and(|Registers { stack, .. }| {
            (stack.start - SLACK_BYTES..stack.start + stack.length).contains(&stack_pointer)
        });
        if !is_lane {
            return pass_on(signal, info, context);
        }
        // It then looks as if the instruction were a call of the simulator.
        let return_slot = (stack_pointer - RED_ZONE_BYTES) / 16 * 16 - size_of::<usize>();
        (return_slot as *mut i64).write(saved[REG_RIP as usize] + 1);
        for (register, value) in [
            (REG_RSP, return_slot),
            (REG_RIP, (*registers).simulator as usize),
            (REG_RDI, registers as usize),
            (REG_RSI, Op::Signal as usize),
            (REG_RDX, signal as usize),
            (REG_RCX, (*info).si_addr() as usize),
        ] {
            saved[register as usize] = value as i64;
        }
    }
}

/// Does what would have happened without the virtual GPU.
///
/// # Safety
/// The arguments are those that the system gave to a signal handler.
unsafe fn pass_on(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    type Handler = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
    let index = SIGNALS.iter().position(|&known| known == signal);
    let earlier = EARLIER_HANDLERS
        .get()
        .zip(index)
        .map(|(all, index)| all[index].sa_sigaction);
    // SAFETY: a handler that takes only the signal ignores the other arguments.
    unsafe {
        match earlier {
            None | Some(libc::SIG_DFL | libc::SIG_IGN) => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
            Some(handler) => std::mem::transmute::<usize, Handler>(handler)(signal, info, context),
        }
    }
}
