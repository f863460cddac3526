//! §4.7.9.1: the grammar of signatures, which only the class libraries and tools read.

use super::Checker;
use crate::ch4_class_file::attributes::Location;
use crate::ch4_class_file::modified_utf8::to_str;
use crate::{Referee, rule};

rule!(GRAMMAR, "4.7.9.1/grammar", ClassFormatError,
    "A signature follows the grammar for a class, a method or a field, according to where it is.", versions: 49..=u16::MAX, binds: Either);

impl<R: Referee> Checker<'_, R> {
    pub(super) fn signature(&mut self, text: &[u8], location: Location) {
        let mut parser = Parser(text);
        let (what, parsed) = match location {
            Location::Class => ("class", parser.class_signature()),
            Location::Method => ("method", parser.method_signature()),
            _ => ("field", parser.reference_type()),
        };
        check!(self, GRAMMAR, parsed.is_some() && parser.0.is_empty(), "{:?} is not a {what} signature", to_str(text));
    }
}

/// What is left to parse.
struct Parser<'t>(&'t [u8]);

impl Parser<'_> {
    fn next_is(&self, any_of: &[u8]) -> bool {
        self.0.first().is_some_and(|byte| any_of.contains(byte))
    }

    fn eat(&mut self, any_of: &[u8]) -> bool {
        self.next_is(any_of) && self.0.split_off_first().is_some()
    }

    fn expect(&mut self, any_of: &[u8]) -> Option<()> {
        self.eat(any_of).then_some(())
    }

    fn identifier(&mut self) -> Option<()> {
        let length = self.0.iter().take_while(|byte| !b".;[/<>:".contains(byte)).count();
        self.0 = &self.0[length..];
        (length > 0).then_some(())
    }

    fn class_signature(&mut self) -> Option<()> {
        self.type_parameters()?;
        loop {
            self.next_is(b"L").then(|| self.reference_type())??;
            if self.0.is_empty() {
                return Some(());
            }
        }
    }

    fn method_signature(&mut self) -> Option<()> {
        self.type_parameters()?;
        self.expect(b"(")?;
        while !self.eat(b")") {
            self.java_type()?;
        }
        if !self.eat(b"V") {
            self.java_type()?;
        }
        while self.eat(b"^") {
            self.next_is(b"LT").then(|| self.reference_type())??;
        }
        Some(())
    }

    fn type_parameters(&mut self) -> Option<()> {
        let mut more = self.eat(b"<");
        while more {
            self.identifier()?;
            self.expect(b":")?;
            // The class bound is optional, and the next parameter's name may start as a type does.
            let start = self.0;
            if self.reference_type().is_none() {
                self.0 = start;
            }
            while self.eat(b":") {
                self.reference_type()?;
            }
            more = !self.eat(b">");
        }
        Some(())
    }

    fn java_type(&mut self) -> Option<()> {
        self.expect(BASE_TYPES).or_else(|| self.reference_type())
    }

    /// Type arguments may nest thousands deep, so this counts the open lists where the grammar recurses.
    fn reference_type(&mut self) -> Option<()> {
        let mut open_lists = 0;
        loop {
            let mut in_class_type = self.type_start(open_lists > 0)?;
            let mut may_take_arguments = true;
            loop {
                if in_class_type {
                    if may_take_arguments && self.eat(b"<") {
                        open_lists += 1;
                        break;
                    }
                    if self.eat(b".") {
                        self.identifier()?;
                        may_take_arguments = true;
                        continue;
                    }
                    self.expect(b";")?;
                }
                if open_lists == 0 {
                    return Some(());
                }
                if !self.eat(b">") {
                    break;
                }
                (open_lists, in_class_type, may_take_arguments) = (open_lists - 1, true, false);
            }
        }
    }

    /// Takes a whole type, or else a class type as far as its name, which it then answers with true.
    fn type_start(&mut self, is_argument: bool) -> Option<bool> {
        if is_argument && !self.eat(b"+-") && self.eat(b"*") {
            return Some(false);
        }
        while self.eat(b"[") {
            if self.eat(BASE_TYPES) {
                return Some(false);
            }
        }
        if self.eat(b"T") {
            return self.identifier().and_then(|()| self.expect(b";")).map(|()| false);
        }
        self.expect(b"L")?;
        self.identifier()?;
        while self.eat(b"/") {
            self.identifier()?;
        }
        Some(true)
    }
}

const BASE_TYPES: &[u8] = b"BCDFIJSZ";
