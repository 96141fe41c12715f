#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "library/cuda_home.hpp"
#include "model/json.hpp"
#include "report/table.hpp"
#include "toolchain/home.hpp"
#include "toolchain/lone_ptxas.hpp"
#include "util/lists.hpp"
#include "workflow/engine/machine.hpp"

namespace curepro {
namespace {

struct ToolchainArguments {
  Strings operands;
  std::string host;
  Strings pass_env;
  Strings libraries;
  bool runtime = false;
  std::string range = "*";
  bool json = false;
};

/// The folder of a toolkit, or the file of a lone ptxas.
fs::path listed_place(const Toolkit& toolkit) {
  return toolkit.is_lone_ptxas() ? toolkit.parts.at("ptxas") : toolkit.root;
}

void print_toolkits(const Toolkits& toolkits, bool json) {
  HostChooser hosts({}, MissingHost::report);
  std::vector<Strings> rows{{"name", "release", "cccl", "host", "origin", "folder"}};
  LibraryStore store({});
  std::string libraries_of_all;
  std::string problems;
  for (const ToolkitPtr& toolkit : toolkits) {
    const bool lone = toolkit->is_lone_ptxas();
    const HostChoice choice =
        toolkit->damage.empty() && !lone ? hosts.choose(*toolkit) : HostChoice{};
    const std::string problem = choice.obstacle ? choice.obstacle->text : toolkit->damage;
    const std::string host = choice.obstacle ? "" : choice.host.name();
    rows.push_back({toolkit->name, toolkit->version.release(), lone ? "-" : toolkit->cccl,
                    host.empty() ? "-" : host, lone ? "ptxas alone" : name_of(toolkit->origin),
                    listed_place(*toolkit)});
    if (!problem.empty()) problems += wrap(toolkit->name + ": " + problem, "", "  ");
    const CudaLibraries libraries = lone ? CudaLibraries{} : store.libraries_of(*toolkit);
    if (!libraries.empty())
      libraries_of_all += wrap(toolkit->name + " has " + libraries_text(libraries), "", "  ");
    Json versions = Json::object();
    Strings headers_only;
    for (const CudaLibrary& library : libraries) {
      versions[library.name] = library.version;
      if (library.extent == Extent::headers) headers_only.push_back(library.name);
    }
    if (!json) continue;
    print(to_text({{"name", toolkit->name},
                   {"nvcc", toolkit->version.nvcc},
                   {"release", toolkit->version.release()},
                   {"cccl", toolkit->cccl},
                   {"hash", toolkit->hash},
                   {"host", host},
                   {"host_path", host.empty() ? "" : choice.host.path},
                   {"origin", toolkit->origin},
                   {"root", listed_place(*toolkit)},
                   {"only", lone ? Json("ptxas") : Json()},
                   {"libraries", versions},
                   {"headers_only", headers_only},
                   {"problem", problem.empty() ? Json() : Json(problem)}}) +
          '\n');
  }
  if (!json)
    print(toolkits.empty()
              ? "No toolkit is here. Get one with `curepro toolchains install 12.9`.\n"
              : printable(align_columns(rows) + (libraries_of_all.empty() ? "" : "\n") +
                          libraries_of_all + problems));
}

ExitStatus list_available(const ToolchainArguments& arguments) {
  const Range range(arguments.range);
  if (distinct_releases(range).empty()) throw Error("no known release is {}", arguments.range);
  const Toolkits here = load_toolkits(console_notify());
  LocalMachine machine(console_notify(), {});
  std::vector<Strings> rows{
      {"release", "nvcc", "gcc", "clang", "driver", "offered by", "installed as"}};
  for (const Release& release : all_releases()) {
    if (range.contains(release.version()) != Truth::yes) continue;
    Strings installed;
    for (const ToolkitPtr& toolkit : here) {
      if (toolkit->version.nvcc == release.nvcc) installed.push_back(toolkit->name);
    }
    const Strings providers = machine.installer().offering(release);
    rows.push_back({release.release.str(), release.nvcc.str(),
                    fmt::format("<={}", release.newest_gcc),
                    fmt::format("<={}", release.newest_clang), ">=" + release.minimum_driver,
                    providers.empty() ? "-" : join(providers, ","), join(installed, ", ")});
    if (!arguments.json) continue;
    print(to_text({{"release", release.release},
                   {"nvcc", release.nvcc},
                   {"newest_gcc", release.newest_gcc},
                   {"newest_clang", release.newest_clang},
                   {"minimum_driver", release.minimum_driver},
                   {"providers", providers},
                   {"installed", installed}}) +
          '\n');
  }
  if (!arguments.json) print(align_columns(rows));
  return Coverage::no_verdict_asked();
}

/// One failure does not keep the other operands from being served.
ExitStatus for_each_operand(const ToolchainArguments& arguments,
                            const std::function<void(const std::string&, Toolkits&)>& serve) {
  Toolkits served;
  ExitStatus result = Coverage::no_verdict_asked();
  for (const std::string& operand : arguments.operands) {
    try {
      serve(operand, served);
    } catch (const Error& error) {
      say("curepro: " + trim(error.what()));
      result = ExitStatus::error();
    }
  }
  if (!served.empty()) print_toolkits(served, arguments.json);
  return result;
}

void add_each_ptxas(const Paths& programs, Toolkits& added) {
  for (const fs::path& program : programs) {
    const ToolkitPtr& listed = added.emplace_back(add_lone_ptxas(program));
    if (listed_place(*listed) != real_path(program))
      say(fmt::format("{} is the same program as {}, which serves for both", program.string(),
                      listed->name));
    say(fmt::format("{} is a ptxas alone, which only `curepro hunt` can use", listed->name));
  }
}

ExitStatus add_toolkits(const ToolchainArguments& arguments) {
  LocalMachine machine(console_notify(), arguments.pass_env);
  return for_each_operand(arguments, [&](const std::string& place, Toolkits& added) {
    if (const Paths programs = lone_ptxas_at(place); !programs.empty()) {
      if (!arguments.host.empty())
        throw Error("--host needs a whole toolkit, and {} gives only a ptxas", place);
      return add_each_ptxas(programs, added);
    }
    Toolkit toolkit = toolkit_at(place);
    if (!arguments.host.empty()) toolkit.pinned_host = machine.named_host(arguments.host).path;
    machine.require_smoke_test(toolkit);
    added.push_back(add_toolkit(toolkit));
    if (added.back()->root != toolkit.root)
      say(fmt::format("{} has the same tools and headers as {}, which serves for both", place,
                      added.back()->name));
  });
}

/// Says all that it could not get.
void add_libraries(const ToolchainArguments& arguments, const Toolkit& toolkit,
                   LocalMachine& machine) {
  Strings failures;
  for (const std::string& name : parse_library_names(arguments.libraries)) {
    if (const auto obstacle = machine.get_library(
            toolkit, name, arguments.runtime ? Extent::runtime : Extent::headers))
      failures.push_back(obstacle->text.substr(0, obstacle->text.rfind("; `curepro")));
  }
  if (!failures.empty()) throw Error("{}", join(failures, "\n"));
}

/// With --with, a toolkit that is here and fits is the one that is meant, whoever installed it.
ToolkitPtr toolkit_to_add_to(const std::string& request, LocalMachine& machine) {
  const Toolkits here = machine.toolkits();
  if (const ToolkitPtr* named =
          first_where(here, [&](auto& toolkit) { return toolkit->name == request; }))
    return *named;
  if (names_lone_ptxas(request)) return load_toolkit(request);
  const Range range(request);
  const Toolkits fitting = toolkits_in(here, range);
  return is_one_version(range) && !fitting.empty() ? fitting.back() : nullptr;
}

ExitStatus print_home(const ToolchainArguments& arguments) {
  LocalMachine machine(console_notify(), {});
  const ToolkitPtr toolkit = find_toolkit(arguments.range);
  if (!toolkit->damage.empty()) throw Error("{} is damaged: {}", toolkit->name, toolkit->damage);
  add_libraries(arguments, *toolkit, machine);
  const Toolchain toolchain{toolkit, machine.choose_host(*toolkit, "", {}).host};
  print(cuda_home(toolchain, machine.libraries(*toolkit), cache_path(CachePart::cuda_homes))
            .string() +
        '\n');
  return Coverage::no_verdict_asked();
}

ExitStatus install_toolkits(const ToolchainArguments& arguments) {
  parse_library_names(arguments.libraries);
  if (arguments.runtime && arguments.libraries.empty()) throw Error("--runtime needs --with");
  LocalMachine machine(console_notify(), {});
  return for_each_operand(arguments, [&](const std::string& request, Toolkits& installed) {
    if (const ToolkitPtr here =
            arguments.libraries.empty() ? nullptr : toolkit_to_add_to(request, machine))
      return add_libraries(arguments, *installed.emplace_back(here), machine);
    Strings failures;
    for (const Release* release : machine.installer().resolve(request)) {
      try {
        add_libraries(arguments, *installed.emplace_back(machine.installer().install(*release)),
                      machine);
      } catch (const Error& error) {
        failures.emplace_back(error.what());
      }
    }
    if (!failures.empty()) throw Error("{}", join(failures, "\n"));
  });
}

ExitStatus remove_toolkits(const ToolchainArguments& arguments) {
  return for_each_operand(arguments, [&](const std::string& name, Toolkits& /*none*/) {
    const ToolkitPtr toolkit = find_toolkit(name, LonePtxas::taken);
    const bool deleted = remove_toolkit(toolkit->name, console_notify());
    remove_unused_libraries(load_toolkits());
    print(deleted ? fmt::format("removed {}\n", toolkit->name)
                  : fmt::format(
                        "took {} off the list; curepro did not install it, so {} is untouched\n",
                        toolkit->name, listed_place(*toolkit).string()));
  });
}

}  // namespace

void add_toolchains_command(Command& program) {
  auto arguments = std::make_shared<ToolchainArguments>();
  Command group = program.add("toolchains", "List, add, install and remove CUDA toolkits");
  const auto add = [&](const char* name, const char* help,
                       ExitStatus (*run)(const ToolchainArguments&)) {
    Command command = group.add(name, help);
    if (run != remove_toolkits && run != print_home)
      command.flag("--json", arguments->json, "Print JSON Lines, and nothing else");
    command.action([arguments, run] { return run(*arguments); });
    return command;
  };
  add("list", "The toolkits that are here", [](const ToolchainArguments& given) {
    print_toolkits(load_toolkits(console_notify(), LonePtxas::taken), given.json);
    return Coverage::no_verdict_asked();
  });
  add("available", "Every known release, and who offers it", list_available)
      .operand("RANGE", arguments->range, "Only these releases", false);
  Command adding = add("add", "Use a toolkit that is already on this machine", add_toolkits);
  adding.operands("DIR", arguments->operands,
                  "Its folder or its nvcc; or a ptxas alone, for `hunt`", true);
  adding.option("--host", "CXX", arguments->host, "Always use this host compiler with it");
  adding.option("--pass-env", "NAME", arguments->pass_env,
                "Let this variable through to its smoke test", true);
  Command installing =
      add("install", "Download toolkits and their libraries; needs no root", install_toolkits);
  installing.operands("VERSION", arguments->operands,
                      "A series (12.9), release (12.9.1), nvcc build (12.9.86) or range", true);
  Command home =
      add("home", "Print a CUDA_HOME for a toolkit, with its libraries and NVIDIA's usual layout",
          print_home);
  home.operand("NAME", arguments->range, "A name, or a version that fits one toolkit");
  for (Command* command : {&installing, &home}) {
    command->option("--with", "LIST", arguments->libraries,
                    "Also these libraries' headers and stubs, such as cublas,nvrtc, or all", true);
    command->flag("--runtime", arguments->runtime,
                  "With --with: the real libraries too, which programs need to run");
  }
  add("remove", "Take toolkits off the list, and delete those that curepro installed",
      remove_toolkits)
      .operands("NAME", arguments->operands, "A name, or a version that fits one toolkit", true);
}

}  // namespace curepro
