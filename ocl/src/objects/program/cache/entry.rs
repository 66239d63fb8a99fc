//! What is kept of a program, and its bytes.

use crate::internal::{MapToVec, NamedType, named_types, set_named_types};
use num_traits::FromPrimitive;
use ocl_core::{self as core, KernelArgTypeQualifier, KernelParam};

use crate::objects::Program;
use crate::objects::program::recipe::Recipe;

#[derive(Debug, PartialEq)]
pub(super) struct Entry {
    /// One for each of the recipe's devices.
    binaries: Vec<Vec<u8>>,
    /// Intel's driver doesn't describe the parameters of a binary's kernels.
    kernels: Vec<(String, Vec<KernelParam>)>,
    /// What the compiler said for each device.
    logs: Vec<String>,
    /// The typedefs and structs of the signatures, which only the source tells.
    types: Vec<NamedType>,
}

impl Entry {
    pub fn of(program: &Program, recipe: &Recipe<'_>) -> Option<Entry> {
        let all = program.binaries().ok()?;
        // PoCL 3 leaves out the devices that weren't built for, so only a lone binary can be placed.
        let devices = match recipe.devices[..] {
            [device] if all.len() == 1 => vec![*device.as_core()],
            _ => program.devices().ok().filter(|devices| devices.len() == all.len())?,
        };
        let types = if recipe.is_checked { named_types(program).ok()? } else { Vec::new() };
        let mut entry =
            Entry { binaries: Vec::new(), kernels: Vec::new(), logs: Vec::new(), types };
        for &device in &recipe.devices {
            let index = devices.iter().position(|id| id == device.as_core())?;
            entry.binaries.push(all.get(index).filter(|binary| !binary.is_empty())?.clone());
            entry.logs.push(program.build_log(device).ok()?);
        }
        // Intel's driver makes kernels only by name if some device wasn't built for.
        let names = match program.kernel_name_list() {
            // Such a driver describes no parameters either.
            Err(core::Error::Unsupported(_)) => Vec::new(),
            names => names.ok()?,
        };
        for name in names {
            if let Some(params) = core::create_kernel(program, &name).ok()?.params().ok()? {
                entry.kernels.push((name, params.to_vec()));
            }
        }
        Some(entry)
    }

    pub fn load(&self, recipe: &Recipe<'_>) -> Option<Program> {
        let binaries = self.binaries.map_to_vec(Vec::as_slice);
        let program =
            Program::with_binary(recipe.context, &recipe.devices, &binaries, &recipe.options.text)
                .ok()?;
        for (name, params) in &self.kernels {
            // SAFETY: the driver reported them for the build that made these binaries.
            unsafe { program.assume_kernel_params(name, params) };
        }
        for (device, log) in recipe.devices.iter().zip(&self.logs) {
            crate::internal::set_build_log(&program, *device.as_core(), log.clone());
        }
        set_named_types(&program, self.types.clone());
        Some(program)
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer(Vec::new());
        out.list(&self.binaries, |out, binary| out.bytes(binary));
        out.list(&self.kernels, |out, (name, params)| {
            out.bytes(name.as_bytes());
            out.list(params, |out, param| {
                out.bytes(param.name.as_bytes());
                out.bytes(param.type_name.as_bytes());
                out.number(param.address as u64);
                out.number(param.access as u64);
                out.number(param.qualifiers.bits());
            });
        });
        out.list(&self.logs, |out, log| out.bytes(log.as_bytes()));
        out.list(&self.types, |out, named| {
            out.bytes(named.kernel.as_bytes());
            out.bytes(named.name.as_bytes());
            named.words.iter().for_each(|&word| out.number(word.into()));
        });
        out.0
    }

    pub fn decode(bytes: &[u8]) -> Option<Entry> {
        let param = |from: &mut Reader<'_>| {
            Some(KernelParam::new(
                from.text()?,
                from.text()?,
                FromPrimitive::from_u64(from.number()?)?,
                FromPrimitive::from_u64(from.number()?)?,
                KernelArgTypeQualifier::from_bits_retain(from.number()?),
            ))
        };
        let named = |from: &mut Reader<'_>| {
            let (kernel, name) = (from.text()?, from.text()?);
            let mut word = || from.number()?.try_into().ok();
            Some(NamedType { kernel, name, words: [word()?, word()?] })
        };
        let mut from = Reader(bytes);
        Some(Entry {
            binaries: from.list(Reader::bytes)?,
            kernels: from.list(|from| Some((from.text()?, from.list(param)?)))?,
            logs: from.list(Reader::text)?,
            types: from.list(named)?,
        })
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: u64) {
        self.0.extend(number.to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend(bytes);
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Writer, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take(&mut self, len: usize) -> Option<&[u8]> {
        let (taken, rest) = self.0.split_at_checked(len)?;
        self.0 = rest;
        Some(taken)
    }

    fn number(&mut self) -> Option<u64> {
        self.take(8)?.try_into().ok().map(u64::from_le_bytes)
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        let len = self.number()?.try_into().ok()?;
        self.take(len).map(<[u8]>::to_vec)
    }

    fn text(&mut self) -> Option<String> {
        String::from_utf8(self.bytes()?).ok()
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.number()? {
            items.push(read(self)?);
        }
        Some(items)
    }
}

#[cfg(test)]
mod tests {
    use ocl_core::{KernelArgAccessQualifier, KernelArgAddressQualifier};

    use super::*;

    #[test]
    fn only_whole_entries_decode() {
        let param = KernelParam::new(
            "größe".to_owned(),
            "float4*".to_owned(),
            KernelArgAddressQualifier::Constant,
            KernelArgAccessQualifier::None,
            KernelArgTypeQualifier::CONST | KernelArgTypeQualifier::RESTRICT,
        );
        let entry = Entry {
            binaries: vec![vec![1, 2, 3], vec![0; 9]],
            kernels: vec![("none".to_owned(), vec![]), ("one".to_owned(), vec![param])],
            logs: vec!["warning".to_owned(), String::new()],
            types: vec![NamedType { kernel: "one".into(), name: "real".into(), words: [4, 289] }],
        };
        let bytes = entry.encode();
        assert_eq!(Entry::decode(&bytes), Some(entry));
        assert!((0..bytes.len()).all(|len| Entry::decode(&bytes[..len]).is_none()));
        assert_eq!(Entry::decode(&[0xff; 64]), None);
    }
}
