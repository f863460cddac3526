//! Words for the broken rules of chapters 5 and 6.

use refjvm_spec::Rule;
use refjvm_spec::ch2_structure::Detail;
use refjvm_spec::ch4_class_file::modified_utf8::to_str;
use refjvm_spec::ch4_class_file::names::dotted;
use refjvm_spec::ch5_linking::{Class, Declared, MethodArea, derivation, loading};

pub(super) fn describe(area: &MethodArea, rule: &'static Rule, detail: Detail) -> String {
    let name = |class: Class| area.dotted_name(class);
    let member = |class: Class, name: &[u8], descriptor: &[u8]| {
        let colon = if descriptor.starts_with(b"(") { "" } else { ":" };
        format!("{}.{}{colon}{}", area.dotted_name(class), to_str(name), to_str(descriptor))
    };
    let declared = |class: Class, declared: Declared| member(class, declared.name(), declared.descriptor());
    let subject = match detail {
        Detail::Name(class) if rule == loading::CLASS_IS_FOUND => return format!("{} was not found", dotted(class)),
        Detail::Name(class) if rule == derivation::NOT_CIRCULAR => {
            return format!("{} is its own supertype", dotted(class));
        }
        Detail::WrongName { expected, found } => {
            return format!("the file for {} holds {}", dotted(expected), dotted(found));
        }
        Detail::Member { class, name, descriptor } => {
            return format!("there is no {}", member(class, name, descriptor));
        }
        Detail::Overridden(class, method) => {
            return format!("{} overrides the final {}", dotted(class), declared(method.class, area.method(method)));
        }
        Detail::Supertype(class, supertype) => {
            format!("{} cannot have the supertype {}", dotted(class), name(supertype))
        }
        Detail::Inaccessible { user, class, .. } => format!("{} may not use {}", dotted(user), name(class)),
        Detail::Field(_, field) => format!("cannot use {}", declared(field.class, area.field(field))),
        Detail::Method(_, method) => format!("cannot use {}", declared(method.class, area.method(method))),
        Detail::Class(class) | Detail::Classes(_, class) => format!("cannot use {}", name(class)),
        Detail::Name(class) | Detail::Loaders { name: class, .. } => format!("cannot use {}", dotted(class)),
        _ => return rule.statement.into(),
    };
    format!("{subject}. {}", rule.statement)
}
