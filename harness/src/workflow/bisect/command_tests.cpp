#include "workflow/bisect/command_tests.hpp"

#include "util/lists.hpp"

namespace curepro {

void for_each_changing_test(CommandProber& prober, Strings settled,
                            const std::function<void(const std::string&)>& ask) {
  for (;;) {
    std::ranges::sort(settled);
    Strings open;
    std::ranges::set_difference(prober.ledger().changing(), settled, std::back_inserter(open));
    if (open.empty()) return;
    prober.judge_by_test(open[0]);
    ask(open[0]);
    append(settled, prober.ledger().alike(open[0]));
  }
}

std::vector<Bisection> bisect_by_tests(Context& context, CommandProber& prober,
                                       const BisectOptions& options,
                                       const std::function<void(Bisection&)>& examine) {
  Bisection whole = bisect(context, prober, options);
  if (!whole.transitions.empty()) whole.tests = prober.ledger().alike_the_command();
  examine(whole);
  std::vector<Bisection> found{whole};
  // A pattern says which failure the user means.
  if (prober.command().rules.pattern) return found;
  for_each_changing_test(prober, whole.tests, [&](const std::string& test) {
    Bisection result = bisect(context, prober, options);
    result.tests = prober.ledger().alike(test);
    if (result.transitions.empty() && coverage_of(result).gaps().empty())
      return context.notify.note(
          fmt::format("{} fails now and then with every toolkit", join(result.tests, ", ")));
    examine(result);
    found.push_back(std::move(result));
  });
  // That old failures make it fail everywhere is no news.
  if (found.size() > 1 && whole.transitions.empty()) found.erase(found.begin());
  return found;
}

}  // namespace curepro
