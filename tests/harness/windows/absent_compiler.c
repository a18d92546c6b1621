/* Takes the compiler's place in a build that has none, and has whichever test asks it anything
 * skipped. */
#include "abi/channel.h"
#include "tests/harness/skip.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

int main(void)
{
    /* The library also starts a compiler in case one is needed. */
    if (!weft_channel_receive((int)(intptr_t)GetStdHandle(STD_INPUT_HANDLE), &(char){0}, 1))
        return 0;
    const wchar_t *folder = _wgetenv(L"" TEST_FOLDER_VARIABLE);
    FILE *file = folder && _wchdir(folder) == 0 ? fopen("reason", "w") : NULL;
    /* The runner must not find half of it. */
    if (file && fputs("this build has no compiler", file) >= 0 && fclose(file) == 0)
        rename("reason", TEST_REASON_FILE);
    return 1;
}
