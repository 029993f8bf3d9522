#pragma once

#include <span>

#include "builder.h"

namespace hemline {

// Reads each span of `bytes` as an Example, a SequenceExample or a serialized tensor.
// A feature with one value in every record loses its list, and one with a serialized tensor in
// every record is that tensor. With `asStored`, every feature is the list that it is on disk.
Built decodeExamples(std::string_view bytes, std::span<const int32_t> spans, bool asStored,
                     const ReadOptions& options);

}  // namespace hemline
