//! Finds plain kernel signatures in source text. There is no preprocessor.

use crate::cl::*;

#[derive(Clone)]
pub(crate) struct Signature {
    pub name: String,
    pub params: Vec<Param>,
}

#[derive(Clone)]
pub(crate) struct Param {
    pub name: String,
    pub type_name: String,
    pub address: u32,
    pub access: u32,
    pub qualifiers: u64,
}

/// Every `kernel void name(params)`.
pub(crate) fn parse(source: &str) -> Vec<Signature> {
    let signatures = source.split("kernel void ").skip(1).filter_map(|rest| {
        let (name, rest) = rest.split_once('(')?;
        let params = rest.split_once(')')?.0.split(',').filter_map(Param::parse).collect();
        Some(Signature { name: name.trim().into(), params })
    });
    signatures.collect()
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
