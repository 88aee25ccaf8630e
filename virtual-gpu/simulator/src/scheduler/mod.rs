//! Decides which threads run next.
//!
//! A lane is one GPU thread. It runs until a turning point: an operation, such as a barrier or an
//! atomic, at which the order of threads matters. In a round, some lanes of one warp each run to
//! their next turning point. A worker is a host thread, which gives its teams turns.

pub mod barrier;
pub mod independent;
pub mod lockstep;
pub mod round;
pub mod run;
pub mod signals;
pub mod step;
pub mod switch;
pub mod team;
pub mod warp;
pub mod worker;
