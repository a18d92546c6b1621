# shellcheck shell=bash
# Puts on the PATH the programs that scripts/setup got, and LLVM 22's under their plain names.
weft_deps=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/build/deps
PATH=$weft_deps/toolchain/bin:$weft_deps/toolchain/libexec/llvm:$PATH:$weft_deps/translate/bin
llvm_config=$(command -v "$weft_deps/toolchain/bin/llvm-config" llvm-config-22 llvm-config | sed -n 1p) || true
[[ -z $llvm_config ]] || PATH=$("$llvm_config" --bindir):$PATH
