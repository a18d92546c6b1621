#include "compiler/bridge/symbolise.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>

using namespace llvm;

static const char *or_empty(const std::string &text)
{
    return text == DILineInfo::BadString ? "" : text.c_str();
}

void weft_llvm_symbolise(const char *path, uint64_t address, weft_llvm_frame_reader *read)
{
    symbolize::LLVMSymbolizer::Options options;
    options.RelativeAddresses = true; /* to the image's base, which in ELF is 0 */
    static auto *symboliser = new symbolize::LLVMSymbolizer(options);
    auto frames = expectedToOptional(symboliser->symbolizeInlinedCode(
        StringRef(path), {address, object::SectionedAddress::UndefSection}));
    for (uint32_t i = 0; frames && i < frames->getNumberOfFrames(); i++) {
        const DILineInfo &frame = frames->getFrame(i);
        read(or_empty(frame.FunctionName), or_empty(frame.FileName), frame.Line, frame.Column);
    }
}
