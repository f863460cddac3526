//! The classes of a hierarchy.

use std::fmt;
use std::sync::{Arc, LazyLock};

use refjvm_spec::ch4_class_file::{AccessFlags, MemberKind, ReferenceKind};
use refjvm_spec::ch7_opcodes::Opcode::*;

use super::{Access, Hierarchy, Initializer, Member, Name, Site};
use crate::Case;
use crate::case::Text;
use crate::generate::driver::{CLASS_NAME, GIVES_STRING, Idioms, STRING};
use crate::generate::listing::{Files, Listing, Reference, Relation, Word};

const SITES: [Word; 8] = ["site0", "site1", "site2", "site3", "site4", "site5", "site6", "site7"];

/// By package, and then by letter.
static NAMES: LazyLock<[Vec<String>; 3]> =
    LazyLock::new(|| ['a', 'b', 'c'].map(|package| ('A'..='Z').map(|letter| format!("{package}/{letter}")).collect()));

impl Hierarchy {
    /// What [`case_of`](crate::generate::case_of) gives, without the cost of the text until someone asks for it.
    pub fn into_case(self) -> Case {
        let mut files = Files::default();
        self.write(&mut files);
        Case { classes: files.finish(), text: Some(Text(Arc::new(self))), ..Case::default() }
    }
}

impl fmt::Display for Hierarchy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        f.write_str(&text)
    }
}

impl Access {
    fn flag(self) -> AccessFlags {
        [AccessFlags::PUBLIC, AccessFlags::PROTECTED, AccessFlags::empty(), AccessFlags::PRIVATE][self as usize]
    }
}

impl Name {
    /// With the descriptor.
    fn spelling(self) -> (Word, Word) {
        match self {
            Name::Method => ("m", GIVES_STRING),
            Name::ToString => ("toString", GIVES_STRING),
            Name::Clone => ("clone", "()Ljava/lang/Object;"),
            Name::Field => ("f", STRING),
        }
    }
}

fn flag(is_set: bool, flag: AccessFlags) -> AccessFlags {
    if is_set { flag } else { AccessFlags::empty() }
}

fn method_kind(is_interface: bool) -> MemberKind {
    if is_interface { MemberKind::InterfaceMethod } else { MemberKind::Method }
}

impl Hierarchy {
    /// Classes are A, B, C...; interfaces are I, J, K...
    fn name(&self, at: impl Into<Option<usize>>) -> Word {
        let Some(at) = at.into() else { return "java/lang/Object" };
        let is_interface = self.types[at].is_interface;
        let earlier = self.types[..at].iter().filter(|other| other.is_interface == is_interface).count();
        let first = if is_interface { usize::from(b'I' - b'A') } else { 0 };
        &NAMES[self.types[at].package as usize - 'a' as usize][first + earlier]
    }

    fn write(&self, out: &mut impl Listing) {
        out.main_class(|_| {}, &self.runs, |out, &site| self.write_call(out, site));
        (0..self.types.len()).filter(|&at| !self.types[at].is_missing).for_each(|at| self.write_type(out, at));
    }

    fn write_call(&self, out: &mut impl Listing, site: usize) {
        let caller = self.sites[site].caller;
        let (kind, class) = (method_kind(self.types[caller].is_interface), self.name(caller));
        out.with_member(Invokestatic, Reference { kind, class, name: SITES[site], descriptor: GIVES_STRING });
    }

    fn write_type(&self, out: &mut impl Listing, at: usize) {
        let (this, name) = (&self.types[at], self.name(at));
        let flags = flag(this.is_public, AccessFlags::PUBLIC)
            | flag(this.is_final, AccessFlags::FINAL)
            | flag(this.is_abstract, AccessFlags::ABSTRACT)
            | if this.is_interface { AccessFlags::INTERFACE } else { AccessFlags::SUPER };
        out.class(self.version, flags, name);
        for (relation, others) in [
            (Relation::Superclass, this.superclass.as_slice()),
            (Relation::Interfaces, &this.interfaces),
            (Relation::NestHost, this.nest_host.as_slice()),
            (Relation::NestMembers, &this.nest_members),
            (Relation::PermittedSubclasses, &this.permitted_subclasses),
        ] {
            if !others.is_empty() {
                out.relate(relation, others.iter().map(|&other| self.name(other)));
            }
        }
        this.members.iter().for_each(|member| write_member(out, name, member));
        if let Some(access) = this.constructor {
            out.constructor(access.flag(), self.name(this.superclass), |out| {
                if this.members.iter().any(|member| member.name == Name::Field && !member.is_static) {
                    let field = Reference::field(name, "f", STRING);
                    out.op(Aload0).string(&[name, ".f"].concat()).with_member(Putfield, field);
                }
            });
        }
        // Object's toString shows the hash code.
        if !this.is_interface && this.superclass.is_none() && self.sites.iter().any(|site| site.name == Name::ToString)
        {
            out.method(AccessFlags::PUBLIC, "hashCode", "()I", |out| _ = out.op(Iconst0).op(Ireturn));
        }
        this.initializer.iter().for_each(|initializer| self.write_initializer(out, name, initializer));
        for (number, site) in self.sites.iter().enumerate().filter(|(_, site)| site.caller == at) {
            out.method(AccessFlags::PUBLIC | AccessFlags::STATIC, SITES[number], GIVES_STRING, |out| {
                if self.uses_handles {
                    self.write_handle_site(out, site)
                } else {
                    self.write_site(out, site)
                }
                out.op(Areturn);
            });
        }
    }

    fn write_initializer(&self, out: &mut impl Listing, name: Word, initializer: &Initializer) {
        out.method(AccessFlags::STATIC, "<clinit>", "()V", |out| {
            out.string(&[name, ".<clinit>"].concat()).print();
            if let Some(site) = initializer.runs {
                self.write_call(out, site);
                out.print();
            }
            match initializer.throws {
                Some(class) => out.new_instance(class).op(Athrow),
                None => out.op(Return),
            };
        });
    }

    fn write_receiver(&self, out: &mut impl Listing, site: &Site) {
        match site.receiver {
            Some(class) => out.new_instance(self.name(class)),
            None => out.op(AconstNull),
        };
    }

    fn member_of(&self, site: &Site) -> Reference {
        let kind = if site.name == Name::Field { MemberKind::Field } else { method_kind(site.as_interface) };
        let (name, descriptor) = site.name.spelling();
        Reference { kind, class: self.name(site.named), name, descriptor }
    }

    fn write_handle_site(&self, out: &mut impl Listing, site: &Site) {
        use ReferenceKind::*;
        let (of_receiver, of_nothing) = ("(Ljava/lang/Object;)Ljava/lang/String;", GIVES_STRING);
        let (kind, descriptor) = match site.opcode {
            Getfield => (GetField, of_receiver),
            Getstatic => (GetStatic, of_nothing),
            Putfield => (PutField, "(Ljava/lang/Object;Ljava/lang/Object;)V"),
            Putstatic => (PutStatic, "(Ljava/lang/Object;)V"),
            Invokevirtual => (InvokeVirtual, of_receiver),
            Invokestatic => (InvokeStatic, of_nothing),
            Invokespecial => (InvokeSpecial, of_receiver),
            Invokeinterface => (InvokeInterface, of_receiver),
            _ => (NewInvokeSpecial, "()V"),
        };
        let member = self.member_of(site);
        match kind {
            NewInvokeSpecial => out.handle(kind, Reference::method(member.class, "<init>", "()V")),
            GetStatic | PutStatic | InvokeStatic => out.handle(kind, member),
            _ => {
                self.write_receiver(out, site);
                out.handle(kind, member).op(Swap)
            }
        };
        if matches!(kind, PutField | PutStatic) {
            out.string("written");
        }
        out.with_member(Invokevirtual, Reference::method("java/lang/invoke/MethodHandle", "invoke", descriptor));
        if descriptor.ends_with('V') {
            out.string("done");
        }
    }

    fn write_site(&self, out: &mut impl Listing, site: &Site) {
        let (opcode, member) = (site.opcode, self.member_of(site));
        let named = member.class;
        if matches!(
            opcode,
            Invokevirtual | Invokeinterface | Invokespecial | Getfield | Putfield | Checkcast | Instanceof
        ) {
            self.write_receiver(out, site);
        }
        let boolean_text = Reference::method("java/lang/String", "valueOf", "(Z)Ljava/lang/String;");
        match opcode {
            New => out.new_instance(named).op(Pop).string("created"),
            Checkcast => out.with_class(opcode, named).op(Pop).string("cast"),
            Anewarray => out.op(Iconst0).with_class(opcode, named).op(Pop).string("array"),
            Ldc => out.with_class(opcode, named).with_member(Invokevirtual, CLASS_NAME),
            Instanceof => out.with_class(opcode, named).with_member(Invokestatic, boolean_text),
            Putstatic => out.string("written").with_member(opcode, member).with_member(Getstatic, member),
            Putfield => out.op(Dup).string("written").with_member(opcode, member).with_member(Getfield, member),
            _ if site.name == Name::Clone => out.with_member(opcode, member).with_class(Checkcast, "java/lang/String"),
            _ => out.with_member(opcode, member),
        };
    }
}

fn write_member(out: &mut impl Listing, class: Word, member: &Member) {
    let flags = member.access.flag()
        | flag(member.is_static, AccessFlags::STATIC)
        | flag(member.is_final, AccessFlags::FINAL)
        | flag(member.is_native, AccessFlags::NATIVE)
        | flag(member.is_abstract, AccessFlags::ABSTRACT);
    let (name, descriptor) = member.name.spelling();
    let value = [class, ".", name].concat();
    match member.name {
        Name::Field => out.field(flags, name, descriptor, member.is_static.then_some(&value)),
        _ if member.is_abstract || member.is_native => out.method(flags, name, descriptor, |_| {}),
        _ => out.method(flags, name, descriptor, |out| _ = out.string(&value).op(Areturn)),
    }
}
