//! What the method area keeps from one step of chapter 5 to the next, in cases that few programs reach.

use refjvm::conformance::builder::ClassBuilder;
use refjvm::conformance::text::assemble;
use refjvm::spec::ErrorClass::{IllegalAccessError, LinkageError, StackOverflowError};
use refjvm::spec::ch4_class_file::AccessFlags;
use refjvm::spec::ch4_class_file::attributes::NestHost;
use refjvm::spec::ch5_linking::modules::{self, AnyModule, ModuleSet, RuntimeModule};
use refjvm::spec::ch5_linking::{Loader, Module, access, constraints, loading, lookup, resolution};

use super::constraints::{Loaders, X};
use super::hierarchy::PUBLIC;
use super::host::{File, Host, Script, Weakening, file_of, outcome, parsed};

/// Each loader defines its own `X`.
fn host_of(files: &[(File, Loader)]) -> Host<Loaders<'_>> {
    Loaders { files, parents: [0, 1, 2, 3] }.into_host(Weakening::None)
}

#[test]
fn unloading_a_loader_drops_its_constraints_and_keeps_those_that_went_through_it() {
    let files = Loaders::common_files();
    for unloaded in 1..=3 {
        let mut host = host_of(&files);
        for (first, second) in [(1, 2), (2, 3)] {
            constraints::impose(&mut host, b"LX;", Loader(first), Loader(second)).unwrap();
        }
        host.area.constraints.retain_loaders(|loader| loader != Loader(unloaded));
        // The next loader to be made takes the number of the one that is gone.
        let order = [unloaded % 3 + 1, unloaded, (unloaded + 1) % 3 + 1];
        let loads = order.map(|loader| outcome(loading::load(&mut host, Loader(loader), X)).err());
        assert_eq!(loads, [None, None, Some(LinkageError)]);
    }
}

/// §5.3.3 gives its accessibility, and `Class.getModifiers` the rest.
#[test]
fn an_array_class_is_final_abstract_and_as_public_as_its_component() {
    let mut files = Loaders::common_files();
    files.push((file_of(ClassBuilder::new("p/Hidden", AccessFlags::empty())), Loader::BOOTSTRAP));
    let mut host = host_of(&files);
    let user = loading::load(&mut host, Loader::BOOTSTRAP, X).unwrap();
    for (name, access, error) in
        [("[LX;", PUBLIC, None), ("[Lp/Hidden;", AccessFlags::empty(), Some(IllegalAccessError))]
    {
        let array = loading::load(&mut host, Loader::BOOTSTRAP, name.as_bytes()).unwrap();
        assert_eq!(host.area[array].flags, access | AccessFlags::FINAL | AccessFlags::ABSTRACT);
        assert_eq!(outcome(resolution::resolve_class_named(&mut host, user, name.as_bytes())).err(), error);
    }
}

#[test]
fn a_named_module_reads_only_what_it_has_been_given() {
    let mut host = Host::new(Weakening::None, ());
    let area = &mut host.area;
    let [closed, open] = [false, true].map(|all| {
        let reads = ModuleSet { all, ..ModuleSet::default() };
        Module(area.modules.insert(RuntimeModule { name: "m".into(), loader: Loader::BOOTSTRAP, reads }) as u32)
    });
    let unnamed = AnyModule::Unnamed(Loader::BOOTSTRAP);
    assert!(!modules::reads(area, AnyModule::Named(closed), AnyModule::Named(open)));
    assert!(modules::reads(area, AnyModule::Named(open), AnyModule::Named(closed)));
    assert!(modules::reads(area, unnamed, AnyModule::Named(closed)));

    let [p, q, r] = [b"p", b"q", b"r"].map(|name| area.package(Loader::BOOTSTRAP, name));
    area[r].module = Some(closed);
    assert!(modules::same_module(area, p, q) && !modules::same_module(area, p, r));
}

/// §5.4.3.2 and §5.4.3.3 leave a choice only among superinterfaces, and none if just one method has a body.
#[test]
fn lookup_has_alternatives_only_where_the_text_gives_a_choice() {
    let members = |flags| format!(".field public static final f I\n.method public {flags} m([I)V\n.end method");
    let text = format!(
        ".interface I\n{}\n.interface J\n{}\n.interface K\n.implements I J\n{}
         .class Both\n.implements I J\n.class Own\n.implements I J\n{}\n.class Below\n.super Own
         .interface Default\n.method public m([I)V\nreturn\n.end method\n.class Settled\n.implements Default J",
        members("abstract"),
        members("abstract varargs"),
        members("abstract"),
        members("native"),
    );
    let mut files = Loaders::common_files();
    files.extend(assemble(&text).unwrap().into_iter().map(|class| (parsed(class.bytes), Loader::BOOTSTRAP)));
    let mut host = host_of(&files);
    for (name, others) in [("Both", 1), ("K", 0), ("Own", 0), ("Below", 0), ("Settled", 0)] {
        let class = loading::load(&mut host, Loader::BOOTSTRAP, name.as_bytes()).unwrap();
        let area = &host.area;
        let field = lookup::field(area, class, b"f", b"I").unwrap();
        let method = lookup::class_method(area, class, b"m", b"([I)V").unwrap();
        let found = [lookup::other_fields(area, class, field).len(), lookup::other_methods(area, class, method).len()];
        assert_eq!(found, [others; 2], "{name}");
    }
}

/// The bootstrap loader, which runs out of stack while `overflows` is set.
struct Overflowing {
    files: Vec<File>,
    overflows: bool,
}

impl Script for Overflowing {
    fn file(&self, name: &[u8]) -> Option<File> {
        self.files.iter().find(|file| file.file().name() == Some(name)).cloned()
    }

    fn overflows(&self) -> bool {
        self.overflows
    }
}

/// §5.4.4 hides a failure to resolve the nest host. But an error of §6.3 says nothing about the host, so it must not settle it.
#[test]
fn a_virtual_machine_error_is_passed_on_and_not_remembered() {
    let mut member = ClassBuilder::new("Member", PUBLIC);
    let host_class_index = member.pool.class("Absent");
    member.attributes.push(member.pool.attribute(&NestHost { host_class_index }).unwrap());
    let files = Loaders::common_files().into_iter().map(|(file, _)| file).chain([file_of(member)]).collect();
    let mut host = Host::new(Weakening::None, Overflowing { files, overflows: false });
    let member = loading::load(&mut host, Loader::BOOTSTRAP, b"Member").unwrap();

    host.script.overflows = true;
    assert_eq!(outcome(access::nest_host(&mut host, member)), Err(StackOverflowError));
    host.script.overflows = false;
    assert_eq!(outcome(access::nest_host(&mut host, member)), Ok(member));
}
