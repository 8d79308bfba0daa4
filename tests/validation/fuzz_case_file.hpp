#pragma once

#include <cstddef>
#include <cstdint>

// Reads the bytes as a case file. Throws std::logic_error unless that gives a message with the file
// and the line, or valid cases that can be written and read again.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data,  // NOLINT(readability-identifier-naming)
                                      std::size_t size);
