#include "parquet-values.h"

#include <simdjson.h>

#include "parquet-runs.h"

namespace hemline {
namespace {

// A small page of indices into a dictionary of long strings could fill any memory.
constexpr size_t kMostLookedUpBytes = size_t{1} << 27;

std::span<uint8_t> extendBools(Bytes& data, size_t count) {
  return {reinterpret_cast<uint8_t*>(data.extend(count)), count};
}

void addText(std::string_view text, FlatValues& out) {
  requireOfPage(out.data.size() + text.size() <= INT32_MAX);
  out.data.append(text);
  out.offsets.push_back(static_cast<int32_t>(out.data.size()));
}

template <class T>
void lookUp(const char* dictionary, std::span<const uint32_t> indices, char* out) {
  for (const uint32_t index : indices) {
    std::memcpy(out, dictionary + index * sizeof(T), sizeof(T));
    out += sizeof(T);
  }
}

}  // namespace

void ValueDecoder::setDictionary(std::string_view bytes, size_t count) {
  requireOfPage(type_.widthBytes != 1);
  dictionary_ = {};
  dictionaryCount_ = 0;
  addPlain(bytes, count, dictionary_);
  dictionaryCount_ = count;
}

void ValueDecoder::decode(std::string_view bytes, PageEncoding encoding, size_t slots,
                          std::span<const uint32_t> nulls, FlatValues& out) const {
  const size_t count = slots - nulls.size();
  if (count == 0 || encoding == PageEncoding::Plain) {
    addPlain(bytes, count, out);
  } else if (encoding == PageEncoding::Runs && type_.widthBytes == 1) {
    takeBytes(bytes, sizeof(uint32_t));
    const std::span<uint8_t> bools = extendBools(out.data, count);
    decodeRuns(bytes, 1, bools);
    requireOfPage(std::ranges::max(bools) <= 1);
  } else {
    requireOfPage(encoding == PageEncoding::PlainDictionary ||
                  encoding == PageEncoding::RunsDictionary);
    addFromDictionary(bytes, count, out);
  }
  if (!nulls.empty()) insertNulls(slots, nulls, out);
}

void ValueDecoder::addPlain(std::string_view bytes, size_t count, FlatValues& out) const {
  if (type_.widthBytes == 1) return unpackBits(bytes, 1, extendBools(out.data, count));
  if (type_.widthBytes > 1) return out.data.append(takeBytes(bytes, count * type_.widthBytes));
  const size_t start = out.data.size();
  for (size_t index = 0; index < count; index++) {
    const auto size = load<uint32_t>(takeBytes(bytes, sizeof(uint32_t)).data());
    const std::string_view text = takeBytes(bytes, size);
    // All the strings are validated as one, so none may start inside a character.
    requireOfPage(!type_.isUtf8 || text.empty() || (text[0] & 0xc0) != 0x80);
    addText(text, out);
  }
  const std::string_view added = out.data.view().substr(start);
  requireOfPage(!type_.isUtf8 || added.empty() || simdjson::validate_utf8(added));
}

void ValueDecoder::addFromDictionary(std::string_view bytes, size_t count, FlatValues& out) const {
  Bytes memory;
  const std::span indices(reinterpret_cast<uint32_t*>(memory.extend(count * 4)), count);
  const auto bits = static_cast<uint8_t>(takeBytes(bytes, 1)[0]);
  decodeRuns(bytes, bits, indices);
  uint32_t highest = 0;
  for (const uint32_t index : indices) highest = std::max(highest, index);
  requireOfPage(highest < dictionaryCount_);
  const char* known = dictionary_.data.data();
  if (type_.widthBytes == 4) return lookUp<uint32_t>(known, indices, out.data.extend(count * 4));
  if (type_.widthBytes == 8) return lookUp<uint64_t>(known, indices, out.data.extend(count * 8));
  for (const uint32_t index : indices) {
    requireOfPage(out.data.size() < kMostLookedUpBytes);
    addText({known + dictionary_.offsets[index], known + dictionary_.offsets[index + 1]}, out);
  }
}

// Moves the page's values apart, starting with the last.
void ValueDecoder::insertNulls(size_t slots, std::span<const uint32_t> nulls,
                               FlatValues& out) const {
  const size_t width = type_.widthBytes;
  if (width == 0) {
    out.offsets.resize(out.offsets.size() + nulls.size());
    int32_t* ends = &out.offsets.back() - slots;
    for (size_t slot = slots, before = nulls.size(); before > 0; slot--) {
      ends[slot] = ends[slot - before];
      if (nulls[before - 1] == slot - 1) before--;
    }
    return;
  }
  out.data.extend(nulls.size() * width);
  char* cells = out.data.data() + out.data.size() - slots * width;
  for (size_t end = slots, before = nulls.size(); before > 0; end = nulls[--before]) {
    const size_t start = nulls[before - 1] + 1;
    std::memmove(cells + start * width, cells + (start - before) * width, (end - start) * width);
    std::memset(cells + (start - 1) * width, 0, width);
  }
}

}  // namespace hemline
