//! Threads that initialize classes, as a stateright model. Locks, waiting and the programs are here; §5.5 is not.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};

use refjvm::spec::ErrorClass::{self, ExceptionInInitializerError, NoClassDefFoundError, RuntimeException};
use refjvm::spec::ch2_structure::{Completion, Reference, Thread};
use refjvm::spec::ch5_linking::initialization::Initialization;
use stateright::{Model, Property};

use super::replay::{Effect, Point, Replay, Resumption, Stage, States, TYPES};
use crate::ch5::hierarchy::OBJECT;
use crate::ch5::host::{Host, outcome, throw};

pub const AT_MOST_ONCE: &str = "an initializer runs at most once";
pub const SUPERTYPES_FIRST: &str = "supertypes come first";
pub const NOBODY_PASSES: &str = "no other thread passes before the end";
pub const FAILURE_LASTS: &str = "failure is permanent";
pub const ONLY_CYCLES_DEADLOCK: &str = "only a cycle deadlocks";
pub const DEADLOCK: &str = "a cycle can deadlock";
pub const SUBCLASS_SURVIVES: &str = "a class can be initialized though its superclass fails";

const THREADS: usize = 3;
/// The host's `current_thread`. A call sees every other thread as [`OTHER`], so that threads are interchangeable.
const ME: Thread = Thread(0);
const OTHER: Thread = Thread(1);

/// A way for the host to fail the procedure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// `acquire_lock` excludes nobody.
    NoLock,
    /// `current_thread` is the same for all.
    OneThread,
    /// `notify_waiters` wakes nobody.
    NoNotification,
    /// The method area takes an erroneous class for an initialized one.
    ForgetsFailure,
}

pub struct Threads {
    pub host: Mutex<Host<Replay>>,
    /// For each type, the list of step 7 as the text gives it.
    pub before: Vec<Vec<usize>>,
    pub fault: Option<Fault>,
    /// Whether calls at one place are one state, whatever they have been given on the way. If so, waits may also end
    /// without a notification.
    pub merges: bool,
}

/// One call of `initialize`. All that it can still do depends on its `place`.
#[derive(Clone, Debug)]
struct Call {
    place: Place,
    resumptions: Vec<Resumption>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Place {
    class: u8,
    claimed: Vec<(u8, Stage)>,
    point: Point,
    /// The lock is taken in one place before a wait, and in another after it.
    has_waited: bool,
    /// A digest of the resumptions, if calls are not merged.
    history: u64,
}

impl PartialEq for Call {
    fn eq(&self, other: &Call) -> bool {
        self.place == other.place
    }
}

impl Hash for Call {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.place.hash(hasher);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
struct Worker {
    /// Each but the first was made by the initializer that the one before it is in.
    calls: Vec<Arc<Call>>,
    /// A bit for each class that the method area says this thread is initializing, and for each lock that it holds.
    owns: u8,
    locks: u8,
}

impl Worker {
    fn point(&self) -> Option<Point> {
        self.calls.last().map(|call| call.place.point)
    }

    fn has_claimed(&self, class: u8) -> bool {
        self.calls.iter().any(|call| call.place.claimed.iter().any(|&(claimed, _)| claimed == class))
    }
}

/// What has really happened to a class, whatever the method area says.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
enum Fate {
    Untouched,
    Running,
    Returned,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct State {
    /// With [`OTHER`] for each owner.
    area: States,
    workers: [Worker; THREADS],
    fates: [Fate; TYPES],
    /// The property that the step to this state broke.
    broken: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// A thread that is idle, or in an initializer, needs a class. It may catch what that throws.
    Request(usize, u8),
    /// An initializer returns or throws.
    End(usize, Result<(), ErrorClass>),
    Continue(usize),
}

impl State {
    fn require(&mut self, property: &'static str, holds: bool) {
        self.broken = self.broken.or((!holds).then_some(property));
    }

    /// Whether `thread` may go on as if `class` were initialized.
    fn may_pass(&self, thread: usize, class: u8) -> bool {
        self.fates[usize::from(class)] == Fate::Returned || self.workers[thread].has_claimed(class)
    }

    /// The thread that `thread` must wait for. It is itself if it waits for what no other will do.
    fn awaited(&self, thread: usize) -> Option<usize> {
        let workers = &self.workers;
        match workers[thread].point()? {
            Point::Lock(class) => workers.iter().position(|worker| worker.locks >> class & 1 == 1),
            Point::Wait(class) => workers.iter().position(|worker| worker.has_claimed(class)).or(Some(thread)),
            _ => None,
        }
    }

    /// Whether `thread` waits for a thread that waits, and so on for ever.
    fn is_deadlocked(&self, thread: usize) -> bool {
        (0..THREADS).try_fold(thread, |thread, _| self.awaited(thread)).is_some()
    }

    /// If so, every deadlock is a cycle of several threads, each waiting for a class that the next is initializing.
    fn waits_are_for_others(&self) -> bool {
        (0..THREADS).all(|thread| {
            let worker = &self.workers[thread];
            self.awaited(thread) != Some(thread) && (worker.locks == 0 || worker.point() == Some(Point::Write))
        })
    }
}

impl Threads {
    /// Gives `call` one more resumption, and makes `state` what it is when the call next suspends or returns.
    fn step(&self, state: &mut State, thread: usize, class: u8, mut resumptions: Vec<Resumption>, ending: Completion) {
        let is_mine = |t: usize| state.workers[thread].owns >> t & 1 == 1 || self.fault == Some(Fault::OneThread);
        let seen: States = std::array::from_fn(|t| match state.area[t] {
            Initialization::InProgress(_) if is_mine(t) => Initialization::InProgress(ME),
            other => other,
        });
        resumptions.push(Resumption { states: seen, ending });
        let mut host = self.host.lock().unwrap();
        let (reached, written) = host.replay(class, &resumptions);

        for t in (0..TYPES).filter(|&t| written[t] != seen[t]) {
            self.write(state, thread, t, written[t]);
        }
        host.script.effects.iter().for_each(|&effect| self.apply(state, thread, effect));
        let point = match reached {
            Ok(point) => point,
            Err(ending) => return check_return(state, thread, class, &resumptions, ending),
        };
        let mut history = std::hash::DefaultHasher::new();
        resumptions
            .iter()
            .filter(|_| !self.merges)
            .for_each(|given| (given.states, outcome(given.ending)).hash(&mut history));
        let (claimed, has_waited) = (host.script.claimed.clone(), host.script.has_waited);
        let place = Place { class, claimed, point, has_waited, history: history.finish() };
        state.workers[thread].calls.push(Arc::new(Call { place, resumptions }));

        if let Point::Initializer(class) = point {
            let (t, needs) = (usize::from(class), host.script.needs.iter().filter(|need| need.0 == class));
            state.require(AT_MOST_ONCE, state.fates[t] == Fate::Untouched);
            state.require(SUPERTYPES_FIRST, needs.map(|need| usize::from(need.1)).eq(self.before[t].iter().copied()));
            state.require(SUPERTYPES_FIRST, self.before[t].iter().all(|&s| state.may_pass(thread, s as u8)));
            state.fates[t] = Fate::Running;
        }
    }

    fn write(&self, state: &mut State, thread: usize, t: usize, written: Initialization) {
        state.require(FAILURE_LASTS, !matches!(state.area[t], Initialization::Erroneous(_)));
        state.workers.iter_mut().for_each(|worker| worker.owns &= !(1 << t));
        state.area[t] = match written {
            Initialization::InProgress(_) => {
                state.workers[thread].owns |= 1 << t;
                Initialization::InProgress(OTHER)
            }
            Initialization::Erroneous(_) if self.fault == Some(Fault::ForgetsFailure) => Initialization::Done,
            Initialization::Erroneous(_) => Initialization::Erroneous(Reference::NULL),
            other => other,
        };
    }

    fn apply(&self, state: &mut State, thread: usize, effect: Effect) {
        match effect {
            Effect::Released(class) => state.workers[thread].locks &= !(1 << class),
            Effect::Failed(class) => state.fates[usize::from(class)] = Fate::Failed,
            Effect::Notified(_) if self.fault == Some(Fault::NoNotification) => {}
            Effect::Notified(class) => {
                for worker in state.workers.iter_mut().filter(|worker| worker.point() == Some(Point::Wait(class))) {
                    Arc::make_mut(worker.calls.last_mut().unwrap()).place.point = Point::Notified(class);
                }
            }
        }
    }
}

/// What must be so when a request for `class` ends.
fn check_return(state: &mut State, thread: usize, class: u8, resumptions: &[Resumption], ending: Completion) {
    let has_failed = state.fates[usize::from(class)] == Fate::Failed;
    let stated = match resumptions.iter().find_map(|given| outcome(given.ending).err()) {
        Some(thrown) if thrown.is_a(ErrorClass::Error) => Err(thrown),
        Some(_) => Err(ExceptionInInitializerError),
        None if has_failed => Err(NoClassDefFoundError),
        None => Ok(()),
    };
    state.require(FAILURE_LASTS, outcome(ending) == stated && has_failed == stated.is_err());
    state.require(NOBODY_PASSES, ending.is_err() || state.may_pass(thread, class));
}

impl Model for Threads {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        let (mut area, mut fates) = ([Initialization::Done; TYPES], [Fate::Returned; TYPES]);
        area[OBJECT + 1..self.before.len()].fill(Initialization::NotStarted);
        fates[OBJECT + 1..self.before.len()].fill(Fate::Untouched);
        vec![State { area, workers: Default::default(), fates, broken: None }]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        for (thread, worker) in state.workers.iter().enumerate().filter(|_| state.broken.is_none()) {
            let requests = (OBJECT + 1..self.before.len()).map(|class| Action::Request(thread, class as u8));
            match worker.point() {
                None => actions.extend(requests),
                Some(Point::Initializer(_)) => {
                    let endings = [Ok(()), Err(RuntimeException), Err(ErrorClass::Error)];
                    actions.extend(requests.chain(endings.map(|ending| Action::End(thread, ending))));
                }
                Some(Point::Lock(_)) if state.awaited(thread).is_some() && self.fault != Some(Fault::NoLock) => {}
                Some(Point::Wait(_)) if !self.merges => {}
                Some(_) => actions.push(Action::Continue(thread)),
            }
        }
    }

    fn next_state(&self, last: &State, action: Action) -> Option<State> {
        let mut state = last.clone();
        let mut resume = |thread: usize, ending: Result<(), ErrorClass>| {
            let Call { place, resumptions } = &*state.workers[thread].calls.pop().unwrap();
            match place.point {
                Point::Lock(class) => state.workers[thread].locks |= 1 << class,
                Point::Initializer(class) => {
                    state.fates[usize::from(class)] = if ending.is_ok() { Fate::Returned } else { Fate::Failed };
                }
                _ => {}
            }
            self.step(&mut state, thread, place.class, resumptions.clone(), ending.map_err(throw));
        };
        match action {
            Action::End(thread, ending) => resume(thread, ending),
            Action::Continue(thread) => resume(thread, Ok(())),
            Action::Request(thread, class) => self.step(&mut state, thread, class, Vec::new(), Ok(())),
        }
        // States that differ only in the numbers of their threads are one.
        state.workers.sort_by(|one, other| {
            let [places, others] = [one, other].map(|worker| worker.calls.iter().map(|call| &call.place));
            places.cmp(others).then((one.owns, one.locks).cmp(&(other.owns, other.locks)))
        });
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Threads>> {
        vec![
            Property::always(AT_MOST_ONCE, |_, state: &State| state.broken != Some(AT_MOST_ONCE)),
            Property::always(SUPERTYPES_FIRST, |_, state: &State| state.broken != Some(SUPERTYPES_FIRST)),
            Property::always(NOBODY_PASSES, |_, state: &State| state.broken != Some(NOBODY_PASSES)),
            Property::always(FAILURE_LASTS, |_, state: &State| state.broken != Some(FAILURE_LASTS)),
            Property::always(ONLY_CYCLES_DEADLOCK, |_, state: &State| state.waits_are_for_others()),
            Property::sometimes(DEADLOCK, |_, state: &State| (0..THREADS).any(|thread| state.is_deadlocked(thread))),
            Property::sometimes(SUBCLASS_SURVIVES, |threads: &Threads, state: &State| {
                let has_failed = |&s: &usize| matches!(state.area[s], Initialization::Erroneous(_));
                let survives =
                    |t: usize| state.area[t] == Initialization::Done && threads.before[t].iter().any(has_failed);
                (0..threads.before.len()).any(survives)
            }),
        ]
    }
}
