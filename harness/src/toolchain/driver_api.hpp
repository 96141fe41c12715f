#pragma once

#include <dlfcn.h>

#include "util/error.hpp"
#include "util/files.hpp"

namespace curepro {

/// The few driver calls that we need, by name, so that building takes no CUDA.
class DriverApi {
 public:
  DriverApi() : library_(dlopen("libcuda.so.1", RTLD_NOW)) {
    if (library_ == nullptr) throw Error("no NVIDIA driver is installed");
  }

  template <class... Args>
  void call(const char* name, Args... args) const {
    if (const int code = status(name, args...); code != 0)
      throw Error("{} gives {} ({})", name, error_name(code), code);
  }

  /// For a call whose failure is an answer.
  template <class... Args>
  int status(const char* name, Args... args) const {
    return find<Args...>(name)(args...);
  }

  std::string error_name(int code) const {
    const char* name = nullptr;
    status("cuGetErrorName", code, &name);
    return name != nullptr ? name : "an error";
  }

  fs::path file() const {
    Dl_info info{};
    dladdr(dlsym(library_, "cuInit"), &info);
    return info.dli_fname != nullptr ? fs::absolute(info.dli_fname) : "";
  }

 private:
  template <class... Args>
  auto find(const char* name) const -> int (*)(Args...) {
    void* function = dlsym(library_, name);
    if (function == nullptr) throw Error("the driver is too old to have {}", name);
    return reinterpret_cast<int (*)(Args...)>(function);
  }

  void* library_;
};

}  // namespace curepro
