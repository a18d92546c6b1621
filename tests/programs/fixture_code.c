#include "tests/programs/fixture_code.h"

#include <string.h>

char *read_fixture(size_t *size)
{
    return test_read_file(test_build_path("tests/programs/fixture.o"), size);
}

struct weft_code load_fixture(void)
{
    size_t size;
    char *object = read_fixture(&size);
    struct weft_code code;
    struct weft_code_failure failure;
    EXPECT_THAT(weft_code_load(&code, object, size, "fixture", &failure), "%s", failure.reason);
    memset(object, 0, size);
    return code;
}
