// Runs the instruction tests on the simulator.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstring>
#include <new>

#include "instructions/registry.hpp"
#include "isa/sim/control.hpp"

namespace tgblas::isa::test {

constexpr std::align_val_t alignment{256};

void* allocate_on_device(std::size_t bytes) { return operator new(bytes, alignment); }
void free_on_device(void* data) { operator delete(data, alignment); }
void copy_bytes(void* target, const void* source, std::size_t bytes) { std::memcpy(target, source, bytes); }

TEST_CASE("each instruction gives the expected values on the chips that have it, and fails on the others") {
  for (const InstructionTest& test : all_instruction_tests()) {
    DYNAMIC_SECTION(test.name) {
      for (const int arch : {70, 75, 80, 86, 90}) {
        CAPTURE(arch);
        const sim::ScopedSettings settings({.arch = arch, .seed = static_cast<std::uint64_t>(arch)});
        if (arch >= test.arch) {
          CHECK_NOTHROW(test.run());
        } else {
          CHECK_THROWS_WITH(test.run(),
                            Catch::Matchers::ContainsSubstring("and this is sm_" + std::to_string(arch)));
        }
      }
    }
  }
}

}  // namespace tgblas::isa::test
