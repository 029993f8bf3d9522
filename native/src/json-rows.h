#pragma once

#include <span>

#include "builder.h"

namespace hemline {

// Reads the JSON value in each span (a start and an end in `text`) as a row. An object's keys are
// the columns, and any other value is `column0`. With `tupleKeys`, a list is a tuple of columns.
Built parseJsonRows(std::string_view text, std::span<const int32_t> spans,
                    const std::vector<std::string>& tupleKeys, const ReadOptions& options);

}  // namespace hemline
