// One test for each instruction, from one source for the simulator and the GPU. The GPU's verdict
// shows that a test expects the right values, and the simulator is then held to the same.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace tgblas::isa::test {

struct InstructionTest {
  std::string name;
  int arch = 0;             // the oldest chip that has the instruction
  void (*run)() = nullptr;  // throws std::runtime_error when it fails
};

using InstructionTests = std::vector<InstructionTest>;

InstructionTests convert_tests();
InstructionTests math_tests();
InstructionTests matrix_move_tests();
InstructionTests mbarrier_tests();
InstructionTests memory_tests();
InstructionTests mma_tests();
InstructionTests thread_tests();
InstructionTests tma_tests();
InstructionTests wgmma_tests();

inline InstructionTests all_instruction_tests() {
  InstructionTests all;
  for (const InstructionTests& group :
       {thread_tests(), convert_tests(), math_tests(), memory_tests(), matrix_move_tests(), mma_tests(),
        mbarrier_tests(), tma_tests(), wgmma_tests()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

// The program that runs the tests defines these for its machine. Memory is 256-byte aligned, and a
// copy, in either direction, waits for the kernels before it.
void* allocate_on_device(std::size_t bytes);
void free_on_device(void* data);
void copy_bytes(void* target, const void* source, std::size_t bytes);

}  // namespace tgblas::isa::test
