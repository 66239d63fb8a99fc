//! How a handle owns something of a higher floor.
//!
//! A context owns its staging memory, and a pooled buffer goes back to its pool, yet this floor can
//! name neither. So the higher floor attaches a value whose type the handle doesn't know. The handle
//! keeps it, and drops it with itself; whatever must happen then is that value's `Drop`.

use std::any::Any;
use std::sync::{Arc, Mutex};

use crate::sys::lock;

pub(crate) type Attachment = Arc<dyn Any + Send + Sync>;

/// At most one attachment of each type.
#[derive(Default)]
pub(crate) struct Attachments(Mutex<Vec<Attachment>>);

impl Attachments {
    /// The attachment of type `T`, made on first use.
    pub fn get<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let find = |all: &[Attachment]| all.iter().find_map(|one| one.clone().downcast().ok());
        if let Some(found) = find(&lock(&self.0)) {
            return found;
        }
        // Made outside the lock, since `T::default` may be the user's code.
        let new = Arc::<T>::default();
        let mut all = lock(&self.0);
        find(&all).unwrap_or_else(|| {
            all.push(new.clone());
            new.clone()
        })
    }
}
