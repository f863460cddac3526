//! A method that builds one frame and then executes one instruction in it.

use std::fmt::Write;

use super::universe::{ADDRESS, FIRST_KEPT, KEPT, THIS, TOP, Type};
use super::{Context, INFERENCE, VOID, class};

/// One entry a value. The stack is listed from the bottom.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub locals: Vec<Type>,
    pub stack: Vec<Type>,
}

impl Frame {
    pub fn holds(&self, held: Type) -> bool {
        self.locals.contains(&held) || self.stack.contains(&held)
    }

    /// Inference never has `top` on the stack, and type checking has no return addresses.
    pub fn exists_at(&self, version: u16) -> bool {
        if version == INFERENCE { !self.stack.contains(&TOP) } else { !self.holds(ADDRESS) }
    }

    /// Code that fills the variables and the stack. Its labels start with `tag`.
    pub fn set_up(&self, tag: &str) -> String {
        let (mut code, mut index) = (String::new(), 0);
        for &held in &self.locals {
            if held != TOP {
                code += &format!("{}, {}store {index}, ", held.push(&format!("{tag}L{index}")), held.prefix());
            }
            index += held.slots();
        }
        self.stack.iter().enumerate().fold(code, |code, (at, held)| code + &held.push(&format!("{tag}S{at}")) + ", ")
    }
}

/// The uninitialized objects that some frames need.
pub struct Kept([bool; 3]);

impl Kept {
    pub fn by(frames: &[&Frame]) -> Kept {
        Kept(KEPT.map(|(kept, _)| frames.iter().any(|frame| frame.holds(kept))))
    }

    pub fn set_up(&self) -> String {
        let needed = (FIRST_KEPT..).zip(KEPT).zip(self.0).filter(|(_, is_needed)| *is_needed);
        needed.map(|((index, (_, code)), _)| format!("{code}, astore {index}, ")).collect()
    }

    pub fn context(&self) -> Context {
        if self.0[0] { Context::Constructor } else { VOID }
    }

    /// The last instructions of a path. They accept any frame.
    pub fn end(&self) -> &'static str {
        if self.0[0] { "aconst_null, athrow" } else { "return" }
    }

    /// The stack map frame for `frame` and the kept objects.
    fn state(&self, frame: &Frame) -> String {
        let mut locals = frame.locals.clone();
        if self.0.contains(&true) {
            locals.extend((locals.iter().map(|held| held.slots()).sum()..FIRST_KEPT).map(|_| TOP));
            locals.extend(KEPT.iter().zip(self.0).map(|(&(kept, _), is_needed)| if is_needed { kept } else { TOP }));
        }
        let list = |types: &[Type]| types.iter().flat_map(|held| [" ", held.0]).collect::<String>();
        format!(".stack full locals{} stack{}", list(&locals), list(&frame.stack))
    }
}

/// The handler that covers the instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Handler {
    Absent,
    /// It catches everything, and its frame has the instruction's variables.
    KeepsLocals,
    /// It catches this class, and has just this frame.
    Stated(&'static str, Frame),
}

#[derive(Clone, Debug)]
pub struct Probe<'a> {
    pub version: u16,
    pub frame: Frame,
    pub before: &'a str,
    /// It may jump to `Target`.
    pub code: &'a str,
    pub falls_through: bool,
    pub target: Option<Frame>,
    pub handler: Handler,
    pub returns: &'static str,
    pub max_stack: u16,
    pub max_locals: u16,
}

impl<'a> Probe<'a> {
    pub fn new(version: u16, frame: Frame, code: &'a str) -> Probe<'a> {
        let (target, handler) = (None, Handler::Absent);
        Probe {
            version,
            frame,
            before: "",
            code,
            falls_through: false,
            target,
            handler,
            returns: "V",
            max_stack: 16,
            max_locals: 10,
        }
    }

    /// The class. The code under test is its line 1.
    pub fn text(&self) -> String {
        let stated = if let Handler::Stated(_, frame) = &self.handler { Some(frame) } else { None };
        let kept = Kept::by(&[&self.frame].into_iter().chain(&self.target).chain(stated).collect::<Vec<_>>());
        let state =
            |kept: &Kept, frame: &Frame| if self.version == INFERENCE { String::new() } else { kept.state(frame) };
        let Probe { max_stack, max_locals, before, code, .. } = self;
        let mut body = format!(".limit stack {max_stack}, .limit locals {max_locals}, {}", kept.set_up());
        _ = write!(
            body,
            "{}{}, {before}, .line 1, Step:, {code}, After:, ",
            self.frame.set_up(""),
            state(&kept, &self.frame)
        );
        if self.falls_through {
            _ = write!(body, "{}, ", kept.end());
        }
        if let Some(target) = &self.target {
            _ = write!(body, "Target:, {}, {}, ", state(&kept, target), kept.end());
        }
        let thrown = Frame { locals: self.frame.locals.clone(), stack: vec![Type("java/lang/Throwable")] };
        let handler = match &self.handler {
            Handler::Absent => None,
            Handler::KeepsLocals => Some(("all", state(&kept, &thrown))),
            Handler::Stated(caught, frame) => Some((*caught, state(&Kept([false; 3]), frame))),
        };
        if let Some((caught, state)) = handler {
            _ = write!(body, ".catch {caught} from Step to After using Caught, Caught:, {state}, aconst_null, athrow");
        }
        let context = if self.returns == "V" { kept.context() } else { Context::Static { returns: self.returns } };
        class(self.version, context, &body)
    }

    /// Only a constructor has an uninitialized `this`, and it returns nothing.
    pub fn exists(&self) -> bool {
        self.frame.exists_at(self.version) && (self.returns == "V" || !self.frame.holds(THIS))
    }
}
