//! Moves the processor from one lane's stack to another's.
//!
//! A lane calls the simulator with nothing in registers but its frame pointer, so its whole state
//! is its stack pointer. Lanes of a warp mostly stand at the same place, and pass control straight
//! on with a plain return, which the processor predicts. A general coroutine library, which goes
//! through a parent and saves registers, takes several times as long.

use std::arch::naked_asm;
use std::mem::offset_of;

use devicertl_virtual_abi::{Op, Registers, Span};

/// The slots of [`Registers::reserved`].
pub const HOST_STACK: usize = 0;
pub const LANE_STACK: usize = 1;
pub const ROUND: usize = 2;

/// The offset of one of those slots.
pub const fn slot(index: usize) -> usize {
    offset_of!(Registers, reserved) + index * size_of::<usize>()
}

/// Where to go on, and with which result.
#[repr(C)]
pub struct Resume {
    pub result: u64,
    pub stack_pointer: usize,
}

/// Goes on at the [`Resume`] in `rax` and `rdx`. The registers are cleared because code may push
/// them, and a lane's stack must depend on that lane alone for a deadlock to be recognised.
macro_rules! resume {
    () => {
        "mov rsp, rdx
         xor ebx, ebx; xor ecx, ecx; xor edx, edx; xor esi, esi; xor edi, edi
         xor r8d, r8d; xor r9d, r9d; xor r10d, r10d; xor r11d, r11d
         xor r12d, r12d; xor r13d, r13d; xor r14d, r14d; xor r15d, r15d
         pop rbp
         ret"
    };
}

pub(super) use resume;

/// Runs lanes, from `first` on, until one resumes the host's stack.
///
/// # Safety
/// `first` is a lane that is not running, and `registers` are set up for it.
#[unsafe(naked)]
pub unsafe extern "C" fn enter(registers: *mut Registers, first: Resume) {
    naked_asm!(
        "push rbx; push r12; push r13; push r14; push r15",
        "call 2f",
        "pop r15; pop r14; pop r13; pop r12; pop rbx",
        "ret",
        "2:",
        "push rbp",
        "mov [rdi + {host}], rsp",
        "mov rax, rsi",
        resume!(),
        host = const slot(HOST_STACK),
    )
}

/// The bottom of every lane's stack.
#[unsafe(naked)]
unsafe extern "C" fn start() {
    naked_asm!(
        ".cfi_startproc; .cfi_undefined rip",
        "pop rax",
        "pop rdi",
        "call rax",
        "mov rdi, [rsp]",
        "mov esi, {op}",
        "call [rdi + {simulator}]",
        "ud2",
        ".cfi_endproc",
        op = const Op::Return as u32,
        simulator = const offset_of!(Registers, simulator),
    )
}

/// Makes a stack that calls `entry(arguments)` when it is resumed, and returns its stack pointer.
///
/// # Safety
/// Nothing is using `stack`, and its top is aligned to 16 bytes.
pub unsafe fn prepare(
    stack: Span,
    entry: usize,
    arguments: usize,
    registers: *mut Registers,
) -> usize {
    let words = [
        0,
        start as *const () as usize,
        entry,
        arguments,
        registers as usize,
        0,
    ];
    let stack_pointer = stack.start + stack.length - size_of_val(&words);
    // SAFETY: the caller gives the stack.
    unsafe { (stack_pointer as *mut [usize; 6]).write(words) };
    stack_pointer
}
