#pragma once

#include "workflow/audit/input_walk.hpp"
#include "workflow/crosscheck/assemblers.hpp"
#include "workflow/crosscheck/ptx_store.hpp"
#include "workflow/engine/context.hpp"

namespace curepro {

/// Compiles each CUDA entry of a compile database to PTX, and writes nothing in the user's tree.
/// Throws Error if it has no such entry.
void make_database_ptx(Context& context, const InputItem& database, std::string_view text,
                       const Assemblers& assemblers, PtxStore& store);

}  // namespace curepro
