//! `devicertl devices`: the GPUs here, and the virtual ones.

use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use devicertl_host::{Device, DeviceInfo, Error};
use serde_json::json;
use tabwriter::TabWriter;

const EXAMPLES: &str = "\
Examples:
  devicertl devices                  a table
  devicertl devices --json           for a script
  devicertl run --device 1 app.c     use one of them, by index or UID";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Devices {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

impl Devices {
    pub fn execute(self) -> Result<ExitCode> {
        let gpus = match Device::gpus() {
            Err(Error::NoGpu { reason }) => {
                eprintln!("devicertl: there is no usable GPU: {reason}");
                Vec::new()
            }
            gpus => gpus?,
        };
        let devices = gpus
            .into_iter()
            .chain(Device::virtual_gpus()?)
            .map(Device::info);
        match self.json {
            true => writeln!(
                stdout(),
                "{:#}",
                serde_json::Value::from_iter(devices.map(as_json))
            )?,
            false => print_table(devices)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn as_json(device: &DeviceInfo) -> serde_json::Value {
    json!({
        "index": device.index,
        "uid": device.uid,
        "name": device.name,
        "vendor": device.vendor,
        "arch": device.arch,
        "memory_bytes": device.memory_bytes,
        "warp_width": device.warp_width,
        "compute_units": device.compute_units,
    })
}

fn print_table<'a>(devices: impl Iterator<Item = &'a DeviceInfo>) -> std::io::Result<()> {
    let mut table = TabWriter::new(stdout());
    writeln!(table, "index\tUID\tname\tvendor\tarch\tmemory\twarp")?;
    for device in devices {
        let DeviceInfo {
            uid,
            name,
            vendor,
            arch,
            warp_width,
            ..
        } = device;
        let index = device.index.map_or("-".into(), |index| index.to_string());
        let memory = device.memory_bytes as f64 / f64::from(1 << 30);
        writeln!(
            table,
            "{index}\t{uid}\t{name}\t{vendor}\t{arch}\t{memory:.1} GiB\t{warp_width}"
        )?;
    }
    table.flush()
}

/// The number by which OpenMP knows `device`, in a program that was built for its architecture
/// alone: libomptarget counts only the devices that can run the program.
pub fn openmp_number(device: &DeviceInfo) -> Result<usize> {
    let Some(index) = device.index else {
        return Ok(0);
    };
    let gpus = Device::gpus()?;
    let earlier = gpus[..index].iter().map(|gpu| gpu.info());
    Ok(earlier
        .filter(|gpu| devicertl_image::fits(&device.arch, &gpu.arch))
        .count())
}
