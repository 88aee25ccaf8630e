//! Which images a GPU can run.

use crate::Image;

/// Whether code for the architecture `image` runs on a GPU of the architecture `device`.
pub fn fits(image: &str, device: &str) -> bool {
    match (capability(image), capability(device)) {
        // NVIDIA's machine code also runs on later GPUs of the same generation.
        (Some(image), Some(device)) => image / 10 == device / 10 && image <= device,
        // `sm_90a` is for `sm_90` alone. The driver checks features such as `:xnack+`.
        _ if image.starts_with("sm_") => image.strip_suffix('a') == Some(device),
        _ => image.split(':').next() == device.split(':').next(),
    }
}

/// The image that makes the most of a GPU of the architecture `device`.
pub fn best_fit<'a, 'b>(images: &'b [Image<'a>], device: &str) -> Option<&'b Image<'a>> {
    let fitting = images.iter().filter(|image| fits(image.arch(), device));
    fitting.max_by_key(|image| image.arch())
}

fn capability(arch: &str) -> Option<u32> {
    arch.strip_prefix("sm_")?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_fits_its_own_gpu_and_later_ones_of_an_nvidia_generation() {
        for (image, device, expected) in [
            ("sm_90", "sm_90", true),
            ("sm_80", "sm_86", true),
            ("sm_86", "sm_80", false),
            ("sm_80", "sm_90", false),
            ("sm_100", "sm_120", false),
            ("sm_90a", "sm_90", true),
            ("sm_100a", "sm_103", false),
            ("gfx90a:xnack+", "gfx90a", true),
            ("gfx90a", "gfx942", false),
            ("gfx90a", "sm_90", false),
            ("sm_90", "virtual32", false),
            ("virtual32", "virtual32-amd", false),
        ] {
            assert_eq!(fits(image, device), expected, "{image} on {device}");
        }
    }

    #[test]
    fn the_newest_fitting_image_is_best() {
        let images = ["sm_80", "sm_86", "sm_89", "gfx90a"].map(|arch| Image {
            properties: [("arch", arch)].into(),
            code: &[],
        });
        assert_eq!(best_fit(&images, "sm_87").map(Image::arch), Some("sm_86"));
        assert_eq!(best_fit(&images, "sm_90"), None);
    }
}
