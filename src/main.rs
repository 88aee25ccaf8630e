//! The `devicertl` command.

fn main() {}
