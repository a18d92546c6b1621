/* Reads an x86-64 CPU's features from CPUID, and from XCR0 which registers the kernel saves. */
#include "runtime/arch/machine.h"
#include "runtime/base/opencl.h"

#include <cpuid.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum level { SSE2, SSE4_1, SSE4_2, AVX, AVX2, AVX512, LEVEL_COUNT };

static const struct {
    const char *name;
    unsigned vector_bytes;
    unsigned saved_state; /* bits of XCR0 */
} levels[LEVEL_COUNT] = {
    [SSE2] = {"sse2", 16, 0},  [SSE4_1] = {"sse4.1", 16, 0}, [SSE4_2] = {"sse4.2", 16, 0},
    [AVX] = {"avx", 32, 0x06}, [AVX2] = {"avx2", 32, 0x06},  [AVX512] = {"avx512", 64, 0xe6},
};

enum word { BASIC_ECX, BASIC_EDX, LEAF7_EBX, LEAF7_ECX, LEAF7_EDX, EXTENDED_ECX, WORD_COUNT };
enum { OSXSAVE_BIT = 27 };

/* To LLVM one feature implies others, so a level counts only if all that it and the levels below
 * it require are there. */
static const struct feature {
    const char *name;
    enum word word;
    unsigned bit;
    enum level level;
    bool required;
} features[] = {
    {"sse2", BASIC_EDX, 26, SSE2, true},
    {"sse3", BASIC_ECX, 0, SSE4_1, true},
    {"ssse3", BASIC_ECX, 9, SSE4_1, true},
    {"sse4.1", BASIC_ECX, 19, SSE4_1, true},
    {"sse4.2", BASIC_ECX, 20, SSE4_2, true},
    {"popcnt", BASIC_ECX, 23, SSE4_2, false},
    {"avx", BASIC_ECX, 28, AVX, true},
    {"avx2", LEAF7_EBX, 5, AVX2, true},
    {"fma", BASIC_ECX, 12, AVX2, true},
    {"f16c", BASIC_ECX, 29, AVX2, true},
    {"bmi", LEAF7_EBX, 3, AVX2, false},
    {"bmi2", LEAF7_EBX, 8, AVX2, false},
    {"lzcnt", EXTENDED_ECX, 5, AVX2, false},
    {"movbe", BASIC_ECX, 22, AVX2, false},
    {"gfni", LEAF7_ECX, 8, AVX2, false},
    {"avx512f", LEAF7_EBX, 16, AVX512, true},
    {"avx512dq", LEAF7_EBX, 17, AVX512, true},
    {"avx512cd", LEAF7_EBX, 28, AVX512, true},
    {"avx512bw", LEAF7_EBX, 30, AVX512, true},
    {"avx512vl", LEAF7_EBX, 31, AVX512, true},
    {"avx512ifma", LEAF7_EBX, 21, AVX512, false},
    {"avx512vbmi", LEAF7_ECX, 1, AVX512, false},
    {"avx512vbmi2", LEAF7_ECX, 6, AVX512, false},
    {"avx512vnni", LEAF7_ECX, 11, AVX512, false},
    {"avx512bitalg", LEAF7_ECX, 12, AVX512, false},
    {"avx512vpopcntdq", LEAF7_ECX, 14, AVX512, false},
    {"avx512fp16", LEAF7_EDX, 23, AVX512, false},
};

/* The first row that matches wins. */
static const struct {
    unsigned vendor, family, first_model, last_model;
    const char *tuning;
} models[] = {
#define AMD(family, first, last, tuning) {signature_AMD_ebx, family, first, last, tuning}
#define INTEL(first, last, tuning) {signature_INTEL_ebx, 6, first, last, tuning}
    AMD(0x17, 0x00, 0x2f, "znver1"),     AMD(0x17, 0x30, 0xff, "znver2"),
    AMD(0x19, 0x10, 0x1f, "znver4"),     AMD(0x19, 0x00, 0x5f, "znver3"),
    AMD(0x19, 0x60, 0xff, "znver4"),     AMD(0x1a, 0x00, 0xff, "znver5"),
    INTEL(0x0f, 0x0f, "core2"),          INTEL(0x17, 0x17, "penryn"),
    INTEL(0x1a, 0x1a, "nehalem"),        INTEL(0x1e, 0x1f, "nehalem"),
    INTEL(0x25, 0x25, "westmere"),       INTEL(0x2c, 0x2c, "westmere"),
    INTEL(0x2a, 0x2a, "sandybridge"),    INTEL(0x2d, 0x2d, "sandybridge"),
    INTEL(0x3a, 0x3a, "ivybridge"),      INTEL(0x3e, 0x3e, "ivybridge"),
    INTEL(0x3c, 0x3c, "haswell"),        INTEL(0x3f, 0x3f, "haswell"),
    INTEL(0x45, 0x46, "haswell"),        INTEL(0x3d, 0x3d, "broadwell"),
    INTEL(0x4f, 0x4f, "broadwell"),      INTEL(0x56, 0x56, "broadwell"),
    INTEL(0x4e, 0x4e, "skylake"),        INTEL(0x5e, 0x5e, "skylake"),
    INTEL(0x8e, 0x8e, "skylake"),        INTEL(0x9e, 0x9e, "skylake"),
    INTEL(0xa5, 0xa6, "skylake"),        INTEL(0x55, 0x55, "skylake-avx512"),
    INTEL(0x6a, 0x6c, "icelake-server"), INTEL(0x7d, 0x7e, "icelake-client"),
    INTEL(0x8c, 0x8d, "tigerlake"),      INTEL(0xa7, 0xa7, "rocketlake"),
    INTEL(0x97, 0x97, "alderlake"),      INTEL(0x9a, 0x9a, "alderlake"),
    INTEL(0xb7, 0xb7, "raptorlake"),     INTEL(0xba, 0xba, "raptorlake"),
    INTEL(0xbf, 0xbf, "raptorlake"),     INTEL(0xaa, 0xac, "meteorlake"),
    INTEL(0x8f, 0x8f, "sapphirerapids"), INTEL(0xcf, 0xcf, "emeraldrapids"),
    INTEL(0xad, 0xae, "graniterapids"),  INTEL(0xc5, 0xc6, "arrowlake"),
};

struct leaf {
    unsigned eax, ebx, ecx, edx;
};

static struct leaf read_leaf(unsigned number)
{
    struct leaf leaf;
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
    return leaf;
}

static unsigned read_saved_state(void)
{
    unsigned low;
    unsigned high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

static bool has(const unsigned *words, const struct feature *feature)
{
    return words[feature->word] >> feature->bit & 1;
}

static bool supports(const unsigned *words, unsigned saved_state, enum level level)
{
    for (size_t i = 0; i < WEFT_COUNT(features); i++)
        if (features[i].level == level && features[i].required && !has(words, &features[i]))
            return false;
    return (saved_state & levels[level].saved_state) == levels[level].saved_state;
}

static enum level best_level(const unsigned *words, const char *cap)
{
    unsigned saved_state = words[BASIC_ECX] >> OSXSAVE_BIT & 1 ? read_saved_state() : 0;
    enum level level = SSE2;
    while (level + 1 < LEVEL_COUNT && strcasecmp(cap, levels[level].name) != 0 &&
           supports(words, saved_state, level + 1))
        level++;
    return level;
}

static const char *find_tuning(unsigned vendor, unsigned signature)
{
    unsigned family = signature >> 8 & 0xf;
    unsigned model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);
    if (family == 0xf)
        family += signature >> 20 & 0xff;
    for (size_t i = 0; i < WEFT_COUNT(models); i++)
        if (models[i].vendor == vendor && models[i].family == family &&
            models[i].first_model <= model && model <= models[i].last_model)
            return models[i].tuning;
    return "generic";
}

static void read_name(struct weft_cpu *cpu, unsigned last_extended_leaf)
{
    char brand[3 * sizeof(struct leaf) + 1] = "";
    for (unsigned i = 0; i < 3 && last_extended_leaf >= 0x80000004; i++) {
        struct leaf leaf = read_leaf(0x80000002 + i);
        memcpy(brand + i * sizeof leaf, &leaf, sizeof leaf);
    }
    for (size_t end = strlen(brand); end > 0 && brand[end - 1] == ' '; end--)
        brand[end - 1] = '\0';
    snprintf(cpu->name, sizeof cpu->name, "%s", *brand ? brand + strspn(brand, " ") : "x86-64 CPU");
}

static uint16_t find_pci_vendor(unsigned vendor)
{
    switch (vendor) {
    case signature_AMD_ebx: return 0x1022;
    case 0x6f677948: return 0x1d94; /* "Hygo" */
    case signature_CENTAUR_ebx: return 0x1106;
    case 0x68532020: return 0x1d17; /* "  Sh", for Zhaoxin */
    default: return 0x8086;
    }
}

void weft_cpu_detect(struct weft_cpu *cpu, const char *cap)
{
    /* CPUID traps to the hypervisor in a virtual machine, so each leaf is read once. */
    struct leaf vendor = read_leaf(0);
    struct leaf basic = read_leaf(1);
    struct leaf leaf7 = vendor.eax >= 7 ? read_leaf(7) : (struct leaf){0};
    const unsigned words[WORD_COUNT] = {
        [BASIC_ECX] = basic.ecx, [BASIC_EDX] = basic.edx,
        [LEAF7_EBX] = leaf7.ebx, [LEAF7_ECX] = leaf7.ecx,
        [LEAF7_EDX] = leaf7.edx, [EXTENDED_ECX] = read_leaf(0x80000001).ecx,
    };
    enum level level = best_level(words, cap);
    for (size_t i = 0; i < WEFT_COUNT(features); i++)
        if (features[i].level <= level && has(words, &features[i]))
            weft_cpu_add_feature(cpu, features[i].name);

    snprintf(cpu->target.triple, sizeof cpu->target.triple, "x86_64-unknown-linux-gnu");
    snprintf(cpu->target.tuning, sizeof cpu->target.tuning, "%s",
             find_tuning(vendor.ebx, basic.eax));
    read_name(cpu, read_leaf(0x80000000).eax);
    cpu->instruction_set = levels[level].name;
    cpu->vector_bytes = levels[level].vector_bytes;
    cpu->has_fma = level >= AVX2;
    cpu->pci_vendor = find_pci_vendor(vendor.ebx);
}
