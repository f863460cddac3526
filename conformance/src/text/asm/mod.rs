//! The assembler: classes, fields and methods.

mod attributes;
mod code;
mod constants;
mod frames;

use memchr::memmem;
use refjvm_spec::ch4_class_file::attributes::ConstantValue;
use refjvm_spec::ch4_class_file::{AccessFlags, Member, Predefined, Version, modified_utf8, names};
use rustc_hash::FxHashMap;

use self::code::{Body, Labels};
use self::constants::Named;
use super::layout::{MAX_DEPTH, Want};
use super::lexer::{self, Cursor, Kind, Parsed, Token};
use super::{FORMAT_VERSION, literals, words};
use crate::builder::{BuildError, ClassBuilder, Hierarchy, Library, NamedClass};

/// How many instructions and constants one file may make without writing them, by `.repeat` and by gaps in a pool.
const MAX_REPEATS: usize = 1 << 22;

struct Assembler<'t> {
    tokens: Cursor<'t>,
    class: ClassBuilder,
    named_constants: FxHashMap<&'t str, Named<'t>>,
    labels: Labels<'t>,
    depth: usize,
    repeats_left: usize,
    /// The `.class` directive.
    header: Token<'t>,
    /// For each method, its directive and the instruction at each offset.
    places: Vec<(Token<'t>, Vec<(u32, Token<'t>)>)>,
    file_name: Option<Vec<u8>>,
    /// The bytes of a `.rawclass`.
    raw: Option<Vec<u8>>,
    edits: Vec<(Token<'t>, Edit)>,
}

/// A change to the finished bytes.
enum Edit {
    Append(Vec<u8>),
    Truncate(usize),
    Overwrite(usize, Vec<u8>),
    Replace(Vec<u8>, Vec<u8>),
}

pub fn assemble(text: &str, library: &dyn Library) -> Parsed<Vec<NamedClass>> {
    let tokens = lexer::tokens(text)?;
    let mut repeats_left = MAX_REPEATS;
    let mut classes = Vec::new();
    for tokens in split_classes(Cursor::new(&tokens))? {
        let mut assembler = Assembler::new(tokens, repeats_left);
        assembler.class()?;
        repeats_left = assembler.repeats_left;
        classes.push(assembler);
    }
    let hierarchy = Hierarchy::new(classes.iter().map(|assembler| &assembler.class), library);
    classes.into_iter().map(|assembler| assembler.finish(&hierarchy)).collect()
}

/// A class runs from the header lines just before its `.class` to its `.end class`, or to the next class.
fn split_classes(all: Cursor) -> Parsed<Vec<Cursor>> {
    let mut starts = Vec::new();
    let mut header = None;
    let mut is_open = false;
    for mut line in all.lines() {
        let start = line;
        let first = line.take();
        match first.word() {
            ".format" | ".version" | ".bytecode" | ".source" => {
                if first.word() == ".format" && line.number::<u16>("a format version")? != FORMAT_VERSION {
                    return Err(first.fault(format_args!("only format {FORMAT_VERSION} is supported; update refjvm")));
                }
                header.get_or_insert(start);
            }
            ".class" | ".interface" | ".rawclass" => {
                starts.push(header.take().unwrap_or(start));
                is_open = true;
            }
            _ if !is_open => return Err(first.expected("`.class`")),
            word => (header, is_open) = (None, word != ".end" || !line.accept("class")),
        }
    }
    if starts.is_empty() {
        return Err(all.peek().fault("there is no `.class` in this file"));
    }
    let ends = starts.iter().skip(1).map(Some).chain([None]);
    Ok(starts.iter().zip(ends).map(|(&start, end)| end.map_or(start, |&end| start.until(end))).collect())
}

impl<'t> Assembler<'t> {
    fn new(tokens: Cursor<'t>, repeats_left: usize) -> Assembler<'t> {
        Assembler {
            tokens,
            class: ClassBuilder::default(),
            named_constants: FxHashMap::default(),
            labels: Labels::default(),
            depth: 0,
            repeats_left,
            header: tokens.peek(),
            places: Vec::new(),
            file_name: None,
            raw: None,
            edits: Vec::new(),
        }
    }

    fn class(&mut self) -> Parsed<()> {
        self.declare_constants()?;
        let mut super_class = None;
        while self.tokens.peek().kind != Kind::End {
            let line = self.tokens;
            let first = self.tokens.take();
            match first.word() {
                ".format" | ".const" => self.tokens.skip_to_line_end(),
                ".version" | ".bytecode" => self.class.version = self.version()?,
                ".class" | ".interface" => {
                    self.header = first;
                    self.class.access_flags = self.flags(|tokens| !tokens.has(2))?;
                    if first.word() == ".interface" {
                        self.class.access_flags |= AccessFlags::INTERFACE | AccessFlags::ABSTRACT;
                    }
                    self.class.this_class = self.constant(Want::Class)?;
                }
                ".rawclass" => {
                    self.file_name = Some(self.tokens.bytes("a class name")?);
                    self.raw = Some(Vec::new());
                }
                ".file" => self.file_name = Some(self.tokens.bytes("a class name")?),
                ".super" if super_class.is_some() => return Err(first.fault("this class already has a `.super`")),
                ".super" => super_class = Some(self.constant(Want::Class)?),
                ".implements" => loop {
                    let interface = self.constant(Want::Class)?;
                    self.class.interfaces.push(interface);
                    if !self.tokens.has(1) {
                        break;
                    }
                },
                ".field" => self.field()?,
                ".method" => self.method(first)?,
                ".bytes" | ".truncate" | ".patch" => {
                    let edit = self.edit(first.word())?;
                    self.edits.push((first, edit));
                }
                ".end" => self.tokens.expect("class")?,
                _ => {
                    self.tokens = line;
                    let attribute = self.attribute("a directive of a class")?;
                    self.class.attributes.push(attribute);
                }
            }
            self.tokens.end_line()?;
        }
        let is_root = self.class.name() == Some(names::OBJECT) || self.class.access_flags.contains(AccessFlags::MODULE);
        self.class.super_class =
            super_class.unwrap_or_else(|| if is_root { 0 } else { self.class.pool.class(names::OBJECT) });
        Ok(())
    }

    /// `61`, `61 0` or `61.0`.
    fn version(&mut self) -> Parsed<Version> {
        if let Some((major, minor)) = self.tokens.peek().word().split_once('.') {
            let token = self.tokens.take();
            let version = major.parse().ok().zip(minor.parse().ok()).map(|(major, minor)| Version::new(major, minor));
            return version.ok_or_else(|| token.expected("a version such as 61.0"));
        }
        let major = self.tokens.number("a major version")?;
        Ok(Version::new(major, if self.tokens.has(1) { self.tokens.number("a minor version")? } else { 0 }))
    }

    /// Takes flags for as long as `is_name` does not claim what comes next.
    fn flags(&mut self, is_name: impl Fn(&Cursor) -> bool) -> Parsed<AccessFlags> {
        let mut flags = AccessFlags::empty();
        while !is_name(&self.tokens) {
            let word = self.tokens.peek().word();
            if let Some(flag) = words::flag(word) {
                self.tokens.take();
                flags |= flag;
            } else if literals::integer(word).is_some() {
                flags |= AccessFlags::from_bits_retain(self.tokens.number("flags")?);
            } else {
                break;
            }
        }
        Ok(flags)
    }

    /// A field or method, whose name and descriptor take at least `needed` tokens.
    fn member(&mut self, needed: usize) -> Parsed<Member<'static>> {
        let access_flags = self.flags(|tokens| {
            let [second, third] = [1, 2].map(|ahead| tokens.peek_at(ahead).word());
            match second.find('(') {
                Some(descriptor_start) => descriptor_start == 0,
                None => !tokens.has(needed + 1) || second == ":" || third == "=",
            }
        })?;
        let name = self.tokens.peek();
        let (name_index, descriptor_index) = self.name_and_descriptor()?;
        if self.tokens.has(1) && !matches!(self.tokens.peek().word(), "=" | ".fieldattributes") {
            return Err(name.expected("a flag, or a name and a descriptor that end the line"));
        }
        Ok(Member { access_flags, name_index, descriptor_index, ..Member::default() })
    }

    fn field(&mut self) -> Parsed<()> {
        let mut field = self.member(2)?;
        let equals = self.tokens.peek();
        if self.tokens.accept("=") {
            let want = Want::of_field(self.class.pool.pool().utf8(field.descriptor_index).unwrap_or_default());
            let value = ConstantValue { constantvalue_index: self.constant(want)? };
            field.attributes.to_mut().push(self.class.pool.attribute(&value).map_err(|error| equals.fault(error))?);
        }
        self.tokens.accept(".fieldattributes");
        // The lines that follow are the field's only if something closes them.
        let closes = |line: &mut Cursor| line.accept(".end field") || line.accept(".end fieldattributes");
        let later = self.tokens.lines().skip(1);
        if later
            .take_while(|line| !matches!(line.peek().word(), ".field" | ".method"))
            .any(|mut line| closes(&mut line))
        {
            self.tokens.end_line()?;
            while !closes(&mut self.tokens) {
                field.attributes.to_mut().push(self.attribute("an attribute or `.end field`")?);
                self.tokens.end_line()?;
            }
        }
        self.class.fields.push(field);
        Ok(())
    }

    fn method(&mut self, directive: Token<'t>) -> Parsed<()> {
        let method = self.member(1)?;
        let index = self.class.methods.len();
        self.class.methods.push(method);
        self.places.push((directive, Vec::new()));
        let mut body: Option<Body> = None;
        loop {
            self.tokens.end_line()?;
            let first = self.tokens.peek();
            if self.tokens.accept(".end method") {
                return body.map_or(Ok(()), |body| self.close_body(body));
            } else if first.kind == Kind::End || matches!(first.word(), ".method" | ".field") {
                return Err(directive.fault("this method has no `.end method`"));
            } else if self.tokens.accept(".end code") {
                self.close_body(body.take().ok_or_else(|| first.fault("there is no `.code` to end"))?)?;
            } else if self.tokens.accept(".throws") {
                let mut attributes = std::mem::take(&mut self.class.methods[index].attributes);
                while self.tokens.has(1) {
                    let class = self.constant(Want::Class)?;
                    self.append_row(attributes.to_mut(), Predefined::Exceptions, &class.to_be_bytes())?;
                }
                self.class.methods[index].attributes = attributes;
            } else if self.is_for_method(body.as_ref()) {
                let attribute = self.attribute("a directive of a method")?;
                self.class.methods[index].attributes.to_mut().push(attribute);
            } else {
                let body = body.get_or_insert_with(|| self.open_body(index));
                self.code_line(body)?;
            }
        }
    }

    fn edit(&mut self, directive: &str) -> Parsed<Edit> {
        Ok(match directive {
            ".bytes" => Edit::Append(self.data()?),
            ".truncate" => Edit::Truncate(self.tokens.number("a number of bytes")?),
            _ if self.tokens.peek().kind == Kind::Quoted => Edit::Replace(self.tokens.bytes("bytes")?, self.data()?),
            _ => Edit::Overwrite(self.tokens.number("an offset or the bytes to replace")?, self.data()?),
        })
    }

    fn spend_repeats(&mut self, count: usize, token: Token) -> Parsed<()> {
        let too_many = || token.fault(format_args!("a file may repeat or skip at most {MAX_REPEATS} items"));
        self.repeats_left = self.repeats_left.checked_sub(count).ok_or_else(too_many)?;
        Ok(())
    }

    /// Runs `parse` one level deeper.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            return Err(self.tokens.peek().fault(format_args!("this is nested deeper than the limit of {MAX_DEPTH}")));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn finish(self, hierarchy: &Hierarchy) -> Parsed<NamedClass> {
        let locate = |error: BuildError| {
            let Some((method, instructions)) = error.method.and_then(|index| self.places.get(index)) else {
                return self.header.fault(error.problem);
            };
            let instruction = instructions.iter().rfind(|(offset, _)| Some(*offset) <= error.offset);
            instruction.map_or(*method, |&(_, token)| token).fault(error.problem)
        };
        let mut class = match self.raw {
            Some(bytes) => NamedClass { name: String::new(), bytes },
            None => self.class.build_in(hierarchy).map_err(locate)?,
        };
        if let Some(name) = self.file_name {
            class.name = modified_utf8::to_str(&name).into_owned();
        }
        for (token, edit) in self.edits {
            edit.apply(&mut class.bytes).map_err(|message| token.fault(message))?;
        }
        Ok(class)
    }
}

impl Edit {
    fn apply(self, bytes: &mut Vec<u8>) -> Result<(), String> {
        let length = bytes.len();
        let too_short = || format!("the class has only {length} bytes");
        match self {
            Edit::Append(more) => bytes.extend(more),
            Edit::Truncate(count) => bytes.truncate(length.checked_sub(count).ok_or_else(too_short)?),
            Edit::Overwrite(at, new) => {
                bytes
                    .get_mut(at..)
                    .and_then(|tail| tail.get_mut(..new.len()))
                    .ok_or_else(too_short)?
                    .copy_from_slice(&new);
            }
            Edit::Replace(old, new) => {
                let at = memmem::find(bytes, &old).ok_or("the bytes to replace do not occur in the class")?;
                if memmem::rfind(bytes, &old) != Some(at) {
                    return Err("the bytes to replace occur more than once; give more of those around them".into());
                }
                bytes.splice(at..at + old.len(), new);
            }
        }
        Ok(())
    }
}
