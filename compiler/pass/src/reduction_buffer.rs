//! Shrinks the buffer that the host allocates at each launch of a reduction.
//!
//! libomptarget keeps small blocks in a pool, and asks the driver for each larger one. Clang's 1024
//! records are too large as soon as a record has more than 8 bytes.

use devicertl_llvm::{Module, Value};

use crate::environment::{Environment, Setting};
use crate::reach::{calls_in_region, kernels};
use crate::static_loop::{DISTRIBUTE_INIT, Init};
use crate::{count_edits, only};

const LARGEST_POOLED_BYTES: i64 = 8192;
const CLANGS_RECORDS: i64 = 1024;
/// Teams that outnumber the records use the runtime's own memory, which has room for a default
/// grid of records up to this size.
const LARGEST_RECORD_BYTES: i64 = 64;
/// Of `__kmpc_nvptx_teams_reduce_nowait_v2`.
const RECORDS_ARGUMENT: u32 = 2;

pub fn fit_the_pool(module: &Module) -> bool {
    count_edits(kernels(module), |kernel| shrink(module, kernel).is_some()) > 0
}

fn shrink(module: &Module, kernel: Value) -> Option<()> {
    let environment = Environment::of(module, kernel)?;
    let bytes = environment.get(Setting::ReductionRecordBytes)?;
    if bytes * CLANGS_RECORDS <= LARGEST_POOLED_BYTES
        || bytes > LARGEST_RECORD_BYTES
        || environment.get(Setting::ReductionRecords)? != CLANGS_RECORDS
        || environment.get(Setting::MaxTeams)? != 0
    {
        return None;
    }
    // The teams of such a kernel do nothing else, so no other call uses the buffer.
    let distribute = Init(only(calls_in_region(kernel, DISTRIBUTE_INIT))?);
    distribute.has_default_chunk().then_some(())?;
    let reduce = only(calls_in_region(kernel, "__kmpc_nvptx_teams_reduce_"))?;

    let records = (LARGEST_POOLED_BYTES / bytes) as u64;
    environment.set(Setting::ReductionRecords, records);
    reduce.set_operand(RECORDS_ARGUMENT, module.context().int(32).constant(records));
    Some(())
}
