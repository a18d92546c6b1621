; RUN: --stages unset

; CHECK-LABEL: @variables_start_as_zero
; CHECK-DAG: store <4 x float> zeroinitializer, ptr %vector
; CHECK-DAG: call void @llvm.memset{{.*}}%array, i8 0, i64 40,
; CHECK: ret void
define void @variables_start_as_zero() {
  %vector = alloca <3 x float>, align 16
  %array = alloca [10 x i32]
  ret void
}

; CHECK-LABEL: @an_initialiser_is_enough
; CHECK-NEXT: alloca
; CHECK-NEXT: store i32 %x
define void @an_initialiser_is_enough(i32 %x) {
  %v = alloca i32
  store i32 %x, ptr %v
  ret void
}

; CHECK-LABEL: @each_turn_of_a_loop_starts_afresh
; CHECK-NOT: store
; CHECK: call void @llvm.lifetime.start
; CHECK-NEXT: store i32 0, ptr %v
define void @each_turn_of_a_loop_starts_afresh(i1 %more) {
  %v = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %v)
  br i1 %more, label %loop, label %end
end:
  ret void
}
