; RUN: --stages mark-nans,sink-nans,lower-nans

; CHECK-LABEL: @cl.only_the_last_result_is_fixed
; CHECK-NEXT: %product = fmul
; CHECK-NEXT: %sum = fadd float %product
; CHECK-NEXT: [[NAN:%.*]] = fcmp uno float %sum, %sum
; CHECK-NEXT: [[FIXED:%.*]] = select i1 [[NAN]], float 0x7FF8000000000000, float %sum
; CHECK-NEXT: store float [[FIXED]]
define void @cl.only_the_last_result_is_fixed(ptr addrspace(1) %p, float %x) {
  %product = fmul float %x, %x
  %sum = fadd float %product, %x
  store float %sum, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @cl.copies_and_comparisons_cost_nothing
; CHECK-NOT: uno
; CHECK: ret void
define void @cl.copies_and_comparisons_cost_nothing(ptr addrspace(1) %p, float %x, float %y) {
  %sum = fadd float %x, %y
  %less = fcmp olt float %sum, 0.0
  %chosen = select i1 %less, float %x, float %y
  %wide = fpext float %chosen to double
  store double %wide, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @cl.a_sum_is_fixed_after_its_loop
; CHECK-NOT: uno
; CHECK: {{^}}end:
; CHECK-NEXT: fcmp uno float %next
define void @cl.a_sum_is_fixed_after_its_loop(ptr addrspace(1) %p, float %x) {
entry:
  br label %loop
loop:
  %sum = phi float [ 0.0, %entry ], [ %next, %loop ]
  %next = fadd float %sum, %x
  %more = fcmp olt float %next, 9.0
  br i1 %more, label %loop, label %end
end:
  store float %next, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @cl.narrowing_sets_the_quiet_bit
; CHECK: or i32 {{.*}}, 4194304
define void @cl.narrowing_sets_the_quiet_bit(ptr addrspace(1) %p, double %x) {
  %narrow = fptrunc double %x to float
  store float %narrow, ptr addrspace(1) %p
  ret void
}
