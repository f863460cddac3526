//! Taking one step of a call of the real `initialize`.
//!
//! A call cannot be copied while it is suspended, as a model checker needs. So it is kept as what it has been given at
//! each resumption, and to go on it is run again from its start, with one resumption more.

use refjvm::spec::ErrorClass;
use refjvm::spec::ch2_structure::{Abrupt, Completion};
use refjvm::spec::ch5_linking::events::{Event, Step};
use refjvm::spec::ch5_linking::initialization::{Initialization, Initializer, initialize};
use refjvm::spec::ch5_linking::{Class, Field, Method};

use crate::ch5::hierarchy::OBJECT;
use crate::ch5::host::{Host, Script, outcome};

/// The most types, with `Object`.
pub const TYPES: usize = 5;

/// The state of each class in the method area.
pub type States = [Initialization; TYPES];

/// Where a call is suspended. Other threads may run at each of these, and a step touches one class at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Point {
    /// Before the test, without the lock, of whether the class has been initialized.
    Test(u8),
    /// Before taking the lock.
    Lock(u8),
    /// Before changing the method area.
    Write,
    /// In step 2, with the lock released.
    Wait(u8),
    /// The same, and it has been notified.
    Notified(u8),
    /// In the initialization method.
    Initializer(u8),
}

/// How far a call has got with a class that it has claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Started,
    Needs(u8),
    Runs,
    Ends(Result<(), ErrorClass>),
}

#[derive(Clone, Copy, Debug)]
pub struct Resumption {
    pub states: States,
    /// How the initialization method ends, if the call is in one.
    pub ending: Completion,
}

/// What a step did, besides changing the method area.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    Released(u8),
    Notified(u8),
    Failed(u8),
}

#[derive(Default)]
pub struct Replay {
    resumptions: Vec<Resumption>,
    used: usize,
    /// Set once the resumptions have run out. Whatever the call does after that is ignored.
    suspension: Option<(Point, States)>,
    /// Of the latest step.
    pub effects: Vec<Effect>,
    /// Whether the latest step came out of a wait.
    pub has_waited: bool,
    /// The classes that the call is initializing, outermost first.
    pub claimed: Vec<(u8, Stage)>,
    /// Each class with each supertype that step 7 has asked for on its behalf, in order.
    pub needs: Vec<(u8, u8)>,
}

impl Script for Replay {
    fn trace(host: &mut Host<Replay>, event: Event) {
        let (Event::Initialization { class, step }, None) = (event, host.script.suspension) else { return };
        let (class, replay) = (class.0 as u8, &mut host.script);
        let stage = match step {
            Step::Starts => return replay.claimed.push((class, Stage::Started)),
            Step::NeedsFirst(supertype) => Stage::Needs(supertype.0 as u8),
            Step::RunsInitializer => Stage::Runs,
            Step::Ends(ending) => Stage::Ends(outcome(ending)),
            _ => return,
        };
        let depth = replay.claimed.iter().rposition(|&(claimed, _)| claimed == class).unwrap();
        replay.claimed.splice(depth.., [(class, stage)]);
        match stage {
            Stage::Ends(Err(_)) => replay.effects.push(Effect::Failed(class)),
            Stage::Needs(supertype) => {
                replay.needs.push((class, supertype));
                if usize::from(supertype) != OBJECT {
                    let _halts_later = host.suspend(Point::Test(supertype));
                }
            }
            _ => {}
        }
    }

    fn before_write(host: &mut Host<Replay>) {
        // Until the first call, the classes are being derived and linked.
        if !host.script.resumptions.is_empty() {
            let _halts_later = host.suspend(Point::Write);
        }
    }
}

impl Host<Replay> {
    /// Runs `initialize` for `class` until it needs another resumption or returns.
    pub fn replay(&mut self, class: u8, resumptions: &[Resumption]) -> (Result<Point, Completion>, States) {
        let replay = &mut self.script;
        resumptions.clone_into(&mut replay.resumptions);
        (replay.used, replay.suspension) = (0, None);
        replay.claimed.clear();
        replay.needs.clear();
        let ending = self.suspend(Point::Test(class)).and_then(|()| initialize(self, Class(class.into())));
        self.script.suspension.map_or((Err(ending), self.states()), |(point, states)| (Ok(point), states))
    }

    fn states(&self) -> States {
        std::array::from_fn(|t| self.area.classes.get(t).map_or(Initialization::Done, |class| class.initialization))
    }

    fn suspend(&mut self, point: Point) -> Completion {
        let Some(&Resumption { states, ending }) = self.script.resumptions.get(self.script.used) else {
            self.script.suspension = self.script.suspension.or(Some((point, self.states())));
            return Err(Abrupt::Halt);
        };
        self.script.used += 1;
        self.script.effects.clear();
        self.script.has_waited = matches!(point, Point::Wait(_));
        self.area.classes.iter_mut().for_each(|(t, class)| class.initialization = states[t]);
        ending
    }

    fn note(&mut self, effect: Effect) {
        self.script.effects.extend(self.script.suspension.is_none().then_some(effect));
    }
}

impl Initializer for Host<Replay> {
    fn acquire_lock(&mut self, class: Class) -> Completion {
        self.suspend(Point::Lock(class.0 as u8))
    }

    fn release_lock(&mut self, class: Class) {
        self.note(Effect::Released(class.0 as u8));
    }

    fn release_lock_and_wait(&mut self, class: Class) -> Completion {
        self.release_lock(class);
        self.suspend(Point::Wait(class.0 as u8))
    }

    fn notify_waiters(&mut self, class: Class) {
        self.note(Effect::Notified(class.0 as u8));
    }

    fn assign_constant(&mut self, _field: Field, _index: u16) -> Completion {
        unreachable!("no class has a field")
    }

    fn run_initializer(&mut self, method: Method) -> Completion {
        self.suspend(Point::Initializer(method.class.0 as u8))
    }
}
