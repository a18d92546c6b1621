/* weft-pack, which packs the built-in library while Weft is built.
 *
 *   weft-pack import OUT.bc LIBCLC.bc SYMBOL...   takes functions from libclc; OLD=NEW renames one
 *   weft-pack split OUT.pack IN.bc                cuts a module into small indexed ones
 *   weft-pack join OUT.pack OUT.c IN.pack...      merges packs; the first to define a key wins
 */
#include "compiler/ir/inspect.h"
#include "compiler/library/pack_format.h"
#include "compiler/library/signature.h"
#include "compiler/support/text.h"

#include <err.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Opening a module costs about a microsecond for each of its symbols, and bodies load lazily. */
enum { FUNCTIONS_PER_MODULE = 64 };

struct writer {
    struct weft_text entries, data;
};

static const char *name_of(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

static LLVMMemoryBufferRef read_file(const char *path)
{
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        errx(1, "%s: %s", path, message);
    return buffer;
}

static LLVMModuleRef open_lazily(LLVMContextRef context, const char *path)
{
    LLVMModuleRef module;
    if (LLVMGetBitcodeModuleInContext2(context, read_file(path), &module))
        errx(1, "%s: not bitcode", path);
    return module;
}

static bool is_exported(LLVMValueRef function)
{
    LLVMLinkage linkage = LLVMGetLinkage(function);
    return !LLVMIsDeclaration(function) && linkage != LLVMInternalLinkage &&
           linkage != LLVMPrivateLinkage;
}

/* The linker copies a linkonce function only if something refers to it. */
static void make_discardable(LLVMModuleRef module)
{
    WEFT_EACH_FUNCTION (f, module)
        if (is_exported(f))
            LLVMSetLinkage(f, LLVMLinkOnceODRLinkage);
    WEFT_EACH_GLOBAL (g, module)
        if (!LLVMIsDeclaration(g) && LLVMGetLinkage(g) != LLVMAppendingLinkage)
            LLVMSetLinkage(g, LLVMInternalLinkage);
}

/* A new module with the named functions and all that they reach. */
static LLVMModuleRef extract(LLVMContextRef context, const char *path, const char *const *symbols,
                             size_t count)
{
    LLVMModuleRef source = open_lazily(context, path);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("builtins", context);
    make_discardable(source);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(source, symbols[i]);
        if (!function)
            errx(1, "%s does not define %s", path, symbols[i]);
        LLVMAddFunction(module, symbols[i], LLVMGlobalGetValueType(function));
    }
    if (LLVMLinkModules2(module, source))
        errx(1, "%s: cannot extract %s", path, symbols[0]);
    return module;
}

static void remove_attribute(LLVMValueRef function, const char *name)
{
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name,
                                     (unsigned)strlen(name));
}

/* libclc takes FMA for granted. Our own fma is exact, and needs no libm where the CPU has none. */
static void replace_intrinsic(LLVMModuleRef module, const char *intrinsic, const char *builtin)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, intrinsic);
    if (!function)
        return;
    LLVMReplaceAllUsesWith(function,
                           LLVMAddFunction(module, builtin, LLVMGlobalGetValueType(function)));
    LLVMDeleteFunction(function);
}

/* LLVM-C can only add fast-math flags, so the instruction is built anew. */
static LLVMValueRef without_flags(LLVMValueRef old)
{
    LLVMBuilderRef b = LLVMCreateBuilderInContext(LLVMGetValueContext(old));
    LLVMPositionBuilderBefore(b, old);
    LLVMValueRef operands[LLVMGetNumOperands(old)], made;
    for (int i = 0; i < LLVMGetNumOperands(old); i++)
        operands[i] = LLVMGetOperand(old, i);
    if (LLVMIsABinaryOperator(old))
        made = LLVMBuildBinOp(b, LLVMGetInstructionOpcode(old), LLVMGetOperand(old, 0),
                              LLVMGetOperand(old, 1), "");
    else if (LLVMIsAIntrinsicInst(old))
        made = LLVMBuildCall2(b, LLVMGetCalledFunctionType(old), LLVMGetCalledValue(old), operands,
                              LLVMGetNumArgOperands(old), "");
    else
        errx(1, "libclc has fast-math flags on%s", LLVMPrintValueToString(old));
    LLVMDisposeBuilder(b);
    LLVMReplaceAllUsesWith(old, made);
    LLVMInstructionEraseFromParent(old);
    return made;
}

/* libclc is built to be optimised as LLVM likes, but every variant must give the same bits. */
static void make_exact(LLVMValueRef function)
{
    WEFT_EACH_BLOCK (block, function) {
        WEFT_EACH_INSTRUCTION (at, block) {
            if (LLVMCanValueUseFastMathFlags(at) && LLVMGetFastMathFlags(at))
                at = without_flags(at);
            if (LLVMGetInstructionOpcode(at) == LLVMAdd) /* a built-in's sum may wrap */
                LLVMSetNSW(at, false);
        }
    }
}

static void import(const char *output, const char *libclc, char **symbols, size_t count)
{
    const char *names[count];
    for (size_t i = 0; i < count; i++) {
        char *rest = symbols[i];
        strsep(&rest, "=");
        names[i] = rest ? rest : symbols[i];
    }
    LLVMModuleRef module =
        extract(LLVMContextCreate(), libclc, (const char *const *)symbols, count);
    replace_intrinsic(module, "llvm.fma.f32", "_Z3fmafff");
    replace_intrinsic(module, "llvm.fma.f64", "_Z3fmaddd");
    WEFT_EACH_FUNCTION (f, module) {
        make_exact(f);
        remove_attribute(f, "target-cpu");
        remove_attribute(f, "target-features");
        LLVMSetVisibility(f, LLVMDefaultVisibility);
        if (is_exported(f))
            LLVMSetLinkage(f, LLVMInternalLinkage);
    }
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, symbols[i]);
        LLVMSetValueName2(function, names[i], strlen(names[i]));
        LLVMSetLinkage(function, LLVMExternalLinkage);
        LLVMSetSection(function, WEFT_ELEMENTWISE_SECTION);
    }
    if (LLVMWriteBitcodeToFile(module, output))
        err(1, "%s", output);
}

static uint32_t add_data(struct writer *writer, const void *bytes, size_t size)
{
    /* Bitcode is read in words. */
    weft_text_append(&writer->data, "\0\0\0", -writer->data.length % 4);
    uint32_t offset = (uint32_t)writer->data.length;
    weft_text_append(&writer->data, bytes, size);
    return offset;
}

static uint32_t add_string(struct writer *writer, const char *string)
{
    return add_data(writer, string, strlen(string) + 1);
}

static int compare_entries(const void *left, const void *right, void *data)
{
    const struct weft_pack_entry *a = left, *b = right;
    int order = strcmp((char *)data + a->key, (char *)data + b->key);
    return order ? order : (a->key > b->key) - (a->key < b->key);
}

static void write_pack(struct writer *writer, const char *path)
{
    struct weft_pack_entry *entries = (struct weft_pack_entry *)writer->entries.bytes;
    size_t total = writer->entries.length / sizeof *entries;
    const char *data = writer->data.bytes;
    if (total == 0)
        errx(1, "%s would be empty", path);
    qsort_r(entries, total, sizeof *entries, compare_entries, writer->data.bytes);
    uint32_t count = 1;
    for (size_t i = 1; i < total; i++)
        if (strcmp(data + entries[i].key, data + entries[count - 1].key) != 0)
            entries[count++] = entries[i];

    FILE *file = fopen(path, "wb");
    if (!file || fwrite(&count, sizeof count, 1, file) != 1 ||
        fwrite(entries, sizeof *entries, count, file) != count ||
        fwrite(data, writer->data.length, 1, file) != 1 || fclose(file) != 0)
        err(1, "%s", path);
    weft_text_free(&writer->entries);
    weft_text_free(&writer->data);
}

static void add_module(struct writer *writer, const char *path, const char *const *symbols,
                       size_t count)
{
    /* A context of its own keeps the names of struct types free of numeric suffixes. */
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    LLVMModuleRef module = extract(context, path, symbols, count);
    bool is_elementwise[FUNCTIONS_PER_MODULE];
    for (size_t i = 0; i < count; i++) {
        const char *section = LLVMGetSection(LLVMGetNamedFunction(module, symbols[i]));
        is_elementwise[i] = section && strcmp(section, WEFT_ELEMENTWISE_SECTION) == 0;
    }
    WEFT_EACH_FUNCTION (f, module)
        LLVMSetSection(f, "");

    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    struct weft_pack_entry entry = {.module_size = (uint32_t)LLVMGetBufferSize(bitcode)};
    entry.module = add_data(writer, LLVMGetBufferStart(bitcode), entry.module_size);
    for (size_t i = 0; i < count; i++) {
        entry.key = entry.symbol = add_string(writer, symbols[i]);
        entry.is_elementwise = is_elementwise[i];
        struct weft_signature signature;
        if (weft_signature_parse(symbols[i], &signature)) {
            char key[WEFT_SIGNATURE_KEY];
            weft_signature_key(&signature, key);
            entry.key = add_string(writer, key);
        }
        weft_text_append(&writer->entries, &entry, sizeof entry);
    }
    LLVMDisposeMemoryBuffer(bitcode);
    LLVMContextDispose(context);
}

static void split(const char *output, const char *input)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = open_lazily(context, input);
    struct writer writer = {0};
    const char *symbols[FUNCTIONS_PER_MODULE];
    size_t count = 0;
    WEFT_EACH_FUNCTION (f, module) {
        if (is_exported(f))
            symbols[count++] = name_of(f);
        if (count == FUNCTIONS_PER_MODULE || (count > 0 && !LLVMGetNextFunction(f))) {
            add_module(&writer, input, symbols, count);
            count = 0;
        }
    }
    write_pack(&writer, output);
    LLVMContextDispose(context);
}

static void add_pack(struct writer *writer, const char *path)
{
    LLVMMemoryBufferRef buffer = read_file(path);
    const char *start = LLVMGetBufferStart(buffer);
    const struct weft_pack *pack = (const struct weft_pack *)start;
    const char *data = weft_pack_data(pack, 0);
    uint32_t base = add_data(writer, data, LLVMGetBufferSize(buffer) - (size_t)(data - start));
    for (uint32_t i = 0; i < pack->count; i++) {
        struct weft_pack_entry entry = pack->entries[i];
        entry.key += base;
        entry.symbol += base;
        entry.module += base;
        weft_text_append(&writer->entries, &entry, sizeof entry);
    }
    LLVMDisposeMemoryBuffer(buffer);
}

/* The compiler takes it that the section is still .text afterwards, and COFF has no .popsection. */
static void write_embedding(const char *path, const char *pack_path)
{
    FILE *file = fopen(path, "w");
    if (!file ||
        fprintf(file,
                "__asm__(\".section .rodata\\n.balign 16\\n.globl weft_library_pack\\n\"\n"
                "        \"weft_library_pack:\\n.incbin \\\"%s\\\"\\n.text\");\n",
                pack_path) < 0 ||
        fclose(file) != 0)
        err(1, "%s", path);
}

static void join(const char *output, const char *embedding, const char *const *inputs, size_t count)
{
    struct writer writer = {0};
    for (size_t i = 0; i < count; i++)
        add_pack(&writer, inputs[i]);
    write_pack(&writer, output);
    write_embedding(embedding, output);
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "split") == 0)
        split(argv[2], argv[3]);
    else if (argc > 4 && strcmp(argv[1], "import") == 0)
        import(argv[2], argv[3], argv + 4, (size_t)argc - 4);
    else if (argc > 4 && strcmp(argv[1], "join") == 0)
        join(argv[2], argv[3], (const char *const *)argv + 4, (size_t)argc - 4);
    else
        errx(2, "usage: weft-pack import|split|join OUTPUT INPUT...");
    return 0;
}
