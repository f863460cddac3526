//! Departures from chapters 5 and 6.

use refjvm_spec::ch4_class_file::format_checking::spelling;
use refjvm_spec::ch4_class_file::{Constant, descriptors, names};
use refjvm_spec::ch5_linking::{derivation, loading};
use refjvm_spec::ch6_instructions::fields;

use super::{Deviation, History, Occasion, Situation};

super::departures! {
    "interfaces-first": Reorders loading::CLASS_IS_FOUND;
        "rules/5.j#FinalSuperAndMissingInterface", "Loads the superinterfaces first, so that a missing one hides a bad superclass or a fault of format.";
    "interface-overrides-final": Enforces derivation::INTERFACE_DECLARES_NO_FINAL;
        "rules/5.j#DeclaresNotify", "Refuses an interface that declares one of the final methods of Object.";
    "final-write-outside-initializer": Waives fields::FINAL_WRITTEN_BY_INITIALIZER, for 45..=52;
        "rules/5.j#OldFinalWrite", "Lets any method of a class write the class's own final fields.";
    "initializer-with-parameters": WrongResult (Duty::WITH_PARAMETERS), for 45..=50;
        "departures/initializer-with-parameters.j", "Never runs a <clinit> that has parameters.",
        skip_initializer_with_parameters;
    "old-slash-at-edge": WrongResult spelling::BINARY_NAME, for 45..=48;
        "departures/old-slash-at-edge.j", "Accepts a class name that starts or ends with a slash.",
        accept_slash_at_edge;
}

fn skip_initializer_with_parameters(at: &Situation, _: &History) -> Option<Deviation> {
    matches!(at.occasion, Occasion::Initializer(method) if at.area.method(method).descriptor() != b"()V")
        .then_some(Deviation::Skip)
}

/// Applies if each class name of the file that has an empty part has it only at an end.
fn accept_slash_at_edge(at: &Situation, _: &History) -> Option<Deviation> {
    let Occasion::FormatViolation(rule, file) = at.occasion else { return None };
    let pool = &file.constant_pool;
    let mut descriptor_indices: Vec<_> =
        file.fields.iter().chain(&file.methods).map(|member| member.descriptor_index).collect();
    let mut class_names = Vec::new();
    for (_, constant) in pool.iter() {
        match *constant {
            Constant::NameAndType { descriptor_index, .. } => descriptor_indices.push(descriptor_index),
            Constant::Class { name_index } if pool.utf8(name_index)?.starts_with(b"[") => {
                descriptor_indices.push(name_index)
            }
            Constant::Class { name_index } => class_names.extend(pool.utf8(name_index)),
            _ => {}
        }
    }
    class_names.extend(
        descriptor_indices.into_iter().filter_map(|index| pool.utf8(index)).flat_map(descriptors::mentioned_classes),
    );
    let is_accepted = |name: &&[u8]| {
        let inner = name.strip_prefix(b"/").unwrap_or(name);
        *name == b"/" || names::is_binary_name(inner.strip_suffix(b"/").unwrap_or(inner))
    };
    let has_slash_at_edge = class_names.iter().any(|name| name.starts_with(b"/") || name.ends_with(b"/"));
    let applies = rule == spelling::BINARY_NAME && file.version.major <= 48 && has_slash_at_edge;
    (applies && class_names.iter().all(is_accepted)).then_some(Deviation::Skip)
}
