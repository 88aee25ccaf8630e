//! The ways to end a program. A kernel cannot end the host's in good order, so each stops it.

use crate::stop::stop;

export! {
    fn abort() -> ! { stop!("abort was called") }
    fn exit(status: i32) -> ! { stop!("exit(%d) was called", status) }
    fn _exit(status: i32) -> ! { stop!("_exit(%d) was called", status) }
    fn _Exit(status: i32) -> ! { stop!("_Exit(%d) was called", status) }
    fn quick_exit(status: i32) -> ! { stop!("quick_exit(%d) was called", status) }
}
