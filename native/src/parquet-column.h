// Turns the pages of one leaf column of a Parquet file into rows. A row may span several pages.
#pragma once

#include <string>

#include "parquet-values.h"

namespace hemline {

struct ParquetLeaf {
  ParquetType type;
  // For each enclosing list, outermost first: the definition level from which it has an item.
  std::vector<uint8_t> itemLevels;
  // The definition level of a value that is not null.
  uint8_t valueLevel;
};

// The header of a page, in the order of `PageHeader` in app/sources/parquet/pages.ts.
struct ParquetPage {
  enum Kind : int32_t { Data = 0, Dictionary = 2, DataV2 = 3 };
  int32_t kind;
  int32_t encoding;
  int32_t count;
  // Where its content lies in the bytes that come with it, and its size once it is decompressed.
  int32_t start;
  int32_t end;
  int32_t sizeBytes;
  int32_t isSnappy;
  // Under DataV2 the levels come first, and are never compressed.
  int32_t repetitionBytes;
  int32_t definitionBytes;
};

// `valid` has a byte for each list or value, or is empty where none is null.
struct ParquetRows {
  struct Level {
    std::vector<int32_t> offsets;
    std::string valid;
  };
  std::vector<Level> lists;
  // Only strings and bytes have offsets here.
  Level values;
  size_t count;
  // It lives until the next page is added.
  std::string_view data;
};

class ParquetColumn {
 public:
  explicit ParquetColumn(ParquetLeaf leaf);

  // It throws std::invalid_argument for a page that it cannot read, and is then of no further use.
  void add(std::string_view bytes, std::span<const ParquetPage> pages);
  // The rows that have begun and are not taken. The last may go on in the next page.
  size_t rows() const { return countAt(0) - taken_; }
  size_t sizeBytes() const;
  ParquetRows take(size_t rows);

 private:
  // The lists at one depth or, below them all, the values.
  struct Depth {
    std::vector<int32_t> starts;
    std::vector<uint32_t> nulls;
  };

  size_t rank() const { return leaf_.itemLevels.size(); }
  size_t countAt(size_t depth) const;
  // The place of a list's first item, one depth down. The list after the last starts at the end.
  size_t startOf(size_t depth, size_t list) const;
  size_t byteOf(size_t slot) const;
  void forgetTaken();
  void addData(const ParquetPage& page, std::string_view content, Bytes& levels);
  void addStructure(std::span<const uint8_t> repetitions, std::span<const uint8_t> definitions);

  ParquetLeaf leaf_;
  ValueDecoder decoder_;
  std::vector<Depth> depths_;
  FlatValues values_;
  size_t slots_ = 0;
  size_t taken_ = 0;
  // How many lists hold the last value so far, and so may go on.
  size_t open_ = 0;
};

}  // namespace hemline
