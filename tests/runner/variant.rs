//! The ways to build a program, and which of them a quick run takes.

use devicertl_toolchain::{Arch, Vendor};

use crate::program::Program;

/// What builds a program.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// `devicertl cc`, `c++` or `fc`.
    Command,
    /// The same with `--no-pass`: repairs, but no optimisations.
    NoPass,
    /// Plain clang with `devicertl flags`.
    Flags,
    /// Plain clang as with the Debian package: repairs, and a copy of the runtime in each file.
    NoLto,
    /// The command with `--check`, which must find nothing.
    Check,
    /// The same, with the runtime's own accesses checked too.
    CheckRuntime,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    O0,
    O2,
    O2g,
}

impl Level {
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::O0 => &["-O0"],
            Self::O2 => &["-O2"],
            Self::O2g => &["-O2", "-g"],
        }
    }
}

pub struct Variant {
    pub arch: Arch,
    pub route: Route,
    pub level: Level,
}

impl Variant {
    /// Every build that suits `program` if `full`, and otherwise those of a quick run.
    pub fn all(arch: &Arch, program: &Program, full: bool) -> Vec<Self> {
        let routes = [Route::Command, Route::NoPass, Route::Flags, Route::NoLto];
        let levels = [Level::O0, Level::O2, Level::O2g];
        let every = routes
            .into_iter()
            .flat_map(|route| levels.map(|level| (route, level)));
        let every = every.chain([Route::Check, Route::CheckRuntime].map(|it| (it, Level::O0)));
        let variant = |(route, level)| Self {
            arch: arch.clone(),
            route,
            level,
        };
        // Where a route does not suit, the nearest one that does stands in for it.
        let quick: Vec<_> = quick_builds(arch, program)
            .into_iter()
            .filter_map(|(route, level)| {
                let nearest = [route, Route::NoPass, Route::Command].map(|route| (route, level));
                nearest
                    .into_iter()
                    .find(|&build| variant(build).suits(program))
            })
            .collect();
        every
            .map(variant)
            .filter(|it| it.suits(program))
            .filter(|it| {
                let is_asked_for = program
                    .also
                    .iter()
                    .any(|text| it.name(program).contains(text));
                // One virtual GPU is enough, unless the program names a GPU.
                let is_repeat = matches!(arch, Arch::Virtual(_))
                    && arch.vendor() != program.only_vendor.unwrap_or(Vendor::Nvidia)
                    && !program
                        .also
                        .iter()
                        .any(|text| text.contains(&arch.to_string()));
                full || is_asked_for && !is_repeat || quick.contains(&(it.route, it.level))
            })
            .collect()
    }

    pub fn is_checked(&self) -> bool {
        matches!(self.route, Route::Check | Route::CheckRuntime)
    }

    pub fn is_on_hardware(&self) -> bool {
        !matches!(self.arch, Arch::Virtual(_))
    }

    fn suits(&self, program: &Program) -> bool {
        let (needs, vendor) = (program.needs, self.arch.vendor());
        let route_suits = match self.route {
            Route::Command => true,
            Route::NoPass => !needs.optimisations,
            Route::Flags => !needs.command,
            Route::Check | Route::CheckRuntime => {
                let is_portable = match self.route {
                    Route::CheckRuntime => !needs.address_dependencies,
                    _ => !needs.locks_across_teams,
                };
                !(self.is_on_hardware() || needs.optimisations || program.is_unchecked)
                    && program.refusals.is_empty()
                    && is_portable
            }
            // clang always uses LTO for AMD.
            Route::NoLto => {
                vendor == Vendor::Nvidia
                    && !(needs.command || needs.lto || needs.optimisations)
                    && program.command_options.is_empty()
            }
        };
        route_suits
            && program.only_vendor.is_none_or(|only| only == vendor)
            && program
                .only_hardware
                .is_none_or(|only| only == self.is_on_hardware())
    }

    /// Such as `tasks.virtual32.cc.O2`.
    pub fn name(&self, program: &Program) -> String {
        let route = match self.route {
            Route::Command => "cc",
            Route::NoPass => "nopass",
            Route::Flags => "lto",
            Route::NoLto => "clang",
            Route::Check => "check",
            Route::CheckRuntime => "runtime",
        };
        let level = self.level.flags().concat().replace('-', "");
        format!("{}.{}.{route}.{level}", program.name, self.arch)
    }
}

/// The builds of a quick run. Optimised links are most of its cost, so on the virtual GPUs a program
/// has one of those, and an unoptimised build for the other GPU. Its name picks the routes.
fn quick_builds(arch: &Arch, program: &Program) -> Vec<(Route, Level)> {
    use Level::{O0, O2, O2g};
    use Route::{Command, Flags, NoLto, NoPass};

    /// For NVIDIA, and for AMD.
    const PAIRS: [[(Route, Level); 2]; 6] = [
        [(Command, O2), (NoPass, O0)],
        [(NoLto, O0), (Command, O2)],
        [(NoLto, O2), (Command, O0)],
        [(Command, O2), (Flags, O0)],
        [(NoPass, O0), (Flags, O2)],
        [(Command, O0), (NoPass, O2g)],
    ];
    let sum: usize = program.name.bytes().map(usize::from).sum();
    let [nvidia, amd] = PAIRS[sum % PAIRS.len()];
    let has_one_gpu = program.only_vendor.is_some() || program.needs.nvidia;
    match (arch, arch.vendor()) {
        (Arch::Virtual(_), _) if has_one_gpu => vec![nvidia, amd],
        (Arch::Virtual(_), Vendor::Nvidia) => vec![nvidia],
        (Arch::Virtual(_), Vendor::Amd) => vec![amd],
        _ if sum.is_multiple_of(2) => vec![(Command, O0), (Command, O2), (NoPass, O2g)],
        _ => vec![(Command, O0), (Command, O2), (NoLto, O2)],
    }
}
