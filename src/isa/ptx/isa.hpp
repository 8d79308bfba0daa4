// The instructions, as PTX. sim/ has the same headers with the same signatures, and the include
// path picks one of the two.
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
