//! Thread affinity. A GPU has no places, so no thread is bound and every list of them is empty.

use core::ffi::c_char;

use super::{slice, slice_mut, text};
use crate::affinity::{self, Buffer};

export! {
    fn omp_get_proc_bind() -> i32 { 0 }
    fn omp_get_num_places() -> i32 { 0 }
    fn omp_get_place_num() -> i32 { -1 }
    fn omp_get_place_num_procs(_place: i32) -> i32 { 0 }
    fn omp_get_place_proc_ids(_place: i32, _ids: *mut i32) {}
    fn omp_get_partition_num_places() -> i32 { 0 }
    fn omp_get_partition_place_nums(_places: *mut i32) {}

    fn ompc_set_affinity_format(format: *const c_char) { affinity::set_format(text(format)) }
    fn ompc_display_affinity(format: *const c_char) { affinity::display(text(format)) }

    fn ompc_get_affinity_format(room: *mut u8, bytes: usize) -> usize {
        affinity::get_format(Buffer::new(slice_mut(room, bytes))).terminate()
    }

    fn ompc_capture_affinity(room: *mut u8, bytes: usize, format: *const c_char) -> usize {
        affinity::capture(Buffer::new(slice_mut(room, bytes)), text(format)).terminate()
    }

    fn omp_set_affinity_format_(format: *const u8, length: usize) { affinity::set_format(slice(format, length)) }
    fn omp_display_affinity_(format: *const u8, length: usize) { affinity::display(slice(format, length)) }

    fn omp_get_affinity_format_(room: *mut u8, bytes: usize) -> usize {
        affinity::get_format(Buffer::new(slice_mut(room, bytes))).pad()
    }

    fn omp_capture_affinity_(room: *mut u8, format: *const u8, bytes: usize, length: usize) -> usize {
        affinity::capture(Buffer::new(slice_mut(room, bytes)), slice(format, length)).pad()
    }
}
