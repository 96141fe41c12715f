#include "compiler/call_joiner.hpp"

#include "compiler/flags.hpp"
#include "model/arch.hpp"

namespace curepro {
namespace {

using OwnCall = NvccCommand::OwnCall;

/// What every call starts with becomes the build's own, so that no flag changes its place.
void share_settings(NvccCommand& joined) {
  std::vector<OwnCall*> calls;
  for (auto* kind : {&joined.compiles, &joined.links}) {
    for (OwnCall& call : *kind) {
      if (call.emit != Emit::static_library) calls.push_back(&call);
    }
  }
  joined.options = calls.at(0)->options;
  for (const OwnCall* call : calls) {
    joined.options.erase(std::ranges::mismatch(joined.options, call->options).in1,
                         joined.options.end());
    if (joined.arch.empty()) joined.arch = call->arch;
  }
  for (OwnCall* call : calls) {
    // A host compiler's call has no architecture to lose.
    const bool has_none = has(call->options, Strings{"--no-device-link"});
    call->options.erase(call->options.begin(), call->options.begin() + std::ssize(joined.options));
    if (call->arch.empty() && !joined.arch.empty() && !has_none) call->arch = default_arch;
    if (call->arch == joined.arch) call->arch.clear();
  }
}

/// One link of all the objects is what a case does by itself.
void simplify(NvccCommand& joined) {
  Strings objects;
  for (const OwnCall& compile : joined.compiles) objects.push_back(compile.output);
  if (joined.links.size() == 1) {
    const OwnCall& link = joined.links[0];
    if (link.inputs == objects && link.options.empty() && link.arch.empty()) {
      joined.link_flags = link.link_flags;
      joined.links.clear();
    }
  }
  if (!joined.links.empty()) return;
  for (OwnCall& compile : joined.compiles) compile.output.clear();
}

}  // namespace

std::string CallJoiner::add_product(Product product, const fs::path& file) {
  static const Pattern odd(R"([^\w.+-]|\A[-.])");
  const std::string name = odd.replace(file.filename(), "_");
  const auto is_taken = [&](const std::string& output) {
    return any_of(products_, [&](const Product& other) { return other.call.output == output; });
  };
  // nvcc goes by the ending, and knows no .obj.
  const std::string ending =
      product.call.emit == Emit::object ? ".o" : fs::path(name).extension().string();
  product.call.output =
      unused_name(fs::path(name).stem(),
                  [&](const std::string& stem) { return is_taken(stem + ending); }) +
      ending;
  made_[file] = products_.size();
  return products_.emplace_back(std::move(product)).call.output;
}

void CallJoiner::take_made_libraries(OwnCall& link) const {
  Strings& flags = link.link_flags;
  Strings served;
  for (const std::string& flag : Strings(flags)) {
    for (const char* ending : {".so", ".a"}) {
      for (const std::string& option : flags) {
        if (!flag.starts_with("-l") || !option.starts_with("-L") || has(served, flag)) continue;
        const auto made =
            made_.find(fs::path(option.substr(2)) / ("lib" + flag.substr(2) + ending));
        if (made == made_.end()) continue;
        link.inputs.push_back(products_[made->second].call.output);
        append(served, {flag, option});
      }
    }
  }
  // A folder stays for as long as another library may lie in it.
  std::erase_if(
      flags, [&](const std::string& flag) { return flag.starts_with("-l") && has(served, flag); });
  if (!any_of(flags, [](const std::string& flag) { return flag.starts_with("-l"); }))
    std::erase_if(flags, [&](const std::string& flag) { return has(served, flag); });
}

void CallJoiner::add_link(const NvccCommand& call, const fs::path& folder) {
  const Emit emit = call.emit.value_or(Emit::program);
  OwnCall link{
      .options = call.options, .arch = call.arch, .emit = emit, .link_flags = call.link_flags};
  for (const fs::path& input : call.inputs) {
    if (has(call.sources, input)) {
      link.inputs.push_back(
          add_product({input, {call.options, call.arch}}, fs::path(input).replace_extension(".o")));
    } else if (const auto made = made_.find(input); made != made_.end()) {
      link.inputs.push_back(products_[made->second].call.output);
      std::erase(link.link_flags, input.string());
    }
  }
  take_made_libraries(link);
  if (emit == Emit::static_library && !link.link_flags.empty())
    throw Error("{} goes into {}, and no line makes it", link.link_flags[0],
                call.output.filename().string());
  add_product({{}, link}, call.output.empty()
                              ? folder / (emit == Emit::device_link ? "a_dlink.o" : "a.out")
                              : call.output);
}

void CallJoiner::add(NvccCommand call, const fs::path& folder) {
  if (call.emit && !is_linked(*call.emit)) {
    for (const fs::path& source : call.sources) {
      const fs::path usual =
          folder / source.filename().replace_extension(output_kind(*call.emit).extension);
      add_product({source, {call.options, call.arch, "", *call.emit}},
                  call.output.empty() ? usual : call.output);
    }
  } else {
    add_link(call, folder);
  }
  calls_.push_back(std::move(call));
}

bool CallJoiner::copy(const fs::path& from, const fs::path& to) {
  if (!made_.contains(from)) return false;
  made_[to] = made_.at(from);
  return true;
}

void CallJoiner::compare(const fs::path& first, const fs::path& second) {
  for (const fs::path& file : {first, second}) {
    if (!made_.contains(file))
      throw Error("{} is compared, and no line makes it", file.filename().string());
  }
  const size_t earlier = std::min(made_.at(first), made_.at(second));
  Product& again = products_[std::max(made_.at(first), made_.at(second))];
  const Product& once = products_[earlier];
  if (&once == &again || once.source.empty() ||
      std::tie(once.source, once.call.options, once.call.arch, once.call.emit) !=
          std::tie(again.source, again.call.options, again.call.arch, again.call.emit))
    throw Error(
        "{} and {} do not come from two like compiles of one file; --twice makes every call twice "
        "and compares",
        first.filename().string(), second.filename().string());
  again.is_repeat = twice_ = true;
}

NvccCommand CallJoiner::join() && {
  if (calls_.size() == 1) return std::move(calls_[0]);
  NvccCommand joined{.twice = twice_, .whole_line = true};
  for (const NvccCommand& call : calls_) {
    for (const std::string& note : call.notes) add_once(joined.notes, note);
    if (joined.host.empty()) joined.host = call.host;
    const auto real = [](const std::string& host) {
      return real_path(find_program(host).value_or(host));
    };
    if (!call.host.empty() && real(call.host) != real(joined.host))
      throw Error("the lines name two host compilers, {} and {}, and a build has one", joined.host,
                  call.host);
  }
  for (const Product& product : products_) {
    if (product.is_repeat) continue;
    if (!product.source.empty()) joined.sources.push_back(product.source);
    if (product.source.empty()) {
      joined.links.push_back(product.call);
    } else {
      joined.compiles.push_back(product.call);
    }
  }
  if (joined.sources.empty()) throw Error("no line compiles a source");
  joined.emit = (joined.links.empty() ? joined.compiles : joined.links).back().emit;
  for (size_t i = 0; i < joined.compiles.size(); ++i) {
    if (const Emit emit = joined.compiles[i].emit;
        emit != (joined.links.empty() ? *joined.emit : Emit::object))
      throw Error("the lines make {} of {} and end in {}, and a build makes one kind of output",
                  name_of(emit), joined.sources[i].filename().string(), name_of(*joined.emit));
  }
  share_settings(joined);
  simplify(joined);
  return joined;
}

}  // namespace curepro
