#pragma once

#include <cstddef>
#include <functional>

#include "navmend/learn/detail/progress.hpp"

namespace navmend::learn {

/// Calls `task(index)` for each index below `count`, on oneTBB's threads. It returns only when all
/// are done, or throws: a failure in an enclosing loop never cuts this one short in silence.
void parallel_each(std::size_t count, const std::function<void(std::size_t)>& task);

/// The same for `task(first, count)` on blocks of rows, which do not depend on the threads.
void parallel_blocks(std::size_t rows, const std::function<void(std::size_t, std::size_t)>& task);

}  // namespace navmend::learn
