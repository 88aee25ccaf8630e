//! What `#[kernel]` makes of a function.

use core::marker::PhantomData;

/// A kernel whose parameters are the tuple `P`: the type of a [`#[kernel]`](macro@crate::kernel)
/// function, as the host sees it.
// A kernel is a function and not a constant, because a constant `sum` would turn every `let sum`
// into a pattern. The argument supplies the lifetime that parameters such as `&[T]` leave out.
pub type Kernel<P> = fn(&'static ()) -> Identity<P>;

/// The name and the signature by which a launch finds and checks a [`Kernel`].
pub struct Identity<P> {
    name: &'static str,
    signature: u64,
    /// The path of its module.
    pub module: &'static str,
    /// The Cargo features of this build of its crate, with commas.
    pub features: &'static str,
    parameters: PhantomData<fn(P) -> P>,
}

impl<P> Identity<P> {
    /// # Safety
    /// The kernel with this name and signature has the parameters `P`.
    pub const unsafe fn new(
        name: &'static str,
        signature: u64,
        module: &'static str,
        features: &'static str,
    ) -> Self {
        Self {
            name,
            signature,
            module,
            features,
            parameters: PhantomData,
        }
    }

    /// The kernel's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The hash of its signature.
    pub fn signature(&self) -> u64 {
        self.signature
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __kernel {
    ($features:literal $(#[$meta:meta])* $vis:vis fn $name:ident($($($binding:ident)+: $type:ty),* $(,)?) $body:block) => {
        $(#[$meta])*
        #[allow(mismatched_lifetime_syntaxes, clippy::type_complexity)]
        $vis fn $name(_: &'static ()) -> $crate::abi::Identity<($($type,)*)> {
            #[allow(clippy::too_many_arguments)]
            fn $name($($($binding)+: $type),*) $body

            #[allow(dead_code, unused_mut, unused_variables, unused_unsafe)]
            #[cfg_attr(
                any(target_arch = "nvptx64", target_arch = "amdgpu"),
                unsafe(export_name = concat!(stringify!($name), ".body"))
            )]
            unsafe extern "C" fn __unpack(words: *const u64) {
                let launch = ();
                let mut words = $crate::abi::Words::new(words, &launch);
                // SAFETY: the host packed these parameters, in this order.
                unsafe { $name($(<$type as $crate::abi::Parameter>::receive(&mut words)),*) }
            }

            #[cfg_attr(
                any(target_arch = "nvptx64", target_arch = "amdgpu"),
                unsafe(export_name = concat!(stringify!($name), ".signature"))
            )]
            static __SIGNATURE: $crate::abi::Signature<{ <[&str]>::len(&[$(stringify!($type)),*]) }> =
                $crate::abi::Signature::new(
                    stringify!($name),
                    concat!(module_path!(), "::", stringify!($name($($type),*))),
                    [$(<$type as $crate::abi::Parameter>::PACKING),*],
                );

            // SAFETY: the signature was made from these parameters.
            unsafe { $crate::abi::Identity::new(stringify!($name), __SIGNATURE.hash, module_path!(), $features) }
        }
    };
    ($($_other:tt)*) => {
        ::core::compile_error!(
            "a kernel has the form `fn name(parameter: Type, ...) { ... }`: \
             no result, generics, patterns or qualifiers"
        );
    };
}
