//! Completion scripts, made from the definition of the command line.
//!
//! The scripts for bash and zsh are a fixed function and a generated table. Those of
//! `clap_complete` do not serve: in zsh they take a codec's verb for a file, and in bash they break
//! directories and names with spaces.

use clap::{Arg, Command, ValueHint, builder::PossibleValuesParser};
use clap_complete::Shell;

use crate::{encoding::Encoding, map::Delimiter};

pub(super) fn script(command: Command, shell: Shell) -> Vec<u8> {
    let mut command = with_choices(command);
    command.build();
    match shell {
        Shell::Bash => bash_script(&nodes(&command)).into_bytes(),
        Shell::Zsh => zsh_script(&nodes(&command)).into_bytes(),
        _ => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command, "xlat", &mut script);
            script
        }
    }
}

/// Lists values for the options whose parser takes more than a list can hold.
fn with_choices(command: Command) -> Command {
    let add_choices = |arg: Arg| match arg.get_long() {
        Some("from") => arg.value_parser(PossibleValuesParser::new(encodings().chain(["auto"]))),
        Some("to" | "stray" | "stray-lines") => {
            arg.value_parser(PossibleValuesParser::new(encodings()))
        }
        Some("delimiter") => arg.value_parser(Delimiter::ALL.map(Delimiter::name)),
        _ => arg,
    };
    command.mut_args(add_choices).mut_subcommands(with_choices)
}

/// The first name of each, and the other names that people know, such as `cp1252` and `latin1`.
fn encodings() -> impl Iterator<Item = &'static str> {
    Encoding::all().map(Encoding::names).flat_map(|mut names| {
        let first = names.next();
        let well_known = names.filter(|name| name.starts_with("cp") || name.starts_with("latin"));
        first.into_iter().chain(well_known)
    })
}

/// The program, a subcommand or a verb.
struct Node<'a> {
    /// The words that lead to it, such as `xlat keypad encode`.
    path: String,
    command: &'a Command,
}

/// What completes an option's value, or an operand.
enum Values {
    Files,
    /// There may be none.
    Choices(Vec<String>),
}

/// `root` and all below it. An alias has nodes of its own.
fn nodes(root: &Command) -> Vec<Node<'_>> {
    let mut nodes = Vec::new();
    add(Node { path: root.get_name().to_owned(), command: root }, &mut nodes);
    nodes
}

fn add<'a>(node: Node<'a>, nodes: &mut Vec<Node<'a>>) {
    for (name, command) in node.subcommands() {
        add(Node { path: format!("{} {name}", node.path), command }, nodes);
    }
    nodes.push(node);
}

impl<'a> Node<'a> {
    /// Each under its name, and again under each alias.
    fn subcommands(&self) -> impl Iterator<Item = (&'a str, &'a Command)> + use<'a> {
        self.command.get_subcommands().flat_map(|command| {
            command.get_name_and_visible_aliases().into_iter().map(move |name| (name, command))
        })
    }

    fn options(&self) -> impl Iterator<Item = &'a Arg> + use<'a> {
        self.command.get_arguments().filter(|arg| !arg.is_positional() && !arg.is_hide_set())
    }

    fn operands(&self) -> Values {
        self.command.get_positionals().next().map_or(Values::Choices(Vec::new()), Values::of)
    }
}

impl Values {
    fn of(arg: &Arg) -> Values {
        if matches!(arg.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath) {
            return Values::Files;
        }
        let choices = arg.get_possible_values();
        Values::Choices(choices.iter().map(|choice| choice.get_name().to_owned()).collect())
    }
}

/// The spellings of an option, such as `-o` and `--output`.
fn spellings(option: &Arg) -> impl Iterator<Item = String> {
    let short = option.get_short().map(|short| format!("-{short}"));
    short.into_iter().chain(option.get_long().map(|long| format!("--{long}")))
}

/// The most values that `option` takes.
fn value_count(option: &Arg) -> usize {
    option.get_num_args().map_or(0, |range| range.max_values())
}

fn bash_script(nodes: &[Node<'_>]) -> String {
    let commands: String = nodes.iter().map(bash_case).collect();
    let options: String = nodes.iter().map(option_cases).collect();
    include_str!("shells/xlat.bash")
        .replace("    # COMMANDS\n", &commands)
        .replace("    # OPTIONS\n", &options)
}

fn bash_case(node: &Node<'_>) -> String {
    let verbs = Vec::from_iter(node.subcommands().map(|(name, _)| name)).join(" ");
    let options = Vec::from_iter(node.options().flat_map(spellings)).join(" ");
    let operands = bash_word(node.operands());
    format!("    '{}') verbs='{verbs}' options='{options}' operands={operands} ;;\n", node.path)
}

/// The `case` branches for the options that take a value.
fn option_cases(node: &Node<'_>) -> String {
    let mut cases = String::new();
    for option in node.options().filter(|option| value_count(option) > 0) {
        let patterns = spellings(option).map(|name| format!("'{} {name}'", node.path));
        let patterns = Vec::from_iter(patterns).join(" | ");
        let due = if option.is_require_equals_set() { 0 } else { value_count(option) };
        cases += &format!(
            "    {patterns}) values_due={due} values={} ;;\n",
            bash_word(Values::of(option))
        );
    }
    cases
}

fn bash_word(values: Values) -> String {
    match values {
        Values::Files => "FILES".to_owned(),
        Values::Choices(choices) => format!("'{}'", choices.join(" ")),
    }
}

fn zsh_script(nodes: &[Node<'_>]) -> String {
    let commands: String = nodes.iter().map(zsh_case).collect();
    include_str!("shells/xlat.zsh").replace("    # COMMANDS\n", &commands)
}

fn zsh_case(node: &Node<'_>) -> String {
    let verbs = node
        .subcommands()
        .map(|(name, command)| format!("{name}:{}", command.get_about().unwrap_or_default()));
    let operands = format!("*:operand:{}", zsh_action(node.operands()));
    let specs = node.options().flat_map(option_specs).chain([operands]);
    let verbs = zsh_array(verbs);
    let specs = zsh_array(specs);
    format!("    '{}')\n        verbs={verbs}\n        specs={specs}\n        ;;\n", node.path)
}

/// The specs of an option for zsh's `_arguments`, such as `*--from=[The encoding]:ENC:(utf-8
/// ascii)`. The star lets the option repeat.
fn option_specs(option: &Arg) -> Vec<String> {
    let help = option.get_help().unwrap_or_default().to_string();
    let help = help.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    let names = option.get_value_names().unwrap_or_default().iter().take(value_count(option));
    let action = zsh_action(Values::of(option));
    let values: String = names.map(|name| format!(":{name}:{action}")).collect();
    let spec = |spelling: String| {
        let joiner = match value_count(option) {
            1 if option.is_require_equals_set() => "=-",
            1 if spelling.starts_with("--") => "=",
            1 => "+",
            _ => "",
        };
        // A second colon makes the value optional.
        let optional = if option.is_require_equals_set() { ":" } else { "" };
        format!("*{spelling}{joiner}[{help}]{optional}{values}")
    };
    spellings(option).map(spec).collect()
}

fn zsh_action(values: Values) -> String {
    match values {
        Values::Files => "_files".to_owned(),
        Values::Choices(choices) if choices.is_empty() => " ".to_owned(),
        Values::Choices(choices) => format!("({})", choices.join(" ")),
    }
}

fn zsh_array(elements: impl Iterator<Item = String>) -> String {
    let quoted =
        elements.map(|element| format!("\n            '{}'", element.replace('\'', r"'\''")));
    format!("({})", String::from_iter(quoted))
}
