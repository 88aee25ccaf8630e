//! Printing from a kernel.

/// Like the standard `print!`. The text appears when the launch ends, and each call's stays whole.
///
/// A launch keeps the first MiB, and says so if there was more.
#[macro_export]
macro_rules! print {
    ($($arguments:tt)*) => {
        $crate::print::write(::core::format_args!($($arguments)*))
    };
}

/// [`print!`], with a newline.
///
/// ```
/// use devicertl_kernel::{grid, kernel, println};
///
/// #[kernel]
/// fn greet() {
///     println!("thread {} of {}", grid::thread(), grid::size());
/// }
/// ```
#[macro_export]
macro_rules! println {
    () => {
        $crate::print!("\n")
    };
    ($($arguments:tt)*) => {
        $crate::print!("{}\n", ::core::format_args!($($arguments)*))
    };
}

/// Prints.
pub fn write(text: core::fmt::Arguments) {
    #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
    crate::console::print(text);
    #[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
    std::print!("{text}");
}
