; RUN: --stages components

; CHECK-LABEL: @one_component
; CHECK-NEXT: [[AT:%.*]] = getelementptr inbounds i32, ptr addrspace(1) %p, i64 1
; CHECK-NEXT: store i32 %x, ptr addrspace(1) [[AT]], align 4
; CHECK-NEXT: ret void
define void @one_component(ptr addrspace(1) %p, i32 %x) {
  %old = load <4 x i32>, ptr addrspace(1) %p, align 16
  %new = insertelement <4 x i32> %old, i32 %x, i64 1
  store <4 x i32> %new, ptr addrspace(1) %p, align 16
  ret void
}

; CHECK-LABEL: @neighbours_go_together
; CHECK-NOT: load
; CHECK: store <2 x i32> {{.*}}, align 8
; CHECK-NEXT: ret void
define void @neighbours_go_together(ptr addrspace(3) %p, <4 x i32> %x) {
  %old = load <4 x i32>, ptr addrspace(3) %p, align 16
  %new = shufflevector <4 x i32> %old, <4 x i32> %x, <4 x i32> <i32 0, i32 1, i32 5, i32 4>
  store <4 x i32> %new, ptr addrspace(3) %p, align 16
  ret void
}

; CHECK-LABEL: @a_subscript_is_tested
; CHECK-NOT: load
; CHECK: icmp ult i64 %k, 4
; CHECK: store i32 %x
define void @a_subscript_is_tested(ptr addrspace(1) %p, i32 %x, i64 %k) {
  %old = load <4 x i32>, ptr addrspace(1) %p, align 16
  %new = insertelement <4 x i32> %old, i32 %x, i64 %k
  store <4 x i32> %new, ptr addrspace(1) %p, align 16
  ret void
}

; CHECK-LABEL: @a_write_between_keeps_it_whole
; CHECK: store <4 x i32> %new
define void @a_write_between_keeps_it_whole(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %old = load <4 x i32>, ptr addrspace(1) %p, align 16
  store i32 0, ptr addrspace(1) %q
  %new = insertelement <4 x i32> %old, i32 %x, i64 1
  store <4 x i32> %new, ptr addrspace(1) %p, align 16
  ret void
}

; CHECK-LABEL: @private_memory_stays_whole
; CHECK: store <4 x i32> %new
define void @private_memory_stays_whole(ptr %p, i32 %x) {
  %old = load <4 x i32>, ptr %p, align 16
  %new = insertelement <4 x i32> %old, i32 %x, i64 1
  store <4 x i32> %new, ptr %p, align 16
  ret void
}
