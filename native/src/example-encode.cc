#include "example-encode.h"

#include <stdexcept>
#include <type_traits>

#include "framing.h"
#include "wire.h"

namespace hemline {
namespace {

void appendRepeated(Bytes& out, std::string_view cell, size_t count) {
  const size_t total = cell.size() * count;
  if (total == 0) return;
  char* start = out.extend(total);
  if (std::ranges::all_of(cell, [&](char byte) { return byte == cell[0]; })) {
    std::memset(start, cell[0], total);
    return;
  }
  std::memcpy(start, cell.data(), cell.size());
  for (size_t done = cell.size(); done < total; done *= 2) {
    std::memcpy(start + done, start, std::min(done, total - done));
  }
}

void appendHeader(Bytes& out, int number, size_t contentBytes) {
  out.endAt(writeFieldHeader(out.reserve(1 + kMaxVarintBytes), number, contentBytes));
}

void appendString(Bytes& out, std::string_view text) {
  appendHeader(out, 1, text.size());
  out.append(text);
}

void appendStrings(Bytes& out, const Values& values, size_t start, size_t count) {
  // Short strings are copied with a fixed-size memcpy. It copies too much, but is far faster than a
  // variable-size one.
  constexpr size_t kShortBytes = 16;
  if (count == 0) return;
  const int32_t* offsets = &values.offsets[start];
  const auto [text, textBytes] = std::pair(values.data.data(), values.data.size());
  char* end = out.reserve(static_cast<size_t>(offsets[count] - offsets[0]) +
                          count * (1 + kMaxVarintBytes) + kShortBytes);
  for (size_t index = 0; index < count; index++) {
    const auto from = static_cast<size_t>(offsets[index]);
    const size_t size = static_cast<size_t>(offsets[index + 1]) - from;
    if (size <= kShortBytes && from + kShortBytes <= textBytes) {
      *end++ = 1 << 3 | 2;
      *end++ = static_cast<char>(size);
      std::memcpy(end, text + from, kShortBytes);
    } else {
      end = writeFieldHeader(end, 1, size);
      if (size > 0) std::memcpy(end, text + from, size);
    }
    end += size;
  }
  out.endAt(end);
}

// Encodes a group's varints in a vectorizable loop. Only concatenating them is sequential.
template <class T>
VECTOR_LOOP char* writeVarints(char* out, const char* cells, size_t count) {
  constexpr size_t kGroup = 256;
  uint32_t words[kGroup];
  uint32_t sizes[kGroup];
  for (size_t size; (size = std::min(count, kGroup)) > 0; count -= size) {
    T all = 0;
    for (size_t index = 0; index < size; index++) all |= load<T>(cells + index * sizeof(T));
    if (static_cast<uint64_t>(all) < 0x80) {
      for (size_t index = 0; index < size; index++) {
        out[index] = static_cast<char>(load<T>(cells + index * sizeof(T)));
      }
      out += size;
    } else if (static_cast<uint64_t>(all) < kShortVarintEnd) {
      for (size_t index = 0; index < size; index++) {
        const auto value = static_cast<uint32_t>(load<T>(cells + index * sizeof(T)));
        words[index] = shortVarint(value);
        sizes[index] = shortVarintBytes(value);
      }
      const auto put = [&](size_t index) {
        std::memcpy(out, words + index, 4);
        out += sizes[index];
      };
      size_t index = 0;
      for (; index + 4 <= size; index += 4)
        put(index), put(index + 1), put(index + 2), put(index + 3);
      for (; index < size; index++) put(index);
    } else {
      for (size_t index = 0; index < size; index++) {
        out = writeVarint(out, static_cast<uint64_t>(load<T>(cells + index * sizeof(T))));
      }
    }
    cells += size * sizeof(T);
  }
  return out;
}

void appendCells(Bytes& out, Encoding encoding, const Values& values, size_t start, size_t count) {
  if (start + count > values.length) throw std::out_of_range("a run lies outside its values");
  if (encoding == Encoding::Bytes) return appendStrings(out, values, start, count);
  withType(values.dtype, [&]<class T>(T) {
    if (encoding != Encoding::Int64) {
      out.append(values.data.substr(start * sizeof(T), count * sizeof(T)));
    } else if constexpr (std::is_integral_v<T>) {
      char* end = out.reserve(count * kMaxVarintBytes);
      const char* cells = values.data.data() + start * sizeof(T);
      out.endAt(count == 1 ? writeVarint(end, static_cast<uint64_t>(load<T>(cells)))
                           : writeVarints<T>(end, cells, count));
    } else {
      throw std::invalid_argument("floats do not go in an int64_list");
    }
  });
}

// Encodes one feature for a record at a time. Its size comes first, as the headers need it.
class FeatureWriter {
 public:
  explicit FeatureWriter(const FeatureColumn& column) : column_(column) {
    appendCells(fill_, column.encoding, column.fill, 0, 1);
  }

  // Returns the bytes that write will add.
  size_t prepare(size_t record) {
    const auto first = static_cast<size_t>(column_.firstRuns[record]);
    runs_ =
        std::span(column_.runs)
            .subspan(first * 2, (static_cast<size_t>(column_.firstRuns[record + 1]) - first) * 2);
    cells_.clear();
    if (!isDirect()) appendRuns(cells_);
    pieceBytes_ = cells_.size();
    for (size_t run = 0; isDirect() && run < runs_.size(); run += 2) {
      pieceBytes_ += static_cast<size_t>(runs_[run + 1]) * fill_.size();
    }
    pieces_ = column_.encoding == Encoding::Raw || pieceBytes_ > 0 ? 1 : 0;
    if (column_.encoding == Encoding::Raw && column_.cellsPerString > 0) {
      pieceBytes_ = column_.cellsPerString * fill_.size();
      pieces_ = cells_.size() / pieceBytes_;
    }
    listBytes_ =
        column_.encoding == Encoding::Bytes ? cells_.size() : pieces_ * fieldBytes(pieceBytes_);
    entryBytes_ = fieldBytes(column_.key.size()) + fieldBytes(fieldBytes(listBytes_));
    return fieldBytes(entryBytes_);
  }

  void write(Bytes& out) const {
    const Encoding encoding = column_.encoding;
    appendHeader(out, 1, entryBytes_);
    appendString(out, column_.key);
    appendHeader(out, 2, fieldBytes(listBytes_));
    appendHeader(out,
                 encoding == Encoding::Int64   ? 3
                 : encoding == Encoding::Float ? 2
                                               : 1,
                 listBytes_);
    if (encoding == Encoding::Bytes) return out.append(cells_.view());
    for (size_t piece = 0; piece < pieces_; piece++) {
      appendHeader(out, 1, pieceBytes_);
      if (isDirect()) return appendRuns(out);
      out.append(cells_.view().substr(piece * pieceBytes_, pieceBytes_));
    }
  }

 private:
  // Cells of one size need not be encoded to be measured, so they go straight into the record.
  bool isDirect() const {
    return column_.encoding == Encoding::Float ||
           (column_.encoding == Encoding::Raw && column_.cellsPerString == 0);
  }

  void appendRuns(Bytes& out) const {
    for (size_t run = 0; run < runs_.size(); run += 2) {
      const int32_t start = runs_[run];
      const auto count = static_cast<size_t>(runs_[run + 1]);
      if (start < 0) {
        appendRepeated(out, fill_.view(), count);
      } else {
        appendCells(out, column_.encoding, column_.values, static_cast<size_t>(start), count);
      }
    }
  }

  const FeatureColumn& column_;
  std::span<const int32_t> runs_;
  Bytes fill_;
  Bytes cells_;
  size_t pieces_ = 0;
  size_t pieceBytes_ = 0;
  size_t listBytes_ = 0;
  size_t entryBytes_ = 0;
};

}  // namespace

Encoded encodeExamples(const std::vector<FeatureColumn>& features, size_t records,
                       std::span<char> buffer) {
  std::vector<FeatureWriter> writers(features.begin(), features.end());
  Encoded encoded{Bytes(buffer), {}};
  Bytes& out = encoded.bytes;
  encoded.offsets.push_back(0);
  for (size_t record = 0; record < records; record++) {
    size_t featuresBytes = 0;
    for (FeatureWriter& writer : writers) featuresBytes += writer.prepare(record);
    const size_t start = out.size();
    const size_t payloadBytes = fieldBytes(featuresBytes);
    if (start + payloadBytes + kFrameBytes > INT32_MAX) {
      throw std::length_error("over 2 GiB of records in one block");
    }
    out.extend(kFrameHeaderBytes);
    appendHeader(out, 1, featuresBytes);
    for (const FeatureWriter& writer : writers) writer.write(out);
    out.extend(kFrameBytes - kFrameHeaderBytes);
    sealFrame(out.data() + start, payloadBytes);
    encoded.offsets.push_back(static_cast<int32_t>(out.size()));
  }
  return encoded;
}

}  // namespace hemline
