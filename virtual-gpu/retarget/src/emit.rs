//! Links the host's object file into an image.

use std::process::Command;
use std::{fs, io};

use devicertl_virtual_abi::Model;

use crate::Error;

const MACHINE_OFFSET: usize = 18;
const FLAGS_OFFSET: usize = 48;
const EM_CUDA: u16 = 190;
const EF_CUDA_64BIT_ADDRESS: u32 = 0x400;

/// A shared object whose header says "CUDA", so that libomptarget hands it to its CUDA plugin.
pub fn image(object: &[u8], model: Model) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("image.o"), object)?;
    let linker = Command::new("ld")
        .current_dir(folder.path())
        .args([
            "-shared",
            "-Bsymbolic",
            "--eh-frame-hdr",
            "-z",
            "noexecstack",
        ])
        .args(["image.o", "-o", "image.so"])
        .args([
            "--as-needed",
            "-l:libm.so.6",
            "-l:libgcc_s.so.1",
            "-l:libc.so.6",
        ])
        .output()?;
    if !linker.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&linker.stderr)).into());
    }
    let mut image = fs::read(folder.path().join("image.so"))?;
    let mut put = |at: usize, bytes: &[u8]| image[at..][..bytes.len()].copy_from_slice(bytes);
    put(0, &model.image_header());
    put(MACHINE_OFFSET, &EM_CUDA.to_le_bytes());
    put(
        FLAGS_OFFSET,
        &(EF_CUDA_64BIT_ADDRESS | u32::from(Model::COMPUTE_CAPABILITY)).to_le_bytes(),
    );
    Ok(image)
}
