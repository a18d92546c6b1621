#ifndef WEFT_ICD_STAND_IN_H
#define WEFT_ICD_STAND_IN_H

#include "runtime/core/kernel.h"

/* The limits on a launch's arguments that mean nothing on a CPU, and so apply only to a stand-in.
 */
cl_int weft_check_stand_in_arguments(cl_context context, cl_kernel kernel);

#endif
