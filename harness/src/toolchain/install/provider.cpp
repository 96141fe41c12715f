#include "toolchain/install/provider.hpp"

#include "util/error.hpp"
#include "util/lists.hpp"

namespace curepro {

std::vector<Origin> allowed_providers() {
  const Strings known{"conda", "pip", "archive"};
  const Strings names = split(lower(env_value("CUREPRO_PROVIDERS")), ", ");
  if (names == Strings{"none"}) return {};
  std::vector<Origin> allowed;
  const Strings& wanted = names.empty() ? known : names;
  for (const std::string& name : wanted) {
    if (!has(known, name))
      throw Error(R"(CUREPRO_PROVIDERS names "{}"; it takes a list of {}, or none)", name,
                  join(known, ", "));
    allowed.push_back(parse_name<Origin>(name));
  }
  return allowed;
}

Providers make_providers() {
  Providers providers;
  for (const Origin origin : allowed_providers()) {
    if (origin == Origin::conda) providers.push_back(make_conda_provider());
    if (origin == Origin::pip) providers.push_back(make_pip_provider());
    if (origin == Origin::archive) providers.push_back(make_archive_provider());
  }
  return providers;
}

void run_installer(Process process, const Paths& watched, const std::string& what,
                   const Notify& notify) {
  const Stopwatch clock;
  // Such as a registry's index.
  std::map<fs::path, uint64_t> there_before;
  for (const fs::path& folder : watched) there_before[folder] = tree_size(folder);
  double next_report = 0;
  process.on_tick = [&] {
    if (clock.seconds() < next_report) return;
    next_report = clock.seconds() + 1;
    uint64_t bytes = 0;
    for (const auto& [folder, before] : there_before)
      bytes = std::max(bytes, std::max(tree_size(folder), before) - before);
    notify.progress(
        fmt::format("{}: {} so far, {:.0f} s", what, format_size(bytes), clock.seconds()));
  };
  run_checked(process);
}

}  // namespace curepro
