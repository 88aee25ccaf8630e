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
                full || is_asked_for || quick.contains(&(it.route, it.level))
            })
            .collect()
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
        };
        let level = self.level.flags().concat().replace('-', "");
        format!("{}.{}.{route}.{level}", program.name, self.arch)
    }
}

/// The builds of a quick run. The two virtual GPUs share out the routes, so that each program is
/// built with and without the pass, LTO and optimisation. Its name decides which GPU takes which.
fn quick_builds(arch: &Arch, program: &Program) -> Vec<(Route, Level)> {
    use Level::{O0, O2, O2g};
    use Route::{Command, Flags, NoLto, NoPass};

    let is_even = program.name.bytes().fold(0, |sum, byte| sum ^ byte) % 2 == 0;
    let has_one_gpu = program.only_vendor.is_some() || program.needs.nvidia;
    let is_shared_out = matches!(arch, Arch::Virtual(_)) && !has_one_gpu;
    match (is_shared_out, arch.vendor(), is_even) {
        (true, Vendor::Nvidia, true) => vec![(Command, O2), (NoLto, O0)],
        (true, Vendor::Amd, true) => vec![(NoPass, O2g), (Command, O0)],
        (true, Vendor::Nvidia, false) => vec![(NoLto, O2), (Flags, O0)],
        (true, Vendor::Amd, false) => vec![(Command, O2), (NoPass, O0)],
        (false, _, true) => vec![(Command, O0), (Command, O2), (NoPass, O2g)],
        (false, _, false) => vec![(Command, O0), (Command, O2), (NoLto, O2)],
    }
}
