/* Lays an object's sections out in one mapping, relocates them, and then makes the mapping
 * executable and read-only. That is enough because objects hold no writable data. */
#include "runtime/loader/code.h"

#include "abi/sanitize.h"
#include "runtime/arch/machine.h"
#include "runtime/loader/debuggers.h"
#include "runtime/loader/imports.h"
#include "runtime/os/pages.h"

#include <elf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MAPPING_BYTES = 1 << 30, MAX_ALIGNMENT = 4096 };

struct loader {
    /* Our own aligned copy. Its section headers get their load addresses, for debuggers. */
    unsigned char *file;
    size_t file_size;
    Elf64_Shdr *sections;
    size_t section_count;
    const Elf64_Sym *symbols;
    size_t symbol_count, first_global;
    const Elf64_Shdr *symbol_names, *section_names;
    unsigned char *mapping;
    size_t mapping_size;
    struct weft_stub *stubs;
    struct weft_code_failure *failure;
};

__attribute__((format(printf, 2, 3))) static bool fail(struct loader *loader, const char *format,
                                                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(loader->failure->reason, sizeof loader->failure->reason, format, arguments);
    va_end(arguments);
    return false;
}

static bool damaged(struct loader *loader)
{
    return fail(loader, "the object file is damaged");
}

static bool within(uint64_t offset, uint64_t size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}

static const Elf64_Shdr *string_table(const struct loader *loader, size_t index)
{
    if (index >= loader->section_count)
        return NULL;
    const Elf64_Shdr *table = &loader->sections[index];
    bool valid = table->sh_type == SHT_STRTAB && table->sh_size > 0 &&
                 loader->file[table->sh_offset + table->sh_size - 1] == '\0';
    return valid ? table : NULL;
}

static const char *string_at(const struct loader *loader, const Elf64_Shdr *table, size_t offset)
{
    return offset < table->sh_size ? (const char *)loader->file + table->sh_offset + offset : "";
}

static bool read_symbol_table(struct loader *loader, const Elf64_Shdr *table)
{
    loader->symbol_names = string_table(loader, table->sh_link);
    loader->symbol_count = table->sh_size / sizeof(Elf64_Sym);
    loader->first_global = table->sh_info;
    if (!loader->symbol_names || table->sh_offset % 8 ||
        loader->first_global > loader->symbol_count)
        return false;
    loader->symbols = (const Elf64_Sym *)(loader->file + table->sh_offset);
    return true;
}

static bool read_headers(struct loader *loader)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)loader->file;
    if (loader->file_size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_type != ET_REL ||
        header->e_shoff % 8 || header->e_shoff < sizeof *header ||
        !within(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), loader->file_size))
        return damaged(loader);
    if (header->e_machine != weft_elf_machine)
        return fail(loader, "the object file is for another architecture");
    loader->sections = (Elf64_Shdr *)(loader->file + header->e_shoff);
    loader->section_count = header->e_shnum;

    /* Contents lie before the section headers, so writing those changes nothing checked here. */
    const Elf64_Shdr *symbol_table = NULL;
    for (size_t i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *section = &loader->sections[i];
        if (section->sh_type != SHT_NOBITS &&
            !within(section->sh_offset, section->sh_size, header->e_shoff))
            return damaged(loader);
        if (section->sh_type == SHT_SYMTAB)
            symbol_table = section;
    }
    loader->section_names = string_table(loader, header->e_shstrndx);
    return (loader->section_names && symbol_table && read_symbol_table(loader, symbol_table)) ||
           damaged(loader);
}

static bool is_loaded(const Elf64_Shdr *section)
{
    return section->sh_flags & SHF_ALLOC;
}

/* Constants that hold addresses are writable only so that they can be relocated. */
static bool is_writable(const struct loader *loader, const Elf64_Shdr *section)
{
    static const char relocated[] = ".data.rel.ro";
    const char *name = string_at(loader, loader->section_names, section->sh_name);
    return section->sh_flags & SHF_WRITE && section->sh_size > 0 &&
           strncmp(name, relocated, strlen(relocated)) != 0;
}

/* Leaves each section's offset in the mapping as its address. */
static bool lay_out(struct loader *loader)
{
    size_t end = (loader->symbol_count - loader->first_global) * sizeof(struct weft_stub);
    for (size_t i = 0; i < loader->section_count; i++) {
        Elf64_Shdr *section = &loader->sections[i];
        if (!is_loaded(section))
            continue;
        if (is_writable(loader, section))
            return fail(loader, "the object file holds writable data");
        size_t alignment = section->sh_addralign ? section->sh_addralign : 1;
        if (alignment > MAX_ALIGNMENT)
            return fail(loader, "an alignment of %zu is more than %d", alignment, MAX_ALIGNMENT);
        section->sh_addr = (end + alignment - 1) / alignment * alignment;
        if (!within(section->sh_addr, section->sh_size, MAX_MAPPING_BYTES))
            return fail(loader, "code and constants take more than %d bytes", MAX_MAPPING_BYTES);
        end = section->sh_addr + section->sh_size;
    }
    loader->mapping_size = end;
    return true;
}

static unsigned char *section_start(const struct loader *loader, const Elf64_Shdr *section)
{
    return loader->mapping + (section->sh_addr - (uintptr_t)loader->mapping);
}

static bool map_sections(struct loader *loader)
{
    void *mapping = weft_pages_map(loader->mapping_size);
    if (!mapping)
        return fail(loader, "there is no memory for %zu bytes of code", loader->mapping_size);
    loader->mapping = mapping;
    loader->stubs = mapping;
    for (size_t i = 0; i < loader->section_count; i++) {
        Elf64_Shdr *section = &loader->sections[i];
        if (!is_loaded(section))
            continue;
        section->sh_addr += (uintptr_t)mapping;
        if (section->sh_type != SHT_NOBITS)
            memcpy(section_start(loader, section), loader->file + section->sh_offset,
                   section->sh_size);
    }
    return true;
}

static const char *symbol_name(const struct loader *loader, const Elf64_Sym *symbol)
{
    return string_at(loader, loader->symbol_names, symbol->st_name);
}

/* Null unless `size` bytes of the symbol lie in a loaded section. */
static unsigned char *definition(const struct loader *loader, const Elf64_Sym *symbol, size_t size)
{
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= loader->section_count)
        return NULL;
    const Elf64_Shdr *section = &loader->sections[symbol->st_shndx];
    if (!is_loaded(section) || !within(symbol->st_value, size, section->sh_size))
        return NULL;
    return section_start(loader, section) + symbol->st_value;
}

static bool write_stubs(struct loader *loader)
{
    for (size_t i = loader->first_global; i < loader->symbol_count; i++) {
        const Elf64_Sym *symbol = &loader->symbols[i];
        const char *name = symbol_name(loader, symbol);
        uintptr_t address = symbol->st_shndx == SHN_UNDEF
                                ? weft_find_import(name)
                                : (uintptr_t)definition(loader, symbol, 0);
        if (!address)
            return fail(loader, "the code needs '%.100s', which is not defined", name);
        weft_write_stub(&loader->stubs[i - loader->first_global], address);
    }
    return true;
}

static bool relocate(struct loader *loader, const Elf64_Shdr *section, const Elf64_Rela *entry)
{
    size_t index = ELF64_R_SYM(entry->r_info);
    if (index >= loader->symbol_count || entry->r_offset > section->sh_size)
        return damaged(loader);
    struct weft_relocation relocation = {
        .type = ELF64_R_TYPE(entry->r_info),
        .place = section_start(loader, section) + entry->r_offset,
        .room = section->sh_size - entry->r_offset,
        .addend = entry->r_addend,
        .address = (uintptr_t)definition(loader, &loader->symbols[index], 0),
    };
    relocation.near_address = relocation.address;
    if (index >= loader->first_global) {
        relocation.stub = &loader->stubs[index - loader->first_global];
        relocation.address = relocation.stub->address;
        if (!relocation.near_address)
            relocation.near_address = (uintptr_t)relocation.stub;
    }
    if (!relocation.address)
        return damaged(loader);
    return weft_relocate(&relocation) ||
           fail(loader, "a relocation of type %u cannot be applied", relocation.type);
}

static bool relocate_sections(struct loader *loader)
{
    for (size_t i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *table = &loader->sections[i];
        if (table->sh_type != SHT_RELA)
            continue;
        if (table->sh_info >= loader->section_count || table->sh_offset % 8)
            return damaged(loader);
        const Elf64_Shdr *section = &loader->sections[table->sh_info];
        const Elf64_Rela *entries = (const Elf64_Rela *)(loader->file + table->sh_offset);
        for (size_t j = 0; is_loaded(section) && j < table->sh_size / sizeof *entries; j++)
            if (!relocate(loader, section, &entries[j]))
                return false;
    }
    return true;
}

static void *find_symbol(const struct loader *loader, const char *name, size_t size)
{
    for (size_t i = loader->symbol_count; i-- > 0;)
        if (strcmp(symbol_name(loader, &loader->symbols[i]), name) == 0)
            return definition(loader, &loader->symbols[i], size);
    return NULL;
}

static bool finish(struct loader *loader, struct weft_code *code)
{
    void *entry = find_symbol(loader, WEFT_ENTRY_SYMBOL, 1);
    const void *needs = find_symbol(loader, WEFT_NEEDS_SYMBOL, sizeof code->needs);
    if (!entry || !needs)
        return fail(loader, "the object file holds no kernel");
    *code = (struct weft_code){.entry = (weft_kernel_entry *)entry,
                               .checks = find_symbol(loader, WEFT_SANITIZE_TABLE_SYMBOL,
                                                     sizeof(struct weft_sanitizer_table)),
                               .mapping = loader->mapping,
                               .mapping_size = loader->mapping_size};
    memcpy(&code->needs, needs, sizeof code->needs);
    if (!code->needs.tile[0] || !code->needs.tile[1] || code->needs.run_axis > 1)
        return damaged(loader);
    return weft_pages_make_code(loader->mapping, loader->mapping_size) ||
           fail(loader, "the system does not let this process make memory executable");
}

static void tell_profilers(const struct loader *loader, const char *kernel)
{
    for (size_t i = 0; i < loader->symbol_count; i++) {
        const Elf64_Sym *symbol = &loader->symbols[i];
        const char *name = symbol_name(loader, symbol);
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)
            weft_perf_map_add(definition(loader, symbol, 0), symbol->st_size, kernel,
                              strcmp(name, WEFT_ENTRY_SYMBOL) == 0 ? NULL : name);
    }
}

bool weft_code_load(struct weft_code *code, const void *object, size_t size, const char *name,
                    struct weft_code_failure *failure)
{
    struct loader loader = {.file = malloc(size + 1), .file_size = size, .failure = failure};
    if (!loader.file)
        return fail(&loader, "there is no memory for %zu bytes of code", size);
    memcpy(loader.file, object, size);
    if (read_headers(&loader) && lay_out(&loader) && map_sections(&loader) &&
        write_stubs(&loader) && relocate_sections(&loader) && finish(&loader, code)) {
        tell_profilers(&loader, name);
        code->debugger_entry = weft_debugger_add(loader.file, size);
        return true;
    }
    if (loader.mapping)
        weft_pages_unmap(loader.mapping, loader.mapping_size);
    free(loader.file);
    return false;
}

void weft_code_unload(struct weft_code *code)
{
    weft_debugger_remove(code->debugger_entry);
    weft_pages_unmap(code->mapping, code->mapping_size);
}
