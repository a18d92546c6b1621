#include "tests/programs/fixture_code.h"

#include <windows.h>

TEST(loaded_code_is_not_writable)
{
    MEMORY_BASIC_INFORMATION pages;
    EXPECT(VirtualQuery(load_fixture().mapping, &pages, sizeof pages));
    EXPECT_EQ(pages.Protect, PAGE_EXECUTE_READ);
}
