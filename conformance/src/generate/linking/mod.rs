//! The `linking` family: hierarchies that no compiler would accept, and call sites that probe them.
//!
//! Every member's value is its own name and every initializer prints its class, so the output shows what was
//! resolved, selected and initialized.

mod draw;
mod write;

use refjvm_spec::ch7_opcodes::Opcode;

/// Types refer to each other by position, and a supertype comes first unless the hierarchy is circular. There
/// are at most eight classes, eight interfaces and eight sites, in the packages `a`, `b` and `c`.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    pub version: u16,
    pub types: Vec<Type>,
    pub sites: Vec<Site>,
    /// The sites that `Main` runs, in order. One may run twice.
    pub runs: Vec<usize>,
    /// Whether each site resolves and invokes the method handle whose bytecode behavior is its instruction.
    pub uses_handles: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Type {
    pub package: char,
    pub is_interface: bool,
    pub is_public: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    /// Whether its class file is left out.
    pub is_missing: bool,
    pub superclass: Option<usize>,
    pub interfaces: Vec<usize>,
    /// None for an interface, and for a class that declares no constructor.
    pub constructor: Option<Access>,
    pub members: Vec<Member>,
    pub initializer: Option<Initializer>,
    pub nest_host: Option<usize>,
    pub nest_members: Vec<usize>,
    pub permitted_subclasses: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Protected,
    Package,
    Private,
}

/// A member's name and descriptor. `Object` declares two of them, one public and one protected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    Method,
    ToString,
    Clone,
    Field,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub name: Name,
    pub access: Access,
    pub is_static: bool,
    pub is_final: bool,
    pub is_abstract: bool,
    pub is_native: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Initializer {
    /// A site that it runs, which may lead back to its own class.
    pub runs: Option<usize>,
    /// The class of what it then throws.
    pub throws: Option<&'static str>,
}

/// One instruction that links, in a static method of `caller`.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub caller: usize,
    pub opcode: Opcode,
    /// The class that the reference names; none is `Object`.
    pub named: Option<usize>,
    /// Whether the constant is an `InterfaceMethodref`.
    pub as_interface: bool,
    pub name: Name,
    /// The class of the object that it works on; none is null.
    pub receiver: Option<usize>,
}

impl Hierarchy {
    pub fn through_handles(mut self) -> Hierarchy {
        // The JVMS leaves it to the class library whether a handle may write a final field.
        let members = self.types.iter().flat_map(|each| &each.members);
        let has_final_field = members.into_iter().any(|member| member.name == Name::Field && member.is_final);
        for site in self.sites.iter_mut().filter(|_| has_final_field) {
            site.opcode = match site.opcode {
                Opcode::Putfield => Opcode::Getfield,
                Opcode::Putstatic => Opcode::Getstatic,
                other => other,
            };
        }
        Hierarchy { uses_handles: true, ..self }
    }

    /// `start` and its superclasses.
    fn chain(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&at| self.types[at].superclass.filter(|&above| above < at))
    }

    fn is_subtype(&self, sub: usize, of: usize) -> bool {
        let direct = self.types[sub].superclass.iter().chain(&self.types[sub].interfaces);
        sub == of || direct.filter(|&&above| above < sub).any(|&above| self.is_subtype(above, of))
    }
}
