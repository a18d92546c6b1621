/* Khronos's loader lists a library once, however often it is named. So this is only about copies.
 */
#include "runtime/os/registration.h"

#include "abi/tool.h"
#include "runtime/os/backtrace.h"
#include "runtime/os/files.h"
#include "runtime/os/process.h"

#include <string.h>

bool weft_registration_is_redundant(const void *caller)
{
    (void)caller;
    const char *chosen = weft_environment(WEFT_CHOSEN_VARIABLE);
    char loaded[PATH_MAX], own[PATH_MAX], real_chosen[PATH_MAX];
    uintptr_t offset;
    return chosen && weft_real_path(chosen, real_chosen) &&
           weft_locate_code(weft_program_suffix, loaded, &offset) && weft_real_path(loaded, own) &&
           strcmp(own, real_chosen) != 0;
}
