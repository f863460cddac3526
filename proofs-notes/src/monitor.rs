//! Watches the checked engine run the class under test, and notes the first thing that goes wrong.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use refjvm::machine::{self, Ending, Engine, Event, FrameView, Options};
use refjvm::spec::ch2_structure::{Kind, Reference, Value};
use refjvm::spec::ch4_class_file::stack_map::TypeInfo;

use crate::ghost::Ghost;
use crate::predictions::{Predictions, State, Type};
use crate::{SUBJECT, operands};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Progress fails: the engine can neither take a step nor throw.
    Stuck(String),
    /// Progress fails: the step would break a structural constraint (§4.9.2).
    Misuse(String),
    /// Preservation fails: a frame does not have the types that the verifier predicted.
    Misfit(String),
    /// Preservation fails: the verifier predicted nothing for an instruction that ran. Any other fault comes first.
    Unforeseen(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Fault::Stuck(what) | Fault::Misuse(what) | Fault::Misfit(what) | Fault::Unforeseen(what)) = self;
        f.write_str(what)
    }
}

pub struct Run {
    pub ending: Ending,
    pub fault: Option<Fault>,
    /// The method and offset of each instruction of the class under test, in the order of execution.
    pub steps: Vec<(u16, u32)>,
}

#[derive(Default)]
struct Monitor {
    predictions: Predictions,
    /// By the depth of the frame.
    ghosts: Vec<Ghost>,
    fault: Option<Fault>,
    unforeseen: Option<Fault>,
    steps: Vec<(u16, u32)>,
}

pub(crate) fn run(options: Options, predictions: Predictions) -> Run {
    let monitor = Rc::new(RefCell::new(Monitor { predictions, ..Monitor::default() }));
    let watcher = Rc::clone(&monitor);
    let witness = move |_, event: Event| match event {
        Event::Executing { frame, .. } if *frame.area[frame.method.class].name == *SUBJECT.as_bytes() => {
            watcher.borrow_mut().watch(&frame)
        }
        _ => {}
    };
    let ending = machine::run(Options { engine: Engine::Checked, witness: Some(Box::new(witness)), ..options }).ending;
    let Monitor { fault, unforeseen, steps, .. } = monitor.take();
    let stuck = matches!(ending, Ending::Stuck(_) | Ending::Fatal(_)).then(|| Fault::Stuck(ending.to_string()));
    Run { fault: fault.or(stuck).or(unforeseen), ending, steps }
}

impl Monitor {
    fn watch(&mut self, frame: &FrameView) {
        let (method, offset) = (frame.method.index, frame.instruction.offset);
        self.steps.push((method, offset));
        self.ghosts.resize_with(self.ghosts.len().max(frame.depth + 1), Ghost::default);
        let ghost = &mut self.ghosts[frame.depth];
        ghost.arrive(frame);
        let at = |what: &str| format!("{what} at offset {offset} of method {method}");
        let fit = match self.predictions.at(method.into(), offset) {
            Some(state) => fits(frame, ghost, &self.predictions, state),
            None => {
                self.unforeseen.get_or_insert_with(|| Fault::Unforeseen(at("the verifier has no type state")));
                Ok(())
            }
        };
        if let Err(fault) = fit
            .map_err(|what| Fault::Misfit(at(&what)))
            .and_then(|()| operands::check(frame, ghost).map_err(|what| Fault::Misuse(at(what))))
        {
            self.fault.get_or_insert(fault);
        }
    }
}

/// Whether the frame has the predicted types.
fn fits(frame: &FrameView, ghost: &Ghost, predictions: &Predictions, state: State) -> Result<(), String> {
    let height = frame.slots().len() - frame.max_locals;
    if height != state.stack.len() {
        return Err(format!("the stack has height {height}, not {}", state.stack.len()));
    }
    if ghost.awaits_constructor && !state.this_uninit {
        return Err("this is taken to be initialized".into());
    }
    let locals = state.locals.iter().zip(frame.slots().take(frame.max_locals).chain(std::iter::repeat(None)));
    let stack = state.stack.iter().zip(frame.slots().skip(frame.max_locals));
    let has_type = |value: Option<Value>, held: Type| {
        let (kind, object) = (value.map(|value| value.kind), value.and_then(Value::get::<Reference>));
        match held {
            Type::Plain(TypeInfo::Top) => true,
            Type::Plain(TypeInfo::Integer) => kind == Some(Kind::Int),
            Type::Plain(TypeInfo::Float) => kind == Some(Kind::Float),
            Type::Plain(TypeInfo::Long) => kind == Some(Kind::Long),
            Type::Plain(TypeInfo::Double) => kind == Some(Kind::Double),
            Type::Plain(TypeInfo::Null) => object == Some(Reference::NULL),
            Type::Plain(origin) => object.and_then(|object| ghost.origin(object)) == Some(origin),
            Type::ReturnAddress(_) => kind == Some(Kind::ReturnAddress),
            Type::Named(number) => ghost.is_value_of(frame, value, predictions.named(number)),
        }
    };
    match locals.chain(stack).find(|&(&held, value)| !has_type(value, held)) {
        Some((&held, value)) => Err(format!("a slot of type {} holds {value:?}", predictions.spell(held))),
        None => Ok(()),
    }
}
