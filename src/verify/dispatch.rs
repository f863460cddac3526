//! A class's dispatch table: what §5.4.6 selects for each method that can be invoked on an instance.

use refjvm_spec::ch4_class_file::{AccessFlags, names};
use refjvm_spec::ch5_linking::{Class, Method, MethodArea, selection};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::class_files::WITHIN_LIMITS;
use super::linker::OutlineLinker;
use super::{Finding, Phase, STACK_BYTES, Verifier};
use crate::trace::selection::{method_name, reason};

/// A table has a row for each inherited method, so the tables of a chain of classes grow faster than the chain.
const MAX_SUPERCLASS_COUNT: usize = 128;
/// The limit on the number of supertypes times the number of distinct method signatures in them.
const MAX_SEARCH_SIZE: usize = 4_000_000;

#[derive(Clone, Debug, Serialize)]
pub struct Dispatch {
    /// The method that a call has resolved to.
    pub resolved: String,
    /// None if the call throws instead.
    pub selected: Option<String>,
    pub is_abstract: bool,
    pub reason: String,
}

/// Builds dispatch tables. A supertype that several classes share is loaded once.
pub struct DispatchTables<'c, 'a>(OutlineLinker<'c, 'a>);

impl DispatchTables<'_, '_> {
    /// Returns the table of the class with this internal name, or why it cannot be loaded or is past a limit.
    pub fn build_table(&mut self, name: &[u8]) -> Result<Vec<Dispatch>, Box<Finding>> {
        let linker = &mut self.0;
        let class = linker.load(name).map_err(|abrupt| Box::new(linker.load_failure(abrupt, name)))?;
        if linker.area.class_chain(class).nth(MAX_SUPERCLASS_COUNT + 1).is_some() {
            return Err(report_limit(format!(
                "it has more than the limit of {MAX_SUPERCLASS_COUNT} superclasses for a dispatch table"
            )));
        }
        build_rows(&linker.area, class)
    }
}

impl Verifier<'_> {
    /// Calls `use_tables` on a thread whose stack has room for the deepest hierarchy.
    pub fn with_dispatch_tables<T: Send>(&self, use_tables: impl FnOnce(&mut DispatchTables) -> T + Send) -> T {
        let work = || use_tables(&mut DispatchTables(OutlineLinker::new(&self.catalog)));
        std::thread::scope(|scope| {
            let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            worker.expect("the system can start a thread").join().expect("loading does not panic")
        })
    }
}

fn report_limit(message: String) -> Box<Finding> {
    Box::new(Finding::new(WITHIN_LIMITS, Phase::Loading, message))
}

fn build_rows(area: &MethodArea, class: Class) -> Result<Vec<Dispatch>, Box<Finding>> {
    let supertypes: Vec<_> = area.class_chain(class).chain(area.superinterfaces(class)).collect();
    let methods = supertypes.iter().flat_map(|&supertype| area.methods(supertype)).filter(|(_, declared)| {
        !declared.is(AccessFlags::STATIC | AccessFlags::PRIVATE)
            && ![names::INIT, names::CLINIT].contains(&declared.name())
    });
    let methods: Vec<_> =
        methods.map(|(method, declared)| (method, (declared.name(), declared.descriptor()))).collect();
    let signature_count = methods.iter().map(|&(_, signature)| signature).collect::<FxHashSet<_>>().len();
    if supertypes.len() * signature_count > MAX_SEARCH_SIZE {
        return Err(report_limit(format!(
            "its {} supertypes times {signature_count} method signatures are more than the limit of \
            {MAX_SEARCH_SIZE} for a dispatch table",
            supertypes.len()
        )));
    }
    // Interface methods are public, so those of one signature have one selection.
    let mut interface_rows = FxHashMap::default();
    let rows = methods.into_iter().map(|(resolved, signature)| {
        if !area[resolved.class].is_interface() {
            return build_row(area, class, resolved);
        }
        let row = interface_rows.entry(signature).or_insert_with(|| build_row(area, class, resolved));
        Dispatch { resolved: method_name(area, resolved), ..row.clone() }
    });
    Ok(rows.collect())
}

fn build_row(area: &MethodArea, class: Class, resolved: Method) -> Dispatch {
    let selection = selection::select(area, class, resolved);
    Dispatch {
        resolved: method_name(area, resolved),
        selected: selection.ok().map(|selected| method_name(area, selected)),
        is_abstract: selection.is_ok_and(|selected| area.method(selected).is(AccessFlags::ABSTRACT)),
        reason: reason(area, class, resolved, selection),
    }
}
