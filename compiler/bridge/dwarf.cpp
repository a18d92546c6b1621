#include "compiler/bridge/dwarf.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

using namespace llvm;
using namespace llvm::object;

namespace
{

struct Place {
    std::unique_ptr<ObjectFile> file; // null if the symbol was not found
    SectionRef section;
    uint64_t offset = 0;
};

Place find_symbol(const void *object, size_t size, StringRef name)
{
    auto file = expectedToOptional(ObjectFile::createObjectFile(
        MemoryBufferRef(StringRef(static_cast<const char *>(object), size), "")));
    if (!file)
        return {};
    for (const SymbolRef &symbol : (*file)->symbols()) {
        auto section = expectedToOptional(symbol.getSection());
        if (expectedToOptional(symbol.getName()) == name && section &&
            *section != (*file)->section_end())
            return {std::move(*file), **section, expectedToOptional(symbol.getValue()).value_or(0)};
    }
    return {};
}

} // namespace

const void *weft_llvm_section_of(const void *object, size_t size, const char *symbol,
                                 size_t *section_size)
{
    Place place = find_symbol(object, size, symbol);
    StringRef bytes = place.file
                          ? expectedToOptional(place.section.getContents()).value_or(StringRef())
                          : StringRef();
    *section_size = bytes.size();
    return bytes.bytes_begin();
}

void weft_llvm_read_lines(const void *object, size_t size, const char *symbol,
                          const struct weft_llvm_line_reader *reader)
{
    Place place = find_symbol(object, size, symbol);
    if (!place.file)
        return;
    auto context = DWARFContext::create(*place.file, DWARFContext::ProcessDebugRelocations::Process,
                                        nullptr, "", consumeError, consumeError);
    uint32_t files = 0;
    for (const auto &unit : context->compile_units()) {
        const DWARFDebugLine::LineTable *table = context->getLineTableForUnit(unit.get());
        if (!table)
            continue;
        const uint32_t first = files, base = table->Prologue.getVersion() < 5;
        for (const auto &entry : table->Prologue.FileNames) {
            std::string name;
            table->getFileNameByIndex(files++ - first + base, "",
                                      DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
                                      name);
            reader->file(reader->state, name.c_str(), dwarf::toString(entry.Source, ""));
        }
        for (const DWARFDebugLine::Row &row : table->Rows)
            if (!row.EndSequence && row.Address.SectionIndex == place.section.getIndex())
                reader->row(reader->state, static_cast<int64_t>(row.Address.Address - place.offset),
                            first + row.File - base, row.Line, row.Column);
    }
}
