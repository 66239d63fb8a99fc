//! The zero-terminated key and value lists that `clCreate*` calls take.

use super::Gate;
use crate::error::Result;
use crate::tables::Need;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Property<V> {
    key: V,
    value: V,
    /// The name to report, and what the device needs to accept the key.
    gate: (&'static str, &'static [Need]),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PropertyList<V>(Vec<Property<V>>);

impl<V: Copy + Default + PartialEq> PropertyList<V> {
    /// Sets a key that every platform knows, replacing an earlier value.
    pub fn set(&mut self, key: V, value: V) {
        self.set_gated(key, value, "", &[]);
    }

    /// Sets a key that needs one of `needs`.
    pub fn set_gated(&mut self, key: V, value: V, name: &'static str, needs: &'static [Need]) {
        self.0.retain(|property| property.key != key);
        self.0.push(Property { key, value, gate: (name, needs) });
    }

    pub fn get(&self, key: V) -> Option<V> {
        self.iter().find(|pair| pair.0 == key).map(|pair| pair.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (V, V)> {
        self.0.iter().map(|property| (property.key, property.value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn check(&self, gate: &impl Gate) -> Result<()> {
        self.0.iter().try_for_each(|property| gate.require(property.gate.0, property.gate.1))
    }

    pub fn to_raw(&self) -> Vec<V> {
        let mut raw = Vec::new();
        for (key, value) in self.iter() {
            raw.extend_from_slice(&[key, value]);
        }
        raw.push(V::default());
        raw
    }
}
