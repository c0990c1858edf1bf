//! The table of the script for zsh.

use clap::Arg;

use super::tree::{self, Node, Values};

pub(super) fn script(nodes: &[Node<'_>]) -> String {
    let commands: String = nodes.iter().map(command_case).collect();
    include_str!("xlat.zsh").replace("    # COMMANDS\n", &commands)
}

fn command_case(node: &Node<'_>) -> String {
    let verbs = node
        .subcommands()
        .map(|(name, command)| format!("{name}:{}", command.get_about().unwrap_or_default()));
    let operands = format!("*:operand:{}", action(node.operands()));
    let specs = node.options().flat_map(option_specs).chain([operands]);
    let verbs = array(verbs);
    let specs = array(specs);
    format!("    '{}')\n        verbs={verbs}\n        specs={specs}\n        ;;\n", node.path)
}

/// For `_arguments`, such as `*--from=[The encoding]:ENC:(utf-8 ascii)`. The star lets it repeat.
fn option_specs(option: &Arg) -> Vec<String> {
    let help = option.get_help().unwrap_or_default().to_string();
    let help = help.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    let names = option.get_value_names().unwrap_or_default().iter().take(tree::value_count(option));
    let action = action(Values::of(option));
    let values: String = names.map(|name| format!(":{name}:{action}")).collect();
    let spec = |spelling: String| {
        let joiner = match tree::value_count(option) {
            1 if option.is_require_equals_set() => "=-",
            1 if spelling.starts_with("--") => "=",
            1 => "+",
            _ => "",
        };
        // A second colon makes the value optional.
        let optional = if option.is_require_equals_set() { ":" } else { "" };
        format!("*{spelling}{joiner}[{help}]{optional}{values}")
    };
    tree::spellings(option).map(spec).collect()
}

fn action(values: Values) -> String {
    match values {
        Values::Files => "_files".to_owned(),
        Values::Choices(choices) if choices.is_empty() => " ".to_owned(),
        Values::Choices(choices) => format!("({})", choices.join(" ")),
    }
}

fn array(elements: impl Iterator<Item = String>) -> String {
    let quoted =
        elements.map(|element| format!("\n            '{}'", element.replace('\'', r"'\''")));
    format!("({})", String::from_iter(quoted))
}
