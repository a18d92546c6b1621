; RUN: --stages reducible

; One block branches to both entries, with a different value for each.
; CHECK-LABEL: @two_entries
; CHECK: [[WHICH:%.*]] = phi i32
; CHECK-NEXT: [[VALUE:%.*]] = phi i32
; CHECK-DAG: [ 11,
; CHECK-DAG: [ 22,
; CHECK-DAG: [ %x.next,
; CHECK-DAG: [ %y.next,
; CHECK: switch i32 [[WHICH]]
; CHECK: %x.next = add i32 [[VALUE]], 1
; CHECK: %y.next = mul i32 [[VALUE]], 3
define i32 @two_entries(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = phi i32 [ 11, %entry ], [ %y.next, %b ]
  %x.next = add i32 %x, 1
  br label %b
b:
  %y = phi i32 [ 22, %entry ], [ %x.next, %a ]
  %y.next = mul i32 %y, 3
  %more = icmp slt i32 %y.next, 1000
  br i1 %more, label %a, label %end
end:
  ret i32 %y.next
}

; CHECK-LABEL: @a_loop_is_left_alone
; CHECK-NOT: switch
define void @a_loop_is_left_alone(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}
