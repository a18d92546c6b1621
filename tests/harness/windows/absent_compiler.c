/* Takes the compiler's place in a build that has none, and has whichever test starts it skipped. */
#include "tests/harness/skip.h"

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

int main(void)
{
    const wchar_t *folder = _wgetenv(L"" TEST_FOLDER_VARIABLE);
    FILE *file = folder && _wchdir(folder) == 0 ? fopen("reason", "w") : NULL;
    /* The runner must not find half of it. */
    if (file && fputs("this build has no compiler", file) >= 0 && fclose(file) == 0)
        rename("reason", TEST_REASON_FILE);
    return 1;
}
