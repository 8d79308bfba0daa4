// The instructions, played by the CPU. Each header mirrors the one of the same name in ptx/, which
// says what the instructions do. Hundreds of kernels include these, so they only forward.
#pragma once

#include "bulk_copy.hpp"
#include "cluster.hpp"
#include "convert.hpp"
#include "cp_async.hpp"
#include "kernel.hpp"
#include "math.hpp"
#include "matrix_move.hpp"
#include "mbarrier.hpp"
#include "memory.hpp"
#include "mma.hpp"
#include "prefetch.hpp"
#include "shuffle.hpp"
#include "thread.hpp"
#include "tma.hpp"
#include "wgmma.hpp"
