//! The tables of the script for bash.

use super::tree::{self, Node, Values};

pub(super) fn script(nodes: &[Node<'_>]) -> String {
    let commands: String = nodes.iter().map(command_case).collect();
    let options: String = nodes.iter().map(option_cases).collect();
    include_str!("xlat.bash")
        .replace("    # COMMANDS\n", &commands)
        .replace("    # OPTIONS\n", &options)
}

fn command_case(node: &Node<'_>) -> String {
    let verbs = Vec::from_iter(node.subcommands().map(|(name, _)| name)).join(" ");
    let options = Vec::from_iter(node.options().flat_map(tree::spellings)).join(" ");
    let operands = word(node.operands());
    format!("    '{}') verbs='{verbs}' options='{options}' operands={operands} ;;\n", node.path)
}

/// For the options that take a value.
fn option_cases(node: &Node<'_>) -> String {
    let mut cases = String::new();
    for option in node.options().filter(|option| tree::value_count(option) > 0) {
        let patterns = tree::spellings(option).map(|name| format!("'{} {name}'", node.path));
        let patterns = Vec::from_iter(patterns).join(" | ");
        let due = if option.is_require_equals_set() { 0 } else { tree::value_count(option) };
        cases +=
            &format!("    {patterns}) values_due={due} values={} ;;\n", word(Values::of(option)));
    }
    cases
}

fn word(values: Values) -> String {
    match values {
        Values::Files => "FILES".to_owned(),
        Values::Choices(choices) => format!("'{}'", choices.join(" ")),
    }
}
