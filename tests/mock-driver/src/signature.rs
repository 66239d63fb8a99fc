//! Finds plain kernel signatures in source text. There is no preprocessor.

use crate::cl::*;

#[derive(Clone)]
pub(crate) struct Signature {
    pub name: String,
    /// `None` if macros hide them. The kernel then takes any arguments, and describes none.
    pub params: Option<Vec<Param>>,
}

#[derive(Clone)]
pub(crate) struct Param {
    pub name: String,
    pub type_name: String,
    pub address: u32,
    pub access: u32,
    pub qualifiers: u64,
}

/// Every `kernel void name(params)`, and every line that starts with `KERNEL name(`.
pub(crate) fn parse(source: &str) -> Vec<Signature> {
    let signatures = source.split("kernel void ").skip(1).filter_map(|rest| {
        let (name, rest) = rest.split_once('(')?;
        let params = rest.split_once(')')?.0.split(',').filter_map(Param::parse).collect();
        Some(Signature { name: name.trim().into(), params: Some(params) })
    });
    let hidden = source.lines().filter_map(|line| {
        let (name, _) = line.strip_prefix("KERNEL ")?.split_once('(')?;
        Some(Signature { name: name.into(), params: None })
    });
    signatures.chain(hidden).collect()
}

/// Whether `long`, `ulong` or a vector of them is named outside comments.
pub(crate) fn names_long(source: &str) -> bool {
    let mut outside = source.split("/*").map(|part| part.split_once("*/").map_or(part, |it| it.1));
    outside.any(|part| {
        let code = part.lines().flat_map(|line| line.split("//").next());
        let mut words =
            code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.any(|word| matches!(word.trim_end_matches(char::is_numeric), "long" | "ulong"))
    })
}

impl Param {
    fn parse(text: &str) -> Option<Param> {
        let spaced = text.replace('*', " * ");
        let words: Vec<_> = spaced.split_whitespace().collect();
        let (name, words) = words.split_last().filter(|(_, words)| !words.is_empty())?;
        let mut param = Param {
            name: name.to_string(),
            type_name: String::new(),
            address: KERNEL_ARG_ADDRESS_PRIVATE,
            access: KERNEL_ARG_ACCESS_NONE,
            qualifiers: 0,
        };
        for word in words {
            match word.trim_start_matches("__") {
                "global" => param.address = KERNEL_ARG_ADDRESS_GLOBAL,
                "local" => param.address = KERNEL_ARG_ADDRESS_LOCAL,
                "constant" => param.address = KERNEL_ARG_ADDRESS_CONSTANT,
                "read_only" => param.access = KERNEL_ARG_ACCESS_READ_ONLY,
                "write_only" => param.access = KERNEL_ARG_ACCESS_WRITE_ONLY,
                "const" => param.qualifiers |= KERNEL_ARG_TYPE_CONST,
                "restrict" => param.qualifiers |= KERNEL_ARG_TYPE_RESTRICT,
                "pipe" => param.qualifiers |= KERNEL_ARG_TYPE_PIPE,
                "unsigned" => param.type_name += "u",
                "struct" => param.type_name += "struct ",
                word => param.type_name += word,
            }
        }
        if param.access != KERNEL_ARG_ACCESS_NONE {
            param.address = KERNEL_ARG_ADDRESS_GLOBAL;
        }
        Some(param)
    }

    /// What Intel's GPU driver says of it, if all it has is compiled code. A qualifier that it
    /// doesn't know is 0.
    pub fn made_up(&self, index: u32) -> Param {
        let (type_name, access) = match self.address {
            KERNEL_ARG_ADDRESS_PRIVATE if self.type_name == "sampler_t" => ("sampler_t".into(), 0),
            KERNEL_ARG_ADDRESS_PRIVATE => {
                (format!("__opaque;{}", self.size().unwrap_or(0)), KERNEL_ARG_ACCESS_NONE)
            }
            _ if self.type_name.starts_with("image") => (self.type_name.clone(), self.access),
            KERNEL_ARG_ADDRESS_LOCAL => ("__opaque_ptr;8".into(), 0),
            _ => ("__opaque_ptr;8".into(), KERNEL_ARG_ACCESS_READ_WRITE),
        };
        Param { name: format!("arg{index}"), type_name, access, qualifiers: 0, ..*self }
    }

    /// The size of a built-in scalar or vector type.
    pub fn size(&self) -> Option<usize> {
        let scalar = self.type_name.trim_end_matches(|c: char| c.is_ascii_digit());
        let width = self.type_name[scalar.len()..].parse().map_or(1, usize::next_power_of_two);
        match scalar.trim_start_matches('u') {
            "char" => Some(width),
            "short" | "half" => Some(2 * width),
            "int" | "float" => Some(4 * width),
            "long" | "double" => Some(8 * width),
            _ => None,
        }
    }
}
