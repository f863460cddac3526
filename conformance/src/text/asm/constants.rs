//! Constants, and the `.const` lines that name them or pin them to an index.

use std::borrow::Cow;

use refjvm_spec::ch4_class_file::{Constant, FieldType, PoolBuilder, modified_utf8};

use super::Assembler;
use crate::text::layout::Want;
use crate::text::lexer::{Cursor, Kind, Parsed};
use crate::text::{literals, words};

/// A constant that `.const #name` defines. It enters the pool when it is first used.
#[derive(Clone, Copy)]
pub(super) enum Named<'t> {
    Unused(Cursor<'t>),
    At(u16),
}

impl<'t> Assembler<'t> {
    /// Reads the `.const` lines of the class, before anything that could refer to them.
    pub(super) fn declare_constants(&mut self) -> Parsed<()> {
        let start = self.tokens;
        let mut pinned = Vec::new();
        for mut line in start.lines() {
            if line.accept(".bootstrapmethods") && self.class.stated_bootstrap_methods == 0 {
                let rows = line.lines().skip(1).take_while(|row| !row.peek().word().starts_with('.'));
                self.class.stated_bootstrap_methods = rows.count();
            } else if line.accept(".const") {
                let token = line.take();
                let name = token.reference().ok_or_else(|| token.expected("`#` and an index or a name"))?;
                line.expect("=")?;
                if name.starts_with(|c: char| c.is_ascii_digit()) {
                    let index = name.parse::<u16>().ok().filter(|index| (1..u16::MAX).contains(index));
                    pinned.push((
                        usize::from(index.ok_or_else(|| token.expected("an index from 1 to 65534"))?),
                        token,
                        line,
                    ));
                } else if self.named_constants.insert(name, Named::Unused(line)).is_some() {
                    return Err(token.fault("this constant is already defined"));
                }
            }
        }
        pinned.sort_by_key(|&(index, ..)| index);
        let mut pool = self.class.pool.pool().clone();
        for &(index, token, line) in &pinned {
            if index < pool.entries.len() {
                return Err(token.fault("this index is already taken (a long or a double takes two)"));
            }
            let (kind, value) = (words::constant_kind(line.peek().word()), line.peek_at(1).word());
            let number =
                literals::number(if kind.is_some() { value } else { line.peek().word() }, kind.unwrap_or(Want::Any));
            let is_wide = kind.is_none_or(Want::takes_literals) && number.is_some_and(|number| number.is_wide());
            self.spend_repeats(index - pool.entries.len(), token)?;
            // An index that nothing pins holds an empty string.
            pool.entries.resize(index, Constant::Utf8(Cow::Borrowed(b"")));
            pool.entries.resize(index + 1 + usize::from(is_wide), Constant::Unusable);
        }
        // A constant refers only to kinds of a lower rank, so each rank finds the one below it in place.
        for rank in 0..4 {
            let mut placed = Vec::new();
            let mut lines = pinned.iter().filter(|(_, _, line)| Self::rank(line) == rank).peekable();
            if lines.peek().is_none() {
                continue;
            }
            self.class.pool = PoolBuilder::from(pool);
            for &(index, _, line) in lines {
                self.tokens = line;
                placed.push((index, self.value(Want::Any)?));
                self.tokens.end_line()?;
            }
            pool = std::mem::take(&mut self.class.pool).finish();
            placed.into_iter().for_each(|(index, constant)| pool.entries[index] = constant);
        }
        self.class.pool = PoolBuilder::from(pool);
        self.tokens = start;
        Ok(())
    }

    fn rank(line: &Cursor) -> usize {
        match words::constant_kind(line.peek().word()) {
            None if line.peek().kind == Kind::Quoted => 1,
            None | Some(Want::Utf8 | Want::Int | Want::Float | Want::Long | Want::Double) => 0,
            Some(Want::Field | Want::Method | Want::InterfaceMethod | Want::Dynamic | Want::InvokeDynamic) => 2,
            Some(Want::MethodHandle) => 3,
            Some(_) => 1,
        }
    }

    /// Takes a constant and gives its index.
    pub(super) fn constant(&mut self, want: Want) -> Parsed<u16> {
        let token = self.tokens.peek();
        if self.tokens.accept("none") {
            return Ok(0);
        }
        let Some(name) = token.reference() else {
            let value = self.nested(|this| this.value(want))?;
            return Ok(self.class.pool.add(value));
        };
        self.tokens.take();
        match self.named_constants.get(name).copied() {
            Some(Named::At(index)) => Ok(index),
            Some(Named::Unused(definition)) => {
                let resume = std::mem::replace(&mut self.tokens, definition);
                let index = self.nested(|this| this.constant(Want::Any))?;
                self.tokens.end_line()?;
                self.tokens = resume;
                self.named_constants.insert(name, Named::At(index));
                Ok(index)
            }
            None => name.parse().map_err(|_| token.fault("this is neither an index nor a name that `.const` defines")),
        }
    }

    /// Takes a constant, adding only its parts to the pool.
    fn value(&mut self, want: Want) -> Parsed<Constant<'static>> {
        let is_member = matches!(want, Want::Field | Want::Method | Want::InterfaceMethod);
        let may_name_kind =
            want.takes_literals() || is_member || matches!(want, Want::MethodHandle | Want::InvokeDynamic);
        let named = words::constant_kind(self.tokens.peek().word()).filter(|_| may_name_kind);
        if named.is_some() {
            self.tokens.take();
        }
        Ok(match named.unwrap_or(want) {
            Want::Utf8 | Want::Text => {
                let token = self.tokens.peek();
                let bytes = self.tokens.bytes("a name or a string")?;
                if bytes.len() > usize::from(u16::MAX) {
                    return Err(token.fault(format_args!("this takes {} bytes; a constant holds 65535", bytes.len())));
                }
                Constant::Utf8(bytes.into())
            }
            Want::String => Constant::String { string_index: self.constant(Want::Utf8)? },
            Want::Class => Constant::Class { name_index: self.constant(Want::Utf8)? },
            Want::Module => Constant::Module { name_index: self.constant(Want::Utf8)? },
            Want::Package => Constant::Package { name_index: self.constant(Want::Utf8)? },
            Want::MethodType => Constant::MethodType { descriptor_index: self.constant(Want::Utf8)? },
            Want::NameAndType => {
                let (name_index, descriptor_index) = self.name_and_descriptor()?;
                Constant::NameAndType { name_index, descriptor_index }
            }
            kind @ (Want::Field | Want::Method | Want::InterfaceMethod) => {
                let (class_index, name_and_type_index) = self.member_reference()?;
                match kind {
                    Want::Field => Constant::Fieldref { class_index, name_and_type_index },
                    Want::Method => Constant::Methodref { class_index, name_and_type_index },
                    _ => Constant::InterfaceMethodref { class_index, name_and_type_index },
                }
            }
            Want::MethodHandle => {
                let reference_kind = self.reference_kind()?;
                Constant::MethodHandle {
                    reference_kind,
                    reference_index: self.constant(words::handle_target(reference_kind))?,
                }
            }
            kind @ (Want::Dynamic | Want::InvokeDynamic) => {
                let bootstrap_method_attr_index = self.bootstrap_method()?;
                let name_and_type_index = self.constant(Want::NameAndType)?;
                match kind {
                    Want::Dynamic => Constant::Dynamic { bootstrap_method_attr_index, name_and_type_index },
                    _ => Constant::InvokeDynamic { bootstrap_method_attr_index, name_and_type_index },
                }
            }
            _ if named.is_none() && self.tokens.peek().kind == Kind::Quoted => self.value(Want::String)?,
            numeric => {
                let token = self.tokens.take();
                let what = "a number in range, a string, or a kind of constant such as `Class`";
                literals::number(token.word(), numeric).ok_or_else(|| token.expected(what))?
            }
        })
    }

    fn utf8(&mut self, text: &str) -> u16 {
        self.class.pool.utf8(modified_utf8::from_str(text))
    }

    /// `NAME DESCRIPTOR`, `NAME : DESCRIPTOR`, or a method's name and descriptor as one word.
    pub(super) fn name_and_descriptor(&mut self) -> Parsed<(u16, u16)> {
        let word = self.tokens.peek().word();
        if let Some(at @ 1..) = word.find('(') {
            self.tokens.take();
            return Ok((self.utf8(&word[..at]), self.utf8(&word[at..])));
        }
        let name = self.constant(Want::Utf8)?;
        Ok((name, self.descriptor()?))
    }

    fn descriptor(&mut self) -> Parsed<u16> {
        self.tokens.accept(":");
        if !self.tokens.has(1) {
            return Err(self.tokens.peek().expected("a descriptor"));
        }
        self.constant(Want::Utf8)
    }

    /// Jasmin's `CLASS/NAME DESCRIPTOR` or `CLASS/NAME(...)R`, or Krakatau's `CLASS NAME DESCRIPTOR`.
    fn member_reference(&mut self) -> Parsed<(u16, u16)> {
        let [first, second, third] = [0, 1, 2].map(|ahead| self.tokens.peek_at(ahead).word());
        let is_descriptor = |word: &str| word.starts_with('(') || FieldType::parse(word.as_bytes()).is_some();
        let (path, descriptor) = first.split_at(first.find('(').unwrap_or(first.len()));
        let ends_after_second = !self.tokens.has(3)
            && second.find('(').is_none_or(|at| at == 0)
            && self.tokens.peek_at(1).reference().is_none();
        let is_joined = !descriptor.is_empty()
            || second == ":"
            || ends_after_second
            || is_descriptor(second) && !is_descriptor(third);
        let Some((class, name)) = path.rsplit_once(['/', '.']).filter(|_| is_joined) else {
            if !descriptor.is_empty() {
                return Err(self.tokens.peek().expected("a class before the method's name, as in `a/B/m()V`"));
            }
            return Ok((self.constant(Want::Class)?, self.constant(Want::NameAndType)?));
        };
        self.tokens.take();
        let class = self.class.pool.class(modified_utf8::from_str(class));
        let name_index = self.utf8(name);
        let descriptor_index = if descriptor.is_empty() { self.descriptor()? } else { self.utf8(descriptor) };
        Ok((class, self.class.pool.add(Constant::NameAndType { name_index, descriptor_index })))
    }

    fn reference_kind(&mut self) -> Parsed<u8> {
        let word = self.tokens.peek().word().trim_start_matches("REF_");
        match words::REFERENCE_KINDS.iter().position(|kind| kind.eq_ignore_ascii_case(word)) {
            Some(position) => {
                self.tokens.take();
                Ok(position as u8 + 1)
            }
            None => self.tokens.number("a kind of method handle such as `invokeStatic`"),
        }
    }

    /// `bootstrap INDEX :`, or `HANDLE ARGUMENT... :`.
    fn bootstrap_method(&mut self) -> Parsed<u16> {
        let start = self.tokens.peek();
        if self.tokens.accept("bootstrap") {
            let index = self.tokens.number("an index in BootstrapMethods")?;
            self.tokens.accept(":");
            return Ok(index);
        }
        let handle = self.constant(Want::MethodHandle)?;
        let mut arguments = Vec::new();
        while !self.tokens.accept(":") {
            if !self.tokens.has(1) {
                return Err(
                    start.fault("after the bootstrap method and its arguments come `:`, a name and a descriptor")
                );
            }
            arguments.push(self.constant(Want::Any)?);
        }
        Ok(self.class.bootstrap_method(handle, &arguments))
    }
}
