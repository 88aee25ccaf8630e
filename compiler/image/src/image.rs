//! One image.

use std::collections::BTreeMap;

use devicertl_virtual_abi::Model;

/// Device code for one architecture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    /// `triple`, `arch`, and whatever else its producer noted.
    pub properties: BTreeMap<&'a str, &'a str>,
    /// What the driver loads, or bitcode that is not yet linked.
    pub code: &'a [u8],
}

impl<'a> Image<'a> {
    /// The architecture, as `--arch` spells it.
    pub fn arch(&self) -> &'a str {
        // To libomptarget, an image for the virtual GPU claims to be NVIDIA's.
        let stated = self.properties.get("arch").copied().unwrap_or("unknown");
        Model::of_image(self.code).map_or(stated, |model| model.name())
    }

    /// Whether the code is LLVM bitcode.
    pub fn is_bitcode(&self) -> bool {
        self.code.starts_with(b"BC\xc0\xde")
    }
}
