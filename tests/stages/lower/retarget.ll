; RUN: --stages retarget

; CHECK-LABEL: define float @helper(ptr addrspace(1) %p, float %x)
; CHECK-NEXT: %v = alloca
; CHECK-NEXT: store float %x, ptr %v
; CHECK-NEXT: load volatile float, ptr addrspace(1) %p
; CHECK-NEXT: call float @llvm.fma.f32
define spir_func float @helper(ptr addrspace(1) noalias %p, float %x) convergent {
  %v = alloca float
  store volatile float %x, ptr %v
  %y = load volatile float, ptr addrspace(1) %p
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float %y)
  ret float %r
}

; CHECK-LABEL: @the_library_is_answered
; CHECK-NEXT: ret i1 true
define i1 @the_library_is_answered() {
  %r = call i1 @__weft_has_fma()
  ret i1 %r
}

declare i1 @__weft_has_fma()
