// The values of one Parquet column, as its pages give them.
#pragma once

#include <vector>

#include "bytes.h"

namespace hemline {

// Strings and bytes have a width of 0, and bools of 1.
struct ParquetType {
  size_t widthBytes;
  bool isUtf8;
};

// Values end to end. Those of varying size also have offsets.
struct FlatValues {
  Bytes data;
  std::vector<int32_t> offsets = {0};
};

// The encodings that can be decoded, by Parquet's numbers for them.
enum class PageEncoding { Plain = 0, PlainDictionary = 2, Runs = 3, RunsDictionary = 8 };

// A page's `bytes` must be followed by kPackedPaddingBytes. A damaged page throws.
class ValueDecoder {
 public:
  explicit ValueDecoder(ParquetType type) : type_(type) {}

  void setDictionary(std::string_view bytes, size_t count);
  // Adds `slots` values to `out`. Those at `nulls` are not in the page, and become zero or empty.
  void decode(std::string_view bytes, PageEncoding encoding, size_t slots,
              std::span<const uint32_t> nulls, FlatValues& out) const;

 private:
  void addPlain(std::string_view bytes, size_t count, FlatValues& out) const;
  void addFromDictionary(std::string_view bytes, size_t count, FlatValues& out) const;
  void insertNulls(size_t slots, std::span<const uint32_t> nulls, FlatValues& out) const;

  ParquetType type_;
  FlatValues dictionary_;
  size_t dictionaryCount_ = 0;
};

}  // namespace hemline
