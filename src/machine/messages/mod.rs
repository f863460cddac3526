//! The messages of the exceptions that rules raise. The JVMS prescribes none, so where programs and people know
//! HotSpot's wording, it is used. The others state the rule.

mod linkage;

use refjvm_spec::ErrorClass::*;
use refjvm_spec::Rule;
use refjvm_spec::ch2_structure::Detail;
use refjvm_spec::ch4_class_file::{MethodDescriptor, modified_utf8, names};
use refjvm_spec::ch5_linking::{Class, Component, Field, Loader, Method, Package};

use super::Vm;
use crate::departures::{Departure, Effect, Like};

impl Vm {
    pub fn message(&self, rule: &'static Rule, detail: Detail) -> Option<String> {
        let message = self.linkage_message(rule, detail).or_else(|| self.plain_message(rule, detail))?;
        Some(match detail {
            Detail::Violation(class, _) | Detail::Field(class, _) | Detail::Method(class, _) => {
                message + &self.note_on_departure(rule, self.area[class].file().version.major)
            }
            _ => message,
        })
    }

    /// What is added to a refusal that HotSpot would not make of a class file of this version.
    pub fn note_on_departure(&self, rule: &'static Rule, major: u16) -> String {
        let like = Like::of_release(self.release());
        let find_row = |like: Like, effect| Some((like, like.departure(effect, rule, major)?));
        let waiver = like.and_then(|like| find_row(like, Effect::Waives).or_else(|| find_row(like, Effect::Accepts)));
        let note = |(like, Departure { id, .. }): (Like, &Departure)| {
            format!("; HotSpot overlooks this ({id}), and so does refjvm with --like {like}")
        };
        waiver.map_or_default(note)
    }

    fn plain_message(&self, rule: &'static Rule, detail: Detail) -> Option<String> {
        let name = |class| self.class_name(class);
        Some(match (rule.errors[0], detail) {
            (_, Detail::Text(text)) => text.into(),
            (NullPointerException | ExceptionInInitializerError | StackOverflowError, _) => return None,
            (ArithmeticException, _) => "/ by zero".into(),
            (IllegalMonitorStateException, _) => "current thread is not owner".into(),
            (_, Detail::Index { index, length }) => format!("Index {index} out of bounds for length {length}"),
            (_, Detail::Count(count)) => count.to_string(),
            (ArrayStoreException | InstantiationError, Detail::Class(class)) => name(class),
            (ClassCastException, Detail::Classes(from, to)) => self.cast_message(from, to),
            (ClassNotFoundException, Detail::Name(class)) => names::dotted(class),
            (_, Detail::Name(class)) => modified_utf8::to_str(class).into(),
            (_, Detail::WrongName { expected, found }) => {
                format!("{} (wrong name: {})", modified_utf8::to_str(expected), modified_utf8::to_str(found))
            }
            (NoClassDefFoundError, Detail::Class(class)) => format!("Could not initialize class {}", name(class)),
            (NoSuchMethodError, Detail::Member { class, name: method, descriptor }) => {
                describe_signature(&name(class), method, descriptor)
            }
            (UnsatisfiedLinkError, Detail::Method(_, method)) => self.describe_method(method),
            (_, detail) => format!("{} [{}: {}]", self.describe(detail), rule.id, rule.statement).trim_start().into(),
        })
    }

    fn describe(&self, detail: Detail) -> String {
        let name = |class| self.class_name(class);
        match detail {
            Detail::Class(class) => name(class),
            Detail::Loaders { name, first, second } if first == second => {
                format!(
                    "{} attempted duplicate class definition for {}.",
                    self.describe_loader(first),
                    names::dotted(name)
                )
            }
            Detail::Loaders { name, first, second } => {
                let [first, second] = [first, second].map(|loader| self.describe_loader(loader));
                format!(
                    "loader constraint violation: {first} and {second} have different classes called {}",
                    names::dotted(name)
                )
            }
            Detail::Violation(class, violation) => {
                let method = violation.method.map(|index| Method { class, index: index as u16 });
                let place = method.map_or_else(|| name(class), |method| self.describe_method(method));
                let offset = violation.offset.map_or_default(|offset| format!(" at offset {offset}"));
                format!("{place}{offset}: {}", violation.message)
            }
            Detail::Field(user, field) => format!("{}, from {}", self.describe_field(field), name(user)),
            Detail::Method(class, method) => format!("{}, for {}", self.describe_method(method), name(class)),
            Detail::Member { class, name: member, descriptor } => {
                format!("{}.{}:{}", name(class), modified_utf8::to_str(member), modified_utf8::to_str(descriptor))
            }
            _ => String::new(),
        }
    }

    fn cast_message(&self, from: Class, to: Class) -> String {
        let [from_name, to_name] = [from, to].map(|class| self.class_name(class));
        let places = self.describe_places((&from_name, self.area[from].package), (&to_name, self.area[to].package));
        format!("class {from_name} cannot be cast to class {to_name} ({places})")
    }

    /// Where two classes are, given their names and packages.
    fn describe_places(
        &self,
        (first, first_package): (&str, Package),
        (second, second_package): (&str, Package),
    ) -> String {
        match [first_package, second_package].map(|package| self.describe_module(package)) {
            [place, other] if place == other => format!("{first} and {second} are in {place}"),
            [place, other] => format!("{first} is in {place}; {second} is in {other}"),
        }
    }

    fn module_name(&self, package: Package) -> String {
        self.area[package]
            .module
            .map_or_else(|| "unnamed module".into(), |module| format!("module {}", self.area[module].name))
    }

    fn describe_module(&self, package: Package) -> String {
        format!("{} of {}", self.module_name(package), self.describe_loader(self.area[package].loader))
    }

    fn loader_name(&self, loader: Loader) -> String {
        let name = self.classes[loader].object.non_null().and_then(|object| self.get_text(object, "nameAndId"));
        name.unwrap_or_else(
            || if loader == Loader::BOOTSTRAP { "'bootstrap'".into() } else { format!("#{}", loader.0) },
        )
    }

    fn describe_loader(&self, loader: Loader) -> String {
        format!("loader {}", self.loader_name(loader))
    }

    /// The name that `Class.getName` gives.
    pub fn class_name(&self, class: Class) -> String {
        let name = self.area.dotted_name(class);
        let Component::Class(element) = self.area.element(class) else { return name };
        match (self.classes[element].hidden_number, name.strip_suffix(';')) {
            (None, _) => name,
            (Some(number), Some(array)) => format!("{array}/{number:#018x};"),
            (Some(number), None) => format!("{name}/{number:#018x}"),
        }
    }

    pub fn describe_method(&self, method: Method) -> String {
        let declared = self.area.method(method);
        describe_signature(&self.class_name(method.class), declared.name(), declared.descriptor())
    }

    fn describe_field(&self, field: Field) -> String {
        format!("{}.{}", self.class_name(field.class), modified_utf8::to_str(self.area.field(field).name()))
    }
}

/// Such as `'int java.lang.String.indexOf(int, int)'`. The class may be left empty.
fn describe_signature(class: &str, name: &[u8], descriptor: &[u8]) -> String {
    let name = format!("{class}{}{}", if class.is_empty() { "" } else { "." }, modified_utf8::to_str(name));
    let Some(descriptor) = MethodDescriptor::of(descriptor) else { return format!("'{name}'") };
    let result = descriptor.return_type.map_or_else(|| "void".into(), |result| result.to_string());
    let parameters: Vec<_> = descriptor.parameters().map(|parameter| parameter.to_string()).collect();
    format!("'{result} {name}({})'", parameters.join(", "))
}
