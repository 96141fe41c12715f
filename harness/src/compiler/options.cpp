#include "compiler/options.hpp"

#include "util/error.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

/// As nvcc divides one: at commas that are neither quoted nor escaped. The quotes stay.
Strings parts_of_list(std::string_view text) {
  Strings parts(1);
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) {
      parts.back() += text[++i];
    } else if (text[i] == ',' && !quoted) {
      parts.emplace_back();
    } else {
      quoted = quoted != (text[i] == '"');
      parts.back() += text[i];
    }
  }
  std::erase(parts, "");
  return parts;
}

std::string as_list(const Strings& parts) {
  static const Pattern special(R"(([\\,"]))");
  Strings escaped;
  for (const std::string& part : parts) escaped.push_back(special.replace(part, R"(\\\1)"));
  return join(escaped, ",");
}

/// What follows the option's name in its first word; nothing if the name is all of it.
std::optional<std::string> attached_value(const std::string& word, const OptionRow& row) {
  const std::string long_name = row.long_spelling();
  if (word == row.name || word == long_name) return std::nullopt;
  const size_t end = word.starts_with(long_name + "=") ? long_name.size() : row.name.size();
  return word.substr(word[end] == '=' && !row.name.ends_with(',') ? end + 1 : end);
}

bool takes_as_value(const Argument& option, const std::string& next) {
  if (option.row == nullptr) {
    // By this shape, a later nvcc's option hands its value to a tool.
    const std::string& word = option.words[0];
    return !contains(word, "=") &&
           (word.starts_with("-X") || (word.starts_with("--") && word.ends_with("-options")));
  }
  if (option.row->takes != Takes::value && option.row->takes != Takes::list) return false;
  // nvcc_wrapper also takes the host compiler's -Werror and -O, which have no value.
  return !option.means(Meaning::setting) || !(next.starts_with('-') || is_source_name(next));
}

Argument read_argument(const Strings& words, size_t& at, Reader reader) {
  Argument argument{{words[at]}, option_spelled(words[at], reader)};
  const OptionRow* row = argument.row;
  std::optional<std::string> value;
  if (row != nullptr) value = attached_value(words[at], *row);
  if (!value && at + 1 < words.size() && takes_as_value(argument, words[at + 1]))
    value = argument.words.emplace_back(words[++at]);
  if (!value || row == nullptr) return argument;
  argument.text = *value;
  if (row->takes == Takes::list) {
    argument.values = parts_of_list(*value);
  } else {
    argument.values = row->name.ends_with(',') ? split(*value, ",") : Strings{*value};
  }
  return argument;
}

/// nvcc pastes a list into a shell command, and the host compiler starts its tools itself.
Strings words_for_tool(const Argument& forward) {
  if (forward.row->takes != Takes::list) return forward.values;
  try {
    return shell_split(join(forward.values, " "));
  } catch (const Error&) {
    return forward.values;  // the shell will refuse it
  }
}

/// A tool that is handed -Xcompiler in turn could be handed them without end.
constexpr int deepest_forward = 4;

void add_with_forwarded(const Arguments& arguments, int depth, std::vector<Argument>& all) {
  std::vector<Reader> tools;
  for (const Argument& argument : arguments) {
    all.push_back(argument);
    if (argument.means(Meaning::forward)) add_once(tools, argument.row->passes_to);
  }
  if (depth == deepest_forward) return;
  for (const Reader tool : tools) add_with_forwarded(arguments.forwarded_to(tool), depth + 1, all);
}

Strings edit_at_depth(const Arguments& arguments, Reader reader, const Arguments::Edit& edit,
                      int depth) {
  // An option and its value may be in two lists, as in -Xcompiler -MF -Xcompiler k.d.
  std::map<const OptionRow*, Strings> lists;
  for (const Argument& argument : arguments) {
    if (argument.means(Meaning::forward) && depth < deepest_forward)
      append(lists[argument.row], words_for_tool(argument));
  }
  std::map<const OptionRow*, Strings> changed;
  for (const auto& [row, given] : lists) {
    Strings made = edit_at_depth(Arguments(given, row->passes_to), row->passes_to, edit, depth + 1);
    if (made == given) continue;
    if (row->takes == Takes::list) std::ranges::transform(made, made.begin(), shell_quote);
    changed[row] = std::move(made);
  }
  Strings words;
  for (const Argument& argument : arguments) {
    if (const auto replacement = edit(argument, reader)) {
      append(words, *replacement);
    } else if (const auto list = changed.find(argument.row); list != changed.end()) {
      append(words, argument.with_values(std::exchange(list->second, {})));
    } else {
      append(words, argument.words);
    }
  }
  return words;
}

/// nvcc knows only double quotes there. It takes out one level of backslashes, and then the quotes
/// that have none left.
Strings words_of_nvcc_file(std::string_view text) {
  static const Pattern bare_quotes(R"((\\")|")");
  Strings words(1);
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (!quoted && std::isspace(static_cast<unsigned char>(text[i])) != 0) {
      words.emplace_back();
    } else {
      quoted = quoted != (text[i] == '"');
      words.back() += text[i];
    }
  }
  if (quoted) throw Error("a \" is never closed in an options file");
  for (std::string& word : words) word = bare_quotes.replace(word, R"(\1)");
  std::erase(words, "");
  return words;
}

Strings read_options_files(const Arguments& arguments, const fs::path& folder, int& files_left) {
  return arguments.edited([&](const Argument& option, Reader reader) -> std::optional<Strings> {
    if (!option.means(Meaning::options_file)) return std::nullopt;
    Strings read;
    for (const std::string& file : option.values) {
      if (--files_left < 0) throw Error("options files include each other without end");
      const std::string text = read_file(folder / file, MiB);
      const Arguments inner(option.is("@") ? shell_split(text) : words_of_nvcc_file(text), reader);
      append(read, read_options_files(inner, folder, files_left));
    }
    return read;
  });
}

}  // namespace

Strings Argument::with_values(const Strings& others) const {
  const std::string name(row->name);
  if (others.empty()) return {};
  if (name.ends_with(',')) return {name + join(others, ",")};
  Strings spelled;
  const Strings written = row->takes == Takes::list ? Strings{as_list(others)} : others;
  for (const std::string& value : written) {
    // nvcc_wrapper knows -I only with its folder attached.
    const bool is_one_word = row->takes == Takes::attached || (row->joins && name.size() == 2);
    append(spelled, is_one_word ? Strings{name + value} : Strings{name, value});
  }
  return spelled;
}

Arguments::Arguments(const Strings& words, Reader reader) : reader_(reader) {
  for (size_t at = 0; at < words.size(); ++at) list_.push_back(read_argument(words, at, reader));
}

void Arguments::require_complete() const {
  if (list_.empty()) return;
  const Argument& last = list_.back();
  if (last.words.size() == 1 && last.text.empty() && takes_as_value(last, "-"))
    throw Error("{} lacks its value", last.words[0]);
}

Strings Arguments::words() const {
  Strings all;
  for (const Argument& argument : list_) append(all, argument.words);
  return all;
}

bool Arguments::has(std::string_view name) const {
  return any_of(list_, [&](const Argument& argument) { return argument.is(name); });
}

bool Arguments::has(Meaning meaning) const {
  return any_of(list_, [&](const Argument& argument) { return argument.means(meaning); });
}

std::string Arguments::value(std::string_view name) const {
  const Strings all = values(name);
  return all.empty() ? "" : all.back();
}

Strings Arguments::values(std::string_view name) const {
  Strings all;
  for (const Argument& argument : list_) {
    if (argument.is(name)) append(all, argument.values);
  }
  return all;
}

bool Arguments::is_source(size_t index, bool has_language) const {
  if (!list_[index].is_operand()) return false;
  const std::string& word = list_[index].words[0];
  const bool may_be_a_value = index > 0 && list_[index - 1].is_unknown() && !contains(word, ".");
  return is_source_name(word) || (has_language && !may_be_a_value && !is_binary_name(word));
}

Strings Arguments::sources() const {
  const bool has_language = has(Meaning::language);
  Strings found;
  for (size_t i = 0; i < list_.size(); ++i) {
    if (is_source(i, has_language)) found.push_back(list_[i].words[0]);
  }
  return found;
}

Strings Arguments::languages() const {
  const bool has_language = has(Meaning::language);
  // nvcc's last -x holds for all, and the host compiler's for what follows it.
  std::string language = reader_ == Reader::nvcc ? value("-x") : "";
  Strings found;
  for (size_t i = 0; i < list_.size(); ++i) {
    if (reader_ != Reader::nvcc && list_[i].means(Meaning::language)) language = list_[i].text;
    if (is_source(i, has_language)) found.push_back(language == "none" ? "" : language);
  }
  return found;
}

std::optional<Emit> Arguments::emit() const {
  std::optional<Emit> asked;
  for (const Argument& argument : list_) {
    if (!argument.means(Meaning::stage)) continue;
    for (const OutputKind& kind : output_kinds()) {
      // -shared only says how to link, and CMake has it on its -dlink lines too.
      if (curepro::has(kind.flags, argument.row->name) &&
          (kind.emit != Emit::shared_library || !asked))
        asked = kind.emit;
    }
  }
  return asked;
}

bool Arguments::only_asks() const { return has(Meaning::query) || has("-E"); }

Arguments Arguments::forwarded_to(Reader tool) const {
  Strings given;
  for (const Argument& argument : list_) {
    if (argument.means(Meaning::forward) && argument.row->passes_to == tool)
      append(given, words_for_tool(argument));
  }
  return Arguments(given, tool);
}

std::vector<Argument> Arguments::with_forwarded() const {
  std::vector<Argument> all;
  add_with_forwarded(*this, 0, all);
  return all;
}

Arguments Arguments::without(const Test& test) const {
  Arguments rest = *this;
  std::erase_if(rest.list_, test);
  return rest;
}

Arguments Arguments::without_anywhere(const Test& test) const {
  const auto drop = [&](const Argument& argument, Reader) {
    return test(argument) ? std::optional(Strings{}) : std::nullopt;
  };
  return Arguments(edited(drop), reader_);
}

Strings Arguments::edited(const Edit& edit) const { return edit_at_depth(*this, reader_, edit, 0); }

Strings with_options_files(const Strings& words, const fs::path& folder, Reader reader) {
  int files_left = 64;
  return read_options_files(Arguments(words, reader), folder, files_left);
}

fs::path path_from(const fs::path& folder, const fs::path& word) {
  const fs::path whole = folder / word;
  if (!contains(whole.native(), "..")) return whole.lexically_normal();
  fs::path reached;
  for (const fs::path& part : whole) {
    std::error_code unreadable;
    if (part == ".." && fs::is_symlink(reached, unreadable)) reached = real_path(reached);
    if (part == ".." && reached.has_filename() && reached.filename() != "..") {
      reached = reached.parent_path();
    } else if (part != ".") {
      reached /= part;
    }
  }
  return reached.lexically_normal();
}

bool is_source_name(const std::string& word) {
  static const Strings endings{".cu", ".cpp", ".cc",  ".cxx", ".c++",
                               ".c",  ".C",   ".ptx", ".cuh", ".hip"};
  return !word.starts_with('-') && has(endings, fs::path(word).extension().native());
}

bool is_binary_name(const std::string& word) {
  static const Pattern name(R"(\A[^-].*\.(?:o|obj|a|so(?:\.\d+)*)\z)");
  return name.found_in(word);
}

}  // namespace curepro
