/* SPIR-V's opcodes, capabilities and the like: Khronos's header, and what Debian 12's lacks. */
#ifndef WEFT_ABI_SPIRV_NUMBERS_H
#define WEFT_ABI_SPIRV_NUMBERS_H

#include <spirv/unified1/spirv.h>

/* Some are here only to be named when they are refused. */
#define SpvOpFmaKHR 4427
#define SpvOpExtInstWithForwardRefsKHR 4433
#define SpvOpConvertFToBF16INTEL 6116
#define SpvOpConvertBF16ToFINTEL 6117
#define SpvOpArithmeticFenceEXT 6145
#define SpvOpSubgroupBlockPrefetchINTEL 6221
#define SpvCapabilityUntypedPointersKHR 4473
#define SpvCapabilityInt4TypeINTEL 5112
#define SpvCapabilityBFloat16TypeKHR 5116
#define SpvCapabilityCooperativeMatrixKHR 6022
#define SpvCapabilityFloatControls2 6029
#define SpvCapabilityFMAKHR 6030
#define SpvCapabilityLongCompositesINTEL 6089
#define SpvCapabilityBFloat16ConversionINTEL 6115
#define SpvCapabilityArithmeticFenceEXT 6144
#define SpvCapabilityFPMaxErrorINTEL 6169
#define SpvCapabilityGlobalVariableHostAccessINTEL 6187
#define SpvCapabilitySubgroupBufferPrefetchINTEL 6220
#define SpvCapabilityTensorFloat32RoundingINTEL 6425
#define SpvCapabilityMaskedGatherScatterINTEL 6427
#define SpvCapabilityCacheControlsINTEL 6441
#define SpvCapabilityRegisterLimitsINTEL 6460
#define SpvCapabilityBindlessImagesINTEL 6528
#define SpvDecorationHostAccessINTEL 6188

/* From a draft of SPV_INTEL_global_variable_host_access, which DPC++ still writes. */
#define SpvCapabilityGlobalVariableDecorationsINTEL 6146
#define SpvDecorationDraftHostAccessINTEL 6147

#endif
