#pragma once

#include "library/store.hpp"
#include "toolchain/install/host_choice.hpp"
#include "toolchain/install/install.hpp"

namespace curepro {

/// The toolkits, host compilers and GPUs that a command can use. Tests replace it.
class Machine {
 public:
  virtual ~Machine() = default;

  /// Those that are here, oldest first.
  virtual Toolkits toolkits() = 0;
  /// Null if no provider offers the release. Throws Error if it does not install.
  virtual ToolkitPtr install(const Release& release) = 0;
  /// The same two for the parts that are listed alone.
  virtual Toolkits parts() = 0;
  virtual ToolkitPtr install_part(const Release& release, const std::string& part) = 0;
  /// `carrier` with such a part in place of its own, as `carry_part` has it. Throws Error.
  virtual ToolkitPtr carry(const Toolkit& part, const ToolkitPtr& carrier) = 0;

  /// `request` is a compiler that the user named, or empty; `need` is the case's.
  virtual HostChoice choose_host(const Toolkit& toolkit, const std::string& request,
                                 const std::optional<HostRange>& need) = 0;
  /// A path, a name on PATH or in a record, or "g++-N". Throws Error.
  virtual HostCompiler named_host(const std::string& request) = 0;
  /// Nothing, if the toolchain builds a trivial program.
  virtual std::optional<Obstacle> smoke_test(const Toolchain& toolchain,
                                             const Strings& pass_env) = 0;

  /// CUDA's libraries that the toolkit can use now.
  virtual CudaLibraries libraries(const Toolkit& toolkit) = 0;
  /// Adds one to those, or says why not and which command would.
  virtual std::optional<Obstacle> get_library(const Toolkit& toolkit, const std::string& name,
                                              Extent extent) = 0;

  virtual const Driver& driver() = 0;
};

/// The computer that this process runs on.
class LocalMachine : public Machine {
 public:
  LocalMachine(Notify notify, Strings pass_env);

  Toolkits toolkits() override { return load_toolkits(notify_); }
  ToolkitPtr install(const Release& release) override;
  Toolkits parts() override;
  ToolkitPtr install_part(const Release& release, const std::string& part) override;
  ToolkitPtr carry(const Toolkit& part, const ToolkitPtr& carrier) override;
  HostChoice choose_host(const Toolkit& toolkit, const std::string& request,
                         const std::optional<HostRange>& need) override {
    return hosts_.choose(toolkit, request, need);
  }
  HostCompiler named_host(const std::string& request) override { return hosts_.named(request); }
  std::optional<Obstacle> smoke_test(const Toolchain& toolchain, const Strings& pass_env) override;
  CudaLibraries libraries(const Toolkit& toolkit) override { return store_.libraries_of(toolkit); }
  std::optional<Obstacle> get_library(const Toolkit& toolkit, const std::string& name,
                                      Extent extent) override {
    return store_.get(toolkit, name, extent);
  }
  const Driver& driver() override;

  /// It lists a toolkit only once that has passed the smoke test.
  Installer& installer();
  /// Throws Error if the toolkit has a host compiler and yet cannot build.
  void require_smoke_test(const Toolkit& toolkit);

 private:
  Notify notify_;
  Strings pass_env_;
  HostChooser hosts_;
  LibraryStore store_{notify_};
  std::once_flag driver_found_;
  Driver driver_;
  std::optional<Installer> installer_;
};

}  // namespace curepro
