#include "runtime/base/hooks.h"

const struct weft_hooks *weft_hooks;
