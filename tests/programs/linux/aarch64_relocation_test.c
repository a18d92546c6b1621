/* AArch64's relocations are plain arithmetic, so any machine can test them. The expected words are
 * the encodings in the Arm Architecture Reference Manual. */
#include "runtime/arch/machine.h"
#include "tests/harness/test.h"

#include <elf.h>
#include <stdalign.h>

#define ADRP_X1 UINT32_C(0x90000001)
#define BL UINT32_C(0x94000000)
#define LDR_X1_X2 UINT32_C(0xf9400041)

static alignas(4096) uint32_t page[1024];

/* The instruction as relocated at `offset` in the page, for a symbol at `target` from the page's
 * start; or 0 if it is refused. */
static uint32_t relocated(uint32_t type, uint32_t instruction, size_t offset, int64_t target)
{
    uint32_t *place = &page[offset / sizeof *page];
    *place = instruction;
    uint64_t address = (uintptr_t)page + target;
    struct weft_relocation relocation = {
        type, (unsigned char *)place, sizeof *place, 0, address, address, NULL};
    return weft_relocate(&relocation) ? *place : 0;
}

TEST(aarch64_branches_and_addresses_are_encoded)
{
    EXPECT_EQ(relocated(R_AARCH64_CALL26, BL, 8, 0), 0x97fffffe);
    EXPECT_EQ(relocated(R_AARCH64_CALL26, BL, 0, (1 << 27) - 4), 0x95ffffff);
    EXPECT_EQ(relocated(R_AARCH64_CALL26, BL, 0, 1 << 27), 0);
    EXPECT_EQ(relocated(R_AARCH64_ADR_PREL_PG_HI21, ADRP_X1, 0xff4, 0x5123), 0xb0000021);
    EXPECT_EQ(relocated(R_AARCH64_LDST64_ABS_LO12_NC, LDR_X1_X2, 0, 0x5010), 0xf9400841);
}

TEST(aarch64_pages_do_not_end_in_an_adrp)
{
    EXPECT_EQ(relocated(R_AARCH64_ADR_PREL_PG_HI21, ADRP_X1, 0xff8, 0x1123),
              0x10000041); /* adr x1, .+8 */
    EXPECT_EQ(relocated(R_AARCH64_ADR_PREL_PG_HI21, ADRP_X1, 0xffc, 0x10),
              0x10ff8021); /* adr x1, .-4092 */
    EXPECT_EQ(relocated(R_AARCH64_ADR_PREL_PG_HI21, ADRP_X1, 0xffc, 0x200000),
              0x90001001); /* too far */
}
