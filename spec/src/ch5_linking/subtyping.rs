//! Whether an object is a value of a reference type: the rules of §6.5 checkcast, which §2.10 and others share.

use super::{Class, Component, MethodArea};

pub const CLONEABLE: &[u8] = b"java/lang/Cloneable";
pub const SERIALIZABLE: &[u8] = b"java/io/Serializable";

/// Whether an object of class `s` is a value of type `t`.
///
/// An array class extends `Object` and implements `Cloneable` and `Serializable`, and an interface extends `Object`,
/// so those cases need no clause of their own.
pub fn is_value_of(area: &MethodArea, s: Class, t: Class) -> bool {
    match (area[s].component, area[t].component) {
        _ if s == t => true,
        (Some(Component::Class(sc)), Some(Component::Class(tc))) => is_value_of(area, sc, tc),
        (_, Some(_)) => false,
        (_, None) if area[t].is_interface() => area.superinterfaces(s).contains(&t),
        (_, None) => area.extends(s, t),
    }
}
