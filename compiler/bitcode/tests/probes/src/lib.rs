//! A function for each primitive of the runtime's back ends, named after it.

#![no_std]

#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
mod probes {
    use core::ffi::{c_char, c_void};

    use devicertl::arch::{Axis, Device, Gpu, LaneMask, Scope, Target, Team, Word};

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        Target::trap()
    }

    macro_rules! probes {
        ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? = $body:expr;)*) => {$(
            #[unsafe(no_mangle)]
            #[allow(unused_unsafe, improper_ctypes_definitions)]
            unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
                // SAFETY: nothing runs this code.
                unsafe { $body }
            }
        )*};
    }

    probes! {
        thread_id_x() -> u32 = Target::thread_id(Axis::X);
        thread_id_y() -> u32 = Target::thread_id(Axis::Y);
        thread_id_z() -> u32 = Target::thread_id(Axis::Z);
        thread_count_x() -> u32 = Target::thread_count(Axis::X);
        thread_count_y() -> u32 = Target::thread_count(Axis::Y);
        thread_count_z() -> u32 = Target::thread_count(Axis::Z);
        team_id_x() -> u32 = Target::team_id(Axis::X);
        team_id_y() -> u32 = Target::team_id(Axis::Y);
        team_id_z() -> u32 = Target::team_id(Axis::Z);
        team_count_x() -> u32 = Target::team_count(Axis::X);
        team_count_y() -> u32 = Target::team_count(Axis::Y);
        team_count_z() -> u32 = Target::team_count(Axis::Z);
        warp_width() -> u32 = Target::warp_width();
        lane() -> u32 = Target::lane();

        active_lanes() -> LaneMask = Target::active_lanes();
        ballot(lanes: LaneMask, vote: u32) -> LaneMask = Target::ballot(lanes, vote > 7);
        shuffle(lanes: LaneMask, word: Word, from: u32) -> Word = Target::shuffle(lanes, word, from);
        broadcast(lanes: LaneMask, word: Word, from: u32) -> Word = Target::broadcast(lanes, word, from);
        shuffle_down(lanes: LaneMask, word: Word, distance: u32, last: u32) -> Word =
            Target::shuffle_down(lanes, word, distance, last);
        sync_lanes(lanes: LaneMask) = Target::sync_lanes(lanes);

        aligned_barrier(place: *mut u32) -> u32 = between(place, Target::aligned_barrier);
        barrier(place: *mut u32) -> u32 = between(place, Target::barrier);
        counted_barrier(threads: u32) -> bool = Target::counted_barrier(threads);

        prepare_relay(place: *mut u32) -> u32 = between(place, Target::prepare_relay);
        is_private(address: *const c_void) -> bool = Target::is_private(address);
        pause() = Target::pause(500);
        clock() -> u64 = Target::clock();
        clock_rate(reported: u64) -> u64 = Target::clock_rate(reported);
        interrupt_host(event: u32) = Target::interrupt_host(event);
        trap() = Target::trap();
        vprintf_(format: *const c_char, arguments: *const c_void) -> i32 = Target::vprintf(format, arguments);
        host_call(function: *const c_void, data: *const c_void, bytes: usize) -> u64 =
            Target::host_call(function, data, bytes);

        load_team(place: *mut u32) -> u32 = Team::load(place);
        load_device(place: *mut u32) -> u32 = Device::load(place);
        store_team(place: *mut u32, value: u32) = Team::store(place, value);
        store_device(place: *mut u32, value: u32) = Device::store(place, value);
        add_team(place: *mut u32, value: u32) -> u32 = Team::add(place, value);
        add_device(place: *mut u64, value: u64) -> u64 = Device::add(place, value);
        or_team(place: *mut u32, value: u32) -> u32 = Team::or(place, value);
        or_device(place: *mut u32, value: u32) -> u32 = Device::or(place, value);
        and_team(place: *mut u32, value: u32) -> u32 = Team::and(place, value);
        and_device(place: *mut u32, value: u32) -> u32 = Device::and(place, value);
        compare_and_swap_team(place: *mut u32, new: u32) -> u32 = Team::compare_and_swap(place, 0, new);
        compare_and_swap_device(place: *mut u32, new: u32) -> u32 = Device::compare_and_swap(place, 0, new);
        acquire_team(place: *mut u32) -> u32 = between(place, Team::acquire);
        acquire_device(place: *mut u32) -> u32 = between(place, Device::acquire);
        release_team(place: *mut u32) -> u32 = between(place, Team::release);
        release_device(place: *mut u32) -> u32 = between(place, Device::release);
        acquire_and_release_team(place: *mut u32) -> u32 = between(place, Team::acquire_and_release);
        acquire_and_release_device(place: *mut u32) -> u32 = between(place, Device::acquire_and_release);
        fence_team(place: *mut u32) -> u32 = between(place, Team::fence);
        fence_device(place: *mut u32) -> u32 = between(place, Device::fence);
    }

    /// On AMD a fence is mostly a wait, which is left out unless some access is under way.
    unsafe fn between(place: *mut u32, fence: fn()) -> u32 {
        // SAFETY: nothing runs this code.
        unsafe {
            place.write(1);
            fence();
            place.add(1).read()
        }
    }
}
