//! `grep`.

use std::collections::VecDeque;

use sandtable_pattern::Pattern;

use super::{lines, without_line_end, without_line_feed};
use crate::folders::{Entry, Walk, base_name};
use crate::options::Options;
use crate::pattern::{self, Dialect, Wildcard};
use crate::shell::Shell;
use crate::{Result, refuse};

const FLAGS: &str = "-r|-R|--recursive|--dereference-recursive -i|--ignore-case -n|--line-number \
    -l|--files-with-matches -L|--files-without-match -c|--count -v|--invert-match -w|--word-regexp \
    -x|--line-regexp -G|--basic-regexp -E|--extended-regexp -F|--fixed-strings -P|--perl-regexp -e|--regexp= \
    -o|--only-matching -h|--no-filename -H|--with-filename -q|--quiet|--silent -s|--no-messages -m|--max-count= \
    -A|--after-context= -B|--before-context= -C|--context= -NUM -a|--text -I -Z|--null --include= --exclude= \
    --exclude-dir= --color|--colour?";

pub fn grep(shell: &mut Shell, arguments: &[String]) -> Result<i32> {
    let mut options = Options::parse("grep", FLAGS, arguments)?;
    let mut patterns: Vec<String> = options.values("-e").map(String::from).collect();
    if patterns.is_empty() {
        if options.operands.is_empty() {
            return refuse("grep: a pattern is missing. Write grep -rn PATTERN FOLDER.");
        }
        patterns.push(options.operands.remove(0));
    }
    let mut search = Search::new(&options, &patterns)?;
    let mut failed = false;
    for operand in options.operands_or(if options.has("-r") { "." } else { "-" }) {
        if options.has("-r")
            && let Ok(folder @ Entry { is_folder: true, .. }) = shell.find(operand)
        {
            search.folder(shell, folder, if options.operands.is_empty() { "" } else { operand })?;
            continue;
        }
        let has_name = options.operands.len() > 1;
        match shell.read(operand)? {
            Ok(input) if operand == "-" => search.file(shell, "(standard input)", has_name, &input)?,
            Ok(input) if search.includes(operand) => search.file(shell, operand, has_name, &input)?,
            Ok(_) => {}
            Err(cause) => {
                failed = true;
                if !options.has("-s") {
                    shell.complain(format!("grep: {operand}: {cause}"))?;
                }
            }
        }
    }
    Ok(if failed && !(search.found && options.has("-q")) { 2 } else { i32::from(!search.found) })
}

#[derive(Clone, Copy, PartialEq)]
enum Report {
    Nothing,
    NameIfFound,
    NameUnlessFound,
    Count,
    Lines,
}

struct Search<'a> {
    options: &'a Options,
    regex: Pattern,
    report: Report,
    max_count: usize,
    before: Option<usize>,
    after: Option<usize>,
    included: Vec<Wildcard>,
    excluded: Vec<Wildcard>,
    excluded_folders: Vec<Wildcard>,
    found: bool,
    has_printed_lines: bool,
}

impl<'a> Search<'a> {
    fn new(options: &'a Options, patterns: &[String]) -> Result<Self> {
        let wildcards =
            |flag| Wildcard::all(options.values(flag).map(|pattern| pattern.trim_end_matches('/')));
        let context = options.number("-C")?.or(options.number("-NUM")?);
        Ok(Self {
            options,
            regex: regex_of(options, patterns)?,
            report: match options.last_of(&["-l", "-L"]) {
                _ if options.has("-q") => Report::Nothing,
                Some(("-l", _)) => Report::NameIfFound,
                Some(_) => Report::NameUnlessFound,
                None if options.has("-c") => Report::Count,
                None => Report::Lines,
            },
            max_count: options.number("-m")?.unwrap_or(usize::MAX),
            before: options.number("-B")?.or(context),
            after: options.number("-A")?.or(context),
            included: wildcards("--include")?,
            excluded: wildcards("--exclude")?,
            excluded_folders: wildcards("--exclude-dir")?,
            found: false,
            has_printed_lines: false,
        })
    }

    fn includes(&self, path: &str) -> bool {
        (self.included.is_empty() || any_matches(&self.included, path)) && !any_matches(&self.excluded, path)
    }

    fn folder(&mut self, shell: &mut Shell, folder: Entry, shown: &str) -> Result<()> {
        let mut walk = Walk::new(folder, shown);
        while let Some(visit) = walk.next(shell)? {
            if !visit.entry.is_folder && self.includes(&visit.shown) {
                self.file(shell, &visit.shown, true, shell.folders.bytes(&visit.entry))?;
            } else if !visit.shown.is_empty() && any_matches(&self.excluded_folders, &visit.shown) {
                walk.skip_children();
            }
        }
        Ok(())
    }

    fn file(&mut self, shell: &mut Shell, name: &str, has_name: bool, bytes: &[u8]) -> Result<()> {
        let options = self.options;
        let has_name = options.last_of(&["-h", "-H"]).map_or(has_name, |(flag, _)| flag == "-H");
        // Most files hold no match, and one search of the whole says so fastest.
        let is_ruled_out =
            !options.has("-v") && !options.has("-P") && !self.regex.is_match(bytes, shell.deadline)?;
        let count = match self.report {
            _ if is_ruled_out || options.has("-I") && bytes.contains(&0) => 0,
            Report::Lines => self.print_lines(shell, name, has_name, bytes)?,
            Report::Count => self.count(shell, bytes, self.max_count)?,
            _ => self.count(shell, bytes, self.max_count.min(1))?,
        };
        self.found |= count > 0;
        match (self.report, count) {
            (Report::NameIfFound, 1..) | (Report::NameUnlessFound, 0) => {
                shell.write(format!("{name}{}", self.after_name('\n')))
            }
            (Report::Count, _) if has_name => {
                shell.write_line(format!("{name}{}{count}", self.after_name(':')))
            }
            (Report::Count, _) => shell.write_line(count.to_string()),
            _ => Ok(()),
        }
    }

    fn after_name(&self, usual: char) -> char {
        if self.options.has("-Z") { '\0' } else { usual }
    }

    fn selects(&self, shell: &Shell, line: &[u8]) -> Result<bool> {
        Ok(self.regex.is_match(without_line_end(line), shell.deadline)? != self.options.has("-v"))
    }

    fn count(&self, shell: &Shell, bytes: &[u8], limit: usize) -> Result<usize> {
        let mut count = 0;
        for line in lines(bytes) {
            if count == limit {
                break;
            }
            count += usize::from(self.selects(shell, line)?);
        }
        Ok(count)
    }

    /// Returns how many lines were selected.
    fn print_lines(&mut self, shell: &mut Shell, name: &str, has_name: bool, bytes: &[u8]) -> Result<usize> {
        let is_binary = !self.options.has("-a") && bytes.contains(&0);
        let has_context = self.before.or(self.after).is_some();
        let (mut count, mut context_owed, mut last_printed, mut withheld) = (0, 0, None, false);
        let mut unprinted = VecDeque::new();
        for (number, line) in (1usize..).zip(lines(bytes)) {
            if count == self.max_count && context_owed == 0 {
                break;
            }
            let is_selected = count < self.max_count && self.selects(shell, line)?;
            count += usize::from(is_selected);
            if is_selected && is_binary {
                withheld = true;
                break;
            }
            unprinted.push_back((number, line, if is_selected { ':' } else { '-' }));
            if !is_selected && context_owed == 0 {
                if unprinted.len() > self.before.unwrap_or(0) {
                    unprinted.pop_front();
                }
                continue;
            }
            context_owed = if is_selected { self.after.unwrap_or(0) } else { context_owed - 1 };
            for (number, line, mark) in unprinted.drain(..) {
                if has_context && self.has_printed_lines && last_printed != Some(number - 1) {
                    shell.write_line("--")?;
                }
                (last_printed, self.has_printed_lines) = (Some(number), true);
                withheld |= !self.print_line(shell, has_name.then_some(name), number, mark, line)?;
            }
        }
        if withheld && !self.options.has("-I") {
            shell.complain(format!("grep: {name}: binary file matches"))?;
        }
        Ok(count)
    }

    /// Returns false where the line is not text.
    fn print_line(
        &self,
        shell: &mut Shell,
        name: Option<&str>,
        number: usize,
        mark: char,
        line: &[u8],
    ) -> Result<bool> {
        let mut prefix = name.map(|name| format!("{name}{}", self.after_name(mark))).unwrap_or_default();
        if self.options.has("-n") {
            prefix += &format!("{number}{mark}");
        }
        let deadline = shell.deadline;
        let mut print = |text: &[u8]| {
            shell.check_time()?;
            shell.write(&prefix)?;
            shell.write_line(text)
        };
        if self.options.has("-o") {
            let (text, mut from) = (without_line_end(line), 0);
            while mark == ':'
                && from < text.len()
                && let Some(found) = self.regex.find_at(text, from, deadline)?
            {
                from = found.end + usize::from(found.is_empty());
                if !found.is_empty() {
                    print(&text[found])?;
                }
            }
        } else if str::from_utf8(line).is_ok() || self.options.has("-a") {
            print(without_line_feed(line))?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

fn regex_of(options: &Options, patterns: &[String]) -> Result<Pattern> {
    let dialect = match options.last_of(&["-G", "-E", "-F", "-P"]) {
        Some(("-E", _)) => Dialect::Extended,
        Some(("-F", _)) => Dialect::Fixed,
        Some(("-P", _)) => Dialect::Perl,
        _ => Dialect::Basic,
    };
    let patterns = patterns.iter().flat_map(|pattern| pattern.split('\n'));
    let any =
        patterns.map(|pattern| pattern::translate(pattern, dialect)).collect::<Result<Vec<_>>>()?.join("|");
    let whole = match (options.has("-x"), options.has("-w")) {
        (true, _) => format!("^(?:{any})$"),
        (_, true) => format!(r"\b{{start-half}}(?:{any})\b{{end-half}}"),
        _ => any,
    };
    pattern::compile(&whole, options.has("-i"))
}

fn any_matches(patterns: &[Wildcard], path: &str) -> bool {
    patterns.iter().any(|pattern| pattern.matches(base_name(path)) || pattern.matches(path))
}
