#pragma once

#include "judge/judge.hpp"
#include "report/overview.hpp"
#include "results/families.hpp"

namespace curepro {

/// One page that needs no network.
std::string html_page(const Overview& overview, const Families& families);
std::string matrix_svg(const Overview& overview);
/// Counts of cases by impact and toolchain, which stay legible however many cases there are.
std::string summary_svg(const Overview& overview);
/// All that is known of these rows, for other tools.
std::string catalogue_json(const Overview& overview, const Subjects& rows,
                           const Families& families);
std::string junit_xml(const Records& records, const Overview& overview, const FailPolicy& policy,
                      const Families& families);
/// For a CI summary.
std::string matrix_markdown(const Records& records, const Overview& overview,
                            const FailPolicy& policy, const Families& families);

}  // namespace curepro
