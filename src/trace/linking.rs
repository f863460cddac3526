//! The lines about chapter 5.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Reference};
use refjvm_spec::ch4_class_file::{Constant, MemberKind, MemberRef, names};
use refjvm_spec::ch5_linking::constant_pool::{Resolved, Site};
use refjvm_spec::ch5_linking::events::{Event, Need, Step};
use refjvm_spec::ch5_linking::initialization::Initialization;
use refjvm_spec::ch5_linking::{Class, Loader, Method, lookup};
use refjvm_spec::ch7_opcodes::Opcode;

use super::selection::{class_names, method_name, reason};
use super::{ClassState, Kind, Line, Trace};
use crate::machine::Vm;
use crate::verify::spell_constant;

impl Vm {
    fn trace_state(&mut self) -> &mut Trace {
        self.options.trace.as_mut().expect("events are followed only for a trace")
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn follow(&mut self, event: Event) {
        match event {
            Event::Needed { name, why } if self.traces(Kind::Load) => {
                let why = match why {
                    Need::Supertype(of) => format!("as a supertype of {}", names::dotted(of)),
                    Need::Reference(d) => format!("to resolve a reference in {}", self.class_name(d)),
                    Need::Verification(of) => format!("to verify {}", self.class_name(of)),
                };
                self.trace_state().need = Some((name.into(), why));
            }
            Event::Requested { loader, name }
                if self.traces(Kind::Load) && !name.starts_with(b"[") && self.shows_name(name) =>
            {
                let need = self
                    .trace_state()
                    .need
                    .take()
                    .filter(|(needed, _)| needed.ends_with(name) || needed.starts_with(b"["));
                let why = need.map_or_else(|| self.library_request(), |(_, why)| why);
                let text =
                    format!("{} is needed {why}, so the JVM asks {}", names::dotted(name), self.loader_title(loader));
                self.say(Kind::Load, if loader == Loader::BOOTSTRAP { "5.3.1" } else { "5.3.2" }, text);
            }
            Event::Initiated { loader, class } if self.shows(class) && loader != self.area[class].loader => {
                let [initiating, defining] = [loader, self.area[class].loader].map(|loader| self.loader_title(loader));
                let text = format!("{initiating} initiates {}, which {defining} defined", self.class_name(class));
                self.say(Kind::Load, "5.3.4", text);
            }
            Event::Created(class) if self.shows(class) && !self.area[class].is_array() => {
                let text = format!("{} defines {}", self.loader_title(self.area[class].loader), self.class_name(class));
                self.say_of(class, "loaded", Kind::Load, "5.3.5", text);
            }
            Event::Verified { class, outcome } if self.shows(class) => {
                let state = if outcome.is_ok() { "verified" } else { "unverifiable" };
                let text = format!("{} {}", self.class_name(class), self.ending_of(outcome, "passes verification"));
                self.say_of(class, state, Kind::Verify, "5.4.1", text);
            }
            Event::Prepared(class) if self.shows(class) => {
                let text = format!(
                    "{} is prepared: its static fields exist, with their default values",
                    self.class_name(class)
                );
                self.say_of(class, "linked", Kind::Verify, "5.4.2", text);
            }
            Event::Resolved { d, site, outcome, is_first } if self.traces(Kind::Resolve) && self.shows(d) => {
                self.follow_resolution(d, site, outcome, is_first);
            }
            Event::Selected { class, resolved, selection, is_special } if self.traces(Kind::Select) => {
                let is_shown = self.stack.frames.last().is_some_and(|frame| self.shows(frame.routine.method.class));
                // The JVM's own calls, such as those to a class loader, select too.
                let name = self.area.method(resolved).name();
                if is_shown && name != names::INIT && self.invoked_name() == Some(name) {
                    let area = &self.area;
                    let (section, start) = if is_special { ("6.5", "invokespecial, from") } else { ("5.4.6", "on a") };
                    let found = selection.map_or_else(|_| "nothing".into(), |found| method_name(area, found));
                    let why = reason(area, class, resolved, selection);
                    let text = format!(
                        "{} {start} {} selects {found}: {why}",
                        method_name(area, resolved),
                        self.class_name(class)
                    );
                    self.say(Kind::Select, section, text);
                }
            }
            Event::Initialization { class, step } if self.traces(Kind::Init) => self.follow_initialization(class, step),
            _ => {}
        }
    }

    /// A loader looks among the classes that it has loaded, which is the first thing that it does when it is asked.
    pub(crate) fn trace_delegation(&mut self, loader: Loader, name: &[u8]) {
        if self.traces(Kind::Load) && self.shows_name(name) {
            let text = format!("the request for {} reaches {}", names::dotted(name), self.loader_title(loader));
            self.say(Kind::Load, "5.3", text);
        }
    }

    /// Called before the classes that a collection has not marked are removed.
    pub(crate) fn trace_unloading(&mut self) {
        let classes = self.area.classes.iter().map(|(key, _)| Class(key as u32));
        let is_dead =
            |&class: &Class| self.classes[class].marked != self.collector.count && !self.area[class].is_array();
        for class in classes.filter(is_dead).filter(|&class| self.shows(class)).collect::<Vec<_>>() {
            let why = match self.classes[class].hidden_number {
                Some(_) => "it is hidden and unreachable".into(),
                None => format!("{} is unreachable", self.loader_title(self.area[class].loader)),
            };
            self.say_of(
                class,
                "unloaded",
                Kind::Unload,
                "JLS 12.7",
                format!("{} is unloaded: {why}", self.class_name(class)),
            );
        }
    }

    fn say_of(&mut self, class: Class, state: &'static str, kind: Kind, section: &'static str, text: String) {
        let object = self.classes[self.area[class].loader].object.non_null();
        let chain = std::iter::successors(object, |&loader| self.get::<Reference>(loader, "parent").non_null());
        let loaders = chain.map(Some).chain([None]).map(|object| self.loader_object_title(object)).collect();
        let class = Some(ClassState { name: self.class_name(class), loaders, state });
        self.emit(Line { class, ..self.line(kind, section, text) });
    }

    fn loader_title(&self, loader: Loader) -> String {
        match self.classes[loader].object.non_null() {
            None if loader != Loader::BOOTSTRAP => "loader 'app'".into(),
            object => self.loader_object_title(object),
        }
    }

    fn loader_object_title(&self, object: Option<Reference>) -> String {
        let Some(object) = object else { return "loader 'bootstrap'".into() };
        let name = self.find_field(self.class_of(object), "name").and_then(|_| self.get_text(object, "name"));
        let unnamed = || format!("loader {}#{}", self.class_name(self.class_of(object)), self.hidden_word(object));
        name.map_or_else(unnamed, |name| format!("loader '{name}'"))
    }

    fn ending_of(&self, outcome: Completion, success: &str) -> String {
        match outcome {
            Ok(()) => success.into(),
            Err(Abrupt::Throw(error)) => format!("fails with {}", self.describe_throwable(error)),
            Err(Abrupt::Halt) => "is cut short".into(),
        }
    }

    /// Who wants something that no instruction asks for.
    fn library_request(&self) -> String {
        let frames = &self.stack.frames;
        match frames.iter().rposition(|frame| self.shows(frame.routine.method.class)) {
            Some(at) if at + 1 < frames.len() => {
                format!(
                    "by {}, called {}",
                    method_name(&self.area, frames[at + 1].routine.method),
                    self.place_of(&frames[at])
                )
            }
            Some(at) => self.place_of(&frames[at]),
            None if self.threads.current.0 == 0 => "as the initial class (§5.2)".into(),
            None => "by the class library".into(),
        }
    }

    fn follow_resolution(&mut self, d: Class, site: Site, outcome: Resolved, is_first: bool) {
        let pool = &self.area[d].file().constant_pool;
        let (section, what, member) = match site {
            Site::Descriptor(_) | Site::EarlyFailure(_) | Site::InstructionFailure(_) => return,
            Site::Instruction { method, offset } => (
                "5.4.3.6",
                format!(
                    "the call site at offset {offset} of {}",
                    method_name(&self.area, Method { class: d, index: method })
                ),
                None,
            ),
            Site::Entry(index) => {
                let section = match pool.get(index) {
                    Constant::String { .. } => "5.1",
                    Constant::Class { .. } => "5.4.3.1",
                    Constant::Fieldref { .. } => "5.4.3.2",
                    Constant::Methodref { .. } => "5.4.3.3",
                    Constant::InterfaceMethodref { .. } => "5.4.3.4",
                    Constant::Dynamic { .. } => "5.4.3.6",
                    _ => "5.4.3.5",
                };
                (section, format!("{} in {}", spell_constant(pool, index), self.class_name(d)), pool.member_ref(index))
            }
        };
        let (holder, result) = match outcome {
            Resolved::Class(class) => {
                (None, format!("is the class that {} defined", self.loader_title(self.area[class].loader)))
            }
            Resolved::Field(field) => (Some(field.class), format!("is the field of {}", self.class_name(field.class))),
            Resolved::Method(method) => {
                (Some(method.class), format!("is the method of {}", self.class_name(method.class)))
            }
            Resolved::Value(_) if section == "5.1" => (None, "is the interned string of that text".into()),
            Resolved::Value(value) => (None, format!("is {}", self.describe_value(value))),
            Resolved::Invoker(_) => (None, "is linked by its bootstrap method".into()),
            Resolved::Failed(error) if is_first => (None, self.ending_of(Err(Abrupt::Throw(error)), "")),
            Resolved::Failed(error) => (None, format!("fails again with {}", self.class_name(self.class_of(error)))),
        };
        let searched = member.filter(|_| is_first).and_then(|member| self.places_searched(d, member, holder));
        let text = format!("{what} {result}{}", searched.map_or_default(|places| format!("; searched {places}")));
        self.say(Kind::Resolve, if is_first { section } else { "5.4.3" }, text);
    }

    /// The classes in which lookup tried to find `member`, in order. `holder` declares it, unless resolution failed.
    fn places_searched(&self, d: Class, member: MemberRef, holder: Option<Class>) -> Option<String> {
        let (area, MemberRef { kind, name, descriptor, .. }) = (&self.area, member);
        let &Resolved::Class(c) = area[d].constant_pool.get(&Site::Entry(member.class_index))? else { return None };
        // Access control may have refused what lookup found.
        let holder = holder.or_else(|| match kind {
            MemberKind::Field => lookup::field(area, c, name, descriptor).map(|field| field.class),
            MemberKind::Method => lookup::class_method(area, c, name, descriptor).map(|method| method.class),
            MemberKind::InterfaceMethod => {
                lookup::interface_method(area, c, name, descriptor).map(|method| method.class)
            }
        });
        let mut places: Vec<_> = match kind {
            MemberKind::Field => lookup::field_search_order(area, c).collect(),
            _ if area[c].is_interface() != (kind == MemberKind::InterfaceMethod) => return None,
            _ => area.class_chain(c).collect(),
        };
        let found_at = places.iter().position(|&place| Some(place) == holder);
        places.truncate(found_at.map_or(usize::MAX, |at| at + 1));
        let interfaces =
            if found_at.is_none() && kind != MemberKind::Field { area.superinterfaces(c) } else { Vec::new() };
        let then = if interfaces.is_empty() {
            String::new()
        } else {
            format!(", then the superinterfaces {}", class_names(area, interfaces))
        };
        Some(format!("{}{then}", class_names(area, places)))
    }

    fn follow_initialization(&mut self, class: Class, step: Step) {
        let name = self.class_name(class);
        let (state, number, text) = match step {
            Step::NeedsFirst(supertype) => return self.trace_state().initializing_for = Some((supertype, class)),
            _ if !self.shows(class) => return,
            // A class's own code asks at each use of its static members.
            Step::Recurs if self.stack.frames.last().is_some_and(|frame| frame.routine.method.class == class) => return,
            Step::Recurs => (None, 3, format!("{name} is being initialized by this thread, so it is used as it is")),
            Step::Waits => {
                let Initialization::InProgress(other) = self.area[class].initialization else { return };
                (
                    None,
                    2,
                    format!("{name} is being initialized by thread {:?}, so this one waits", self.thread_name(other)),
                )
            }
            Step::IsErroneous => (None, 5, format!("{name} has failed before, so NoClassDefFoundError is thrown")),
            Step::Starts => (Some("initializing"), 6, format!("{name} starts initializing {}", self.trigger(class))),
            Step::AssignsConstant(field) => (
                None,
                6,
                format!(
                    "{name}.{} is set from its ConstantValue attribute",
                    names::dotted(self.area.field(field).name())
                ),
            ),
            Step::RunsInitializer => (None, 9, format!("{name} runs <clinit>")),
            Step::Ends(outcome) => {
                let (state, number) = if outcome.is_ok() { ("initialized", 10) } else { ("erroneous", 12) };
                (Some(state), number, format!("{name} {}", self.ending_of(outcome, "is initialized")))
            }
        };
        let text = format!("step {number}: {text}");
        match state {
            Some(state) => self.say_of(class, state, Kind::Init, "5.5", text),
            None => self.say(Kind::Init, "5.5", text),
        }
    }

    fn trigger(&mut self, class: Class) -> String {
        if let Some((_, of)) = self.trace_state().initializing_for.take().filter(|&(supertype, _)| supertype == class) {
            let relation = if self.area[class].is_interface() {
                "a superinterface with a default method"
            } else {
                "the superclass"
            };
            return format!("as {relation} of {} (step 7)", self.class_name(of));
        }
        match (self.current_instruction().map(|(opcode, _)| opcode), self.stack.frames.last()) {
            (
                Some(opcode @ (Opcode::New | Opcode::Getstatic | Opcode::Putstatic | Opcode::Invokestatic)),
                Some(frame),
            ) => {
                format!("because of {opcode} {}", self.place_of(frame))
            }
            _ => self.library_request().replacen("by ", "because of ", 1),
        }
    }
}
