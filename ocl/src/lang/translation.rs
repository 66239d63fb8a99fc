//! A user's function, lowered and validated once for the whole process.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::Valid;
use super::c::{Writer, stem};
use super::describe::syntax::{Pattern, Role};
use super::describe::{Callee, Form, Passing};
use super::ir::{Access, FunctionId, Pointer, Space, Type, Var, View};
use super::lower::Lowering;
use super::needs::{Needs, overwrites};
use crate::error::{Error, Result};
use crate::exec::{Explain, Note, Path, Template};

pub(crate) struct Translation {
    pub name: &'static str,
    pub callee: Callee,
    pub module: Valid,
    pub function: FunctionId,
    pub parameters: Vec<Parameter>,
    pub needs: Needs,
    group_size: Option<[usize; 2]>,
    is_kernel: bool,
    /// For each path. They have the kernel that a launch writes around the function.
    templates: [Template; 3],
    explanation: OnceLock<Explain>,
}

pub(crate) struct Parameter {
    pub name: &'static str,
    pub source: Source,
    /// The type of a value, or of what its buffer holds.
    pub element: Type,
    /// As the lowered function takes it.
    pub ty: Type,
    pub is_written: bool,
    /// Whether it is written, and its old value plays no part.
    pub is_overwritten: bool,
}

/// What an item gets for a parameter.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The same value as all others.
    Value,
    /// Its work-group, of so many rows and columns.
    Group([usize; 2]),
    /// Its place in row-major order.
    Number,
    /// Its index along each of so many axes.
    Coordinates(usize),
    Each(Part),
    /// A whole array of so many axes. With none, it is one atomic number.
    Whole(usize),
}

/// An item's own part of an array.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Element,
    /// The last axis, of this length.
    Chunk(usize),
    /// The last axis, of any length.
    Row,
}

impl Source {
    /// Whether a launch takes an argument for it.
    pub fn is_given(self) -> bool {
        !matches!(self, Source::Group(_) | Source::Number | Source::Coordinates(_))
    }

    /// How many of an array's last axes one item sees.
    pub fn own_axes(self) -> usize {
        match self {
            Source::Each(Part::Chunk(_) | Part::Row) => 1,
            Source::Whole(axes) => axes,
            _ => 0,
        }
    }
}

impl Parameter {
    fn new(name: &'static str, role: Role, passing: Passing, form: &Form) -> Parameter {
        let access = match passing {
            _ if form.is_atomic => Access::Atomic,
            Passing::Unique => Access::Write,
            _ => Access::Read,
        };
        let target = Arc::new(form.element.clone());
        let ty = match (form.axes, passing) {
            (Some(axes), _) => Type::View(View { element: target, axes, access }),
            (None, Passing::Value) => form.element.clone(),
            // An item works on a copy of its own part.
            (None, _) => {
                let space = if form.is_atomic { Space::Global } else { Space::Private };
                Type::Pointer(Pointer { target, space, access })
            }
        };
        let (source, element) = match (role, form.axes, &form.element) {
            (Role::Index, _, Type::Array(element, axes)) => {
                (Source::Coordinates(*axes), &**element)
            }
            (Role::Index, _, element) => (Source::Number, element),
            (Role::Plain, None, ty @ Type::Struct(of)) if of.group_size.is_some() => {
                (of.group_size.map_or(Source::Value, Source::Group), ty)
            }
            (Role::Each, None, Type::Own(element)) => (Source::Each(Part::Element), &**element),
            (Role::Each, Some(_), element) => (Source::Each(Part::Row), element),
            (Role::Each, _, Type::Array(element, len)) => {
                (Source::Each(Part::Chunk(*len)), &**element)
            }
            (Role::Each, _, element) => (Source::Each(Part::Element), element),
            (Role::Plain, None, element) if !form.is_atomic => (Source::Value, element),
            (Role::Plain, axes, element) => (Source::Whole(axes.unwrap_or(0)), element),
        };
        let (element, is_written) = (element.clone(), access != Access::Read);
        Parameter { name, source, element, ty, is_written, is_overwritten: false }
    }

    /// The macros let nothing else through, but the launch's safety mustn't rest on them.
    fn is_possible(&self, in_group: bool) -> bool {
        let is_own = matches!(&self.ty, Type::Pointer(to) if matches!(*to.target, Type::Own(_)));
        let suits = match (self.source, &self.ty) {
            // A group's own code must see nothing that tells its items apart.
            (Source::Number | Source::Coordinates(_) | Source::Each(_), _)
                if in_group != is_own =>
            {
                false
            }
            (Source::Group(_), ty) => ty.is_data(),
            (Source::Value, _) => !self.is_written,
            (Source::Number | Source::Coordinates(_), ty) => {
                ty.is_data() && self.element == Type::USIZE
            }
            (Source::Each(_), Type::View(view)) => view.axes == 1 && view.access != Access::Atomic,
            (Source::Each(_), Type::Pointer(pointer)) => pointer.access != Access::Atomic,
            (Source::Each(_), _) => true,
            (Source::Whole(_), Type::View(view)) => view.access != Access::Write,
            (Source::Whole(_), ty) => matches!(ty, Type::Pointer(_)),
        };
        suits && (self.element == Type::Bool || self.element.is_packed())
    }
}

impl Translation {
    /// A program has only so many functions, so none is ever dropped.
    pub fn of(call: &str, callee: Callee) -> Result<&'static Translation> {
        static KNOWN: LazyLock<RwLock<FxHashMap<Callee, &'static Translation>>> =
            LazyLock::new(RwLock::default);
        if let Some(known) = KNOWN.read().unwrap_or_else(PoisonError::into_inner).get(&callee) {
            return Ok(known);
        }
        let new = Translation::new(callee).map_err(|problem| Error::invalid(call, problem))?;
        let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
        Ok(known.entry(callee).or_insert_with(|| Box::leak(Box::new(new))))
    }

    fn new(callee: Callee) -> std::result::Result<Translation, String> {
        let description = (callee.describe)();
        let (syntax, mut parameters) = (description.syntax, Vec::new());
        for ((role, pattern), (passing, form)) in
            syntax.parameters.iter().zip(&description.parameters)
        {
            let name =
                if let Pattern::Bind(local, ..) = pattern { syntax.locals[*local] } else { "_" };
            parameters.push(Parameter::new(name, *role, *passing, form));
        }
        let mut lowering = Lowering::default();
        let types = Vec::from_iter(parameters.iter().map(|parameter| parameter.ty.clone()));
        let function = lowering.add(callee, &types)?.id;
        let is_index = |at: &usize| {
            matches!(parameters[*at].source, Source::Number | Source::Coordinates(_))
                && parameters[*at].element == Type::USIZE
        };
        lowering.module.functions[function.0].indices =
            (0..parameters.len()).filter(is_index).map(Var).collect();
        let module = Valid::new(lowering.module)?;
        for (at, parameter) in parameters.iter_mut().enumerate() {
            parameter.is_overwritten = parameter.is_written
                && matches!(parameter.source, Source::Each(Part::Element | Part::Chunk(_)))
                && overwrites(&module.module().functions[function.0], at);
        }
        let needs = Needs::of(&module, function)?;
        // The ending keeps it apart from C's own names.
        let entry: &'static str = format!("{}_rs", stem(syntax.name)).leak();
        let kernels: &'static [_] = vec![entry].leak();
        let templates =
            [Path::Cpu, Path::Gpu, Path::Nvidia].map(|path| Template { path, file: None, kernels });
        let group_size = parameters.iter().find_map(|parameter| parameter.ty.group_size());
        let is_like_the_first = |parameter: &Parameter| !matches!(parameter.source, Source::Group(size) if Some(size) != group_size);
        let is_kernel = module.module().functions[function.0].result.is_none()
            && (group_size.is_some() || !module.is_collective(function))
            && (parameters.iter())
                .all(|one| one.is_possible(group_size.is_some()) && is_like_the_first(one));
        Ok(Translation {
            name: syntax.name,
            callee,
            module,
            function,
            parameters,
            needs,
            group_size,
            is_kernel,
            templates,
            explanation: OnceLock::new(),
        })
    }

    pub fn template(&'static self, path: Path) -> &'static Template {
        self.templates.iter().find(|template| template.path == path).unwrap_or(&self.templates[0])
    }

    pub fn entry_name(&self) -> &'static str {
        self.templates[0].kernels[0]
    }

    pub fn result(&self) -> Option<&Type> {
        self.module.module().functions[self.function.0].result.as_ref()
    }

    /// Whether it has the parameters and the result of a kernel.
    pub fn is_kernel(&self) -> bool {
        self.is_kernel
    }

    /// The rows and the columns, if it is written for a work-group.
    pub fn group_size(&self) -> Option<[usize; 2]> {
        self.group_size
    }

    pub fn can_fail(&self) -> bool {
        self.module.can_fail(self.function)
    }

    pub fn explanation(&'static self) -> &'static Explain {
        let explain = |note: Note| self.module.explain(note.check, note.values).unwrap_or_default();
        self.explanation.get_or_init(|| Arc::new(explain))
    }
}

impl PartialEq for Translation {
    fn eq(&self, other: &Translation) -> bool {
        self.callee == other.callee
    }
}

impl Eq for Translation {}

impl Hash for Translation {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.callee.hash(hasher);
    }
}

/// The OpenCL C of a function, and of all that it calls.
pub fn source(callee: Callee) -> Result<String> {
    Ok(Writer::new(&Translation::of("source", callee)?.module).finish())
}
