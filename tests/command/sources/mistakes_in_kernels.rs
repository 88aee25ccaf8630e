
/// Each mode is a mistake that only some builds find.
#[kernel]
pub fn mistake(mode: u8, mut out: Partitioned<f32>) {
    let (cells, start) = (shared_cells![f32; 32], out.as_mut_ptr());
    cells[team::thread()].set((mode as f32).sin());
    let value = match mode {
        0 => cells[(team::thread() + 1) % 32].get(), // race
        // SAFETY: none.
        1 => unsafe { start.add(32).read() }, // bounds
        2 => f32::from(mode + 254), // overflow
        3 => {
            debug_assert!(out.is_empty()); // assertion
            0.0
        }
        _ => cells[team::thread()].get(),
    };
    out.into_iter().for_each(|(_, element)| *element = value);
}
