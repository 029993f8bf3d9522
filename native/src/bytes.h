#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <string_view>
#include <utility>

namespace hemline {

static_assert(std::endian::native == std::endian::little, "values are copied as little-endian");

// Compiles a function a second time for AVX2, on systems that can pick a version at load time.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTOR_LOOP __attribute__((target_clones("avx2", "default")))
#else
#define VECTOR_LOOP
#endif

// Reads the T at any alignment.
template <class T>
T load(const void* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

// The bytes of the given span, where `spans` holds the start and end of each.
inline std::string_view spanOf(std::string_view bytes, std::span<const int32_t> spans,
                               size_t index) {
  const auto start = static_cast<size_t>(spans[index * 2]);
  return bytes.substr(start, static_cast<size_t>(spans[index * 2 + 1]) - start);
}

inline bool isSpace(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// A buffer that grows without clearing its new capacity.
class Bytes {
 public:
  Bytes() = default;
  // Starts in the caller's memory, and moves to its own only if it outgrows that.
  explicit Bytes(std::span<char> lent) : data_(lent.data()), capacity_(lent.size()), lent_(true) {}
  Bytes(Bytes&& other) noexcept { *this = std::move(other); }
  Bytes& operator=(Bytes&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    std::swap(lent_, other.lent_);
    return *this;
  }
  ~Bytes() { std::free(lent_ ? nullptr : data_); }

  char* data() const { return data_; }
  size_t size() const { return size_; }
  std::string_view view() const { return {data_, size_}; }
  void clear() { size_ = 0; }

  // Returns the end, with at least `count` writable bytes after it. Call endAt to keep them.
  char* reserve(size_t count) {
    if (count >= capacity_ - size_) grow(count);
    return data_ + size_;
  }
  void endAt(const char* end) { size_ = static_cast<size_t>(end - data_); }

  char* extend(size_t count) {
    char* at = reserve(count);
    size_ += count;
    return at;
  }
  void append(std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
  }
  void appendZeros(size_t count) { std::memset(extend(count), 0, count); }
  template <class T>
  void push(T value) {
    std::memcpy(extend(sizeof value), &value, sizeof value);
  }

 private:
  void grow(size_t count) {
    const size_t capacity = std::max(size_ + count + 64, capacity_ * 2);
    void* data = std::realloc(lent_ ? nullptr : data_, capacity);
    if (data == nullptr) throw std::bad_alloc();
    if (std::exchange(lent_, false) && size_ > 0) std::memcpy(data, data_, size_);
    data_ = static_cast<char*>(data);
    capacity_ = capacity;
  }

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  bool lent_ = false;
};

}  // namespace hemline
