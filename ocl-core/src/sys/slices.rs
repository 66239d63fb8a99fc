//! Making a vector from a slice.

/// `iter().map(f).collect()` as a plain loop. For each use of that chain the compiler generates some
/// twenty functions, and every user's clean build waits for them.
pub trait MapToVec<T> {
    /// What `f` makes of each item.
    fn map_to_vec<'a, U>(&'a self, f: impl FnMut(&'a T) -> U) -> Vec<U>
    where
        T: 'a;

    /// The same, or the first error.
    fn try_map_to_vec<U, E>(&self, f: impl FnMut(&T) -> Result<U, E>) -> Result<Vec<U>, E>;
}

impl<T> MapToVec<T> for [T] {
    fn map_to_vec<'a, U>(&'a self, mut f: impl FnMut(&'a T) -> U) -> Vec<U>
    where
        T: 'a,
    {
        let mut mapped = Vec::with_capacity(self.len());
        for item in self {
            mapped.push(f(item));
        }
        mapped
    }

    fn try_map_to_vec<U, E>(&self, mut f: impl FnMut(&T) -> Result<U, E>) -> Result<Vec<U>, E> {
        let mut mapped = Vec::with_capacity(self.len());
        for item in self {
            mapped.push(f(item)?);
        }
        Ok(mapped)
    }
}
