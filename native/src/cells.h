#pragma once

#include "builder.h"

namespace hemline {

// Types the cells of a table. `text` is UTF-8 and holds them row by row, each ended by a zero byte.
// A column is of lists where its first filled cell is one, of numbers or bools where all its cells
// are, and otherwise of strings as written. An empty cell is null, except among strings.
Built parseCells(std::string_view text, const std::vector<std::string>& names,
                 const ReadOptions& options);

}  // namespace hemline
