#include "compiler/messages.hpp"

#include <unordered_set>

#include "compiler/printed_messages.hpp"
#include "compiler/printed_text.hpp"
#include "util/lists.hpp"
#include "util/pattern.hpp"

namespace curepro {
namespace {

const std::string changing_name = "<temporary>";

/// What differs between two toolkits or two runs, and is no part of the cause.
std::string steady_message(std::string message) {
  static const Pattern declared(
      R"( ?\((?:declared|defined) at line \d+[^)]*\)| at line \d+ of \S+|; [^;]*: first defined here)");
  static const Pattern temporary(R"([\w./-]*(?:tmpxft_[\w.-]+|/cc\w{6}\.[\w.]+))");
  static const Pattern padded(R"(\A((?:\S+ )?\w+) +: )");
  message = temporary.replace(declared.replace(std::move(message), ""), changing_name);
  return padded.replace(with_plain_quotes(trim(message)), "\\1 : ");
}

/// The toolkit's own headers are reached through links, whose names mean nothing to a reader.
std::string steady_file(const std::string& file) {
  static const Pattern of_toolkit(
      R"(\A.*(?:\.curepro|/cuda-homes)/(?:cuda-include|.*?/include(?:-by-default)?)/)");
  static const Pattern temporary(R"(tmpxft_|/cc\w{6}\.)");
  return temporary.found_in(file) ? "" : of_toolkit.replace(file, "<CUDA>/include/");
}

}  // namespace

bool only_reports_failure(std::string_view line) {
  static const Pattern report(
      R"(collect2: error: ld returned|Ptx assembly aborted|linker command failed|lto-wrapper(?: failed|: fatal error))"
      R"(|too many errors emitted|more undefined references to|final link failed|hidden symbol .* isn't defined)"
      R"(|error: (?:ptxas|fatbinary) command failed|error: command .* failed with exit|error: subprocess-exited-with-error)"
      R"(|merge_elf failed|catastrophic errors? detected in|\ACompilation aborted)"
      R"(|error (?:MSB(?:3721|3073|8066)|LNK1120):|CMake Error: \w+ not set, after EnableLanguage)");
  return report.found_in(line);
}

std::optional<Diagnostic> diagnostic_in(std::string_view line) {
  static const std::string kind =
      R"((?:(?:fatal|catastrophic|[Ii]nternal|internal compiler|Command line) )?(?:[Ee]rror|[Ww]arning))"
      R"((?: #\d+(?:-D)?| [A-Z]+\d{4})? ?: .*)";
  // A quote or a bar before the place shows that the line is source code.
  static const std::string file = R"(\A([^\s"|][^"|]*?))";
  // Each has the file, the line and the message as its groups.
  static const std::array forms{
      Pattern(file + R"(\((\d{1,9})(?:,\d+)?\) ?: ()" + kind + ")"),
      Pattern(file + R"(:(\d{1,9})(?::\d+)?: ()" + kind + ")"),
      Pattern(R"(\Aptxas (.*?), line (\d{1,9}); ((?:error|fatal|warning) *: .*))"),
      Pattern(
          R"(\A()()(?:CUDACOMPILE : )?((?:nvcc|ptxas|nvlink|fatbinary) (?:error|fatal|warning) *: .*))"),
      Pattern(R"(\A()()(ptxas info *: .*Potential Performance Loss.*))"),
      Pattern(
          R"(\A()()(?:[^"|]*: )?((?:undefined reference to|multiple definition of|cannot find -l).*))"),
      Pattern(R"(\A()()(CMake Error\b.*))"),
      Pattern(R"(\A()()(?:(?:[A-Z]:)?[\w.\\/+<> -]+: )?()" + kind + ")")};
  static const Pattern telling(
      R"([Ee]rror|[Ww]arning|fatal|Performance Loss|reference to|definition of|cannot find)");
  static const Pattern warns(R"(\A(?:\w+ |Command line )?(?:[Ww]arning|info)\b)");
  if (!telling.found_in(line) || only_reports_failure(line)) return std::nullopt;
  line.remove_prefix(indent_of(line));
  for (const Pattern& form : forms) {
    const auto parts = form.found_in(line) ? form.groups(line) : std::nullopt;
    if (!parts) continue;
    const std::string place = steady_file((*parts)[1]);
    return Diagnostic{warns.found_in((*parts)[3]) ? Severity::warning : Severity::error, place,
                      place.empty() ? 0 : std::stoi((*parts)[2]), steady_message((*parts)[3])};
  }
  return std::nullopt;
}

Diagnostics diagnostics_in(std::string_view output, Severity severity) {
  const std::string text = plain_text(output);
  const PrintedMessages messages = messages_in(text);
  const MessageKind wanted =
      severity == Severity::error ? MessageKind::error : MessageKind::warning;
  Diagnostics found;
  std::unordered_set<std::string> known;
  for (const PrintedMessage& message : messages) {
    if (message.kind != wanted) continue;
    Diagnostic one = diagnostic_of(text, message);
    if (!known.insert(one.text()).second) continue;
    if (message.cause) one.cause = diagnostic_of(text, messages[*message.cause]).message;
    found.push_back(std::move(one));
  }
  return found;
}

void add_distinct(Diagnostics& list, Diagnostic diagnostic) {
  const bool is_known = any_of(list, [&](const Diagnostic& known) {
    return known.line == diagnostic.line && known.file == diagnostic.file &&
           known.message == diagnostic.message;
  });
  if (!is_known) list.push_back(std::move(diagnostic));
}

bool has_cause(const Diagnostics& list, const Diagnostic& diagnostic) {
  return any_of(list, [&](const Diagnostic& known) { return known.message == diagnostic.message; });
}

std::string in_nvccs_words(std::string_view message) {
  struct Wording {
    Pattern said;
    std::string meant;
  };
  const auto wording = [](const std::string& said, const char* meant) {
    return Wording{Pattern(R"(\A.*?(?:)" + said + R"().*\z)"), meant};
  };
  // Of a pattern's alternatives, only the one that matches has anything in its groups.
  static const std::array wordings{
      wording(
          R"re(Cannot open include file: '(.+?)'|'(.+?)' file not found|cannot open source file "(.+?)")re",
          R"(fatal error: \1\2\3: No such file or directory)"),
      wording(R"('(\w+)'(?::? is not a member of| in namespace) '([\w:]+)')",
              R"(error: namespace "\2" has no member "\1")"),
      wording(
          R"(no (?:member|template|type) named '(\w+)' in (?:namespace )?'(?:struct )?([\w:]+)')",
          R"(error: namespace "\2" has no member "\1")"),
      wording(
          R"('(\w+)'(?::? undeclared|: identifier not found| was not declared| has not been declared| does not name a type))"
          R"(|(?:undeclared (?:identifier|function)|unknown type name|implicit declaration of function|syntax error: identifier) '(\w+)')",
          R"(error: identifier "\1\2" is undefined)"),
      wording(R"((?:unresolved external symbol|undefined symbol:) "?([^"]+))",
              R"(undefined reference to `\1')")};
  const Wording* found =
      first_where(wordings, [&](auto& one) { return one.said.found_in(message); });
  return found == nullptr ? "" : found->said.replace(std::string(message), found->meant);
}

std::string warning_id(const std::string& message) {
  static const Pattern id(R"(\Awarning (#\d+(?:-D)?)|\[(-W[\w+=-]+)\]\z)");
  const auto parts = id.groups(message);
  return parts ? (*parts)[1] + (*parts)[2] : "";
}

std::string pattern_for(const Diagnostic& diagnostic) {
  // CMake's paragraphs are on lines of their own.
  static const Pattern cmake_opening(R"(\ACMake Error (?:at .*?\):|in .*?:))");
  std::string pattern =
      escape_pattern(cmake_opening.find(diagnostic.message).value_or(diagnostic.message));
  for (const std::string& changing : {changing_name, escape_pattern("$CUREPRO_SCRATCH")})
    pattern = replace_all(std::move(pattern), changing, R"(\S+)");
  // A note in brackets may have been taken out after any quoted name.
  static const Pattern after_name(R"((\w[")]+) )");
  return replace_all(replace_all(after_name.replace(pattern, "\\1.* "), " : ", " +: "), "'", ".");
}

int refused_arch(const std::string& message) {
  static const Pattern refusal(
      R"((?:Unsupported gpu architecture '|Value '|GPU arch )(?:sm|compute|lto)_(\d{2,3})[af]?(?:'\)?\z|' is not defined for option| is supported by))");
  return refusal.found_in(message) ? std::stoi(refusal.capture(message)) : 0;
}

}  // namespace curepro
