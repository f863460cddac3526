//! Saying why lookup or selection ended where it did.

use refjvm_spec::ch4_class_file::modified_utf8::to_str;
use refjvm_spec::ch4_class_file::{AccessFlags, MethodDescriptor};
use refjvm_spec::ch5_linking::selection::Unselected;
use refjvm_spec::ch5_linking::{Class, Method, MethodArea, lookup};

const MAX_LISTED_COUNT: usize = 24;

/// Such as `shop.Cart.add(shop.Item, int)`.
pub fn method_name(area: &MethodArea, method: Method) -> String {
    let declared = area.method(method);
    let parameters =
        MethodDescriptor::of(declared.descriptor()).into_iter().flat_map(|descriptor| descriptor.parameters());
    let parameters: Vec<_> = parameters.map(|parameter| parameter.to_string()).collect();
    format!("{}.{}({})", area.dotted_name(method.class), to_str(declared.name()), parameters.join(", "))
}

pub fn class_names(area: &MethodArea, classes: impl IntoIterator<Item = Class>) -> String {
    abbreviate_list(classes.into_iter().collect(), |class| area.dotted_name(class)).join(", ")
}

/// Formats `items`. The middle of a list longer than [`MAX_LISTED_COUNT`] is replaced with its length.
fn abbreviate_list<T: Copy>(items: Vec<T>, format_item: impl Fn(T) -> String) -> Vec<String> {
    let format_items = |items: &[T]| items.iter().map(|&item| format_item(item)).collect::<Vec<_>>();
    if items.len() <= MAX_LISTED_COUNT {
        return format_items(&items);
    }
    let (start, end) = (MAX_LISTED_COUNT / 2, items.len() - MAX_LISTED_COUNT / 2);
    [format_items(&items[..start]), vec![format!("... {} more ...", end - start)], format_items(&items[end..])].concat()
}

/// Why `selection` is the outcome of selecting for `resolved`, starting at `class`.
pub fn reason(area: &MethodArea, class: Class, resolved: Method, selection: Result<Method, Unselected>) -> String {
    let declared = area.method(resolved);
    if declared.is(AccessFlags::PRIVATE) && selection == Ok(resolved) {
        return "a private method is its own selection".into();
    }
    let (name, descriptor) = (declared.name(), declared.descriptor());
    let passed = area
        .class_chain(class)
        .take_while(|&class| selection.is_err() || selection.is_ok_and(|found| found.class != class));
    let mut steps = abbreviate_list(passed.collect(), |class| {
        match area.declared_method(class, name, descriptor).map(|method| area.method(method)) {
            None => format!("{} has none", area.dotted_name(class)),
            Some(other) if other.is_static() => format!("the one in {} is static", area.dotted_name(class)),
            Some(other) if other.is(AccessFlags::PRIVATE) => {
                format!("the one in {} is private", area.dotted_name(class))
            }
            Some(_) => {
                format!("the one in {} cannot override it from another run-time package", area.dotted_name(class))
            }
        }
    });
    let specific = lookup::maximally_specific(area, class, name, descriptor);
    let owners = |methods: &[Method]| class_names(area, methods.iter().map(|method| method.class));
    steps.push(match selection {
        Ok(found) if !area.extends(class, found.class) => {
            format!("of the most specific superinterface methods ({}), only this has a body", owners(&specific))
        }
        Ok(found) if found == resolved => format!("{} declares it", area.dotted_name(found.class)),
        Ok(found) => format!("{} overrides it", area.dotted_name(found.class)),
        Err(Unselected::Missing) => "none of the most specific superinterface methods has a body".into(),
        Err(Unselected::Ambiguous) => {
            format!("the defaults of {} conflict", owners(&lookup::non_abstract(area, &specific)))
        }
    });
    steps.join("; ")
}
