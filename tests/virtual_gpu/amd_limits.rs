//! Where the runtime cannot do its job on AMD, it does not hang.

use crate::program::Program;

#[test]
fn without_the_pass_lanes_that_want_one_lock_stop_with_advice() {
    let file = "../../programs/lock_contended_in_warp.c";
    let program = Program::link_without_the_pass(file, "virtual32-amd");
    let advice = ["wait for the same lock", "build with `devicertl cc`"];
    program.run("1", &[]).assert(1, &advice);
}

/// libomptarget serves only one image's RPC client on a device.
#[test]
fn printf_fails_in_an_image_that_is_not_served() {
    let flags = ["-O1", "-DLIBRARY", "-fPIC", "-shared"];
    let library = Program::build("two_images.c", "virtual64", &flags);
    let path = library.path();
    let program = Program::build(
        "two_images.c",
        "virtual64",
        &["-O1", path.to_str().unwrap()],
    );
    program.run("", &[]).assert(0, &["a line\n20 lines"]);
}
