//! Splitting text into tokens, and stepping through them.

use std::fmt::Display;
use std::ops::Range;

use super::literals;

pub const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Anything up to white space. A colon at its end is a word of its own.
    Word,
    /// A string with its quotes, and perhaps `b` or `x` before them.
    Quoted,
    /// One or more line ends.
    Newline,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub at: usize,
}

#[derive(Debug)]
pub struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

pub type Parsed<T> = Result<T, Fault>;

impl<'t> Token<'t> {
    /// The text of a word; empty for any other token.
    pub fn word(self) -> &'t str {
        if self.kind == Kind::Word { self.text } else { "" }
    }

    pub fn ends_line(self) -> bool {
        matches!(self.kind, Kind::Newline | Kind::End)
    }

    /// What follows the `#` of `#12` or `#name`, or lies inside Krakatau's `[12]`.
    pub fn reference(self) -> Option<&'t str> {
        self.word().strip_prefix('#').or_else(|| self.word().strip_circumfix('[', ']'))
    }

    pub fn fault(self, message: impl Display) -> Fault {
        Fault { span: self.at..self.at + self.text.len(), message: message.to_string() }
    }

    pub fn expected(self, what: impl Display) -> Fault {
        self.fault(match self.kind {
            Kind::Newline => format!("expected {what} before the end of the line"),
            Kind::End => format!("expected {what} before the end of the class"),
            _ => format!("expected {what}, found `{}`", self.text.chars().take(80).collect::<String>()),
        })
    }
}

/// The tokens of `text`. Each line that has any ends with a `Newline`.
pub fn tokens(text: &str) -> Parsed<Vec<Token<'_>>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 4);
    let mut at = 0;
    let is_line_end = |c| c == '\n' || c == '\r';
    loop {
        // Files that were joined end to end have byte order marks inside.
        at += text.as_bytes()[at..].iter().take_while(|&&byte| byte == b' ').count();
        let rest =
            text[at..].trim_start_matches(|c: char| !is_line_end(c) && c.is_whitespace() || c == BYTE_ORDER_MARK);
        at = text.len() - rest.len();
        let token = move |kind, range: Range<usize>| Token { kind, at: at + range.start, text: &rest[range] };
        at += match rest.as_bytes() {
            [] | [b'\n' | b'\r', ..] => {
                match tokens.last() {
                    Some(last) if last.word() == "\\" => drop(tokens.pop()),
                    Some(last) if last.kind != Kind::Newline => tokens.push(token(Kind::Newline, 0..0)),
                    _ => {}
                }
                if rest.is_empty() {
                    tokens.extend(
                        tokens.last().is_some_and(|last| !last.ends_line()).then(|| token(Kind::Newline, 0..0)),
                    );
                    return Ok(tokens);
                }
                if rest.starts_with("\r\n") { 2 } else { 1 }
            }
            [b';', ..] => rest.find(is_line_end).unwrap_or(rest.len()),
            [b'"' | b'\'', ..] | [b'b' | b'x', b'"' | b'\'', ..] => {
                let unclosed = || token(Kind::Quoted, 0..1).fault("this string has no closing quote on its line");
                let length = quoted_length(rest.as_bytes()).ok_or_else(unclosed)?;
                tokens.push(token(Kind::Quoted, 0..length));
                length
            }
            _ => {
                let plain = rest.bytes().take_while(u8::is_ascii_graphic).count();
                let length = rest[plain..].find(char::is_whitespace).map_or(rest.len(), |more| plain + more);
                let colon = usize::from(length > 1 && rest[..length].ends_with(':'));
                tokens.push(token(Kind::Word, 0..length - colon));
                length - colon
            }
        };
    }
}

fn quoted_length(text: &[u8]) -> Option<usize> {
    let open = usize::from(text[0].is_ascii_alphabetic());
    let mut escaped = false;
    for (at, &byte) in text.iter().enumerate().skip(open + 1) {
        match byte {
            b'\n' | b'\r' => break,
            _ if byte == text[open] && !escaped => return Some(at + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    None
}

/// The tokens that are still to be read. Copy it to come back later.
#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    rest: &'t [Token<'t>],
    end: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(tokens: &'t [Token<'t>]) -> Cursor<'t> {
        Cursor { rest: tokens, end: tokens.last().map_or(0, |last| last.at) }
    }

    pub fn peek_at(&self, ahead: usize) -> Token<'t> {
        self.rest.get(ahead).copied().unwrap_or(Token { kind: Kind::End, text: "", at: self.end })
    }

    pub fn peek(&self) -> Token<'t> {
        self.peek_at(0)
    }

    pub fn take(&mut self) -> Token<'t> {
        let token = self.peek();
        self.rest = self.rest.get(1..).unwrap_or_default();
        token
    }

    /// Whether at least `count` more tokens are on this line.
    pub fn has(&self, count: usize) -> bool {
        (0..count).all(|ahead| !self.peek_at(ahead).ends_line())
    }

    /// Takes the words of `phrase` if they all come next.
    #[inline]
    pub fn accept(&mut self, phrase: &str) -> bool {
        let mut after = *self;
        // Most attempts fail at once.
        let found = self.peek().text.as_bytes().first() == phrase.as_bytes().first()
            && phrase.as_bytes().split(|&byte| byte == b' ').all(|word| after.take().word().as_bytes() == word);
        if found {
            *self = after;
        }
        found
    }

    pub fn expect(&mut self, phrase: &str) -> Parsed<()> {
        self.accept(phrase).ok_or_else(|| self.peek().expected(format_args!("`{phrase}`")))
    }

    pub fn end_line(&mut self) -> Parsed<()> {
        let token = self.take();
        token.ends_line().ok_or_else(|| token.expected("the end of the line"))
    }

    /// The start of this line and of each later one.
    pub fn lines(mut self) -> impl Iterator<Item = Cursor<'t>> {
        std::iter::from_fn(move || {
            let line = Some(self).filter(|line| !line.rest.is_empty())?;
            while !self.take().ends_line() {}
            Some(line)
        })
    }

    pub fn skip_to_line_end(&mut self) {
        while self.has(1) {
            self.take();
        }
    }

    /// The tokens from here up to `end`.
    pub fn until(self, end: Cursor<'t>) -> Cursor<'t> {
        Cursor::new(&self.rest[..self.rest.len() - end.rest.len()])
    }

    /// Takes a whole number that fits `N`. `what` names it in an error.
    pub fn number<N: TryFrom<i128>>(&mut self, what: &str) -> Parsed<N> {
        let token = self.take();
        let number = literals::integer(token.word()).ok_or_else(|| token.expected(what))?;
        N::try_from(number).map_err(|_| token.fault(format_args!("{number} is out of range for {what}")))
    }

    /// Takes a word or a string, as modified UTF-8.
    pub fn bytes(&mut self, what: &str) -> Parsed<Vec<u8>> {
        let token = self.take();
        match token.kind {
            Kind::Word => Ok(refjvm_spec::ch4_class_file::modified_utf8::from_str(token.text).into_owned()),
            Kind::Quoted => literals::unquote(token.text).map_err(|message| token.fault(message)),
            _ => Err(token.expected(what)),
        }
    }
}
