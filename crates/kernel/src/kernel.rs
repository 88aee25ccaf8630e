//! What `#[kernel]` makes of a function, and how an instance of it gets into a GPU's image.

use core::marker::PhantomData;

use crate::abi::{Body, Parameters, hash};

/// A kernel whose parameters are the tuple `P`: the type of a [`#[kernel]`](macro@crate::kernel)
/// function, as the host sees it.
// A kernel is a function and not a constant, because a constant `sum` would turn every `let sum`
// into a pattern. The argument supplies the lifetime that parameters such as `&[T]` leave out.
pub type Kernel<P> = fn(&'static ()) -> Identity<P>;

/// The name and the signature by which a launch finds and checks a [`Kernel`].
pub struct Identity<P> {
    /// The function's name.
    pub name: &'static str,
    /// The path of its module.
    pub module: &'static str,
    /// The Cargo features of this build of its crate, with commas.
    pub features: &'static str,
    code: Code,
    parameters: PhantomData<fn(P) -> P>,
}

/// One instance of a kernel's function.
#[cfg_attr(
    not(any(target_arch = "nvptx64", target_arch = "amdgpu")),
    allow(dead_code)
)]
pub struct Code {
    /// The function's path, with its generic arguments. Only a GPU's build may ask for that in a constant.
    #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
    path: &'static str,
    #[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
    path: fn() -> &'static str,
    parameters: &'static Parameters,
    body: Body,
    max_threads: usize,
}

impl Code {
    /// `body` unpacks the `parameters`, and calls the function.
    pub const fn of<F>(
        _function: &F,
        parameters: &'static Parameters,
        body: Body,
        max_threads: usize,
    ) -> Self {
        Self {
            #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
            path: core::any::type_name::<F>(),
            #[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
            path: core::any::type_name::<F>,
            parameters,
            body,
            max_threads,
        }
    }
}

impl<P> Identity<P> {
    /// # Safety
    /// `code` has the parameters `P`.
    pub const unsafe fn new(
        name: &'static str,
        module: &'static str,
        features: &'static str,
        code: Code,
    ) -> Self {
        Self {
            name,
            module,
            features,
            code,
            parameters: PhantomData,
        }
    }

    /// Tells it from every other kernel, and from its other instances.
    #[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
    pub fn signature(&self) -> u64 {
        hash((self.code.path)(), &[self.code.parameters.hash])
    }

    /// What the build makes an entry from.
    #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
    pub const fn instance(&self) -> crate::abi::Instance {
        let Code {
            path,
            parameters,
            body,
            max_threads,
        } = self.code;
        let description = crate::abi::Description {
            signature: hash(path, &[parameters.hash]),
            max_threads: max_threads as u64,
            parameters: *parameters,
        };
        crate::abi::Instance { body, description }
    }
}

/// Compiles these instances of generic kernels for the GPUs. Write it in the crate of kernels.
///
/// ```
/// use devicertl_kernel::prelude::*;
///
/// #[kernel]
/// pub fn repeat<T: Plain, const N: usize>(value: T, out: Partitioned<[T; N]>) {
///     for (_, element) in out {
///         *element = [value; N];
///     }
/// }
///
/// instantiate!(repeat::<f32, 4>, repeat::<u8, 3>, algorithms::sort::<u32>);
/// ```
#[macro_export]
macro_rules! instantiate {
    ($($kernel:expr),* $(,)?) => {$(
        const _: () = {
            #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
            #[unsafe(export_name = concat!(
                module_path!(), ":", line!(), ":", column!(), ":", stringify!($kernel), ".instance"
            ))]
            static __INSTANCE: $crate::abi::Instance = $kernel(&()).instance();
            // The host's build finds the same mistakes.
            $kernel(&());
        };
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __kernel {
    (@instantiate $name:ident) => { $crate::instantiate!($name); };
    (@instantiate $name:ident $($generic:tt)+) => {};
    (
        $features:literal [$(max_threads = $threads:expr)?] [$($generics:tt)*] [$($generic:ident)*] [$($bounds:tt)*]
        $(#[$meta:meta])* $vis:vis fn $name:ident($($($binding:ident)+: $type:ty),* $(,)?) $body:block
    ) => {
        $(#[$meta])*
        #[allow(mismatched_lifetime_syntaxes, clippy::type_complexity)]
        $vis const fn $name<$($generics)*>(_: &'static ()) -> $crate::abi::Identity<($($type,)*)> $($bounds)* {
            $crate::__kernel!(@instantiate $name $($generic)*);
            {
                #[allow(clippy::too_many_arguments)]
                fn $name<$($generics)*>($($($binding)+: $type),*) $($bounds)* $body

                #[allow(unused_mut, unused_variables, unused_unsafe)]
                unsafe extern "C" fn __unpack<$($generics)*>(words: *const u64) $($bounds)* {
                    let launch = ();
                    let mut words = $crate::abi::Words::new(words, &launch);
                    // SAFETY: the host packed these parameters, in this order.
                    unsafe { $name::<$($generic),*>($(<$type as $crate::abi::Parameter>::receive(&mut words)),*) }
                }

                let parameters = &const {
                    $crate::abi::Parameters::new(
                        stringify!($name),
                        stringify!($($type),*),
                        &[$(<$type as $crate::abi::Parameter>::PACKING),*],
                    )
                };
                let max_threads = [$($threads,)? 0][0];
                let code = $crate::abi::Code::of(&$name::<$($generic),*>, parameters, __unpack::<$($generic),*>, max_threads);
                // SAFETY: the code was made from these parameters.
                unsafe { $crate::abi::Identity::new(stringify!($name), module_path!(), $features, code) }
            }
        }
    };
    ($($_other:tt)*) => {
        ::core::compile_error!(
            "a kernel has the form `fn name<generics>(parameter: Type, ...) { ... }`: no result, \
             lifetime parameters, patterns or qualifiers. Its only option is `max_threads = N`"
        );
    };
}
