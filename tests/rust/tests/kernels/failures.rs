//! Every failure is an error that says what happened, and never an abort.

use devicertl_host::{Device, Error, Kernels, Program, Result, Shape};
use test_kernels as kernels;

crate::cases! {
    an_index_out_of_bounds_is_located,
    a_fixed_message_arrives,
    one_of_many_formatted_panics_arrives,
    a_panic_while_panicking_ends,
    a_bad_address_is_a_fault,
    impossible_shapes_are_refused,
    too_much_memory_is_refused,
    a_bad_index_or_uid_lists_the_devices,
    mismatched_buffers_are_refused,
    an_image_for_another_gpu_is_refused,
    a_kernel_from_elsewhere_is_refused,
    parameters_that_differ_on_the_gpu_are_refused,
    an_unfinished_reduction_is_reported,
}

const ONE: Shape = Shape::new(1, 1);

#[track_caller]
fn assert_says<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(
        parts.iter().all(|part| message.contains(part)),
        "{message:?} lacks one of {parts:?}"
    );
}

/// Where the line that holds `code` is in the kernels' source.
fn location(code: &str) -> String {
    let mut lines = include_str!("../../kernels/src/lib.rs").lines();
    format!(
        "kernels/src/lib.rs:{}:",
        lines.position(|line| line.contains(code)).unwrap() + 1
    )
}

/// NVIDIA's driver takes no more work after a trap, and each call says why. Other devices go on.
fn check_aftermath(device: Device, program: &Program, cause: &str) -> Result<()> {
    let mut out = device.zeros(1);
    if device.info().vendor == "NVIDIA" {
        assert_says(out, &["unusable until this process ends", cause]);
        assert_says(
            program.launch(kernels::nothing, ONE, ()),
            &["unusable", cause],
        );
    } else {
        let out = out.as_mut().unwrap();
        program.launch(kernels::divide, ONE, (4, &mut *out))?;
        assert_eq!(out.to_vec()?, [3]);
    }
    Ok(())
}

fn an_index_out_of_bounds_is_located(device: Device, program: &Program) -> Result<()> {
    let result = program.launch(
        kernels::read_at,
        Shape::new(2, 50),
        (&device.zeros(99)?, &mut device.zeros(100)?),
    );
    let message = "index out of bounds: the len is 99 but the index is 99";
    assert_says(
        result,
        &[
            "`read_at` panicked",
            &location("x[grid::thread()]"),
            "thread 49 of team 1",
            message,
        ],
    );
    check_aftermath(device, program, message)
}

fn a_fixed_message_arrives(device: Device, program: &Program) -> Result<()> {
    let result = program.launch(kernels::divide, ONE, (0, &mut device.zeros(1)?));
    assert_says(
        result,
        &[&location("12 / by"), ": attempt to divide by zero"],
    );
    check_aftermath(device, program, "divide by zero")
}

fn one_of_many_formatted_panics_arrives(device: Device, program: &Program) -> Result<()> {
    let result = program.launch(kernels::panic_from, Shape::new(20, 100), (70, 0.1));
    let Err(Error::Panic {
        message,
        team,
        thread,
        ..
    }) = result
    else {
        panic!("{result:?}")
    };
    assert_eq!(
        message,
        format!("0.1 is too much for thread {}", team * 100 + thread)
    );
    assert!(team * 100 + thread >= 70);
    check_aftermath(device, program, &message)
}

fn a_panic_while_panicking_ends(_: Device, program: &Program) -> Result<()> {
    assert_says(
        program.launch(kernels::panic_twice, Shape::new(2, 40), ()),
        &[&location("{Unprintable}")],
    );
    Ok(())
}

fn a_bad_address_is_a_fault(device: Device, program: &Program) -> Result<()> {
    let place = device.info().index.map_or("lib.rs", |_| "");
    assert_says(
        program.launch(kernels::write_to, ONE, (64,)),
        &["`write_to` failed", place],
    );
    check_aftermath(device, program, "`write_to` failed")
}

fn impossible_shapes_are_refused(_: Device, program: &Program) -> Result<()> {
    for (teams, threads) in [
        (0, 1),
        (1, 0),
        (1, 1025),
        (1 << 31, 1),
        (1 << 22, 1024),
        (usize::MAX, usize::MAX),
    ] {
        let result = program.launch(kernels::nothing, Shape::new(teams, threads), ());
        assert_says(
            result,
            &[
                &format!("{teams} teams of {threads} threads"),
                "1 to 1024 threads",
            ],
        );
    }
    program.launch(kernels::nothing, ONE, ())
}

fn too_much_memory_is_refused(device: Device, program: &Program) -> Result<()> {
    let _some = device.zeros::<u8>(1 << 20)?;
    // The first is refused by the device itself, and the last has no size in 64 bits.
    for length in [device.info().memory_bytes as usize / 8, 1 << 50, usize::MAX] {
        let bytes = format!("no room for {} bytes", length as u128 * 8);
        assert_says(device.zeros::<u64>(length), &["out of memory", &bytes]);
    }
    program.launch(kernels::divide, ONE, (1, &mut device.zeros(1)?))
}

fn a_bad_index_or_uid_lists_the_devices(device: Device, _: &Program) -> Result<()> {
    assert_says(
        Device::choose("GPU-7"),
        &["no device `GPU-7`", &device.info().uid, "virtual64"],
    );
    match Device::count()? {
        0 => assert_says(
            Device::by_index(0),
            &["no usable GPU", "NVIDIA's driver", "AMD's", "virtual32"],
        ),
        count => assert_says(
            Device::by_index(count),
            &[&format!("no device `{count}`"), &device.info().uid],
        ),
    }
    if let Some(index) = device.info().index {
        assert_eq!(Device::choose(&index.to_string())?, device);
    }
    Ok(())
}

fn another(device: Device) -> Result<Device> {
    Ok(Device::virtual_gpus()?
        .into_iter()
        .find(|&other| other != device)
        .unwrap())
}

fn mismatched_buffers_are_refused(device: Device, program: &Program) -> Result<()> {
    let other = another(device)?;
    let result = program.launch(kernels::divide, ONE, (1, &mut other.zeros(1)?));
    assert_says(result, &[&device.info().uid, &other.info().uid]);
    assert_says(
        device.zeros(2)?.copy_from(&[1, 2, 3]),
        &["of 2 elements", "slice of 3"],
    );
    assert_says(
        device.zeros(2)?.copy_to(&mut [1]),
        &["of 2 elements", "slice of 1"],
    );
    Ok(())
}

fn an_image_for_another_gpu_is_refused(device: Device, _: &Program) -> Result<()> {
    let image = devicertl_image::Image {
        properties: [("arch", "sm_75")].into(),
        code: &[],
    };
    // SAFETY: it fits no device here, so nothing is loaded.
    let kernels = unsafe { Kernels::from_bytes(devicertl_image::pack(&image).leak()) };
    assert_says(
        device.load(kernels),
        &[
            "built for sm_75",
            &format!("this device is {}", device.info().arch),
        ],
    );
    Ok(())
}

fn a_kernel_from_elsewhere_is_refused(_: Device, program: &Program) -> Result<()> {
    #[devicertl_kernel::kernel]
    fn divide(_by: u32) {}
    #[devicertl_kernel::kernel]
    fn unbuilt() {}
    assert_says(program.launch(divide, ONE, (1,)), &["no kernel `divide`"]);
    assert_says(program.launch(unbuilt, ONE, ()), &["no kernel `unbuilt`"]);
    Ok(())
}

fn parameters_that_differ_on_the_gpu_are_refused(device: Device, program: &Program) -> Result<()> {
    let (words, numbers) = (device.zeros(1)?, device.zeros(1)?);
    let written = program.launch(kernels::writable_only_on_a_gpu, ONE, (&words,));
    assert_says(written, &["no `cfg` changes their types"]);
    let misread = program.launch(kernels::float_only_on_a_gpu, ONE, (&numbers,));
    assert_says(misread, &["no `cfg` changes their types"]);
    Ok(())
}

fn an_unfinished_reduction_is_reported(_: Device, program: &Program) -> Result<()> {
    let mut total = 0;
    let result = program.launch(
        kernels::only_first_team_reduces,
        Shape::new(2, 5),
        (&mut total,),
    );
    assert_says(result, &["every thread must call `reduce`"]);
    program.launch(
        kernels::only_first_team_reduces,
        Shape::new(1, 7),
        (&mut total,),
    )?;
    assert_eq!(total, 7);
    Ok(())
}
