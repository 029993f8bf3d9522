// Lists as JSON, Python and NumPy print them. They are parsed as data: nothing is evaluated.
#pragma once

#include "builder.h"

namespace hemline {

// Whether `cell` is a list, or one that was cut short or elided, rather than text with a bracket.
bool isListCell(std::string_view cell);

// Adds the list in `cell`, or throws a RowFault.
void addListCell(Node& node, std::string_view cell);

}  // namespace hemline
