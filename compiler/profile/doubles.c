/* In `x * 0.1` the literal is a double, so x is widened and the product narrowed again. That takes
 * twice the registers and two conversions. */
#include "compiler/ir/inspect.h"
#include "compiler/profile/profile.h"

#include <llvm-c/DebugInfo.h>

enum { MOST_VISITS = 64 };

struct expression {
    unsigned visits, operations;
    bool widens, has_literal;
    bool has_inexact_literal; /* as a float */
};

static bool is_double(LLVMValueRef value)
{
    return LLVMGetTypeKind(weft_element_type(LLVMTypeOf(value))) == LLVMDoubleTypeKind;
}

static void visit(LLVMValueRef value, struct expression *expression)
{
    if (!is_double(value) || ++expression->visits > MOST_VISITS)
        return;
    if (LLVMIsAConstantFP(value)) {
        double literal = LLVMConstRealGetDouble(value, &(LLVMBool){false});
        expression->has_literal = true;
        expression->has_inexact_literal |= (double)(float)literal != literal;
    } else if (LLVMIsAFPExtInst(value)) {
        expression->widens = true;
    } else if (LLVMIsABinaryOperator(value) || LLVMIsAUnaryOperator(value) ||
               LLVMIsACallInst(value)) {
        expression->operations += LLVMIsACallInst(value) ? 2 : 1;
        for (unsigned i = 0; i < weft_operand_count(value); i++)
            visit(LLVMGetOperand(value, i), expression);
    }
}

static bool is_needless_narrowing(LLVMValueRef instruction)
{
    struct expression expression = {0};
    if (LLVMIsAFPTruncInst(instruction))
        visit(LLVMGetOperand(instruction, 0), &expression);
    /* LLVM itself does a single operation on exact floats as floats. */
    return expression.widens && expression.has_literal &&
           (expression.operations > 1 || expression.has_inexact_literal);
}

void weft_remark_on_doubles(LLVMModuleRef module, struct weft_text *report)
{
    WEFT_EACH_FUNCTION (function, module)
        WEFT_EACH_BLOCK (block, function)
            WEFT_EACH_INSTRUCTION (instruction, block)
                if (is_needless_narrowing(instruction))
                    weft_text_print(
                        report,
                        "  line %u: floats computed as doubles, since a literal lacks its f\n",
                        LLVMGetDebugLocLine(instruction));
}
