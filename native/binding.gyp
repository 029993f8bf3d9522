{
  # build.js passes the folders of the two npm packages. Their headers are system headers, so that
  # only our own code answers for its warnings.
  "variables": {"strict%": 0},
  "target_defaults": {
    "cflags_cc!": ["-fno-exceptions", "-std=gnu++17"],
    "cflags_cc": ["-std=c++20", "-fexceptions", "-fvisibility=hidden"],
    "xcode_settings": {
      "GCC_ENABLE_CPP_EXCEPTIONS": "YES",
      "CLANG_CXX_LANGUAGE_STANDARD": "c++20",
      "MACOSX_DEPLOYMENT_TARGET": "11.0",
    },
    "msvs_settings": {
      "VCCLCompilerTool": {"ExceptionHandling": 1, "AdditionalOptions": ["/std:c++20", "/utf-8"]},
    },
    "defines": ["NDEBUG"],
    "include_dirs": ["<(simdjson_dir)", "<(addon_api_dir)"],
  },
  "targets": [
    {
      "target_name": "simdjson",
      "type": "static_library",
      "sources": ["src/simdjson-library.cc"],
      "cflags": ["-w"],
    },
    {
      "target_name": "hemline",
      "dependencies": ["simdjson"],
      "defines": ["NAPI_VERSION=8", "NAPI_CPP_EXCEPTIONS", "NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED"],
      "sources": [
        "src/addon.cc",
        "src/builder.cc",
        "src/cells.cc",
        "src/crc32c.cc",
        "src/example-decode.cc",
        "src/example-encode.cc",
        "src/framing.cc",
        "src/gather.cc",
        "src/js.cc",
        "src/json-items.cc",
        "src/json-rows.cc",
        "src/key-table.cc",
        "src/lines.cc",
        "src/list-cell.cc",
        "src/number.cc",
        "src/plain-list.cc",
        "src/resize.cc",
        "src/table-rows.cc",
        "src/tensor-proto.cc",
        "src/values.cc",
      ],
      "cflags_cc": [
        "-isystem<(simdjson_dir)",
        "-isystem<(addon_api_dir)",
        "-Wall",
        "-Wextra",
        "-Wshadow",
        "-Wconversion",
      ],
      "conditions": [["strict==1", {"cflags_cc": ["-Werror"]}]],
    },
  ],
}
