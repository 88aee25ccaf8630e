//! The options that every building subcommand shares.

use clap::Args;
use devicertl_bitcode::{MAX_HEAP_BYTES, MIN_HEAP_BYTES};

/// How to build device code.
#[derive(Args, Clone, Debug, Default)]
pub struct BuildOptions {
    /// GPUs to build for, separated by commas: sm_90, gfx90a and so on, native, virtual32,
    /// virtual64 or virtual32-amd [default: native if there is a GPU, else virtual32]
    #[arg(long, value_name = "LIST", env = "DEVICERTL_ARCH")]
    pub arch: Option<String>,

    /// Use the runtime that has assertions and call tracing
    #[arg(long)]
    pub debug: bool,

    /// Build for the virtual GPU, so that a run reports races, bad accesses, uninitialised values
    /// and stale mappings: see `devicertl check`
    #[arg(long)]
    pub check: bool,

    /// Size of the device heap, such as 512MiB or 2GiB [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_heap_size)]
    pub heap_size: Option<u64>,

    /// Switch off the optimisations of devicertl's pass. Its repairs always run
    #[arg(long, overrides_with = "pass")]
    pub no_pass: bool,

    /// Undo an earlier --no-pass
    #[arg(long, overrides_with = "no_pass")]
    pub pass: bool,
}

impl BuildOptions {
    /// The architectures that were named. As with other variables, an empty one counts as unset.
    pub fn arch(&self) -> Option<&str> {
        self.arch.as_deref().filter(|list| !list.is_empty())
    }
}

fn parse_heap_size(text: &str) -> Result<u64, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    match bytes.map_err(|_| "expected a size such as 512M or 2GiB")? {
        bytes @ MIN_HEAP_BYTES..=MAX_HEAP_BYTES => Ok(bytes),
        bytes => Err(devicertl_bitcode::Error::HeapSize(bytes).to_string()),
    }
}
