// Infers the types of a table's cells, which are UTF-8. A column holds lists if its first non-empty
// cell is a list, numbers or bools if all its cells are, and otherwise strings as written. An empty
// cell is null, except among strings.
#pragma once

#include "builder.h"
#include "table-rows.h"

namespace hemline {

// app/system/native.ts explains each field.
struct TableFormat {
  Dialect dialect;
  std::vector<std::string> names;
  std::vector<int32_t> kept;
  std::vector<std::string> missing;
  bool hasDecimalCommas = false;
  bool isListALine = false;
};

// Reads the rows that begin at `starts`. Cells that a row lacks are empty.
Built parseTable(std::string_view text, std::span<const int32_t> starts, const TableFormat& format,
                 const ReadOptions& options);

// `text` holds the cells row by row, each ended by a zero byte.
Built parseCells(std::string_view text, const std::vector<std::string>& names,
                 const ReadOptions& options);

}  // namespace hemline
