//! The searches of §5.4.3.2 to §5.4.3.4 for a member of a class or of its supertypes.

use rustc_hash::FxHashSet;

use super::{Class, Field, Method, MethodArea, lineage};
use crate::ch2_structure::special_methods;
use crate::ch4_class_file::AccessFlags;
use crate::ch4_class_file::verification::Mark;

/// §5.4.3.2: field lookup.
pub fn field(area: &MethodArea, c: Class, name: &[u8], descriptor: &[u8]) -> Option<Field> {
    field_search_order(area, c).find_map(|class| area.declared_field(class, name, descriptor))
}

/// What field lookup finds in place of `found` if it takes superinterfaces in another order, which step 2 leaves open.
pub fn other_fields(area: &MethodArea, c: Class, found: Field) -> Vec<Field> {
    if found.class == c || !area[found.class].is_interface() {
        return Vec::new();
    }
    let (name, descriptor) = (area.field(found).name(), area.field(found).descriptor());
    let (mut fields, mut searched) = (Vec::new(), FxHashSet::default());
    for class in area.class_chain(c) {
        let mut pending = area[class].interfaces.clone();
        while let Some(interface) = std::iter::from_fn(|| pending.pop()).find(|&next| searched.insert(next)) {
            match area.declared_field(interface, name, descriptor) {
                Some(field) => fields.push(field),
                None => pending.extend(&area[interface].interfaces),
            }
        }
        if !fields.is_empty() {
            break;
        }
    }
    fields.into_iter().filter(|&field| field != found).collect()
}

/// Step 1 is the class itself, step 2 its direct superinterfaces and step 3 its superclass, both recursively.
pub fn field_search_order(area: &MethodArea, c: Class) -> impl Iterator<Item = Class> {
    // The last pushed is the next, and searching an interface again would find nothing new.
    let (mut pending, mut searched) = (vec![c], FxHashSet::default());
    std::iter::from_fn(move || {
        let next = std::iter::from_fn(|| pending.pop()).find(|&class| class == c || searched.insert(class))?;
        pending.extend(area[next].superclass.iter().chain(area[next].interfaces.iter().rev()));
        Some(next)
    })
}

/// §5.4.3.3 steps 2 and 3: method lookup in a class.
pub fn class_method(area: &MethodArea, c: Class, name: &[u8], descriptor: &[u8]) -> Option<Method> {
    let in_class =
        |c| special_methods::signature_polymorphic(area, c, name).or_else(|| area.declared_method(c, name, descriptor));
    // The two classes with signature polymorphic methods are too near the top to be left out.
    let mut classes = lineage::ancestry_with(area, c, Mark::Member { name, descriptor });
    classes.find_map(in_class).or_else(|| superinterface_method(area, c, name, descriptor))
}

/// §5.4.3.4 steps 2 to 5: method lookup in an interface.
pub fn interface_method(area: &MethodArea, c: Class, name: &[u8], descriptor: &[u8]) -> Option<Method> {
    area.declared_method(c, name, descriptor)
        .or_else(|| public_method_of_object(area, c, name, descriptor))
        .or_else(|| superinterface_method(area, c, name, descriptor))
}

/// A public instance method of `Object`, which is the superclass of every `interface`.
pub fn public_method_of_object(area: &MethodArea, interface: Class, name: &[u8], descriptor: &[u8]) -> Option<Method> {
    let method = area.declared_method(area[interface].superclass?, name, descriptor)?;
    (area.method(method).is(AccessFlags::PUBLIC) && !area.method(method).is_static()).then_some(method)
}

/// The one maximally-specific method with a body, or else any; the JVMS lets that choice be arbitrary.
fn superinterface_method(area: &MethodArea, c: Class, name: &[u8], descriptor: &[u8]) -> Option<Method> {
    let specific = maximally_specific(area, c, name, descriptor);
    match non_abstract(area, &specific)[..] {
        [only] => Some(only),
        _ => specific.first().copied(),
    }
}

/// What method lookup may choose in place of `found`, one for each difference that a program could see: the loader
/// that is constrained, and the arity of a method handle.
pub fn other_methods(area: &MethodArea, c: Class, found: Method) -> Vec<Method> {
    let (name, descriptor) = (area.method(found).name(), area.method(found).descriptor());
    let is_inherited = found.class != c && area[found.class].is_interface();
    if !is_inherited || non_abstract(area, &maximally_specific(area, c, name, descriptor)).len() == 1 {
        return Vec::new();
    }
    let visible = |method: Method| (area[method.class].loader, area.method(method).is(AccessFlags::VARARGS));
    let mut seen = FxHashSet::from_iter([visible(found)]);
    inheritable(area, c, name, descriptor).into_iter().filter(|&method| seen.insert(visible(method))).collect()
}

fn inheritable(area: &MethodArea, c: Class, name: &[u8], descriptor: &[u8]) -> Vec<Method> {
    let declared = area.superinterfaces(c).into_iter().filter_map(|i| area.declared_method(i, name, descriptor));
    declared.filter(|&m| !area.method(m).is(AccessFlags::PRIVATE | AccessFlags::STATIC)).collect()
}

/// §5.4.3.3: the maximally-specific superinterface methods of `c`.
pub fn maximally_specific(area: &MethodArea, c: Class, name: &[u8], descriptor: &[u8]) -> Vec<Method> {
    let mut methods = inheritable(area, c, name, descriptor);
    let above = methods.iter().flat_map(|m| area[m.class].interfaces.iter().copied());
    let less_specific = FxHashSet::from_iter(area.interfaces_above(above));
    methods.retain(|m| !less_specific.contains(&m.class));
    methods
}

pub fn non_abstract(area: &MethodArea, methods: &[Method]) -> Vec<Method> {
    methods.iter().copied().filter(|&method| !area.method(method).is(AccessFlags::ABSTRACT)).collect()
}
