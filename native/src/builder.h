// Turns rows, as a parser meets them, into columns. Every parser of rows builds through this.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bytes.h"
#include "dtype.h"
#include "number.h"

namespace hemline {

inline constexpr size_t kMaxRank = 16;
inline constexpr size_t kMaxNesting = 64;
inline constexpr size_t kMaxColumns = 10000;

// Why a row cannot be read. app/sources/row-fault.ts has the message for each kind.
struct RowFault {
  const char* kind;
  std::optional<std::string> column;
  std::string found;
  std::string expected = "";
  size_t row = 0;
  const char* at = nullptr;  // The place in the input, where the parser knows it.
};

struct Hint {
  std::optional<Dtype> dtype;  // What the user asked for; it decides between text and number.
  bool keepsKind = false;      // `dtype` must not convert between text, number and bool.
  bool plain = false;          // Other rows held plain text or bytes, so infer no other type.
  bool verbatim = false;       // Keep text, bytes and JSON objects as they are written.

  bool wantsText() const { return dtype && !keepsKind && isText(*dtype); }
  bool wantsNumbers() const { return dtype && !keepsKind && !isText(*dtype); }
};

struct ReadOptions {
  std::optional<std::set<std::string, std::less<>>> wanted;
  std::map<std::string, Hint, std::less<>> hints;
  std::vector<int32_t> skippedRows;
};

// A row's value in a column, a list's elements or a struct's field, for all the rows so far.
// It takes the kind of its first value that is not null, and refuses any other with a RowFault.
class Node {
 public:
  enum class Kind { Unknown, Leaf, List, Struct };
  struct Tree;

  Node(Tree& owner, std::optional<std::string> path, size_t listsAbove, size_t nodesAbove);

  void addNull();
  void addBool(bool value);
  void addText(std::string_view text, Dtype as = Dtype::String);
  // `text` is how the number was written.
  void addNumber(const Number& number, std::string_view text);
  void addInt(int64_t value) {
    if (takesInt32_ && value == static_cast<int32_t>(value)) {
      data.push(static_cast<int32_t>(value));
      size++;
    } else {
      addWideInt(value);
    }
  }
  // Whether addInt, given an int32, or addText would do nothing but store the value.
  bool takesInt32() const { return takesInt32_; }
  bool takesText() const { return kind == Kind::Leaf && isText(dtype) && !hint.wantsNumbers(); }
  // For typed sources: values of a fixed size, as little-endian bytes.
  void addTyped(Dtype type, std::string_view bytes);
  void expectType(Dtype type);

  // Returns the node to add the elements to.
  Node& beginList();
  void endList();

  void beginStruct();
  // Returns null for a field that is not wanted.
  Node* field(std::string_view key);
  bool hasValueFor(std::string_view key) const;
  void endStruct() { size++; }

  // Gives missing fields their nulls, all the way down.
  void finish(size_t length);
  void forgetKind();
  [[noreturn]] void refuse(std::string found) const;

  Tree& tree;
  const std::optional<std::string> name;  // The root has none.
  const size_t rank;
  const size_t nesting;
  Hint hint;

  Kind kind = Kind::Unknown;
  Dtype dtype = Dtype::Int32;  // As stored.
  size_t size = 0;
  std::vector<uint32_t> nulls;
  Bytes data;
  std::vector<int32_t> offsets;  // Of lists, or of strings.
  std::unique_ptr<Node> element;
  std::vector<std::unique_ptr<Node>> fields;

  bool written = false;      // Its numbers were parsed from text, so their dtype is inferred.
  bool inexactInts = false;  // It holds, or held, an integer that float64 cannot.
  size_t float32Changes = 0;
  bool guessed = false;         // Inferred from a cell or bytes; later rows may prove it plain.
  bool plain = false;           // A cell or bytes, kept as they are.
  bool single = false;          // A list of one in every record, stored without the list.
  std::vector<int32_t> shapes;  // For tensors: each row's shape, concatenated.

 private:
  void become(Kind next, Dtype type = Dtype::Int32);
  void addWideInt(int64_t value);
  void addBigInt(std::string_view text);
  void addFloat(double value);
  void widen(Dtype to);
  void storeNull();

  bool takesInt32_ = false;
  std::map<std::string, Node*, std::less<>> fieldsByKey_;
  size_t instance_ = 0;  // Numbers the struct being read.
  size_t setIn_ = 0;     // The struct instance that last set this field.
};

struct Node::Tree {
  explicit Tree(const ReadOptions& readOptions)
      : options(readOptions), root(*this, std::nullopt, 0, 0) {}

  const ReadOptions& options;
  std::vector<Node*> decidedInRow;
  std::set<std::string> unwanted;
  size_t structs = 0;
  size_t columns = 0;
  Node root;
};

struct Built {
  std::unique_ptr<Node::Tree> tree;
  std::vector<RowFault> faults;
};

// Thrown by a parser that has revised a column's type. All the rows are then read again.
struct StartOver {};

// Calls `addRow` between the root's beginStruct and endStruct, for each row that is not skipped.
// Too many columns end the reading at once, with that one fault and no columns.
// The tree holds no trace of the rows that had a fault. `prepare` is told which rows to leave out.
Built buildRows(const ReadOptions& options, size_t rows,
                const std::function<void(Node& root, size_t row)>& addRow,
                const std::function<void(const std::vector<bool>& skipped)>& prepare = nullptr);

// `text`, cut at a character to a length that suits a message.
std::string excerpt(std::string_view text);

}  // namespace hemline
