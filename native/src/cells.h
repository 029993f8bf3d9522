#pragma once

#include "builder.h"

namespace hemline {

// Infers the types of a table's cells. `text` is UTF-8 and holds them row by row, each ended by a
// zero byte. A column holds lists if its first non-empty cell is a list, numbers or bools if all
// its cells are, and otherwise strings as written. An empty cell is null, except among strings.
Built parseCells(std::string_view text, const std::vector<std::string>& names,
                 const ReadOptions& options);

}  // namespace hemline
