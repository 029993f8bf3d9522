#include "plain-list.h"

namespace hemline {
namespace {

constexpr uint64_t eachByte(char byte) { return 0x0101010101010101u * static_cast<uint8_t>(byte); }

// The next eight bytes, with zeros for those past `end`.
uint64_t wordAt(const char* at, const char* end) {
  if (end - at >= 8) [[likely]] {
    return load<uint64_t>(at);
  }
  uint64_t word = 0;
  for (int index = 0; index < end - at; index++) {
    word |= uint64_t{static_cast<uint8_t>(at[index])} << (8 * index);
  }
  return word;
}

// The index of the first byte of `marks` whose top bit is set, or 8 if there is none.
size_t bytesBefore(uint64_t marks) {
  return static_cast<size_t>(std::countr_zero(marks & eachByte('\x80'))) / 8;
}

size_t bytesBeforeStop(uint64_t word, char quote) {
  const auto zeros = [](uint64_t bytes) { return (bytes - eachByte(1)) & ~bytes; };
  return bytesBefore(zeros(word) | zeros(word ^ eachByte(quote)) | zeros(word ^ eachByte('\\')));
}

bool takeComma(const char*& at, const char* end) {
  if (end - at < 2) return false;
  if (std::memcmp(at, ", ", 2) == 0) {
    at += 2;
    return true;
  }
  if (*at != ',') return false;
  at++;
  return true;
}

// Each of these adds a list's items, and returns the position after the last, or null on failure.
const char* addInts(Bytes& data, const char* at, const char* end) {
  // Indexed by digit count: the least value without a leading zero. Counts 0 and 8 are rejected.
  constexpr uint64_t kNone = UINT64_MAX;
  static constexpr uint64_t kLeast[] = {kNone, 0, 10, 100, 1000, 10000, 100000, 1000000, kNone};
  constexpr size_t kReservedBytes = 1024;
  for (;;) {
    char* out = data.reserve(kReservedBytes);
    for (const char* full = out + kReservedBytes; out < full;) {
      uint64_t word = wordAt(at, end);
      int32_t sign = 1;
      if (static_cast<char>(word) == '-') [[unlikely]] {
        sign = -1;
        word = wordAt(++at, end);
      }
      word ^= eachByte('0');
      const size_t digits = bytesBefore((word + eachByte(0x76)) | word);
      // Neighbouring digits are summed in pairs, then in fours, then all.
      word <<= (64 - 8 * digits) & 63;
      word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
      word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
      word = word * (1 + (uint64_t{10000} << 32)) >> 32;
      if (word < kLeast[digits]) return nullptr;
      const int32_t value = sign * static_cast<int32_t>(word);
      std::memcpy(out, &value, sizeof value);
      out += sizeof value;
      at += digits;
      if (takeComma(at, end)) continue;
      data.endAt(out);
      return at;
    }
    data.endAt(out);
  }
}

const char* addStrings(Node& element, const char* at, const char* end, std::string_view quotes) {
  Bytes& data = element.data;
  do {
    if (at == end || (*at != quotes.front() && *at != quotes.back())) return nullptr;
    const char quote = *at++;
    for (size_t size = 16; size == 16; at += size) {
      const uint64_t words[] = {wordAt(at, end), end - at > 8 ? wordAt(at + 8, end) : 0};
      size = bytesBeforeStop(words[0], quote);
      size += size / 8 * bytesBeforeStop(words[1], quote);
      char* out = data.reserve(sizeof words);
      std::memcpy(out, words, sizeof words);
      data.endAt(out + size);
    }
    if (at == end || *at++ != quote) return nullptr;
    element.offsets.push_back(static_cast<int32_t>(data.size()));
  } while (takeComma(at, end));
  return at;
}

}  // namespace

size_t addPlainList(Node& element, std::string_view text, std::string_view quotes) {
  const bool ints = element.takesInt32();
  if (!ints && !element.takesText()) return 0;
  const size_t bytes = element.data.size();
  const size_t offsets = element.offsets.size();
  const char* end = text.data() + text.size();
  const char* at = ints ? addInts(element.data, text.data(), end)
                        : addStrings(element, text.data(), end, quotes);
  if (at == nullptr || at == end || *at != ']') {
    element.data.endAt(element.data.data() + bytes);
    element.offsets.resize(offsets);
    return 0;
  }
  element.size +=
      ints ? (element.data.size() - bytes) / sizeof(int32_t) : element.offsets.size() - offsets;
  return static_cast<size_t>(at + 1 - text.data());
}

}  // namespace hemline
