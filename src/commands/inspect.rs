//! `devicertl inspect`: the GPU code in a program, and whether it can run here.

use std::fs;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;
use devicertl_host::Device;
use devicertl_image::{Contents, Image, Runtime};
use tabwriter::TabWriter;

const EXAMPLES: &str = "\
Shared memory and stack are in bytes, for a team and for a thread. A dash stands for a figure that
the image does not record.

Example:
  devicertl inspect ./app";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Inspect {
    /// An OpenMP or Rust program, a shared library or an object file
    program: PathBuf,
}

impl Inspect {
    pub fn execute(self) -> Result<ExitCode> {
        let report = self
            .report()
            .with_context(|| format!("cannot inspect {}", self.program.display()))?;
        let mut table = TabWriter::new(stdout());
        table.write_all(report.as_bytes())?;
        table.flush()?;
        Ok(ExitCode::SUCCESS)
    }

    /// Whole or not at all, with tabs between columns.
    fn report(&self) -> Result<String> {
        // Reading a pipe or a device might never end.
        ensure!(
            self.program.metadata()?.is_file(),
            "it is not an ordinary file"
        );
        let file = fs::read(&self.program)?;
        let images = devicertl_image::in_program(&file)?;
        ensure!(
            !images.is_empty(),
            "it has no GPU code. Build it with `devicertl cc`, or with devicertl-build"
        );

        let mut lines = Vec::new();
        let mut linked = Vec::new();
        for image in images {
            let triple = image.properties.get("triple").unwrap_or(&"unknown target");
            lines.push(format!(
                "image {} ({triple}, {} bytes)",
                image.arch(),
                image.code.len()
            ));
            match image.contents()? {
                Some(contents) => {
                    lines.extend(describe(&contents));
                    linked.push(image);
                }
                None => {
                    lines.push("  not linked yet, so it has no runtime or kernels to show".into())
                }
            }
            lines.push(String::new());
        }
        lines.push(format!("runs here: {}\n", verdict(&linked)?));
        Ok(lines.join("\n"))
    }
}

fn describe(contents: &Contents) -> Vec<String> {
    let runtime = match &contents.runtime {
        Runtime::Devicertl(version) => format!("devicertl {version}"),
        Runtime::Other => "not devicertl, but another OpenMP device runtime".into(),
        Runtime::None => "none".into(),
    };
    let mut lines = vec![
        format!("  runtime: {runtime}"),
        "  kernel\tmode\tregisters\tshared\tstack".into(),
    ];
    lines.extend(contents.kernels.iter().map(|kernel| {
        let takes = kernel.resources;
        let figures = [takes.registers, takes.shared_bytes, takes.stack_bytes]
            .map(|figure| figure.map_or("-".into(), |figure| figure.to_string()));
        format!("  {}\t{}\t{}", kernel.name, kernel.mode, figures.join("\t"))
    }));
    lines
}

fn verdict(images: &[Image]) -> Result<String> {
    if images.is_empty() {
        return Ok("no, it must be linked first".into());
    }
    let gpus = Device::gpus();
    let devices = gpus
        .clone()
        .unwrap_or_default()
        .into_iter()
        .chain(Device::virtual_gpus()?);
    let fitting = devices
        .map(Device::info)
        .filter(|device| devicertl_image::best_fit(images, &device.arch).is_some());
    let places: Vec<_> = fitting
        .map(|device| {
            device.index.map_or(device.uid.clone(), |index| {
                format!("device {index}, {device}")
            })
        })
        .collect();
    if !places.is_empty() {
        return Ok(format!("yes, on {}", places.join("; ")));
    }
    let built: Vec<_> = images.iter().map(Image::arch).collect();
    let here = match gpus {
        Ok(gpus) => {
            let archs: Vec<_> = gpus.iter().map(|gpu| gpu.info().arch.as_str()).collect();
            format!("this machine has {}", archs.join(", "))
        }
        Err(error) => error.to_string(),
    };
    Ok(format!(
        "no. It was built for {}, and {here}",
        built.join(", ")
    ))
}
