#include "workflow/author/workaround_search.hpp"

#include "compiler/options.hpp"
#include "util/shell.hpp"

namespace curepro {
namespace {

std::string slug(const std::string& text) {
  static const Pattern not_for_a_name(R"([^A-Za-z0-9_]+)");
  return join(split(not_for_a_name.replace(text, "-"), "-"), "-");
}

}  // namespace

std::vector<Draft::Workaround> candidate_workarounds(const NvccCommand& command, const Files& files,
                                                     Strings defines) {
  static const Pattern offered(R"(^\s*#\s*if.*\b(\w*WORKAROUND\w*))");
  for (const auto& [name, file] : files) {
    if (offered.found_in(file.content)) add_once(defines, offered.capture(file.content));
  }
  std::vector<Draft::Workaround> workarounds;
  const auto add_flag = [&](const std::string& name, const std::string& flag) {
    workarounds.push_back(
        {"with-" + slug(name), command, {flag}, fmt::format("Build with `{}`.", flag)});
  };
  for (const std::string& macro : defines) add_flag(macro, "-D" + macro);
  // It keeps the process id out of the names of nvcc's temporary files, and so out of the object.
  if (command.twice) add_flag("objdir-as-tempdir", "--objdir-as-tempdir");
  Options options;
  NvccCommand copy = command;
  for (const Options* of_call : copy.all_options()) {
    for (const Strings& option : *of_call) add_once(options, option);
  }
  for (size_t i = options.size(); i-- > 0;) {
    if (Arguments(options[i]).begin()->names_headers()) continue;
    NvccCommand fewer = command;
    for (Options* of_call : fewer.all_options()) std::erase(*of_call, options[i]);
    workarounds.push_back({"without-" + slug(join(options[i], " ")),
                           fewer,
                           {},
                           fmt::format("Drop `{}`.", shell_join(options[i]))});
  }
  return workarounds;
}

}  // namespace curepro
