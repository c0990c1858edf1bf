//! What a shell needs to know of each subcommand and option.

use clap::{Arg, Command, ValueHint};

/// The program, a subcommand or a verb.
pub(super) struct Node<'a> {
    /// The words that lead to it, such as `xlat keypad encode`.
    pub(super) path: String,
    command: &'a Command,
}

/// What completes an option's value, or an operand.
pub(super) enum Values {
    Files,
    /// There may be none.
    Choices(Vec<String>),
}

/// `root` and all below it. An alias has nodes of its own.
pub(super) fn nodes(root: &Command) -> Vec<Node<'_>> {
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
    pub(super) fn subcommands(&self) -> impl Iterator<Item = (&'a str, &'a Command)> + use<'a> {
        self.command.get_subcommands().flat_map(|command| {
            command.get_name_and_visible_aliases().into_iter().map(move |name| (name, command))
        })
    }

    pub(super) fn options(&self) -> impl Iterator<Item = &'a Arg> + use<'a> {
        self.command.get_arguments().filter(|arg| !arg.is_positional() && !arg.is_hide_set())
    }

    pub(super) fn operands(&self) -> Values {
        self.command.get_positionals().next().map_or(Values::Choices(Vec::new()), Values::of)
    }
}

impl Values {
    pub(super) fn of(arg: &Arg) -> Values {
        if matches!(arg.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath) {
            return Values::Files;
        }
        let choices = arg.get_possible_values();
        Values::Choices(choices.iter().map(|choice| choice.get_name().to_owned()).collect())
    }
}

/// Such as `-o` and `--output`.
pub(super) fn spellings(option: &Arg) -> impl Iterator<Item = String> {
    let short = option.get_short().map(|short| format!("-{short}"));
    short.into_iter().chain(option.get_long().map(|long| format!("--{long}")))
}

/// The most values that `option` takes.
pub(super) fn value_count(option: &Arg) -> usize {
    option.get_num_args().map_or(0, |range| range.max_values())
}
