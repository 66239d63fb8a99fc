//! The kernel around a user's function. It finds each item's arguments, and stores its results.

use super::plan::{Geometry, Track};
use crate::exec::{Generated, Path};
use crate::lang::c::{LOOP_CHECK, Writer, copy_fault};
use crate::lang::ir::{Access, Space, Type};
use crate::lang::translation::{Parameter, Part, Source, Translation};

/// The host has prepared each divisor, so that a product and a shift give the quotient.
const FEW_ITEMS: &str = "\
typedef uint Count;
#ifdef U64
#define HIGH_HALF(a, b) (uint)((U64)(a) * (b) >> 32)
#else
#define HIGH_HALF mul_hi
#endif
#define DIVIDE(count, by) ((HIGH_HALF(count, (uint)by.magic) + count) >> (uint)by.shift)
";
const MANY_ITEMS: &str = "typedef Len Count;\n#define DIVIDE(count, by) (count / by.len)\n";

/// All that the text depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct EntryKey {
    pub kernel: &'static Translation,
    pub path: Path,
    pub checks_loops: bool,
    pub geometry: Geometry,
}

/// The pieces of the text that the arguments add to.
#[derive(Default)]
struct Pieces {
    /// Fields of `Sizes`, in the order of `Plan::sizes`.
    fields: String,
    /// The kernel's parameters, each as its type and its name.
    parameters: Vec<(String, String)>,
    loads: Vec<String>,
    /// They copy an item's own parts into their variables, after all those are declared.
    copies: Vec<String>,
    arguments: Vec<String>,
    stores: Vec<String>,
}

impl Generated for EntryKey {
    fn write(&self, text: &mut String) {
        let (kernel, axes) = (self.kernel, self.geometry.axes);
        let (mut writer, mut pieces) = (Writer::new(&kernel.module), Pieces::default());
        let mut tracks = self.geometry.tracks.iter();
        for (at, parameter) in kernel.parameters.iter().enumerate() {
            let name = format!("arg{at}");
            let value = match parameter.source {
                Source::Group(_) => "{{{top, first}}, {{sizes.rows, width}}}".into(),
                Source::Number => format!("(Extent)row * sizes.shape[{}].len + column", axes - 1),
                Source::Coordinates(axes) => {
                    format!("{{{{{}}}}}", list(axes, |axis| format!("at{axis}")))
                }
                _ => {
                    let track = *tracks.next().expect("each argument has a track");
                    pieces.add(&mut writer, &name, parameter, track, axes)
                }
            };
            pieces.pass(&mut writer, name, parameter, value);
        }
        let function = writer.function_name(kernel.function);
        text.extend((self.path == Path::Nvidia).then_some("#define PTX\n"));
        text.push_str(&self.number_types());
        text.push_str(&writer.finish());
        text.extend(self.checks_loops.then_some(LOOP_CHECK));
        text.push_str(&self.entry(&function, pieces));
    }
}

fn list(count: usize, item: impl FnMut(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(", ")
}

/// The statements that find an item's place, if each work-group is a tile. An item beyond the shape
/// runs too, and is given the first place, which it doesn't touch.
fn in_tile(rows: usize, columns: usize, last: usize) -> Vec<String> {
    vec![
        format!("const Extent width = sizes.shape[{last}].len;"),
        match last {
            0 => "const Count group = group_id(), band = 0;".into(),
            _ => "const Count group = group_id(), band = DIVIDE(group, sizes.across);".into(),
        },
        format!("const Extent top = (Extent)band * {rows};"),
        format!(
            "const Extent first = (Extent)(group - band * (Count)sizes.across.len) * {columns};"
        ),
        "if (top >= sizes.rows || first >= width) return;".into(),
        format!(
            "const Extent y = top + (Extent)get_local_id(0) / {columns}, x = first + (Extent)get_local_id(0) % {columns};"
        ),
        "const bool is_inside = y < sizes.rows && x < width;".into(),
        "const Count row = is_inside ? y : 0;".into(),
        "const Extent column = is_inside ? x : 0;".into(),
    ]
}

impl Pieces {
    /// Adds what finds an argument, and returns the first value of its variable.
    fn add(
        &mut self,
        writer: &mut Writer,
        name: &str,
        parameter: &Parameter,
        track: Track,
        axes: usize,
    ) -> String {
        let Parameter { source, element, .. } = parameter;
        if *source == Source::Value {
            let ty =
                if *element == Type::Bool { "uchar".into() } else { writer.type_name(element) };
            self.parameters.push((format!("const {ty} "), format!("{name}_value")));
            return format!("{name}_value");
        }
        let (sizes, own) = (format!("sizes.{name}"), source.own_axes());
        let (mut fields, mut place) = ("Offset start;".to_string(), format!("{sizes}.start"));
        if let Source::Each(part) = source {
            fields += &format!(" Offset steps[{axes}];");
            for axis in 0..axes {
                place += &match (track.has_dense_items && axis + 1 == axes, part) {
                    (true, Part::Element) => format!(" + (Offset)at{axis}"),
                    (true, Part::Chunk(len)) => format!(" + (Offset)at{axis} * {len}"),
                    _ => format!(" + (Offset)at{axis} * {sizes}.steps[{axis}]"),
                };
            }
        }
        fields.extend((own > 0).then(|| format!(" Extent shape[{own}]; Offset strides[{own}];")));
        self.fields += &format!("    struct {{ {fields} }} {name};\n");
        if track.is_range {
            self.parameters.push(("const Len ".into(), format!("{name}_least")));
            return format!("{name}_least + (Len)({place})");
        }

        let access = if parameter.is_written { Access::Write } else { Access::Read };
        let pointer = writer.pointer_name(element, Space::Global, access);
        self.parameters.push((pointer.clone(), format!("{name}_memory")));
        let first = format!("{name}_first");
        self.loads.push(format!("{pointer}{first} = {name}_memory + ({place});"));
        let stride = |axis: usize| match track.has_dense_elements && axis + 1 == own {
            true => "1".into(),
            false => format!("{sizes}.strides[{axis}]"),
        };
        match *source {
            Source::Whole(0) => first,
            Source::Each(Part::Element) => {
                self.stores.extend(
                    parameter.is_written.then(|| format!("if (is_inside) *{first} = {name};")),
                );
                self.copies.extend(
                    (!parameter.is_overwritten)
                        .then(|| format!("if (is_inside) {name} = *{first};")),
                );
                "{0}".into()
            }
            Source::Each(Part::Chunk(len)) => {
                let (each, stored) = (
                    format!("for (Offset k = 0; k < {len}; k++)"),
                    format!("{first}[k * {}]", stride(0)),
                );
                self.stores.extend(
                    parameter.is_written.then(|| format!("{each} {stored} = {name}.at[k];")),
                );
                self.copies.extend(
                    (!parameter.is_overwritten).then(|| format!("{each} {name}.at[k] = {stored};")),
                );
                "{0}".into()
            }
            _ => {
                let shape = list(own, |axis| format!("{sizes}.shape[{axis}]"));
                format!("{{{first}, {{{shape}}}, {{{}}}}}", list(own, stride))
            }
        }
    }

    /// Declares the variable, and passes it or its address to the function.
    fn pass(&mut self, writer: &mut Writer, name: String, parameter: &Parameter, value: String) {
        let (ty, argument) = match &parameter.ty {
            Type::Pointer(to) if to.space == Space::Private => (&*to.target, format!("&{name}")),
            ty => (ty, name.clone()),
        };
        self.loads.push(format!("{} {name} = {value};", writer.type_name(ty)));
        self.arguments.push(argument);
    }
}

impl EntryKey {
    /// A `Count` holds the number of an item, an `Extent` a length, and an `Offset` a distance in memory.
    fn number_types(&self) -> String {
        let [extent, offset] =
            if self.geometry.is_narrow { ["uint", "int"] } else { ["Len", "Stride"] };
        let counts = if self.geometry.has_few_items { FEW_ITEMS } else { MANY_ITEMS };
        format!("typedef {extent} Extent;\ntypedef {offset} Offset;\n{counts}")
    }

    fn entry(&self, function: &str, mut pieces: Pieces) -> String {
        let (axes, last, name) =
            (self.geometry.axes, self.geometry.axes - 1, self.kernel.entry_name());
        let can_fail = self.kernel.can_fail();
        pieces.parameters.push(("const Sizes ".into(), "sizes".into()));
        // A compiler may then start the loads of a whole batch before its first store.
        let restricts = |ty: &str| self.geometry.batch > 1 && ty.ends_with('*');
        let mut parameters = Vec::from_iter(pieces.parameters.iter().map(|(ty, name)| {
            format!("{ty}{}{name}", if restricts(ty) { "restrict " } else { "" })
        }));
        let mut passed = Vec::from_iter(pieces.parameters.into_iter().map(|(_, name)| name));
        if can_fail || self.checks_loops {
            parameters.push("REPORT_PARAMS".into());
            passed.push("REPORT_ARGS".into());
        }

        let tile = self.kernel.group_size();
        let mut lines = match tile {
            Some([rows, columns]) => in_tile(rows, columns, last),
            None => vec!["const bool is_inside = true;".into()],
        };
        lines.extend([format!("const Extent at{last} = column;"), "Count rest = row;".into()]);
        for axis in (1..last).rev() {
            let (outer, len) = (format!("outer{axis}"), format!("sizes.shape[{axis}]"));
            lines.push(format!("const Count {outer} = DIVIDE(rest, {len});"));
            lines.push(format!("const Count at{axis} = rest - {outer} * (Count){len}.len;"));
            lines.push(format!("rest = {outer};"));
        }
        lines.extend((last > 0).then(|| "const Count at0 = rest;".into()));
        lines.extend(pieces.loads.into_iter().chain(pieces.copies));
        let is_collective = self.kernel.module.is_collective(self.kernel.function);
        if is_collective {
            lines.push("local Shared shared;".into());
            if self.kernel.module.stops_together() {
                lines.push("if (get_local_id(0) == 0) shared.has_failed = 0;".into());
            }
            lines.push("Fault lapse = {0};".into());
            pieces.arguments.insert(0, "&lapse, &shared".into());
        }
        if can_fail || is_collective {
            lines.push("Fault fault = {0};".into());
            pieces.arguments.insert(0, "&fault".into());
        }
        lines.push(format!("{function}({});", pieces.arguments.join(", ")));
        let mut ending =
            Vec::from_iter(self.checks_loops.then(|| "check_loops(REPORT_ARGS);".to_string()));
        ending.extend(is_collective.then(|| {
            format!(
                "if (lapse.check || fault.check == ANOTHER_FAILED) {}",
                copy_fault("&fault", "lapse")
            )
        }));
        ending.extend(can_fail.then(|| "pass_on(&fault, REPORT_ARGS);".into()));
        // What a failed item stores can't be read, since the failure goes with it.
        // PoCL takes a branch after a conditional barrier to be the same for all items, unless it lies
        // between two barriers that every way passes.
        let barrier = || is_collective.then(|| "SYNC();".to_string());
        lines.extend(barrier().into_iter().chain(pieces.stores).chain(ending).chain(barrier()));

        let fields = pieces.fields;
        let (parameters, lines) = (parameters.join(", "), lines.join("\n    "));
        let types = format!(
            "\ntypedef struct {{\n    Extent rows;\n    struct {{ Extent len, magic, shift; }} across, shape[{axes}];\n{fields}}} Sizes;\n\n"
        );
        // Only a kernel itself can declare local memory.
        if tile.is_some() {
            return format!("{types}KERNEL {name}({parameters}) {{\n    {lines}\n}}\n");
        }
        let body =
            self.dispatch(&format!("run_item(row, column, {});", passed.join(", "))).join("\n    ");
        format!(
            "{types}INLINE void run_item(const Count row, const Extent column, {parameters}) {{\n    {lines}\n}}\n\n\
             KERNEL {name}({parameters}) {{\n    const Extent width = sizes.shape[{last}].len;\n    {body}\n}}\n"
        )
    }

    /// The statements that give each of this work-item's items its `row` and `column`, and `run` it.
    fn dispatch(&self, run: &str) -> Vec<String> {
        let Geometry { axes, is_by_rows, batch, .. } = self.geometry;
        let span = if batch == 1 { "GROUP".into() } else { format!("(GROUP * {batch})") };
        // The group's items are numbered from `first` on, and those below `end` exist.
        let mut lines = match (is_by_rows, axes) {
            (false, _) => vec![format!(
                "const Count first = (Count)group_id() * {span}, end = sizes.rows * width;"
            )],
            (true, 1) => vec![
                "const Count row = 0;".into(),
                format!("const Extent first = (Extent)group_id() * {span}, end = width;"),
            ],
            (true, _) => vec![
                "const Count group = group_id(), row = DIVIDE(group, sizes.across);".into(),
                "if (row >= sizes.rows) return;".into(),
                format!(
                    "const Extent first = (Extent)(group - row * (Count)sizes.across.len) * {span}, end = width;"
                ),
            ],
        };
        let locate = |number: &str| match is_by_rows {
            true => format!("const Extent item = {number}, column = item;"),
            false => format!(
                "const Count item = {number}, row = DIVIDE(item, sizes.shape[{}]), column = item - row * (Count)width;",
                axes - 1
            ),
        };
        if batch > 1 {
            let locate = locate("first + k * GROUP + get_local_id(0)");
            let each = format!("for (uint k = 0; k < {batch}; k++) {{\n        {locate}\n        ");
            lines.push(format!("if (first + {span} <= end) UNROLL {each}{run}\n    }}"));
            lines.push(format!("else _Pragma(\"unroll 1\") {each}if (item < end) {run}\n    }}"));
            return lines;
        }
        lines.push(locate("first + get_local_id(0)"));
        lines.push(match self.path {
            // CPU drivers vectorise across work-items best where a test is the same for the whole group.
            Path::Cpu if is_by_rows => format!(
                "if (first + GROUP <= end) {run}\n    else if (first < end && item < end) {run}"
            ),
            _ => format!("if (item < end) {run}"),
        });
        lines
    }
}
