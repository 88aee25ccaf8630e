//! The words of each kind of finding, and its likely fix.

use devicertl_virtual_abi::check::Decision;

use crate::checks::object::{Kind, Object};
use crate::fault::{FaultKind, Problem};
use crate::reports::finding::Finding;
use crate::reports::site::{Site, readable};

/// An access, as a report shows it.
pub struct Use<'a> {
    pub site: &'a Site,
    /// Such as `written by thread 3 of team 0`.
    pub text: String,
}

fn quoted(name: &str) -> String {
    if name.is_empty() {
        "memory".into()
    } else {
        format!("`{}`", readable(name))
    }
}

/// The name for a clause: `a` for `a[0:n]`.
fn bare(name: &str) -> String {
    if name.is_empty() {
        "...".into()
    } else {
        readable(name.split('[').next().unwrap_or(name))
    }
}

fn with_origin(finding: Finding, object: &Object) -> Finding {
    let verb = match object.kind {
        _ if object.host.is_some() => "mapped",
        Kind::Buffer | Kind::Block { .. } => "allocated",
        Kind::Local | Kind::Global | Kind::HostPage => "declared",
    };
    finding.label(
        object.made.as_deref(),
        format!("{} bytes are {verb} here", object.span.length),
    )
}

/// Who races.
#[derive(Clone, Copy, PartialEq)]
pub enum Parties {
    Threads,
    /// Threads of two teams, of which the later has used a lock or `critical`.
    TeamsWithLocks,
    Regions,
}

pub fn race(
    object: &Object,
    later: Use,
    earlier: Use,
    both_write: bool,
    parties: Parties,
) -> Finding {
    let spans_launches = parties == Parties::Regions;
    let name = [later.site, earlier.site]
        .map(|site| object.name(site))
        .into_iter()
        .find(|it| !it.is_empty())
        .unwrap_or_default();
    let (operator, variable) = (&later.site.operator, bare(name));
    let is_update = !operator.is_empty() && *operator == earlier.site.operator;
    let is_indexed = later.site.is_indexed || earlier.site.is_indexed;
    let is_one_line =
        (&later.site.file, later.site.line) == (&earlier.site.file, earlier.site.line);
    let help = match () {
        () if spans_launches => format!("give both regions `depend(inout: {variable})`, or put a `taskwait` between them"),
        () if parties == Parties::TeamsWithLocks => "`critical` and locks exclude only the threads of one team. Use `atomic` or a `reduction`".into(),
        () if is_update && !is_indexed => format!("add `reduction({operator}: {variable})`"),
        () if is_update => "make the update `atomic`, or add a `reduction` for the array".into(),
        () if !is_indexed && (both_write || !is_one_line) => format!("add `private({variable})` if each thread needs its own; otherwise order the accesses with `barrier`, `critical` or `atomic`"),
        () if is_one_line => "an iteration uses what another writes, so write to a second array or keep this loop serial".into(),
        () => "put a barrier between the accesses. Teams have no barrier, so between teams use two target regions".into(),
    };
    let who = if spans_launches {
        "two target regions that may overlap"
    } else {
        "two threads"
    };
    let message = format!(
        "data race: {who} use {} with nothing to order them",
        quoted(name)
    );
    let finding = Finding::new("race", name, message)
        .label(later.site, later.text)
        .label(earlier.site, earlier.text);
    with_origin(finding, object).help(help)
}

/// An access at `offset` of a variable of `length` bytes.
pub fn out_of_bounds(name: &str, access: Use, offset: isize, length: usize) -> Finding {
    let message = format!(
        "an access at byte {offset} of {}, which has {length} bytes, is out of bounds",
        quoted(name)
    );
    let finding =
        Finding::new(FaultKind::OutOfBounds.code(), name, message).label(access.site, access.text);
    finding.help("check the index against the size")
}

/// An access that `object` cannot hold.
pub fn outside(object: &Object, access: Use, address: usize) -> Problem {
    let name = object.name(access.site);
    if object.is_freed {
        let verb = match object.kind {
            _ if object.host.is_some() => "unmapped",
            Kind::Local => "left behind by its function",
            _ => "freed",
        };
        let message = format!("{} is used after it was {verb}", quoted(name));
        let finding = Finding::new(FaultKind::UseAfterFree.code(), name, message)
            .label(access.site, access.text);
        let finding = with_origin(
            finding.label(object.freed.as_deref(), format!("{verb} here")),
            object,
        );
        return Problem::found(
            FaultKind::UseAfterFree,
            finding.help("keep the memory until its last use"),
        );
    }
    let offset = address.wrapping_sub(object.span.start) as isize;
    let finding = with_origin(
        out_of_bounds(name, access, offset, object.span.length),
        object,
    );
    let finding = match object.host {
        Some(_) => finding.help("map the whole section that the region uses, or check the index"),
        None => finding,
    };
    Problem::found(FaultKind::OutOfBounds, finding)
}

pub fn bad_free(object: &Object, access: Use) -> Problem {
    let (kind, message) = match object.is_freed {
        true => (FaultKind::UseAfterFree, "a block is freed twice"),
        false => (
            FaultKind::BadAddress,
            "a pointer is freed that no allocator gave to a kernel",
        ),
    };
    let finding = Finding::new(kind.code(), "", message.into()).label(access.site, access.text);
    Problem::found(
        kind,
        with_origin(
            finding.label(object.freed.as_deref(), "first freed here"),
            object,
        ),
    )
}

fn uninitialised(origin: &Site, consequence: &str) -> Finding {
    let (name, variable) = (&origin.variable, bare(&origin.variable));
    let message = format!(
        "{} is read before anything has written it, and {consequence}",
        quoted(name)
    );
    let finding = Finding::new("uninitialised", name, message)
        .label(origin, "the uninitialised value is read here");
    finding.help(format!("initialise it first. If the host has the value, use `map(to: {variable})`, `map(tofrom: {variable})` or `firstprivate({variable})`"))
}

pub fn uninitialised_decision(origin: &Site, access: Use, decision: Decision) -> Finding {
    let what = match decision {
        Decision::Branch => "a branch",
        Decision::Address => "an address",
        Decision::Reduction => "a reduction",
    };
    uninitialised(origin, &format!("decides {what}"))
        .label(access.site, format!("it decides {what} {}", access.text))
}

/// The host reads a value that a kernel computed from one that `origin` read.
pub fn uninitialised_result(origin: &Site, read: &Site) -> Finding {
    uninitialised(origin, "the host uses the result").label(read, "the host reads the result here")
}

/// The host reads what was copied back from device memory that nothing wrote.
pub fn never_written(mapped: &Site, read: &Site) -> Finding {
    let message = format!(
        "the host reads {}, which was copied from device memory that nothing wrote",
        quoted(&mapped.variable)
    );
    let finding = Finding::new("uninitialised", &mapped.variable, message)
        .label(read, "read here")
        .label(mapped, "mapped or allocated here");
    finding.help(format!(
        "write every element in the region, or use `map(tofrom: {})`",
        bare(&mapped.variable)
    ))
}

pub fn stale_on_device(object: &Object, access: Use) -> Finding {
    let name = object.name(access.site);
    let message = format!(
        "the device reads its old copy of {}, which the host has changed since",
        quoted(name)
    );
    let finding = with_origin(
        Finding::new("stale-map", name, message).label(access.site, access.text),
        object,
    );
    finding.help(format!(
        "add `target update to({})` after the host's change",
        bare(name)
    ))
}

pub fn stale_on_host(mapped: &Site, written: &Site, read: &Site) -> Finding {
    let name = if written.variable.is_empty() {
        &mapped.variable
    } else {
        &written.variable
    };
    let message = format!(
        "the host reads its old copy of {}, which the device has changed since",
        quoted(name)
    );
    let finding = Finding::new("stale-map", name, message).label(read, "read here by the host");
    let help = format!(
        "use `map(tofrom: {0})`, or add `target update from({0})` while it is mapped",
        bare(name)
    );
    finding
        .label(written, "the device's copy is written here")
        .label(mapped, "mapped here")
        .help(help)
}
