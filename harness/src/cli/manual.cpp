#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "util/error.hpp"

namespace curepro {
namespace {

/// Visits each command with its words, such as "toolchains add"; the program itself has none.
void each_command(const Command::Outline& command, const std::string& words,
                  const std::function<void(const Command::Outline&, const std::string&)>& visit) {
  visit(command, words);
  for (const Command::Outline& inner : command.commands)
    each_command(inner, trim(words + " " + inner.name), visit);
}

std::string roff(const std::string& text) {
  return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
}

std::string man_page(const Command::Outline& program) {
  std::string page = fmt::format(
      ".TH CUREPRO 1 \"\" \"curepro {}\"\n.SH NAME\ncurepro \\- run reproducers of CUDA failures "
      "across toolkits\n"
      ".SH SYNOPSIS\n.B curepro\n.I COMMAND\n[\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n{}\n"
      "A case is code, and runs with your rights.\n.SH COMMANDS\n",
      CUREPRO_VERSION, roff(program.help));
  each_command(program, "", [&](const Command::Outline& command, const std::string& words) {
    if (words.empty()) return;
    page += fmt::format(".SS {}\n{}.\n", roff(words), roff(command.help));
    for (const auto& [option, help] : command.options) {
      if (!contains(option, "--help"))
        page += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(option), roff(help));
    }
    if (!command.trailing.empty()) page += fmt::format(".PP\n{}.\n", roff(command.trailing));
  });
  return page + R"(.SH EXIT STATUS
0 judged, and nothing fails; 1 something fails; 2 bad usage, a bad case file or another error; 77 curepro could not tell.
.SH ENVIRONMENT
.TP
.B CUREPRO_HOME
Toolkits, cache and local results (default: the XDG folders).
.TP
.B CUREPRO_PROVIDERS
Where toolkits may be downloaded from: a list of conda, pip and archive, or none.
.SH SEE ALSO
The manual in share/doc/curepro, which lists the other variables.
)";
}

std::string reference_page(const Command::Outline& program) {
  std::string page =
      "# Command reference\n\n"
      "`curepro reference` writes this page from the commands' `--help`. The exit statuses are in\n"
      "[Using it in CI](ci.md#exit-statuses-and-options).\n";
  const auto cell = [](const std::string& text) { return replace_all(text, "|", "\\|"); };
  each_command(program, "", [&](const Command::Outline& command, const std::string& words) {
    if (words.empty()) return;
    page += fmt::format("\n## {}\n\n{}.\n", words, command.help);
    std::string rows;
    for (const auto& [option, help] : command.options) {
      if (!contains(option, "--help"))
        rows += fmt::format("| `{}` | {} |\n", cell(option), cell(help));
    }
    if (!rows.empty()) page += "\n| argument | meaning |\n|---|---|\n" + rows;
    if (!command.trailing.empty()) page += fmt::format("\n{}.\n", command.trailing);
  });
  return page;
}

std::string bash_completion(const Command::Outline& program) {
  std::string branches;
  each_command(program, "", [&](const Command::Outline& command, const std::string& words) {
    Strings options;
    Strings commands;
    bool takes_cases = false;
    for (const auto& entry : command.options) {
      takes_cases = takes_cases || entry.first == "CASE|DIR";
      for (const std::string& word : split(entry.first, ", ")) {
        if (word.starts_with("--")) options.push_back(word);
      }
    }
    for (const Command::Outline& inner : command.commands) commands.push_back(inner.name);
    // The longer words go first, since the first branch that fits is taken.
    branches.insert(
        0, fmt::format("    '{}{}'*) options='{}' words={} ;;\n", words, words.empty() ? "" : " ",
                       join(options, " "),
                       takes_cases ? "$(_curepro_names list)" : "'" + join(commands, " ") + "'"));
  });
  return R"sh(# Completion of curepro for bash, and for zsh after `autoload bashcompinit; bashcompinit`.
_curepro_names() { "${COMP_WORDS[0]}" "$@" 2>/dev/null | awk 'NR > 1 && $1 !~ /:$/ { print $1 }'; }
_curepro() {
  local current=${COMP_WORDS[COMP_CWORD]} options words
  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
)sh" + branches +
         R"sh(  esac
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    --toolchain | remove) words=$(_curepro_names toolchains list) ;;
    --require) words='gpu all' ;;
    -*) [[ $current == -* ]] || words= ;;
  esac
  [[ $current != -* ]] || words=$options
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _curepro curepro
)sh";
}

}  // namespace

void add_manual_commands(Command& program) {
  program.add("man-page", "").action([program] {
    print(man_page(program.outline_of_program()));
    return Coverage::no_verdict_asked();
  });
  program.add("reference", "").action([program] {
    print(reference_page(program.outline_of_program()));
    return Coverage::no_verdict_asked();
  });
  program.add("completion", "Print the script that completes commands in bash and zsh")
      .action([program] {
        print(bash_completion(program.outline_of_program()));
        return Coverage::no_verdict_asked();
      });
}

}  // namespace curepro
