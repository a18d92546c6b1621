#include "runtime/core/error.h"

#include "runtime/core/context.h"

void weft_explain(cl_context context, cl_int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    weft_log_error(context ? context->on_error : NULL, context ? context->on_error_data : NULL,
                   code, format, arguments);
    va_end(arguments);
}
