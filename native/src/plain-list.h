// A fast path, reading a machine word at a time, for the two commonest kinds of list: short
// integers, and strings without escapes. JSON and Python write them alike.
#pragma once

#include "builder.h"

namespace hemline {

// `text` starts after a list's opening bracket, and `quotes` are those that may open a string.
// Adds the items to `element` and returns the bytes up to and with the closing bracket. For any
// other list it adds nothing and returns 0, which leaves the list and its faults to the full
// parser.
size_t addPlainList(Node& element, std::string_view text, std::string_view quotes);

}  // namespace hemline
