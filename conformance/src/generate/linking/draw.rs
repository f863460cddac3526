//! Drawing a hierarchy. Most of it loads and verifies, so that most sites get as far as resolution and selection.

use arbitrary::{Arbitrary, Unstructured};
use refjvm_spec::ch7_opcodes::Opcode::{self, *};

use super::{Access, Hierarchy, Initializer, Member, Name, Site, Type};
use crate::generate::dice::Dice;

impl<'a> Arbitrary<'a> for Hierarchy {
    fn arbitrary(u: &mut Unstructured<'a>) -> arbitrary::Result<Hierarchy> {
        let mut h = Hierarchy { version: u.weighted(&[(6, 61), (1, 55), (1, 52)]), ..Hierarchy::default() };
        let method = u.weighted(&[(10, Name::Method), (1, Name::ToString), (1, Name::Clone)]);
        let both = [method, Name::Field];
        let names = u.weighted(&[(5, &both[..1]), (1, &both[1..]), (1, &both[..])]);
        let (interfaces, classes) = (u.below(5), u.between(1, 6));
        let packages = u.weighted(&[(2, &['a'][..]), (4, &['a', 'b']), (1, &['a', 'b', 'c'])]);
        let initializers = u.one_in(3);
        for at in 0..interfaces + classes {
            let mut drawn = h.draw_type(u, at < interfaces, packages);
            drawn.members = names.iter().filter_map(|&name| draw_member(u, name, drawn.is_interface)).collect();
            drawn.initializer = (initializers && !u.one_in(4)).then_some(Initializer { runs: None, throws: None });
            h.types.push(drawn);
        }
        if u.one_in(3) {
            h.draw_nest(u);
        }
        if u.one_in(8) {
            h.endanger_derivation(u);
        }
        for site in 0..u.between(1, 8) {
            let name = u.pick(names);
            h.sites.push(h.draw_site(u, name));
            h.runs.push(site);
            if u.one_in(8) {
                h.runs.push(u.below(site + 1));
            }
        }
        for initializer in h.types.iter_mut().filter_map(|each| each.initializer.as_mut()) {
            initializer.runs = u.one_in(6).then(|| u.below(h.sites.len()));
            initializer.throws = u.one_in(10).then(|| u.pick(&["java/lang/RuntimeException", "java/lang/Error"]));
        }
        Ok(h)
    }
}

fn draw_access(u: &mut Unstructured) -> Access {
    u.weighted(&[(3, Access::Public), (2, Access::Protected), (3, Access::Package), (2, Access::Private)])
}

/// Any flags that §4.5 and §4.6 allow.
fn draw_member(u: &mut Unstructured, name: Name, in_interface: bool) -> Option<Member> {
    if u.below(8) < 3 {
        return None;
    }
    let plain = Member {
        name,
        access: Access::Public,
        is_static: false,
        is_final: false,
        is_abstract: false,
        is_native: false,
    };
    if name == Name::Field {
        return Some(match in_interface {
            true => Member { is_static: true, is_final: true, ..plain },
            false => Member { access: draw_access(u), is_static: u.one_in(2), is_final: u.one_in(4), ..plain },
        });
    }
    let access = if in_interface { u.weighted(&[(5, Access::Public), (1, Access::Private)]) } else { draw_access(u) };
    let is_static = u.one_in(6);
    let is_abstract = !is_static && access != Access::Private && u.one_in(if in_interface { 3 } else { 5 });
    let mut in_concrete_method = |times| !in_interface && !is_abstract && u.one_in(times);
    Some(Member {
        access,
        is_static,
        is_abstract,
        is_final: in_concrete_method(24),
        is_native: in_concrete_method(40),
        name,
    })
}

impl Hierarchy {
    fn all(&self) -> std::ops::Range<usize> {
        0..self.types.len()
    }

    fn draw_type(&self, u: &mut Unstructured, is_interface: bool, packages: &[char]) -> Type {
        let classes = || self.all().filter(|&at| !self.types[at].is_interface);
        let superclass = match u.below(6) {
            0 => None,
            1 => u.pick_from(classes()),
            _ => classes().next_back(),
        };
        let mut interfaces: Vec<usize> =
            self.all().filter(|&at| self.types[at].is_interface && u.below(5) > 2).collect();
        let first = u.below(interfaces.len());
        interfaces.rotate_left(first);
        let constructor = if u.one_in(40) { (!u.one_in(4)).then(|| draw_access(u)) } else { Some(Access::Public) };
        Type {
            package: u.pick(packages),
            is_interface,
            is_public: !u.one_in(40),
            is_abstract: is_interface || u.one_in(16),
            superclass,
            interfaces,
            constructor: constructor.filter(|_| !is_interface),
            ..Type::default()
        }
    }

    /// The host and the members agree, mostly.
    fn draw_nest(&mut self, u: &mut Unstructured) {
        let host = u.below(self.types.len());
        for member in self.all().filter(|&member| member != host) {
            let (claims, is_listed) =
                u.weighted(&[(8, (true, true)), (2, (false, false)), (1, (true, false)), (1, (false, true))]);
            self.types[member].nest_host = claims.then_some(host);
            self.types[host].nest_members.extend(is_listed.then_some(member));
        }
    }

    /// One change that §5.3.5 must look at.
    fn endanger_derivation(&mut self, u: &mut Unstructured) {
        let (at, other) = (u.below(self.types.len()), u.below(self.types.len()));
        let permitted = self.all().filter(|&sub| sub > at && !u.one_in(4)).collect();
        let target = &mut self.types[at];
        match u.below(7) {
            0 => target.is_final = !target.is_abstract,
            1 => target.is_missing = true,
            2 if !target.is_interface => target.superclass = Some(other),
            3 if !target.interfaces.contains(&other) => target.interfaces.push(other),
            _ => {
                target.permitted_subclasses = permitted;
                self.types[other].is_public &= u.one_in(2);
            }
        }
    }

    /// A site aims at some declaration, through one of its subtypes, from a class that is likely to have access.
    fn draw_site(&self, u: &mut Unstructured, name: Name) -> Site {
        let is_odd = u.one_in(16);
        let declaration = |at: usize| Some((at, *self.types[at].members.iter().find(|member| member.name == name)?));
        let aim = u.pick_from(self.all().filter_map(declaration)).filter(|_| !u.one_in(24));
        let below =
            |above: Option<usize>| self.all().filter(move |&at| above.is_none_or(|above| self.is_subtype(at, above)));
        let declarer = aim.map(|(at, _)| at);
        let named = if u.one_in(2) { declarer } else { None }.or_else(|| u.pick_from(below(declarer)));
        let named = named.filter(|_| !(matches!(name, Name::ToString | Name::Clone) && u.one_in(8)));
        let is_interface = named.is_some_and(|named| self.types[named].is_interface);

        let is_static = aim.is_some_and(|(_, member)| member.is_static) != u.one_in(12);
        let opcode: Opcode = match name {
            _ if u.one_in(16) => u.pick(&[New, Checkcast, Instanceof, Anewarray, Ldc]),
            Name::Field if is_static => u.pick(&[Getstatic, Getstatic, Putstatic]),
            Name::Field => u.pick(&[Getfield, Getfield, Putfield]),
            _ if is_static => Invokestatic,
            _ if u.one_in(3) => Invokespecial,
            _ if is_interface != is_odd => Invokeinterface,
            _ => Invokevirtual,
        };

        let may_name = |&at: &usize| {
            let is_super =
                |named| self.chain(at).any(|above| above == named) || self.types[at].interfaces.contains(&named);
            self.types[at].is_public
                && !self.types[at].is_missing
                && (opcode != Invokespecial || is_odd || named.is_none_or(is_super))
        };
        let has_access = |&at: &usize| match aim {
            Some((declarer, Member { access: Access::Private, .. })) => {
                at == declarer || self.types[at].nest_host.is_some()
            }
            Some((declarer, member)) => {
                let inherits = member.access == Access::Protected && self.is_subtype(at, declarer);
                member.access == Access::Public || inherits || self.types[at].package == self.types[declarer].package
            }
            None => true,
        };
        let likely = u.pick_from(self.all().filter(may_name).filter(has_access)).filter(|_| !u.one_in(4));
        let caller = likely.or_else(|| u.pick_from(self.all().filter(may_name))).unwrap_or(0);

        // The verifier wants a subclass of the caller for invokespecial, and may for a protected member.
        let is_guarded = named.is_none_or(|named| {
            let is_protected = |member: &Member| member.name == name && member.access == Access::Protected;
            let declarers = self.chain(named).any(|at| self.types[at].members.iter().any(is_protected));
            self.chain(caller).any(|above| above == named) && (declarers || name == Name::Clone)
        });
        let below_caller = opcode == Invokespecial || (is_guarded && !u.one_in(6));
        let is_free = matches!(opcode, Checkcast | Instanceof) || (is_interface && u.one_in(12));
        let fits = |&at: &usize| {
            !self.types[at].is_abstract
                && (is_free || named.is_none_or(|named| self.is_subtype(at, named)))
                && (!below_caller || self.is_subtype(at, caller))
        };
        // The deeper the class, the more there is to select among.
        let mut fitting = self.all().rev().filter(fits);
        let receiver = if u.one_in(2) { u.pick_from(fitting) } else { fitting.next() }.filter(|_| !u.one_in(40));
        let as_interface = match opcode {
            Invokespecial | Invokestatic => is_interface != u.one_in(24),
            _ => opcode == Invokeinterface,
        };
        Site { caller, opcode, named, as_interface, name, receiver }
    }
}
