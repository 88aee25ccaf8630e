//! Shuffles and votes, once the lanes that take part have gathered.

use devicertl_virtual_abi::Op;

use crate::fault::{FaultKind, Problem, Stop};
use crate::state::lane::{Lane, lanes_of, lanes_where, lowest};
use crate::state::launch::Launch;
use crate::state::memory::GARBAGE;

/// Gives each lane of `group` its result. A fault's thread is counted within the warp.
pub fn perform(launch: &Launch, lanes: &mut [Lane], group: u64) -> Result<(), Stop> {
    let first = &lanes[lowest(group)];
    let votes = || lanes_where(group, |lane| lanes[lane].arguments[1] != 0);
    let common = match first.op {
        Op::SyncWarp => 0,
        Op::ActiveMask => group,
        Op::Ballot => votes(),
        Op::VoteAll => (votes() == group).into(),
        Op::VoteAny => (votes() != 0).into(),
        Op::VoteAlike => [0, group].contains(&votes()).into(),
        Op::ReadFirstLane => first.arguments[0],
        Op::MatchAny => {
            for lane in lanes_of(group) {
                let value = lanes[lane].arguments[1];
                lanes[lane].result = lanes_where(group, |other| lanes[other].arguments[1] == value);
            }
            return Ok(());
        }
        _ => return shuffle(launch, lanes, group),
    };
    lanes_of(group).for_each(|lane| lanes[lane].result = common);
    Ok(())
}

fn shuffle(launch: &Launch, lanes: &mut [Lane], group: u64) -> Result<(), Stop> {
    let last = u64::from(launch.model.width()) - 1;
    for lane in lanes_of(group) {
        let Lane {
            op,
            arguments: [a, b, c, d],
            ..
        } = lanes[lane];
        let (source, value_index) = match op {
            Op::Permute => ((a / 4) & last, 1),
            Op::ReadLane => (b & last, 0),
            _ => (ptx_source(op, lane as u64, c, d), 1),
        };
        lanes[lane].result = if group >> source & 1 != 0 {
            lanes[source as usize].arguments[value_index]
        } else if launch.checks_shuffles {
            let text =
                format!("lane {lane} reads lane {source}, but only the lanes {group:#x} take part");
            return Err(Problem::new(FaultKind::InactiveLane, text).at(lane));
        } else {
            u64::from_ne_bytes([GARBAGE; 8])
        };
    }
    Ok(())
}

/// The lane that PTX's `shfl.sync` reads. `limits` has the clamp in bits 0 to 4, and in bits 8 to 12
/// the mask that splits the warp into segments. A lane whose source is out of range reads itself.
fn ptx_source(op: Op, lane: u64, operand: u64, limits: u64) -> u64 {
    let (operand, clamp, segment) = (operand & 31, limits & 31, limits >> 8 & 31);
    let bound = (lane & segment) | (clamp & !segment);
    let within = |source: u64| Some(source).filter(|&source| source <= bound);
    let source = match op {
        Op::ShuffleUp => lane.checked_sub(operand).filter(|&source| source >= bound),
        Op::ShuffleDown => within(lane + operand),
        Op::ShuffleButterfly => within(lane ^ operand),
        _ => within((lane & segment) | (operand & !segment)),
    };
    source.unwrap_or(lane)
}

#[cfg(test)]
mod tests {
    use super::{Op, ptx_source};

    #[test]
    fn shuffles_stay_within_segments_of_eight() {
        let segments = (32 - 8) << 8;
        assert_eq!(ptx_source(Op::ShuffleIndex, 13, 10, segments | 31), 10);
        assert_eq!(ptx_source(Op::ShuffleIndex, 20, 10, segments | 31), 18);
        assert_eq!(ptx_source(Op::ShuffleDown, 13, 2, segments | 31), 15);
        assert_eq!(ptx_source(Op::ShuffleDown, 13, 3, segments | 31), 13);
        assert_eq!(ptx_source(Op::ShuffleUp, 13, 5, segments), 8);
        assert_eq!(ptx_source(Op::ShuffleUp, 13, 6, segments), 13);
        assert_eq!(ptx_source(Op::ShuffleButterfly, 13, 8, segments | 31), 5);
        assert_eq!(ptx_source(Op::ShuffleButterfly, 5, 8, segments | 31), 5);
    }
}
