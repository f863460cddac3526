//! HotSpot's wording for the linkage errors that people meet and search for.

use refjvm_spec::Rule;
use refjvm_spec::ch2_structure::Detail;
use refjvm_spec::ch4_class_file::attributes::NestHost;
use refjvm_spec::ch4_class_file::{AccessFlags, FieldType, modified_utf8, names};
use refjvm_spec::ch5_linking::constant_pool::{Resolved, Site};
use refjvm_spec::ch5_linking::{Class, Field, Method, Package, access, derivation, lookup, resolution};
use refjvm_spec::ch6_instructions::{fields, invocation};

use super::describe_signature;
use crate::machine::Vm;

impl Vm {
    /// None for the rules whose messages are our own.
    pub(super) fn linkage_message(&self, rule: &'static Rule, detail: Detail) -> Option<String> {
        let name = |class| self.class_name(class);
        match detail {
            Detail::Supertype(class, supertype) => Some(self.supertype_message(rule, &names::dotted(class), supertype)),
            Detail::Overridden(class, method) => {
                let declared = self.area.method(method);
                let [own, descriptor] = [declared.name(), declared.descriptor()].map(modified_utf8::to_str);
                Some(format!(
                    "class {} overrides final method {}.{own}{descriptor}",
                    names::dotted(class),
                    name(method.class)
                ))
            }
            Detail::Inaccessible { user, package, class } => {
                Some(self.class_access_message(rule, &names::dotted(user), package, class))
            }
            Detail::Member { class, name: field, descriptor } if rule == resolution::FIELD_EXISTS => {
                let field = modified_utf8::to_str(field);
                Some(match self.release() {
                    ..21 => field.into(),
                    _ => format!(
                        "Class {} does not have member field '{} {field}'",
                        name(class),
                        FieldType::of(descriptor)?
                    ),
                })
            }
            Detail::Classes(class, interface) if rule == invocation::RECEIVER_IMPLEMENTS => {
                Some(format!("Class {} does not implement the requested interface {}", name(class), name(interface)))
            }
            Detail::Field(user, field) => self.field_message(rule, user, field),
            Detail::Method(class, method) => self.method_message(rule, class, method),
            _ => None,
        }
    }

    fn supertype_message(&self, rule: &'static Rule, class: &str, supertype: Class) -> String {
        let (name, is_interface) = (self.class_name(supertype), self.area[supertype].is_interface());
        match rule {
            _ if rule == derivation::SUPERCLASS_IS_CLASS => {
                format!("class {class} has interface {name} as super class")
            }
            _ if rule == derivation::SUPERCLASS_IS_NOT_FINAL => {
                format!("class {class} cannot inherit from final class {name}")
            }
            _ if rule == derivation::SUPERINTERFACE_IS_INTERFACE => {
                let place = self.describe_module(self.area[supertype].package);
                format!("class {class} can not implement {name}, because it is not an interface ({name} is in {place})")
            }
            _ if is_interface => format!("class {class} cannot implement sealed interface {name}"),
            _ => format!("class {class} cannot inherit from sealed class {name}"),
        }
    }

    fn class_access_message(&self, rule: &'static Rule, user: &str, package: Package, class: Class) -> String {
        let (name, owner) = (self.class_name(class), self.area[class].package);
        if rule == access::CLASS_IS_PUBLIC_OR_NEAR {
            return format!(
                "failed to access class {name} from class {user} ({})",
                self.describe_places((&name, owner), (user, package))
            );
        }
        let [from, to] = [package, owner].map(|package| self.module_name(package));
        let reason = match rule == access::MODULE_IS_READ {
            true => format!("{from} does not read {to}"),
            false => format!("{to} does not export {} to {from}", names::dotted(&self.area[owner].name)),
        };
        format!("class {user} (in {from}) cannot access class {name} (in {to}) because {reason}")
    }

    fn field_message(&self, rule: &'static Rule, user: Class, field: Field) -> Option<String> {
        let (name, declared) = (self.describe_field(field), self.area.field(field));
        let (sort, initializer) = if declared.is_static() { ("static", "<clinit>") } else { ("non-static", "<init>") };
        let update = format!("Update to {sort} final field {name} attempted from a different");
        Some(match rule {
            _ if rule == fields::FIELD_IS_STATIC => format!("Expected static field {name}"),
            _ if rule == fields::FIELD_IS_NOT_STATIC => format!("Expected non-static field {name}"),
            _ if rule == fields::FINAL_WRITTEN_BY_ITS_CLASS => {
                format!("{update} class ({}) than the field's declaring class", self.class_name(user))
            }
            _ if rule == fields::FINAL_WRITTEN_BY_INITIALIZER => {
                let writer = modified_utf8::to_str(self.area.method(self.stack.frames.last()?.routine.method).name());
                format!("{update} method ({writer}) than the initializer method {initializer} ")
            }
            _ => {
                return self.member_access_message(rule, user, field.class, declared.flags(), &format!("field {name}"));
            }
        })
    }

    /// `class` is the method's user, or else the class in which selection looked.
    fn method_message(&self, rule: &'static Rule, class: Class, method: Method) -> Option<String> {
        let (described, declared) = (self.describe_method(method), self.area.method(method));
        let bare = describe_signature("", declared.name(), declared.descriptor());
        Some(match rule {
            _ if rule == invocation::METHOD_IS_STATIC => format!("Expected static method {described}"),
            _ if rule == invocation::METHOD_IS_NOT_STATIC => format!("Expecting non-static method {described}"),
            _ if rule == invocation::CONSTRUCTOR_IS_DECLARED => {
                format!("{}: method {bare} not found", self.class_name(class))
            }
            _ if rule == invocation::DEFAULTS_DO_NOT_CONFLICT => {
                let candidates = lookup::maximally_specific(&self.area, class, declared.name(), declared.descriptor());
                let name = |found: Method| {
                    format!(
                        "{}.{}",
                        modified_utf8::to_str(&self.area[found.class].name),
                        modified_utf8::to_str(declared.name())
                    )
                };
                let names: Vec<_> = lookup::non_abstract(&self.area, &candidates).into_iter().map(name).collect();
                format!("Conflicting default methods: {}", names.join(" "))
            }
            _ if rule == invocation::SOME_METHOD_IS_SELECTED || rule == invocation::SELECTED_IS_NOT_ABSTRACT => {
                let holder = &self.area[method.class];
                let sort = if holder.is_interface() {
                    "interface"
                } else if holder.is_abstract() {
                    "abstract class"
                } else {
                    "class"
                };
                let bare = if declared.is(AccessFlags::ABSTRACT) { bare.replacen('\'', "'abstract ", 1) } else { bare };
                let [receiver, holder] = [class, method.class].map(|class| self.class_name(class));
                format!(
                    "Receiver class {receiver} does not define or inherit an implementation of the resolved method {bare} of {sort} {holder}."
                )
            }
            _ => {
                return self.member_access_message(
                    rule,
                    class,
                    method.class,
                    declared.flags(),
                    &format!("method {described}"),
                );
            }
        })
    }

    fn member_access_message(
        &self,
        rule: &'static Rule,
        user: Class,
        owner: Class,
        flags: AccessFlags,
        member: &str,
    ) -> Option<String> {
        if rule.section() != "5.4.4" {
            return None;
        }
        let modifiers = [
            (AccessFlags::ABSTRACT, "abstract "),
            (AccessFlags::PROTECTED, "protected "),
            (AccessFlags::PRIVATE, "private "),
        ];
        let modifiers: String =
            modifiers.into_iter().filter(|&(flag, _)| flags.contains(flag)).map(|(_, word)| word).collect();
        let [user_name, owner_name] = [user, owner].map(|class| self.class_name(class));
        let places =
            self.describe_places((&user_name, self.area[user].package), (&owner_name, self.area[owner].package));
        let suspects = [user, owner].into_iter().filter(|_| rule == access::PRIVATE_FROM_NEST);
        let problems: Vec<_> = suspects.filter_map(|class| self.nest_problem(class)).collect();
        let problems = if problems.is_empty() { String::new() } else { format!(", ({})", problems.join(", ")) };
        Some(format!("class {user_name} tried to access {modifiers}{member} ({places}){problems}"))
    }

    /// Why a class that claims a nest host has been made its own.
    fn nest_problem(&self, class: Class) -> Option<String> {
        let record = &self.area[class];
        let NestHost { host_class_index } = record.file().attribute().filter(|_| record.nest_host == Some(class))?;
        let with_loader =
            |class| format!("{} (loader: {})", self.class_name(class), self.loader_name(self.area[class].loader));
        match *record.constant_pool.get(&Site::Entry(host_class_index))? {
            Resolved::Class(host) => {
                let reason = match &self.area[host] {
                    host if host.is_array() => "host is not an instance class",
                    host if host.package != record.package => "types are in different packages",
                    _ => "current type is not listed as a nest member",
                };
                Some(format!(
                    "Type {} is not a nest member of type {}: {reason}",
                    with_loader(class),
                    with_loader(host)
                ))
            }
            Resolved::Failed(error) => {
                let host = names::dotted(record.file().constant_pool.class_name(host_class_index)?);
                Some(format!(
                    "Nest host resolution of {} with host {host} failed: {}",
                    self.class_name(class),
                    self.describe_throwable(error)
                ))
            }
            _ => None,
        }
    }
}
