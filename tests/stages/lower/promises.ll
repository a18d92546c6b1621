; RUN: --stages define

; CHECK-LABEL: define i32 @values(i32 %x, ptr addrspace(1) %p)
; CHECK-NOT: assume
; CHECK: load i32, ptr addrspace(1) %p, align 4{{$}}
; CHECK-NEXT: @llvm.ctlz.i32(i32 %y, i1 false)
define noundef i32 @values(i32 noundef %x, ptr addrspace(1) nonnull %p) {
  %positive = icmp sgt i32 %x, 0
  call void @llvm.assume(i1 %positive)
  %y = load i32, ptr addrspace(1) %p, !range !{i32 0, i32 2}
  %r = call i32 @llvm.ctlz.i32(i32 %y, i1 true)
  ret i32 %r
}

; CHECK-LABEL: define float @finite_maths(float %x)
; CHECK-NEXT: fdiv reassoc nsz arcp contract afn float
define float @finite_maths(float nofpclass(nan inf) %x) {
  %r = fdiv fast float 1.0, %x
  ret float %r
}

; CHECK-LABEL: @a_dead_end_is_avoided
; CHECK-NEXT: br i1 %c, label %on, label %on
; CHECK-NOT: unreachable
define void @a_dead_end_is_avoided(i1 %c) {
  br i1 %c, label %dead, label %on
dead:
  unreachable
on:
  ret void
}

; CHECK-LABEL: @a_missing_return_gives_zero
; CHECK-NEXT: ret i32 0
define i32 @a_missing_return_gives_zero() {
  unreachable
}
