//! Shrinks the buffer that the host allocates at each launch of a reduction. Only LLVM 22 needs it.
//!
//! libomptarget keeps small blocks in a pool, and asks the driver for each larger one. Clang's 1024
//! records are too large as soon as a record has more than 8 bytes.

use devicertl_abi::Release;
use devicertl_abi::entry_points::{static_init, teams_reduce};
use devicertl_abi::environment::Setting;
use devicertl_llvm::{Module, Value, release};

use crate::ir::environment::Environment;
use crate::ir::queries::{calls_in_region, kernels, only};
use crate::ir::remark::edit_each;
use crate::ir::static_loop::Init;

const LARGEST_POOLED_BYTES: i64 = 8192;
const CLANGS_RECORDS: i64 = 1024;
/// Teams that outnumber the records use the runtime's own memory, which has room for a default
/// grid of records up to this size.
const LARGEST_RECORD_BYTES: i64 = 64;

pub fn fit_the_pool(module: &Module) -> bool {
    let remark = "shrank the reduction's buffer to fit libomptarget's pool";
    release() == Release::Llvm22
        && edit_each(kernels(module), remark, |kernel| shrink(module, kernel))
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
    let distribute = Init(only(calls_in_region(kernel, static_init::DISTRIBUTE))?);
    distribute.has_default_chunk().then_some(())?;
    let reduce = only(calls_in_region(kernel, teams_reduce::name(release())))?;

    let records = (LARGEST_POOLED_BYTES / bytes) as u64;
    environment.set(Setting::ReductionRecords, records);
    reduce.set_operand(
        teams_reduce::RECORDS,
        module.context().int(32).constant(records),
    );
    Some(())
}
