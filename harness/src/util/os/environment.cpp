#include "util/os/environment.hpp"

#include <sched.h>
#include <unistd.h>

namespace curepro {

std::string env_value(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

Paths env_paths(const std::string& name) {
  const Strings folders = split(env_value(name), ":");
  return {folders.begin(), folders.end()};
}

Environment current_environment() {
  Environment all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const size_t equals = text.find('='); equals != std::string_view::npos) {
      all.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return all;
}

Environment variables_named(const Strings& names) {
  Environment named;
  for (const std::string& name : names) {
    if (const char* value = std::getenv(name.c_str())) named[name] = value;
  }
  return named;
}

Environment bare_environment(const Environment& passed) {
  Environment variables = passed;
  variables.emplace("LC_ALL", "C");
  variables["PATH"] = (passed.contains("PATH") ? passed.at("PATH") + ":" : "") + "/usr/bin:/bin";
  return variables;
}

std::optional<fs::path> find_program(const std::string& name, const std::string& path) {
  const std::string searched = contains(name, "/") ? "." : path;
  for (const fs::path folder : split(searched, ":")) {
    if (is_executable(folder / name)) return fs::absolute(folder / name).lexically_normal();
  }
  return std::nullopt;
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace curepro
