//! `sed -n`, as a way to print chosen lines.

use std::time::Instant;

use sandtable_pattern::Pattern;

use super::{lines, without_line_end};
use crate::options::Options;
use crate::pattern::{self, Dialect};
use crate::shell::Shell;
use crate::{MAX_NESTING, Result, refuse};

const SUPPORTED: &str = "Supported: the addresses N, $, /regex/, /regex/I, A,B and A,+N, then ! if wanted, then \
                         p, q, d, = or { }, with ; between commands, as in sed -n '10,20p' FILE";

enum Address {
    Line(usize),
    Last,
    Matching(Box<Pattern>),
    LinesLater(usize),
}

struct Instruction {
    first: Option<Address>,
    last: Option<Address>,
    negated: bool,
    action: Action,
    /// The line on which the range was entered, while it lasts.
    entered_at: Option<usize>,
}

enum Action {
    Print,
    PrintNumber,
    Delete,
    Quit,
    Block(Vec<Instruction>),
}

enum Flow {
    Continue,
    Delete,
    Quit,
}

struct Line<'a> {
    bytes: &'a [u8],
    number: usize,
    is_last: bool,
}

pub fn sed(shell: &mut Shell, arguments: &[String]) -> Result<i32> {
    let supported = "-n|--quiet|--silent -e|--expression= -E|-r|--regexp-extended";
    let mut options = Options::parse("sed", supported, arguments)?;
    let script = match options.has("-e") {
        true => options.values("-e").collect::<Vec<_>>().join("\n"),
        false if options.operands.is_empty() => {
            return refuse(format!("sed: a script is missing. {SUPPORTED}."));
        }
        false => options.operands.remove(0),
    };
    let dialect = if options.has("-E") { Dialect::Extended } else { Dialect::Basic };
    let mut script = Parser { rest: &script, dialect, patterns: 0 }.block(0)?;
    let (mut inputs, mut exit_code) = (Vec::new(), 0);
    for operand in options.operands_or("-") {
        match shell.read(operand)? {
            Ok(input) => inputs.push(input),
            Err(cause) => {
                shell.complain(format!("sed: can't read {operand}: {cause}"))?;
                exit_code = 2;
            }
        }
    }
    let mut printer = Printer { shell, owes_line_feed: false };
    let mut lines = (1..).zip(inputs.iter().flat_map(|input| lines(input))).peekable();
    while let Some((number, bytes)) = lines.next() {
        printer.shell.check_time()?;
        let flow = run(&mut script, &Line { bytes, number, is_last: lines.peek().is_none() }, &mut printer)?;
        if !options.has("-n") && !matches!(flow, Flow::Delete) {
            printer.print(bytes)?;
        }
        if matches!(flow, Flow::Quit) {
            break;
        }
    }
    Ok(exit_code)
}

/// A last line without a line feed gains one only if more follows it.
struct Printer<'a, 'files> {
    shell: &'a mut Shell<'files>,
    owes_line_feed: bool,
}

impl Printer<'_, '_> {
    fn print(&mut self, line: &[u8]) -> Result<()> {
        if std::mem::replace(&mut self.owes_line_feed, !line.ends_with(b"\n")) {
            self.shell.write("\n")?;
        }
        self.shell.write(line)
    }
}

fn run(script: &mut [Instruction], line: &Line, printer: &mut Printer) -> Result<Flow> {
    for instruction in script {
        if instruction.selects(line, printer.shell.deadline)? == instruction.negated {
            continue;
        }
        match &mut instruction.action {
            Action::Print => printer.print(line.bytes)?,
            Action::PrintNumber => printer.print(format!("{}\n", line.number).as_bytes())?,
            Action::Delete => return Ok(Flow::Delete),
            Action::Quit => return Ok(Flow::Quit),
            Action::Block(inner) => match run(inner, line, printer)? {
                Flow::Continue => {}
                flow => return Ok(flow),
            },
        }
    }
    Ok(Flow::Continue)
}

impl Instruction {
    fn selects(&mut self, line: &Line, deadline: Instant) -> Result<bool> {
        let Some(first) = &self.first else { return Ok(true) };
        let Some(last) = &self.last else { return first.matches(line, deadline) };
        let entered_at = match self.entered_at {
            Some(number) => number,
            None if first.matches(line, deadline)? => line.number,
            None => return Ok(false),
        };
        let ends = match *last {
            Address::Line(number) => line.number >= number,
            Address::LinesLater(count) => line.number - entered_at >= count,
            _ => line.number > entered_at && last.matches(line, deadline)?,
        };
        self.entered_at = (!ends).then_some(entered_at);
        Ok(true)
    }
}

impl Address {
    fn matches(&self, line: &Line, deadline: Instant) -> Result<bool> {
        Ok(match self {
            Self::Line(number) => line.number == *number,
            Self::Last => line.is_last,
            Self::Matching(regex) => regex.is_match(without_line_end(line.bytes), deadline)?,
            Self::LinesLater(_) => false,
        })
    }
}

struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
    patterns: usize,
}

impl Parser<'_> {
    fn block(&mut self, nesting: usize) -> Result<Vec<Instruction>> {
        if nesting > MAX_NESTING {
            return refuse(format!("sed: the script is nested over {MAX_NESTING} deep. Simplify it."));
        }
        let mut instructions = Vec::new();
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\n', ';']);
            if if nesting == 0 { self.rest.is_empty() } else { self.eat('}') } {
                return Ok(instructions);
            }
            instructions.push(self.instruction(nesting)?);
        }
    }

    fn instruction(&mut self, nesting: usize) -> Result<Instruction> {
        let first = self.address()?;
        let mut last = None;
        if first.is_some() && self.eat(',') {
            last = if self.eat('+') { self.number().map(Address::LinesLater) } else { self.address()? };
            if last.is_none() {
                return self.unsupported();
            }
        }
        let entered_at = match (&first, &last) {
            (Some(Address::Line(0)), Some(Address::Matching(_))) => Some(0),
            (Some(Address::Line(0)), _) => return refuse("sed: there is no line 0. Lines count from 1."),
            _ => None,
        };
        let negated = self.eat('!');
        let simple =
            [('p', Action::Print), ('=', Action::PrintNumber), ('d', Action::Delete), ('q', Action::Quit)];
        let action = match simple.into_iter().find(|(letter, _)| self.eat(*letter)) {
            Some((_, action)) => action,
            None if self.eat('{') => Action::Block(self.block(nesting + 1)?),
            None => return self.unsupported(),
        };
        match self.rest.trim_start_matches(' ').chars().next() {
            None | Some(';' | '\n' | '}') => Ok(Instruction { first, last, negated, action, entered_at }),
            Some(_) => self.unsupported(),
        }
    }

    fn address(&mut self) -> Result<Option<Address>> {
        if self.eat('$') {
            return Ok(Some(Address::Last));
        }
        if !self.eat('/') {
            return Ok(self.number().map(Address::Line));
        }
        let mut escaped = false;
        let is_end = |next| {
            let is_end = next == '/' && !escaped;
            escaped = next == '\\' && !escaped;
            is_end
        };
        let Some((pattern, rest)) = self.rest.split_once(is_end).filter(|(pattern, _)| !pattern.is_empty())
        else {
            return self.unsupported();
        };
        self.rest = rest;
        self.patterns += 1;
        pattern::check_count(self.patterns)?;
        let regex = pattern::compile(&pattern::translate(pattern, self.dialect)?, self.eat('I'))?;
        Ok(Some(Address::Matching(regex.into())))
    }

    fn number(&mut self) -> Option<usize> {
        let rest = self.rest.trim_start_matches(|next: char| next.is_ascii_digit());
        let number = self.rest[..self.rest.len() - rest.len()].parse().ok()?;
        self.rest = rest;
        Some(number)
    }

    fn eat(&mut self, expected: char) -> bool {
        self.rest = self.rest.trim_start_matches(' ');
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn unsupported<T>(&self) -> Result<T> {
        let place = if self.rest.is_empty() { "its end".into() } else { format!("'{:.30}'", self.rest) };
        refuse(format!("sed: the script is not understood at {place}. {SUPPORTED}."))
    }
}
