//! The options of `run` and `follow`, from `HOLDFAST_*` variables where no flag gives them.

use std::env;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgMatches, Command};

use super::note;

const PREFIX: &str = "HOLDFAST_";
/// Other commands take none, so that what is exported for a shard never steers a `simulate`.
const COMMANDS: [&str; 2] = ["run", "follow"];

/// Reads the command line and the variables, or says what is wrong with them and exits.
pub(super) fn read(command: Command) -> ArgMatches {
    // No global option takes a value, so the first other word is the command.
    let word = env::args_os().skip(1).find(|word| !word.to_string_lossy().starts_with('-'));
    let Some(name) = COMMANDS.into_iter().find(|name| word.as_ref().is_some_and(|it| it == *name))
    else {
        return command.get_matches();
    };
    let command = command.mut_args(with_variable);
    let command = command.mut_subcommand(name, |shard| shard.mut_args(with_variable));
    let own = command.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
    let known = Vec::from_iter(own.chain(command.get_arguments()).map(variable));
    let set = env::vars_os().filter_map(|(key, _)| key.into_string().ok());
    let (used, unknown): (Vec<_>, _) =
        set.filter(|key| key.starts_with(PREFIX)).partition(|key| known.contains(key));
    for key in unknown {
        note(format!("warning: {key} is not a setting of `{name}`; its --help lists them"));
    }
    command.try_get_matches().unwrap_or_else(|error| {
        let _ = error.print();
        if error.use_stderr() && !used.is_empty() {
            note(format!("Options were also taken from {}.", used.join(", ")));
        }
        std::process::exit(error.exit_code())
    })
}

fn variable(arg: &Arg) -> String {
    // The bucket has one variable, though `follow` takes it without a flag.
    let id = arg.get_id().as_str();
    let name = arg.get_long().unwrap_or(if id == "url" { "replicate" } else { id });
    format!("{PREFIX}{}", name.replace('-', "_").to_uppercase())
}

/// A variable that is blank, or turns off what is off anyway, is as good as unset.
fn with_variable(arg: Arg) -> Arg {
    let (variable, is_switch) = (variable(&arg), !arg.get_action().takes_values());
    let value = env::var(&variable).map(|value| value.trim().to_lowercase());
    match value.as_deref() {
        Ok("") => arg,
        Ok("0" | "false" | "no" | "off") if is_switch => arg,
        _ if is_switch => arg.env(variable).value_parser(BoolishValueParser::new()),
        // A URL may hold a secret.
        _ => arg.env(variable).hide_env_values(true),
    }
}
