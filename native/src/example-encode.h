#pragma once

#include <span>
#include <string>
#include <vector>

#include "bytes.h"
#include "values.h"

namespace hemline {

enum class Encoding {
  Int64,  // int64_list, from any integer dtype
  Float,  // float_list, from float32
  Bytes,  // bytes_list, a string for each value
  Raw,    // bytes_list, of the values' little-endian bytes
};

// One feature of every record. A record's cells are runs, each a pair (start, count) in `values`,
// where a start of -1 stands for `count` cells of `fill`.
struct FeatureColumn {
  std::string key;
  Encoding encoding;
  Values values;
  Values fill;  // One value. For Int64 it may have a wider dtype than `values`.
  std::span<const int32_t> runs;
  std::span<const int32_t> firstRuns;  // Each record's first run, and the end of the last.
  size_t cellsPerString;               // For Raw; 0 puts a record's cells in one string.
};

struct Encoded {
  Bytes bytes;                   // Framed tf.train.Example records.
  std::vector<int32_t> offsets;  // Where each starts, and the end of the last.
};

// The bytes are written in `buffer` if they fit there.
Encoded encodeExamples(const std::vector<FeatureColumn>& features, size_t records,
                       std::span<char> buffer);

}  // namespace hemline
