; RUN: --stages confine

@table = addrspace(2) constant [3 x i32] [i32 4, i32 5, i32 6]

; CHECK-LABEL: @a_load_stops_at_the_last_element
; CHECK: call i64 @llvm.umin.i64(i64 {{.*}}, i64 2)
define i32 @a_load_stops_at_the_last_element(i64 %k) {
  %at = getelementptr inbounds i32, ptr addrspace(2) @table, i64 %k
  %r = load i32, ptr addrspace(2) %at
  ret i32 %r
}

; CHECK-LABEL: @a_store_goes_to_spare_bytes
; CHECK: alloca <{ [4 x i32], [4 x i8] }>
; CHECK: call i64 @llvm.umin.i64(i64 {{.*}}, i64 4)
define void @a_store_goes_to_spare_bytes(i64 %k) {
  %array = alloca [4 x i32], align 4
  %at = getelementptr inbounds i32, ptr %array, i64 %k
  store i32 1, ptr %at
  ret void
}

; CHECK-LABEL: @a_proven_index_and_a_buffer_are_left
; CHECK-NOT: umin
; CHECK: ret void
define void @a_proven_index_and_a_buffer_are_left(ptr addrspace(1) %p, i64 %k) {
  %array = alloca [4 x i32], align 4
  %small = and i64 %k, 3
  %at = getelementptr inbounds i32, ptr %array, i64 %small
  store i32 1, ptr %at
  %far = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %k
  store i32 1, ptr addrspace(1) %far
  ret void
}
