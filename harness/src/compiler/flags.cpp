#include "compiler/flags.hpp"

#include <fmt/format.h>

#include "util/lists.hpp"

namespace curepro {
namespace {

bool chooses_archs(const Argument& option) {
  return option.is("-gencode") || (option.is("-arch") && option.text.starts_with("all"));
}

/// What to do in place of a reserved flag; empty for any other.
std::string advice_against(const Argument& flag) {
  static const Strings of_outputs{"-o", "-odir", "-MD",     "-MMD", "-MF",
                                  "-M", "-MM",   "-dryrun", "-run"};
  if (flag.row == nullptr) return "";
  if (has(of_outputs, flag.row->name)) return "the harness chooses the outputs";
  if (flag.is("-cuda")) return "such an output cannot be checked, so build an object";
  if (flag.is("-dc")) return "use -rdc=true";
  if (flag.is("-arch") && !chooses_archs(flag)) return "use `arch` in case.toml, or --arch";
  if (flag.is("-ccbin")) return "use `needs.host` in case.toml, or --host";
  // Stored cases have -shared and -dw among their flags.
  if (Arguments(flag.words).emit() && !flag.is("-shared") && !flag.is("-dw"))
    return "use `emit` in case.toml";
  return "";
}

}  // namespace

std::string reserved_flag_problem(const Strings& flags) {
  for (const Argument& flag : Arguments(flags)) {
    // "-o x" is a mistake for two words, and means no less.
    const std::string first = flag.words[0].substr(0, flag.words[0].find(' '));
    const std::string advice =
        advice_against(first == flag.words[0] ? flag : *Arguments({first}).begin());
    if (!advice.empty())
      return fmt::format("{} cannot be given as a flag; {}", first.substr(0, first.find('=')),
                         advice);
  }
  return "";
}

std::vector<Strings> options_in(const Strings& flags) {
  std::vector<Strings> options;
  bool may_take_value = false;
  for (const Argument& argument : Arguments(flags)) {
    if (!argument.is_operand() || !may_take_value) options.emplace_back();
    append(options.back(), argument.words);
    may_take_value = argument.is_unknown();
  }
  return options;
}

Strings without_options(const Strings& flags, const std::vector<Strings>& options) {
  Strings kept;
  for (const Strings& option : options_in(flags)) {
    if (!has(options, option)) append(kept, option);
  }
  return kept;
}

bool names_own_archs(const Strings& flags) { return any_of(Arguments(flags), chooses_archs); }

Strings archs_named_by(const Argument& option) {
  Strings archs;
  if (!option.means(Meaning::architecture)) return archs;
  for (const std::string& part : split(option.text, "=,[]\"\\ ")) {
    const size_t mark = part.find('_');
    if (mark != std::string::npos && mark + 1 < part.size()) add_once(archs, part.substr(mark + 1));
    if (part == "native" || part.starts_with("all")) add_once(archs, part);
  }
  return archs;
}

Strings without_arch(const Strings& flags, int number, Reader reader) {
  const auto names_it = [&](const Argument& option) {
    const std::string digits = std::to_string(number);
    return option.means(Meaning::architecture) &&
           (number == 0 || any_of(archs_named_by(option), [&](const std::string& arch) {
              return arch == digits || arch == digits + "a" || arch == digits + "f";
            }));
  };
  // -code is nothing without its -arch.
  const auto is_of_pair = [](const Argument& one) { return one.is("-arch") || one.is("-code"); };
  const Arguments all(flags, reader);
  const bool loses_pair = any_of(all, [&](auto& one) { return is_of_pair(one) && names_it(one); });
  return all.without([&](auto& one) { return names_it(one) || (loses_pair && is_of_pair(one)); })
      .words();
}

bool allows_any_host(const Strings& flags) {
  return Arguments(flags).has("-allow-unsupported-compiler");
}

Strings as_nvcc_wrapper_hands_on(const Strings& words) {
  Strings handed{"-forward-unknown-to-host-compiler", "-x", "cu"};
  for (const std::string& word : words)
    handed.push_back(replace_all(word, "-std=gnu++", "-std=c++"));
  return handed;
}

}  // namespace curepro
