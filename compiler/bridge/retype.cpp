#include "compiler/bridge/retype.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{

class TypeReplacer final : public ValueMapTypeRemapper
{
  public:
    explicit TypeReplacer(LLVMTypeRef (*replace)(LLVMTypeRef)) : replace(replace)
    {
    }

    Type *remapType(Type *type) override
    {
        if (!type->isAggregateType() && !type->isFunctionTy())
            return unwrap(replace(wrap(type)));
        if (Type *known = rebuilt.lookup(type))
            return known;
        Type *result = rebuild(type);
        rebuilt[type] = result;
        return result;
    }

  private:
    Type *rebuild(Type *type)
    {
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes())
            parts.push_back(remapType(part));
        if (ArrayRef(parts) == type->subtypes())
            return type;
        if (auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
        if (auto *record = dyn_cast<StructType>(type))
            return StructType::get(type->getContext(), parts, record->isPacked());
        return ArrayType::get(parts[0], type->getArrayNumElements());
    }

    LLVMTypeRef (*replace)(LLVMTypeRef);
    DenseMap<Type *, Type *> rebuilt;
};

Function *recreate(Function &old, FunctionType *type)
{
    Function *function = Function::Create(type, old.getLinkage(), old.getAddressSpace());
    old.getParent()->getFunctionList().insert(old.getIterator(), function);
    function->copyAttributesFrom(&old);
    function->copyMetadata(&old, 0);
    function->takeName(&old);
    function->splice(function->begin(), &old);
    for (Argument &argument : old.args()) {
        Argument *replacement = function->getArg(argument.getArgNo());
        replacement->takeName(&argument);
        argument.mutateType(replacement->getType());
        argument.replaceAllUsesWith(replacement);
    }
    old.replaceAllUsesWith(function);
    old.eraseFromParent();
    return function;
}

} // namespace

void weft_retype_module(LLVMModuleRef module, LLVMTypeRef (*replace)(LLVMTypeRef),
                        LLVMValueRef *tracked)
{
    TypeReplacer types(replace);
    for (Function &old : make_early_inc_range(*unwrap(module))) {
        auto *type = cast<FunctionType>(types.remapType(old.getFunctionType()));
        if (type == old.getFunctionType())
            continue;
        bool is_tracked = wrap(&old) == *tracked;
        Function *function = recreate(old, type);
        if (is_tracked)
            *tracked = wrap(function);
    }
    ValueToValueMapTy values;
    ValueMapper mapper(values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, &types);
    for (GlobalVariable &global : unwrap(module)->globals())
        if (global.hasInitializer() &&
            types.remapType(global.getValueType()) != global.getValueType())
            global.replaceInitializer(mapper.mapConstant(*global.getInitializer()));
    for (Function &function : *unwrap(module))
        mapper.remapFunction(function);
}
