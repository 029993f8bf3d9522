// libFuzzer's way into the addon's parsers. FUZZ_TARGET names one. An input's first byte chooses
// the options, and whatever a parser returns must hold together, since JavaScript will trust it.
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "cells.h"
#include "example-decode.h"
#include "framing.h"
#include "json-items.h"
#include "json-rows.h"
#include "parquet-column.h"

namespace {

using namespace hemline;

#define REQUIRE(condition) \
  ((condition) ? void() : (std::fputs("Broken: " #condition "\n", stderr), std::abort()))

void checkOffsets(const Node& node, size_t end) {
  REQUIRE(node.offsets.size() == node.size + 1 && node.offsets.front() == 0);
  REQUIRE(std::is_sorted(node.offsets.begin(), node.offsets.end()));
  REQUIRE(static_cast<size_t>(node.offsets.back()) == end);
}

void checkNode(const Node& node) {
  for (const uint32_t slot : node.nulls) REQUIRE(slot < node.size);
  if (node.kind == Node::Kind::List) {
    checkOffsets(node, node.element->size);
    checkNode(*node.element);
  } else if (node.kind == Node::Kind::Struct) {
    for (const auto& field : node.fields) {
      REQUIRE(field->size == node.size);
      checkNode(*field);
    }
  } else if (node.kind == Node::Kind::Leaf && isText(node.dtype)) {
    checkOffsets(node, node.data.size());
  } else if (node.kind == Node::Kind::Leaf) {
    REQUIRE(node.data.size() == node.size * sizeOf(node.dtype));
  }
}

// Every row is either in the columns or has a fault.
void checkRows(const Built& built, size_t rows) {
  if (!built.faults.empty() && std::string_view(built.faults[0].kind) == "columns") return;
  REQUIRE(built.tree->root.size + built.faults.size() == rows);
  checkNode(built.tree->root);
}

void checkSpans(const std::vector<int32_t>& spans, size_t consumed, size_t size) {
  REQUIRE(std::is_sorted(spans.begin(), spans.end()) && consumed <= size);
  REQUIRE(spans.empty() || static_cast<size_t>(spans.back()) <= consumed);
}

// The parts of `text` between one `separator` and the next.
std::vector<int32_t> spansBetween(std::string_view text, std::string_view separator) {
  std::vector<int32_t> spans;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    spans.insert(spans.end(), {static_cast<int32_t>(start), static_cast<int32_t>(end)});
    start = end + separator.size();
  }
  return spans;
}

ReadOptions optionsOf(uint8_t bits) {
  ReadOptions options;
  const std::optional<Dtype> dtypes[] = {std::nullopt, Dtype::String, Dtype::Int64, Dtype::Float32};
  options.hints["a"] = {dtypes[bits & 3], (bits & 4) != 0, (bits & 8) != 0, (bits & 16) != 0};
  if (bits & 32) options.wanted = {"a", "c/d"};
  return options;
}

// No mutation finds a checksum, so the input is also framed here, and then damaged in one bit.
void fuzzFrames(std::string_view input, uint8_t bits) {
  const Frames raw = splitFrames(input);
  checkSpans(raw.spans, raw.consumed, input.size());
  const auto payloads = spansBetween(input, "||");
  std::string file;
  for (size_t index = 0; index < payloads.size() / 2; index++) {
    const std::string_view payload = spanOf(input, payloads, index);
    std::string frame = std::string(kFrameHeaderBytes, 0) + std::string(payload) + "crc.";
    sealFrame(frame.data(), payload.size());
    file += frame;
  }
  const Frames whole = splitFrames(file);
  REQUIRE(whole.consumed == file.size() && whole.spans.size() == payloads.size());
  const size_t at = std::accumulate(input.begin(), input.end(), size_t{0}) % file.size();
  REQUIRE(splitFrames(std::string_view(file).substr(0, at)).consumed <= at);
  file[at] = static_cast<char>(file[at] ^ (1 << (bits & 7)));
  const Frames damaged = splitFrames(file);
  REQUIRE(damaged.damage != nullptr && damaged.consumed <= at);
}

void fuzzExamples(std::string_view input, uint8_t bits) {
  const auto spans = spansBetween(input, "||");
  checkRows(decodeExamples(input, spans, (bits & 64) != 0, optionsOf(bits)), spans.size() / 2);
}

void fuzzCells(std::string_view input, uint8_t bits) {
  const std::string text = std::string(input) + '\0';
  const auto rows = static_cast<size_t>(std::count(text.begin(), text.end(), '\0'));
  checkRows(parseCells(text, {"a"}, optionsOf(bits)), rows);

  // The same input as a table, in a dialect that its length chooses.
  TableFormat format{{}, {"a", "b"}, {0, 2}, {}, (bits & 64) != 0, (bits & 128) != 0};
  const size_t choice = input.size() % 7;
  format.dialect = {choice == 1 ? ", " : ",",  '\n', choice != 2, choice == 3, choice == 4,
                    choice == 5 ? 2 : SIZE_MAX};
  if (choice == 6) format.missing = {"NA", "-1"};
  std::vector<int32_t> starts = findTableRows(input, format.dialect, {3, {}, "a"}, true).starts;
  checkSpans(starts, input.size(), input.size());
  starts.pop_back();
  checkRows(parseTable(input, starts, format, optionsOf(bits)), starts.size());
}

void fuzzJson(std::string_view input, uint8_t bits) {
  const JsonItems items = splitJsonItems(input, (bits & 64) != 0);
  checkSpans(items.spans, items.consumed, input.size());
  const auto spans = spansBetween(input, "\n");
  const auto keys = bits & 128 ? std::vector<std::string>{"a", "b"} : std::vector<std::string>{};
  checkRows(parseJsonRows(input, spans, keys, optionsOf(bits)), spans.size() / 2);
}

// The bits choose the column's type and nesting. A page starts with its kind, encoding, count and
// decompressed size, which is 0 unless it is compressed.
void fuzzPages(std::string_view input, uint8_t bits) {
  const size_t widths[] = {0, 1, 4, 8};
  const std::vector<uint8_t> lists[] = {{}, {1}, {2}, {2, 4}};
  ParquetLeaf leaf{{widths[bits & 3], (bits & 32) != 0}, lists[bits >> 2 & 3], 0};
  leaf.valueLevel = (leaf.itemLevels.empty() ? 0 : leaf.itemLevels.back()) + (bits >> 4 & 1);
  ParquetColumn column(leaf);
  const auto spans = spansBetween(input, "||");
  for (size_t index = 0; index < spans.size() / 2; index++) {
    const std::string_view text = spanOf(input, spans, index);
    if (text.size() < 4) continue;
    const auto field = [&](size_t at) { return int32_t{static_cast<uint8_t>(text[at])}; };
    const auto end = static_cast<int32_t>(text.size());
    const int32_t levelBytes = field(0) == ParquetPage::DataV2 ? 2 : 0;
    const ParquetPage page{field(0), field(1),   field(2),  4, end, field(3) ? field(3) : end - 4,
                           field(3), levelBytes, levelBytes};
    try {
      column.add(text, {&page, 1});
    } catch (const std::invalid_argument&) {
      return;
    }
    size_t count = column.rows() / 2;
    const ParquetRows rows = column.take(count);
    const auto check = [&](const ParquetRows::Level& level) {
      REQUIRE(level.offsets.size() == count + 1 && level.offsets.front() == 0);
      REQUIRE(std::is_sorted(level.offsets.begin(), level.offsets.end()));
      REQUIRE(level.valid.empty() || level.valid.size() == count);
      count = static_cast<size_t>(level.offsets.back());
    };
    for (const auto& level : rows.lists) check(level);
    REQUIRE(rows.count == count);
    if (leaf.type.widthBytes == 0) check(rows.values);
    REQUIRE(std::string(rows.data).size() == count * std::max<size_t>(leaf.type.widthBytes, 1));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto target = std::map<std::string, void (*)(std::string_view, uint8_t)>{
      {"tfrecord", fuzzFrames},
      {"example", fuzzExamples},
      {"cells", fuzzCells},
      {"pages", fuzzPages},
      {"json", fuzzJson}}.at(std::getenv("FUZZ_TARGET"));
  if (size > 0) target({reinterpret_cast<const char*>(data) + 1, size - 1}, data[0]);
  return 0;
}
