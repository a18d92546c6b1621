/* The names and versions that both the platform and the device report. */
#ifndef WEFT_ICD_NAMES_H
#define WEFT_ICD_NAMES_H

#include "icd/info.h"

/* Not the CPU's maker: applications take shortcuts for some vendors that are unsafe here. */
#define WEFT_VENDOR "The Weft project"

/* As in "OpenCL 3.0 Weft 1.2.0". */
cl_int weft_info_version(const struct weft_info *out, const char *subject, cl_version version);
cl_int weft_info_extension_names(const struct weft_info *out);
cl_int weft_info_extensions(const struct weft_info *out);
cl_int weft_info_language_features(const struct weft_info *out);
/* The types of semaphores and of handles; any other query is unknown. */
cl_int weft_info_sharing(const struct weft_info *out, cl_platform_info name);

#endif
