#pragma once

#include "builder.h"

namespace hemline {

// A TensorProto, as tf.io.serialize_tensor and tf.make_tensor_proto write it.
struct Tensor {
  Dtype dtype;
  std::vector<int32_t> shape;
  Bytes data;                             // Row-major values of a fixed size, or
  std::vector<std::string_view> strings;  // views of the encoded message.
};

// Returns nothing unless every byte belongs to a tensor of a dtype that Hemline has.
std::optional<Tensor> decodeTensor(std::string_view bytes);

void addTensor(Node& node, const Tensor& tensor);

}  // namespace hemline
