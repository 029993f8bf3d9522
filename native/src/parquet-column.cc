#include "parquet-column.h"

#include "parquet-runs.h"
#include "snappy.h"

namespace hemline {
namespace {

// A header may state any size, and a few bytes of runs may stand for any number of values.
constexpr int32_t kMostPageValues = 1 << 24;
constexpr int32_t kMostPageBytes = 1 << 28;
constexpr size_t kMostHeldBytes = size_t{1} << 29;

// The page's levels and values, in `memory`.
std::string_view decompress(std::string_view bytes, const ParquetPage& page, Bytes& memory) {
  requireOfPage(
      page.start >= 0 && page.start <= page.end && static_cast<size_t>(page.end) <= bytes.size() &&
      page.count >= 0 && page.count <= kMostPageValues && page.sizeBytes >= 0 &&
      page.sizeBytes <= kMostPageBytes && page.repetitionBytes >= 0 && page.definitionBytes >= 0);
  std::string_view stored(bytes.data() + page.start, bytes.data() + page.end);
  const auto size = static_cast<size_t>(page.sizeBytes);
  memory.clear();
  memory.reserve(size + kPackedPaddingBytes);
  memory.append(takeBytes(stored, static_cast<size_t>(page.repetitionBytes)));
  memory.append(takeBytes(stored, static_cast<size_t>(page.definitionBytes)));
  requireOfPage(memory.size() <= size);
  if (const size_t rest = size - memory.size(); page.isSnappy && !stored.empty()) {
    decompressSnappy(stored, {memory.extend(rest), rest});
  } else {
    requireOfPage(stored.size() == rest);
    memory.append(stored);
  }
  memory.appendZeros(kPackedPaddingBytes);
  return memory.view().substr(0, size);
}

// How many of the levels from `at` on equal `level`.
size_t lengthOfRun(std::span<const uint8_t> levels, size_t at, uint8_t level) {
  const uint64_t eight = 0x0101010101010101u * level;
  size_t end = at;
  for (; end + 8 <= levels.size(); end += 8) {
    if (const uint64_t others = load<uint64_t>(&levels[end]) ^ eight) {
      return end - at + static_cast<size_t>(std::countr_zero(others)) / 8;
    }
  }
  while (end < levels.size() && levels[end] == level) end++;
  return end - at;
}

std::string validity(const std::vector<uint32_t>& nulls, size_t start, size_t end) {
  std::string valid;
  for (auto at = std::ranges::lower_bound(nulls, start); at != nulls.end() && *at < end; at++) {
    if (valid.empty()) valid.assign(end - start, 1);
    valid[*at - start] = 0;
  }
  return valid;
}

// Removes the first `count` places, and moves the others down by `shift`.
template <class T>
void dropFirst(std::vector<T>& places, size_t count, size_t shift) {
  places.erase(places.begin(), places.begin() + static_cast<ptrdiff_t>(count));
  for (T& place : places) place -= static_cast<T>(shift);
}

}  // namespace

ParquetColumn::ParquetColumn(ParquetLeaf leaf)
    : leaf_(std::move(leaf)), decoder_(leaf_.type), depths_(rank() + 1) {}

size_t ParquetColumn::countAt(size_t depth) const {
  return depth == rank() ? slots_ : depths_[depth].starts.size();
}

size_t ParquetColumn::startOf(size_t depth, size_t list) const {
  const std::vector<int32_t>& starts = depths_[depth].starts;
  return list < starts.size() ? static_cast<size_t>(starts[list]) : countAt(depth + 1);
}

size_t ParquetColumn::byteOf(size_t slot) const {
  const size_t width = leaf_.type.widthBytes;
  return width > 0 ? slot * width : static_cast<size_t>(values_.offsets[slot]);
}

size_t ParquetColumn::sizeBytes() const {
  size_t size = 0;
  size_t first = taken_;
  for (size_t depth = 0; depth < rank(); first = startOf(depth++, first)) {
    size += (countAt(depth) - first) * sizeof(int32_t);
  }
  if (leaf_.type.widthBytes == 0) size += (slots_ - first) * sizeof(int32_t);
  return size + values_.data.size() - byteOf(first);
}

void ParquetColumn::add(std::string_view bytes, std::span<const ParquetPage> pages) {
  forgetTaken();
  Bytes memory, levels;
  for (const ParquetPage& page : pages) {
    const std::string_view content = decompress(bytes, page, memory);
    if (page.kind == ParquetPage::Dictionary) {
      const auto encoding = static_cast<PageEncoding>(page.encoding);
      requireOfPage(encoding == PageEncoding::Plain || encoding == PageEncoding::PlainDictionary);
      decoder_.setDictionary(content, static_cast<size_t>(page.count));
    } else {
      requireOfPage(page.kind == ParquetPage::Data || page.kind == ParquetPage::DataV2);
      addData(page, content, levels);
    }
    requireOfPage(sizeBytes() <= kMostHeldBytes);
  }
}

void ParquetColumn::addData(const ParquetPage& page, std::string_view content, Bytes& levels) {
  const auto count = static_cast<size_t>(page.count);
  levels.clear();
  const std::span both(reinterpret_cast<uint8_t*>(levels.extend(2 * count)), 2 * count);
  const auto decode = [&](size_t highest, int32_t statedBytes, std::span<uint8_t> out) {
    auto size = static_cast<size_t>(statedBytes);
    if (page.kind == ParquetPage::Data && highest > 0) {
      size = load<uint32_t>(takeBytes(content, sizeof(uint32_t)).data());
    }
    const std::string_view runs = takeBytes(content, size);
    if (highest == 0) return static_cast<void>(std::ranges::fill(out, uint8_t{0}));
    decodeRuns(runs, static_cast<size_t>(std::bit_width(highest)), out);
  };
  decode(rank(), page.repetitionBytes, both.first(count));
  decode(leaf_.valueLevel, page.definitionBytes, both.last(count));

  const std::vector<uint32_t>& nulls = depths_.back().nulls;
  const size_t slotsBefore = slots_;
  const auto nullsBefore = std::ssize(nulls);
  addStructure(both.first(count), both.last(count));
  std::vector<uint32_t> nullsInPage(nulls.begin() + nullsBefore, nulls.end());
  dropFirst(nullsInPage, 0, slotsBefore);
  decoder_.decode(content, static_cast<PageEncoding>(page.encoding), slots_ - slotsBefore,
                  nullsInPage, values_);
}

// An entry's repetition level is the number of lists that go on, and its definition level says how
// many of the new ones have an item.
void ParquetColumn::addStructure(std::span<const uint8_t> repetitions,
                                 std::span<const uint8_t> definitions) {
  const std::vector<uint8_t>& itemLevels = leaf_.itemLevels;
  // No entry before this place is a null or an empty list.
  size_t definedEnd = 0;
  for (size_t at = 0; at < repetitions.size();) {
    size_t depth = repetitions[at];
    const uint8_t defined = definitions[at++];
    requireOfPage(depth <= open_ && defined <= leaf_.valueLevel &&
                  (depth == 0 || defined >= itemLevels[depth - 1]));
    for (; depth < rank(); depth++) {
      Depth& lists = depths_[depth];
      if (defined + 1 < itemLevels[depth]) {
        lists.nulls.push_back(static_cast<uint32_t>(lists.starts.size()));
      }
      lists.starts.push_back(static_cast<int32_t>(countAt(depth + 1)));
      if (defined < itemLevels[depth]) break;
    }
    open_ = depth;
    if (depth < rank()) continue;
    if (defined < leaf_.valueLevel) depths_.back().nulls.push_back(static_cast<uint32_t>(slots_));
    // Most entries only add a value to the innermost list, and are passed over together.
    if (definedEnd <= at) definedEnd = at + lengthOfRun(definitions, at, leaf_.valueLevel);
    const size_t more = lengthOfRun(repetitions.first(definedEnd), at, static_cast<uint8_t>(depth));
    slots_ += 1 + more;
    at += more;
  }
}

ParquetRows ParquetColumn::take(size_t count) {
  requireOfPage(count <= rows());
  ParquetRows taken{};
  size_t start = taken_;
  size_t end = taken_ += count;
  const auto offsetsOf = [&](auto placeOf) {
    std::vector<int32_t> offsets(end - start + 1);
    const size_t first = placeOf(start);
    for (size_t at = start; at <= end; at++) {
      offsets[at - start] = static_cast<int32_t>(placeOf(at) - first);
    }
    return offsets;
  };
  for (size_t depth = 0; depth < rank(); depth++) {
    taken.lists.push_back({offsetsOf([&](size_t list) { return startOf(depth, list); }),
                           validity(depths_[depth].nulls, start, end)});
    start = startOf(depth, start);
    end = startOf(depth, end);
  }
  if (leaf_.type.widthBytes == 0) {
    taken.values.offsets = offsetsOf([&](size_t slot) { return byteOf(slot); });
  }
  taken.values.valid = validity(depths_.back().nulls, start, end);
  taken.count = end - start;
  taken.data = values_.data.view().substr(byteOf(start), byteOf(end) - byteOf(start));
  return taken;
}

void ParquetColumn::forgetTaken() {
  if (taken_ == 0) return;
  if (rows() == 0) open_ = 0;
  size_t count = std::exchange(taken_, 0);
  for (size_t depth = 0; depth <= rank(); depth++) {
    auto& [starts, nulls] = depths_[depth];
    const auto nullsTaken = std::ranges::lower_bound(nulls, count) - nulls.begin();
    dropFirst(nulls, static_cast<size_t>(nullsTaken), count);
    if (depth == rank()) break;
    const size_t items = startOf(depth, count);
    dropFirst(starts, count, items);
    count = items;
  }
  const size_t bytes = byteOf(count);
  if (leaf_.type.widthBytes == 0) dropFirst(values_.offsets, count, bytes);
  slots_ -= count;
  Bytes& data = values_.data;
  if (bytes > 0) std::memmove(data.data(), data.data() + bytes, data.size() - bytes);
  data.endAt(data.data() + (data.size() - bytes));
}

}  // namespace hemline
