// The functions that app/system/native.ts declares.
#include <simdjson.h>

#include <cstring>

#include "cells.h"
#include "crc32c.h"
#include "example-decode.h"
#include "framing.h"
#include "gather.h"
#include "js.h"
#include "json-items.h"
#include "json-rows.h"
#include "key-table.h"
#include "lines.h"
#include "log-mel.h"
#include "number.h"
#include "parquet-column.h"
#include "resize.h"
#include "task.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace hemline {
namespace {

using Call = const Napi::CallbackInfo&;

// Runs `parse(input, options)` as a task, for a call whose first two arguments those are.
template <class Parse>
Napi::Value parseTask(Call call, Parse parse) {
  const std::string_view input = readBytes(call[0]);
  return runTask(
      call, input.size(), [=, options = readOptions(call[1])] { return parse(input, options); },
      [input](Napi::Env env, const Built& built) { return toJs(env, built, input); });
}

Napi::Value jsParseJsonRows(Call call) {
  const auto spans = readSpans(call[2], readBytes(call[0]));
  return parseTask(call, [spans, keys = readStrings(call[3])](auto text, const auto& options) {
    return parseJsonRows(text, spans, keys, options);
  });
}

Napi::Value jsParseCells(Call call) {
  return parseTask(call, [names = readStrings(call[2])](auto text, const auto& options) {
    return parseCells(text, names, options);
  });
}

Napi::Value jsParseTable(Call call) {
  const auto starts = readSpans(call[2], readBytes(call[0]));
  return parseTask(call,
                   [starts, format = readTableFormat(call[3])](auto text, const auto& options) {
                     return parseTable(text, starts, format, options);
                   });
}

Napi::Value jsFindTableRows(Call call) {
  const TableRows rows = findTableRows(readBytes(call[0]), readDialect(call[1]),
                                       readRowShape(call[2]), call[3].ToBoolean());
  auto result = Napi::Object::New(call.Env());
  result["starts"] = toJs(call.Env(), rows.starts);
  auto lines = Napi::Float64Array::New(call.Env(), rows.lines.size());
  const double firstLine = call[4].As<Napi::Number>();
  std::ranges::transform(rows.lines, lines.Data(), [=](int32_t own) { return firstLine + own; });
  result["lines"] = lines;
  result["unusual"] = toJs(call.Env(), rows.unusual);
  return result;
}

Napi::Value jsSplitTableRows(Call call) {
  const std::string_view text = readBytes(call[0]);
  const Dialect dialect = readDialect(call[1]);
  RowSplitter row(text, dialect);
  Bytes cells;
  std::vector<int32_t> offsets = {0}, rows;
  for (size_t at = 0; at < text.size();) {
    at = row.split(at);
    for (const std::string_view cell : row.cells) {
      cells.append(cell);
      offsets.push_back(static_cast<int32_t>(cells.size()));
    }
    rows.insert(rows.end(), {static_cast<int32_t>(row.cells.size()), static_cast<int32_t>(at),
                             static_cast<int32_t>(row.quoting)});
  }
  auto result = Napi::Object::New(call.Env());
  result["cells"] = toJs(call.Env(), cells.view());
  result["offsets"] = toJs(call.Env(), offsets);
  result["rows"] = toJs(call.Env(), rows);
  return result;
}

Napi::Value jsDecodeExamples(Call call) {
  const auto spans = readSpans(call[2], readBytes(call[0]));
  const bool asStored = call[3].ToBoolean();
  return parseTask(call, [=](auto bytes, const auto& options) {
    return decodeExamples(bytes, spans, asStored, options);
  });
}

Napi::Value jsEncodeExamples(Call call) {
  const size_t records = call[1].As<Napi::Number>().Uint32Value();
  const std::span<char> buffer = readWritable(call[2]);
  auto columns = readFeatures(call[0], records);
  size_t cells = 0;
  for (const FeatureColumn& column : columns) {
    cells += column.values.offsets.empty() ? 0 : column.values.data.size();
    for (size_t run = 1; run < column.runs.size(); run += 2)
      cells += 1 + static_cast<size_t>(column.runs[run]);
  }
  return runTask(
      call, cells,
      [records, buffer, features = std::move(columns)] {
        return encodeExamples(features, records, buffer);
      },
      [buffer](Napi::Env env, const Encoded& encoded) {
        auto result = Napi::Object::New(env);
        if (encoded.bytes.data() != buffer.data())
          result["bytes"] = toJs(env, encoded.bytes.view());
        result["offsets"] = toJs(env, encoded.offsets);
        return result;
      });
}

Napi::Value jsSplitFrames(Call call) {
  const Frames frames = splitFrames(readBytes(call[0]));
  auto result = Napi::Object::New(call.Env());
  result["spans"] = toJs(call.Env(), frames.spans);
  result["consumed"] = frames.consumed;
  result["nextPayloadBytes"] = frames.nextPayloadBytes;
  if (frames.damage != nullptr) result["damage"] = frames.damage;
  return result;
}

Napi::Value jsSplitJsonItems(Call call) {
  const JsonItems items = splitJsonItems(readBytes(call[0]), call[1].ToBoolean());
  auto result = Napi::Object::New(call.Env());
  result["spans"] = toJs(call.Env(), items.spans);
  result["lines"] = toJs(call.Env(), items.lines);
  result["consumed"] = items.consumed;
  result["consumedLines"] = items.consumedLines;
  if (items.closer != 0) result["closer"] = std::string(1, items.closer);
  return result;
}

Napi::Value jsSplitLines(Call call) {
  const auto ending = static_cast<char>(call[1].As<Napi::Number>().Int32Value());
  const Lines found = splitLines(readBytes(call[0]), ending);
  auto result = Napi::Object::New(call.Env());
  result["spans"] = toJs(call.Env(), found.spans);
  result["lines"] = toJs(call.Env(), found.lines);
  result["count"] = found.count;
  return result;
}

Napi::Value jsGatherPieces(Call call) {
  const std::string_view bytes = readBytes(call[0]);
  const auto offsets = readSpans(call[1], bytes);
  return toJs(call.Env(), gatherPieces(bytes, offsets, readInts(call[2]), readWritable(call[3])));
}

Napi::Value jsGatherRanges(Call call) {
  gatherRanges(readBytes(call[0]), call[1].As<Napi::Number>().Uint32Value(), readInts(call[2]),
               readInts(call[3]), readWritable(call[4]));
  return call.Env().Undefined();
}

Napi::Value jsResizePixels(Call call) {
  const auto readFilter = [](Napi::Value value) {
    const auto filter = value.As<Napi::Object>();
    return Filter{readInts(filter.Get("firsts")), readInts(filter.Get("weights"))};
  };
  const std::string_view pixels = readBytes(call[0]);
  const size_t width = call[1].As<Napi::Number>().Uint32Value();
  const size_t channels = call[2].As<Napi::Number>().Uint32Value();
  const std::span<char> out = readWritable(call[5]);
  return runTask(
      call, pixels.size() + out.size(),
      [=, across = readFilter(call[3]), down = readFilter(call[4])] {
        resizePixels(pixels, width, channels, across, down, out);
        return true;
      },
      [](Napi::Env env, bool) { return env.Undefined(); });
}

Napi::Value jsComputeLogMel(Call call) {
  const auto readFloats = [](Napi::Value value) {
    auto floats = value.As<Napi::Float32Array>();
    return std::span(floats.Data(), floats.ElementLength());
  };
  const auto given = call[1].As<Napi::Object>();
  const LogMel settings{
      readFloats(given.Get("window")),    given.Get("stride").As<Napi::Number>().Uint32Value(),
      readFloats(given.Get("weights")),   given.Get("bands").As<Napi::Number>().Uint32Value(),
      given.Get("isSquared").ToBoolean(), given.Get("floor").As<Napi::Number>().FloatValue()};
  const auto [samples, out] = std::pair(readFloats(call[0]), readFloats(call[2]));
  return runTask(
      call, samples.size_bytes() + out.size_bytes(),
      [settings, from = samples, to = out] {
        computeLogMel(from, settings, to);
        return true;
      },
      [](Napi::Env env, bool) { return env.Undefined(); });
}

Napi::Value jsGatherItems(Call call) {
  gatherItems(readBytes(call[0]), call[1].As<Napi::Number>().Uint32Value(), readInts(call[2]),
              readWritable(call[3]));
  return call.Env().Undefined();
}

Napi::Value jsOrderByWords(Call call) {
  const auto list = call[0].As<Napi::Array>();
  std::vector<std::span<const int32_t>> words;
  for (uint32_t index = 0; index < list.Length(); index++) words.push_back(readInts(list[index]));
  return toJs(call.Env(), orderByWords(words));
}

Napi::Value jsOrderPieces(Call call) {
  const std::string_view bytes = readBytes(call[0]);
  return toJs(call.Env(), orderPieces(bytes, readSpans(call[1], bytes)));
}

Napi::Value jsFree(Call call) {
  call[0].As<Napi::ArrayBuffer>().Detach();
  return call.Env().Undefined();
}

Napi::Value jsKeepFreedMemory(Call call) {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_ARENA_MAX, 1);
#endif
  return call.Env().Undefined();
}

template <uint32_t (*crc)(std::string_view, uint32_t)>
Napi::Value jsCrc(Call call) {
  return Napi::Value::From(call.Env(), crc(readBytes(call[0]), call[1].ToNumber().Uint32Value()));
}

Napi::Value jsCastValues(Call call) {
  const Values values = readValues(call[0]);
  const Dtype to = readDtype(call[1]);
  auto data = Napi::Buffer<char>::New(call.Env(), values.length * sizeOf(to));
  const Cast cast = castValues(values, to, data.Data());
  auto result = Napi::Object::New(call.Env());
  result["data"] = data;
  result["misfits"] = toJs(call.Env(), cast.misfits);
  result["rounded"] = cast.rounded;
  return result;
}

std::string_view readValidity(Napi::Value value, size_t length) {
  const std::string_view valid = readBytes(value);
  if (!valid.empty() && valid.size() != length) throw std::invalid_argument("wrong validity size");
  return valid;
}

KeyTable& readKeyTable(Napi::Value value) { return *value.As<Napi::External<KeyTable>>().Data(); }

Napi::Value jsOpenKeyTable(Call call) {
  return Napi::External<KeyTable>::New(call.Env(), new KeyTable(),
                                       [](Napi::Env, KeyTable* table) { delete table; });
}

Napi::Value jsEmptyKeyTable(Call call) {
  readKeyTable(call[0]) = KeyTable();
  return call.Env().Undefined();
}

Napi::Value jsNumberKeys(Call call) {
  KeyTable& table = readKeyTable(call[0]);
  const std::string_view bytes = readBytes(call[1]);
  const auto offsets = readSpans(call[2], bytes);
  std::vector<int32_t> numbers(std::max<size_t>(offsets.size(), 1) - 1);
  const std::string_view valid = readValidity(call[3], numbers.size());
  for (size_t key = 0; key < numbers.size(); key++) {
    const std::string_view own(bytes.data() + offsets[key],
                               static_cast<size_t>(offsets[key + 1] - offsets[key]));
    numbers[key] = valid.empty() || valid[key] != 0 ? table.numberOf(own) : table.numberOfNull();
  }
  auto result = Napi::Object::New(call.Env());
  result["numbers"] = toJs(call.Env(), numbers);
  result["count"] = table.count();
  result["sizeBytes"] = table.sizeBytes();
  return result;
}

Napi::Value jsFindKeys(Call call) {
  const KeyTable& table = readKeyTable(call[0]);
  const std::string_view bytes = readBytes(call[1]);
  const auto offsets = readSpans(call[2], bytes);
  std::vector<int32_t> numbers;
  for (size_t key = 0; key + 1 < offsets.size(); key++) {
    numbers.push_back(table.find({bytes.data() + offsets[key], bytes.data() + offsets[key + 1]}));
  }
  return toJs(call.Env(), numbers);
}

Napi::Value jsSummarizeValues(Call call) {
  const Values values = readValues(call[0]);
  const Summary summary = summarizeValues(values, readValidity(call[1], values.length));
  auto result = Napi::Object::New(call.Env());
  result["min"] = summary.min;
  result["max"] = summary.max;
  result["nans"] = summary.nans;
  result["infinities"] = summary.infinities;
  result["belowFloat32"] = summary.belowFloat32;
  return result;
}

Napi::Value jsCountFloat32Changes(Call call) {
  const std::string_view data = readBytes(call[0]);
  const size_t length = data.size() / sizeof(double);
  const std::string_view valid = readValidity(call[1], length);
  size_t count = 0;
  for (size_t index = 0; index < length; index++) {
    double value = 0;
    std::memcpy(&value, data.data() + index * sizeof value, sizeof value);
    count += (valid.empty() || valid[index] != 0) && float32ChangesDigits(value);
  }
  return Napi::Value::From(call.Env(), count);
}

Napi::Value jsContainsValue(Call call) {
  const Values values = readValues(call[0]);
  const bool found =
      containsValue(values, readValidity(call[1], values.length), readBytes(call[2]));
  return Napi::Boolean::New(call.Env(), found);
}

Napi::Value jsJoinDuckStrings(Call call) {
  const std::string_view entries = readBytes(call[0]);
  Bytes data;
  std::vector<int32_t> offsets;
  joinDuckStrings(entries, readValidity(call[1], entries.size() / 16), data, offsets);
  auto result = Napi::Object::New(call.Env());
  result["data"] = toJs(call.Env(), data.view());
  result["offsets"] = toJs(call.Env(), offsets);
  return result;
}

// Closing empties it, since the garbage collector cannot see how much memory it holds.
using OpenColumn = std::optional<ParquetColumn>;

OpenColumn& readColumn(Napi::Value value) { return *value.As<Napi::External<OpenColumn>>().Data(); }

Napi::Value jsOpenParquetColumn(Call call) {
  const auto leaf = call[0].As<Napi::Object>();
  const std::string_view itemLevels = readBytes(leaf.Get("itemLevels"));
  ParquetColumn column(
      {{leaf.Get("widthBytes").As<Napi::Number>().Uint32Value(), leaf.Get("isUtf8").ToBoolean()},
       {itemLevels.begin(), itemLevels.end()},
       static_cast<uint8_t>(leaf.Get("valueLevel").As<Napi::Number>().Uint32Value())});
  return Napi::External<OpenColumn>::New(call.Env(), new OpenColumn(std::move(column)),
                                         [](Napi::Env, OpenColumn* own) { delete own; });
}

Napi::Value jsCloseParquetColumn(Call call) {
  readColumn(call[0]).reset();
  return call.Env().Undefined();
}

Napi::Object countsOf(Napi::Env env, const ParquetColumn& column) {
  auto result = Napi::Object::New(env);
  result["rows"] = column.rows();
  result["sizeBytes"] = column.sizeBytes();
  return result;
}

Napi::Value jsAddParquetPages(Call call) {
  ParquetColumn* column = &readColumn(call[0]).value();
  const std::string_view bytes = readBytes(call[1]);
  const auto fields = readInts(call[2]);
  const std::span pages(reinterpret_cast<const ParquetPage*>(fields.data()),
                        fields.size_bytes() / sizeof(ParquetPage));
  size_t sizeBytes = 0;
  for (const ParquetPage& page : pages) {
    sizeBytes += static_cast<size_t>(std::max(page.sizeBytes, page.count));
  }
  return runTask(
      call, sizeBytes,
      [=] {
        column->add(bytes, pages);
        return true;
      },
      [column](Napi::Env env, bool) { return countsOf(env, *column); });
}

Napi::Value jsTakeParquetRows(Call call) {
  const Napi::Env env = call.Env();
  ParquetColumn& column = readColumn(call[0]).value();
  const ParquetRows rows = column.take(call[1].As<Napi::Number>().Uint32Value());
  const auto levelOf = [env](const ParquetRows::Level& level) {
    auto result = Napi::Object::New(env);
    if (!level.offsets.empty()) result["offsets"] = toJs(env, level.offsets);
    if (!level.valid.empty()) result["valid"] = toJs(env, level.valid);
    return result;
  };
  auto levels = Napi::Array::New(env);
  for (const auto& level : rows.lists) levels[levels.Length()] = levelOf(level);
  Napi::Object result = levelOf(rows.values);
  result["levels"] = levels;
  result["length"] = rows.count;
  result["data"] = toJs(env, rows.data);
  result["left"] = countsOf(env, column);
  return result;
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  const auto add = [&](const char* name, Napi::Value (*function)(Call)) {
    exports[name] = Napi::Function::New(env, [function](Call call) {
      try {
        return function(call);
      } catch (const std::logic_error& error) {
        throw Napi::Error::New(call.Env(), error.what());
      }
    });
  };
  add("parseJsonRows", jsParseJsonRows);
  add("parseCells", jsParseCells);
  add("parseTable", jsParseTable);
  add("findTableRows", jsFindTableRows);
  add("splitTableRows", jsSplitTableRows);
  add("decodeExamples", jsDecodeExamples);
  add("encodeExamples", jsEncodeExamples);
  add("splitFrames", jsSplitFrames);
  add("splitJsonItems", jsSplitJsonItems);
  add("splitLines", jsSplitLines);
  add("gatherPieces", jsGatherPieces);
  add("gatherRanges", jsGatherRanges);
  add("gatherItems", jsGatherItems);
  add("resizePixels", jsResizePixels);
  add("computeLogMel", jsComputeLogMel);
  add("orderByWords", jsOrderByWords);
  add("openKeyTable", jsOpenKeyTable);
  add("numberKeys", jsNumberKeys);
  add("findKeys", jsFindKeys);
  add("emptyKeyTable", jsEmptyKeyTable);
  add("orderPieces", jsOrderPieces);
  add("free", jsFree);
  add("keepFreedMemory", jsKeepFreedMemory);
  add("crc32c", jsCrc<crc32c>);
  add("crc32cPortable", jsCrc<crc32cPortable>);
  add("castValues", jsCastValues);
  add("summarizeValues", jsSummarizeValues);
  add("countFloat32Changes", jsCountFloat32Changes);
  add("containsValue", jsContainsValue);
  add("joinDuckStrings", jsJoinDuckStrings);
  add("openParquetColumn", jsOpenParquetColumn);
  add("addParquetPages", jsAddParquetPages);
  add("takeParquetRows", jsTakeParquetRows);
  add("closeParquetColumn", jsCloseParquetColumn);
  exports["crc32cKind"] = crc32cKind();
  exports["simdjsonKind"] = simdjson::get_active_implementation()->name();
  return exports;
}

}  // namespace
}  // namespace hemline

static Napi::Object initHemline(Napi::Env env, Napi::Object exports) {
  return hemline::init(env, exports);
}

NODE_API_MODULE(hemline, initHemline)
