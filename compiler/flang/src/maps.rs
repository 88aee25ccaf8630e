//! Maps that move the wrong data, or none. The host and the device must agree on these repairs.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::directive::{directive, listed, squeezed};
use crate::mapped::{Mapped, mapped};
use crate::mlir::{Definitions, Module, Op};
use crate::outcome::Error;

pub const MAP: &str = "omp.map.info";
pub const FLAGS: &str = "#omp<clause_map_flags ";

pub fn repair(module: &mut Module) -> Result<(), Error> {
    let definitions = Definitions::within(&module.root);
    let (mut extents, mut directions) = (HashMap::new(), HashMap::new());
    let mut characters = HashSet::new();
    for op in module.root.all() {
        if op.is(MAP) {
            find_true_extents(op, &definitions, &mut extents)?;
        } else if op.name.starts_with("omp.target") {
            unite_directions(op, &definitions, &mut directions);
            characters.extend(firstprivate_characters(op, &definitions));
            characters.extend(copied_characters(op).into_iter().map(|it| it.map.value));
        }
    }
    let context = &module.context;
    module.root.visit_mut(&mut |op| {
        for Mapped {
            argument, private, ..
        } in copied_characters(op)
        {
            private.inspect(|private| op.replace_uses(private, &argument));
        }
        if let Some(extent) = extents.remove(&op.results) {
            context.remark(
                op,
                "corrected the start of an array section that has a single subscript",
            );
            op.operands[EXTENT].value = extent;
        } else if let Some(flags) = directions.remove(&op.results) {
            context.remark(
                op,
                "united the maps of a variable that is named more than once",
            );
            add_flags(op, flags);
        } else if characters.contains(&op.results) {
            context.remark(
                op,
                "mapped a `character` variable `tofrom`, since it is no scalar to OpenMP",
            );
            map_to_and_from(op);
        }
    });
    Ok(())
}

pub fn flags(map: &Op) -> BTreeSet<String> {
    let text = map
        .property("map_type")
        .and_then(|it| it.strip_prefix(FLAGS))
        .unwrap_or_default();
    text.trim_end_matches('>')
        .split('|')
        .map(Into::into)
        .collect()
}

fn add_flags(map: &mut Op, mut added: BTreeSet<String>) {
    added.extend(
        flags(map)
            .into_iter()
            .filter(|it| it != "none" && it != "storage"),
    );
    map.set(
        "map_type",
        format!("{FLAGS}{}>", Vec::from_iter(added).join("|")),
    );
}

pub fn is_copied(map: &Op) -> bool {
    map.property("map_capture_type")
        .is_some_and(|it| it.contains("ByCopy"))
}

/// Turns a variable that is passed by value into one that is mapped.
pub fn map_to_and_from(map: &mut Op) {
    map.set("map_capture_type", "#omp<variable_capture_kind(ByRef)>");
    add_flags(map, ["to".into(), "from".into()].into());
}

/// The maps of the `character` variables that flang has treated as scalars.
fn firstprivate_characters(construct: &Op, definitions: &Definitions) -> Vec<String> {
    let is_character = |map: &&Op| {
        map.mapped_type()
            .is_some_and(|it| it.starts_with("!fir.char"))
    };
    // One that is too long to pass by value looks the same as under `defaultmap(to)`.
    let is_scalar = |map: &&Op| {
        let flags = flags(map);
        flags.contains("implicit")
            && !flags.contains("from")
            && (is_copied(map) || !directive(construct).contains("defaultmap"))
    };
    let maps = construct
        .clause("map")
        .iter()
        .filter_map(|it| definitions.of(&it.value));
    maps.filter(is_character)
        .filter(is_scalar)
        .map(|it| it.results.clone())
        .collect()
}

/// The same, where flang has also given them a `firstprivate` copy that no clause asks for.
fn copied_characters(construct: &Op) -> Vec<Mapped> {
    let is_unasked = |variable: &Mapped| {
        let (symbol, _) = variable.privatiser.as_ref()?.rsplit_once("_firstprivate")?;
        // Names in the source are in lower case.
        let (text, (_, name)) = (directive(construct), symbol.rsplit_once('E')?);
        Some(
            !squeezed(&text).contains("(firstprivate")
                && !listed(&text, "firstprivate").contains(name),
        )
    };
    mapped(construct)
        .into_iter()
        .filter(|it| it.map.of.starts_with("!fir.ref<!fir.char") && is_unasked(it) == Some(true))
        .collect()
}

/// libomptarget copies only for the first map of a variable on entry, and the last on exit. So all
/// maps of one list item on one construct get every direction that any has.
fn unite_directions(
    construct: &Op,
    definitions: &Definitions,
    united: &mut HashMap<String, BTreeSet<String>>,
) {
    let mut items = HashMap::<_, Vec<&Op>>::new();
    let maps = construct
        .operands
        .iter()
        .filter_map(|it| definitions.of(&it.value));
    // flang 23 attaches a descriptor with a further map, which moves nothing.
    for map in maps.filter(|it| it.is(MAP) && !is_copied(it) && !flags(it).contains("attach")) {
        let Some(name) = map.property("name").filter(|&it| it != "\"\"") else {
            continue;
        };
        // A descriptor's map has the data's as its member.
        let members = map
            .clause("members")
            .iter()
            .filter_map(|it| definitions.of(&it.value));
        for (part, map) in [map].into_iter().chain(members).enumerate() {
            items
                .entry((name, part, map.property("name")))
                .or_default()
                .push(map);
        }
    }
    for maps in items.values() {
        let mut all: BTreeSet<_> = maps.iter().flat_map(|it| flags(it)).collect();
        all.retain(|it| it == "to" || it == "from");
        for map in maps.iter().filter(|it| !all.is_subset(&flags(it))) {
            united.insert(map.results.clone(), all.clone());
        }
    }
}

// The operands of `omp.map.bounds`.
const LOWER: usize = 0;
const UPPER: usize = 1;
const EXTENT: usize = 2;
const STRIDE: usize = 3;

/// flang gives a dimension with a single subscript the extent 1, and then finds the section's start
/// from the extents, unless the array's type has them.
fn find_true_extents(
    map: &Op,
    definitions: &Definitions,
    extents: &mut HashMap<String, String>,
) -> Result<(), Error> {
    if map
        .mapped_type()
        .is_some_and(|it| it.starts_with("!fir.array") && !it.contains('?'))
    {
        return Ok(());
    }
    let dimensions = map
        .clause("bounds")
        .iter()
        .filter_map(|it| definitions.of(&it.value));
    // The last extent is not used.
    for (dimension, bounds) in dimensions
        .take(map.clause("bounds").len().saturating_sub(1))
        .enumerate()
    {
        let is_single = bounds.operands.len() > STRIDE
            && bounds.operand(LOWER) == bounds.operand(UPPER)
            && definitions.constant(bounds.operand(EXTENT)) == Some(1);
        if is_single {
            let Some(extent) = true_extent(map, bounds, dimension, definitions) else {
                return map.refuse("flang maps the wrong part of this array section. Write each single subscript `i` as `i:i`");
            };
            extents.insert(bounds.results.clone(), extent);
        }
    }
    Ok(())
}

fn true_extent(
    map: &Op,
    bounds: &Op,
    dimension: usize,
    definitions: &Definitions,
) -> Option<String> {
    // `fir.box_dims` gives a descriptor's lower bound, extent and stride.
    let stride = bounds.operand(STRIDE);
    if definitions
        .of(stride)
        .is_some_and(|it| it.is("fir.box_dims"))
    {
        return Some(stride.replace("#2", "#1"));
    }
    let declaration = definitions
        .of(map.operand(0))
        .filter(|it| it.is("fir.declare"))?;
    let shape = definitions.of(&declaration.operands.get(1)?.value)?;
    match &*shape.name {
        "fir.shape" => Some(shape.operand(dimension).into()),
        "fir.shape_shift" => Some(shape.operand(2 * dimension + 1).into()),
        _ => None,
    }
}
