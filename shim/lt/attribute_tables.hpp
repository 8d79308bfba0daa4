// Every attribute that tgblas knows. They go by number, because older headers lack some of the names.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "shim/lt/objects.hpp"

namespace tgblas::shim::lt {

struct Attribute {
  int id;
  const char* name;
  std::size_t offset;
  std::size_t bytes;
  bool is_served;  // with other values than its default
};

#define TGBLAS_FIELD(Object, field) offsetof(Object, field), sizeof(Object::field)

inline constexpr auto operation_attributes = std::to_array<Attribute>({
    {0, "COMPUTE_TYPE", TGBLAS_FIELD(Operation, compute_type), true},
    {1, "SCALE_TYPE", TGBLAS_FIELD(Operation, scale_type), true},
    {2, "POINTER_MODE", TGBLAS_FIELD(Operation, pointer_mode), true},
    {3, "TRANSA", TGBLAS_FIELD(Operation, transa), true},
    {4, "TRANSB", TGBLAS_FIELD(Operation, transb), true},
    {5, "TRANSC", TGBLAS_FIELD(Operation, transc), false},
    {6, "FILL_MODE", TGBLAS_FIELD(Operation, fill_mode), false},
    {7, "EPILOGUE", TGBLAS_FIELD(Operation, epilogue), true},
    {8, "BIAS_POINTER", TGBLAS_FIELD(Operation, bias), true},
    {10, "BIAS_BATCH_STRIDE", TGBLAS_FIELD(Operation, bias_stride), true},
    {11, "EPILOGUE_AUX_POINTER", TGBLAS_FIELD(Operation, aux), true},
    {12, "EPILOGUE_AUX_LD", TGBLAS_FIELD(Operation, aux_ld), true},
    {13, "EPILOGUE_AUX_BATCH_STRIDE", TGBLAS_FIELD(Operation, aux_stride), true},
    {14, "ALPHA_VECTOR_BATCH_STRIDE", TGBLAS_FIELD(Operation, alpha_stride), true},
    {15, "SM_COUNT_TARGET", TGBLAS_FIELD(Operation, sm_count_target), true},
    {17, "A_SCALE_POINTER", TGBLAS_FIELD(Operation, a_scale), false},
    {18, "B_SCALE_POINTER", TGBLAS_FIELD(Operation, b_scale), false},
    {19, "C_SCALE_POINTER", TGBLAS_FIELD(Operation, c_scale), false},
    {20, "D_SCALE_POINTER", TGBLAS_FIELD(Operation, d_scale), false},
    {21, "AMAX_D_POINTER", TGBLAS_FIELD(Operation, d_amax), false},
    {22, "EPILOGUE_AUX_DATA_TYPE", TGBLAS_FIELD(Operation, aux_type), true},
    {23, "EPILOGUE_AUX_SCALE_POINTER", TGBLAS_FIELD(Operation, aux_scale), false},
    {24, "EPILOGUE_AUX_AMAX_POINTER", TGBLAS_FIELD(Operation, aux_amax), false},
    {25, "FAST_ACCUM", TGBLAS_FIELD(Operation, fast_accumulation), false},
    {26, "BIAS_DATA_TYPE", TGBLAS_FIELD(Operation, bias_type), true},
    {31, "A_SCALE_MODE", TGBLAS_FIELD(Operation, a_scale_mode), false},
    {32, "B_SCALE_MODE", TGBLAS_FIELD(Operation, b_scale_mode), false},
    {33, "C_SCALE_MODE", TGBLAS_FIELD(Operation, c_scale_mode), false},
    {34, "D_SCALE_MODE", TGBLAS_FIELD(Operation, d_scale_mode), false},
    {35, "EPILOGUE_AUX_SCALE_MODE", TGBLAS_FIELD(Operation, aux_scale_mode), false},
    {36, "D_OUT_SCALE_POINTER", TGBLAS_FIELD(Operation, d_out_scale), false},
    {37, "D_OUT_SCALE_MODE", TGBLAS_FIELD(Operation, d_out_scale_mode), false},
    {38, "EMULATION_DESCRIPTOR", TGBLAS_FIELD(Operation, emulation), true},
});

inline constexpr auto layout_attributes = std::to_array<Attribute>({
    {0, "TYPE", TGBLAS_FIELD(Layout, type), true},
    {1, "ORDER", TGBLAS_FIELD(Layout, order), true},
    {2, "ROWS", TGBLAS_FIELD(Layout, rows), true},
    {3, "COLS", TGBLAS_FIELD(Layout, columns), true},
    {4, "LD", TGBLAS_FIELD(Layout, ld), true},
    {5, "BATCH_COUNT", TGBLAS_FIELD(Layout, batch), true},
    {6, "STRIDED_BATCH_OFFSET", TGBLAS_FIELD(Layout, stride), true},
    {7, "PLANE_OFFSET", TGBLAS_FIELD(Layout, plane_offset), false},
    {8, "BATCH_MODE", TGBLAS_FIELD(Layout, batch_mode), true},
});

inline constexpr auto preference_attributes = std::to_array<Attribute>({
    {0, "SEARCH_MODE", TGBLAS_FIELD(Preference, search_mode), true},
    {1, "MAX_WORKSPACE_BYTES", TGBLAS_FIELD(Preference, workspace_bytes), true},
    {3, "REDUCTION_SCHEME_MASK", TGBLAS_FIELD(Preference, reductions), true},
    {5, "MIN_ALIGNMENT_A_BYTES", TGBLAS_FIELD(Preference, a_alignment), true},
    {6, "MIN_ALIGNMENT_B_BYTES", TGBLAS_FIELD(Preference, b_alignment), true},
    {7, "MIN_ALIGNMENT_C_BYTES", TGBLAS_FIELD(Preference, c_alignment), true},
    {8, "MIN_ALIGNMENT_D_BYTES", TGBLAS_FIELD(Preference, d_alignment), true},
    {9, "MAX_WAVES_COUNT", TGBLAS_FIELD(Preference, most_waves), true},
    {12, "IMPL_MASK", TGBLAS_FIELD(Preference, implementations), true},
});

inline constexpr auto transform_attributes = std::to_array<Attribute>({
    {0, "SCALE_TYPE", TGBLAS_FIELD(TransformOperation, scale_type), true},
    {1, "POINTER_MODE", TGBLAS_FIELD(TransformOperation, pointer_mode), true},
    {2, "TRANSA", TGBLAS_FIELD(TransformOperation, transa), true},
    {3, "TRANSB", TGBLAS_FIELD(TransformOperation, transb), true},
});

inline constexpr auto emulation_attributes = std::to_array<Attribute>({
    {0, "STRATEGY", TGBLAS_FIELD(EmulationLimits, strategy), true},
    {1, "SPECIAL_VALUES_SUPPORT", TGBLAS_FIELD(EmulationLimits, special_values), true},
    {2, "FIXEDPOINT_MANTISSA_CONTROL", TGBLAS_FIELD(EmulationLimits, mantissa_control), true},
    {3, "FIXEDPOINT_MAX_MANTISSA_BIT_COUNT", TGBLAS_FIELD(EmulationLimits, max_mantissa_bits), true},
    {4, "FIXEDPOINT_MANTISSA_BIT_OFFSET", TGBLAS_FIELD(EmulationLimits, mantissa_bit_offset), true},
    {5, "FIXEDPOINT_MANTISSA_BIT_COUNT_POINTER", TGBLAS_FIELD(EmulationLimits, mantissa_bits_used), false},
});

inline constexpr auto algo_attributes = std::to_array<Attribute>({
    {0, "ID", TGBLAS_FIELD(Algo, id), true},
    {1, "TILE_ID", TGBLAS_FIELD(Algo, tile), true},
    {2, "SPLITK_NUM", TGBLAS_FIELD(Algo, splits), true},
    {3, "REDUCTION_SCHEME", TGBLAS_FIELD(Algo, reduction), true},
    {4, "CTA_SWIZZLING", TGBLAS_FIELD(Algo, swizzling), true},
    {5, "CUSTOM_OPTION", TGBLAS_FIELD(Algo, custom_option), true},
    {6, "STAGES_ID", TGBLAS_FIELD(Algo, stages), true},
    {7, "INNER_SHAPE_ID", TGBLAS_FIELD(Algo, inner_shape), true},
    {8, "CLUSTER_SHAPE_ID", TGBLAS_FIELD(Algo, cluster_shape), true},
});

#undef TGBLAS_FIELD

// In the order of Kind.
inline constexpr std::array<std::span<const Attribute>, 6> attribute_tables{
    operation_attributes, layout_attributes,    preference_attributes,
    transform_attributes, emulation_attributes, algo_attributes};

}  // namespace tgblas::shim::lt
