// The protocol buffer wire format, as far as Example and TensorProto use it.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "bytes.h"

namespace hemline {

inline constexpr size_t kMaxVarintBytes = 10;

inline size_t varintBytes(uint64_t value) {
  return (static_cast<size_t>(std::bit_width(value | 1)) + 6) / 7;
}

// A value below this has a varint of at most four bytes. Token ids take one to three at random, so
// theirs are made without a branch.
inline constexpr uint64_t kShortVarintEnd = 1u << 28;

inline uint32_t shortVarint(uint32_t bits) {
  return (bits & 0x7f) | (bits << 1 & 0x7f00) | (bits << 2 & 0x7f0000) | (bits << 3 & 0x7f000000) |
         uint32_t{bits >= 1u << 7} << 7 | uint32_t{bits >= 1u << 14} << 15 |
         uint32_t{bits >= 1u << 21} << 23;
}
inline uint32_t shortVarintBytes(uint32_t bits) {
  return 1u + (bits >= 1u << 7) + (bits >= 1u << 14) + (bits >= 1u << 21);
}

// `out` needs kMaxVarintBytes free bytes. Returns the end.
inline char* writeVarint(char* out, uint64_t value) {
  for (; value >= 128; value >>= 7) *out++ = static_cast<char>(value | 128);
  *out++ = static_cast<char>(value);
  return out;
}

// The size of a length-delimited field whose number is below 16, and the writer of its header.
inline size_t fieldBytes(size_t contentBytes) {
  return 1 + varintBytes(contentBytes) + contentBytes;
}
inline char* writeFieldHeader(char* out, int number, size_t contentBytes) {
  *out++ = static_cast<char>(number << 3 | 2);
  return writeVarint(out, contentBytes);
}

// Thrown for bytes that are not the message they were read as.
struct Malformed {};

enum class WireType { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

inline uint64_t takeVarint(std::string_view& bytes) {
  uint64_t value = 0;
  for (size_t at = 0; at < bytes.size() && at < kMaxVarintBytes; at++) {
    const auto byte = static_cast<uint8_t>(bytes[at]);
    value |= uint64_t{byte & 127u} << (7 * at);
    if (byte < 128) {
      bytes.remove_prefix(at + 1);
      return value;
    }
  }
  throw Malformed{};
}

struct Field {
  uint64_t number;
  WireType type;
  std::string_view content;  // The encoded value, without the length of a delimited one.

  std::string_view message() const {
    if (type != WireType::Delimited) throw Malformed{};
    return content;
  }
  // The encoded elements of a repeated field, packed or not.
  std::string_view elements(WireType element) const {
    if (type != element && type != WireType::Delimited) throw Malformed{};
    if (element == WireType::Fixed32 && content.size() % 4 != 0) throw Malformed{};
    if (element == WireType::Fixed64 && content.size() % 8 != 0) throw Malformed{};
    return content;
  }
  uint64_t varint() const {
    if (type != WireType::Varint) throw Malformed{};
    std::string_view bytes = content;
    return takeVarint(bytes);
  }
};

inline Field takeField(std::string_view& bytes) {
  const uint64_t tag = takeVarint(bytes);
  const auto type = static_cast<WireType>(tag & 7);
  uint64_t size = 0;
  if (type == WireType::Delimited) {
    size = takeVarint(bytes);
  } else if (type == WireType::Varint) {
    std::string_view rest = bytes;
    takeVarint(rest);
    size = bytes.size() - rest.size();
  } else if (type == WireType::Fixed32 || type == WireType::Fixed64) {
    size = type == WireType::Fixed32 ? 4 : 8;
  } else {
    throw Malformed{};
  }
  if (size > bytes.size()) throw Malformed{};
  const Field field{tag >> 3, type, bytes.substr(0, size)};
  bytes.remove_prefix(size);
  return field;
}

// The content of the next field of a message that has only a repeated message field 1.
inline std::string_view takeItem(std::string_view& bytes) {
  const Field field = takeField(bytes);
  if (field.number != 1) throw Malformed{};
  return field.message();
}

}  // namespace hemline
