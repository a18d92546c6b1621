#ifndef WEFT_ICD_SPIRV_INFO_H
#define WEFT_ICD_SPIRV_INFO_H

#include "icd/info.h"

/* Answers the queries of cl_khr_spirv_queries. Any other name is unknown. */
cl_int weft_info_spirv(const struct weft_info *out, cl_device_info name);

#endif
