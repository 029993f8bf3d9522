// A hash table that numbers byte strings in the order in which it first sees them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "bytes.h"

namespace hemline {

class KeyTable {
 public:
  int32_t numberOf(std::string_view key);
  // The same, but a new key gives -1 and is not added.
  int32_t find(std::string_view key) const;
  // Null is a key of its own, unlike any string.
  int32_t numberOfNull();

  size_t count() const { return ends_.size() - 1; }
  size_t sizeBytes() const {
    return keys_.size() + ends_.size() * sizeof(size_t) + slots_.size() * sizeof(Slot);
  }

 private:
  struct Slot {
    uint32_t hash = 0;
    int32_t number = -1;
  };

  // The key's slot, or else the empty one where it belongs.
  size_t placeOf(std::string_view key, uint32_t hash) const;
  int32_t add(std::string_view key);
  void grow();

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  Bytes keys_;
  std::vector<size_t> ends_ = {0};
  std::optional<int32_t> nullNumber_;
};

}  // namespace hemline
