//! Mends a wrong prologue of `ptxas` 13.0, in a function that has an `alloca` and needs every register.
//!
//! It spills through the frame pointer before it has copied the stack pointer there, and so writes
//! to wherever the caller's register points. Nothing in the PTX can prevent that.

use std::fs;
use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

const STACK_POINTER: u8 = 1;
const FRAME_POINTER: u8 = 2;

/// An instruction of sm_70 or later.
type Instruction = [u8; 16];
/// The bytes that name its registers.
const DESTINATION: usize = 2;
const ADDRESS: usize = 3;
const SECOND_SOURCE: usize = 4;
const THIRD_SOURCE: usize = 8;

const STORE_LOCAL: u16 = 0x387;
const MOVE: u16 = 0x202;
const MULTIPLY_ADD: u16 = 0x224;

/// Leaves alone a file that is not machine code.
pub fn mend(image: &Path) -> Result<()> {
    let Ok(original) = fs::read(image) else {
        return Ok(());
    };
    let Ok(file) = object::File::parse(&*original) else {
        return Ok(());
    };
    let mut mended = original.clone();
    for function in file.symbols().filter(|it| it.kind() == SymbolKind::Text) {
        let section = (function.section_index()).and_then(|it| file.section_by_index(it).ok());
        if let Some((start, _)) = section.and_then(|it| it.file_range()) {
            let start = (start + function.address()) as usize;
            let code = mended.get_mut(start..start + function.size() as usize);
            mend_function(code.unwrap_or_default().as_chunks_mut().0);
        }
    }
    if mended != original {
        fs::write(image, mended)?;
    }
    Ok(())
}

fn opcode(instruction: &Instruction) -> u16 {
    u16::from_le_bytes([instruction[0], instruction[1]]) & 0xfff
}

/// The frame pointer's register passes no argument, so no right code stores through it before writing it.
fn mend_function(code: &mut [Instruction]) {
    let Some(first_write) = code.iter().position(|it| it[DESTINATION] == FRAME_POINTER) else {
        return;
    };
    let source = match opcode(&code[first_write]) {
        MOVE => SECOND_SOURCE,
        MULTIPLY_ADD => THIRD_SOURCE,
        _ => return,
    };
    if code[first_write][source] == STACK_POINTER {
        for spill in &mut code[..first_write] {
            if opcode(spill) == STORE_LOCAL && spill[ADDRESS] == FRAME_POINTER {
                spill[ADDRESS] = STACK_POINTER;
            }
        }
    }
}
