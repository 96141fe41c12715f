#include "source/entry_point.hpp"

#include "source/source_reader.hpp"

namespace curepro {
namespace {

/// Whether a body, and not a semicolon, follows the parameters that open at `at`.
bool has_body(const std::vector<std::string_view>& tokens, size_t at) {
  while (at < tokens.size() && tokens[at] != "{" && tokens[at] != ";") ++at;
  return at < tokens.size() && tokens[at] == "{";
}

/// The code that may be compiled, without what lies in braces.
std::vector<std::string_view> outermost_tokens(const SourceLines& lines, const Branches& branches,
                                               const std::vector<Truth>& taken) {
  std::vector<std::string_view> tokens;
  std::vector<size_t> depth_at_start(branches.size());
  size_t depth = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    const size_t branch = branches.of_line(i);
    if (branches[branch].start == i) {
      const size_t earlier = branches[branch].earlier;
      depth_at_start[branch] = earlier == nowhere ? depth : depth_at_start[earlier];
      if (taken[branch] != Truth::no) depth = depth_at_start[branch];
    }
    if (taken[branch] == Truth::no || !lines[i].directive.empty()) continue;
    for (const std::string_view token : token_views(lines[i].text)) {
      const bool follows_linkage = depth == 0 && !tokens.empty() && tokens.back().starts_with('"');
      if (depth == 0) tokens.push_back(token);
      if (token == "{" && !follows_linkage) ++depth;
      if (token == "}" && depth > 0) --depth;
    }
  }
  return tokens;
}

}  // namespace

bool defines_main(const SourceLines& lines, const Branches& branches,
                  const std::vector<Truth>& taken) {
  const std::vector<std::string_view> tokens = outermost_tokens(lines, branches, taken);
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at] != "main" || tokens[at + 1] != "(") continue;
    const bool follows_type = is_name(tokens[at - 1]) || tokens[at - 1] == ")";
    if (follows_type && has_body(tokens, at + 1)) return true;
  }
  return false;
}

bool has_main_under(const Strings& flags, const fs::path& source) {
  ToolCall call{.folder = fs::current_path(), .program = "nvcc", .arguments = flags};
  call.arguments.push_back(fs::absolute(source));
  const std::vector<CudaCall> calls = cuda_calls_in(call);
  return calls.empty() ? has_main(source) : SourceReader().has_main(calls.back(), {});
}

bool has_main(const fs::path& source) {
  const auto settings = std::make_shared<CallSettings>(CallSettings{.unread_files = {"any flags"}});
  return SourceReader().has_main({.source = source, .settings = settings}, {});
}

}  // namespace curepro
