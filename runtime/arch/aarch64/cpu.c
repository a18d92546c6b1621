/* Reads an AArch64 CPU's features from the auxiliary vector, and its model from MIDR_EL1. */
#include "runtime/arch/machine.h"
#include "runtime/base/opencl.h"
#include "runtime/os/host.h"

#include <stdio.h>
#include <strings.h>

enum {
    HWCAP_ATOMICS = 1 << 8,
    HWCAP_FPHP = 1 << 9,
    HWCAP_ASIMDHP = 1 << 10,
    HWCAP_CPUID = 1 << 11,
    HWCAP_ASIMDRDM = 1 << 12,
    HWCAP_LRCPC = 1 << 15,
    HWCAP_ASIMDDP = 1 << 20,
};

static const struct {
    const char *name;
    unsigned long capabilities;
} features[] = {
    {"lse", HWCAP_ATOMICS},  {"fullfp16", HWCAP_FPHP | HWCAP_ASIMDHP},
    {"rdm", HWCAP_ASIMDRDM}, {"dotprod", HWCAP_ASIMDDP},
    {"rcpc", HWCAP_LRCPC},
};

enum { ARM = 0x41, APPLE = 0x61, AMPERE = 0xc0 };

static const struct model {
    unsigned implementer, first_part, last_part;
    const char *tuning, *name;
} models[] = {
    {ARM, 0xd03, 0xd03, "cortex-a53", "Arm Cortex-A53"},
    {ARM, 0xd05, 0xd05, "cortex-a55", "Arm Cortex-A55"},
    {ARM, 0xd07, 0xd07, "cortex-a57", "Arm Cortex-A57"},
    {ARM, 0xd08, 0xd08, "cortex-a72", "Arm Cortex-A72"},
    {ARM, 0xd09, 0xd09, "cortex-a73", "Arm Cortex-A73"},
    {ARM, 0xd0b, 0xd0b, "cortex-a76", "Arm Cortex-A76"},
    {ARM, 0xd41, 0xd42, "cortex-a78", "Arm Cortex-A78"},
    {ARM, 0xd0c, 0xd0c, "neoverse-n1", "Arm Neoverse N1"},
    {ARM, 0xd49, 0xd49, "neoverse-n2", "Arm Neoverse N2"},
    {ARM, 0xd40, 0xd40, "neoverse-v1", "Arm Neoverse V1"},
    {ARM, 0xd4f, 0xd4f, "neoverse-v2", "Arm Neoverse V2"},
    {APPLE, 0x020, 0x029, "apple-m1", "Apple M1"},
    {APPLE, 0x030, 0x039, "apple-m2", "Apple M2"},
    {AMPERE, 0xac3, 0xac4, "ampere1", "AmpereOne"},
};

static const struct model *find_model(unsigned long capabilities)
{
    static const struct model unknown = {.tuning = "generic", .name = "AArch64 CPU"};
    if (!(capabilities & HWCAP_CPUID)) /* the kernel does not emulate the register */
        return &unknown;
    unsigned long id;
    __asm__ volatile("mrs %0, MIDR_EL1" : "=r"(id));
    unsigned part = id >> 4 & 0xfff;
    for (size_t i = 0; i < WEFT_COUNT(models); i++)
        if (models[i].implementer == (id >> 24 & 0xff) && models[i].first_part <= part &&
            part <= models[i].last_part)
            return &models[i];
    return &unknown;
}

void weft_cpu_detect(struct weft_cpu *cpu, const char *cap)
{
    unsigned long capabilities = weft_host_cpu_capabilities();
    weft_cpu_add_feature(cpu, "neon");
    for (size_t i = 0; i < WEFT_COUNT(features) && strcasecmp(cap, "neon") != 0; i++)
        if ((capabilities & features[i].capabilities) == features[i].capabilities)
            weft_cpu_add_feature(cpu, features[i].name);

    const struct model *model = find_model(capabilities);
    snprintf(cpu->target.triple, sizeof cpu->target.triple, "aarch64-unknown-linux-gnu");
    snprintf(cpu->target.tuning, sizeof cpu->target.tuning, "%s", model->tuning);
    snprintf(cpu->name, sizeof cpu->name, "%s", model->name);
    cpu->instruction_set = "neon";
    cpu->vector_bytes = 16;
    cpu->has_fma = true;
    cpu->pci_vendor = 0x13b5; /* Arm */
}
