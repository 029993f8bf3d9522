#include "key-table.h"

#include <functional>

namespace hemline {
namespace {

// The hash of four bytes is a permutation of them, so it needs no comparison to confirm it.
bool isWord(std::string_view key) { return key.size() == sizeof(uint32_t); }

uint32_t hashOf(std::string_view key) {
  const auto hash = isWord(key) ? load<uint32_t>(key.data()) * 0x9e3779b1U
                                : static_cast<uint32_t>(std::hash<std::string_view>()(key));
  return hash ^ hash >> 15;
}

}  // namespace

size_t KeyTable::placeOf(std::string_view key, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t place = hash & mask;
  for (; slots_[place].number >= 0; place = (place + 1) & mask) {
    if (slots_[place].hash != hash) continue;
    const auto number = static_cast<size_t>(slots_[place].number);
    const std::string_view own(keys_.data() + ends_[number], ends_[number + 1] - ends_[number]);
    if (isWord(key) ? isWord(own) : own == key) break;
  }
  return place;
}

int32_t KeyTable::find(std::string_view key) const {
  return slots_[placeOf(key, hashOf(key))].number;
}

int32_t KeyTable::numberOf(std::string_view key) {
  const uint32_t hash = hashOf(key);
  const size_t place = placeOf(key, hash);
  if (slots_[place].number >= 0) return slots_[place].number;
  const int32_t number = add(key);
  slots_[place] = {hash, number};
  if (count() * 2 > slots_.size()) grow();
  return number;
}

int32_t KeyTable::numberOfNull() {
  if (!nullNumber_) nullNumber_ = add("");
  return *nullNumber_;
}

int32_t KeyTable::add(std::string_view key) {
  keys_.append(key);
  ends_.push_back(keys_.size());
  return static_cast<int32_t>(count() - 1);
}

void KeyTable::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  const size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.number < 0) continue;
    size_t place = slot.hash & mask;
    while (slots_[place].number >= 0) place = (place + 1) & mask;
    slots_[place] = slot;
  }
}

}  // namespace hemline
