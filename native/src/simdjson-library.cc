// gyp cannot name a source outside this folder, so simdjson's is compiled through this one.
#include <simdjson.cpp>
